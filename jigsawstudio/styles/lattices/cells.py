"""The plain cut: a lattice clipped to the region, with the number of pieces that was asked for."""

import math
from dataclasses import dataclass, replace

import numpy as np

from jigsawstudio.model.assembly import remove_pinches
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.material import Material
from jigsawstudio.styles.common.clipping import BoundaryClipper, Edges
from jigsawstudio.styles.common.merging import Merger, middles, seams_at_sharp_corners
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.lattices.lattice import Builder, Lattice, chords, on_bounds
from jigsawstudio.styles.lattices.rows import is_rectangle
from jigsawstudio.styles.tabs.settings import LatticeSettings, TabSettings

_ATTEMPTS = 6
_NEAR_ENOUGH = 0.03
_MOST_OVER = 1.05
_MARGIN = 0.17  # in cells
_SLIVER, _SMALL, _SPARE = 0.3, 0.42, 0.62
"""In cells. A sliver is always merged, a small face unless pieces are short, and a spare one if there are too many."""
_CELLS_FUSED = 2.6  # on average, into one fused piece


def cells_per_piece(settings: TabSettings) -> float:
    return 1 + settings.fuse * (_CELLS_FUSED - 1) if isinstance(settings, LatticeSettings) else 1


def shortest_tabbed_edge(pitch: np.ndarray, material: Material) -> np.ndarray:
    return np.maximum(0.42 * pitch, 2.4 * material.min_neck)


@dataclass(frozen=True, eq=False)
class _Attempt:
    lattice: Lattice
    edges: Edges
    merger: Merger


def plain_cut(job: Job, build: Builder) -> tuple[Cut, Lattice]:
    """Lay the lattice at a few pitches until, with its slivers merged, it gives the count."""
    cells_each = cells_per_piece(job.settings) if job.sites is None else 1
    fuse = cells_each > 1
    free_pitch = job.sites is None and not job.grid and not job.piece_size
    pitch = job.pitch / math.sqrt(cells_each) if free_pitch else job.pitch
    lattice = build(job, pitch)
    if lattice.fitted and is_rectangle(job.region) and not fuse:
        cut = Edges(lattice.edges, on_bounds(lattice.edges[:, ::3], job)).divide(job.region)
        if not free_pitch or cut.piece_count <= job.count * _MOST_OVER:
            return _addressed(cut, lattice), lattice

    smallest = lattice.pitch_at(lattice.edges[:, 0]).min(initial=pitch)
    shore = BoundaryClipper(job.region, max(_MARGIN * smallest, 1.25 * job.material.min_neck))
    cells = round(job.count * cells_each) if free_pitch else job.count
    attempts = [_attempt(job, lattice, shore, cells, cells_each)]
    while free_pitch and len(attempts) < _ATTEMPTS and abs(attempts[-1].merger.count / cells - 1) > _NEAR_ENOUGH:
        pitch *= math.sqrt(np.clip(attempts[-1].merger.count / cells, 0.7, 1.4)) * 0.995 ** len(attempts)
        attempts.append(_attempt(job, build(job, pitch), shore, cells, cells_each))
    best = min(attempts, key=lambda tried: max(tried.merger.count - cells, 2 * (cells - tried.merger.count)))
    if fuse:
        best.merger.fuse(job.count if free_pitch else round(best.merger.count / cells_each), job.seed)
    if not (job.grid or job.piece_size or job.whole):
        best.merger.absorb(math.inf, int(job.count * _MOST_OVER))

    edges = best.edges.take(best.merger.kept())
    for _ in range(2):  # once for each end
        edges = shore.healed(edges, 0.65 * best.lattice.pitch, best.lattice.flowing)
    return _addressed(remove_pinches(edges.divide(job.region)), best.lattice), best.lattice


def _attempt(job: Job, lattice: Lattice, shore: BoundaryClipper, cells: int, cells_each: float) -> _Attempt:
    job.progress("Laying the lattice", 0.2)
    edges, cut = shore.clip(lattice.edges, lattice.flowing).divide_safely(job.region)
    shortest = shortest_tabbed_edge(lattice.pitch_at(edges.curves.mean(axis=1)), job.material)
    merger = Merger(cut, cut.areas / lattice.pitch_at(middles(cut)) ** 2, np.abs(chords(edges.curves)) >= shortest)
    merger.remove(cut.sides[seams_at_sharp_corners(cut)])
    merger.absorb(_SLIVER * cells_each)
    exact = job.grid or job.piece_size
    merger.absorb(_SMALL, 0 if exact else math.ceil(cells * (1 - _NEAR_ENOUGH)))
    if not exact:
        merger.absorb(_SPARE, cells)
    return _Attempt(lattice, edges, merger)


def _addressed(cut: Cut, lattice: Lattice) -> Cut:
    if not lattice.address:
        return cut
    pieces, cells = cut.pieces.copy(), cut.pieces["kind"] == PieceKind.PIECE
    pieces["row"][cells], pieces["column"][cells] = lattice.address(middles(cut)[cells])
    return replace(cut, pieces=pieces)
