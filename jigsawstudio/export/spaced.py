"""The spaced layout: one closed path for each piece, offset for the fit, and packed with room for the beam or bit."""

from collections.abc import Iterator

import msgspec
import numpy as np
import shapely

from jigsawstudio.export import bridges
from jigsawstudio.export.arrangement import Arrangement, snake_order
from jigsawstudio.export.packing import DoesNotFit, pack
from jigsawstudio.export.placing import apply, moved, shifted
from jigsawstudio.export.profiles import Size
from jigsawstudio.export.shaping import outlines_of, shapes_of
from jigsawstudio.export.sheet import CUT, HOLES, Layer
from jigsawstudio.export.splitting import too_large
from jigsawstudio.geometry import curves as bezier
from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.fault import FaultKind, Note
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle

_ROUGH = 0.03
"""Packing works on outlines simplified by this much (mm), and allows for it."""


def arrange_spaced(
    puzzle: Puzzle, pieces: np.ndarray, room: Size | None, bridge: float, progress: Progress
) -> Iterator[Arrangement]:
    """One arrangement for each sheet of size `room`; with none, a single sheet as large as it takes."""
    cut, machine, kerf = puzzle.cut, puzzle.design.machine, puzzle.design.material.kerf
    offset = ((kerf if machine.compensate and not machine.tool else 0) - machine.clearance) / 2
    shapes = shapes_of(cut, pieces, machine.tool, offset, progress)
    rings, of_piece = outlines_of(shapes) if machine.tool or offset else cut.outlines(pieces)

    # Each piece brings half the gap. At the sheet's edge a bit needs its whole width.
    half = ((machine.tool or kerf) + machine.spacing) / 2
    border = max(machine.tool - half, 0)
    solid = shapely.simplify(shapely.polygons(shapely.get_exterior_ring(shapes)), _ROUGH)
    padded = shapely.buffer(solid, (half + _ROUGH) * 1.02 + 0.005, quad_segs=6)
    inner = (room[0] - 2 * border, room[1] - 2 * border) if room else _open_room(padded, cut.size)
    try:
        if min(inner) <= 0:
            raise DoesNotFit(0)
        sheets, transforms = pack(padded, inner, machine.rotate, progress)
    except DoesNotFit as error:
        size = np.ptp(shapely.bounds(padded[error.shape]).reshape(2, 2), axis=0) + 2 * border
        raise too_large(cut, int(pieces[error.shape]), size, room or inner) from None
    transforms = shifted(transforms, border)

    corners = apply(transforms[:, None], shapely.bounds(padded).reshape(-1, 2, 2))
    for sheet in range(sheets.max() + 1):
        here = np.flatnonzero(sheets == sheet)
        here = here[snake_order(corners[here].mean(axis=1))]
        index, starts = ragged.gather(of_piece, here)
        loops = moved(rings.take(index), transforms[here][ragged.owners(starts)])
        outer = ragged.ranks(starts) == 0
        layers = [Layer(HOLES, loops.take(~outer)), Layer(CUT, loops.take(outer))]
        width, height = room or (corners[here].max(axis=(0, 1)) + border).tolist()
        ordered = tuple(Layer(layer.name, _in_turn(layer.strokes, bridge)) for layer in layers if len(layer.strokes))
        yield Arrangement((width, height), pieces[here], transforms[here], ordered)


def fit_notes(puzzle: Puzzle) -> list[Note]:
    """Warn if the clearance is so wide that tabs slip out."""
    from jigsawstudio.checks.faults import find_faults

    material, clearance = puzzle.design.material, puzzle.design.machine.clearance
    if clearance <= material.kerf:
        return []

    def unlocked(gap: float) -> int:
        faults = find_faults(puzzle.cut, msgspec.structs.replace(material, kerf=gap))
        return sum(fault.kind == FaultKind.UNLOCKED for fault in faults)

    if unlocked(clearance) <= unlocked(material.kerf):
        return []
    return [Note(f"With a clearance of {clearance:g} mm some pieces no longer lock")]


def _open_room(shapes: np.ndarray, proportions: Size) -> Size:
    """A width that gives the sheet about the puzzle's proportions, and no limit to its height."""
    boxes = shapely.bounds(shapes)
    sides = boxes[:, 2:] - boxes[:, :2]
    width = np.sqrt(sides.prod(axis=1).sum() * min(max(proportions[0] / proportions[1], 1), 2))
    return float(max(width, sides[:, 0].max() * 1.001)), np.inf


def _in_turn(loops: Chains, bridge: float) -> Chains:
    """Start each loop at its joint nearest to where the last one ended, and open two bridges in it if asked."""
    here, turned = np.zeros(2), []
    for loop in loops:
        turned.append(np.roll(loop, -bezier.norms(loop[:, 0] - here).argmin(), axis=0))
        here = turned[-1][0, 0]
    strokes = Chains.of(turned)
    return bridges.along_seams(strokes, strokes.lengths, np.full(len(strokes), 2), bridge) if bridge else strokes
