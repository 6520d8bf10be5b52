"""From arrays of curves to Qt's paths."""

import numpy as np
import shapely
from numpy.typing import ArrayLike
from PySide6.QtCore import QByteArray, QDataStream, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from jigsawstudio.geometry import halfedge, ragged
from jigsawstudio.geometry.arrays import Box
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.progress import Progress, silent

_ELEMENT = np.dtype([("kind", ">i4"), ("point", ">f8", 2)])
_MOVE, _CURVE, _CURVE_DATA = 0, 2, 3
_SEAMS_PER_PATH = 200


def path_of(chains: Chains, closed: bool = False) -> QPainterPath:
    """Built through Qt's stream format, which takes no Python call per curve. Fills by the odd-even rule."""
    path = QPainterPath()
    if not len(chains):
        return path
    moves = 3 * chains.starts[:-1] + np.arange(len(chains))
    heads = 3 * np.arange(len(chains.curves)) + ragged.owners(chains.starts) + 1
    elements = np.empty(heads[-1] + 3, _ELEMENT)
    elements["kind"] = _CURVE_DATA
    elements["kind"][moves], elements["kind"][heads] = _MOVE, _CURVE
    points = np.empty((len(elements), 2))
    points[moves] = chains.curves[chains.starts[:-1], 0]
    points[heads[:, None] + np.arange(3)] = chains.curves[:, 1:]
    elements["point"] = points
    head, tail = np.array([len(elements)], ">i4"), np.array([moves[-1], 0], ">i4")
    data = QByteArray(head.tobytes() + elements.tobytes() + tail.tobytes())
    QDataStream(data) >> path
    if closed:
        path.closeSubpath()
    return path


def pieces_path(cut: Cut, pieces: ArrayLike | None = None) -> QPainterPath:
    return path_of(cut.outlines(pieces)[0], closed=True)


def board_path(cut: Cut) -> QPainterPath:
    """All the material inside the outline, without its holes."""
    return path_of(loops_of(cut.chains.take(cut.seams.on_boundary)), closed=True)


def polyline_path(*lines: ArrayLike) -> QPainterPath:
    path = QPainterPath()
    for line in lines:
        path.addPolygon([QPointF(x, y) for x, y in np.asarray(line, float).tolist()])
    return path


def area_path(area: shapely.Geometry) -> QPainterPath:
    return polyline_path(*(ring.coords for ring in shapely.get_rings(shapely.get_parts(area))))


def draw_seams(painter: QPainter, cut: Cut, seams: np.ndarray, progress: Progress = silent) -> None:
    """A few at a time, so that a worker never holds the GIL for long."""
    for start in range(0, len(seams), _SEAMS_PER_PATH):
        progress("Drawing", start / len(seams))
        painter.drawPath(path_of(cut.chains.take(seams[start : start + _SEAMS_PER_PATH])))


def rect_of(bounds: Box) -> QRectF:
    left, top, right, bottom = bounds
    return QRectF(left, top, right - left, bottom - top)


def pen(color: QColor, width: float = 1) -> QPen:
    """As wide on screen at any zoom. Above one pixel, Qt draws long paths many times more slowly."""
    result = QPen(color, width, c=Qt.PenCapStyle.RoundCap if width > 1 else Qt.PenCapStyle.FlatCap)
    result.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    result.setCosmetic(True)
    return result


def loops_of(walls: Chains) -> Chains:
    """Chains that follow each other around closed loops, joined into those loops."""
    edges, starts = halfedge.trace_rings(walls, halfedge.junctions_of(walls)[1])
    index, starts = ragged.gather(starts, np.flatnonzero(halfedge.side_of(edges[starts[:-1]]) == 0))
    return halfedge.ring_chains(walls, edges[index], starts)
