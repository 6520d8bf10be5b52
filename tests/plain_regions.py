import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import SeamKind, Seams


def region_from(area):
    """The region with the straight sides of a shapely polygon or multipolygon."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
    kinds = np.where(shapely.is_ccw(rings), SeamKind.OUTLINE, SeamKind.HOLE)
    return Region(Seams.of([bezier.polyline(shapely.get_coordinates(ring)) for ring in rings], kind=kinds))
