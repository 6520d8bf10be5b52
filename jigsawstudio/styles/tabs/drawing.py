"""Drawing tabs: from seam records to curves.

A tab's head keeps its shape at the size of its piece. Only the shoulders stretch and bend to reach the junctions:
those of a die-cut tab keep their own form as far as they can, and those of a flowing tab (see `heads`) are drawn anew.
"""

import numpy as np

from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arrays import ComplexPoints, Floats, Ids, Indices, Points, Records
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import Seams
from jigsawstudio.styles.tabs import library, shapes
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.heads import draw_connector_heads, lay_heads, trim_shoulders
from jigsawstudio.styles.tabs.shapes import Flanks

_DRAWS = 6
_MOST_BROADENING = 2.5
_HEIGHT_PLAY, _WIDTH_PLAY, _LEAN_PLAY = 0.14, 0.1, 0.24  # at full jitter: two shares of the size, and a shear
_LEAST_WIDTH = 0.02  # on the unit edge; it keeps a shape with no neck or no shoulder from dividing by zero
_TOP_SHARE = 0.7  # a joint within this share of the neck is the top, whose handles lengthen as the head widens
_MOST_HANDLE_GROWTH = 1.9
_COUNTER_MOVE = 1.2  # found by eye on the bump tab, whose neck it holds still from short edges to long


def draw_tabs(records: Records, context: TabContext) -> Chains:
    """The curves of each seam record. One without a tab shape is its base."""
    names, group = np.unique(records["tab_shape"], return_inverse=True)
    counts, drawings = np.empty(len(records), np.int64), []
    for index, name in enumerate(names):
        chosen = records[group == index]
        drawings.append(as_pairs(_draw_seams(name.decode(), chosen, context)) if name else chosen["base"][:, None])
        counts[group == index] = drawings[-1].shape[1]
    curves, of_curve = np.empty((counts.sum(), 4, 2)), np.repeat(group, counts)
    for index, drawing in enumerate(drawings):
        curves[of_curve == index] = drawing.reshape(-1, 4, 2)
    return Chains(curves, np.concatenate([[0], np.cumsum(counts)]))


def draw_heads(name: str, records: Records, context: TabContext) -> ComplexPoints:
    """The heads (see `heads`) that the records' seeds and sizes give in one shape, for tabs that flow."""
    if name in shapes.KINDS and shapes.KINDS[name].flowing:
        return draw_connector_heads(name, records, context)
    unit_tabs, flanks = _draw_gripping_tabs(name, records, context)
    usual = _draw_unit_tabs(name, np.zeros(1, np.int64), 0.0, context)[0]
    return trim_shoulders(_scale_tabs(name, unit_tabs, flanks, records, context), usual)


def _draw_seams(name: str, records: Records, context: TabContext) -> ComplexPoints:
    if context.flows(name):
        return lay_heads(draw_heads(name, records, context), records)
    unit_tabs, flanks = _draw_gripping_tabs(name, records, context)
    tabs = _scale_tabs(name, unit_tabs, flanks, records, context)
    base, position = records["base"], records["tab_position"]
    foot = as_complex(bezier.evaluate(base, position))[:, None, None]
    along = as_complex(bezier.units(bezier.derivative(base, position)))[:, None, None]
    curves = foot + along * (tabs.real + 1j * records["tab_side"][:, None, None] * tabs.imag)

    ends = as_complex(base)
    _stretch_first_shoulder(curves, unit_tabs.real, flanks.head[:, 0], ends)
    _stretch_first_shoulder(
        curves[:, ::-1, ::-1], 1 - unit_tabs.real[:, ::-1, ::-1], 1 - flanks.head[:, 1], ends[:, ::-1]
    )
    curves[:, 1:, 0] = curves[:, :-1, 3]
    return curves


def _draw_unit_tabs(name: str, seeds: Ids, jitter: float, context: TabContext) -> ComplexPoints:
    """One tab on the unit edge for each seed, each a little different from the next."""
    if name in shapes.KINDS:
        tabs = shapes.draw_shapes(name, shapes.controls_of(name, context.tab_shapes), seeds, jitter)
    else:
        chain = library.chain_of(library.shape_named(name, context.tab_shapes))
        tabs = np.tile(as_complex(chain), (len(seeds), 1, 1))
    if name != shapes.SPLINE:
        tabs.imag *= 1 + _HEIGHT_PLAY * jitter * rng.signed(seeds, "tab height")[:, None, None]
    return tabs


def _draw_gripping_tabs(name: str, records: Records, context: TabContext) -> tuple[ComplexPoints, Flanks]:
    """Tabs on the unit edge. One with too little undercut is drawn again, and its best draw is kept."""
    seeds, jitter = records["tab_seed"], context.settings.jitter
    tabs = _draw_unit_tabs(name, seeds, jitter, context)
    flanks = Flanks.of(tabs)
    wanted = context.least_undercut / records["tab_size"]
    for draw in range(1, _DRAWS):
        weak = np.flatnonzero(flanks.undercuts.min(axis=1) < wanted)
        if not len(weak):
            break
        others = _draw_unit_tabs(name, rng.hash_integers(seeds[weak], "tab draw", draw), jitter, context)
        new = Flanks.of(others)
        better = new.undercuts.min(axis=1) > flanks.undercuts[weak].min(axis=1)
        for old, fresh in (tabs, others), (flanks.neck, new.neck), (flanks.head, new.head), (flanks.height, new.height):
            old[weak[better]] = fresh[better]
    return tabs, flanks


def _scale_tabs(name: str, tabs: ComplexPoints, flanks: Flanks, records: Records, context: TabContext) -> ComplexPoints:
    """Unit tabs in mm, about their feet: leaning, broad enough to grip, and with the neck parted to the least width."""
    seeds, jitter = records["tab_seed"], context.settings.jitter
    height = records["tab_size"] * context.height_scale
    width = records["tab_size"] * context.width_scale(name)
    width = width * (1 + _WIDTH_PLAY * jitter * rng.signed(seeds, "tab width"))
    undercut = np.maximum(flanks.undercuts.mean(axis=1) * width, 1e-9)
    width = width * np.clip(context.least_undercut / undercut, 1, _MOST_BROADENING)
    parting = np.maximum(context.find_least_necks(flanks.height * height) - flanks.neck_width * width, 0) / 2
    lean = _LEAN_PLAY * jitter * rng.signed(seeds, "tab lean")

    x = (tabs.real - 0.5) * width[:, None, None] + _find_parting_moves(tabs, flanks) * parting[:, None, None]
    y = tabs.imag * height[:, None, None]
    return x + y * (lean + 1j)[:, None, None]


def _find_parting_moves(tabs: ComplexPoints, flanks: Flanks) -> Floats:
    """How each control point moves, from -1 to 1, when the two halves of a tab are parted to widen its neck."""
    middle = flanks.neck.mean(axis=1)[:, None, None]
    half_neck = np.maximum(flanks.neck_width / 2, _LEAST_WIDTH)[:, None, None]
    half_head = np.maximum(np.diff(flanks.head) / 2, _LEAST_WIDTH)[:, None]
    joints = tabs[..., [0, 0, 3, 3]].real  # each handle goes with its joint
    across_neck = (joints - middle) / half_neck
    at_top = np.abs(across_neck) < _TOP_SHARE
    handle_growth = ((tabs.real - joints) / half_head).clip(-_MOST_HANDLE_GROWTH, _MOST_HANDLE_GROWTH)
    moves = across_neck.clip(-1, 1) + at_top * handle_growth

    controls, chords = tabs[0] - tabs[0, :, :1], (tabs[0, :, 3] - tabs[0, :, 0])[:, None]
    lines = np.flatnonzero((np.abs(controls - chords * np.linspace(0, 1, 4)) < 1e-4).all(axis=1))
    moves[:, lines] = shapes.straight(moves[:, lines, 0], moves[:, lines, 3])  # straight lines stay straight
    return moves


def _stretch_first_shoulder(curves: ComplexPoints, x: Floats, head: Floats, base: ComplexPoints) -> None:
    """Draw the first shoulder out to the start of the base, in place.

    `x` is where the control points are on the unit edge, and `head` where the head begins. A point of the shoulder
    takes a share of the move: all of it at the junction, and none at the head.
    """
    head = np.maximum(head, _LEAST_WIDTH)[:, None]
    on_shoulder = np.logical_and.accumulate(x[..., 0] < head - _LEAST_WIDTH / 2, axis=1)
    rows, last = np.arange(len(curves)), np.maximum(on_shoulder.sum(axis=1) - 1, 0)
    count = last.max() + 1
    follows = np.zeros((len(curves), count, 4))
    follows[..., :2] = on_shoulder[:, :count, None]
    follows[:, :-1, 2:] = on_shoulder[:, 1:count, None]
    share = follows * (1 - x[:, :count] / head[..., None])
    # A first handle that reaches under the head shapes the neck: it moves against its end, and the neck stays put.
    sweeping = x[:, 0, 1] > head[:, 0]
    longer = np.abs(curves[:, 0, 3] - base[:, 0]) / np.maximum(np.abs(curves[:, 0, 3] - curves[:, 0, 0]), 1e-9)
    share[sweeping, 0, 1] = -_COUNTER_MOVE / (1 + longer[sweeping])

    before = np.abs(curves[rows, last, 3] - curves[rows, last, 0])
    curves[:, :count] += share * (base[:, 0] - curves[:, 0, 0])[:, None, None]
    joint = curves[rows, last, 3]
    stretch = np.where(sweeping, 1, np.abs(joint - curves[rows, last, 0]) / np.maximum(before, 1e-9))
    curves[rows, last, 2] = joint + (curves[rows, last, 2] - joint) * stretch

    handle = curves[:, 0, 1] - curves[:, 0, 0]
    leaving = base[:, 1] - base[:, 0]
    longest = np.abs(curves[:, 0, 3] - base[:, 0])  # with a longer handle, a very short shoulder would double back
    turned = np.minimum(np.abs(handle), longest) * np.exp(1j * np.angle(leaving))
    curves[:, 0, 1] = base[:, 0] + np.where(sweeping, handle, turned)
    curves[:, 0, 0] = base[:, 0]


def rebase_records(records: Records, ends: Points) -> Records:
    """The records with each base turned and scaled to run between new ends. A seam without one gets a straight one."""
    old, new = as_complex(records["base"]), as_complex(ends)
    chord = old[:, 3:] - old[:, :1]
    form = np.where(chord == 0, np.linspace(0, 1, 4), (old - old[:, :1]) / np.where(chord == 0, 1, chord))
    base = as_pairs(new[:, :1] + form * np.diff(new))
    base[:, ::3] = ends
    moved = records.copy()
    stale = (records["base"][:, ::3] != ends).any(axis=(1, 2))
    moved["base"][stale] = base[stale]
    return moved


def redraw_tabs(cut: Cut, seams: Indices, records: Records, context: TabContext) -> Cut:
    """The cut with new records for some seams, and their curves to match."""
    if not len(seams):
        return cut
    source, every = np.arange(len(cut.seams)), cut.seams.records.copy()
    source[seams], every[seams] = len(source) + np.arange(len(seams)), records
    return cut.with_seams(Seams(Chains.concatenate([cut.chains, draw_tabs(records, context)]).take(source), every))
