"""The spaced layout: one closed path for each piece, offset for the fit, and nested with room for the beam or bit."""

from collections.abc import Iterator

import numpy as np
import shapely

from jigsawstudio.cam.arrangement import Arrangement, snake_order
from jigsawstudio.cam.bridges import LEAST_BRIDGES, open_bridges
from jigsawstudio.cam.fillets import fillet_pieces
from jigsawstudio.cam.nesting.packing import DoesNotFit, pack
from jigsawstudio.cam.nesting.splitting import describe_too_large
from jigsawstudio.cam.offset import find_unlocked, fit_outlines, offset_pieces, trace_pieces
from jigsawstudio.cam.operations import Kind, Operation, Role
from jigsawstudio.cam.transforms import Transforms, translation_matrices
from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.affine import apply, transform_chains
from jigsawstudio.geometry.arrays import Floats, Geometries, Indices, Starts
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.storage.beds import Size

_WIDEST_PROPORTION = 2.0
"""A sheet that we size ourselves is from square to this many times as wide as high."""


def arrange_spaced(
    puzzle: Puzzle, pieces: Indices, room: Size | None, bridge: float, progress: Progress
) -> Iterator[Arrangement]:
    """One arrangement for each sheet of size `room`; with none, a single sheet as large as it takes.

    `bridge` is the length left uncut at each holding bridge, or 0.
    """
    cut, machine, kerf = puzzle.cut, puzzle.design.machine, puzzle.design.material.kerf
    kerf_offset = kerf / 2 if machine.compensate and not machine.tool else 0.0
    offset = kerf_offset - machine.clearance / 2
    if machine.tool:
        shapes = fillet_pieces(cut, pieces, machine.tool, kerf, progress)
    else:
        shapes = trace_pieces(cut, pieces, progress)
    if offset:  # with a bit this only shrinks, which widens the inside curves, so the bit still fits them
        shapes = offset_pieces(shapes, pieces, offset, progress)

    gap = (machine.tool or kerf) + machine.spacing
    border = max(machine.tool - gap / 2, 0)  # at the sheet's edge a bit needs its whole width
    boxes = shapely.bounds(shapes).reshape(-1, 2, 2)
    sides = np.ptp(boxes, axis=1) + gap
    inner = (room[0] - 2 * border, room[1] - 2 * border) if room else choose_endless_room(sides, cut.size)
    try:
        if min(inner) <= gap:
            raise DoesNotFit(0)
        sheet_of_piece, transforms = pack(shapes, gap, inner, machine.rotate, progress)
    except DoesNotFit as error:
        size = sides[error.shape] + 2 * border
        raise InputError(describe_too_large(cut, int(pieces[error.shape]), size, room or inner)) from None
    transforms = translation_matrices(transforms, border)

    corners = apply(transforms[:, None], boxes)
    keeps_curves = not (machine.tool or offset)
    for sheet in range(sheet_of_piece.max() + 1):
        here = np.flatnonzero(sheet_of_piece == sheet)
        here = here[snake_order(corners[here].mean(axis=1))]
        cuts = []
        for role, chosen in _divide_into_stages(here, shapes, sides):
            rings, starts = cut.outlines(pieces[chosen]) if keeps_curves else fit_outlines(shapes[chosen], progress)
            cuts.append(Operation(Kind.CUT, role, _plan_loops(rings, starts, transforms[chosen], bridge)))
        width, height = room or (corners[here].max(axis=(0, 1)) + gap / 2 + border).tolist()
        yield Arrangement((width, height), pieces[here], transforms[here], tuple(cuts))


def note_loose_fit(puzzle: Puzzle) -> list[Note]:
    """Warn if the clearance is so wide that tabs slip out."""
    cut, kerf, clearance = puzzle.cut, puzzle.design.material.kerf, puzzle.design.machine.clearance
    loose = find_unlocked(cut, np.arange(len(cut.pieces)), kerf, clearance).sum() if clearance > kerf else 0
    return [Note(f"With a clearance of {clearance:g} mm, {loose} of the pieces no longer lock")] if loose else []


def choose_endless_room(sides: Floats, puzzle_size: Size) -> Size:
    """A width that gives the sheet about the puzzle's proportions, and no limit to its height."""
    proportion = np.clip(puzzle_size[0] / puzzle_size[1], 1, _WIDEST_PROPORTION)
    width = np.sqrt(sides.prod(axis=1).sum() * proportion)
    widest_piece = sides[:, 0].max() * 1.1 + 1  # with room for the nesting grid's rounding
    return float(max(width, widest_piece)), np.inf


def _divide_into_stages(here: Indices, shapes: Geometries, sides: Floats) -> list[tuple[Role, Indices]]:
    """Others may lie inside a piece with a hole, so those are cut last, from the smallest up."""
    has_hole = shapely.get_num_interior_rings(shapes[here]) > 0
    hollow = here[has_hole]
    smallest_first = hollow[np.argsort(sides[hollow].prod(axis=1), kind="stable")]
    stages = ((Role.SEAMS, here[~has_hole]), (Role.OUTLINE, smallest_first))
    return [(role, chosen) for role, chosen in stages if len(chosen)]


def _plan_loops(rings: Chains, starts: Starts, transforms: Transforms, bridge: float) -> Chains:
    """The pieces' rings in place, each piece's holes before its outside, and each started near the one before."""
    piece_of_ring = ragged.owners(starts)
    holes_first = np.lexsort((-ragged.ranks(starts), piece_of_ring))
    head, loops = np.zeros(2), []
    for ring in transform_chains(rings, transforms[piece_of_ring]).take(holes_first):
        nearest = bezier.norms(ring[:, 0] - head).argmin()
        loops.append(np.concatenate([ring[nearest:], ring[:nearest]]))
        head = ring[nearest, 0]
    paths = Chains.of(loops)
    return open_bridges(paths, paths.lengths, np.full(len(paths), LEAST_BRIDGES), bridge) if bridge else paths
