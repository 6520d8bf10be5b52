"""Flipping, sliding, resizing, swapping and rolling tabs.

A tab that is still as its record draws it is drawn anew. Any other, such as one shaped by hand or imported, is bent,
so that the maker's own line survives.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from jigsawstudio.analysis.faults import Rules, find_faults
from jigsawstudio.editing import warping
from jigsawstudio.editing.patch import Crossing, check_inner, extract_patch, graft_patch, reshape_seams
from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arclength import arclength_table
from jigsawstudio.geometry.bezier import Curves, Points
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import Seams
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.registry import find_style, settings_of
from jigsawstudio.styles.tabs.drawing import draw_tabs, rebase_records
from jigsawstudio.styles.tabs.settings import TabSettings

TabEdit = Callable[[Cut, int, Job], Cut]

SMALLEST, LARGEST = 0.3, 3.0
"""How much one resize can scale a tab."""

_ROLLS = 8
_SQUEEZE = 0.6
"""The share of a shoulder that a bent tab may take up."""


@dataclass(frozen=True, eq=False)
class Tab:
    """Where a tab stands on its seam. `stops` are the distances along the seam of its ends and the tab's two feet."""

    foot: Points
    tip: Points
    along: Points
    stops: np.ndarray


def tab_job(design: Design) -> Job:
    """What drawing tabs needs of any design, imported ones too. Tabs need no region, so none is built."""
    settings = TabSettings() if find_style(design.style) is None else settings_of(design)
    return Job(Region(Seams.of([])), settings, 1, design.seed, design.material, tab_shapes=design.tab_shapes)


def find_tab(cut: Cut, seam: int) -> Tab | None:
    """The seam's one bulge, if it has the look of a tab."""
    chain = cut.chains[seam]
    chord = chain[-1, 3] - chain[0, 0]
    span = float(bezier.norms(chord))
    if not cut.seams.inner[seam] or not span:
        return None
    places, distances = arclength_table(chain)
    points = bezier.point_at(chain, places)
    along = chord / span
    forward = (points - chain[0, 0]) @ along
    ground = _ground(cut, seam, points)
    height = (points - ground) @ bezier.to_left(along)
    top = np.abs(height).argmax()
    height = height / (height[top] or 1)
    head = np.flatnonzero(height > 0.4)
    if not cut.seams.records["tab_shape"][seam]:
        tall = bezier.norms(points[top] - ground[top]) > 0.1 * span
        overhangs = (np.diff(forward[:top]) < 0).any() and (np.diff(forward[top:]) < 0).any()
        if not (tall and overhangs) or height.min() < -0.5 or (np.diff(head) > 1).any():
            return None
    if not len(head):
        return None
    first, last = forward[head].min(), forward[head].max()
    feet = distances[[np.flatnonzero(forward >= first)[0], np.flatnonzero(forward <= last)[-1]]]
    middle = along * ((first + last) / 2 - forward[top])
    stops = np.array([0, *feet.clip(0.03 * distances[-1], 0.97 * distances[-1]), distances[-1]])
    return Tab(ground[top] + middle, points[top] + middle, along, stops)


def _base(cut: Cut, seam: int) -> np.ndarray:
    """The plain edge under a seam."""
    return rebase_records(cut.seams.records[[seam]], cut.chains.take([seam]).ends)["base"][0]


def _ground(cut: Cut, seam: int, points: Points) -> Points:
    """The points moved square to the seam's chord, onto its base."""
    base = _base(cut, seam)
    chord = base[3] - base[0]
    left = bezier.to_left(bezier.units(chord))
    under = bezier.evaluate(base, ((points - base[0]) @ chord / (chord @ chord)).clip(0, 1))
    return points - ((points - under) @ left)[:, None] * left


def _record(cut: Cut, seam: int) -> np.ndarray:
    check_inner(cut, [seam])
    if bezier.is_closed(cut.chains[seam]):
        raise InputError("a seam that is a closed loop takes no tab: pull it into shape instead")
    return cut.seams.records[[seam]]


def _is_as_drawn(cut: Cut, seam: int, job: Job) -> bool:
    record, chain = cut.seams.records[[seam]], cut.chains[seam]
    if not record["tab_shape"][0]:
        return False
    try:
        drawn = draw_tabs(record, job).curves
    except InputError:  # its shape is in another computer's library
        return False
    return drawn.shape == chain.shape and np.allclose(drawn, chain, rtol=0, atol=1e-6)


def _with_tab(cut: Cut, seam: int, record: np.ndarray, chain: Curves) -> Cut:
    chain = chain.copy()
    chain[0, 0], chain[-1, 3] = cut.junctions[cut.ends[seam]]
    fields = ("tab_shape", "tab_side", "tab_position", "tab_size", "tab_seed", "base")
    return reshape_seams(cut, {seam: chain}, **{name: record[name] for name in fields})


def _changed(cut: Cut, seam: int, record: np.ndarray, job: Job, bent: Callable[[], Curves]) -> Cut:
    return _with_tab(cut, seam, record, draw_tabs(record, job).curves if _is_as_drawn(cut, seam, job) else bent())


def _tab_of(cut: Cut, seam: int) -> Tab:
    if tab := find_tab(cut, seam):
        return tab
    raise InputError("this seam has no tab: give it one, or pull the curve itself")


def flip_tab(cut: Cut, seam: int, job: Job) -> Cut:
    """Turn the tab into the other piece. A seam without one is mirrored."""
    record = _record(cut, seam)
    record["tab_side"] *= -1

    def mirrored() -> Curves:
        return warping.warp_chain(cut.chains[seam], lambda points, _: 2 * (_ground(cut, seam, points) - points))

    return _changed(cut, seam, record, job, mirrored)


def slide_tab(cut: Cut, seam: int, distance: float, job: Job) -> Cut:
    """Move the tab `distance` mm towards the seam's end, or as far as its shoulders allow."""
    record, tab, chain = _record(cut, seam), _tab_of(cut, seam), cut.chains[seam]
    distance = float(np.clip(distance, -_SQUEEZE * tab.stops[1], _SQUEEZE * (tab.stops[3] - tab.stops[2])))
    record["tab_position"] += distance / bezier.norms(chain[-1, 3] - chain[0, 0])
    return _changed(
        cut, seam, record, job, lambda: warping.pull_chain(chain, tab.stops, lambda _: distance * tab.along)
    )


def resize_tab(cut: Cut, seam: int, factor: float, job: Job) -> Cut:
    """Scale the tab about its foot."""
    record, tab, chain = _record(cut, seam), _tab_of(cut, seam), cut.chains[seam]
    factor = float(np.clip(factor, SMALLEST, LARGEST))
    record["tab_size"] *= factor

    def scaled() -> Curves:
        return warping.pull_chain(chain, tab.stops, lambda points: (factor - 1) * (points - tab.foot))

    return _changed(cut, seam, record, job, scaled)


def swap_tab(cut: Cut, seam: int, shape: str, job: Job) -> Cut:
    """Give any inner seam a tab of the named shape; with no name, make it plain."""
    record = _record(cut, seam)
    record["base"] = _base(cut, seam)
    if not record["tab_shape"][0]:
        tab, sides = find_tab(cut, seam), cut.areas[cut.sides[seam]]
        into_left = bezier.cross(tab.along, tab.tip - tab.foot) > 0 if tab else sides[0] >= sides[1]
        record["tab_side"], record["tab_position"] = 1 if into_left else -1, 0.5
        record["tab_size"] = min(np.sqrt(sides.mean()), 1.4 * bezier.lengths(record["base"])[0])
    record["tab_shape"] = shape.encode()
    return _with_tab(cut, seam, record, draw_tabs(record, job).curves)


def reroll_tab(cut: Cut, seam: int, job: Job) -> Cut:
    """Draw the tab from its next seed, passing over those that would leave a weak piece."""
    record = _record(cut, seam)
    if not record["tab_shape"][0]:
        raise InputError("this seam has no tab to roll: give it one, or grow its pieces again")
    record["base"] = _base(cut, seam)
    faulty = None
    for _ in range(_ROLLS):
        record["tab_seed"] = rng.subseed(int(record["tab_seed"][0]), "roll again", int(record["id"][0]))
        try:
            rolled = _with_tab(cut, seam, record, draw_tabs(record, job).curves)
        except Crossing:
            continue
        if not find_faults(rolled, job.material, Rules(locks=False, sliver_share=0), cut.sides[seam]):
            return rolled
        faulty = faulty or rolled
    if faulty is None:
        raise Crossing
    return faulty


def edit_each(cut: Cut, seams: np.ndarray, edit: TabEdit, job: Job, progress: Progress = silent) -> Cut:
    """Edit the seams one after another, leaving out those that refuse, unless all do."""
    result, refusal = cut, None
    for done, seam in enumerate(seams):
        progress("Editing tabs", done / len(seams))
        patch = extract_patch(result, result.pieces_of([seam]))
        own = patch.seam_index(cut.seams.records["id"][[seam]])
        try:
            result = graft_patch(result, edit(patch, int(own[0]), job), own)
        except InputError as error:
            refusal = error
    if refusal and result is cut:
        raise refusal
    return result
