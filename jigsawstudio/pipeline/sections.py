"""Checking and repairing a puzzle that the user's lines divide into sections, each under its own rules.

Nothing locks across a line without tabs, so each side must hold together by itself. An area in a style that does not
lock asks nothing of its pieces, and gives no hold to the others. Each section is examined as a cut of its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from jigsawstudio.analysis.faults import inspect
from jigsawstudio.analysis.rules import Rules
from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.arrays import Labels, Mask
from jigsawstudio.geometry.components import label_components
from jigsawstudio.model.assembly import assemble
from jigsawstudio.model.change import Change
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Fault, FaultKind, Note
from jigsawstudio.model.packing import FIRST_WHIMSY_ZONE
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams
from jigsawstudio.pipeline.edges.joins import find_join_faults, inspect_with_joins, repair_joins
from jigsawstudio.pipeline.plan.zones import Role, label_zones
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.repair.mending import Repair, repair_and_list

_LONGEST_LINK = 6.0
"""In necks. A seam that carries an exact line on, and is shorter than this, has no room for a tab."""
_OF_LOCKING = (FaultKind.UNLOCKED, FaultKind.TWISTS_OUT)


def has_sections(resolved: ResolvedDesign) -> bool:
    """Whether the design's cut is judged in sections."""
    if not resolved.asked.lines or not resolved.has_style:
        return False
    return bool(len(resolved.drawn_lines.exact_chains)) or _mixes_locking(resolved)


def inspect_sections(cut: Cut, resolved: ResolvedDesign, rules: Rules) -> tuple[tuple[Fault, ...], tuple[Note, ...]]:
    """The faults and notes of a cut of this design."""
    material = resolved.asked.material
    if not has_sections(resolved):
        return inspect_with_joins(cut, material, rules)
    rules = replace(rules, sound_ids=(), caged_ids=())  # a section has other walls than the whole cut
    faults: list[Fault] = []
    notes: list[Note] = []
    is_examined, locking_count = np.zeros(len(cut.pieces), bool), 0
    for pieces, locks in _list_sections(cut, resolved):
        found, noted = inspect(_extract(cut, pieces), material, replace(rules, locks=locks))
        is_again = is_examined[pieces].any()
        faults += [fault for fault in found if not is_again or fault.kind in _OF_LOCKING]
        notes += [] if is_again else noted
        is_examined |= pieces
        locking_count += locks
    found, noted = inspect(cut, material, replace(rules, locks=False), np.flatnonzero(~is_examined))
    if cut.repeat:  # rolled, it is parted anew by the lines, so only the pieces themselves can be judged
        found += find_join_faults(cut, material, replace(rules, locks=False), (*faults, *found))
    if locking_count > len(np.unique(cut.parts[cut.is_plain])):
        text = f"Your lines part the puzzle into {locking_count} sections, which each lock by themselves"
        notes.append(Note(text, code="sections", measure=locking_count))
    return (*faults, *found), tuple(dict.fromkeys((*notes, *noted)))


def repair_sections(
    cut: Cut,
    resolved: ResolvedDesign,
    rules: Rules,
    only: Sequence[Fault] | None = None,
    spare_pins: bool = False,
    progress: Progress = silent,
) -> Repair:
    """As `repair_and_list`, for a cut of this design. No line that is to be exact moves between two sections."""
    material = resolved.asked.material
    if not has_sections(resolved):
        return repair_and_list(cut, material, rules, only, spare_pins, progress)
    changes: list[Change] = []
    for ids, locks in [(cut.piece_ids[pieces], locks) for pieces, locks in _list_sections(cut, resolved)]:
        section = _extract(cut, np.isin(cut.piece_ids, ids))
        mended = repair_and_list(section, material, replace(rules, locks=locks), only, spare_pins, progress)
        if mended.cut is not section:
            cut = _put_back(cut, section, mended.cut)
            changes += mended.changes
    cut = repair_joins(cut, material, replace(rules, locks=False), spare_pins, progress)
    return Repair(cut, tuple(changes))


def _mixes_locking(resolved: ResolvedDesign) -> bool:
    return any(inlay.style and inlay.style.locks != resolved.style.locks for inlay in resolved.drawn_lines.inlays)


def _list_sections(cut: Cut, resolved: ResolvedDesign) -> Iterator[tuple[Mask, bool]]:
    """The pieces of each section, and whether they must lock.

    Where only some of a section's must, it comes once whole and once as those alone.
    """
    must_lock = np.full(len(cut.pieces), resolved.style.locks)
    if _mixes_locking(resolved):
        zones = label_zones(cut, resolved.drawn_lines.inlays).piece_zones  # pieces split by hand have none
        for inlay in resolved.drawn_lines.inlays:
            if inlay.style and inlay.role is Role.PIECES:
                must_lock[zones == inlay.id] = inlay.style.locks
    labels = _label_sections(cut, resolved)
    for label in np.unique(labels[cut.is_plain]).tolist():
        pieces = cut.is_plain & (labels == label)
        yield _add_enclosed_whimsies(cut, pieces), bool(must_lock[pieces].all())
        if must_lock[pieces].any() and not must_lock[pieces].all():
            yield _add_enclosed_whimsies(cut, pieces & must_lock), True


def _label_sections(cut: Cut, resolved: ResolvedDesign) -> Labels:
    """A label for each piece, which those that no exact line parts have in common."""
    exact = resolved.drawn_lines.find_exact_seams(cut)
    is_line_end = np.bincount(cut.ends[exact].ravel(), minlength=len(cut.junctions)) == 1
    is_link = is_line_end[cut.ends].any(axis=1) & (
        cut.chains.lengths < _LONGEST_LINK * resolved.asked.material.min_neck
    )
    joining = cut.seams.inner & cut.between_pieces & ~exact
    labels = label_components(len(cut.pieces), cut.sides[joining & ~is_link])
    # A piece that only links join to others is no section by itself.
    is_alone = np.bincount(labels)[labels] == 1
    return label_components(len(cut.pieces), cut.sides[joining & (~is_link | is_alone[cut.sides].any(axis=1))])


def _add_enclosed_whimsies(cut: Cut, pieces: Mask) -> Mask:
    """The pieces with each whimsy that touches no other plain piece. The parts of a divided one go together."""
    beside_own = cut.piece_mask(cut.pieces_of(cut.seams_of(np.flatnonzero(pieces))))
    beside_others = cut.piece_mask(cut.pieces_of(cut.seams_of(np.flatnonzero(cut.is_plain & ~pieces))))
    shared_zones = cut.piece_zones[cut.is_whimsy & beside_others]
    is_shared = beside_others | np.isin(cut.piece_zones, shared_zones[shared_zones >= FIRST_WHIMSY_ZONE])
    return pieces | (cut.is_whimsy & beside_own & ~is_shared)


def _extract(cut: Cut, pieces: Mask) -> Cut:
    """Some pieces as a whole cut, with the same ids. The seams round them become its outline."""
    left, right = cut.on_sides(pieces, False).T
    # Traced anew, the rings would be wrong wherever a faulty tab has changed the order of the seams at a junction.
    rings = cut.rings.take(np.flatnonzero(pieces))
    old = halfedge.seam_of(rings.edges)
    edges = halfedge.forward(np.cumsum(left | right)[old] - 1) + (halfedge.side_of(rings.edges) ^ ~left[old])
    seams = cut.seams.take(left | right)
    left, right = left[left | right], right[left | right]
    seams = seams.redraw({seam: bezier.reverse(seams.chains[seam]) for seam in np.flatnonzero(~left).tolist()})
    own_ids = np.where(left, *seams.side_ids.T)[left != right]
    seams = seams.set_fields(left != right, left=own_ids, right=NOTHING, kind=SeamKind.OUTLINE, tab_shape=b"", base=0)
    return Cut(seams, cut.pieces[pieces]).remember(rings=replace(rings, edges=edges))


def _put_back(cut: Cut, section: Cut, mended: Cut) -> Cut:
    """The cut with the inner seams that one of its sections has after repair."""
    inner = mended.seams.take(mended.seams.inner)
    inner = inner.set_fields(~np.isin(inner.ids, section.seams.ids), id=NOTHING)
    for side in ("left", "right"):  # the id of a new piece may be in use outside the section
        inner = inner.set_fields(~np.isin(inner.records[side], section.piece_ids), **{side: NOTHING})
    others = cut.seams.take(~np.isin(cut.seams.ids, section.seams.ids[section.seams.inner]))
    return assemble(Seams.concatenate(others, inner), cut)
