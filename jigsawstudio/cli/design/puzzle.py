"""Style, size, piece count and seed."""

from collections.abc import Iterable

import click

from jigsawstudio.cli.options import (
    Given,
    Option,
    Typed,
)
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.guides import Guides
from jigsawstudio.model.settings import Settings, Value, change_settings, choose, describe
from jigsawstudio.model.units import parse_count, parse_grid, parse_length, parse_size

_COUNTS = ("pieces", "grid", "piece_size")


def list_options() -> list[Option]:
    count, setting = Typed("N", parse_count), Typed("KEY=VALUE", _parse_assignment)
    return [
        Option("Puzzle", "--style", metavar="NAME", help="One of `jigsawstudio styles`. The default is classic."),
        Option("Puzzle", "--size", type=Typed("SIZE", parse_size), help="300x200, 12x8in, or 300 for the longer side."),
        Option("Puzzle", "--pieces", type=count, help="How many pieces. The default is 150."),
        Option("Puzzle", "--grid", type=Typed("CxR", parse_grid), metavar="CxR", help="Columns by rows, as in 15x10."),
        Option("Puzzle", "--piece-size", type=Typed("MM", parse_length), help="How wide a piece is."),
        Option("Puzzle", "--exact", is_flag=True, help="Exactly the count asked for, in a style with rows too."),
        Option("Puzzle", "--seed", type=count, help="Picks the variation. The default is 1."),
        Option("Puzzle", "--set", type=setting, multiple=True, help="One of `jigsawstudio settings STYLE`."),
    ]


def apply(design: Design, given: Given) -> Design:
    from jigsawstudio.styles.registry import style_named

    if sum(given[name] is not None for name in _COUNTS) > 1:
        raise InputError("give only one of --pieces, --grid and --piece-size")
    if given["exact"] and given["piece_size"] is not None:
        raise InputError("--exact keeps a count, and --piece-size gives none: use --pieces or --grid")
    design = design.but(
        exact=bool(given["exact"]),
        **{name: given[name] for name in ("style", "size", "seed", *_COUNTS) if given[name] is not None},
    )
    design.validate()
    style = style_named(design.style)
    settings, steering = _read_assignments(given["set"], style.defaults)
    return design.but(style=style.name, settings=settings, guides=change_settings(design.guides, steering))


def _parse_assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{text!r} is not key=value; `jigsawstudio settings STYLE` lists the keys")
    return key, value


def _read_assignments(
    assignments: Iterable[tuple[str, str]], defaults: Settings
) -> tuple[dict[str, Value], dict[str, Value]]:
    """The style's settings as plain values, and the settings that are the guides'."""
    own = {field.name: field for field in describe(type(defaults))}
    known = {field.name: field for field in describe(Guides)} | own
    flags = {flag for option in click.get_current_context().command.params for flag in option.opts}
    named = {}
    for key, text in assignments:
        if key.replace("-", "_") not in known and (flag := f"--{key.replace('_', '-')}") in flags:
            raise InputError(f"{key} is not a setting of the style: use {flag}")
        named[choose("setting", key, known)] = text
    values = {name: known[name].read(text) for name, text in named.items()}
    settings = {name: values.pop(name) for name in list(values) if name in own}
    return settings, values
