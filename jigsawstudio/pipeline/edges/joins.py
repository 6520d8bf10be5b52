"""Checking and repairing the joins of a puzzle that wraps, as the inner seams that they are once it is rolled."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import shapely
from msgspec.structs import replace as replace_fields

from jigsawstudio.analysis.faults import find_faults, inspect
from jigsawstudio.analysis.rules import Rules
from jigsawstudio.geometry.arrays import Box
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Fault, FaultKind, Note
from jigsawstudio.model.material import Material
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.pipeline.edges.torus import (
    AROUND,
    BrokenJoin,
    Steps,
    Torus,
    change_rolled,
    forget_join_tabs,
    glue,
    period_of,
)
from jigsawstudio.repair.mending import repair

_ROLLS = ((0.5, 0.0), (0.0, 0.5), (0.5, 0.5))
"""Across one join, across the other, and across both, which brings the four corners together."""
_MOST_PASSES = 3
_OF_ONE_PIECE = (FaultKind.CROSSING, FaultKind.THIN_NECK, FaultKind.SPIKE, FaultKind.WEAK_ARM)


def inspect_with_joins(cut: Cut, material: Material, rules: Rules) -> tuple[tuple[Fault, ...], tuple[Note, ...]]:
    """As `inspect`. A cut that wraps also gets the faults that it has with its pieces moved round across the joins."""
    faults, notes = inspect(cut, material, rules)
    if not cut.repeat:
        return faults, notes
    faults += find_join_faults(cut, material, rules, faults)
    # To the flat cut a join is the user's own drawing, in which a weak place is only noted.
    return faults, tuple(note for note in notes if not _is_about_join(note, faults, material))


def find_join_faults(cut: Cut, material: Material, rules: Rules, flat_faults: Sequence[Fault]) -> tuple[Fault, ...]:
    """The further faults that a cut which wraps has with its pieces moved round."""
    try:
        torus = glue(cut)
    except BrokenJoin as error:
        x, y = error.place.tolist()
        return (Fault(FaultKind.CROSSING, x, y, detail="the opposite side differs"),)
    assert cut.repeat
    faults: tuple[Fault, ...] = ()
    known = {(fault.kind, fault.piece) for fault in flat_faults}
    for offsets in map(torus.find_offsets, _ROLLS):
        found = _find_rolled_faults(torus, torus.lay_out(offsets), material, _adapt_rules(rules, cut.repeat))
        faults += tuple(_move_back(found, torus, offsets, known))
        known |= {(fault.kind, fault.piece) for fault in found}
    return faults


def repair_with_joins(cut: Cut, material: Material, rules: Rules, faults: Sequence[Fault], progress: Progress) -> Cut:
    """The cut with the faults of `inspect_with_joins` mended, but no pinned seam changed."""
    cut = repair(cut, material, rules, spare_pins=True, progress=progress, faults=None if cut.repeat else faults)
    return repair_joins(cut, material, rules, progress=progress)


def repair_joins(
    cut: Cut, material: Material, rules: Rules, spare_pins: bool = True, progress: Progress = silent
) -> Cut:
    """The cut with the faults mended that it has when rolled. Both copies of a join change together."""
    if not cut.repeat:
        return cut
    rules = _adapt_rules(rules, cut.repeat)
    for _ in range(_MOST_PASSES):
        before = cut
        for shares in (*_ROLLS, (0.0, 0.0)):
            try:
                torus = glue(cut)
            except BrokenJoin:
                return cut
            offsets = torus.find_offsets(shares) * any(shares)
            rolled = torus.lay_out(offsets)
            if faults := _find_rolled_faults(torus, rolled, material, rules):
                mend = partial(repair, material=material, rules=rules, spare_pins=spare_pins, progress=progress)
                cut = _roll_back(change_rolled(rolled, partial(mend, faults=faults)), cut, offsets)
        if cut is before:
            break
    return cut


def tile_area(area: shapely.Geometry, repeat: Box) -> shapely.Geometry:
    """The area with its copies all round."""
    moves = AROUND * period_of(repeat)
    return shapely.union_all([area, *(shapely.transform(area, move.__add__) for move in moves)])


def _adapt_rules(rules: Rules, repeat: Box) -> Rules:
    """The rules for a rolled cut. Sizes and lookalikes are the same wherever the pieces lie."""
    keep_out = None if rules.keep_out is None else tile_area(rules.keep_out, repeat)
    return replace(rules, unique=False, slivers=False, asked_area=None, keep_out=keep_out, caged_ids=())


def _find_rolled_faults(torus: Torus, rolled: Cut, material: Material, rules: Rules) -> tuple[Fault, ...]:
    """The faults of the pieces along the joins, and of those that the roll has put on the outside.

    Among whimsies that lie close, a roll must lay some bare. That these and their neighbours come loose is no fault.
    """
    along_joins = rolled.piece_index(torus.seams.side_ids[torus.is_join]).ravel()
    outside = rolled.pieces_of(np.flatnonzero(rolled.seams.on_boundary))
    faults = find_faults(rolled, material, rules, np.union1d(along_joins[along_joins != NOTHING], outside))
    bare = rolled.piece_ids[outside[torus.flat.is_whimsy[outside]]]
    side_ids = torus.seams.side_ids
    excused = side_ids[np.isin(side_ids, bare).any(axis=1)]
    return tuple(fault for fault in faults if fault.kind in _OF_ONE_PIECE or fault.piece not in excused)


def _move_back(
    faults: Sequence[Fault], torus: Torus, offsets: Steps, known: set[tuple[FaultKind, int]]
) -> Iterator[Fault]:
    """The faults that are not yet known, each at its place on the flat cut."""
    for fault in faults:
        if (fault.kind, fault.piece) not in known:
            right, down = (offsets[torus.flat.piece_index(fault.piece)] * period_of(torus.repeat)).tolist()
            detail = fault.detail if fault.kind in _OF_ONE_PIECE else "with the pieces moved round"
            yield replace_fields(fault, x=fault.x - right, y=fault.y - down, detail=detail)


def _is_about_join(note: Note, faults: Sequence[Fault], material: Material) -> bool:
    near = (
        np.hypot(f.x - (note.x or 0), f.y - (note.y or 0)) < material.min_neck for f in faults if f.kind == note.code
    )
    return any(near)


def _roll_back(mended: Cut, flat: Cut, offsets: Steps) -> Cut:
    """The mended cut with each piece where it lay in `flat`, which was rolled by `offsets`."""
    torus, old = glue(mended), flat.piece_index(mended.piece_ids)
    return forget_join_tabs(torus.lay_out(np.where((old == NOTHING)[:, None], torus.find_offsets(), -offsets[old])))
