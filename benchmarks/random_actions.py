"""Random use of the real window: python benchmarks/random_actions.py [--actions 20000] [--seed 1]

Actions, tools and controls are found in the window itself, so a new feature is covered with no change here. The
choices follow from the seed, but the workers' timing does not, so two runs drift apart. The run is made in a child
process, and fails on a crash, on any traceback, or above the memory target. The last actions before each failure are
printed.
"""

import argparse
import faulthandler
import math
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter, deque
from pathlib import Path

import numpy as np
import shiboken6
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QDesktopServices, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsView,
    QInputDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QWidget,
)

from jigsawstudio.gui.app import launch, start_application
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.puzzle import FaultsRemain
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.regions.whimsies.library.drawn import library_path
from jigsawstudio.regions.whimsies.motifs import library_names
from jigsawstudio.writers.exporting import export_files

MOST_MEGABYTES = 800
SMALL = Design(size=(160.0, 120.0), pieces=12)
MOST_PIECES, LONGEST_SIDE = 60, 400
"""A design that asks for more is made small again at once, so that the time goes into actions and not into cuts."""
PATIENCE_SECONDS = 0.5
TEXTS = ("", "0", "1", "2,5", "0.3", "7", "12", "30", "4x3", "150x100", "5in", "-3", "1e9", "auto", "Ava", "<b>&é")
Key, Modifier, Button = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton
KEYS = (
    *(Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Escape, Key.Key_Return, Key.Key_Delete),
    *(Key.Key_BracketLeft, Key.Key_BracketRight, Key.Key_Less, Key.Key_Greater, Key.Key_Space, Key.Key_Tab),
)
MODIFIERS = (*[Modifier.NoModifier] * 5, Modifier.ShiftModifier, Modifier.ControlModifier, Modifier.AltModifier)
CONTROLS = (QAbstractButton, QSlider, QComboBox, QLineEdit, QAbstractItemView)


class User:
    """Each move is a generator, and the event loop runs at each of its yields."""

    def __init__(self, window, seed, folder):
        self.window, self.studio, self.random, self.folder = window, window.studio, random.Random(seed), folder
        self.recent, self.kinds, self.failures = deque(maxlen=12), Counter(), Counter()
        self.moves = {
            self.trigger_action: 22,
            self.work_control: 28,
            self.pick_tool: 6,
            self.drag: 16,
            self.click: 10,
            self.press_key: 7,
            self.scroll: 3,
            self.use_context_menu: 3,
            self.wait_for_work: 5,
        }

    def act(self, count):
        for number in range(1, count + 1):
            (move,) = self.random.choices(list(self.moves), self.moves.values())
            self.kinds[move.__name__] += 1
            yield from move()
            yield from self.keep_small()
            if number % 500 == 0:
                print(f"{number:,} actions, {peak_megabytes():.0f} MB at most, {time.process_time():.0f} s", flush=True)

    def note(self, text):
        self.recent.append(text)
        (self.folder / "recent.txt").write_text("\n".join(self.recent), "utf-8")

    def fail(self, error):
        text = "".join(traceback.format_exception(error)[-6:])
        if not self.failures[text]:
            print("AFTER", *self.recent, text, sep="\n  ", flush=True)
        self.failures[text] += 1

    def fail_if_unexpected(self, error):
        if not isinstance(error, InputError | FaultsRemain):
            self.fail(error)

    @property
    def top(self):
        return QApplication.activeModalWidget() or self.window

    def find(self, kinds):
        widgets = self.top.findChildren(QWidget)
        return [widget for widget in widgets if isinstance(widget, kinds) and widget.isVisible() and widget.isEnabled()]

    def surface(self):
        """The canvas, or what takes its place, or now and then any widget with its own mouse handling."""
        views = [view.viewport() for view in self.find(QGraphicsView)]
        if views and self.random.random() < 0.9:
            return self.random.choice(views)
        drawn = [w for w in self.find(QWidget) if "mousePressEvent" in vars(type(w)) and is_ours(w)]
        return self.random.choice([w for w in drawn if not isinstance(w, QGraphicsView)] + views or [self.top])

    def point_in(self, widget):
        return QPointF(self.random.uniform(0, widget.width()), self.random.uniform(0, widget.height()))

    def trigger_action(self):
        if self.top is not self.window or not self.studio.workspace.in_studio:
            yield from self.work_control()  # menus are out of reach
            return
        ids = [id for id in self.studio.actions.rows if id != "quit" and self.studio.actions[id].isEnabled()]
        id = self.random.choice(ids)
        self.note(f"action {id}")
        self.studio.actions[id].trigger()
        yield
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible() and not dialog.isModal():
                dialog.close()

    def pick_tool(self):
        action = self.studio.actions[f"tool-{self.random.choice(list(self.studio.workspace.tools))}"]
        if self.top is self.window and self.studio.workspace.in_studio:
            self.note(action.objectName())
            action.trigger()
        yield from self.drag()

    def work_control(self):
        control = self.random.choice(self.find(CONTROLS))
        self.note(f"{type(control).__name__} {control.accessibleName() or getattr(control, 'text', str)()}")
        control.setFocus()
        if isinstance(control, QLineEdit):
            control.selectAll()
            control.insert(self.random.choice(TEXTS))
            QTest.keyClick(control, Key.Key_Return)
        elif isinstance(control, QComboBox):
            QTest.keyClick(control, self.random.choice((Key.Key_Up, Key.Key_Down, Key.Key_Down, Key.Key_End)))
        elif isinstance(control, QSlider):
            yield from self.drag(control)
        elif isinstance(control, QAbstractItemView):
            QTest.mouseClick(control.viewport(), Button.LeftButton, pos=self.point_in(control.viewport()).toPoint())
        else:
            control.click()
        yield

    def drag(self, widget=None):
        widget, held = widget or self.surface(), self.random.choice(MODIFIERS)
        at, stride = self.point_in(widget), self.random.choice((4, 20, 90))
        self.note(f"drag from {at.toTuple()} in {type(widget.parentWidget()).__name__}")
        widget.setFocus()
        send_mouse(widget, QEvent.Type.MouseMove, at, Button.NoButton, Button.NoButton, held)
        send_mouse(widget, QEvent.Type.MouseButtonPress, at, Button.LeftButton, Button.LeftButton, held)
        for _ in range(self.random.randint(1, 3)):
            at += QPointF(self.random.gauss(0, stride), self.random.gauss(0, stride))
            send_mouse(widget, QEvent.Type.MouseMove, at, Button.NoButton, Button.LeftButton, held)
            yield
        if self.random.random() < 0.1:
            yield from self.random.choice((self.press_key, self.trigger_action))()
        send_mouse(widget, QEvent.Type.MouseButtonRelease, at, Button.LeftButton, Button.NoButton, held)
        yield

    def click(self):
        widget, held = self.surface(), self.random.choice(MODIFIERS)
        at = self.point_in(widget)
        self.note(f"click at {at.toTuple()}")
        widget.setFocus()
        for press in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)[: self.random.choice((1, 1, 2))]:
            send_mouse(widget, press, at, Button.LeftButton, Button.LeftButton, held)
            send_mouse(widget, QEvent.Type.MouseButtonRelease, at, Button.LeftButton, Button.NoButton, held)
        yield

    def press_key(self):
        key = self.random.choice(KEYS)
        self.note(key.name)
        QTest.keyClick(self.top.focusWidget() or self.top, key, self.random.choice(MODIFIERS))
        yield

    def scroll(self):
        widget, notches = self.surface(), QPoint(0, 120 * self.random.choice((-3, -1, 1, 2)))
        at, phase = self.point_in(widget), Qt.ScrollPhase.NoScrollPhase
        self.note("scroll")
        event = QWheelEvent(at, at, QPoint(), notches, Button.NoButton, Modifier.NoModifier, phase, False)
        QApplication.sendEvent(widget, event)
        yield

    def use_context_menu(self):
        widget = self.surface()
        at = self.point_in(widget).toPoint()
        QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at)))
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            action = self.random.choice([action for action in menu.actions() if action.text()])
            self.note(f"context menu {action.text()}")
            menu.close()
            action.trigger()
        yield

    def wait_for_work(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.studio.tasks.busy and time.monotonic() < deadline:
            time.sleep(0.005)
            yield

    def keep_small(self):
        document = self.studio.document
        design, cut = document.design, document.puzzle.cut
        asked_side = np.max(design.size or max(cut.size) * design.outline.scale / document.puzzle.design.outline.scale)
        asked_pieces = math.prod(design.grid) if design.grid else design.pieces
        if design.piece_size:
            asked_pieces = (asked_side / design.piece_size) ** 2
        if document.style and (asked_side > LONGEST_SIDE or asked_pieces > MOST_PIECES):
            small = design.but(size=SMALL.size, pieces=SMALL.pieces, grid=None, piece_size=None)
            document.change_design("Make it small", small)
            yield

    def answer_dialogs(self):
        """Qt's own dialogs would wait for a person. Files come from, and go to, the run's folder only."""

        def choose_input(_parent, _title, _folder, name_filter):
            suited = [path for path in sorted((self.folder / "in").iterdir()) if f"*{path.suffix}" in name_filter]
            return str(self.random.choice(["", *suited])), ""

        def choose_output(_parent, _title, name, _filter):
            return str(self.folder / "out" / Path(name).name), ""

        QFileDialog.getOpenFileName, QFileDialog.getSaveFileName = choose_input, choose_output
        QFileDialog.getExistingDirectory = lambda *_: str(self.folder / "out")
        QMessageBox.exec = lambda box: self.random.choice(box.buttons()).click()
        QMessageBox.about = QDesktopServices.openUrl = lambda *_: None
        QInputDialog.getText = lambda *_: (self.random.choice(TEXTS), self.random.random() < 0.7)


def close_popups():
    while popup := QApplication.activePopupWidget():
        popup.close()


def is_ours(widget):
    return type(widget).__module__.startswith("jigsawstudio")


def send_mouse(widget, kind, at, button, held, modifiers):
    if shiboken6.isValid(widget):
        QApplication.sendEvent(widget, QMouseEvent(kind, at, widget.mapToGlobal(at), button, held, modifiers))


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def write_inputs(folder):
    for name in ("in", "out"):
        (folder / name).mkdir()
    export_files(generate(SMALL), [folder / "in" / f"small{suffix}" for suffix in (".jigsaw", ".svg", ".dxf")])
    (folder / "in" / "photo.jpg").write_bytes(gallery_asset("koi").data)
    (folder / "in" / "figure.svg").write_bytes(library_path(library_names()[0]).read_bytes())
    (folder / "in" / "damaged.png").write_bytes(b"not a picture")
    (folder / "in" / "orders.csv").write_text("name,pieces\nAnn,12\nBo,many\n")


def run(count, seed, folder):
    faulthandler.enable()
    write_inputs(folder)
    application = start_application()
    window = launch(application, folder / "in" / "small.jigsaw")
    user = User(window, seed, folder)
    user.answer_dialogs()
    sys.excepthook = lambda _kind, error, _traceback: user.fail(error)
    window.studio.notifier.complained.connect(user.fail_if_unexpected)
    steps = user.act(count)
    clock = timer(window, 0, lambda: next(steps, True) and application.exit(), repeat=True)
    clock.start()
    timer(window, 50, close_popups, repeat=True).start()  # a button's menu has an event loop of its own
    application.exec()
    window.shut_down()
    done, tracebacks = user.kinds.total(), user.failures.total()
    print(f"{done:,} actions, {tracebacks} tracebacks, peak {peak_megabytes():.0f} MB (target {MOST_MEGABYTES})")
    return int(done < count or tracebacks > 0 or peak_megabytes() > MOST_MEGABYTES)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--child", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        return run(options.actions, options.seed, options.child)
    with tempfile.TemporaryDirectory() as folder:
        own = {"JIGSAWSTUDIO_HOME": f"{folder}/home", "HF_HUB_OFFLINE": "1"}
        environment = {"QT_QPA_PLATFORM": "offscreen"} | dict(os.environ) | own
        status = subprocess.run([sys.executable, *sys.argv, "--child", folder], env=environment).returncode
        if status not in (0, 1):
            print(f"CRASH with status {status}, after:", (Path(folder) / "recent.txt").read_text("utf-8"), sep="\n")
        return int(status != 0)


if __name__ == "__main__":
    sys.exit(main())
