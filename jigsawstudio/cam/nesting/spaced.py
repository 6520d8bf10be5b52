"""The spaced layout: one closed path for each piece, offset for the fit, and packed with room for the beam or bit."""

from collections.abc import Iterable, Iterator

import numpy as np
import shapely

from jigsawstudio.cam import bridges
from jigsawstudio.cam.arrangement import Arrangement, snake_order
from jigsawstudio.cam.beds import Size
from jigsawstudio.cam.fillets import fillet_shapes
from jigsawstudio.cam.nesting.packing import DoesNotFit, pack
from jigsawstudio.cam.nesting.splitting import too_large
from jigsawstudio.cam.offset import offset_shapes, outlines_of, shapes_of, unlocked_by
from jigsawstudio.cam.operations import Kind, Operation, Role
from jigsawstudio.cam.transforms import translation_matrices
from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.affine import apply
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.fault import Note
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle


def arrange_spaced(
    puzzle: Puzzle, pieces: np.ndarray, room: Size | None, bridge: float, progress: Progress
) -> Iterator[Arrangement]:
    """One arrangement for each sheet of size `room`; with none, a single sheet as large as it takes."""
    cut, machine, kerf = puzzle.cut, puzzle.design.machine, puzzle.design.material.kerf
    offset = ((kerf if machine.compensate and not machine.tool else 0) - machine.clearance) / 2
    if machine.tool:
        shapes = fillet_shapes(cut, pieces, machine.tool, kerf, progress)
    else:
        shapes = shapes_of(cut, pieces, progress)
    if offset:  # shrinking only widens the inside curves, so a bit still fits them
        shapes = offset_shapes(shapes, pieces, offset, progress)

    gap = (machine.tool or kerf) + machine.spacing
    border = max(machine.tool - gap / 2, 0)  # at the sheet's edge a bit needs its whole width
    boxes = shapely.bounds(shapes).reshape(-1, 2, 2)
    sides = np.ptp(boxes, axis=1) + gap
    inner = (room[0] - 2 * border, room[1] - 2 * border) if room else _open_room(sides, cut.size)
    try:
        if min(inner) <= gap:
            raise DoesNotFit(0)
        sheets, transforms = pack(shapes, gap, inner, machine.rotate, progress)
    except DoesNotFit as error:
        raise too_large(cut, int(pieces[error.shape]), sides[error.shape] + 2 * border, room or inner) from None
    transforms = translation_matrices(transforms, border)

    def loops_of(chosen: np.ndarray) -> Chains:
        """A piece's holes come before its outside."""
        rings, starts = (
            outlines_of(shapes[chosen], progress) if machine.tool or offset else cut.outlines(pieces[chosen])
        )
        owners = ragged.owners(starts)
        order = np.lexsort((-ragged.ranks(starts), owners))
        return _in_turn((apply(transforms[chosen[owners[ring]]], rings[ring]) for ring in order), bridge)

    corners = apply(transforms[:, None], boxes)
    hollow = shapely.get_num_interior_rings(shapes) > 0
    for sheet in range(sheets.max() + 1):
        here = np.flatnonzero(sheets == sheet)
        here = here[snake_order(corners[here].mean(axis=1))]
        # Others may lie inside a piece with a hole, so those are cut last, from the smallest up.
        last = here[hollow[here]]
        stages = {
            Role.SEAMS: here[~hollow[here]],
            Role.OUTLINE: last[np.argsort(sides[last].prod(axis=1), kind="stable")],
        }
        cuts = tuple(Operation(Kind.CUT, role, loops_of(chosen)) for role, chosen in stages.items() if len(chosen))
        width, height = room or (corners[here].max(axis=(0, 1)) + gap / 2 + border).tolist()
        yield Arrangement((width, height), pieces[here], transforms[here], cuts)


def note_loose_fit(puzzle: Puzzle) -> list[Note]:
    """Warn if the clearance is so wide that tabs slip out."""
    cut, kerf, clearance = puzzle.cut, puzzle.design.material.kerf, puzzle.design.machine.clearance
    loose = unlocked_by(cut, np.arange(len(cut.pieces)), kerf, clearance).sum() if clearance > kerf else 0
    return [Note(f"With a clearance of {clearance:g} mm, {loose} of the pieces no longer lock")] if loose else []


def _open_room(sides: np.ndarray, proportions: Size) -> Size:
    """A width that gives the sheet about the puzzle's proportions, and no limit to its height."""
    width = np.sqrt(sides.prod(axis=1).sum() * min(max(proportions[0] / proportions[1], 1), 2))
    return float(max(width, sides[:, 0].max() * 1.1 + 1)), np.inf


def _in_turn(loops: Iterable[np.ndarray], bridge: float) -> Chains:
    """Start each loop at its joint nearest to where the last one ended, and open two bridges in it if asked."""
    here, turned = np.zeros(2), []
    for loop in loops:
        turned.append(np.roll(loop, -bezier.norms(loop[:, 0] - here).argmin(), axis=0))
        here = turned[-1][0, 0]
    strokes = Chains.of(turned)
    return bridges.open_bridges(strokes, strokes.lengths, np.full(len(strokes), 2), bridge) if bridge else strokes
