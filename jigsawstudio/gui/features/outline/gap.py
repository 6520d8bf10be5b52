"""Shows where a file's outline is open."""

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.canvas.paths import path_of, pen
from jigsawstudio.gui.widgets.controls import label, row
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.gui.widgets.wording import sentence
from jigsawstudio.model.errors import InputError

_CLOSE_UP = 12


class GapDialog(QDialog):
    def __init__(self, parent: QWidget, error: InputError, lines: Chains) -> None:
        super().__init__(parent)
        self.setWindowTitle("The outline is not closed")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.place = QPointF(*error.place or (0, 0))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(row(_View(lines, self.place, 1), _View(lines, self.place, _CLOSE_UP)), 1)
        layout.addWidget(label(f"{sentence(str(error))}.", wrap=True))
        layout.addWidget(buttons)


class _View(QWidget):
    def __init__(self, lines: Chains, place: QPointF, zoom: float) -> None:
        super().__init__()
        self._path, self._place, self._zoom = path_of(lines), place, zoom
        self.setMinimumSize(320, 300)

    def paintEvent(self, event: QPaintEvent) -> None:
        box, view = self._path.boundingRect(), QRectF(self.rect()).marginsRemoved(QMarginsF(24, 24, 24, 24))
        scale = self._zoom / max(box.width() / view.width(), box.height() / view.height())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), colors().board)
            painter.translate(view.center())
            painter.scale(scale, scale)
            painter.translate(-(box.center() if self._zoom == 1 else self._place))
            painter.strokePath(self._path, pen(colors().ink))
            painter.setPen(pen(colors().fault, 2))
            radius = (14 if self._zoom == 1 else 60) / scale
            painter.drawEllipse(self._place, radius, radius)
