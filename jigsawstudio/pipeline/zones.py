"""Following the picture and keeping areas whole, in any style.

The region is divided into zones along the guide lines. The style fills each zone as if it were a puzzle of its own,
and the lines become seams. A zone that is kept whole gets no seam inside.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from jigsawstudio.geometry import chance
from jigsawstudio.geometry.cells import centres_of, covered, grid_of
from jigsawstudio.model.assembly import assemble, attach, remove_seams
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.design import Design
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams
from jigsawstudio.outlines.regions import build_region
from jigsawstudio.pictures.raster import Box
from jigsawstudio.pictures.steering_grid import brushed_area
from jigsawstudio.pictures.steering_lines import LEAST_ZONE, Density, guide_lines
from jigsawstudio.styles.sites import spread_sites
from jigsawstudio.styles.style import Colonies, Growth, Job

_CELLS = 20_000  # for averaging the density
_SHOWN_PER_PIECE, _MOST_SHOWN = 400, 2_000_000  # cells in a picture of growth
_COUNTED = 0.2  # a separate part with less than this share of a piece is not counted as one
_LEAST_WHOLE = 0.7  # a kept zone with less than this share of a piece joins a neighbour


def is_zoned(design: Design) -> bool:
    return _follows(design) or keep_out(design) is not None


def _follows(design: Design) -> bool:
    return design.picture is not None and design.guides.follow > 0


def keep_out(design: Design) -> shapely.Geometry | None:
    """The area that no seam may enter."""
    if not design.guides.keep_whole:
        return None
    area = brushed_area(design.guides.keep_whole, _bounds(design))
    return None if area.is_empty else area


def _bounds(design: Design) -> Box:
    return build_region(design)[0].bounds


def fill_zones(design: Design, job: Job, fill: Callable[[Job], Cut]) -> Cut:
    zones = Zones.of(design, job)
    return zones.joined([fill(zone_job) for zone_job in zones.jobs])


def grow_zones(design: Design, job: Job, grow: Callable[[Job], Growth]) -> Growth:
    return _ZonedGrowth(design, job, grow)


@dataclass(frozen=True, eq=False)
class Zones:
    """`plan` has one piece for each zone. `jobs` fill those that take more than one piece.

    `joining` holds a point in each kept zone that is too small to stand as a piece.
    """

    plan: Cut
    jobs: list[Job]
    joining: np.ndarray

    @staticmethod
    def of(design: Design, job: Job) -> "Zones":
        job.progress("Finding the colour edges" if _follows(design) else "Setting areas aside", 0)
        density = _density(job)
        plan = job.region.divided_by(Seams.of(guide_lines(design, _bounds(design), job.region, density)))
        job.progress("Dividing into zones", 0)
        plan = _without_crumbs(plan, density, keep_out(design))
        shares, kept = _shares(plan, density), _kept(plan, keep_out(design))
        free = np.flatnonzero((plan.pieces["kind"] == PieceKind.PIECE) & ~kept & (shares >= _COUNTED))
        joining = kept & (shares < _LEAST_WHOLE)
        count = job.count - int((kept & ~joining).sum())

        if _follows(design):
            jobs = [
                _zone_job(job, plan, zone, pieces, len(free))
                for zone, pieces in enumerate(_allotted(count, shares, free))
                if pieces > 1
            ]
        else:
            # Pieces keep their size around a large kept area, as long as the count stays near to the request.
            count = max(1, round(min(count, max(shares[free].sum(), 0.95 * count))))
            jobs = [replace(job, region=region_of(plan, free), count=count)] if len(free) else []
        inside = shapely.point_on_surface(plan.polygons()[joining])
        return Zones(plan, jobs, shapely.get_coordinates(inside))

    def joined(self, cuts: Sequence[Cut]) -> Cut:
        """The whole cut, from one for each job."""
        seams = self.plan.seams
        if cuts:
            inner = Seams.joined(*(cut.seams.take(cut.seams.inner) for cut in cuts))
            landing = np.concatenate([np.isin(cut.ends[cut.seams.inner], cut.ends[~cut.seams.inner]) for cut in cuts])
            seams = attach(seams, inner.marked(slice(None), id=NOTHING), landing)
        cut = assemble(seams, engravings=self.plan.engravings)
        small = [_longest_inner_seam(cut, cut.piece_at(x, y)) for x, y in self.joining]
        return remove_seams(cut, [seam for seam in small if seam != NOTHING]) if small else cut


class _ZonedGrowth:
    """A `Growth` made of one for each zone."""

    def __init__(self, design: Design, job: Job, grow: Callable[[Job], Growth]) -> None:
        self._zones = Zones.of(design, job)
        self._growths = [grow(zone_job) for zone_job in self._zones.jobs]
        self._grid = grid_of(job.region.bounds, min(_SHOWN_PER_PIECE * max(job.count, 400), _MOST_SHOWN))

    def step(self, settings: Any) -> None:
        for growth in self._growths:
            growth.step(settings)

    def usual_steps(self, settings: Any) -> int:
        return max((growth.usual_steps(settings) for growth in self._growths), default=0)

    def cut(self, settings: Any) -> Cut:
        return self._zones.joined([growth.cut(settings) for growth in self._growths])

    def colonies(self) -> Colonies:
        labels, first = self._ground.copy(), len(self._zones.plan.pieces)
        for growth, job, (cells, centres) in zip(self._growths, self._zones.jobs, self._cells, strict=True):
            part = growth.colonies()
            low, high = np.reshape(part.bounds, (2, 2))
            size = np.array(part.labels.shape[::-1])
            columns, rows = ((centres - low) / (high - low) * size).astype(np.int64).clip(0, size - 1).T
            found = part.labels[rows, columns]
            labels.flat[cells] = np.where(found < 0, found, first + found)
            first += job.count
        return Colonies(labels, self._grid.bounds)

    @cached_property
    def _ground(self) -> np.ndarray:
        """Each zone as one colony."""
        plan = self._zones.plan
        label = np.append(np.where(plan.pieces["kind"] == PieceKind.PIECE, np.arange(len(plan.pieces)) + 1, 0), 0)
        return self._grid.paint(plan.chains.flatten(0.1), label[plan.sides[:, 0]] - label[plan.sides[:, 1]]) - 1

    @cached_property
    def _cells(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each job, its cells as flat indices, and their centres."""
        centres = centres_of(self._grid).reshape(-1, 2)
        cells = [np.flatnonzero(covered(self._grid, job.region.area)) for job in self._zones.jobs]
        return [(inside, centres[inside]) for inside in cells]


def _density(job: Job) -> Density:
    def relative(points: np.ndarray) -> np.ndarray:
        flat = points.reshape(-1, 2)
        return (job.size_field(flat) ** -2.0 if job.size_field else np.ones(len(flat))).reshape(points.shape[:-1])

    grid = grid_of(job.region.bounds, _CELLS)
    samples = relative(centres_of(grid)[covered(grid, job.region.area)])
    scale = job.pitch**-2 / (samples.mean() if len(samples) else 1)
    return lambda points: scale * relative(points)


def _shares(plan: Cut, density: Density) -> np.ndarray:
    """How many pieces each zone has room for."""
    zones, spots = plan.polygons(), centres_of(grid_of(plan.bounds, _CELLS)).reshape(-1, 2)
    zone, spot = shapely.STRtree(shapely.points(spots)).query(zones, "contains")
    zone = np.concatenate([zone, np.arange(len(zones))])  # one more sample each, for those that fall between cells
    spots = np.concatenate([spots[spot], shapely.get_coordinates(shapely.point_on_surface(zones))])
    return plan.areas * np.bincount(zone, density(spots)) / np.bincount(zone)


def _kept(plan: Cut, whole: shapely.Geometry | None) -> np.ndarray:
    return (plan.pieces["kind"] == PieceKind.PIECE) & shapely.intersects(plan.polygons(), whole)


def _without_crumbs(plan: Cut, density: Density, whole: shapely.Geometry | None) -> Cut:
    """Merge each zone that is too small for a piece into a neighbour."""
    while True:
        crumbs = np.flatnonzero((_shares(plan, density) < LEAST_ZONE) & ~_kept(plan, whole))
        seams = [seam for crumb in crumbs.tolist() if (seam := _longest_inner_seam(plan, crumb)) != NOTHING]
        if not seams:
            return plan
        plan = remove_seams(plan, seams)


def _longest_inner_seam(cut: Cut, piece: int) -> int:
    seams = cut.seams_of([piece])
    seams = seams[cut.seams.inner[seams]]
    return int(seams[cut.chains.lengths[seams].argmax()]) if len(seams) else NOTHING


def _allotted(count: int, shares: np.ndarray, free: np.ndarray) -> list[int]:
    """Share `count` out among the `free` zones, at least one each, so that the pieces' sizes differ least."""
    counts = np.zeros(len(shares), np.int64)
    if len(free):
        wanted = shares[free] * count / shares[free].sum()
        given = 1 + np.floor(wanted * max(1 - 2 * len(free) / max(count, 1), 0))
        while given.sum() < count:
            given[(wanted / np.sqrt(given * (given + 1))).argmax()] += 1
        counts[free] = given
    return counts.tolist()


def region_of(plan: Cut, zones: Sequence[int] | np.ndarray) -> Region:
    """The material of some pieces that do not touch each other."""
    walls = plan.outlines(zones)[0]
    return Region(Seams.of(walls, kind=np.where(walls.swept_areas > 0, SeamKind.OUTLINE, SeamKind.HOLE)))


def _zone_job(job: Job, plan: Cut, zone: int, count: int, zones: int) -> Job:
    def progress(stage: str, done: float) -> None:
        job.progress(stage, min((zone + done) / zones, 1))

    seed = chance.subseed(job.seed, "zone", zone)
    part = replace(job, region=region_of(plan, [zone]), count=count, seed=seed, grid=None, piece_size=None, sites=None)
    return replace(part, sites=spread_sites(part), progress=progress)
