"""The window against its targets: python benchmarks/window.py [launch] [change] [growth] [navigate] [stalls]

It draws offscreen unless QT_QPA_PLATFORM names a platform. Times are wall-clock, so run it on a quiet machine.
"""

import os
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from jigsawstudio.export.writing import export_files
from jigsawstudio.gui.app import start_application
from jigsawstudio.gui.features import build_window
from jigsawstudio.gui.filing import welcome_puzzle
from jigsawstudio.gui.growth import BOTH, COLONIES, GrowthPlayer
from jigsawstudio.gui.panels.figures import Figures
from jigsawstudio.gui.timers import timer
from jigsawstudio.model.design import Design
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.pipeline.warmup import warm_up
from jigsawstudio.styles.registry import STYLES

LAUNCH = """
import jigsawstudio.cli
from jigsawstudio.gui.app import launch, start_application
application = start_application()
window = launch(None)
while not (window.windowHandle().isExposed() and window.canvas.lines.complete):
    application.processEvents()
window.repaint()
print(flush=True)
window.close()
"""


def report(name, milliseconds, target):
    print(
        f"{name:<62}{milliseconds:8.1f} ms   target {target:g}{'' if milliseconds <= target else '   MISSED'}",
        flush=True,
    )


def fresh(style, pieces, pitch=20):
    width = round(pitch * (1.5 * pieces) ** 0.5)
    return Design(style=style, pieces=pieces, size=(width, width / 1.5), seed=secrets.randbelow(10**6))


def until(condition):
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def on_screen(window):
    until(lambda: not window.document.busy and window.canvas.lines.complete)
    QApplication.processEvents()


def at_rest(window):
    figures = window.findChild(Figures)
    until(lambda: figures.current and not any(worker.busy for worker in window.workers))
    on_screen(window)


def show(window, design):
    window.document.open(generate(design, force=True))
    at_rest(window)


def timed(work):
    start = time.perf_counter()
    work()
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - start)


def launch(_window):
    for name, first in (("launch to a drawn puzzle", False), ("the same on the very first launch", True)):
        times = []
        for _ in range(3):
            with tempfile.TemporaryDirectory() as folder:
                environment = os.environ | {"JIGSAWSTUDIO_HOME": folder} | ({"XDG_CACHE_HOME": folder} if first else {})
                start = time.perf_counter()
                with subprocess.Popen([sys.executable, "-c", LAUNCH], stdout=subprocess.PIPE, env=environment) as child:
                    assert child.stdout.readline()
                    times.append(1000 * (time.perf_counter() - start))
        report(name, np.median(times), 1500)


def change(window):
    document = window.document

    def vary():
        window.action("variation").trigger()
        on_screen(window)

    for name, style in STYLES.items():
        pitch = max(20, 1.1 * style.least_pitch(style.defaults, document.design.material))
        show(window, fresh(name, 150, pitch))
        report(
            f"a change to the new cut on screen, 150 {name}, median", np.median([timed(vary) for _ in range(7)]), 100
        )


def growth(window):
    show(window, fresh("starfish", 1024))
    player, shown = window.findChild(GrowthPlayer), {}
    player.set_pace(10_000)
    player.changed.connect(lambda: shown.setdefault(player.steps, time.perf_counter()))
    for view in (COLONIES, BOTH):
        player.set_view(view)
        player.play(restart=True)
        shown.clear()
        until(lambda: not player.playing)
        gaps = 1000 * np.diff([shown[step] for step in sorted(shown) if step])
        report(f"a shown growth step, 1,024 pieces, {view.lower()}, median", np.median(gaps), 16)
        at_rest(window)


def navigate(window):
    canvas = window.canvas
    for style in ("classic", "starfish"):
        show(window, fresh(style, 2000))
        zooms = [timed(lambda by=by: canvas.zoom_by(by)) for by in ([1.07] * 40 + [1 / 1.07] * 40) * 2]
        pans = []
        for zoom in (1, 2, 2):
            canvas.zoom_by(zoom)
            pans += [timed(lambda way=way: canvas.pan_by(12 * way, 7 * way)) for way in [1] * 30 + [-1] * 30]
        report(f"zoom, 2,000 {style}, 95th percentile", np.percentile(zooms, 95), 16.7)
        report(f"pan, 2,000 {style}, 95th percentile", np.percentile(pans, 95), 16.7)


def stalls(window):
    document, beats = window.document, []
    heart = timer(window, 1, lambda: beats.append(time.perf_counter()), repeat=True)
    heart.start()
    folder = Path(os.environ["JIGSAWSTUDIO_HOME"])

    def export(name):
        puzzle = document.puzzle
        window.files.submit(lambda progress: export_files(puzzle, [folder / name], None, progress, True), id)

    def reopen():
        document.history.setClean()
        window.open_path(folder / "a.jigsaw")

    for style in ("classic", "starfish"):
        for name, work in (
            ("generate", lambda style=style: document.change_design("Generate", fresh(style, 10_000))),
            ("undo", document.undo),
            ("redo", document.history.redo),
            ("SVG", lambda: export("a.svg")),
            ("DXF", lambda: export("a.dxf")),
            ("save", lambda: export("a.jigsaw")),
            ("open", reopen),
        ):
            beats[:] = [time.perf_counter()]
            work()
            at_rest(window)
            report(f"longest stall, 10,000 {style}: {name}", 1000 * np.diff([*beats, time.perf_counter()]).max(), 50)
    heart.stop()


@contextmanager
def studio():
    """The real window, warm and at rest, with throwaway settings."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JIGSAWSTUDIO_HOME"] = folder
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        warm_up()
        start_application()
        window = build_window(welcome_puzzle())
        window.show()
        at_rest(window)
        yield window
        window.document.history.setClean()
        window.close()


def main():
    parts = {part.__name__: part for part in (launch, change, growth, navigate, stalls)}
    with studio() as window:
        for name in sys.argv[1:] or parts:
            parts[name](window)


if __name__ == "__main__":
    main()
