"""Drawing tabs: from seam records to curves.

A tab's head keeps its shape at the size of its piece. Only the shoulders stretch and bend to reach the junctions.
"""

import numpy as np

from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.material import Material
from jigsawstudio.model.seams import Seams
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.tabs import library, shapes
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.settings import TabSettings
from jigsawstudio.styles.tabs.shapes import Flanks

_DRAWS = 6
_MOST_BROADENING = 2.5


def least_neck(material: Material) -> float:
    return 1.1 * material.min_neck


def least_undercut(material: Material) -> float:
    return 1.4 * material.kerf + 0.1


def tab_settings(job: Job) -> TabSettings:
    """Tabs that are put on another style's cut are drawn with the usual settings."""
    return job.settings if isinstance(job.settings, TabSettings) else TabSettings()


def draw_tabs(records: np.ndarray, context: TabContext | Job) -> Chains:
    """The curves of each seam record. One without a tab shape is its base."""
    context = TabContext.of(context.settings, context.material, context.tab_shapes)
    names, group = np.unique(records["tab_shape"], return_inverse=True)
    counts, drawings = np.empty(len(records), np.int64), []
    for index, name in enumerate(names):
        chosen = records[group == index]
        drawings.append(as_pairs(_placed(name.decode(), chosen, context)) if name else chosen["base"][:, None])
        counts[group == index] = drawings[-1].shape[1]
    curves, of_curve = np.empty((counts.sum(), 4, 2)), np.repeat(group, counts)
    for index, drawing in enumerate(drawings):
        curves[of_curve == index] = drawing.reshape(-1, 4, 2)
    return Chains(curves, np.concatenate([[0], np.cumsum(counts)]))


def _varied(name: str, seeds: np.ndarray, context: TabContext) -> np.ndarray:
    """Tabs on the unit edge, each a little wider or taller than the next."""
    settings = context.settings
    if name in shapes.KINDS:
        tabs = shapes.draw_shapes(name, shapes.controls_of(name, context.tab_shapes), seeds, settings.jitter)
    else:
        chain = library.chain_of(library.shape_named(name, context.tab_shapes))
        tabs = np.tile(as_complex(chain), (len(seeds), 1, 1))
    if name != shapes.SPLINE:
        tabs.imag *= 1 + 0.14 * settings.jitter * rng.signed(seeds, "tab height")[:, None, None]
    return tabs


def _gripping(name: str, records: np.ndarray, context: TabContext) -> tuple[np.ndarray, Flanks]:
    """Like `_varied`, but a tab with too little undercut is drawn again and the best draw is kept."""
    seeds = records["tab_seed"]
    tabs = _varied(name, seeds, context)
    flanks = Flanks.of(tabs)
    wanted = context.least_undercut / records["tab_size"]
    for draw in range(1, _DRAWS):
        weak = np.flatnonzero(flanks.undercuts.min(axis=1) < wanted)
        if not len(weak):
            break
        others = _varied(name, rng.hash_integers(seeds[weak], "tab draw", draw), context)
        new = Flanks.of(others)
        better = new.undercuts.min(axis=1) > flanks.undercuts[weak].min(axis=1)
        for old, fresh in (tabs, others), (flanks.neck, new.neck), (flanks.head, new.head), (flanks.height, new.height):
            old[weak[better]] = fresh[better]
    return tabs, flanks


def _placed(name: str, records: np.ndarray, context: TabContext) -> np.ndarray:
    settings, seeds = context.settings, records["tab_seed"]
    tabs, flanks = _gripping(name, records, context)
    tall = records["tab_size"] * context.height_scale
    wide = records["tab_size"] * context.width_scale(name)
    wide = wide * (1 + 0.1 * settings.jitter * rng.signed(seeds, "tab width"))
    grip = np.maximum(flanks.undercuts.mean(axis=1) * wide, 1e-9)
    wide = wide * np.clip(context.least_undercut / grip, 1, _MOST_BROADENING)
    parting = np.maximum(context.least_neck - flanks.neck_width * wide, 0) / 2
    lean = 0.24 * settings.jitter * rng.signed(seeds, "tab lean")

    x = (tabs.real - 0.5) * wide[:, None, None] + _sideways(tabs, flanks) * parting[:, None, None]
    y = tabs.imag * tall[:, None, None]
    base, place = records["base"], records["tab_position"]
    heading = as_complex(bezier.units(bezier.derivative(base, place)))[:, None, None]
    local = x + y * (lean + 1j * records["tab_side"])[:, None, None]
    curves = as_complex(bezier.evaluate(base, place))[:, None, None] + heading * local

    ends = as_complex(base)
    _reach(curves, tabs.real, flanks.head[:, 0], ends)
    _reach(curves[:, ::-1, ::-1], 1 - tabs.real[:, ::-1, ::-1], 1 - flanks.head[:, 1], ends[:, ::-1])
    curves[:, 1:, 0] = curves[:, :-1, 3]
    return curves


def _sideways(tabs: np.ndarray, flanks: Flanks) -> np.ndarray:
    """How each control point moves, from -1 to 1, when the two halves of a tab are parted to widen its neck."""
    middle = flanks.neck.mean(axis=1)[:, None, None]
    half = np.maximum(flanks.neck_width / 2, 0.02)[:, None, None]
    joints = tabs[..., [0, 0, 3, 3]].real
    share = (joints - middle) / half
    head = np.maximum(np.diff(flanks.head) / 2, 0.02)[:, None]
    moves = share.clip(-1, 1) + (np.abs(share) < 0.7) * ((tabs.real - joints) / head).clip(-1.9, 1.9)
    first, chord = tabs[0] - tabs[0, :, :1], (tabs[0, :, 3] - tabs[0, :, 0])[:, None]
    lines = np.flatnonzero((np.abs(first - chord * np.linspace(0, 1, 4)) < 1e-4).all(axis=1))
    moves[:, lines] = shapes.straight(moves[:, lines, 0], moves[:, lines, 3])
    return moves


def _reach(curves: np.ndarray, x: np.ndarray, head: np.ndarray, base: np.ndarray) -> None:
    """Draw the first shoulder out to the start of the base, in place. `x` is where the points are on the unit edge."""
    head = np.maximum(head, 0.02)[:, None]
    on_shoulder = np.logical_and.accumulate(x[..., 0] < head - 0.01, axis=1)
    rows, last = np.arange(len(curves)), np.maximum(on_shoulder.sum(axis=1) - 1, 0)
    count = last.max() + 1
    follows = np.zeros((len(curves), count, 4))
    follows[..., :2] = on_shoulder[:, :count, None]
    follows[:, :-1, 2:] = on_shoulder[:, 1:count, None]
    share = follows * (1 - x[:, :count] / head[..., None])
    # A first handle that reaches under the head shapes the neck: it moves against its end, and the neck stays put.
    sweeping = x[:, 0, 1] > head[:, 0]
    longer = np.abs(curves[:, 0, 3] - base[:, 0]) / np.maximum(np.abs(curves[:, 0, 3] - curves[:, 0, 0]), 1e-9)
    share[sweeping, 0, 1] = -1.2 / (1 + longer[sweeping])

    before = np.abs(curves[rows, last, 3] - curves[rows, last, 0])
    curves[:, :count] += share * (base[:, 0] - curves[:, 0, 0])[:, None, None]
    joint = curves[rows, last, 3]
    stretch = np.where(sweeping, 1, np.abs(joint - curves[rows, last, 0]) / np.maximum(before, 1e-9))
    curves[rows, last, 2] = joint + (curves[rows, last, 2] - joint) * stretch

    handle = curves[:, 0, 1] - curves[:, 0, 0]
    leaving = base[:, 1] - base[:, 0]
    turned = np.abs(handle) * np.exp(1j * np.angle(leaving))
    curves[:, 0, 1] = base[:, 0] + np.where(sweeping, handle, turned)
    curves[:, 0, 0] = base[:, 0]


def rebase_records(records: np.ndarray, ends: np.ndarray) -> np.ndarray:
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


def redraw_tabs(cut: Cut, seams: np.ndarray, records: np.ndarray, context: TabContext | Job) -> Cut:
    """The cut with new records for some seams, and their curves to match."""
    if not len(seams):
        return cut
    source, every = np.arange(len(cut.seams)), cut.seams.records.copy()
    source[seams], every[seams] = len(source) + np.arange(len(seams)), records
    return cut.with_seams(Seams(Chains.joined([cut.chains, draw_tabs(records, context)]).take(source), every))
