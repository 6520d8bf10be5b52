"""A Sheet as the plainest SVG: its size in mm, and unfilled paths of absolute M, L, C and Z."""

import numpy as np

from jigsawstudio.cam.job import Sheet
from jigsawstudio.cam.operations import Operation
from jigsawstudio.cam.profiles import colour_of, line_width_of
from jigsawstudio.geometry import bezier
from jigsawstudio.model.profiles import Profile
from jigsawstudio.model.units import INCH
from jigsawstudio.writers.numerals import format_numbers

_STRAIGHT = 1e-5
"""A curve that a single line follows this closely (mm) is written as that line."""


def svg_bytes(sheet: Sheet, profile: Profile) -> bytes:
    scale = profile.dpi / INCH
    width, height = round(sheet.width, 4), round(sheet.height, 4)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
        f' version="1.1" width="{_format_number(width)}mm" height="{_format_number(height)}mm"'
        f' viewBox="0 0 {_format_number(width * scale)} {_format_number(height * scale)}">',
    ]
    for operation in sheet.operations:
        name, colour = operation.role, colour_of(operation, profile)
        stroke = _format_number(max(line_width_of(operation, profile) * scale, 1e-6))
        # Some programs read only the attributes and some only the style.
        paint = f'fill="none" stroke="{colour}" stroke-width="{stroke}"'
        paint += f' style="fill:none;stroke:{colour};stroke-width:{stroke}"'
        paths = [path for batch in operation.batches() for path in _format_paths(batch, scale)]
        lines.append(f'<g id="{name}" inkscape:groupmode="layer" inkscape:label="{name}">')
        for number, data in enumerate([" ".join(paths)] if profile.compound else paths, 1):
            lines.append(f'<path id="{name}-{number}" {paint} d="{data}"/>')
        lines.append("</g>")
    return "\n".join([*lines, "</svg>\n"]).encode()


def _format_number(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def _format_paths(operation: Operation, scale: float) -> list[str]:
    curves = operation.paths.curves
    straight = bezier.steps_for(curves, _STRAIGHT) == 1
    leads = np.full(curves.shape, b" ", "S2")
    leads[:, 0, 0], leads[:, 1, 0], leads[straight, 3, 0] = b"\nM", b" C", b" L"
    written = np.ones((len(curves), 4), bool)
    written[:, 0] = written[straight, 1:3] = False
    written[operation.paths.starts[:-1], 0] = True
    rows = np.flatnonzero(written)
    points = curves.reshape(-1, 2).take(rows, axis=0) * scale
    paths = format_numbers(leads.reshape(-1, 2).take(rows, axis=0), points, 3).decode().split("\n")[1:]
    return [
        f"{path} Z" if closed else path for path, closed in zip(paths, operation.paths.closed.tolist(), strict=True)
    ]
