"""One drag step in a 2,000-piece puzzle, from the mouse event through the live check to the repainted canvas.

Run with `python benchmarks/editing.py`; add `--cpu` on a busy machine to count processor time instead.
"""

import os
import sys
import tempfile
import time

import numpy as np
from measuring import report
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from jigsawstudio.geometry import curves as bezier
from jigsawstudio.gui.edit.targets import Part
from jigsawstudio.gui.features import build_window
from jigsawstudio.model.design import Design
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pipeline.generation import generate

TARGET_MS = 16
STEPS = 120
SIZE = (1200.0, 800.0)
LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
clock = time.thread_time if "--cpu" in sys.argv else time.perf_counter


def send(canvas, kind, place, button=LEFT, held=LEFT):
    """Returns the milliseconds until the event is handled and painted."""
    position = canvas.viewportTransform().map(QPointF(*place))
    event = QMouseEvent(kind, position, position, button, held, Qt.KeyboardModifier.NoModifier)
    start = clock()
    QApplication.sendEvent(canvas.viewport(), event)
    for _ in range(2):  # the scene asks for a repaint in one pass, and gets it in the next
        QApplication.processEvents()
    return 1000 * (clock() - start)


def settle(window):
    while any(worker.busy for worker in window.workers) or not window.canvas.lines.complete:
        QApplication.processEvents()
        time.sleep(0.005)
    QApplication.processEvents()


def drag_steps(window, start):
    """Circle around the start, far enough to make faults come and go."""
    turns = np.linspace(0, 4 * np.pi, STEPS)
    radius = max(2.5, 4 * window.canvas.mm_per_pixel)
    path = start + radius * np.stack([np.cos(turns), np.sin(turns)], axis=1)
    send(window.canvas, QEvent.Type.MouseButtonPress, start)
    times = [send(window.canvas, QEvent.Type.MouseMove, place, NO_BUTTON) for place in path]
    send(window.canvas, QEvent.Type.MouseButtonRelease, path[-1], held=NO_BUTTON)
    name = window.document.history.undoText()
    window.document.history.undo()
    settle(window)
    return name, times


def places_to_drag(window, seam):
    """A point of the seam itself, and one grip of each kind that shows."""
    tool, chain = window.canvas.tool, window.document.puzzle.cut.chains[seam]
    tool.selection.select()
    yield bezier.point_at(chain, len(chain) / 2 + 0.4)
    for part in Part:
        tool.selection.select(seam)
        if grips := [grip for grip in tool.overlay.grips if grip.part is part]:
            yield np.array(grips[len(grips) // 4].at)


def designs():
    picture = Picture(file=gallery_asset("harbour"))
    return {"classic": Design(), "starfish": Design(style="starfish"), "picture": Design(picture=picture)}


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["JIGSAWSTUDIO_HOME"] = home
        application = QApplication([])
        for case, design in designs().items():
            window = build_window(generate(design.but(size=SIZE, pieces=2000), force=True))
            window.resize(1600, 1000)
            window.show()
            settle(window)
            cut = window.document.puzzle.cut
            middles = cut.junctions[cut.ends].mean(axis=1)
            central = np.argsort(bezier.norms(middles - np.divide(SIZE, 2)))[:5]
            seam = central[cut.chains.lengths[central].argmax()]
            for view in ("whole", "zoomed"):
                if view == "zoomed":
                    window.canvas.zoom_to(*middles[seam])
                for start in places_to_drag(window, seam):
                    name, times = drag_steps(window, start)
                    median, slow = np.percentile(times, [50, 95])
                    report(f"{case}, {view}: {name}, 95%", slow, "ms", TARGET_MS, f"median {median:.1f}")
            window.may_close = lambda: True
            window.close()
        application.quit()


if __name__ == "__main__":
    main()
