"""Drawing tabs again until no two seams are alike."""

import numpy as np

from jigsawstudio.analysis.lookalikes import FLATNESS, Likeness, sample_forms
from jigsawstudio.geometry import bezier, rng
from jigsawstudio.model.cut import Cut
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.tabs.drawing import draw_tabs, redraw_tabs, tab_settings

_ROUNDS = 60
_FEW = 10
_SPARE = 0.02  # mm on top of the kerf, since the checker flattens the curves a little differently
_WIDEST = 2
_ROOM = 2500  # so many tabs of the usual size seldom match


class Variety:
    """Remembers the form of every seam, so that only those drawn again are compared again."""

    def __init__(self, cut: Cut, free: np.ndarray, job: Job) -> None:
        self.free, self.job = free, job
        self.likeness = Likeness(
            sample_forms(cut.chains.flatten(FLATNESS), cut.seams.inner), job.material.kerf + _SPARE
        )
        self.hopeless = False  # tiny tabs leave too few forms to go round

    def restored(self, cut: Cut, seams: np.ndarray) -> tuple[Cut, np.ndarray]:
        """Draw one of each pair of lookalikes among `seams` again. Returns the cut and the seams that changed."""
        drawn, records = cut.seams.records, cut.seams.records.copy()
        movable = np.isin(np.arange(len(drawn)), seams) & self.free & (drawn["tab_shape"] != b"")
        asked, before = seams, np.inf
        for turn in range(0 if self.hopeless else _ROUNDS):
            self.job.progress("Telling tabs apart", turn / _ROUNDS)
            pairs = self.likeness.pairs(asked)
            open_to_change = movable[pairs] & np.isin(pairs, asked)
            asked = np.unique(pairs[open_to_change])  # one that is spared may have a second match
            suspects = np.unique(np.where(open_to_change[:, 1], pairs[:, 1], pairs[:, 0])[open_to_change.any(axis=1)])
            self.hopeless = len(suspects) > max(before * (0.95 if before < _ROOM else 0.7), _FEW)
            if self.hopeless or not len(suspects):
                break
            before = len(suspects)
            records[suspects] = _nudged(drawn[suspects], turn, min(0.8 + turn / 3, _WIDEST))
            self.update(suspects, records[suspects])
        changed = np.flatnonzero(records["tab_seed"] != drawn["tab_seed"])
        return redraw_tabs(cut, changed, records[changed], self.job), changed

    def update(self, seams: np.ndarray, records: np.ndarray) -> None:
        self.likeness.change(seams, sample_forms(draw_tabs(records, self.job).flatten(FLATNESS)))


def wants_variety(job: Job) -> bool:
    return tab_settings(job).unique and tab_settings(job).jitter > 0


def spread_out(records: np.ndarray, job: Job) -> np.ndarray:
    """The more tabs a puzzle has, the more they must differ: it is quicker to vary them all from the start."""
    tabbed = records["tab_shape"] != b""
    crowd = ((job.pitch / records["tab_size"][tabbed]).clip(1, 1.4) ** 4).sum() / _ROOM
    if wants_variety(job) and crowd > 1:
        records = records.copy()
        records[tabbed] = _nudged(records[tabbed], -1, min(0.5 + np.log2(crowd) / 2, _WIDEST))
    return records


def _nudged(records: np.ndarray, turn: int, amount: float) -> np.ndarray:
    """A new draw of each tab, at another size and place, on a base that is bowed a little."""
    records["tab_seed"] = rng.hash_integers(records["tab_seed"], "unlike", turn)
    luck = amount * rng.signed(records["tab_seed"][:, None], "nudge", np.arange(4))
    records["tab_size"] *= 1 + 0.05 * (luck[:, 0] - amount / 2)
    records["tab_position"] += 0.03 * luck[:, 1]
    across = bezier.to_left(records["base"][:, 3] - records["base"][:, 0])
    records["base"][:, 1:3] += 0.035 * luck[:, 2:, None] * across[:, None]
    return records
