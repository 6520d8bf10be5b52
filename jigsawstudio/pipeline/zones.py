"""Following the picture and keeping areas whole, in any style.

The region is divided into zones along the guide lines. The style fills each zone as if it were a separate part,
and the lines become seams. A zone that is kept whole gets no seam inside.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.bezier import Box
from jigsawstudio.geometry.cells import centres_of, grid_of, rasterize
from jigsawstudio.model.assembly import assemble, attach, remove_pinches, remove_seams
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.design import Design
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams
from jigsawstudio.pictures.segmentation.edges import Steering
from jigsawstudio.pictures.segmentation.sampling import brushed_area
from jigsawstudio.pipeline.zone_plan import longest_inner_seam, plan_zones
from jigsawstudio.regions.building import build_region
from jigsawstudio.styles.common.sites import spread_sites
from jigsawstudio.styles.contract import Colonies, Count, Growth, Job, Sites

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
        steering = Steering(design.picture, design.guides, design.material.min_neck, _bounds(design))
        plan, shares, kept = plan_zones(steering, job.region, job.count, job.size_field is not None)
        free = np.flatnonzero((plan.pieces["kind"] == PieceKind.PIECE) & ~kept & (shares >= _COUNTED))
        joining = kept & (shares < _LEAST_WHOLE)
        count = job.count - int((kept & ~joining).sum())

        if _follows(design):
            counts = _allotted(count, shares, free)
            groups = _kept_apart(plan, np.flatnonzero(counts > 1))
            jobs = [
                _group_job(job, region_of(plan, zones), int(counts[zones].sum()), group, len(groups))
                for group, zones in enumerate(groups)
            ]
        else:
            # Pieces keep their size around a large kept area, as long as the count stays near to the request.
            count = max(1, round(min(count, max(shares[free].sum(), 0.95 * count))))
            part = region_of(plan, free)
            frame = replace(job.frame, region=part)
            jobs = [replace(job, region=part, amount=Count(count), frame=frame)] if len(free) else []
        inside = shapely.point_on_surface(plan.polygons()[joining])
        return Zones(plan, jobs, shapely.get_coordinates(inside))

    def joined(self, cuts: Sequence[Cut]) -> Cut:
        """The whole cut, from one for each job."""
        seams = self.plan.seams
        if cuts:
            inner = Seams.joined(*(cut.seams.take(cut.seams.inner) for cut in cuts))
            landing = np.concatenate([np.isin(cut.ends[cut.seams.inner], cut.ends[~cut.seams.inner]) for cut in cuts])
            seams = attach(seams, inner.set_fields(slice(None), id=NOTHING), landing)
        cut = remove_pinches(assemble(seams, engravings=self.plan.engravings))
        small = [longest_inner_seam(cut, cut.piece_at(x, y)) for x, y in self.joining]
        return remove_seams(cut, [seam for seam in small if seam != NOTHING]) if small else cut


class _ZonedGrowth:
    """A `Growth` made of one for each job."""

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
        return Colonies(labels, self._grid.box)

    @cached_property
    def _ground(self) -> np.ndarray:
        """Each zone as one colony."""
        return self._zones.plan.painted(self._grid)

    @cached_property
    def _cells(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each job, its cells as flat indices, and their centres."""
        centres = centres_of(self._grid).reshape(-1, 2)
        cells = [np.flatnonzero(rasterize(self._grid, job.region.area)) for job in self._zones.jobs]
        return [(inside, centres[inside]) for inside in cells]


def _allotted(count: int, shares: np.ndarray, free: np.ndarray) -> np.ndarray:
    """Share `count` out among the `free` zones, at least one each, so that the pieces' sizes differ least."""
    counts = np.zeros(len(shares), np.int64)
    if len(free):
        wanted = shares[free] * count / shares[free].sum()
        given = 1 + np.floor(wanted * max(1 - 2 * len(free) / max(count, 1), 0))
        while given.sum() < count:
            given[(wanted / np.sqrt(given * (given + 1))).argmax()] += 1
        counts[free] = given
    return counts


def region_of(plan: Cut, zones: Sequence[int] | np.ndarray) -> Region:
    """The material of some pieces that do not touch each other."""
    walls = plan.outlines(zones)[0]
    return Region(Seams.of(walls, kind=np.where(walls.swept_areas > 0, SeamKind.OUTLINE, SeamKind.HOLE)))


def _kept_apart(plan: Cut, zones: np.ndarray) -> list[list[int]]:
    """The zones in a few groups within which none touch, since one job of many parts is far quicker than many jobs."""
    junctions = {zone: set(plan.ends[plan.seams_of([zone])].ravel().tolist()) for zone in zones.tolist()}
    groups: list[list[int]] = []
    taken: list[set[int]] = []
    for zone in sorted(junctions, key=lambda zone: -len(junctions[zone])):
        group = next((group for group, others in enumerate(taken) if others.isdisjoint(junctions[zone])), len(groups))
        if group == len(groups):
            groups.append([])
            taken.append(set())
        groups[group].append(zone)
        taken[group] |= junctions[zone]
    return groups


def _group_job(job: Job, region: Region, count: int, group: int, groups: int) -> Job:
    def progress(stage: str, done: float) -> None:
        job.progress(stage, (group + done) / groups)

    seed = rng.subseed(job.seed, "zones", group)
    part = replace(job, region=region, amount=Count(count), seed=seed, frame=replace(job.frame, region=region))
    return replace(part, amount=Sites(spread_sites(part)), progress=progress)
