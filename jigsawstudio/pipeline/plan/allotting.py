"""Giving each zone of a skeleton its region, its style and its part of the count."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Mask
from jigsawstudio.model.packing import FIRST_WHIMSY_ZONE
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.region import Region
from jigsawstudio.pipeline.plan.skeleton import Skeleton
from jigsawstudio.pipeline.plan.zones import MAIN_ZONE, Inlay, Role, Zone
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.styles.common.sites import apportion, spread_sites
from jigsawstudio.styles.contract import Count, Job, LatticeFrame, Sites

COUNT_TOLERANCE = 0.2
"""How far a region's count may be from what fits, to make up the puzzle's count or to keep its pieces' places."""
_EXACT_COUNT_TOLERANCE = 0.6
"""The same where the very count is asked for."""


def make_zones(
    resolved: ResolvedDesign, skeleton: Skeleton, inlays: Sequence[Inlay], progress: Progress, extra: int
) -> tuple[Zone, ...]:
    """The main zone and that of each inlay. Their jobs make up the design's count, and `extra` pieces more."""
    whole, cut = replace(resolved.job, progress=progress), skeleton.cut
    zones = [Zone(MAIN_ZONE, Role.PIECES, resolved.style)]
    zones += [Zone(inlay.id, inlay.role, inlay.style or resolved.style) for inlay in inlays]
    has_own_walls = len(cut.seams) == len(whole.region.walls) + len(whole.region.frame) and not cut.seams.inner.any()
    is_plain = not (len(skeleton.finished) or resolved.drawn_lines.inlays or resolved.asked.outline.whole_parts)
    is_plain &= not any(whimsy.is_divided for whimsy in resolved.design.whimsies)
    if has_own_walls and is_plain:
        return replace(zones[0], job=replace(whole, amount=resolved.scale_amount(whole.count + extra))), *zones[1:]

    regions = {zone.id: region for zone in zones if (region := _find_region(resolved, skeleton, zone))}
    areas = {inlay.id: inlay for inlay in inlays}
    for place, count in zip(regions, _share_count(resolved, skeleton, regions, areas, extra), strict=True):
        index = next(index for index, zone in enumerate(zones) if zone.id == place)
        job = replace(whole, region=regions[place], frame=replace(whole.frame, region=regions[place]))
        job = _make_area_job(job, areas[place], count) if index else replace(job, amount=resolved.scale_amount(count))
        if zones[index].style.grow and cut.seams.free.any():
            # Its raster loses the cells along every line, and would give narrow areas too few pieces.
            job = replace(job, amount=Sites(spread_sites(job)))
        zones[index] = replace(zones[index], job=job)
    return tuple(zones)


def _find_region(resolved: ResolvedDesign, skeleton: Skeleton, zone: Zone) -> Region | None:
    """What is left to fill of a zone."""
    if zone.id == MAIN_ZONE and resolved.asked.outline.whole_parts:
        return None
    if zone.role is not Role.PIECES or not (faces := _find_faces(skeleton, zone.id)).any():
        return None
    region = resolved.reuse(f"zone {zone.id}", lambda _: skeleton.build_region(faces), skeleton)
    return region if len(region.walls) else None


def _find_faces(skeleton: Skeleton, zone_id: int) -> Mask:
    """The open faces of a zone. A figure lies in an area without being part of it."""
    cut = skeleton.cut
    return skeleton.is_open & (cut.piece_zones == zone_id) & (cut.is_plain | (zone_id >= FIRST_WHIMSY_ZONE))


def _share_count(
    resolved: ResolvedDesign, skeleton: Skeleton, regions: dict[int, Region], areas: dict[int, Inlay], extra: int
) -> list[int]:
    """The count for each region. Those with no piece size of their own take up what the puzzle still lacks."""
    if not regions:
        return []
    sizes = [areas[place].piece_size if place in areas else None for place in regions]
    shares = np.array(
        [
            region.area.area / size**2 if size else resolved.measure_count(region)
            for region, size in zip(regions.values(), sizes, strict=True)
        ]
    )
    counts = np.maximum(np.rint(shares), 1).astype(np.int64)
    is_flexible = np.array([not size or all(sizes) for size in sizes])

    cut, whole = skeleton.cut, resolved.job
    is_made = ~cut.is_frame & ~np.any([_find_faces(skeleton, place) for place in regions], axis=0)
    wanting = whole.count + resolved.whimsy_pieces - is_made.sum() - counts[~is_flexible].sum()
    fitting = counts[is_flexible].sum()
    tolerance = _EXACT_COUNT_TOLERANCE if whole.exact else COUNT_TOLERANCE
    total = wanting if wanting > 0 and abs(wanting - fitting) <= tolerance * fitting else fitting
    weights = shares[is_flexible] + 1e-9
    aimed = max(int(total + extra), 1)  # `extra` is negative after a surplus
    counts[is_flexible] = apportion(weights / weights.sum() * aimed, aimed)
    return counts.tolist()


def _make_area_job(job: Job, area: Inlay, count: int) -> Job:
    """An area is a small puzzle of its own, with its own lattice frame."""
    bounds = shapely.intersection(area.polygon, shapely.box(*job.frame.bounds)).bounds
    frame = LatticeFrame(bounds, math.sqrt(job.region.area.area / count), job.region)
    settings = (area.settings or area.style.defaults) if area.style else job.settings
    return replace(job, settings=settings, amount=Count(count), frame=frame, size_field=None)
