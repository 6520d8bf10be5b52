"""The plain cut: a lattice clipped to the region, with the number of pieces that was asked for."""

import math
from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry.arrays import Floats
from jigsawstudio.geometry.bezier import as_complex
from jigsawstudio.model.assembly import remove_pinches
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.material import Material
from jigsawstudio.styles.common.clipping import BoundaryClipper
from jigsawstudio.styles.common.edges import ENDS, Edges, chords
from jigsawstudio.styles.common.merging import Merger, find_seams_at_sharp_corners
from jigsawstudio.styles.contract import Count, Job, Sites
from jigsawstudio.styles.lattices.lattice import Lattice, LayLattice, are_on_bounds
from jigsawstudio.styles.lattices.obstacles import are_obstructed, avoid_obstacles
from jigsawstudio.styles.lattices.rows import fills_bounds
from jigsawstudio.styles.tabs.settings import LatticeSettings

_MOST_ATTEMPTS = 6
_NEAR_ENOUGH, _NEAR_ENOUGH_FOR_PINS = 0.03, 0.08
"""As shares of the count. Staying in step with pinned seams is worth a few pieces."""
_MOST_OVER = 1.05
"""As a multiple of the count. Beyond it, even pieces of a good size are merged."""
_SHORTFALL_COST, _EXACT_SHORTFALL_COST = 2, 20
"""How many pieces too many are as bad as one too few. A surplus can be merged away, and a shortfall cannot."""
_MOST_CORRECTION = (0.7, 1.4)
"""The least and the most that one attempt's count may change the area of a cell by."""
_EXACT_AIM = 1.02
"""As a multiple of an exact count. An attempt that is one piece short is wasted, so it aims a little over."""
_DRIFT = 0.995
"""Each attempt is a little finer than its count suggests, so that the search cannot swing between two lattices."""
_MARGIN_CELLS, _MARGIN_NECKS = 0.17, 1.25
"""No edge runs nearer to a wall than the larger of these."""
_SLIVER, _SMALL, _SPARE = 0.3, 0.42, 0.62
"""In cells. A sliver is always merged, a small face unless pieces are short, and a spare one if there are too many."""
_LONGEST_STUB = 0.65
_CELLS_FUSED = 2.6
"""On average, into one fused piece."""
_TAB_CELLS, _TAB_NECKS = 0.42, 2.4
"""An edge has room for a tab if it is longer than both of these."""


def cells_per_piece(settings: object) -> float:
    return 1 + settings.fuse * (_CELLS_FUSED - 1) if isinstance(settings, LatticeSettings) else 1


def shortest_tabbed_edge(pitch: Floats, material: Material) -> Floats:
    return np.maximum(_TAB_CELLS * pitch, _TAB_NECKS * material.min_neck)


@dataclass(frozen=True, eq=False)
class _Attempt:
    lattice: Lattice
    edges: Edges
    merger: Merger


def clip_lattice(lay: LayLattice, job: Job) -> Cut:
    """The plain cut that a lattice makes of any region, holes, whimsies and obstacles included.

    Slivers are merged into their neighbours. For a `Count` or `Sites`, the lattice is laid at a few pitches until it
    gives about that many pieces. Each inner seam is one cubic, and has the size of its cells as its `tab_size`.
    """
    by_count = isinstance(job.amount, Count | Sites)
    cells_each = cells_per_piece(job.settings)
    pitch = job.pitch / math.sqrt(cells_each) if by_count else job.pitch
    most = job.count if job.exact else int(job.count * _MOST_OVER)
    lattice = lay(job, pitch)
    if lattice.fitted and cells_each == 1 and job.obstacles.is_empty and fills_bounds(job.region, job.frame.bounds):
        cut = Edges(lattice.edges, are_on_bounds(lattice.edges[:, ENDS], job.frame.bounds)).divide(job.region)
        if not by_count or (job.count if job.exact else 0) <= cut.piece_count <= most:
            return _record_cells(cut, lattice)

    finest = lattice.pitch_at(lattice.edges[:, 0]).min(initial=pitch)
    clipper = BoundaryClipper(job.region, max(round(_MARGIN_CELLS * finest, 1), _MARGIN_NECKS * job.material.min_neck))
    if by_count:
        best = _search_pitch(lay, job, lattice, pitch, clipper)
    else:
        best = _try_lattice(lattice, job, clipper)
        best.merger.absorb(_SMALL)
    if cells_each > 1:
        best.merger.fuse(job.count if by_count else round(best.merger.count / cells_each), job.seed)
    if by_count:
        best.merger.absorb(math.inf, most)

    edges = best.edges.take(best.merger.kept())
    for _ in range(2):  # once for each end of an edge
        joined = clipper.join_stubs(edges, _LONGEST_STUB * best.lattice.pitch, best.lattice.flowing)
        if not are_obstructed(joined.curves, job, best.lattice.pitch).any():
            edges = joined
    return _record_cells(remove_pinches(edges.divide(job.region)), best.lattice)


def _search_pitch(lay: LayLattice, job: Job, lattice: Lattice, pitch: float, clipper: BoundaryClipper) -> _Attempt:
    """Starting from `lattice`, the attempt that comes nearest to the count. Too few is worse than too many."""
    cells = round(job.count * cells_per_piece(job.settings))
    tolerance = _NEAR_ENOUGH_FOR_PINS if job.frame.grid else _NEAR_ENOUGH
    fewest = cells if job.exact else math.ceil(cells * (1 - _NEAR_ENOUGH))
    shortfall_cost = _EXACT_SHORTFALL_COST if job.exact else _SHORTFALL_COST

    def measure_miss(tried: _Attempt) -> float:
        return max(tried.merger.count - cells, shortfall_cost * (cells - tried.merger.count))

    attempts: list[_Attempt] = []
    while True:
        attempts.append(attempt := _try_lattice(lattice, job, clipper))
        attempt.merger.absorb(_SMALL, fewest)
        attempt.merger.absorb(_SPARE, cells)
        ratio = attempt.merger.count / cells
        is_near = abs(ratio - 1) <= tolerance and (ratio >= 1 or not job.exact)
        if is_near or len(attempts) == _MOST_ATTEMPTS:
            return min(attempts, key=measure_miss)
        correction = np.clip(ratio / (_EXACT_AIM if job.exact else 1), *_MOST_CORRECTION)
        pitch *= math.sqrt(correction) * _DRIFT ** len(attempts)
        lattice = lay(job, pitch)


def _try_lattice(lattice: Lattice, job: Job, clipper: BoundaryClipper) -> _Attempt:
    """Clip a lattice, and merge what must be merged whatever the count."""
    job.progress("Laying the lattice", 0.2)
    lattice = avoid_obstacles(lattice, job)
    edges, cut = clipper.clip(lattice.edges, lattice.flowing).divide_safely(job.region)
    shortest = shortest_tabbed_edge(lattice.pitch_at(edges.curves.mean(axis=1)), job.material)
    sizes = cut.areas / lattice.pitch_at(as_complex(cut.centroids)) ** 2
    merger = Merger(cut, sizes, np.abs(chords(edges.curves)) >= shortest)
    obstructed = np.flatnonzero(cut.seams.inner)[are_obstructed(edges.curves, job, lattice.pitch)]
    merger.merge_pairs(cut.sides[np.concatenate([find_seams_at_sharp_corners(cut), obstructed])])
    merger.absorb(_SLIVER * cells_per_piece(job.settings))
    return _Attempt(lattice, edges, merger)


def _record_cells(cut: Cut, lattice: Lattice) -> Cut:
    """The cut with the size of the cells on its inner seams, and with each piece's row and column if it has one."""
    inner = cut.seams.inner
    middles = as_complex(cut.chains.ends[inner]).mean(axis=1)
    cut = cut.with_seams(cut.seams.set_fields(inner, tab_size=lattice.pitch_at(middles)))
    if not lattice.address:
        return cut
    rows, columns = lattice.address(as_complex(cut.centroids[cut.is_plain]))
    return cut.with_piece_fields(cut.is_plain, row=rows, column=columns)
