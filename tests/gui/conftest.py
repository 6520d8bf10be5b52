import gc

import pytest
from gui_aids import LEFT, NO_BUTTON, NO_KEYS
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from jigsawstudio.gui.assembly import build_window
from jigsawstudio.model.design import Design
from jigsawstudio.pipeline.generation import generate


@pytest.fixture(scope="session")
def small_puzzle():
    return generate(Design(size=(160.0, 120.0), grid=(4, 3)))


@pytest.fixture
def answers(monkeypatch):
    """The buttons to press in the coming questions. Once they run out, the default button is pressed."""
    texts = []

    def answer(box):
        wanted = texts.pop(0) if texts else None
        named = [button for button in box.buttons() if button.text().replace("&", "") == wanted]
        (named[0] if wanted else box.defaultButton()).click()

    monkeypatch.setattr(QMessageBox, "exec", answer)
    return texts


@pytest.fixture
def choose_file(monkeypatch):
    """Call it with the path that the next file dialog returns. Any other dialog is cancelled."""
    paths = []
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_, **__: (str(paths.pop(0)) if paths else "", ""))
    return paths.append


@pytest.fixture
def open_window(qtbot, answers, choose_file, small_puzzle):
    """Opens a window with every feature, on a 4 x 3 puzzle of 160 x 120 mm unless given another."""
    windows = []

    def open_one(puzzle=None):
        window = build_window(puzzle or small_puzzle)
        windows.append(window)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        window.canvas.setFocus()
        return window

    # As in the running studio, no worker's thread may be the one to collect a Qt object.
    gc.disable()
    yield open_one
    for window in windows:
        window.shut_down()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)
    gc.enable()


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def settle(qtbot, window):
    """Waits until every worker is idle and the whole cut is on the canvas."""

    def idle():
        return window.canvas.lines.complete and not window.studio.tasks.busy and not window.document.busy

    return lambda: qtbot.waitUntil(idle, timeout=180_000)


class Mouse:
    """Mouse events on the canvas, at places in mm."""

    def __init__(self, canvas):
        self.canvas = canvas
        self.held = NO_BUTTON

    def send(self, kind, x, y, button, modifiers):
        viewport = self.canvas.viewport()
        position = self.canvas.viewportTransform().map(QPointF(x, y))
        event = QMouseEvent(kind, position, viewport.mapToGlobal(position), button, self.held, modifiers)
        QApplication.sendEvent(viewport, event)

    def press(self, x, y, modifiers=NO_KEYS):
        self.held = LEFT
        self.send(QEvent.Type.MouseButtonPress, x, y, LEFT, modifiers)

    def move(self, x, y, modifiers=NO_KEYS):
        self.send(QEvent.Type.MouseMove, x, y, NO_BUTTON, modifiers)

    def release(self, x, y, modifiers=NO_KEYS):
        self.held = NO_BUTTON
        self.send(QEvent.Type.MouseButtonRelease, x, y, LEFT, modifiers)

    def click(self, x, y, modifiers=NO_KEYS):
        self.drag((x, y), modifiers=modifiers)

    def double_click(self, x, y, modifiers=NO_KEYS):
        self.click(x, y, modifiers)
        self.held = LEFT
        self.send(QEvent.Type.MouseButtonDblClick, x, y, LEFT, modifiers)
        self.release(x, y, modifiers)

    def drag(self, *places, modifiers=NO_KEYS):
        self.move(*places[0], modifiers)
        self.press(*places[0], modifiers)
        for place in places[1:]:
            self.move(*place, modifiers)
        self.release(*places[-1], modifiers)


@pytest.fixture
def mouse(window):
    return Mouse(window.canvas)
