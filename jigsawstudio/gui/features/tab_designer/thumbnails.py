"""Small pictures of tabs."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.gui.canvas.annotation import StyledPath, paint_annotation
from jigsawstudio.gui.canvas.paths import path_of, pen
from jigsawstudio.gui.features.tab_designer.draft import Draft
from jigsawstudio.gui.widgets.theme import colors, tinted
from jigsawstudio.model.tab_shape import TabShape

_ICON_PIXELS = 72


def edge_strokes(chain: Curves, depth: float, width: float, beyond: float = 0) -> list[StyledPath]:
    """A tab on the unit edge with y up, and a strip of its piece under it, which goes on `beyond` both ends."""
    left, right = -beyond, 1 + beyond
    around = [(1, 0), (right, 0), (right, -depth), (left, -depth), (left, 0), (0, 0)]
    strip = np.concatenate([chain, bezier.polyline(around)])
    return [
        StyledPath(path_of(Chains.of([strip]), closed=True), fill=tinted(colors().pin, 0.13)),
        StyledPath(path_of(Chains.of([chain])), pen(colors().ink, width)),
    ]


def shape_title(name: str) -> str:
    return name[:1].upper() + name[1:]


def shape_icon(name: str, carried: Sequence[TabShape]) -> QIcon:
    pixmap = QPixmap(_ICON_PIXELS, _ICON_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    zoom = _ICON_PIXELS / 0.5
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(QTransform(zoom, 0, 0, -zoom, (_ICON_PIXELS - zoom) / 2, 0.76 * _ICON_PIXELS))
        painter.strokePath(path_of(Chains.of([Draft.of(name, carried).chain])), QPen(colors().text, 0.034))
    return QIcon(pixmap)


class SampleRow(QWidget):
    """Tabs side by side, each on its own edge from (0, 0) to (1, 0)."""

    def __init__(self) -> None:
        super().__init__()
        self.samples = NO_CHAINS
        self.setAccessibleName("Random samples")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_samples(self, samples: Chains) -> None:
        self.samples = samples
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(240, 38)

    def paintEvent(self, event: QPaintEvent) -> None:
        step = self.width() / max(len(self.samples), 1)
        zoom = min(0.94 * step, self.height() / 0.55)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, chain in enumerate(self.samples):
                painter.setTransform(
                    QTransform(zoom, 0, 0, -zoom, (index + 0.5) * step - zoom / 2, 0.7 * self.height())
                )
                paint_annotation(painter, edge_strokes(chain, 0.16, 1.2), ())
