"""Following the picture and keeping areas whole, in any style.

The region is divided into zones along the guide lines. The style fills each zone as if it were a puzzle of its own,
and the lines become seams. A zone that is kept whole gets no seam inside.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from jigsawstudio.geometry import chance
from jigsawstudio.model.assembly import assemble, attach, remove_seams
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.design import Design
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams
from jigsawstudio.pictures.steering_grid import Grid, brushed_area
from jigsawstudio.pictures.steering_lines import LEAST_ZONE, Density, guide_lines
from jigsawstudio.styles.sites import spread_sites
from jigsawstudio.styles.style import Job

_CELLS = 20_000  # for averaging the density
_COUNTED = 0.2  # a separate part with less than this share of a piece is not counted as one
_LEAST_WHOLE = 0.7  # a kept zone with less than this share of a piece joins a neighbour


def is_zoned(design: Design) -> bool:
    return _follows(design) or keep_out(design) is not None


def _follows(design: Design) -> bool:
    return design.picture is not None and design.guides.follow > 0


def keep_out(design: Design) -> shapely.Geometry | None:
    """The area that no seam may enter."""
    area = brushed_area(design.guides.keep_whole)
    return None if area.is_empty else area


def fill_zones(design: Design, job: Job, fill: Callable[[Job], Cut]) -> Cut:
    zones = Zones.of(design, job)
    return zones.joined([fill(zone_job) for zone_job in zones.jobs])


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
        plan = job.region.divided_by(Seams.of(guide_lines(design, job.region, density)))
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
            jobs = [replace(job, region=_region_of(plan, free), count=count)] if len(free) else []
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


def _density(job: Job) -> Density:
    def relative(points: np.ndarray) -> np.ndarray:
        flat = points.reshape(-1, 2)
        return (job.size_field(flat) ** -2.0 if job.size_field else np.ones(len(flat))).reshape(points.shape[:-1])

    grid = Grid.over(job.region.bounds, _CELLS)
    samples = relative(grid.centres()[grid.covered(job.region.area)])
    scale = job.pitch**-2 / (samples.mean() if len(samples) else 1)
    return lambda points: scale * relative(points)


def _shares(plan: Cut, density: Density) -> np.ndarray:
    """How many pieces each zone has room for."""
    zones, spots = plan.polygons(), Grid.over(plan.bounds, _CELLS).centres().reshape(-1, 2)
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
        seams = [seam for crumb in crumbs if (seam := _longest_inner_seam(plan, crumb)) != NOTHING]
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
        given = np.maximum(np.floor(wanted) - 1, 1)
        while given.sum() < count:
            given[(wanted / np.sqrt(given * (given + 1))).argmax()] += 1
        counts[free] = given
    return counts.tolist()


def _region_of(plan: Cut, zones: Sequence[int] | np.ndarray) -> Region:
    walls = plan.outlines(zones)[0]
    return Region(Seams.of(walls, kind=np.where(walls.swept_areas > 0, SeamKind.OUTLINE, SeamKind.HOLE)))


def _zone_job(job: Job, plan: Cut, zone: int, count: int, zones: int) -> Job:
    def progress(stage: str, done: float) -> None:
        job.progress(stage, min((zone + done) / zones, 1))

    seed = chance.subseed(job.seed, "zone", zone)
    part = replace(job, region=_region_of(plan, [zone]), count=count, seed=seed, grid=None, piece_size=None, sites=None)
    return replace(part, sites=spread_sites(part), progress=progress)
