"""A lattice: the plain edges between cells, before they are clipped to a region. Points are complex numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.arrays import Box, ComplexPoints, Floats, Indices, Mask
from jigsawstudio.styles.common.edges import Cubics, junctions
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.tabs.shapes import hermite, straight

_WAVELENGTH, _WAVE_HEIGHT = 3.6, 0.17
"""In cells, at full waviness: long and low enough that every cell keeps room for its tabs."""
_JUNCTION_TURN = 0.1
"""In radians: how far a flowing line turns in a junction, at full jitter."""
_BOUNDS_FADE = 1.6
"""Per cell: how quickly a move across the bounds comes to full strength inside them."""

Address = Callable[[ComplexPoints], tuple[Indices, Indices]]
"""The row and the column of the cell at each of some points."""


@dataclass(frozen=True, eq=False)
class Lattice:
    """`edges` meet exactly at their ends, and reach at least to the bounds of the region."""

    edges: Cubics
    pitch: float
    flowing: bool = False
    """Whether its lines run smoothly through the junctions, and so may curve to meet a wall."""
    fitted: bool = False
    """Whether it ends exactly on the bounds of the lattice frame."""
    address: Address | None = None
    scale: Callable[[ComplexPoints], Floats] | None = None
    """The size of the cells at some points, as a multiple of `pitch`."""

    def pitch_at(self, points: ComplexPoints) -> Floats:
        return self.pitch * (self.scale(points) if self.scale else np.ones(len(points)))


LayLattice = Callable[[Job, float], Lattice]
"""Lays a lattice in the job's frame, with cells of about the given pitch."""


def are_on_bounds(points: ComplexPoints, bounds: Box) -> Mask:
    left, top, right, bottom = bounds
    return (points.real <= left) | (points.real >= right) | (points.imag <= top) | (points.imag >= bottom)


def roughen(lattice: Lattice, job: Job, reach: float) -> Lattice:
    """The lattice with the jitter and the waviness of the job's settings. `reach` is as in `jitter_junctions`."""
    return warp_lattice(jitter_junctions(lattice, job, reach), job)


def jitter_junctions(lattice: Lattice, job: Job, reach: float) -> Lattice:
    """Move each junction at random, up to `reach` cells at full jitter. Flowing lines also turn a little there."""
    points, ends = junctions(lattice.edges)
    draws = rng.signed(job.seed, "junction", np.arange(len(points)), np.arange(3)[:, None])
    across, down, turn = job.settings.jitter * draws
    moves = keep_to_bounds(reach * lattice.pitch * (across + 1j * down), points, lattice, job.frame.bounds)
    start, end = (points + moves)[ends].T
    if not lattice.flowing:
        return replace(lattice, edges=straight(start, end))
    leaving, arriving = (_find_handles(lattice.edges) * np.exp(1j * _JUNCTION_TURN * turn)[ends]).T
    return replace(lattice, edges=hermite(start, leaving, arriving, end))


def warp_lattice(lattice: Lattice, job: Job) -> Lattice:
    """Bend the whole lattice by two long waves, one across and one down."""
    if not job.settings.waviness:
        return lattice
    phase = np.pi * rng.signed(job.seed, "waves", np.arange(2))
    height = _WAVE_HEIGHT * job.settings.waviness * lattice.pitch

    def bend(points: ComplexPoints) -> ComplexPoints:
        angles = points * (2 * np.pi / (_WAVELENGTH * lattice.pitch))
        wave = np.sin(angles.imag + phase[0]) + 1j * np.sin(angles.real + phase[1])
        return points + keep_to_bounds(height * wave, points, lattice, job.frame.bounds)

    points, ends = junctions(lattice.edges)
    old, new, step = points[ends], bend(points)[ends], 1e-5
    leaving, arriving = ((bend(old + step * _find_handles(lattice.edges)) - new) / step).T
    return replace(lattice, edges=hermite(new[:, 0], leaving, arriving, new[:, 1]))


def keep_to_bounds(moves: ComplexPoints, points: ComplexPoints, lattice: Lattice, bounds: Box) -> ComplexPoints:
    """Fade out the part of each point's move that would take a fitted lattice off its bounds."""
    if not lattice.fitted:
        return moves
    left, top, right, bottom = bounds
    from_sides = np.minimum(points.real - left, right - points.real) / lattice.pitch
    from_ends = np.minimum(points.imag - top, bottom - points.imag) / lattice.pitch
    return moves.real * np.tanh(_BOUNDS_FADE * from_sides) + 1j * moves.imag * np.tanh(_BOUNDS_FADE * from_ends)


def snap_values(values: Floats, targets: Floats, reach: float) -> Floats:
    """Each value, or the nearest of the sorted targets if that is within reach: no edge is then very short."""
    if not len(targets):
        return values
    nearest = targets[np.searchsorted((targets[1:] + targets[:-1]) / 2, values)]
    return np.where(np.abs(nearest - values) < reach, nearest, values)


def _find_handles(edges: Cubics) -> ComplexPoints:
    """The first and the last leg of each edge's control polygon, both pointing forward."""
    return np.diff(edges)[:, ::2]
