"""Repairs that need no style, smallest first: close gaps, merge slivers, widen and thicken, add tabs, merge pieces.

Rules that name a `largest_sliver` are for another maker's cut. Of that, only slivers are merged and no tab is
flattened; a fault that nothing less would mend is left as it was drawn.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.analysis.faults import find_faults, find_unlocked
from jigsawstudio.analysis.locking import measure_seam_grips
from jigsawstudio.analysis.rules import ANY_CUT, Margins, Rules, Severity
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Indices, Mask, Points
from jigsawstudio.model.assembly import remove_seams
from jigsawstudio.model.change import Change, ChangeKind
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Fault, FaultKind, Note
from jigsawstudio.model.limits import SLIVER_SHARE, Limits
from jigsawstudio.model.material import Material
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.repair.added_tabs import add_locking_tabs, find_tab_candidates
from jigsawstudio.repair.gaps import mend_loose_ends
from jigsawstudio.repair.shortcuts import remove_hairpin, remove_loop
from jigsawstudio.repair.thickening import thicken_arms
from jigsawstudio.repair.widening import Effort, relax_locally

_MOST_ROUNDS = 60
_EFFORTS = (Effort(2, 1), Effort(2, 1), Effort(2.5, 2), Effort(3, 3), Effort(4, 5), Effort(6, 10), Effort(8, 16))
"""Ever stronger tries at the thin places of one piece."""
_GENTLE_EFFORTS = (*[Effort(1.5, 1)] * 2, *[Effort(2, 1)] * 3, *[Effort(2.5, 2)] * 3, *[Effort(3, 3)] * 3)
"""The same for another maker's cut: smaller steps, and none that would redraw a whole side."""
_THIN = (FaultKind.CROSSING, FaultKind.THIN_NECK, FaultKind.SPIKE)
_LOOSE = (FaultKind.UNLOCKED, FaultKind.TWISTS_OUT)
_MOST_THICKENINGS = 8
_MOST_CAGING_TABS = 2
_AT_SEAM = 2.5
"""In necks: more than half the width of any weak throat, and than the length of a sound tip."""

FaultKey = tuple[FaultKind, int]
"""What stays the same of a fault while it is worked on: its kind and its piece's id."""


class Repair(NamedTuple):
    cut: Cut
    changes: tuple[Change, ...]


def repair(
    cut: Cut,
    material: Material,
    rules: Rules = ANY_CUT,
    only: Sequence[Fault] | None = None,
    spare_pins: bool = False,
    progress: Progress = silent,
    faults: Sequence[Fault] | None = None,
) -> Cut:
    """The cut of `repair_and_list`."""
    return repair_and_list(cut, material, rules, only, spare_pins, progress, faults).cut


def repair_and_list(
    cut: Cut,
    material: Material,
    rules: Rules = ANY_CUT,
    only: Sequence[Fault] | None = None,
    spare_pins: bool = False,
    progress: Progress = silent,
    faults: Sequence[Fault] | None = None,
) -> Repair:
    """Mend every fault, or `only` some and whatever mending those brings about, and list the changes.

    Walls never move, nor with `spare_pins` do pinned seams, unless they end loose. Faults may remain. `faults` saves
    finding them again.
    """
    rules = replace(rules, unique=False)
    faults = find_faults(cut, material, rules) if faults is None else faults
    ignored = set() if only is None else set(map(_key_of, faults)) - set(map(_key_of, only))
    mender = _Mender(cut, material, rules, spare_pins)
    remaining = mender.run(faults, ignored, progress)
    in_vain = {fault.piece for fault in remaining if fault.kind in _THIN} & mender.widened_pieces
    if mender.keeps_pieces and in_vain and _has_faults_without_margins(mender.cut, material, rules, in_vain):
        # Bending the maker's lines did not help these pieces, so they are left as drawn.
        mender = _Mender(cut, material, rules, spare_pins)
        mender.run(faults, ignored | {(kind, piece) for kind in _THIN for piece in in_vain}, progress)
    return Repair(mender.cut, tuple(mender.changes.values()))


def _key_of(fault: Fault) -> FaultKey:
    return fault.kind, fault.piece


def _has_faults_without_margins(cut: Cut, material: Material, rules: Rules, piece_ids: set[int]) -> bool:
    plain = replace(rules.with_margins(Margins(pinches=True)), locks=False)
    return bool(find_faults(cut, material, plain, cut.piece_index(list(piece_ids)), worst_only=True))


def _find_changed_pieces(before: Cut, after: Cut) -> Indices:
    """The pieces of `after` that border a seam that is new or different."""
    old = before.seam_index(after.seams.ids)
    same = (old != NOTHING) & (before.chains.swept_areas[old] == after.chains.swept_areas)
    same &= (before.seams.side_ids[old] == after.seams.side_ids).all(axis=1)
    return after.pieces_of(np.flatnonzero(~same))


def spare_sound_pieces(rules: Rules, before: Cut, faults: Sequence[Fault], notes: Sequence[Note], after: Cut) -> Rules:
    """The rules for checking `after`, a change to the inner seams of a cut that had just these findings by them.

    A piece that had no fault and has not changed is sound still. It is tested again only for what may give a note.
    """
    if Severity.NOTE in (rules.strength, rules.turning) or after.predates_handling_checks:
        return rules
    # Of the two pieces that a crossing lies in, only one is named.
    faulty = before.piece_index([fault.piece for fault in faults])
    near_faults = before.piece_ids[before.pieces_of(before.seams_of(faulty[faulty != NOTHING]))]
    is_sound = ~after.piece_mask(_find_changed_pieces(before, after)) & ~np.isin(after.piece_ids, near_faults)
    at_seam = after.piece_mask(after.sides[after.seams.inner])
    sound_ids = after.piece_ids[is_sound & ~_are_near_notes(after, notes)]
    caged_ids = after.piece_ids[is_sound & at_seam & ~after.is_whimsy]
    return replace(rules, sound_ids=tuple(sound_ids.tolist()), caged_ids=tuple(caged_ids.tolist()))


def _are_near_notes(cut: Cut, notes: Sequence[Note]) -> Mask:
    """Which pieces may be those that the notes are about."""
    places = np.reshape([(note.x, note.y) for note in notes if note.x is not None], (-1, 2))
    if not len(places):
        return np.zeros(len(cut.pieces), bool)
    boxes = shapely.box(*cut.piece_boxes.reshape(-1, 4).T)
    return cut.piece_mask(shapely.STRtree(shapely.points(places)).query(boxes)[0])


def _points_of(faults: Sequence[Fault]) -> Points:
    return np.array([(fault.x, fault.y) for fault in faults])


@dataclass
class _Mender:
    cut: Cut
    material: Material
    rules: Rules
    spare_pins: bool
    tries: Counter[int] = field(default_factory=Counter)
    """How often the thin places of each piece, by id, have been worked on."""
    thickenings: Counter[int] = field(default_factory=Counter)
    caging_tabs: Counter[int] = field(default_factory=Counter)
    without_room: set[bytes] = field(default_factory=set)
    """The surroundings in which no tab could be added, and so need not be tried again."""
    widened_pieces: set[int] = field(default_factory=set)
    changes: dict[object, Change] = field(default_factory=dict)

    @property
    def movable(self) -> Mask:
        return self.cut.seams.free if self.spare_pins else self.cut.seams.inner

    @property
    def keeps_pieces(self) -> bool:
        return math.isfinite(self.rules.largest_sliver)

    def run(self, faults: Sequence[Fault], ignored: set[FaultKey], progress: Progress) -> Sequence[Fault]:
        """Mend and check in turn until nothing is left to try. Returns the faults that remain."""
        had_only_weak_arms, judged_cut, judged_faults = True, self.cut, faults
        for done in range(_MOST_ROUNDS):
            faults = [fault for fault in faults if _key_of(fault) not in ignored and fault.piece != NOTHING]
            if not faults:
                break
            progress("Repairing", done / _MOST_ROUNDS)
            before = self.cut
            had_only_weak_arms &= all(fault.kind == FaultKind.WEAK_ARM for fault in faults)
            if not self._mend_first_kind(faults):
                break
            faulty = self.cut.piece_index([fault.piece for fault in faults])
            suspects = np.union1d(faulty[faulty != NOTHING], _find_changed_pieces(before, self.cut))
            faults = find_faults(self.cut, self.material, self.rules, suspects)
            # Thickening moves lines too little to loosen any piece but those that it has changed.
            may_be_loose = self.rules.locks and (bool(faults) or not had_only_weak_arms)
            if may_be_loose and all(f.kind in _LOOSE or _key_of(f) in ignored for f in faults):
                rules = spare_sound_pieces(self.rules, judged_cut, judged_faults, (), self.cut)
                faults = find_unlocked(self.cut, self.material, rules)  # locking is a matter of the whole
                judged_cut, judged_faults = self.cut, faults
        return faults

    def _mend_first_kind(self, faults: Sequence[Fault]) -> bool:
        """Work on the first kind of fault for which there is something left to try. False if there is none."""
        steps = (
            ((FaultKind.LOOSE_END,), self._mend_loose_ends),
            ((FaultKind.SLIVER,), self._merge_slivers),
            (_THIN, self._widen_thin_places),
            ((FaultKind.WEAK_ARM,), self._strengthen_arms),
            ((FaultKind.UNLOCKED,), self._lock_pieces),
            ((FaultKind.TWISTS_OUT,), self._cage_pieces),
        )
        return any(step(chosen) for kinds, step in steps if (chosen := [f for f in faults if f.kind in kinds]))

    def _record(self, kind: ChangeKind, x: float, y: float) -> None:
        """Work that goes on at one place, within about a neck, is one change."""
        neck = self.material.min_neck
        self.changes.setdefault((kind, x // neck, y // neck), Change(kind, float(x), float(y)))

    def _own_seams(self, fault: Fault) -> Indices:
        seams = self.cut.seams_of(self.cut.piece_index([fault.piece]))
        return seams[self.movable[seams]]

    def _nearest_seam(self, fault: Fault) -> int:
        seams = self._own_seams(fault)
        return int(seams[self.cut.chains.take(seams).nearest(_points_of([fault]))[0][0]])

    def _list_seams_at(self, faults: Sequence[Fault]) -> list[int]:
        """The movable seam at each fault. One that lies between pins or walls has none, and no merge would mend it."""
        seams = [self._nearest_seam(fault) for fault in faults]
        gaps = [
            self.cut.chains.take([seam]).nearest(_points_of([f]))[2][0] for seam, f in zip(seams, faults, strict=True)
        ]
        return [seam for seam, gap in zip(seams, gaps, strict=True) if gap < _AT_SEAM * self.material.min_neck]

    def _mend_loose_ends(self, faults: Sequence[Fault]) -> bool:
        self.cut, changes = mend_loose_ends(self.cut, _points_of(faults))
        self.changes.update((change, change) for change in changes)
        return True

    def _merge_slivers(self, faults: Sequence[Fault]) -> bool:
        choices = [seams for fault in faults if len(seams := self._own_seams(fault))]
        return self._merge_across([seams[self.cut.chains.take(seams).lengths.argmax()] for seams in choices])

    def _widen_thin_places(self, faults: Sequence[Fault]) -> bool:
        faults = [fault for fault in faults if len(self._own_seams(fault))]
        if self.keeps_pieces and self._remove_hairpins([f for f in faults if f.kind != FaultKind.THIN_NECK]):
            return True
        efforts = _GENTLE_EFFORTS if self.keeps_pieces else _EFFORTS
        by_tries: defaultdict[int, list[Fault]] = defaultdict(list)
        for fault in faults:
            by_tries[min(self.tries[fault.piece], len(efforts))].append(fault)
        hopeless = by_tries.pop(len(efforts), [])
        for tries, group in sorted(by_tries.items()):
            self.tries.update({fault.piece for fault in group})
            self._remove_loops(group)
            self._relax_around(group, efforts[tries])
        return self._merge_across(self._list_seams_at(hopeless)) or bool(by_tries)

    def _remove_hairpins(self, faults: Sequence[Fault]) -> bool:
        before = self.cut
        for fault, point in zip(faults, _points_of(faults), strict=True):
            seam = self._nearest_seam(fault)
            if (chain := remove_hairpin(self.cut.chains[seam], point, self.material)) is not None:
                self.cut = self.cut.redraw({seam: chain})
                self._record(ChangeKind.HAIRPIN_REMOVED, *point)
        return self.cut is not before

    def _remove_loops(self, faults: Sequence[Fault]) -> None:
        for fault, point in zip(faults, _points_of(faults), strict=True):
            if fault.kind == FaultKind.CROSSING:
                seam = self._nearest_seam(fault)
                if (chain := remove_loop(self.cut.chains[seam], point)) is not None:
                    self.cut = self.cut.redraw({seam: chain})
                    self._record(ChangeKind.LOOP_REMOVED, *point)

    def _relax_around(self, faults: Sequence[Fault], effort: Effort) -> None:
        movable, neck = self.movable.copy(), self.material.min_neck
        while True:
            relaxed = relax_locally(self.cut, movable, _points_of(faults), effort, neck, self.rules.keep_out)
            if not self.keeps_pieces or not len(flattened := self._find_flattened_tabs(relaxed)):
                break
            movable[flattened] = False
        if relaxed is not self.cut:
            self.cut = relaxed
            for fault in faults:
                self.widened_pieces.add(fault.piece)
                self._record(ChangeKind.WIDENED, fault.x, fault.y)

    def _find_flattened_tabs(self, relaxed: Cut) -> Indices:
        """The seams that hold in every direction now, and would not once relaxed."""
        moved = np.flatnonzero(relaxed.chains.swept_areas != self.cut.chains.swept_areas)
        if not len(moved):
            return moved
        flatness = self.rules.lock_measures(self.material)[1]
        before, after = (
            measure_seam_grips(cut.chains.take(moved).flatten(flatness)).min(axis=(1, 2)) > self.material.kerf
            for cut in (self.cut, relaxed)
        )
        return moved[before & ~after]

    def _strengthen_arms(self, faults: Sequence[Fault]) -> bool:
        """Thicken each arm. One that stays weak is merged with the piece beside its throat, which does away with it."""
        faults = [fault for fault in faults if len(self._own_seams(fault))]
        hopeful = [fault for fault in faults if self.thickenings[fault.piece] < _MOST_THICKENINGS]
        if not hopeful:
            return self._merge_across(self._list_seams_at(faults))
        self.thickenings.update(fault.piece for fault in hopeful)
        limits, before = Limits.of(self.material), self.cut
        force = limits.breaking_force * (1 + self.rules.margins.force)
        pieces = np.unique(self.cut.piece_index([fault.piece for fault in hopeful]))
        self.cut = thicken_arms(self.cut, self.movable, pieces, limits, force, self.rules.keep_out)
        for fault in hopeful if self.cut is not before else ():
            self._record(ChangeKind.ARM_THICKENED, fault.x, fault.y)
        return True

    def _cage_pieces(self, faults: Sequence[Fault]) -> bool:
        """Give each piece that twists out another tab, best on a seam that has no undercut yet."""
        flatness = Limits.of(self.material).coarse_flatness
        candidates, hopeless = [], []
        for fault in faults:
            if not len(seams := self._own_seams(fault)):
                continue
            chains = self.cut.chains.take(seams)
            holds = measure_seam_grips(chains.flatten(flatness)).min(axis=(1, 2)) > self.material.kerf
            seams = seams[np.lexsort((-chains.lengths, holds))]
            if self.caging_tabs[fault.piece] < _MOST_CAGING_TABS:
                candidates.append(seams)
            else:
                hopeless.append(int(seams[0]))
            self.caging_tabs[fault.piece] += 1
        return self._add_tabs_or_merge(candidates, hopeless)

    def _lock_pieces(self, faults: Sequence[Fault]) -> bool:
        loose = np.unique(self.cut.piece_index([fault.piece for fault in faults]))
        candidates = find_tab_candidates(self.cut, self.movable, loose, self.material, self.rules)
        return self._add_tabs_or_merge(candidates, [])

    def _add_tabs_or_merge(self, candidates: list[Indices], hopeless: list[int]) -> bool:
        if (self.cut.sides[self.cut.seams.inner] == NOTHING).any():
            return False  # a seam crosses the outline, so no check could tell whether a tab has room
        keys = {int(seams[0]): self._describe_surroundings(seams) for seams in candidates}
        untried = [seams for seams in candidates if keys[seams[0]] not in self.without_room]
        added = add_locking_tabs(self.cut, untried, self.material, self.rules)
        self.without_room.update(keys[seam] for seam in added.failed)
        failed = [seam for seam, key in keys.items() if key in self.without_room]
        self.cut = added.cut
        for place in added.places:
            self._record(ChangeKind.TAB_ADDED, *place)
        # A tab on a neighbour may have locked the others too, so merge only when no tab went on.
        return bool(added.places) or self._merge_across([*failed, *hopeless])

    def _describe_surroundings(self, seams: Indices) -> bytes:
        """What changes whenever the room for a tab on one of the seams does."""
        return self.cut.seams.ids[seams].tobytes() + self.cut.areas[self.cut.sides[seams]].round(6).tobytes()

    def _merge_across(self, seams: Sequence[int]) -> bool:
        """Remove seams, but only one from each piece at a time, since that may already cure its neighbours."""
        cut, chosen = self.cut, []
        taken: set[int] = set()
        parted_by_pins = set(map(frozenset, cut.sides[cut.seams.inner & ~self.movable].tolist()))
        for seam in seams:
            pieces = frozenset(cut.sides[seam].tolist())
            area = cut.areas[cut.sides[seam]].min()
            is_sliver = area < min(self.rules.largest_sliver, self._sliver_area(seam))
            if taken.isdisjoint(pieces) and pieces not in parted_by_pins and (is_sliver or not self.keeps_pieces):
                chosen.append(seam)
                taken |= pieces
                middle = bezier.point_at(cut.chains[seam], len(cut.chains[seam]) / 2)
                self._record(ChangeKind.SLIVER_MERGED if is_sliver else ChangeKind.PIECES_MERGED, *middle)
        if chosen:
            self.cut = remove_seams(cut, chosen)
        return bool(chosen)

    def _sliver_area(self, seam: int) -> float:
        """Less than this is a sliver beside the seam: of the usual piece, or of the neighbour if slivers abound."""
        return SLIVER_SHARE * max(self.cut.usual_area, self.cut.areas[self.cut.sides[seam]].max())
