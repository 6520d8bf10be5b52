"""The lines of one DXF entity as chains of cubics, in the coordinates of its block."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from ezdxf import const
from ezdxf import path as dxf_path

from jigsawstudio.geometry.chains import NO_CHAINS, Chains, Polylines
from jigsawstudio.readers.pen import Pen

LINE_KINDS = ("LINE", "ARC", "CIRCLE", "ELLIPSE", "LWPOLYLINE", "POLYLINE", "SPLINE")
FILLED_KINDS = ("HATCH", "MPOLYGON", "SOLID", "TRACE")

_CUBICS_PER_CIRCLE = 8
"""Keeps an arc within 0.01 mm of a circle 1 m across."""
_CUBICS_PER_SPAN = 12
"""For the same accuracy between two knots of a spline that cubics cannot match exactly."""
_INTERPOLATION = np.array([[6, 0, 0, 0], [-5, 18, -9, 2], [2, -9, 18, -5], [0, 0, 0, 6]]) / 6
"""From a cubic's points at t = 0, 1/3, 2/3 and 1 to its control points."""


def read_chains(entity: Any) -> Chains:
    """The lines of an entity of LINE_KINDS, or the boundary of one of FILLED_KINDS. Loops are exactly closed."""
    kind = entity.dxftype()
    if kind == "SPLINE":
        if entity.closed and not len(entity.control_points):
            return _interpolate_loop(np.array(entity.fit_points)[:, :2])
        return _convert_spline(entity.construction_tool())
    if kind in ("HATCH", "MPOLYGON"):
        return _convert_paths(dxf_path.from_hatch(entity))
    if kind == "POLYLINE" and not (entity.is_2d_polyline or entity.is_3d_polyline):
        return NO_CHAINS
    if kind == "POLYLINE":  # one that is fitted to a spline also holds the spline's frame, which is not drawn
        frame = const.VTX_SPLINE_FRAME_CONTROL_POINT
        entity.vertices[:] = [vertex for vertex in entity.vertices if not vertex.dxf.flags & frame] or entity.vertices
    # For a polyline's bulges, ezdxf's `segments` counts three to each cubic.
    segments = 3 * _CUBICS_PER_CIRCLE if "POLYLINE" in kind else _CUBICS_PER_CIRCLE
    return _convert_paths([dxf_path.make_path(entity, segments=segments)])


def _convert_paths(paths: Iterable[dxf_path.Path]) -> Chains:
    pen = Pen()
    for subpath in dxf_path.single_paths(paths):
        pen.move_to(complex(subpath.start.x, subpath.start.y))
        for command in subpath:
            end, *handles = (complex(point.x, point.y) for point in command)
            if len(handles) == 2:
                pen.cubic_to(handles[0], handles[1], end)
            elif handles:
                pen.quadratic_to(handles[0], end)
            else:
                pen.line_to(end)
        if pen.is_back_at_start():
            pen.close()
    return pen.chains()


def _convert_spline(spline: Any) -> Chains:
    """Exact for a B-spline of up to degree 3."""
    knots = np.unique(spline.knots()[spline.degree : spline.count + 1])
    cubics_per_span = _CUBICS_PER_SPAN if spline.is_rational or spline.degree > 3 else 1
    parameters = [t for span in pairwise(knots) for t in np.linspace(*span, 3 * cubics_per_span, endpoint=False)]
    if not parameters:
        return NO_CHAINS
    points = np.array([(point.x, point.y) for point in spline.points([*parameters, knots[-1]])])
    on_curves = points[np.arange(0, len(parameters), 3)[:, None] + np.arange(4)]
    curves = _INTERPOLATION @ on_curves
    curves[:, ::3] = on_curves[:, ::3]  # the ends, free of rounding
    return Chains.of([curves])


def _interpolate_loop(fit_points: np.ndarray) -> Chains:
    """The periodic cubic spline through the points, by chord length, as CAD programs draw a closed one."""
    from scipy.interpolate import CubicSpline

    points = fit_points[(fit_points != np.roll(fit_points, -1, axis=0)).any(axis=1)]
    if len(points) < 3:
        return NO_CHAINS
    points = np.concatenate([points, points[:1]])
    parameters = Polylines.of([points]).distances()
    tangents = CubicSpline(parameters, points, bc_type="periodic")(parameters, 1)
    thirds = np.diff(parameters)[:, None] / 3
    starts, ends = points[:-1], points[1:]
    return Chains.of([np.stack([starts, starts + thirds * tangents[:-1], ends - thirds * tangents[1:], ends], axis=1)])
