"""One drag step in a 2,000-piece puzzle, from the mouse event through the live check to the repainted canvas.

Times are wall-clock, so run it on a quiet machine.
"""

import numpy as np
from measuring import fresh, report
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication
from studio import at_rest, frame, show, studio

from jigsawstudio.geometry import bezier
from jigsawstudio.gui.features.edit.targets import TargetKind
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.gallery import gallery_asset

TARGET_MS = 16
STEPS = 120
LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


def send(canvas, kind, place, button=LEFT, held=LEFT):
    """Returns the milliseconds until the event is handled and painted."""
    position = canvas.viewportTransform().map(QPointF(*place))
    event = QMouseEvent(kind, position, position, button, held, Qt.KeyboardModifier.NoModifier)
    return frame(QApplication.sendEvent, canvas.viewport(), event)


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
    at_rest(window)
    return name, times


def places_to_drag(window, seam):
    """A point of the seam itself, and one grip of each kind that shows."""
    tool, chain = window.canvas.tool, window.document.puzzle.cut.chains[seam]
    tool.selection.select()
    yield bezier.point_at(chain, len(chain) / 2 + 0.4)
    for part in TargetKind:
        tool.selection.select(seam)
        if grips := [grip for grip in tool.overlay.grips if grip.kind is part]:
            yield np.array(grips[len(grips) // 4].at)


def measure(window, case):
    cut = window.document.puzzle.cut
    middles = cut.junctions[cut.ends].mean(axis=1)
    central = np.argsort(bezier.norms(middles - np.divide(cut.size, 2)))[:5]
    seam = central[cut.chains.lengths[central].argmax()]
    for zoom in ("whole", "zoomed"):
        if zoom == "zoomed":
            window.canvas.zoom_to(*middles[seam])
        at_rest(window)
        for start in places_to_drag(window, seam):
            name, times = drag_steps(window, start)
            median, slow = np.percentile(times, [50, 95])
            report(f"{case}, {zoom}: {name}, 95%", slow, "ms", TARGET_MS, f"median {median:.1f}")


def main():
    picture = Picture(file=gallery_asset("harbour"))
    with studio() as window:
        window.resize(1600, 1000)
        for style, view in (("classic", "lines"), ("starfish", "lines"), ("classic", "picture"), ("classic", "pieces")):
            show(window, fresh(style, 2000, picture=picture))
            window.studio.actions[f"view-{view}"].trigger()
            measure(window, f"{style}, {view}")


if __name__ == "__main__":
    main()
