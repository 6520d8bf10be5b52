"""Making the straight joins of a plain cut run as its other lines do, before the tabs go on.

The habits of the style are measured on the cut itself: whether its lines run on through junctions or fork there, and
how much they bend.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge, rng
from jigsawstudio.geometry.arrays import Floats, Mask, Points
from jigsawstudio.geometry.bezier import smoothstep
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import Seams
from jigsawstudio.pipeline.edges.staggering import stagger_joins
from jigsawstudio.pipeline.edges.torus import Torus, fit_chain, period_of
from jigsawstudio.styles.common.merging import corners

_SHORTEST = 0.24
"""In pitches. Seams that meet a join from both sides this near together become one crossing."""
_STRAIGHT_ON = np.radians(12)
_FORK_PULL, _MOST_OF_STEM = 0.17, 0.3
"""How far a junction is drawn along its third seam to make a fork: in pitches, and as a share of that seam."""
_BALANCED, _ZIGZAG = 0.05, 0.14
"""In pitches: a junction that is pulled less than the first is moved aside by the second."""
_NATIVE_SHARE = 0.2
"""Of a style's lines. If so many run the way of a join, a straight one does not show."""
_STRAIGHT_HEIGHT = 0.03
"""In pitches. Lines that bend less than a wave of this height count as straight."""
_WAVELENGTHS = (4.6, 2.7)
"""In pitches: the two waves that bend a join."""
_LEAST_HEIGHT, _MOST_HEIGHT = 0.015, 0.24
"""In pitches, of the longer wave. The most squeezes the pieces beside a join by a quarter."""
_FADE = 2.0
"""In pitches: how far from a join its bending reaches, and half of how far from a fixed line it is held back."""
_STEP = 1e-4
"""Of a handle, for the derivative of the bending."""


def bend_joins(torus: Torus, fixed: shapely.Geometry, pitch: float, seed: int) -> Torus:
    """The torus with its joins forked or curved like the other lines. Nothing moves where `fixed` is."""

    def find_freedom(points: Points) -> Floats:
        if fixed.is_empty:
            return np.ones(len(points))
        return smoothstep(shapely.distance(fixed, shapely.points(points)) / (_FADE * pitch / 2))

    plain = torus.flat
    torus = stagger_joins(_collapse_short_seams(torus, pitch), pitch)
    height = _measure_wave_height(plain, pitch)
    if _forks(plain):
        return _pull_forks(torus, torus.is_join, pitch, find_freedom(torus.junctions))
    if height < _STRAIGHT_HEIGHT * pitch:
        torus = _pull_forks(torus, _find_foreign_seams(torus), pitch, find_freedom(torus.junctions))
    return _warp(torus, height, pitch, seed, find_freedom)


def _collapse_short_seams(torus: Torus, pitch: float) -> Torus:
    """Leave out each short seam of a join that is not all that a piece has of it, and make one junction of its ends."""
    junctions, ends, end_steps = torus.junctions.copy(), torus.ends.copy(), torus.end_steps.copy()
    lengths, stems = torus.seams.chains.lengths, ~torus.is_join
    busy = set(ends[stems & ~torus.seams.free].ravel().tolist())
    kept = np.ones(len(lengths), bool)
    short = np.flatnonzero(torus.is_join & (lengths < _SHORTEST * pitch))
    for seam in short[np.argsort(lengths[short])].tolist():
        first, last = ends[seam].tolist()
        beside = [
            set(torus.seams.side_ids[stems & (ends == end).any(axis=1)].ravel().tolist()) for end in (first, last)
        ]
        if first == last or not busy.isdisjoint((first, last)) or beside[0] & beside[1]:
            continue
        junctions[first] += np.diff(torus.seams.chains.ends[seam], axis=0)[0] / 2
        end_steps[ends == last] += end_steps[seam, 0] - end_steps[seam, 1]
        ends[ends == last], kept[seam] = first, False
        busy.add(first)
    seams, steps = torus.seams.take(kept), torus.steps[kept]
    return _fit_seams(Torus(torus.flat, torus.repeat, seams, steps, junctions, ends[kept], end_steps[kept]))


def _fit_seams(torus: Torus) -> Torus:
    """The torus with each seam turned and scaled so that it spans its junctions again."""
    chains = torus.seams.chains
    ends = torus.junctions[torus.ends] + torus.end_steps * period_of(torus.repeat)
    moved = np.flatnonzero((np.abs(ends - chains.ends) > 1e-9).any(axis=(1, 2)) & ~chains.closed).tolist()
    return replace(torus, seams=torus.seams.redraw({seam: fit_chain(chains[seam], ends[seam]) for seam in moved}))


def _forks(cut: Cut) -> bool:
    """Whether at most inner junctions three seams meet and none runs straight on, as in a honeycomb."""
    degrees, widest = np.bincount(cut.origins), np.zeros(len(cut.junctions))
    np.maximum.at(widest, cut.origins, corners(cut)[1])
    inside = ~np.isin(np.arange(len(degrees)), cut.ends[~cut.seams.inner])
    is_fork = (degrees == 3) & (np.abs(widest - np.pi) > _STRAIGHT_ON)
    return bool(2 * is_fork[inside].sum() > inside.sum())


def _find_foreign_seams(torus: Torus) -> Mask:
    """Which seams of the joins run across or down, in a style that has few other lines that do."""
    chords = np.diff(torus.seams.chains.ends, axis=1)[:, 0]
    runs_along = np.abs(bezier.units(chords)) > np.cos(_STRAIGHT_ON)
    lengths = bezier.norms(chords) * (torus.seams.free & ~torus.is_join)
    is_foreign = lengths @ runs_along < _NATIVE_SHARE * lengths.sum()
    return torus.is_join & (runs_along & is_foreign).any(axis=1)


def _pull_forks(torus: Torus, line: Mask, pitch: float, freedom: Floats) -> Torus:
    """Make a zigzag of the seams in `line`, by drawing each junction along a seam that ends on it.

    Where seams end on it from both sides, the junctions go to the one side and to the other by turns.
    """
    chords = np.diff(torus.seams.chains.ends, axis=1) * np.array([1, -1])[:, None]
    moves, period = np.zeros_like(torus.junctions), period_of(torus.repeat)
    np.add.at(moves, torus.ends, bezier.units(chords))  # the seams that run straight on cancel out
    shortest = np.full(len(moves), np.inf)
    is_ahead = (bezier.units(chords) * moves[torus.ends]).sum(axis=2) > 0.5
    np.minimum.at(shortest, torus.ends[is_ahead], bezier.norms(chords)[is_ahead])
    moves *= np.minimum(_FORK_PULL * pitch, _MOST_OF_STEM * shortest)[:, None]
    on_line = np.unique(torus.ends[line])
    balanced = on_line[bezier.norms(moves[on_line]) < _BALANCED * pitch]
    places = (torus.junctions[balanced] - torus.repeat[:2]) / period
    for axis in (0, 1):
        on_join = np.flatnonzero(np.abs(places[:, axis] - np.rint(places[:, axis])) * period[axis] < _BALANCED * pitch)
        in_order = balanced[on_join[np.argsort(places[on_join, 1 - axis] % 1)]]
        if len(in_order) > 1:
            moves[in_order, axis] = _ZIGZAG * pitch * (-1.0) ** np.arange(len(in_order))
    junctions = torus.junctions.copy()
    junctions[on_line] += (moves * freedom[:, None])[on_line]
    return _fit_seams(replace(torus, junctions=junctions))


def _measure_wave_height(cut: Cut, pitch: float) -> float:
    """The height of a wave that bends as much as the inner seams do."""
    headings = halfedge.headings(cut.chains).reshape(-1, 2)[cut.seams.free]
    turns = np.abs(np.angle(-np.exp(1j * np.diff(headings))))
    curvature = turns.sum() / max(cut.chains.lengths[cut.seams.free].sum(), pitch)
    height = curvature * (_WAVELENGTHS[0] * pitch / (2 * np.pi)) ** 2
    return float(np.clip(height, _LEAST_HEIGHT * pitch, _MOST_HEIGHT * pitch))


def _warp(torus: Torus, height: float, pitch: float, seed: int, find_freedom: Callable[[Points], Floats]) -> Torus:
    """Bend the material near both joins by waves that close round the torus."""
    period = period_of(torus.repeat)
    phases = 2 * np.pi * rng.uniform(seed, "join", np.arange(2)[:, None], np.arange(len(_WAVELENGTHS)))
    counts = np.maximum(np.rint(period[:, None] / (pitch * np.array(_WAVELENGTHS))), 1)
    heights = height * (np.array(_WAVELENGTHS) / _WAVELENGTHS[0]) ** 2
    fade = np.minimum(_FADE * pitch, period / 2)

    def find_moves(points: Points) -> Points:
        shares = (points - torus.repeat[:2]) / period
        nearness = 1 - smoothstep(np.abs(shares - np.rint(shares)) * period / fade)
        waves = np.sin(2 * np.pi * counts * shares[..., None] + phases) @ heights
        moves = waves[:, ::-1] * nearness
        near = moves.any(axis=1)
        moves[near] *= find_freedom(points[near])[:, None]
        return moves

    chains = torus.seams.chains
    curves, free = chains.curves.copy(), np.repeat(torus.seams.free, np.diff(chains.starts))
    for end, handle in ((0, 1), (3, 2)):
        points, arms = curves[free, end], curves[free, handle] - curves[free, end]
        moves = find_moves(points)
        curves[free, handle] += moves + (find_moves(points + _STEP * arms) - moves) / _STEP
        curves[free, end] += moves
    is_held = np.isin(np.arange(len(torus.junctions)), torus.ends[~torus.seams.free])
    junctions = torus.junctions + find_moves(torus.junctions) * ~is_held[:, None]
    return replace(torus, seams=Seams(Chains(curves, chains.starts), torus.seams.records), junctions=junctions)
