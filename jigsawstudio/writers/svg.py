"""A Sheet as the plainest SVG: its size in mm, and unfilled paths of absolute M, L, C and Z."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from jigsawstudio.cam.job import Sheet
from jigsawstudio.cam.operations import Kind, Operation
from jigsawstudio.cam.profiles import colour_of, line_width_of
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.profiles import Profile
from jigsawstudio.model.units import INCH
from jigsawstudio.writers.numerals import format_numbers

_STRAIGHT = 1e-5
"""A curve that a single line follows this closely (mm) is written as that line."""
_DECIMALS = 3
_THINNEST = 1e-6
"""User units; a line of width 0 is not drawn at all."""
_LONGEST_PATH = 9_000_000
"""Characters. libxml2, with which many programs read SVG, refuses an attribute of over ten million."""


def svg_bytes(sheet: Sheet, profile: Profile) -> bytes:
    """One layer for each operation or, in a `compound` profile, for each colour. The order of work is kept."""
    scale = profile.dpi / INCH
    width, height = round(sheet.width, 4), round(sheet.height, 4)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
        f' version="1.1" width="{_format_number(width)}mm" height="{_format_number(height)}mm"'
        f' viewBox="0 0 {_format_number(width * scale)} {_format_number(height * scale)}">',
    ]
    if profile.compound:
        layers = [list(run) for _, run in groupby(sheet.operations, lambda operation: colour_of(operation, profile))]
    else:
        layers = [[operation] for operation in sheet.operations]
    for operations in layers:
        lines += _format_layer(operations, profile, scale)
    return "\n".join([*lines, "</svg>\n"]).encode()


def _format_layer(operations: list[Operation], profile: Profile, scale: float) -> Iterator[str]:
    first = operations[0]
    name = "cuts" if len(operations) > 1 and first.kind == Kind.CUT else first.role
    colour = colour_of(first, profile)
    width = _format_number(max(line_width_of(first, profile) * scale, _THINNEST))
    # Some programs read only the attributes and some only the style.
    paint = f'fill="none" stroke="{colour}" stroke-width="{width}"'
    paint += f' style="fill:none;stroke:{colour};stroke-width:{width}"'
    paths = [
        (operation.role.value, data)
        for operation in operations
        for batch in operation.batches()
        for data in _format_path_data(batch.paths, scale)
    ]
    yield f'<g id="{name}" inkscape:groupmode="layer" inkscape:label="{name}">'
    is_compound = profile.compound and first.kind != Kind.GUIDE  # each mark is picked by itself to align a print
    geometries = _format_compounds(paths) if is_compound else (f'd="{data}"' for _, data in paths)
    for number, geometry in enumerate(geometries, 1):
        yield f'<path id="{name}-{number}" {paint} {geometry}/>'
    yield "</g>"


def _format_compounds(paths: list[tuple[str, str]]) -> Iterator[str]:
    """Join (role, path data) pairs. `data-layers` counts the subpaths of each role, so the file can be read back."""
    element_of_path = np.cumsum([len(data) for _, data in paths]) // _LONGEST_PATH
    for element in np.unique(element_of_path):
        roles, subpaths = zip(*(paths[index] for index in np.flatnonzero(element_of_path == element)), strict=True)
        counts = " ".join(f"{role}:{len(list(run))}" for role, run in groupby(roles))
        yield f'data-layers="{counts}" d="{" ".join(subpaths)}"'


def _format_number(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def _format_path_data(paths: Chains, scale: float) -> list[str]:
    """The `d` of each path. All coordinates are formatted at once, each after its command letter or a space."""
    curves = paths.curves
    straight = bezier.steps_for(curves, _STRAIGHT) == 1
    prefixes = np.full(curves.shape, b" ", "S2")
    prefixes[:, 0, 0] = b"\nM"
    prefixes[:, 1, 0] = b" C"
    prefixes[straight, 3, 0] = b" L"

    # A curve starts where the last one ended, and a line has no handles.
    written = np.ones((len(curves), 4), bool)
    written[:, 0] = written[straight, 1:3] = False
    written[paths.starts[:-1], 0] = True
    rows = np.flatnonzero(written)

    points = curves.reshape(-1, 2).take(rows, axis=0) * scale
    text = format_numbers(prefixes.reshape(-1, 2).take(rows, axis=0), points, _DECIMALS).decode()
    open_paths = text.split("\n")[1:]
    return [f"{data} Z" if closed else data for data, closed in zip(open_paths, paths.closed.tolist(), strict=True)]
