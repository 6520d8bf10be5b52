"""The user's own lines and areas, from files."""

import re
from pathlib import Path
from typing import Any

from jigsawstudio.cli.options import Given, Option
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.lines import Line
from jigsawstudio.model.settings import choose, describe

_EXACT, _TABS = "exact", "tabs"
_LOOP_ROLES = ("piece", "hole")
_LINES_HELP = "Seams drawn in an SVG, DXF or PDF, which the style fills around. They get tabs, unless FILE=exact."
_AREA_HELP = (
    "The closed shapes of a file, in a style of their own, or as a `piece` or a `hole`. After the style may come "
    "`exact`, a piece size and settings, as in sky.svg=maze,exact,18mm. Repeat for more."
)


def list_options() -> list[Option]:
    return [
        Option("Your own lines", "--lines", metavar="FILE", multiple=True, help=_LINES_HELP),
        Option("Your own lines", "--area", metavar="FILE=STYLE", multiple=True, help=_AREA_HELP),
    ]


def apply(design: Design, given: Given) -> Design:
    if not given["lines"] and not given["area"]:
        return design
    from jigsawstudio.pipeline.line_files import read_lines

    lines: list[Line] = []
    for text in given["lines"]:
        path, word = _split_off_file(text)
        tabs = choose("kind of line", word or _TABS, (_EXACT, _TABS)) == _TABS
        lines += read_lines(Asset.read(path), design, tabs=tabs)
    for text in given["area"]:
        path, words = _split_off_file(text)
        if not words:
            raise InputError(f"--area {text}: say what fills it, as in {text}=maze, =piece or =hole")
        lines += read_lines(Asset.read(path), design, **_read_area(words))
    return design.but(lines=tuple(lines))


def _split_off_file(text: str) -> tuple[str, str]:
    """The file and what follows its `=`. A file's own name may have one too."""
    for stop in (len(text), *(match.start() for match in re.finditer("=", text))):
        if Path(text[:stop]).is_file():
            return text[:stop], text[stop + 1 :]
    path, _, words = text.partition("=")
    return path, words


def _read_area(text: str) -> dict[str, Any]:
    """The arguments of `read_lines` for "maze,exact,18mm,key=value". A comma between digits is a decimal one."""
    from jigsawstudio.styles.registry import STYLES

    name, *words = (word.strip() for word in re.split(r"(?<!\d),|,(?!\d)", text))
    name = choose("style", name, (*STYLES, *_LOOP_ROLES))
    size_field = next(field for field in describe(Line) if field.name == "piece_size")
    fields = (
        {field.name: field for field in (size_field, *describe(type(STYLES[name].defaults)))} if name in STYLES else {}
    )
    tabs, values = True, {}
    for word in words:
        key, equals, value = word.partition("=")
        if not equals and not word[:1].isdigit():
            tabs = choose("kind of line", word, (_EXACT, _TABS)) == _TABS
        elif not fields:
            raise InputError(f"--area: a {name} has no piece size and no settings, so leave out {word!r}")
        else:
            field = fields[choose("setting", key, fields)] if equals else size_field
            values[field.name] = field.read(value if equals else word)
    if name in _LOOP_ROLES:
        return {"role": name, "tabs": tabs}
    piece_size = values.pop(size_field.name, 0.0)
    return {"role": "area", "tabs": tabs, "style": name, "piece_size": piece_size, "settings": values}
