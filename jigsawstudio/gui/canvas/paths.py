"""From arrays of curves to Qt's paths."""

import numpy as np
import shapely
from numpy.typing import ArrayLike
from PySide6.QtCore import QByteArray, QDataStream, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from jigsawstudio.geometry import halfedge, ragged
from jigsawstudio.geometry.arrays import Box
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.progress import Progress, silent

_ELEMENT = np.dtype([("kind", ">i4"), ("point", ">f8", 2)])
_MOVE, _LINE, _CURVE, _CURVE_DATA = 0, 1, 2, 3
_THIN_CURVES_AT_ONCE, _WIDE_CURVES_AT_ONCE = 2000, 40
"""Qt holds the GIL while it strokes a path. With a wide pen, the time grows faster than the path's length."""


def path_of(chains: Chains, closed: bool = False) -> QPainterPath:
    """Fills by the odd-even rule."""
    if not len(chains):
        return QPainterPath()
    moves = 3 * chains.starts[:-1] + np.arange(len(chains))
    heads = 3 * np.arange(len(chains.curves)) + ragged.owners(chains.starts) + 1
    kinds = np.full(heads[-1] + 3, _CURVE_DATA)
    kinds[moves], kinds[heads] = _MOVE, _CURVE
    points = np.empty((len(kinds), 2))
    points[moves] = chains.curves[chains.starts[:-1], 0]
    points[heads[:, None] + np.arange(3)] = chains.curves[:, 1:]
    path = _stream_path(kinds, points)
    if closed:
        path.closeSubpath()
    return path


def _stream_path(kinds: np.ndarray, points: np.ndarray) -> QPainterPath:
    """Built through Qt's stream format, which takes no Python call per element."""
    elements = np.empty(len(kinds), _ELEMENT)
    elements["kind"], elements["point"] = kinds, points
    last_move = np.flatnonzero(kinds == _MOVE)[-1]
    head, tail = np.array([len(elements)], ">i4"), np.array([last_move, 0], ">i4")
    data, path = QByteArray(head.tobytes() + elements.tobytes() + tail.tobytes()), QPainterPath()
    QDataStream(data) >> path
    return path


def pieces_path(cut: Cut, pieces: ArrayLike | None = None) -> QPainterPath:
    return path_of(cut.outlines(pieces)[0], closed=True)


def board_path(cut: Cut) -> QPainterPath:
    """All the material inside the outline, without its holes."""
    return path_of(loops_of(cut.chains.take(cut.seams.on_boundary)), closed=True)


def polyline_path(*lines: ArrayLike) -> QPainterPath:
    arrays = [np.asarray(line, float) for line in lines]
    if not arrays:
        return QPainterPath()
    kinds = np.concatenate([np.where(np.arange(len(points)), _LINE, _MOVE) for points in arrays])
    return _stream_path(kinds, np.concatenate(arrays))


def area_path(area: shapely.Geometry) -> QPainterPath:
    return polyline_path(*(ring.coords for ring in shapely.get_rings(shapely.get_parts(area))))


def draw_seams(painter: QPainter, cut: Cut, seams: np.ndarray, progress: Progress = silent) -> None:
    """A few at a time, so that a worker never holds the GIL for long."""
    if not len(seams):
        return
    chains = cut.chains.take(seams)
    at_once = _WIDE_CURVES_AT_ONCE if painter.pen().widthF() > 1 else _THIN_CURVES_AT_ONCE
    batch_of = chains.starts[:-1] // at_once
    for batch in np.split(np.arange(len(chains)), np.flatnonzero(np.diff(batch_of)) + 1):
        progress("Drawing", batch[0] / len(chains))
        painter.drawPath(path_of(chains.take(batch)))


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
