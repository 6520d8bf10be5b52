"""The job for a 3D printer: each piece shrunk for the fit, nested on plates, and made a solid."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import shapely
from msgspec import structs

from jigsawstudio.cam.arrangement import Arrangement
from jigsawstudio.cam.batches import run_on_every_core
from jigsawstudio.cam.beams import refuse_unclear_machine
from jigsawstudio.cam.job import MachineJob, Part, PartKind, Sheet
from jigsawstudio.cam.nesting.packing import DoesNotFit, pack
from jigsawstudio.cam.nesting.spaced import choose_endless_room
from jigsawstudio.cam.nesting.splitting import describe_too_large
from jigsawstudio.cam.offset import find_unlocked, offset_pieces, trace_pieces
from jigsawstudio.cam.operations import COARSE, Kind, Operation, Role
from jigsawstudio.cam.planning import lay_out
from jigsawstudio.cam.solids import Plate, build_solids, fill_holes
from jigsawstudio.cam.transforms import Transforms, translation_matrices
from jigsawstudio.cam.tray.notches import add_notches
from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.affine import apply, transform_chains
from jigsawstudio.geometry.arrays import Geometries, Indices
from jigsawstudio.geometry.chains import NO_CHAINS, Chains, Polylines
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.tray import Tray
from jigsawstudio.storage.beds import Size
from jigsawstudio.storage.machines import NO_MACHINE, choose_machine

_LEAST_CLEARANCE = 0.15
"""mm; printed pieces go together tightly at this, and not at all with much less."""
_FLATNESS = 0.008
_SIMPLIFICATION = 0.03
"""mm; less than a tenth of a nozzle's width. Each vertex costs four triangles."""
_LEAST_GAP = 1.0
"""mm between solids, besides the spacing that the user sets, so that their first layers do not run together."""
_SKIRT = 4.0
"""mm kept free along the bed's edges, for the slicer's skirt."""


def lay_out_plates(puzzle: Puzzle, piece: int | None = None, progress: Progress = silent) -> MachineJob:
    """The job that prints the puzzle, or only the piece numbered `piece`. Each sheet is a plate, with its `solids`.

    Raises `InputError` if the clearance would let locked pieces slip apart, or a solid does not fit the bed.
    """
    refuse_unclear_machine(puzzle.design.machine, "printer")
    printer = choose_machine(puzzle.design.machine, "printer")
    puzzle = replace(puzzle, design=_adapt_design(puzzle.design, printer.bed))
    _refuse_loose_fit(puzzle)
    puzzle, notch_notes = add_notches(puzzle)
    puzzle = puzzle.with_design(puzzle.design.but(tray=Tray()))
    job = lay_out(puzzle, piece, progress, partial(_arrange_plates, puzzle, progress))
    backs = job.sheets_of(PartKind.BACK) or (None,) * len(job.sheets)
    plates = tuple(_add_solids(puzzle, *sides, progress) for sides in zip(job.sheets, backs, strict=True))
    machine = puzzle.design.machine
    notes = [*notch_notes, *job.notes, Note(f"Printed pieces have a clearance of {machine.clearance:g} mm")]
    if not machine.bed:
        notes.append(Note("With no bed and no printer of yours, all the solids are on one plate"))
    return replace(job, parts=(Part(PartKind.PUZZLE, plates),), notes=tuple(notes), machine=printer)


def _adapt_design(design: Design, printer_bed: str) -> Design:
    """The design without what is only for cutting. The cut was checked with a gap of one kerf, so that is its own."""
    machine = design.machine
    adapted = structs.replace(
        machine,
        name=NO_MACHINE,
        bed=machine.bed or printer_bed,
        clearance=machine.clearance or max(design.material.kerf, _LEAST_CLEARANCE),
        profile="standard",
        tool=0.0,
        marks="off",
        jig=False,
        base=False,
        base_lines=False,
        mirror=False,
    )
    return design.but(machine=adapted, picture=None)


def _refuse_loose_fit(puzzle: Puzzle) -> None:
    cut, kerf, clearance = puzzle.cut, puzzle.design.material.kerf, puzzle.design.machine.clearance
    if clearance <= kerf or cut.is_frame.any():
        return
    if loose := find_unlocked(cut, np.arange(len(cut.pieces)), kerf, clearance).sum():
        raise InputError(
            f"with a clearance of {clearance:g} mm, {loose} of the pieces no longer lock: "
            "make it smaller, or the pieces larger"
        )


def _arrange_plates(puzzle: Puzzle, progress: Progress, pieces: Indices, bed: Size | None) -> Iterator[Arrangement]:
    """Each has one operation, with the pieces' rings in turn: an outside of positive area, then its holes."""
    cut, machine = puzzle.cut, puzzle.design.machine
    shapes = offset_pieces(trace_pieces(cut, pieces, progress, _FLATNESS), pieces, -machine.clearance / 2, progress)
    shapes = np.concatenate(run_on_every_core(_simplify_shapes, shapes, "Offsetting", progress))
    is_tray = cut.is_frame[pieces]
    undersides = shapes.copy()
    undersides[is_tray] = fill_holes(shapes[is_tray])

    gap = _LEAST_GAP + machine.spacing
    boxes = shapely.bounds(shapes).reshape(-1, 2, 2)
    sides = np.ptp(boxes, axis=1) + gap
    room = (bed[0] - 2 * _SKIRT, bed[1] - 2 * _SKIRT) if bed else choose_endless_room(sides, cut.size)
    try:
        if min(room) <= gap:
            raise DoesNotFit(0)
        must_turn = bool((sides > room).any())
        plate_of_piece, transforms = pack(undersides, gap, room, machine.rotate or must_turn, progress)
    except DoesNotFit as error:
        size = sides[error.shape] + 2 * _SKIRT
        raise InputError(describe_too_large(cut, int(pieces[error.shape]), size, bed or room)) from None
    transforms = translation_matrices(transforms, _SKIRT)

    for plate in range(plate_of_piece.max() + 1):
        here = np.flatnonzero(plate_of_piece == plate)
        width, height = bed or (apply(transforms[here, None], boxes[here]).max(axis=(0, 1)) + _SKIRT).tolist()
        outlines = Operation(Kind.CUT, Role.SEAMS, _place_rings(shapes[here], transforms[here]))
        yield Arrangement((width, height), pieces[here], transforms[here], (outlines,))


def _simplify_shapes(shapes: Geometries) -> Geometries:
    """By Douglas and Peucker's method. A shape that it would break at a hairline neck is left as it is."""
    simple = shapely.simplify(shapes, _SIMPLIFICATION, preserve_topology=False)
    is_whole = (shapely.get_type_id(simple) == shapely.GeometryType.POLYGON) & ~shapely.is_empty(simple)
    return np.where(is_whole, simple, shapes)


def _place_rings(shapes: Geometries, transforms: Transforms) -> Chains:
    rings, shape_of_ring = shapely.get_rings(shapely.orient_polygons(shapes), return_index=True)
    lines = Polylines(shapely.get_coordinates(rings), ragged.starts_of(shapely.get_num_coordinates(rings)))
    return transform_chains(lines.chains(), transforms[shape_of_ring])


def _add_solids(puzzle: Puzzle, sheet: Sheet, back: Sheet | None, progress: Progress) -> Sheet:
    """A sheet has y down, and a plate y up. The `back` is seen with the sheet turned over, left for right."""
    (outlines,) = sheet.operations_of(Kind.CUT)
    flat = outlines.paths.flatten(COARSE)
    rings = Polylines(flat.points * (1, -1) + (0, sheet.height), flat.starts).rings()
    shapes = shapely.polygons(rings, indices=np.cumsum(~shapely.is_ccw(rings)) - 1)
    above, below = _flatten_scores(sheet), _flatten_scores(back)
    lines_above = Polylines(above.points * (1, -1) + (0, sheet.height), above.starts).linestrings()
    lines_below = Polylines((sheet.width, sheet.height) - below.points, below.starts).linestrings()

    is_tray = puzzle.cut.is_frame[sheet.pieces]
    names = ["Tray" if tray else f"Piece {piece + 1}" for piece, tray in zip(sheet.pieces, is_tray, strict=True)]
    plate, design = Plate(names, shapes, is_tray, lines_above, lines_below), puzzle.design
    return replace(sheet, solids=tuple(build_solids(plate, design.material.thickness, design.machine.inset, progress)))


def _flatten_scores(sheet: Sheet | None) -> Polylines:
    scores = sheet.operations_of(Kind.SCORE) if sheet else []
    return Chains.concatenate([NO_CHAINS, *(score.paths for score in scores)]).flatten(COARSE)
