"""Dividing a region into zones along the guide lines. No style, setting or seed has a say in it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry.cells import centres_of, grid_of, rasterize
from jigsawstudio.model.assembly import remove_dangling_seams, remove_seams
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import NOTHING, Seams
from jigsawstudio.pictures.segmentation.edges import LEAST_ZONE, Density, Steering, find_guide_lines
from jigsawstudio.pictures.segmentation.sampling import brushed_area
from jigsawstudio.pictures.size_map import size_field
from jigsawstudio.styles.contract import SizeField

_CELLS = 20_000  # for averaging the density


class Plan(NamedTuple):
    """A cut with one piece for each zone, how many pieces each has room for, and which are kept whole."""

    cut: Cut
    shares: np.ndarray
    kept: np.ndarray


@lru_cache(4)
def plan_zones(steering: Steering, region: Region, count: int, varies_size: bool) -> Plan:
    """A zone that is too small for a piece is merged into a neighbour."""
    field = size_field(steering.guides, steering.picture, steering.bounds) if varies_size else None
    density, whole = _density(region, count, field), brushed_area(steering.guides.keep_whole, steering.bounds)
    cut = remove_dangling_seams(region.divide(Seams.of(find_guide_lines(steering, region, density))))
    while True:
        zones = cut.polygons()
        shares = cut.areas * _mean_densities(zones, cut, density)
        kept = (cut.pieces["kind"] == PieceKind.PIECE) & shapely.intersects(zones, whole)
        crumbs = np.flatnonzero((shares < LEAST_ZONE) & ~kept).tolist()
        seams = [seam for crumb in crumbs if (seam := longest_inner_seam(cut, crumb)) != NOTHING]
        if not seams:
            return Plan(cut, shares, kept)
        cut = remove_dangling_seams(remove_seams(cut, seams))


def longest_inner_seam(cut: Cut, piece: int) -> int:
    seams = cut.seams_of([piece])
    seams = seams[cut.seams.inner[seams]]
    return int(seams[cut.chains.lengths[seams].argmax()]) if len(seams) else NOTHING


def _density(region: Region, count: int, field: SizeField | None) -> Density:
    def relative(points: np.ndarray) -> np.ndarray:
        flat = points.reshape(-1, 2)
        return (field(flat) ** -2.0 if field else np.ones(len(flat))).reshape(points.shape[:-1])

    grid = grid_of(region.bounds, _CELLS)
    samples = relative(centres_of(grid)[rasterize(grid, region.area)])
    scale = count / region.area.area / (samples.mean() if len(samples) else 1)
    return lambda points: scale * relative(points)


def _mean_densities(zones: np.ndarray, cut: Cut, density: Density) -> np.ndarray:
    grid = grid_of(cut.bounds, _CELLS)
    painted = cut.painted(grid)
    # One more sample each, for those that fall between cells.
    zone = np.concatenate([painted[painted != NOTHING], np.arange(len(zones))])
    spots = [centres_of(grid)[painted != NOTHING], shapely.get_coordinates(shapely.point_on_surface(zones))]
    return np.bincount(zone, density(np.concatenate(spots))) / np.bincount(zone)
