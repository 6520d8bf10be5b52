"""Drawing a lattice's tabs again until no two seams are alike."""

import numpy as np

from jigsawstudio.analysis.lookalikes import FLATNESS, Likeness, sample_forms
from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arrays import Indices, Mask, Records
from jigsawstudio.model.cut import Cut
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import draw_tabs, redraw_tabs

KERF_SPARE = 0.02
"""In mm, on top of the kerf, since the checks flatten the curves a little differently."""

_ROUNDS = 60
_EASY_COUNT = 2500  # so many tabs of the usual size seldom match
_FEW = 10  # so few lookalikes are always worth another round
_SLOW_PROGRESS, _SLOW_PROGRESS_IN_CROWD = 0.95, 0.7  # a round that leaves this share of the lookalikes is the last
_MOST_CROWDING = 1.4  # a small tab counts for more, up to one this many times smaller than its piece
_FIRST_NUDGE, _NUDGE_GROWTH, _MOST_NUDGE = 0.8, 1 / 3, 2  # a nudge grows with each round that fails
_SIZE_NUDGE, _POSITION_NUDGE, _BOW_NUDGE = 0.05, 0.03, 0.035  # shares of the tab's size, and of its base


class Variety:
    """Remembers the form of every seam, so that only those drawn again are compared again."""

    def __init__(self, cut: Cut, free: Mask, job: Job) -> None:
        self._free, self._progress = free, job.progress
        self._context = TabContext.of_job(job)
        forms = sample_forms(cut.chains.flatten(FLATNESS), cut.seams.inner)
        self._likeness = Likeness(forms, job.material.kerf + KERF_SPARE)
        self._hopeless = False  # tiny tabs leave too few forms to go round

    def redraw_lookalikes(self, cut: Cut, seams: Indices) -> tuple[Cut, Indices]:
        """Draw one of each pair of lookalikes among `seams` again. Returns the cut and the seams that changed."""
        drawn, records = cut.seams.records, cut.seams.records.copy()
        movable = np.isin(np.arange(len(drawn)), seams) & self._free & cut.seams.has_tab
        asked, before = seams, np.inf
        for turn in range(0 if self._hopeless else _ROUNDS):
            self._progress("Telling tabs apart", turn / _ROUNDS)
            pairs = self._likeness.pairs(asked)
            open_to_change = movable[pairs] & np.isin(pairs, asked)
            asked = np.unique(pairs[open_to_change])  # one that is spared may have a second match
            later_if_open = np.where(open_to_change[:, 1], pairs[:, 1], pairs[:, 0])
            suspects = np.unique(later_if_open[open_to_change.any(axis=1)])
            slow = _SLOW_PROGRESS if before < _EASY_COUNT else _SLOW_PROGRESS_IN_CROWD
            self._hopeless = len(suspects) > max(before * slow, _FEW)
            if self._hopeless or not len(suspects):
                break
            before = len(suspects)
            records[suspects] = _nudge(drawn[suspects], turn, min(_FIRST_NUDGE + _NUDGE_GROWTH * turn, _MOST_NUDGE))
            self.update(suspects, records[suspects])
        changed = np.flatnonzero(records["tab_seed"] != drawn["tab_seed"])
        return redraw_tabs(cut, changed, records[changed], self._context), changed

    def update(self, seams: Indices, records: Records) -> None:
        """Note that some seams are now as these records draw them."""
        self._likeness.change(seams, sample_forms(draw_tabs(records, self._context).flatten(FLATNESS)))


def wants_variety(job: Job) -> bool:
    """Whether lookalikes are to be drawn again. With no jitter every draw would be the same."""
    settings = TabContext.of_job(job).settings
    return settings.unique and settings.jitter > 0


def spread_out(records: Records, job: Job) -> Records:
    """The more tabs a puzzle has, the more they must differ: it is quicker to vary them all from the start."""
    tabbed = records["tab_shape"] != b""
    smallness = (job.pitch / records["tab_size"][tabbed]).clip(1, _MOST_CROWDING)
    crowding = (smallness**4).sum() / _EASY_COUNT  # a tab's forms differ in about four ways, each as its size
    if wants_variety(job) and crowding > 1:
        records = records.copy()
        records[tabbed] = _nudge(records[tabbed], -1, min((1 + np.log2(crowding)) / 2, _MOST_NUDGE))
    return records


def _nudge(records: Records, turn: int, amount: float) -> Records:
    """A new draw of each tab, at another size and position, on a base that is bowed a little."""
    records["tab_seed"] = rng.hash_integers(records["tab_seed"], "unlike", turn)
    size, position, *bows = amount * rng.signed(records["tab_seed"], "nudge", np.arange(4)[:, None])
    records["tab_size"] *= 1 + _SIZE_NUDGE * (size - amount / 2)  # more often smaller, which is never less sound
    records["tab_position"] += _POSITION_NUDGE * position
    across = bezier.to_left(records["base"][:, 3] - records["base"][:, 0])
    records["base"][:, 1:3] += _BOW_NUDGE * np.transpose(bows)[..., None] * across[:, None]
    return records
