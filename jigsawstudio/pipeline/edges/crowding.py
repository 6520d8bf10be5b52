"""Starting more pieces along the edge than a style would, so that each grows narrow there and reaches far in."""

from dataclasses import replace

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.polygons import polygons_in
from jigsawstudio.model.region import FLATNESS, Region
from jigsawstudio.styles.common.sites import spread_sites
from jigsawstudio.styles.contract import Count, Job

_DEEPEST = 2.0
"""In pitches: how far in an edge piece reaches. Its side on the edge is the inverse of that."""
_EDGE_SIDE = 0.85
"""Of the style's least pitch. The side on the edge has no arms, so it may be shorter than the others."""
_DEPTH_SHARES = np.array([0.5, 0.4, 0.3, 0.2, 0.12])
"""Of that reach: how far in a site lies. Beside a corner and in a limb there is room only for the later ones."""
_CLEARANCE = 1.5
"""A site has this many times its depth of room behind the edge, so that those of two sides do not meet."""
_SAMPLES_PER_PITCH = 12
_LEAST_AREA = 0.5
"""In square pitches, of a part of the middle that gets a site."""


def crowd_sites(job: Job, edge: Chains, narrowest: float) -> Points:
    """About `job.count` sites, with as many along the `edge` as the least pitch, `narrowest`, allows."""
    pitch, area = job.pitch, job.region.area
    reach = pitch * float(np.clip(pitch / (_EDGE_SIDE * narrowest), 1, _DEEPEST))
    flat = edge.flatten(FLATNESS)
    lines = shapely.multilinestrings(flat.linestrings())
    band = lines.simplify(pitch / 20).buffer(reach, quad_segs=4).difference(job.obstacles.buffer(pitch / 2))
    middle = polygons_in(area.difference(band))
    middle = middle[shapely.area(middle) > _LEAST_AREA * pitch**2]
    free_share = shapely.area(shapely.difference(middle, job.obstacles)).sum() / (job.count * pitch**2)
    count = min(max(round(job.count * free_share), len(middle)), job.count)
    sites = np.empty((0, 2))
    if count:
        sites = spread_sites(replace(job, region=Region.of_polygons(middle), amount=Count(count)))

    samples = flat.resample(pitch / _SAMPLES_PER_PITCH)
    starts, steps = samples.points[samples.heads], np.diff(samples.points, axis=0)[samples.heads]
    arms = bezier.to_left(bezier.units(steps))[:, None] * (reach * _DEPTH_SHARES)[:, None]
    behind = shapely.points(starts[:, None] + _CLEARANCE * arms)
    fits = shapely.distance(lines, behind) > 0.8 * _CLEARANCE * reach * _DEPTH_SHARES
    places = starts[:, None] + arms
    fits &= shapely.contains_xy(area.intersection(band), places[..., 0], places[..., 1])
    places = places[np.arange(len(places)), fits.argmax(axis=1)][fits.any(axis=1)]
    wanted = min(job.count - len(sites), len(places))
    sites = np.concatenate([sites, places[((np.arange(wanted) + 0.5) / wanted * len(places)).astype(np.int64)]])

    parts = shapely.get_parts(area)
    bare = parts[~shapely.intersects(parts, shapely.multipoints(sites))]
    return np.concatenate([sites, shapely.get_coordinates(shapely.point_on_surface(bare))])
