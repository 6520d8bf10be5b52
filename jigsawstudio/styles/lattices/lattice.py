"""A lattice: the plain edges between cells, before they are clipped to a region. Points are complex numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.tabs.shapes import hermite, straight

_WAVELENGTH = 3.6  # in cells


@dataclass(frozen=True, eq=False)
class Lattice:
    """`edges` are cubics, shape (n, 4), whose ends meet exactly. They reach at least to the region's bounds.

    Lines of a `flowing` lattice run smoothly through its junctions, and may curve to meet a wall. A `fitted` one ends
    exactly on the bounds. `address` gives the row and column at some points, and `scale` the size of the cells there
    as a multiple of `pitch`. An edge under `short` cells has a tab only where a piece has few others.
    """

    edges: np.ndarray
    pitch: float
    flowing: bool = False
    fitted: bool = False
    short: float = 0.5
    address: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]] | None = None
    scale: Callable[[np.ndarray], np.ndarray] | None = None

    def pitch_at(self, points: np.ndarray) -> np.ndarray:
        return self.pitch * (self.scale(points) if self.scale else np.ones(len(points)))


Builder = Callable[[Job, float], Lattice]
"""Lays a lattice with cells of about the given pitch over the job's region."""


def junctions(edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct ends, and for each edge the indices of its two."""
    places, index = np.unique(edges[:, ::3].ravel(), return_inverse=True)
    return places, index.reshape(-1, 2)


def chords(edges: np.ndarray) -> np.ndarray:
    return edges[:, 3] - edges[:, 0]


def on_bounds(points: np.ndarray, job: Job) -> np.ndarray:
    left, top, right, bottom = job.region.bounds
    return (points.real <= left) | (points.real >= right) | (points.imag <= top) | (points.imag >= bottom)


def jitter_junctions(lattice: Lattice, job: Job, reach: float) -> Lattice:
    """Move each junction by chance, up to `reach` cells at full jitter. Flowing lines also turn a little there."""
    places, ends = junctions(lattice.edges)
    luck = job.settings.jitter * rng.signed(job.seed, "junction", np.arange(len(places)), np.arange(3)[:, None])
    moved = (places + _along_bounds(reach * lattice.pitch * (luck[0] + 1j * luck[1]), places, lattice, job))[ends]
    if not lattice.flowing:
        return replace(lattice, edges=straight(*moved.T))
    handles = np.diff(lattice.edges)[:, ::2] * np.exp(0.1j * luck[2])[ends]
    return replace(lattice, edges=hermite(moved[:, 0], handles[:, 0], handles[:, 1], moved[:, 1]))


def _along_bounds(moves: np.ndarray, places: np.ndarray, lattice: Lattice, job: Job) -> np.ndarray:
    """Fade out the part of each move that would take a fitted lattice off its bounds."""
    if not lattice.fitted:
        return moves
    left, top, right, bottom = job.region.bounds
    across = np.minimum(places.real - left, right - places.real) / lattice.pitch
    down = np.minimum(places.imag - top, bottom - places.imag) / lattice.pitch
    return moves.real * np.tanh(1.6 * across) + 1j * moves.imag * np.tanh(1.6 * down)


def warp_lattice(lattice: Lattice, job: Job) -> Lattice:
    """Bend the whole lattice by two long waves, one across and one down."""
    if not job.settings.waviness:
        return lattice
    phase = np.pi * rng.signed(job.seed, "waves", np.arange(2))

    def bent(points: np.ndarray) -> np.ndarray:
        turns = points * (2 * np.pi / (_WAVELENGTH * lattice.pitch))
        wave = np.sin(turns.imag + phase[0]) + 1j * np.sin(turns.real + phase[1])
        return points + _along_bounds(0.17 * job.settings.waviness * lattice.pitch * wave, points, lattice, job)

    places, ends = junctions(lattice.edges)
    old, new, step = places[ends], bent(places)[ends], 1e-5
    handles = (bent(old + step * np.diff(lattice.edges)[:, ::2]) - new) / step
    return replace(lattice, edges=hermite(new[:, 0], handles[:, 0], handles[:, 1], new[:, 1]))


def snap_values(values: np.ndarray, targets: np.ndarray, reach: float) -> np.ndarray:
    """Each value, or the nearest of the sorted targets if that is within reach: no edge is then very short."""
    if not len(targets):
        return values
    nearest = targets[np.searchsorted((targets[1:] + targets[:-1]) / 2, values)]
    return np.where(np.abs(nearest - values) < reach, nearest, values)
