"""Any generator's SVG or DXF cut file as a Puzzle."""

from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from jigsawstudio.analysis.faults import Rules, inspect
from jigsawstudio.geometry.affine import translate_chains
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import LONGEST_SIDE, MOST_PIECES, NO_STYLE, SHORTEST_SIDE, Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault, Note
from jigsawstudio.model.material import Material
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.readers.drawing import MOST_MEGABYTES, Drawing, read_drawing
from jigsawstudio.readers.figures import Figure, corner_and_size
from jigsawstudio.repair.importing.faces import build_cut_from_strokes, find_crossings
from jigsawstudio.repair.importing.noding import Lines, join_fragments
from jigsawstudio.repair.importing.segments import build_point_tree

_LAYER_WORDS = {
    "whims": SeamKind.WHIMSY,
    "holes": SeamKind.HOLE,
    "outline": SeamKind.OUTLINE,
    "border": SeamKind.OUTLINE,
}


def import_cut(path: Path | str, material: Material, progress: Progress = silent) -> Puzzle:
    """The faults are those of the file. Double cuts and gaps in the outline are among them, but gone from the Cut."""
    progress("Reading", 0)
    return import_drawing(read_cut_file(path), material, progress)


def read_cut_file(path: Path | str) -> Drawing:
    return read_drawing(Asset.read(path, MOST_MEGABYTES))


def import_drawing(drawing: Drawing, material: Material, progress: Progress = silent, tray: bool = False) -> Puzzle:
    """The pieces of a `tray` puzzle need not lock."""
    progress("Joining lines", 0)
    try:
        cut, mended = _cut_of(drawing, material)
    except InputError as error:
        raise InputError(f"cannot use {drawing.name}: {error}") from None
    progress("Checking", 0)
    faults, notes = inspect(cut, material, Rules(locks=not tray))
    faults = (*mended, *_with_crossings(cut, faults))
    width, height = cut.size
    size = Note(f"{drawing.name} is {width:.2f} × {height:.2f} mm, {drawing.size_reason}")
    design = Design(
        style=NO_STYLE, size=cut.size, pieces=min(cut.piece_count, MOST_PIECES), material=material, locks=not tray
    )
    return Puzzle.with_findings(design, cut, faults, (size, *drawing.notes, *notes))


def _cut_of(drawing: Drawing, material: Material) -> tuple[Cut, tuple[Fault, ...]]:
    figures = drawing.having("cut")
    if corner_and_size(drawing.cuts)[1].max() > 2 * LONGEST_SIDE:
        raise InputError(f"it is more than {LONGEST_SIDE:,.0f} mm across: check its units")
    hints = np.repeat([_hint(figure) for figure in figures], [len(figure.chains) for figure in figures])
    cut, faults = build_cut_from_strokes(
        join_fragments(Lines(drawing.cuts, hints)), material, _within_reach(drawing.engravings)
    )
    if min(cut.size) < SHORTEST_SIDE or max(cut.size) > LONGEST_SIDE:
        span = f"{SHORTEST_SIDE:g} to {LONGEST_SIDE:,.0f} mm"
        raise InputError(
            f"it is {cut.size[0]:.4g} × {cut.size[1]:.4g} mm and a side must be from {span}: check its units"
        )
    shift = -np.array(cut.bounds[:2])
    if np.abs(shift).max() < 1e-6:
        return cut, faults
    # Stray lines in the waste were part of the drawing's extent.
    cut = replace(
        cut,
        seams=Seams(translate_chains(cut.chains, shift), cut.seams.records),
        engravings=translate_chains(cut.engravings, shift),
    )
    x, y = shift.tolist()
    return cut, tuple(Fault(fault.kind, fault.x + x, fault.y + y, detail=fault.detail) for fault in faults)


def _with_crossings(cut: Cut, faults: tuple[Fault, ...]) -> list[Fault]:
    """A crossing is listed once, and not also as the sliver that it frees and the pinch that it leaves."""
    crossed = find_crossings(cut)
    if not crossed:
        return list(faults)
    crumbs = [fault.piece for fault in crossed]
    corners = build_point_tree(cut.junctions[cut.ends[cut.seams_of(cut.piece_index(crumbs))].ravel()])
    places = np.reshape([(fault.x, fault.y) for fault in faults], (-1, 2))
    repeats = np.isin([fault.piece for fault in faults], crumbs) | (corners.query(places)[0] < 0.1)
    return [*crossed, *compress(faults, ~repeats)]


def _within_reach(engravings: Chains) -> Chains:
    return engravings.take(np.abs(engravings.boxes).max(axis=1) <= LONGEST_SIDE) if len(engravings) else engravings


def _hint(figure: Figure) -> SeamKind:
    names = " ".join(figure.layers).lower()
    return next((kind for word, kind in _LAYER_WORDS.items() if word in names), SeamKind.INNER)
