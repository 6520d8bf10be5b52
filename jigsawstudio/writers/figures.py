"""A puzzle's figures as they were cut, for the pictures and pages that show them off."""

from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Indices
from jigsawstudio.model.packing import find_whimsy_pieces
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.regions.whimsies.motifs import polygon_of

_FLATNESS = 0.05


class CutFigure(NamedTuple):
    pieces: Indices
    area: shapely.Geometry
    whimsy: Whimsy
    """A blank one, for a figure that was drawn in the outline's file or imported."""


def list_cut_figures(puzzle: Puzzle) -> list[CutFigure]:
    """Each figure once, however many pieces it has, in the design's order."""
    cut = puzzle.cut
    pieces = np.flatnonzero(find_whimsy_pieces(cut))
    if not len(pieces):
        return []
    whimsies = [whimsy for whimsy in puzzle.design.whimsies if whimsy.centre and whimsy.size]
    owners = len(whimsies) + np.arange(len(pieces))
    points = cut.inner_points(pieces)
    # One that touches gives way to the others, so they have the last word.
    for index, whimsy in sorted(enumerate(whimsies), key=lambda numbered: not numbered[1].touches):
        owners[shapely.contains_xy(polygon_of(whimsy), *points.T)] = index
    polygons = cut.polygons(pieces, _FLATNESS)
    return [
        CutFigure(
            pieces[owners == owner],
            shapely.union_all(shapely.make_valid(polygons[owners == owner])),
            whimsies[owner] if owner < len(whimsies) else Whimsy(),
        )
        for owner in np.unique(owners).tolist()
    ]


def choose_best_figures(puzzle: Puzzle) -> list[CutFigure]:
    """The figures that look well by themselves, the best first: those picked by hand, then the large and lively.

    Lettering, and figures that shape the outline or have several pieces, look better where they are.
    """
    by_title: dict[object, CutFigure] = {}
    for figure in sorted(list_cut_figures(puzzle), key=_rank_figure):
        whimsy = figure.whimsy
        is_lettering = whimsy.text or (whimsy.locked and len(whimsy.name) == 1)
        if len(figure.pieces) == 1 and not (is_lettering or whimsy.on_edge or whimsy.touches):
            by_title.setdefault(whimsy.name or whimsy.file or int(figure.pieces[0]), figure)
    return list(by_title.values())


def _rank_figure(figure: CutFigure) -> tuple[bool, float]:
    """A long contour marks a large figure with limbs, and a small circle round it one that is no mere stick."""
    area = figure.area
    return figure.whimsy.theme is not None, -area.length * area.area / shapely.minimum_bounding_radius(area) ** 2
