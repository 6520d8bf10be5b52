"""The old home of `polylines_of`, until its last user has moved."""

from jigsawstudio.geometry.polygons import polylines_of

__all__ = ["polylines_of"]
