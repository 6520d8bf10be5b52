"""Counter-based random numbers: each is a hash of what it is for, so no result depends on the order of the work."""

import zlib

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jigsawstudio.geometry.arrays import (
    Floats,
)


def _mix(state: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The SplitMix64 step."""
    state = state + np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


def hash_integers(seed: ArrayLike, purpose: str, *keys: ArrayLike) -> NDArray[np.int64]:
    """A 63-bit integer for each element of the broadcast integer `seed` and `keys`."""
    state = np.array(zlib.crc32(purpose.encode()), np.uint64)
    with np.errstate(over="ignore"):
        for key in (seed, *keys):
            state = _mix(state ^ np.asarray(key).astype(np.uint64))
    return np.asarray(state >> np.uint64(1)).astype(np.int64)


def uniform(seed: ArrayLike, purpose: str, *keys: ArrayLike) -> Floats:
    """Numbers in [0, 1), one for each of `hash_integers`."""
    return (hash_integers(seed, purpose, *keys) >> 10) / 2.0**53


def signed(seed: ArrayLike, purpose: str, *keys: ArrayLike) -> Floats:
    """Numbers in [-1, 1)."""
    return 2 * uniform(seed, purpose, *keys) - 1


def subseed(seed: int, purpose: str, *keys: int) -> int:
    """A seed under 2**31 for one part of the work."""
    return int(hash_integers(seed, purpose, *keys)) % 2**31
