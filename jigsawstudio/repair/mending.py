"""Repairs that need no style: close gaps, merge slivers, widen thin places, add tabs, and last of all merge."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from jigsawstudio.analysis.faults import ANY_CUT, Rules, find_faults, find_unlocked
from jigsawstudio.model.assembly import remove_seams
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Fault, FaultKind
from jigsawstudio.model.material import Material
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.repair.added_tabs import add_locking_tabs, find_tab_candidates
from jigsawstudio.repair.gaps import close_gaps, remove_loop
from jigsawstudio.repair.relaxing import relax_locally

_MOST_ROUNDS = 60
_EASINGS = ((2.0, 1), (2.0, 1), (2.5, 2), (3.0, 3), (4.0, 5), (6.0, 10), (8.0, 16))
"""Ever stronger tries at a thin place: the radius in necks, and the rounds of relaxation."""
_WEAK = (FaultKind.CROSSING, FaultKind.THIN_NECK, FaultKind.SPIKE)


def repair(
    cut: Cut,
    material: Material,
    rules: Rules = ANY_CUT,
    only: Sequence[Fault] | None = None,
    spare_pins: bool = False,
    progress: Progress = silent,
    faults: Sequence[Fault] | None = None,
) -> Cut:
    """Mend every fault, or `only` some and whatever mending those brings about. Walls never move.

    `faults` saves finding them again.
    """
    rules = replace(rules, unique=False)
    faults = find_faults(cut, material, rules) if faults is None else faults
    ignored = set() if only is None else {_name(f) for f in faults} - {_name(f) for f in only}
    mender = _Mender(cut, material, rules, spare_pins)
    for done in range(_MOST_ROUNDS):
        faults = tuple(fault for fault in faults if _name(fault) not in ignored and fault.piece != NOTHING)
        if not faults:
            break
        progress("Repairing", done / _MOST_ROUNDS)
        before = mender.cut
        if not mender.mend(faults):
            break
        again = np.union1d(mender.cut.piece_index([fault.piece for fault in faults]), _changed(before, mender.cut))
        faults = find_faults(mender.cut, material, rules, again[again >= 0])
        if rules.locks and all(fault.kind == FaultKind.UNLOCKED for fault in faults):
            faults = find_unlocked(mender.cut, material, rules)  # locking is a matter of the whole
    return mender.cut


def _name(fault: Fault) -> tuple[FaultKind, int]:
    return fault.kind, fault.piece


def _changed(before: Cut, after: Cut) -> np.ndarray:
    """The pieces of `after` that border a seam that is new or different."""
    old = before.seam_index(after.seams.records["id"])
    same = (old >= 0) & (before.chains.swept_areas[old] == after.chains.swept_areas)
    for side in ("left", "right"):
        same &= before.seams.records[side][old] == after.seams.records[side]
    return after.pieces_of(np.flatnonzero(~same))


def _places(faults: Sequence[Fault]) -> np.ndarray:
    return np.array([(fault.x, fault.y) for fault in faults])


@dataclass
class _Mender:
    cut: Cut
    material: Material
    rules: Rules
    spare_pins: bool
    easings: Counter[int] = field(default_factory=Counter)

    @property
    def movable(self) -> np.ndarray:
        return self.cut.seams.free if self.spare_pins else self.cut.seams.inner

    def mend(self, faults: Sequence[Fault]) -> bool:
        """Work on the first kind of fault for which there is something left to try. False if there is none."""
        steps = (
            ((FaultKind.LOOSE_END,), self._close),
            ((FaultKind.SLIVER,), self._absorb),
            (_WEAK, self._widen),
            ((FaultKind.UNLOCKED,), self._lock),
        )
        return any(step(chosen) for kinds, step in steps if (chosen := [f for f in faults if f.kind in kinds]))

    def _close(self, faults: Sequence[Fault]) -> bool:
        self.cut = close_gaps(self.cut, _places(faults))
        return True

    def _own_seams(self, fault: Fault) -> np.ndarray:
        seams = self.cut.seams_of(self.cut.piece_index([fault.piece]))
        return seams[self.movable[seams]]

    def _absorb(self, faults: Sequence[Fault]) -> bool:
        choices = [seams for fault in faults if len(seams := self._own_seams(fault))]
        return self._merge([seams[self.cut.chains.take(seams).lengths.argmax()] for seams in choices])

    def _widen(self, faults: Sequence[Fault]) -> bool:
        by_tries: defaultdict[int, list[Fault]] = defaultdict(list)
        for fault in faults:
            if len(self._own_seams(fault)):
                by_tries[min(self.easings[fault.piece], len(_EASINGS))].append(fault)
        hopeless = by_tries.pop(len(_EASINGS), [])
        for tries, group in sorted(by_tries.items()):
            self.easings.update({fault.piece for fault in group})
            self._ease(group, *_EASINGS[tries])
        return self._merge([self._nearest_seam(fault) for fault in hopeless]) or bool(by_tries)

    def _ease(self, faults: Sequence[Fault], radius: float, rounds: int) -> None:
        for fault in faults:
            if fault.kind == FaultKind.CROSSING:
                self.cut = remove_loop(self.cut, self._nearest_seam(fault), _places([fault])[0])
        neck = self.material.min_neck
        self.cut = relax_locally(
            self.cut, self.movable, _places(faults), radius * neck, rounds, neck, self.rules.keep_out
        )

    def _nearest_seam(self, fault: Fault) -> int:
        seams = self._own_seams(fault)
        return int(seams[self.cut.chains.take(seams).nearest(_places([fault]))[0][0]])

    def _lock(self, faults: Sequence[Fault]) -> bool:
        loose = np.unique(self.cut.piece_index([fault.piece for fault in faults]))
        ties = find_tab_candidates(self.cut, self.movable, loose, *self.rules.lock_measures(self.material))
        self.cut, failed = add_locking_tabs(self.cut, ties, self.material, self.rules)
        # A tab on a neighbour may have locked the others too, so merge only when no tab went on.
        return len(failed) < len({tie[0] for tie in ties if len(tie)}) or self._merge(failed)

    def _merge(self, seams: Sequence[int]) -> bool:
        """Remove seams, but only one from each piece at a time, since that may already cure its neighbours."""
        chosen = []
        taken: set[int] = set()
        held = self.cut.sides[self.cut.seams.inner & ~self.movable]
        pinned = set(map(frozenset, held.tolist()))
        for seam in seams:
            sides = frozenset(self.cut.sides[seam].tolist())
            if taken.isdisjoint(sides) and sides not in pinned:
                chosen.append(seam)
                taken |= sides
        if chosen:
            self.cut = remove_seams(self.cut, chosen)
        return bool(chosen)
