"""The outline as loops whose points can be moved. An outline that is changed so becomes a drawing of its own."""

from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import shapely
from msgspec.structs import replace

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Box, Indices, Mask
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.lines import points_of
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.region import FLATNESS
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.pictures.placement import picture_box, pixels_per_mm
from jigsawstudio.pipeline.resolving import ResolvedDesign

_EDITED = " (edited)"
_PAGE_MARGIN = 10.0
"""In mm. A rectangle that filled its page would be read as the page's colour."""


@dataclass(frozen=True, eq=False)
class OutlineLoops:
    """The loops of a design's outline, in the puzzle's mm, before a frame or a shaped edge is added."""

    loops: Chains
    is_whimsy: Mask
    engravings: Chains


def find_outline_loops(design: Design) -> OutlineLoops:
    region = ResolvedDesign(design.but(outline=replace(design.outline, edge="plain"))).border.region
    return OutlineLoops(region.walls.chains, region.walls.kinds == SeamKind.WHIMSY, region.engravings)


def redraw_outline(design: Design, old: OutlineLoops, loops: Chains) -> Design:
    """The design with `loops` in place of the `old` ones. Its whimsies and lines keep their place on the material.

    Raises `InputError` if the loops cross.
    """
    rings = shapely.multilinestrings(loops.flatten(FLATNESS).linestrings())
    if not rings.is_simple:
        raise InputError("the outline would cross itself: move the point less far")
    # A puzzle's places are measured from its top left, which may just have moved.
    old_bounds, bounds = bezier.bounds(old.loops.curves), bezier.bounds(loops.curves)
    shift = np.subtract(old_bounds[:2], bounds[:2])

    def move(point: tuple[float, float]) -> tuple[float, float]:
        return round(point[0] + float(shift[0]), 6), round(point[1] + float(shift[1]), 6)

    outline = design.outline
    name = PurePath(outline.file.name).stem if outline.file else outline.shape
    file = Asset(f"{name.removesuffix(_EDITED)}{_EDITED}.svg", _write_svg(loops, old.engravings))
    whimsy_holes = _number_holes(loops, old.loops.swept_areas <= 0)[old.is_whimsy]
    return design.but(
        outline=replace(outline, file=file, scale=1.0, whimsy_holes=tuple(sorted(whimsy_holes.tolist()))),
        size=None,
        cut_out=None,
        picture=design.picture and _keep_traced(design.picture, old_bounds, bounds),
        whimsies=tuple(replace(w, centre=move(w.centre)) if w.centre else w for w in design.whimsies),
        lines=tuple(replace(line, points=tuple(map(move, line.points))) for line in design.lines),
    )


def _keep_traced(picture: Picture, old_bounds: Box, bounds: Box) -> Picture:
    """A picture that the outline was traced from stays where it lies. Any other is fitted to the new outline."""
    if picture.fit != "traced":
        return picture
    corner = picture_box(picture, old_bounds)[:2]
    subject = (np.reshape(bounds, (2, 2)) - corner) * pixels_per_mm(picture, old_bounds)
    return replace(picture, subject=tuple(subject.ravel().tolist()), zoom=1.0, offset=(0.0, 0.0))


def _number_holes(loops: Chains, is_hole: Mask) -> Indices:
    """For each loop that is a hole, its number in reading order."""
    corners = np.array([bezier.bounds(loop)[:2] for loop in loops])[is_hole]
    numbers = np.full(len(loops), -1)
    numbers[is_hole] = np.argsort(np.lexsort(corners.round(6).T))
    return numbers


def _write_svg(loops: Chains, engravings: Chains) -> bytes:
    left, top, right, bottom = np.add(bezier.bounds(loops.curves), np.repeat([-_PAGE_MARGIN, _PAGE_MARGIN], 2))
    width, height = f"{right - left:.6f}", f"{bottom - top:.6f}"
    marks = f'<g id="engrave"><path fill="none" stroke="blue" d="{_write_path(engravings)}"/></g>'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" '
        f'viewBox="{left:.6f} {top:.6f} {width} {height}">'
        f'<path fill-rule="evenodd" d="{_write_path(loops)}"/>{marks if len(engravings) else ""}</svg>'
    ).encode()


def _write_path(chains: Chains) -> str:
    points = ([f"{x:.6f},{y:.6f}" for x, y in points_of(chain)] for chain in chains)
    return " ".join(f"M{start} C{' '.join(rest)}" for start, *rest in points)
