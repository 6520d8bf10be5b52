"""Lists of lists as one flat array: list `i` is `flat[starts[i]:starts[i + 1]]`."""

import numpy as np
from numpy.typing import ArrayLike


def starts_of(counts: ArrayLike) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def owners(starts: np.ndarray) -> np.ndarray:
    """The list that each element belongs to."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def ranks(starts: np.ndarray) -> np.ndarray:
    """Each element's place in its own list."""
    return np.arange(starts[-1]) - np.repeat(starts[:-1], np.diff(starts))


def gather(starts: np.ndarray, lists: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The indices of the elements of the chosen lists, and the starts of those lists among them."""
    counts = starts[lists + 1] - starts[lists]
    chosen = starts_of(counts)
    return np.arange(chosen[-1]) + np.repeat(starts[lists] - chosen[:-1], counts), chosen


def sums(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    return np.bincount(owners(starts), values, len(starts) - 1)
