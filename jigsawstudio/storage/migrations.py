"""Bringing a puzzle from an earlier format of the .jigsaw file up to the present one. No line of its cut moves."""

import math
from dataclasses import replace

import numpy as np
import shapely
from msgspec import structs

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import transform_chains
from jigsawstudio.geometry.arrays import Curves
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.poses import make_pose
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import LONGEST_SIDE, NO_STYLE
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.storage.figures import StoredFigure, encode_figure

_DECIMALS = 6
"""A figure that is taken from a cut is kept to well under a micrometre."""
# These are shares of the figure's length.
_LARGEST_MISFIT = 0.2
"""Leaves room for a whimsy whose edge was edited by hand."""
_FLATNESS, _LINE_OVERSHOOT = 0.0005, 0.004


def migrate(puzzle: Puzzle, version: int) -> Puzzle:
    """`puzzle` was read field by field from a file of format `version`."""
    return _migrate_from_1(puzzle) if version == 1 else puzzle


def _migrate_from_1(puzzle: Puzzle) -> Puzzle:
    """Format 1 has only the names of its figures, and a style "imported", whose one setting tells of a tray."""
    design = puzzle.design
    design = design.but(whimsies=_take_figures(design.whimsies, puzzle.cut, design.material.min_neck))
    if design.style == "imported":
        design = design.but(style=NO_STYLE, settings={}, locks=not design.settings.get("tray"))
    return replace(puzzle, design=design, cut=puzzle.cut.mark_as_predating_handling_checks())


def _take_figures(whimsies: tuple[Whimsy, ...], cut: Cut, neck: float) -> tuple[Whimsy, ...]:
    """Embed in each whimsy the figure of its piece, since the library's figure of that name may have been redrawn.

    A whimsy whose piece is no longer in the cut is left with its name alone.
    """
    pieces = np.flatnonzero(cut.is_whimsy)
    if not len(pieces):
        return whimsies
    rings, first_ring = cut.outlines(pieces)
    loops = rings.take(first_ring[:-1])
    return tuple(_take_figure(whimsy, loops, cut.engravings, neck) for whimsy in whimsies)


def _take_figure(whimsy: Whimsy, loops: Chains, engravings: Chains, neck: float) -> Whimsy:
    if not whimsy.centre or not 1 <= (size := whimsy.size or 0) <= LONGEST_SIDE:
        return whimsy
    to_figure = np.linalg.inv(make_pose(whimsy.centre, size, whimsy.angle, whimsy.mirrored)).astype(float)
    loops = transform_chains(loops, to_figure)
    misfits = [_measure_misfit(loop) for loop in loops]
    if not min(misfits) <= _LARGEST_MISFIT:
        return whimsy
    curves = loops[int(np.argmin(misfits))]
    loop = Chains.of([curves if bezier.swept_areas(curves).sum() > 0 else bezier.reverse(curves)])
    lines = transform_chains(engravings, to_figure)
    if len(lines):
        body = shapely.Polygon(loop.flatten(_FLATNESS)[0]).buffer(_LINE_OVERSHOOT)
        lines = lines.take(shapely.covers(body, lines.flatten(_FLATNESS).linestrings()))
    # It was cut as it is at this size, so nothing is thickened unless it is made smaller.
    figure = StoredFigure(loop, lines, sound_from=math.floor(100 * size / neck) / 100)
    name = whimsy.file.name if whimsy.file else whimsy.name
    return structs.replace(whimsy, figure=Asset(name, encode_figure(figure, _DECIMALS)), neck=neck)


def _measure_misfit(loop: Curves) -> float:
    """How far a loop is from being one unit long and centred on (0, 0), as every figure is."""
    low, high = np.reshape(bezier.bounds(loop), (2, 2))
    return float(max(np.abs(low + high).max() / 2, abs((high - low).max() - 1)))
