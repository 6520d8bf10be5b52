"""A small vocabulary for painting with Qt."""

from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QLinearGradient, QPainter, QPainterPath, QPen, QRadialGradient
from scipy.interpolate import CubicSpline

PIXELS_PER_UNIT = 2.4


def mix(first, second, share):
    channels = np.array([QColor(first).getRgbF(), QColor(second).getRgbF()])
    return QColor.fromRgbF(*(channels[0] + np.clip(share, 0, 1) * (channels[1] - channels[0])))


def faint(colour, opacity):
    colour = QColor(colour)
    colour.setAlphaF(float(np.clip(opacity, 0, 1)))
    return colour


def _with_stops(gradient, colours):
    for place, colour in zip(np.linspace(0, 1, len(colours)), colours, strict=True):
        gradient.setColorAt(place, QColor(colour))
    return gradient


def linear(start, stop, *colours):
    return _with_stops(QLinearGradient(*start, *stop), colours)


def downward(top, bottom, *colours):
    return linear((0, top), (0, bottom), *colours)


def radial(centre, radius, *colours):
    return _with_stops(QRadialGradient(*centre, radius), colours)


def smooth(points, closed=False, steps=12):
    """A curve through the points."""
    points = np.array([*points, points[0]] if closed else points, float)
    spline = CubicSpline(np.arange(len(points)), points, bc_type="periodic" if closed else "natural")
    return spline(np.linspace(0, len(points) - 1, steps * len(points)))


def polar(radius, degrees):
    return np.stack([radius * np.cos(np.radians(degrees)), radius * np.sin(np.radians(degrees))], axis=-1)


def oval(x, y, across, down=None):
    return polar(1, np.arange(0, 360, 4)) * (across, down or across) + (x, y)


def box(left, top, width, height):
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


def arch(x, bottom, width, height):
    return [
        (x + width / 2, bottom),
        (x - width / 2, bottom),
        *np.add(polar(width / 2, np.linspace(180, 360, 20)), (x, bottom - height + width / 2)),
    ]


def petal(length, width, belly=0.5):
    """Pointed at both ends, from the origin along x, and widest at `belly`."""
    t = np.linspace(0, 1, 40)
    side = np.stack([length * t, width / 2 * np.sin(np.pi * t ** (np.log(0.5) / np.log(belly))) ** 0.85], axis=1)
    return np.concatenate([side, side[::-1] * (1, -1)])


def under(line, bottom):
    return [*line, (line[-1][0], bottom), (line[0][0], bottom)]


def _path(points):
    path = QPainterPath()
    path.addPolygon([QPointF(x, y) for x, y in np.asarray(points, float).tolist()])
    return path


class Brush:
    def __init__(self, width, height, seed):
        self.image = QImage(round(width * PIXELS_PER_UNIT), round(height * PIXELS_PER_UNIT), QImage.Format_RGB32)
        self.painter = QPainter(self.image)
        self.painter.setRenderHints(QPainter.Antialiasing | QPainter.SmoothPixmapTransform)
        self.painter.scale(PIXELS_PER_UNIT, PIXELS_PER_UNIT)
        self.chance = np.random.default_rng(seed)
        self.any = self.chance.uniform

    def pick(self, options):
        return options[self.chance.integers(len(options))]

    def fill(self, points, paint):
        self.painter.fillPath(_path(points), QBrush(QColor(paint) if isinstance(paint, str) else paint))

    def dot(self, x, y, radius, paint):
        self.fill(oval(x, y, radius), paint)

    def line(self, points, colour, width):
        self.painter.strokePath(_path(points), QPen(QColor(colour), width, Qt.SolidLine, Qt.RoundCap, Qt.RoundJoin))

    @contextmanager
    def at(self, x, y, angle=0, scale=1):
        self.painter.save()
        self.painter.translate(x, y)
        self.painter.rotate(angle)
        self.painter.scale(*np.broadcast_to(scale, 2).tolist())
        yield
        self.painter.restore()

    @contextmanager
    def inside(self, points):
        with self.at(0, 0):
            self.painter.setClipPath(_path(points), Qt.IntersectClip)
            yield

    def reflect(self, shore, opacity, sway):
        """Mirror all that is painted above `shore` into rippling water below it."""
        scene, line = self.image.copy(), round(shore * PIXELS_PER_UNIT)
        depth = np.arange(min(line, self.image.height() - line))
        wave = np.sin(depth**0.72 * 1.1) + 0.6 * np.sin(depth**0.72 * 0.43 + 1)
        with self.at(0, 0, scale=1 / PIXELS_PER_UNIT):
            self.painter.setOpacity(opacity)
            for row, shift in enumerate(wave * sway * (0.3 + depth / 300)):
                self.painter.drawImage(QPointF(shift, line + row), scene.copy(0, line - 1 - row, scene.width(), 1))
