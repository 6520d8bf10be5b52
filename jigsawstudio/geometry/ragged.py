"""Lists of lists as one flat array (compressed sparse rows): list `i` is `flat[starts[i]:starts[i + 1]]`."""

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.geometry.arrays import (
    Floats,
    Indices,
    Starts,
)


def starts_of(counts: ArrayLike) -> Starts:
    """The starts of lists of these lengths."""
    lengths = np.asarray(counts)
    starts = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(dtype=np.int64, out=starts[1:])
    return starts


def owners(starts: Starts) -> Indices:
    """The list that each element belongs to."""
    return np.arange(len(starts) - 1).repeat(starts[1:] - starts[:-1])


def ranks(starts: Starts) -> Indices:
    """Each element's index in its own list."""
    return np.arange(starts[-1]) - starts[:-1].repeat(starts[1:] - starts[:-1])


def gather(starts: Starts, lists: Indices) -> tuple[Indices, Starts]:
    """The indices of the elements of the chosen lists, and the starts of those lists among them."""
    firsts = starts[lists]
    counts = starts[lists + 1] - firsts
    chosen = starts_of(counts)
    return np.arange(chosen[-1]) + (firsts - chosen[:-1]).repeat(counts), chosen


def sum_by_label(labels: Indices, values: ArrayLike, count: int) -> Floats:
    """The sum of the values that have each label, for at least `count` labels."""
    return np.asarray(np.bincount(labels, values, count), np.float64)


def sums(values: ArrayLike, starts: Starts) -> Floats:
    """The sum of each list; 0 for an empty one."""
    return sum_by_label(owners(starts), values, len(starts) - 1)
