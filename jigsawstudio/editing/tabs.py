"""Flipping, sliding, resizing, swapping and rolling tabs.

A tab that is still as its record draws it is drawn anew. Any other, such as one shaped by hand or imported, is bent,
so that the maker's own line survives.
"""

from collections.abc import Callable

import numpy as np

from jigsawstudio.analysis.faults import find_faults
from jigsawstudio.analysis.rules import Rules
from jigsawstudio.editing import warping
from jigsawstudio.editing.patch import Crossing, check_inner, extract_patch, graft_patch, reshape_seams
from jigsawstudio.editing.tab_finding import TabPose, find_base, find_tab, project_onto_base
from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arrays import Curves, Indices, Records
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.styles.registry import find_style, settings_of
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import draw_tabs

TabEdit = Callable[[Cut, int, TabContext], Cut]

SMALLEST, LARGEST = 0.3, 3.0
"""How much one resize can scale a tab."""

_ROLLS = 8
"""About half of all draws are sound on a crowded piece, so eight nearly always find one."""
_WIDEST_TAB = 1.4
"""A new tab is drawn for a piece of at most this many lengths of its seam, so that it fits between the junctions."""
_MOST_OF_SHOULDER = 0.6
"""The share of a shoulder that a bent tab may take up."""


def tab_context(design: Design) -> TabContext:
    """What drawing tabs needs of any design, with a style or without."""
    settings = settings_of(design) if find_style(design.style) else None
    return TabContext.of(settings, design.material, design.tab_shapes)


def _copy_record(cut: Cut, seam: int) -> Records:
    check_inner(cut, [seam])
    if bezier.is_closed(cut.chains[seam]):
        raise InputError("a seam that is a closed loop takes no tab: pull it into shape instead")
    return cut.seams.records[[seam]]


def _is_as_drawn(cut: Cut, seam: int, context: TabContext) -> bool:
    record, chain = cut.seams.records[[seam]], cut.chains[seam]
    if not record["tab_shape"][0]:
        return False
    try:
        drawn = draw_tabs(record, context).curves
    except InputError:  # its shape is in another computer's library
        return False
    return drawn.shape == chain.shape and np.allclose(drawn, chain, rtol=0, atol=1e-6)


def _set_tab(cut: Cut, seam: int, record: Records, chain: Curves) -> Cut:
    chain = chain.copy()
    chain[0, 0], chain[-1, 3] = cut.junctions[cut.ends[seam]]
    fields = ("tab_shape", "tab_side", "tab_position", "tab_size", "tab_seed", "base")
    return reshape_seams(cut, {seam: chain}, **{name: record[name] for name in fields})


def _redraw_or_bend(cut: Cut, seam: int, record: Records, context: TabContext, bend: Callable[[], Curves]) -> Cut:
    return _set_tab(
        cut, seam, record, draw_tabs(record, context).curves if _is_as_drawn(cut, seam, context) else bend()
    )


def _require_tab(cut: Cut, seam: int) -> TabPose:
    if tab := find_tab(cut, seam):
        return tab
    raise InputError("this seam has no tab: give it one, or pull the curve itself")


def flip_tab(cut: Cut, seam: int, context: TabContext) -> Cut:
    """Turn the tab into the other piece. A seam without one is mirrored."""
    record = _copy_record(cut, seam)
    record["tab_side"] *= -1

    def mirror() -> Curves:
        return warping.warp_chain(
            cut.chains[seam], lambda points, _: 2 * (project_onto_base(cut, seam, points) - points)
        )

    return _redraw_or_bend(cut, seam, record, context, mirror)


def slide_tab(cut: Cut, seam: int, distance: float, context: TabContext) -> Cut:
    """Move the tab `distance` mm towards the seam's end, or as far as its shoulders allow."""
    record, tab, chain = _copy_record(cut, seam), _require_tab(cut, seam), cut.chains[seam]
    start, first_foot, last_foot, end = tab.stops
    room_behind, room_ahead = _MOST_OF_SHOULDER * (first_foot - start), _MOST_OF_SHOULDER * (end - last_foot)
    distance = float(np.clip(distance, -room_behind, room_ahead))
    record["tab_position"] += distance / bezier.norms(chain[-1, 3] - chain[0, 0])
    return _redraw_or_bend(
        cut, seam, record, context, lambda: warping.pull_chain(chain, tab.stops, lambda _: distance * tab.along)
    )


def resize_tab(cut: Cut, seam: int, factor: float, context: TabContext) -> Cut:
    """Scale the tab about its foot."""
    record, tab, chain = _copy_record(cut, seam), _require_tab(cut, seam), cut.chains[seam]
    factor = float(np.clip(factor, SMALLEST, LARGEST))
    record["tab_size"] *= factor

    def scale() -> Curves:
        return warping.pull_chain(chain, tab.stops, lambda points: (factor - 1) * (points - tab.foot))

    return _redraw_or_bend(cut, seam, record, context, scale)


def swap_tab(cut: Cut, seam: int, shape: str, context: TabContext) -> Cut:
    """Give any inner seam a tab of the named shape; with no name, make it plain."""
    record = _copy_record(cut, seam)
    record["base"] = find_base(cut, seam)
    if not record["tab_shape"][0]:
        # The tab takes the side of a bulge that is there, and otherwise goes into the larger piece.
        tab, (left_area, right_area) = find_tab(cut, seam), cut.areas[cut.sides[seam]]
        into_left = bezier.cross(tab.along, tab.tip - tab.foot) > 0 if tab else left_area >= right_area
        record["tab_side"] = 1 if into_left else -1
        record["tab_position"] = 0.5
        piece_size = np.sqrt((left_area + right_area) / 2)
        record["tab_size"] = min(piece_size, _WIDEST_TAB * bezier.lengths(record["base"])[0])
    record["tab_shape"] = shape.encode()
    return _set_tab(cut, seam, record, draw_tabs(record, context).curves)


def reroll_tab(cut: Cut, seam: int, context: TabContext) -> Cut:
    """Draw the tab from its next seed, passing over those that would leave a weak piece."""
    record = _copy_record(cut, seam)
    if not record["tab_shape"][0]:
        raise InputError("this seam has no tab to roll: give it one, or grow its pieces again")
    record["base"] = find_base(cut, seam)
    faulty = None
    for _ in range(_ROLLS):
        record["tab_seed"] = rng.subseed(int(record["tab_seed"][0]), "roll again", int(record["id"][0]))
        try:
            rolled = _set_tab(cut, seam, record, draw_tabs(record, context).curves)
        except Crossing:
            continue
        if not find_faults(rolled, context.material, Rules(locks=False, slivers=False), cut.sides[seam]):
            return rolled
        faulty = faulty or rolled
    if faulty is None:
        raise Crossing
    return faulty


def edit_each(cut: Cut, seams: Indices, edit: TabEdit, context: TabContext, progress: Progress = silent) -> Cut:
    """Edit the seams one after another, leaving out those that refuse, unless all do."""
    result, refusal = cut, None
    for done, seam in enumerate(seams):
        progress("Editing tabs", done / len(seams))
        patch = extract_patch(result, result.pieces_of([seam]))
        own = patch.seam_index(cut.seams.ids[[seam]])
        try:
            result = graft_patch(result, edit(patch, int(own[0]), context), own)
        except InputError as error:
            refusal = error
    if refusal and result is cut:
        raise refusal
    return result
