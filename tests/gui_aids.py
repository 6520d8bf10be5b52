"""What the window's tests do with the mouse and the keyboard."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QStyle, QStyleOptionButton

LEFT, RIGHT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.NoButton
NO_KEYS, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
CONTROL, ALT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier


def type_in(field, text):
    field.setFocus()
    QTest.keyClick(field, Qt.Key.Key_A, CONTROL)
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def pick(qtbot, combo, text):
    combo.showPopup()
    combo.view().setCurrentIndex(combo.model().index(combo.findText(text), 0))
    qtbot.keyClick(combo.view(), Qt.Key.Key_Return)


def tick(qtbot, box):
    option = QStyleOptionButton()
    option.initFrom(box)
    qtbot.mouseClick(
        box, LEFT, pos=box.style().subElementRect(QStyle.SubElement.SE_CheckBoxIndicator, option, box).center()
    )


def drop(window, what, x=50, y=50):
    """Drop a file or some MIME data on the canvas, at a place in mm."""
    data = what
    if isinstance(what, Path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(what)])
    on_canvas = window.canvas.viewportTransform().map(QPointF(x, y))
    position, copy = window.canvas.viewport().mapTo(window, on_canvas), Qt.DropAction.CopyAction
    QApplication.sendEvent(window, QDragEnterEvent(position.toPoint(), copy, data, LEFT, NO_KEYS))
    QApplication.sendEvent(window, QDropEvent(position, copy, data, LEFT, NO_KEYS))
