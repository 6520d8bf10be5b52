"""From a puzzle to the sheets that cut it."""

from dataclasses import replace

import numpy as np
import shapely

from jigsawstudio.cam import digits as lettering
from jigsawstudio.cam.arrangement import Arrangement, snake_order
from jigsawstudio.cam.job import COARSE, ENGRAVE, MARK, Layer, Layout, Sheet
from jigsawstudio.cam.nesting.spaced import arrange_spaced, fit_notes
from jigsawstudio.cam.offset import in_batches
from jigsawstudio.cam.profiles import Size, bed_of
from jigsawstudio.cam.registration import Margins, jig_for, marks_for
from jigsawstudio.cam.shared_seams import arrange_shared
from jigsawstudio.cam.transforms import UNMOVED, mirror_matrix, translation_matrices
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import apply, transform_chains, translate_chains
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.model.settings import check_ranges

MOST_SHEETS = 2_000


def lay_out(puzzle: Puzzle, piece: int | None = None, progress: Progress = silent) -> Layout:
    """Lay out by `design.machine`. `piece` is the number that the user sees: its index plus one."""
    design, cut = puzzle.design, puzzle.cut
    machine, material = design.machine, design.material
    check_ranges(machine)
    if piece is not None and not 1 <= piece <= len(cut.pieces):
        raise InputError(f"there is no piece {piece}: they are numbered from 1 to {len(cut.pieces)}")
    pieces = np.arange(len(cut.pieces)) if piece is None else np.array([piece - 1])
    margins = Margins.of(design)
    room = _room(bed_of(machine), margins)
    # The beam or bit eats into a bridge from both ends.
    width = machine.tool if machine.layout == "spaced" and machine.tool else material.kerf
    bridge = machine.bridges and machine.bridges + width

    progress("Laying out", 0)
    notes = []
    if machine.layout == "spaced":
        arrangements = arrange_spaced(puzzle, pieces, room, bridge, progress)
        notes += fit_notes(puzzle)
    else:
        arrangements = arrange_shared(cut, pieces, room, bridge)
        if machine.tool or machine.clearance:
            notes.append(Note("The router bit and the clearance apply to the spaced layout only"))
    hosts = _engraving_hosts(cut)
    sheets: list[Sheet] = []
    placed = 0
    for arrangement in arrangements:
        if len(sheets) == MOST_SHEETS:
            raise InputError(f"this would take more than {MOST_SHEETS:,} sheets: choose a larger bed")
        sheets.append(_sheet(design, cut, arrangement, margins, hosts, progress))
        placed += len(arrangement.pieces)
        progress("Laying out", placed / len(pieces))
    if len(sheets) > 1:
        notes.append(Note(f"The pieces take {len(sheets)} sheets"))
    jig = jig_for(sheets[0], margins, width) if machine.jig else None
    return Layout(tuple(sheets), material.speed, jig, tuple(notes))


def _room(bed: Size | None, margins: Margins) -> Size | None:
    if bed is None:
        return None
    if min(bed) <= 2 * margins.total:
        raise InputError(f"the marks need {margins.total:g} mm on each side, which fills the bed: choose a larger one")
    return bed[0] - 2 * margins.total, bed[1] - 2 * margins.total


def _sheet(
    design: Design, cut: Cut, arrangement: Arrangement, margins: Margins, hosts: np.ndarray, progress: Progress
) -> Sheet:
    """Put an arrangement on its page, with margins, marks and engraving, and turn it over if it is cut from behind."""
    machine, pieces = design.machine, arrangement.pieces
    width, height = (side + 2 * margins.total for side in arrangement.size)
    transforms = translation_matrices(arrangement.transforms, margins.total)
    seen = mirror_matrix(width) if machine.mirror else UNMOVED
    marks = marks_for(width, height, margins, machine.mirror)

    slot = np.full(len(cut.pieces) + 1, NOTHING)
    slot[pieces] = np.arange(len(pieces))
    here = np.flatnonzero(slot[hosts] != NOTHING)
    engravings = transform_chains(transform_chains(cut.engravings.take(here), transforms[slot[hosts[here]]]), seen)
    numbers = _numbers(cut, pieces, transforms, seen, progress) if machine.numbers else NO_CHAINS

    layers = [Layer(ENGRAVE, Chains.joined([engravings, numbers]), COARSE), Layer(MARK, transform_chains(marks, seen))]
    for layer in arrangement.layers:
        strokes = translate_chains(layer.strokes, margins.total) if margins.total else layer.strokes
        layers.append(replace(layer, strokes=transform_chains(strokes, seen) if machine.mirror else strokes))
    drawn = tuple(layer for layer in layers if len(layer.strokes))
    return Sheet(width, height, drawn, pieces, transforms, marks, machine.layout == "spaced", machine.mirror)


def _engraving_hosts(cut: Cut) -> np.ndarray:
    """The piece that each engraved line lies on, and so moves with."""
    hosts = np.zeros(len(cut.engravings), np.int64)
    if len(hosts):
        starts = cut.engravings.starts
        middles = bezier.evaluate(cut.engravings.curves[(starts[:-1] + starts[1:]) // 2], 0.5)
        seams = np.concatenate([cut.seams_near(x, y, x, np.inf) for x, y in middles.tolist()])
        pieces = cut.pieces_of(seams) if len(seams) else np.arange(len(cut.pieces))
        line, found = shapely.STRtree(cut.polygons(pieces)).query_nearest(shapely.points(middles), all_matches=False)
        hosts[line] = pieces[found]
    return hosts


def _numbers(cut: Cut, pieces: np.ndarray, transforms: np.ndarray, seen: np.ndarray, progress: Progress) -> Chains:
    """Drawn after any mirroring, so that they read the right way from the side that is engraved."""
    numbered = np.flatnonzero(cut.pieces["kind"][pieces] != PieceKind.FRAME)
    if not len(numbered):
        return NO_CHAINS

    def discs(batch: np.ndarray) -> np.ndarray:
        return np.column_stack(lettering.find_inscribed_discs(cut.polygons(batch, 0.05)))

    spots = in_batches(discs, pieces[numbered], "Numbering", progress)
    centres, radii = apply(seen, apply(transforms[numbered], spots[:, :2])), spots[:, 2]
    order = snake_order(centres)
    return lettering.draw_numbers(pieces[numbered][order] + 1, centres[order], radii[order])
