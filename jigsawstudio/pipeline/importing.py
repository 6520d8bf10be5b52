"""Any program's cut file as a Puzzle."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np
from msgspec import structs

from jigsawstudio.analysis.faults import inspect
from jigsawstudio.geometry.affine import scale_chains, translate_chains
from jigsawstudio.geometry.arrays import Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.change import ChangeKind
from jigsawstudio.model.design import LONGEST_SIDE, MOST_PIECES, NO_STYLE, SHORTEST_SIDE, Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault, FaultKind, Note
from jigsawstudio.model.import_options import AS_DRAWN, ImportOptions, parse_colour
from jigsawstudio.model.material import Material
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import Seams
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.readers.drawing import MOST_MEGABYTES, Drawing, read_drawing, scale_drawing
from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.shapes import chains_of, corner_and_size
from jigsawstudio.regions.sizing import Sizing
from jigsawstudio.repair.importing.building import BuiltCut, build_cut
from jigsawstudio.repair.importing.colours import Operations, choose_operations, collect_lines
from jigsawstudio.repair.importing.lines import Lines
from jigsawstudio.repair.importing.segments import build_point_tree

IMPORT_NOTES = ("size", "colours", "left out", "tray")
"""The codes of the notes on how a file was read, which stay true when it is repaired."""

_SIZE_TOLERANCE = 1e-5
_TRAY_UNLOCKED_SHARE = 0.5
"""Pieces in a frame were drawn as a tray puzzle if at least this share of them do not lock."""


@dataclass(frozen=True, eq=False)
class Imported:
    """`drawn` are the lines that were taken as cuts, in the file's own order and with all their faults."""

    puzzle: Puzzle
    drawn: Chains


def import_cut(
    path: Path | str, material: Material, progress: Progress = silent, options: ImportOptions = AS_DRAWN
) -> Puzzle:
    """The file as a checked puzzle with no style. Raises an InputError that names the file and the cause.

    The faults are those of the file. Those that no Cut can hold, such as double cuts, are already mended in the
    puzzle's, and its `changes` say how.
    """
    progress("Reading", 0)
    puzzle = import_drawing(read_cut_file(path), material, progress, options).puzzle
    return replace(puzzle, source=Path(path).absolute())


def read_cut_file(path: Path | str) -> Drawing:
    """The first half of `import_cut`, which needs no kernel."""
    return read_drawing(Asset.read(path, MOST_MEGABYTES))


def import_drawing(
    drawing: Drawing, material: Material, progress: Progress = silent, options: ImportOptions = AS_DRAWN
) -> Imported:
    """The second half of `import_cut`."""
    progress("Joining lines", 0)
    try:
        operations = _choose_operations(drawing, material, options)
        built, drawn, size_reason = _build_at_size(drawing, operations, material, options)
    except InputError as error:
        raise InputError(f"cannot use {drawing.name}: {error}") from None
    cut = built.cut
    width, height = cut.size
    notes = [Note(f"{drawing.name} is {width:.2f} × {height:.2f} mm, {size_reason}", code="size")]
    notes += [Note(operations.remark, code="colours")] if operations.remark else []
    notes += [structs.replace(note, code="left out") for note in drawing.notes]

    progress("Checking", 0)
    pieces = min(cut.piece_count, MOST_PIECES)
    design = Design(style=NO_STYLE, size=cut.size, pieces=pieces, material=material, locks=not options.tray)
    faults, findings = inspect(cut, material, ResolvedDesign(design).rules)
    unlocked = [fault for fault in faults if fault.kind == FaultKind.UNLOCKED]
    if cut.is_frame.any() and len(unlocked) >= _TRAY_UNLOCKED_SHARE * pieces:
        design = design.but(locks=False)
        notes.append(Note("The pieces lie loose in a frame, so this is checked as a tray puzzle", code="tray"))
        faults, findings = inspect(cut, material, ResolvedDesign(design).rules)
    faults = (*built.faults, *_drop_repeated_faults(faults, built, material))
    puzzle = Puzzle.with_findings(design, cut, faults, (*notes, *findings))
    return Imported(replace(puzzle, changes=built.changes), drawn)


def _choose_operations(drawing: Drawing, material: Material, options: ImportOptions) -> Operations:
    """The drawing's cuts and engravings, at about the size asked for, since that bears on what makes a piece."""
    numbers = np.append(() if options.size is None else options.size, options.scale)
    if not (np.isfinite(numbers) & (numbers > 0)).all():
        raise InputError("its size and scale must be above zero")
    factor, _ = Sizing(options.size, options.scale).factor(_measure_size(drawing.cuts), 1.0, "")
    if factor * _measure_size(drawing.cuts).max() > 2 * LONGEST_SIDE:
        raise InputError(f"it is more than {LONGEST_SIDE:,.0f} mm across: check its units, or give a size")
    cut_colours = [parse_colour(colour) for colour in options.cut_colours]
    engrave_colours = [parse_colour(colour) for colour in options.engrave_colours]
    scaled = drawing if factor == 1 else scale_drawing(drawing, factor, "")
    return choose_operations(scaled, material, cut_colours, engrave_colours)


def _build_at_size(
    drawing: Drawing, operations: Operations, material: Material, options: ImportOptions
) -> tuple[BuiltCut, Chains, str]:
    """The cut with its top left at (0, 0), the lines that it was made of, and the reason for its size."""
    lines, engravings = collect_lines(operations.cuts), _drop_far_engravings(chains_of(operations.engravings))
    built = build_cut(lines, material, engravings)
    factor, reason = Sizing(options.size, options.scale).factor(np.array(built.cut.size), 1.0, drawing.size_reason)
    if options.size is not None and abs(factor - 1) > _SIZE_TOLERANCE:
        # The size is that of the pieces, and the drawing had engravings or stray lines beyond them.
        lines = Lines(scale_chains(lines.chains, factor, np.zeros(2)), lines.hints)
        built = build_cut(lines, material, scale_chains(engravings, factor, np.zeros(2)))
    width, height = built.cut.size
    if min(width, height) < SHORTEST_SIDE or max(width, height) > LONGEST_SIDE:
        span = f"{SHORTEST_SIDE:g} to {LONGEST_SIDE:,.0f} mm"
        size = f"{width:,.1f} × {height:,.1f} mm"
        raise InputError(f"it is {size} and a side must be from {span}: check its units, or give a size")
    if len(built.cut.pieces) == 1 and Omission.PATTERN in drawing.omissions:
        raise InputError(f"it has no seams, since {Omission.PATTERN.value}")
    return _move_to_origin(built), lines.chains, reason


def _measure_size(chains: Chains) -> Points:
    return np.maximum(corner_and_size(chains)[1], 1e-9)


def _drop_far_engravings(engravings: Chains) -> Chains:
    return engravings.take(np.abs(engravings.boxes).max(axis=1) <= LONGEST_SIDE) if len(engravings) else engravings


def _move_to_origin(built: BuiltCut) -> BuiltCut:
    shift = -np.array(built.cut.bounds[:2])
    if np.abs(shift).max() < 1e-6:
        return built
    seams = Seams(translate_chains(built.cut.chains, shift), built.cut.seams.records)
    cut = replace(built.cut, seams=seams, engravings=translate_chains(built.cut.engravings, shift))
    x, y = shift.tolist()
    faults = tuple(structs.replace(fault, x=fault.x + x, y=fault.y + y) for fault in built.faults)
    changes = tuple(structs.replace(change, x=change.x + x, y=change.y + y) for change in built.changes)
    return BuiltCut(cut, faults, changes)


def _drop_repeated_faults(faults: Sequence[Fault], built: BuiltCut, material: Material) -> list[Fault]:
    """A crossing or a gap is listed once, and not also as the thin place that it leaves."""
    causes = [(change.x, change.y) for change in built.changes if change.kind == ChangeKind.LINES_PARTED]
    causes += [(fault.x, fault.y) for fault in faults if fault.kind == FaultKind.LOOSE_END]
    if not causes or not faults:
        return list(faults)
    distances = build_point_tree(np.array(causes)).query([(fault.x, fault.y) for fault in faults])[0]
    is_thin = np.array([fault.kind in (FaultKind.THIN_NECK, FaultKind.CROSSING) for fault in faults])
    return list(compress(faults, ~(is_thin & (distances < material.min_neck))))
