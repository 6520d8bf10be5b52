"""A grid of the library's figures, to click or drag."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from jigsawstudio.gui.canvas.paths import path_of
from jigsawstudio.gui.tasks.queue import TaskQueue
from jigsawstudio.gui.widgets.keys import ENTER
from jigsawstudio.model.errors import InputError
from jigsawstudio.regions.whimsies.figure import Motif
from jigsawstudio.regions.whimsies.library.entry import Entry, Source

WHIMSY_TYPE = "application/x-jigsaw-whimsy"
_CELL, _ICON, _ROWS = 46, 40, 4
_BATCH = 12
"""How many figures are read before the next are shown."""
_WOOD, _LINES = QColor("#c99a5b"), QColor("#5b3a1a")
_REMARKS = {
    Source.GENERATED: "a new one each time",
    Source.ICON: "from an icon font",
    Source.GLYPH: "from an installed font",
    Source.USER: "your own",
}


class Shelf(QListWidget):
    """Only the figures that are in sight are read, on a worker, so a list of any length opens at once."""

    picked = Signal(str)

    def __init__(self, queue: TaskQueue) -> None:
        super().__init__()
        self._queue = queue
        self.entries: list[Entry] = []
        self._icons: dict[str, QIcon] = {}
        self._pictured_rows: set[int] = set()
        self.setAccessibleName("Whimsy library")
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setDragDropMode(QListWidget.DragDropMode.DragOnly)
        self.setUniformItemSizes(True)
        self.setIconSize(QSize(_ICON, _ICON))
        self.setGridSize(QSize(_CELL, _CELL))
        self.setFixedHeight(_ROWS * _CELL + _CELL // 2)  # half a row shows that there is more
        self.itemClicked.connect(lambda item: self.picked.emit(self._name_of(item)))

    def show_entries(self, entries: list[Entry]) -> None:
        self._queue.cancel()
        self.clear()
        self.entries, self._pictured_rows = entries, set()
        self.addItems([""] * len(entries))
        if entries:
            self.item(len(entries) - 1).setSizeHint(self.gridSize())  # Qt takes the uniform size from the last
        self.scrollToTop()

    def forget_pictures(self) -> None:
        """For when a name may have come to mean another figure."""
        self._icons.clear()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self._picture_rows_in_sight()

    def mimeData(self, items: Sequence[QListWidgetItem]) -> QMimeData:
        data = QMimeData()
        data.setData(WHIMSY_TYPE, self._name_of(items[0]).encode())
        return data

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_Space) and self.currentItem():
            self.picked.emit(self._name_of(self.currentItem()))
        else:
            super().keyPressEvent(event)

    def _name_of(self, item: QListWidgetItem) -> str:
        return self.entries[self.row(item)].name

    def _picture_rows_in_sight(self) -> None:
        if self._queue.busy:
            return
        unread = []
        for row in self._find_rows_in_sight():
            if self.entries[row].name not in self._icons:
                unread.append(self.entries[row])
            elif row not in self._pictured_rows:
                self._picture_row(row)
        if batch := unread[:_BATCH]:
            self._queue.submit(lambda _: [_read(entry) for entry in batch], partial(self._keep_pictures, batch))

    def _find_rows_in_sight(self) -> range:
        def top_of(row: int) -> int:
            return self.visualItemRect(self.item(row)).top()

        rows = range(self.count())
        return rows[bisect_left(rows, -_CELL, key=top_of) : bisect_left(rows, self.viewport().height(), key=top_of)]

    def _keep_pictures(self, entries: list[Entry], motifs: list[Motif | None]) -> None:
        for entry, motif in zip(entries, motifs, strict=True):
            self._icons[entry.name] = _draw_icon(motif, self.devicePixelRatioF()) if motif else QIcon()
        self._picture_rows_in_sight()

    def _picture_row(self, row: int) -> None:
        entry, item = self.entries[row], self.item(row)
        self._pictured_rows.add(row)
        item.setIcon(self._icons[entry.name])
        item.setData(Qt.ItemDataRole.AccessibleTextRole, entry.title)
        item.setToolTip(f"{entry.title} ({_REMARKS[entry.source]})" if entry.source in _REMARKS else entry.title)


def _read(entry: Entry) -> Motif | None:
    try:
        return entry.motif()
    except InputError:  # its cell stays empty, and a click on it says why
        return None


def _draw_icon(motif: Motif, pixel_ratio: float) -> QIcon:
    side = round(_ICON * pixel_ratio)
    picture = QPixmap(side, side)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(side - 2, side - 2)
        painter.fillPath(path_of(motif.loop, closed=True), _WOOD)
        painter.strokePath(path_of(motif.engravings), QPen(_LINES, 0.5 / _ICON))
    picture.setDevicePixelRatio(pixel_ratio)
    return QIcon(picture)
