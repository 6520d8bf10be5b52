"""The outline and its holes."""

from pathlib import Path

from msgspec.structs import replace

from jigsawstudio.cli.options import (
    Given,
    Option,
    Typed,
    apply_options,
    is_path,
    make_options,
    refuse_idle,
)
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.settings import choose
from jigsawstudio.model.units import parse_count


def list_options() -> list[Option]:
    return [
        Option(
            "Outline",
            "--border",
            metavar="FILE|NAME",
            help="An SVG, DXF, PDF or transparent PNG, or rectangle, circle, ellipse, hexagon, heart, star or text.",
        ),
        *make_options("Outline", Outline),
        Option(
            "Outline",
            "--whimsy-hole",
            type=Typed("N", parse_count),
            multiple=True,
            help="Make the border's Nth inner contour, in reading order from 1, a figure piece and not a hole.",
        ),
    ]


def apply(design: Design, given: Given) -> Design:
    from jigsawstudio.regions.building import border_of

    outline = _read_outline(given)
    design = design.but(outline=outline)
    design.validate()
    if outline.shape != "text":
        refuse_idle(given, ["outline_weight", "outline_spacing"], "is for an outline of letters: add --text")
    if outline.corner_radius and (outline.file or outline.shape != "rectangle"):
        raise InputError("--corner-radius rounds only the rectangle: leave out --border")
    for number in outline.whimsy_holes:
        if number not in (contours := border_of(design).contours):
            known = ", ".join(str(other + 1) for other in contours) or "none"
            raise InputError(f"--whimsy-hole: the border has no inner contour {number + 1}; it has {known}")
    return design


def _read_outline(given: Given) -> Outline:
    from jigsawstudio.pictures.loading import SUFFIXES
    from jigsawstudio.regions.shapes import SHAPES

    outline = apply_options(Outline(whimsy_holes=tuple(sorted({number - 1 for number in given["whimsy_hole"]}))), given)
    lettered = given["outline_text"] is not None or given["outline_font"] is not None
    border = given["border"] if given["border"] is not None else "text" if lettered else outline.shape
    if not is_path(border):
        outline = replace(outline, shape=choose("outline", border, SHAPES))
    elif Path(border).suffix.lower() in SUFFIXES:
        from jigsawstudio.pictures.tracing import trace_outline

        outline = replace(outline, file=trace_outline(Asset.read(border)))
    else:
        outline = replace(outline, file=Asset.read(border))
    if lettered and outline.shape != "text":
        raise InputError("--text and --font make the outline: leave out --border")
    return outline
