"""Reading orders from a list as a spreadsheet saves it, or from a folder of photos."""

import csv
import difflib
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from jigsawstudio.model.asset import read_file
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.order import Order
from jigsawstudio.model.units import parse_count, parse_size
from jigsawstudio.pictures.loading import SUFFIXES as PICTURE_SUFFIXES

SUFFIXES = (".csv", ".tsv", ".txt")
MOST_ORDERS = 5_000
_MOST_MEGABYTES = 8
_COLUMNS = ("name", "picture", "text", "seed", "pieces", "size")
_TOTALS = ("total", "totals", "grandtotal", "subtotal", "sum")
_DELIMITERS = ",;\t|"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""What spreadsheets write. Among more code pages, a short list of names is too little to tell which it is."""
_END = "\N{END OF TEXT}"
"""Put after the last line, it stands alone unless a quote was left open."""
_MOST_TITLE_ROWS = 20
_MISSPELLING = 0.8
"""A heading this like a known one, such as "peices", is taken for a slip and not for a column of the shop's own."""


class OrderList(list[Order]):
    """Orders that were read from `source`. `ignored` are the headings of columns that mean nothing to the studio."""

    def __init__(self, orders: Iterable[Order], source: Path, ignored: Iterable[str] = ()) -> None:
        super().__init__(orders)
        self.source, self.ignored = source, tuple(ignored)


def read_orders(path: Path | str) -> OrderList:
    """The orders of a CSV file, or one for each photo in a folder.

    Raises `InputError` if the list as a whole cannot be read. A bad row becomes an order with a `problem`.
    """
    path = Path(path)
    try:
        found = _list_photos(path) if path.is_dir() else _read_list(path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except csv.Error as error:
        raise InputError(f"{path.name} is not a list that can be read ({error}): save it again as CSV") from None
    if not found:
        raise InputError(f"{path} holds no {'photos' if path.is_dir() else 'orders'}")
    if len(found) > MOST_ORDERS:
        raise InputError(f"{path} holds more than the limit of {MOST_ORDERS:,} orders: divide it")
    return found


def _list_photos(folder: Path) -> OrderList:
    visible = (path for path in sorted(folder.iterdir()) if not path.name.startswith("."))
    return OrderList((Order(path.stem, path) for path in visible if path.suffix.lower() in PICTURE_SUFFIXES), folder)


def _read_list(path: Path) -> OrderList:
    from charset_normalizer import from_bytes

    decoded = from_bytes(read_file(path, _MOST_MEGABYTES), cp_isolation=_ENCODINGS, threshold=1).best()
    if decoded is None or path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f'{path.name} is not a CSV file: save the sheet as "CSV UTF-8"')
    text = unicodedata.normalize("NFC", str(decoded))

    delimiter = max(_DELIMITERS, key=lambda delimiter: _count_known_headings(text, delimiter))
    rows = _split_rows(text, delimiter)
    headings = next((row for _, row in islice(rows, _MOST_TITLE_ROWS) if "name" in map(_to_key, row)), None)
    if headings is None:
        raise InputError(f"{path.name} has no column headed name; the others may be {', '.join(_COLUMNS[1:])}")
    if list(_split_rows(f"{text}\n{_END}", delimiter))[-1][1] != [_END]:
        raise InputError(f"{path.name} has a quote that is never closed, so its rows run together: close or remove it")
    keys = _check_headings(headings, path.name)

    filled = (
        (line, row) for line, row in rows if _to_key("".join(row)) and row != headings and not _is_total(keys, row)
    )
    orders = tuple(_read_row(keys, row, line, path.parent) for line, row in islice(filled, MOST_ORDERS + 1))
    return OrderList(
        orders, path, (name for name, key in zip(headings, keys, strict=True) if key and key not in _COLUMNS)
    )


def _split_rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and its cells."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        yield reader.line_num, [cell.strip() for cell in row]


def _to_key(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.lower()))


def _count_known_headings(text: str, delimiter: str) -> int:
    rows = islice(_split_rows(text, delimiter), _MOST_TITLE_ROWS)
    return max((sum(_to_key(cell) in _COLUMNS for cell in row) for _, row in rows), default=0)


def _check_headings(headings: list[str], file: str) -> list[str]:
    keys = [_to_key(heading) for heading in headings]
    missing = [column for column in _COLUMNS if column not in keys]
    for heading, key in zip(headings, keys, strict=True):
        if key in _COLUMNS and keys.count(key) > 1:
            raise InputError(f"{file} has two columns headed {key}: remove one")
        if key not in _COLUMNS and (close := difflib.get_close_matches(key, missing, 1, _MISSPELLING)):
            raise InputError(f"{file} has a column headed {heading!r}: did you mean {close[0]}?")
    return keys


def _is_total(keys: list[str], row: list[str]) -> bool:
    """Whether the row is a spreadsheet's sum of the rows above it."""
    cells = dict(zip(keys, row, strict=False))
    return _to_key(cells.get("name", "")) in _TOTALS and not cells.get("picture") and not cells.get("text")


def _read_row(keys: list[str], row: list[str], line: int, folder: Path) -> Order:
    cells = {key: cell for key, cell in zip(keys, row, strict=False) if key in _COLUMNS and cell}
    name = cells.pop("name", "")
    if not name:
        return Order(f"line {line}", problem="it has no name")
    if any(row[len(keys) :]):
        return Order(name, problem=f"line {line} has more cells than headings: put quotes round a value with a comma")

    parsers: dict[str, Callable[[str], Any]] = {
        "picture": lambda cell: folder / cell.replace("\\", "/"),
        "text": lambda cell: "\n".join(cell.splitlines()),
        "seed": _parse_whole_number,
        "pieces": _parse_whole_number,
        "size": parse_size,
    }
    values = {}
    for key, cell in cells.items():
        try:
            values[key] = parsers[key](cell)
        except InputError as error:
            return Order(name, problem=f"line {line}, {key}: {error}")
    return Order(name, **values)


def _parse_whole_number(cell: str) -> int:
    """A spreadsheet may show 250 as 250.00. Three zeros are left alone, since they may be thousands."""
    return parse_count(re.sub(r"[.,]0{1,2}\Z", "", cell))
