"""What each seam would like for its connector: shapes, sizes, positions and a side, each in order of preference."""

from typing import NamedTuple

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.arrays import Floats, Ids, Indices, Records
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import SEAM
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.settings import HandCutSettings


class Effort(NamedTuple):
    """How a seam goes about finding a connector."""

    trials: tuple[tuple[int, int], ...]
    """What it tries in turn: which of its shapes, counted from its favourite, and how many sizes down."""
    least_size: float
    """In widths of its pieces."""
    least_radius: float
    """Of a bend in a shoulder, as a share of the head's length."""
    corner_necks: float
    """How far from its junctions a connector may come within a neck of the seams that meet there."""


HANDSOME = Effort(
    ((0, 0), (0, 1), (0, 2), (1, 1), (1, 3), (0, 4), (2, 2), (3, 3), (1, 5), (2, 6), (3, 6)), 0.6, 0.075, 0.0
)
"""A smaller head looks lost on its piece, and a tighter bend like a slip of the saw."""
MODEST = Effort(((0, 3), (1, 3), (0, 6), (1, 6), (2, 6), (0, 9), (0, 14)), 0.0, 0.05, 4.5)
"""For a seam that the puzzle needs to hold together."""

_SIZE_STEP = 1.12
"""Heads come in sizes this far apart, so that many seams can try the same few."""
_SIZE_PLAY = 0.3  # at full jitter
_SIZE_OF_PIECE, _SIZE_OF_SEAM = 1.05, 1.55  # a head's size in widths of its pieces, and at most in lengths of its seam
_MOST_MISMATCH = 1.25  # beside a much larger piece, a head is at most this much larger than suits the smaller
_SMALLEST_NECKS = 6  # a smaller head would only be enlarged again, to give it its neck
_LEAST_VARIANTS, _SEAMS_PER_VARIANT = 8, 100  # heads of one shape and size
_SIDE_PLAY = 0.5  # the smaller piece can get the blank until the log of the ratio of their areas is this
_POSITIONS = np.array([0, 0.07, -0.07, 0.15, -0.15, 0.24, -0.24])
_POSITION_PLAY = 0.14


def list_positions(seeds: Ids, context: TabContext) -> Floats:
    """Each seam's row of positions to try on its base, from near the middle outwards."""
    middles = 0.5 + _POSITION_PLAY * context.settings.jitter * rng.signed(seeds, "position")
    return middles[:, None] + _POSITIONS


def prefer_sides(cut: Cut, seams: Indices, seeds: Ids) -> Indices:
    """Either side, but more often into the larger piece, which has more to spare."""
    left, right = cut.areas[cut.sides[seams]].T
    return np.where(np.log(left / right) + _SIDE_PLAY * rng.signed(seeds, "side") > 0, 1, -1)


def list_choices(
    cut: Cut,
    seams: Indices,
    lengths: Floats,
    seeds: Ids,
    names: list[str],
    effort: Effort,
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
