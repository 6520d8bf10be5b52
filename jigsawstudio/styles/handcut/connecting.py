"""Choosing connectors for seams: which shapes and sizes each would like, and in what order they are fitted."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, ragged, rng
from jigsawstudio.geometry.arrays import Floats, Ids, Indices, Records
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.geometry.halfedge import seam_of
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.limits import BENDING_STRENGTH, Limits, section_modulus
from jigsawstudio.model.seams import SEAM
from jigsawstudio.styles.handcut.fitting import MOST_SHOULDER_SAMPLES, NO_HEAD, Heads, Surroundings, fit_connectors
from jigsawstudio.styles.tabs import library
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import draw_heads, redraw_tabs

_SIZE_STEP = 1.12
"""Heads come in sizes this far apart, so that many seams can try the same few."""
_SIZE_PLAY = 0.3  # at full jitter
_SIZE_OF_PIECE, _SIZE_OF_SEAM = 1.05, 1.55  # a head's size in widths of its pieces, and at most in lengths of its seam
_TRIALS = ((0, 0), (0, 1), (0, 2), (1, 1), (1, 3), (2, 2), (0, 4), (3, 3), (2, 4), (1, 5), (2, 6), (3, 6))
"""What a seam tries in turn: its first to fourth shape, so many sizes smaller than it would like."""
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
    """The cut with a connector on each of the inner `seams` that has room for one. Each must have a base.

    A connector keeps its distance from every other seam and stays out of the obstacles.
    """
    if not len(seams):
        return cut
    records, fitted = cut.seams.records.copy(), np.zeros(len(cut.seams), bool)
    seeds = rng.hash_integers(seed, "connector", records["id"], records["tab_seed"])
    lengths = bezier.lengths(records["base"][seams])
    at_boundary = np.isin(cut.ends[seams], cut.ends[cut.seams.on_boundary]).any(axis=1)
    order = np.lexsort((-lengths, ~at_boundary))  # the border must hold, so its seams have first call on the room
    seams, lengths = seams[order], lengths[order]

    choices, wanted = _list_choices(cut, seams, lengths, seeds[seams], context, seed)
    heads = _sample_heads(wanted, context)
    surroundings = _survey(cut, seams, int(np.diff(heads.starts).max()), context, obstacles)

    def fit(rows: Indices, choices: Indices) -> None:
        chosen = seams[rows]
        positions = 0.5 + _POSITION_PLAY * context.settings.jitter * rng.signed(seeds[chosen], "position")
        sides = _prefer_sides(cut, chosen, seeds[chosen])
        bases, positions = as_complex(records["base"][chosen]), positions[:, None] + _POSITIONS
        fits = fit_connectors(chosen, bases, choices, positions, sides, heads, surroundings, context.least_neck)
        chosen, fits = chosen[fits["head"] != NO_HEAD], fits[fits["head"] != NO_HEAD]
        fitted[chosen] = True
        for field in ("tab_shape", "tab_size", "tab_seed"):
            records[field][chosen] = wanted[field][fits["head"]]
        records["tab_position"][chosen], records["tab_side"][chosen] = fits["position"], fits["side"]

    fit(np.arange(len(seams)), np.ascontiguousarray(choices[:, : len(_TRIALS)]))
    has_tab = records["tab_shape"] != b""
    held = np.bincount(cut.sides[has_tab].ravel(), minlength=len(cut.pieces))
    needy = np.flatnonzero(
        ~has_tab[seams] & ((held[cut.sides[seams]].min(axis=1) < _LEAST_CONNECTORS) | at_boundary[order])
    )
    fit(needy, np.ascontiguousarray(choices[needy, len(_TRIALS) :]))
    return redraw_tabs(cut, np.flatnonzero(fitted), records[fitted], context)


def _prefer_sides(cut: Cut, seams: Indices, seeds: Ids) -> Indices:
    """Either side, but more often into the larger piece, which has more to spare."""
    left, right = cut.areas[cut.sides[seams]].T
    return np.where(np.log(left / right) + 0.5 * rng.signed(seeds, "side") > 0, 1, -1)


def _list_choices(
    cut: Cut, seams: Indices, lengths: Floats, seeds: Ids, context: TabContext, seed: int
) -> tuple[Indices, Records]:
    """Each seam's row of heads to try, and a record for each of those heads."""
    settings = context.settings
    names = library.names_in_use(settings, context.tab_shapes)
    weights = np.append(1.0, np.full(len(names) - 1, max(getattr(settings, "mix", 1.0), 1e-9)))
    # An exponential race gives each seam its own order of the shapes, in which the heavier tend to come first.
    finish = -np.log1p(-rng.uniform(seeds[:, None], "shape", np.arange(len(names)))) / weights
    rank, smaller = np.transpose(_TRIALS)
    shape = np.argsort(finish, axis=1)[:, rank % len(names)]

    widths = np.sqrt(cut.areas[cut.sides[seams]].mean(axis=1))
    sizes = _SIZE_OF_PIECE * widths * (1 + _SIZE_PLAY * settings.jitter * rng.signed(seeds, "size"))
    sizes = np.minimum(sizes, _SIZE_OF_SEAM * lengths)
    level = np.rint(np.log(sizes / context.least_neck) / np.log(_SIZE_STEP)).astype(np.int64)[:, None] - smaller
    lowest = round(np.log(5 / context.height_scale) / np.log(_SIZE_STEP))
    level = np.maximum(level, lowest)

    names = [*names, _LAST_RESORT]
    shape = np.hstack([shape, np.full((len(seams), 3), len(names) - 1)])
    level = np.hstack([level, np.maximum(level[:, -1:] - (0, 3, 6), lowest)])
    variants = 6 + len(seams) // 150
    variant = rng.hash_integers(seeds[:, None], "variant", np.arange(shape.shape[1])) % variants
    counts = (len(names), level.max() + 1, variants)
    keys, choices = np.unique(np.ravel_multi_index((shape, level, variant), counts), return_inverse=True)
    shape, level, _ = np.unravel_index(keys, counts)
    wanted = np.zeros(len(keys), SEAM)
    wanted["tab_shape"] = np.char.encode(names, "utf-8")[shape]
    wanted["tab_seed"] = rng.hash_integers(seed, "head", keys, seeds[0])
    wanted["tab_size"] = context.least_neck * _SIZE_STEP ** (level + rng.signed(wanted["tab_seed"], "size") / 2)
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


def _survey(
    cut: Cut, seams: Indices, head_samples: int, context: TabContext, obstacles: list[shapely.Polygon]
) -> Surroundings:
    """Samples of every seam of the pieces beside `seams`, with room for those to grow."""
    gaps = _find_gaps(cut, context)
    around = cut.seams_of(cut.pieces_of(seams))
    spacings = cut.on_sides(gaps, np.inf).min(axis=1)[around] / _SAMPLES_PER_GAP
    lines, along = _sample_chains(cut.chains.take(around), spacings)
    counts = np.zeros(len(cut.seams), np.int64)
    counts[around] = np.diff(lines.starts)
    room = counts.copy()
    room[seams] = np.maximum(room[seams], head_samples + 2 * MOST_SHOULDER_SAMPLES)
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
