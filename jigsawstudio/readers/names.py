"""A list of names from a text file, or from a spreadsheet's CSV."""

import csv
import io
import re
from pathlib import Path

from charset_normalizer import from_bytes

from jigsawstudio.model.asset import read_file
from jigsawstudio.model.errors import InputError

SUFFIXES = (".txt", ".csv", ".tsv")
_MOST_MEGABYTES = 2
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""What editors and spreadsheets save. A list of names is too short to tell other code pages apart."""
_DELIMITERS = ",;\t|"
_HEADER_ROWS = 10
"""A title and blank rows may stand above the header."""
_WHOLE_NAME = re.compile(r"(full|guest|guests)?names?|guests?(list)?")
_FIRST_NAME, _LAST_NAME = re.compile(r"(first|given|fore)(name)?s?"), re.compile(r"(last|family|sur)(name)?s?")
_FENCE = re.compile(r"^ *(```|~~~)\w*", re.MULTILINE)
"""Markdown's, which may name a language."""
_TOTAL = re.compile(r"(grand|sub)?totals?(guests)?\d*")

Rows = list[list[str]]


def read_names(path: Path | str) -> list[str]:
    """The names in order. A text file has one to a line; a table has one column, or a header that says which.

    Raises `InputError` for a file that cannot be read, has no names, or leaves the column in doubt.
    """
    path = Path(path)
    data = read_file(path, _MOST_MEGABYTES)
    if path.suffix.lower() not in ("", *SUFFIXES):
        raise InputError(f"cannot read names from {path.name}: save it as {' or '.join(SUFFIXES[:2])}")
    if (decoded := from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()) is None:
        raise InputError(f"cannot read the letters in {path.name}: save it as UTF-8")
    text = _FENCE.sub("", str(decoded).lstrip("\ufeff"))
    try:
        names = _choose_names(text, is_table=path.suffix.lower() in SUFFIXES[1:] or "\t" in text.strip())
    except (InputError, csv.Error) as error:
        raise InputError(f"cannot use {path.name}: {error}") from None
    if not (names := [" ".join(name.split()) for name in names if _spell(name)]):
        raise InputError(f"{path.name} has no names: put one on each line")
    return names


def _choose_names(text: str, is_table: bool) -> list[str]:
    if not is_table:
        lines = [line for line in text.splitlines() if _spell(line)]
        return lines[1:] if lines and _find_columns(lines[:1]) else lines
    tables = [
        list(csv.reader(io.StringIO(text, newline=None), delimiter=d, skipinitialspace=True)) for d in _DELIMITERS
    ]
    for rows in sorted(tables, key=lambda rows: -sum(map(len, rows))):
        if (header := _find_header(rows[:_HEADER_ROWS])) is not None:
            return _take_columns(rows, header, _find_columns(rows[header]))
    rows = max(tables, key=lambda rows: sum(map(len, rows)))
    used = {column for row in rows for column, cell in enumerate(row) if _spell(cell)}
    if len(used) > 1:
        raise InputError("it has several columns: put the heading Name over the one with the names")
    return [cell for row in rows for cell in row]


def _find_header(rows: Rows) -> int | None:
    """The widest row that names a column, and the last of those, since a title such as "Guest list" does too."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]

    def is_header(number: int) -> bool:
        columns = _find_columns(rows[number])
        # Among the names, "Guest" is somebody's companion.
        is_companion = columns and _spell(rows[number][columns[0]]) == "guest" and widths[number] in widths[:number]
        return bool(columns) and not is_companion

    return max(filter(is_header, range(len(rows))), key=lambda number: (widths[number], number), default=None)


def _take_columns(rows: Rows, header: int, columns: list[int]) -> list[str]:
    for number, row in enumerate(rows[header + 1 :], header + 2):
        if _spell("".join(row[len(rows[header]) :])):
            raise InputError(f"row {number} has more cells than the header: put quotes around a name with a comma")
    names = [" ".join(row[column] for column in columns if column < len(row)) for row in rows[header + 1 :]]
    return [name for name in names if not _TOTAL.fullmatch(_spell(name))]


def _find_columns(row: list[str]) -> list[int]:
    """If the row is a header: the columns that make up a name."""
    words = [_spell(cell) for cell in row]
    whole, first, last = (
        [column for column, word in enumerate(words) if pattern.fullmatch(word)][:1]
        for pattern in (_WHOLE_NAME, _FIRST_NAME, _LAST_NAME)
    )
    return first + last if first and last else whole + last if whole and last else whole or first


def _spell(cell: str) -> str:
    """Its letters and digits, in lower case. A blank line or a row of dashes has none."""
    return "".join(filter(str.isalnum, cell.lower()))
