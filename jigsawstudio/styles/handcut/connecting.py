"""Choosing connectors for seams: which shapes and sizes each would like, and in what order they are fitted."""

from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.analysis.locking import LOCKED, find_all_loose_groups
from jigsawstudio.analysis.rules import REPAIR_MARGINS
from jigsawstudio.geometry import bezier, ragged, rng
from jigsawstudio.geometry.arrays import Floats, Ids, Indices, Labels, Records
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.geometry.components import label_components
from jigsawstudio.geometry.halfedge import seam_of
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.limits import BENDING_STRENGTH, Limits, section_modulus
from jigsawstudio.model.seams import SEAM
from jigsawstudio.styles.handcut.fitting import MOST_SAMPLES, NO_HEAD, Heads, Surroundings, fit_connectors
from jigsawstudio.styles.tabs import library
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import draw_heads, redraw_tabs
from jigsawstudio.styles.tabs.settings import HandCutSettings


class _Effort(NamedTuple):
    """How a seam goes about finding a connector."""

    trials: tuple[tuple[int, int], ...]
    """What it tries in turn: which of its shapes, counted from its favourite, and how many sizes down."""
    least_size: float
    """In widths of its pieces."""
    least_radius: float
    """Of a bend in a shoulder, as a share of the head's length."""
    corner_necks: float
    """How far from its junctions a connector may come within a neck of the seams that meet there."""


_HANDSOME = _Effort(
    ((0, 0), (0, 1), (0, 2), (1, 1), (1, 3), (0, 4), (2, 2), (3, 3), (1, 5), (2, 6), (3, 6)), 0.5, 0.075, 0.0
)
"""A smaller head looks lost on its piece, and a tighter bend like a slip of the saw."""
_MODEST = _Effort(((0, 3), (1, 3), (0, 6), (1, 6), (2, 6), (0, 9), (0, 14)), 0.0, 0.05, 4.5)
"""For a seam that the puzzle needs to hold together."""

_SIZE_STEP = 1.12
"""Heads come in sizes this far apart, so that many seams can try the same few."""
_SIZE_PLAY = 0.3  # at full jitter
_SIZE_OF_PIECE, _SIZE_OF_SEAM = 1.05, 1.55  # a head's size in widths of its pieces, and at most in lengths of its seam
_MOST_MISMATCH = 1.25  # beside a much larger piece, a head is at most this much larger than suits the smaller
_SMALLEST_NECKS = 6  # a smaller head would only be enlarged again, to give it its neck
_SHORTEST_NECKS = 2.5  # a shorter seam is not even tried
_LEAST_VARIANTS, _SEAMS_PER_VARIANT = 8, 100  # heads of one shape and size
_SIDE_PLAY = 0.5  # the smaller piece can get the blank until the log of the ratio of their areas is this
_LOCKING_ROUNDS = 4
_POSITIONS = np.array([0, 0.07, -0.07, 0.15, -0.15, 0.24, -0.24])
_POSITION_PLAY = 0.14
_LAST_RESORT = "teardrop"
"""The most compact connector, for a piece that has room for too few others."""
_LEAST_CONNECTORS = 2  # a piece can pivot on one
_GAP_NECKS, _GAP_OF_PIECE = 1.15, 0.12
_LEVER_SHARE = 0.62  # of a piece's diagonal: the longest lever on a throat that parts it near the middle
_FORCE_MARGIN = 1.1
_SAMPLES_PER_GAP, _SAMPLES_PER_SIZE = 3, 20


def add_connectors(cut: Cut, seams: Indices, context: TabContext, seed: int, obstacles: list[shapely.Polygon]) -> Cut:
    """The cut with a new connector on each of the inner `seams` that has room for one. Each must have a base.

    A connector keeps its distance from every other seam and stays out of the obstacles. If some pieces come out
    loose, all is fitted again, starting with the seams that would lock them.
    """
    if not len(seams):
        return cut
    at_boundary = np.isin(cut.ends[seams], cut.ends[cut.seams.on_boundary]).any(axis=1)
    order = np.lexsort((-cut.chains.lengths[seams], ~at_boundary))  # the border has first call on the room
    seams, at_boundary = seams[order], at_boundary[order]
    names = library.names_in_use(context.settings, context.tab_shapes)
    urgent, best, fewest_loose = np.zeros(len(seams), bool), cut, np.inf
    for _ in range(_LOCKING_ROUNDS):
        fitter = _Fitter(cut, seams, context, seed, obstacles)
        fitter.fit(seams[urgent], names, _MODEST)
        fitter.fit(seams[urgent], [_LAST_RESORT], _MODEST)
        fitter.fit(seams, names, _HANDSOME)
        has_tab = fitter.records["tab_shape"] != b""
        held = np.bincount(cut.sides[has_tab].ravel(), minlength=len(cut.pieces))
        needy = at_boundary | (held[cut.sides[seams]].min(axis=1) < _LEAST_CONNECTORS)
        fitter.fit(seams[needy & ~has_tab[seams]], [_LAST_RESORT], _MODEST)
        connected = fitter.draw()

        groups = _find_loose_groups(connected, context)
        if (loose := np.count_nonzero(groups != LOCKED)) < fewest_loose:
            best, fewest_loose = connected, loose
        left, right = groups[cut.sides[seams]].T
        if not ((left != right) & ~urgent).any():
            break
        urgent |= left != right
    return best


def _find_loose_groups(cut: Cut, context: TabContext) -> Labels:
    """As `analysis.locking` finds them, which is not needed if connectors alone join all the pieces of each part."""
    joined = label_components(len(cut.pieces), cut.sides[cut.seams.has_tab])
    if len(np.unique(joined[cut.is_plain])) == len(np.unique(cut.parts[cut.is_plain])):
        return np.full(len(cut.pieces), LOCKED)
    limits = Limits.of(context.material)
    return find_all_loose_groups(cut, limits.grip + REPAIR_MARGINS.grip, limits.coarse_flatness)


def vary_connectors(cut: Cut, seams: Indices, context: TabContext, seed: int, obstacles: list[shapely.Polygon]) -> Cut:
    """The cut with the connectors on `seams` drawn and placed anew, each in the shape that it has."""
    fitter = _Fitter(cut, seams, context, seed, obstacles)
    shapes = cut.seams.tab_shapes[seams]
    for shape in np.unique(shapes):
        fitter.fit(seams[shapes == shape], [shape.decode()], _HANDSOME)
        fitter.fit(seams[shapes == shape], [shape.decode()], _MODEST)
    return fitter.draw()


class _Fitter:
    """The seams' records as connectors are fitted, and the samples that later ones must keep clear of."""

    def __init__(
        self, cut: Cut, seams: Indices, context: TabContext, seed: int, obstacles: list[shapely.Polygon]
    ) -> None:
        self._cut, self._context, self._seed = cut, context, seed
        self.records, self._fitted = cut.seams.records.copy(), np.zeros(len(cut.seams), bool)
        self._lengths = bezier.lengths(cut.seams.bases)
        self._seeds = rng.hash_integers(seed, "connector", cut.seams.ids, cut.seams.tab_seeds)
        self._surroundings = _survey(cut, seams, context, obstacles)

    def fit(self, seams: Indices, names: list[str], effort: _Effort) -> None:
        """Give each seam that is not yet fitted, in order, the first of its trials that has room."""
        seams = seams[~self._fitted[seams] & (self._lengths[seams] > _SHORTEST_NECKS * self._context.least_neck)]
        if not len(seams):
            return
        cut, context, seeds = self._cut, self._context, self._seeds[seams]
        choices, wanted = _list_choices(cut, seams, self._lengths[seams], seeds, names, effort, context, self._seed)
        middles = 0.5 + _POSITION_PLAY * context.settings.jitter * rng.signed(seeds, "position")
        fits = fit_connectors(
            seams,
            as_complex(cut.seams.bases[seams]),
            choices,
            middles[:, None] + _POSITIONS,
            _prefer_sides(cut, seams, seeds),
            _sample_heads(wanted, context),
            self._surroundings,
            context.least_neck,
            effort.least_radius,
            effort.corner_necks * context.least_neck,
        )
        seams, fits = seams[fits["head"] != NO_HEAD], fits[fits["head"] != NO_HEAD]
        self._fitted[seams] = True
        for field in ("tab_shape", "tab_size", "tab_seed"):
            self.records[field][seams] = wanted[field][fits["head"]]
        self.records["tab_position"][seams], self.records["tab_side"][seams] = fits["position"], fits["side"]

    def draw(self) -> Cut:
        return redraw_tabs(self._cut, np.flatnonzero(self._fitted), self.records[self._fitted], self._context)


def _prefer_sides(cut: Cut, seams: Indices, seeds: Ids) -> Indices:
    """Either side, but more often into the larger piece, which has more to spare."""
    left, right = cut.areas[cut.sides[seams]].T
    return np.where(np.log(left / right) + _SIDE_PLAY * rng.signed(seeds, "side") > 0, 1, -1)


def _list_choices(
    cut: Cut,
    seams: Indices,
    lengths: Floats,
    seeds: Ids,
    names: list[str],
    effort: _Effort,
    context: TabContext,
    seed: int,
) -> tuple[Indices, Records]:
    """Each seam's row of heads to try, and a record for each of those heads, sorted by shape."""
    settings = context.settings
    mix = settings.mix if isinstance(settings, HandCutSettings) else 1.0
    weights = np.append(1.0, np.full(len(names) - 1, max(mix**2, 1e-9)))
    # An exponential race gives each seam its own order of the shapes, in which the heavier tend to come first.
    finish = -np.log1p(-rng.uniform(seeds[:, None], "shape", np.arange(len(names)))) / weights
    rank, smaller = np.transpose(effort.trials)
    shape = np.argsort(finish, axis=1)[:, rank % len(names)]

    narrower, wider = np.sqrt(np.sort(cut.areas[cut.sides[seams]], axis=1)).T
    widths = np.minimum((narrower + wider) / 2, _MOST_MISMATCH * narrower)
    sizes = _SIZE_OF_PIECE * widths * (1 + _SIZE_PLAY * settings.jitter * rng.signed(seeds, "size"))
    sizes = np.minimum(sizes, _SIZE_OF_SEAM * lengths)
    smallest = _SMALLEST_NECKS * context.least_neck / context.height_scale
    bounds = np.maximum([sizes, effort.least_size * widths], smallest)[..., None]
    highest, lowest = np.rint(np.log(bounds / smallest) / np.log(_SIZE_STEP)).astype(np.int64)
    level = np.maximum(highest - smaller, lowest)

    variants = _LEAST_VARIANTS + len(cut.seams) // _SEAMS_PER_VARIANT
    variant = rng.hash_integers(seeds[:, None], "variant", np.arange(shape.shape[1])) % variants
    counts = (len(names), level.max() + 1, variants)
    keys, choices = np.unique(np.ravel_multi_index((shape, level, variant), counts), return_inverse=True)
    shape, level, variant = np.unravel_index(keys, counts)
    wanted = np.zeros(len(keys), SEAM)
    wanted["tab_shape"] = np.char.encode(names, "utf-8")[shape]
    wanted["tab_seed"] = rng.hash_integers(seed, "head", shape, level, variant)
    wanted["tab_size"] = smallest * _SIZE_STEP ** (level + rng.signed(wanted["tab_seed"], "size") / 2)
    return choices.reshape(len(seams), -1), wanted


def _sample_chains(chains: Chains, spacings: Floats) -> tuple[Polylines, Floats]:
    """Points about a spacing apart on each chain, with every joint among them, and their distances along it."""
    controls = as_complex(chains.curves)
    lengths = (np.abs(np.diff(controls)).sum(axis=1) + np.abs(controls[:, 3] - controls[:, 0])) / 2
    steps = np.maximum(np.ceil(lengths / spacings[ragged.owners(chains.starts)]), 1).astype(np.int64)
    counts = steps.copy()
    counts[chains.starts[1:] - 1] += 1
    starts = ragged.starts_of(counts)
    curve = ragged.owners(starts)
    points = bezier.evaluate(chains.curves.take(curve, axis=0), ragged.ranks(starts) / steps[curve])
    lines = Polylines(points, starts[chains.starts])
    along = lines.distances()
    return lines, along - np.repeat(along[lines.starts[:-1]], np.diff(lines.starts))


def _sample_heads(wanted: Records, context: TabContext) -> Heads:
    runs = np.split(wanted, np.flatnonzero(wanted["tab_shape"][1:] != wanted["tab_shape"][:-1]) + 1)
    drawn = [draw_heads(run["tab_shape"][0].decode(), run, context) for run in runs]
    curves = np.concatenate([heads.reshape(-1, 4) for heads in drawn])
    starts = ragged.starts_of(np.concatenate([np.full(len(heads), heads.shape[1]) for heads in drawn]))
    reaches = np.maximum.reduceat(np.abs(curves).max(axis=1), starts[:-1])
    spacings = np.maximum(wanted["tab_size"] / _SAMPLES_PER_SIZE, context.least_neck / 2.5)
    lines, along = _sample_chains(Chains(as_pairs(curves), starts), spacings)
    first, last = curves[starts[:-1]], curves[starts[1:] - 1]
    headings = np.exp(1j * np.angle(np.stack([first[:, 1] - first[:, 0], last[:, 3] - last[:, 2]], axis=1)))
    return Heads(as_complex(lines.points), along, lines.starts, headings, reaches)


def _find_gaps(cut: Cut, context: TabContext) -> Floats:
    """How far apart the lines of each piece stay: a long piece needs a wider throat, as it has a longer lever."""
    limits = Limits.of(context.material)
    levers = _LEVER_SHARE * bezier.norms(cut.piece_boxes[:, 1] - cut.piece_boxes[:, 0])
    throats = limits.neck * np.geomspace(1, 100, 60)
    moments = [
        BENDING_STRENGTH * section_modulus(throat - limits.kerf, limits.thickness) for throat in throats.tolist()
    ]
    strong = np.interp(_FORCE_MARGIN * limits.breaking_force * levers, moments, throats)
    fair = _GAP_OF_PIECE * np.sqrt(np.abs(cut.areas))
    return np.maximum(np.maximum(strong, fair), _GAP_NECKS * limits.neck)


def _survey(cut: Cut, seams: Indices, context: TabContext, obstacles: list[shapely.Polygon]) -> Surroundings:
    """Samples of every seam of the pieces beside `seams`, with room for those to grow."""
    gaps = _find_gaps(cut, context)
    around = cut.seams_of(cut.pieces_of(seams))
    spacings = cut.on_sides(gaps, np.inf).min(axis=1)[around] / _SAMPLES_PER_GAP
    lines, along = _sample_chains(cut.chains.take(around), spacings)
    counts = np.zeros(len(cut.seams), np.int64)
    counts[around] = np.diff(lines.starts)
    room = counts.copy()
    room[seams] = np.maximum(room[seams], MOST_SAMPLES)
    starts = ragged.starts_of(room)
    owner = ragged.owners(lines.starts)
    from_end = np.minimum(along, along[lines.starts[1:] - 1][owner] - along)
    samples = np.zeros((3, starts[-1]), np.float32)
    samples[:, starts[around][owner] + ragged.ranks(lines.starts)] = *lines.points.T, from_end

    spacing = float(spacings.min())
    points = shapely.get_coordinates(shapely.segmentize(obstacles, spacing))
    far, gap = np.full(len(points), np.inf), np.full(len(points), spacings.max() + spacing)
    obstacle_samples = np.array([*points.T, far, gap], np.float32)
    rings = cut.rings
    piece_starts = rings.starts[rings.of_piece]
    return Surroundings(samples, starts, counts, cut.sides, seam_of(rings.edges), piece_starts, gaps, obstacle_samples)
