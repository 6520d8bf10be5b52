"""Another size for a design, with what the user has placed on it staying in its place."""

import numpy as np
from msgspec.structs import replace

from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.guides import Stroke
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.pictures.placement import picture_bounds
from jigsawstudio.regions.shapes import STRETCHING

Pair = tuple[float, float]


def bare_size(cut: Cut) -> Pair:
    """Without a tray's frame, as a Design states it."""
    left, top, right, bottom = picture_bounds(cut)
    return round(right - left, 9), round(bottom - top, 9)


def pitch_of(cut: Cut) -> float:
    """About the side of the average piece. Only the walls are measured, so it is quick at any count."""
    kinds = cut.seams.records["kind"]
    walls = SeamKind.FRAME if (kinds == SeamKind.FRAME).any() else SeamKind.OUTLINE
    area = cut.chains.take((kinds == walls) | (kinds == SeamKind.HOLE)).swept_areas.sum()
    return float(np.sqrt(abs(area) / len(cut.pieces)))


def stretches(design: Design) -> bool:
    """Whether the outline takes any proportions."""
    return design.outline.file is None and design.outline.shape in STRETCHING


def resize_design(design: Design, cut: Cut, size: Pair | float | None) -> Design:
    """`cut` is the design's present one."""
    if size is None or np.min(size) <= 0:
        return design.but(size=size)
    ratios = np.divide(size, bare_size(cut))
    stretch = ratios if isinstance(size, tuple) and stretches(design) else np.full(2, ratios.min())
    scale, frame = float(np.sqrt(stretch.prod())), design.outline.frame

    def moved(point: Pair) -> Pair:
        x, y = (np.subtract(point, frame) * stretch + frame).round(3).tolist()
        return x, y

    def brushed(strokes: tuple[Stroke, ...]) -> tuple[Stroke, ...]:
        """A stroke follows the size by itself, once it knows the bounds that it was painted on."""
        return tuple(replace(s, painted_on=s.painted_on or picture_bounds(cut)) for s in strokes)

    guides, picture = design.guides, design.picture
    return design.but(
        size=size,
        whimsies=tuple(
            replace(w, centre=w.centre and moved(w.centre), size=w.size and round(w.size * scale, 1))
            for w in design.whimsies
        ),
        guides=replace(guides, keep_whole=brushed(guides.keep_whole), size_strokes=brushed(guides.size_strokes)),
        picture=picture and replace(picture, offset=tuple((stretch * picture.offset).tolist())),
    )
