"""The window against its targets: python benchmarks/window.py [launch] [change] [premium] [growth] [navigate] [stalls]

Times are wall-clock, so run it on a quiet machine.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from measuring import fresh, report
from studio import FRAME, STALL, at_rest, frame, linger, longest_stall, on_screen, pan_frames, show, studio, until

from jigsawstudio import Face, Guides, Packing, Picture
from jigsawstudio.gui.features.machine.feature import Cutting
from jigsawstudio.gui.features.style.growth import Display, GrowthPlayer
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pictures.loading import fingerprint
from jigsawstudio.styles.registry import STYLES
from jigsawstudio.writers.exporting import export_files

LAUNCH = """
import jigsawstudio.cli
from jigsawstudio.gui.app import launch, start_application
application = start_application()
window = launch(application, None)
while not (window.windowHandle().isExposed() and window.canvas.lines.complete):
    application.processEvents()
window.repaint()
print(flush=True)
window.close()
"""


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
        report(name, np.median(times), "ms", 1500)


def time_variations(window):
    """Median milliseconds until the new lines are painted, as a draft or not, and until the checked cut is."""
    document, times = window.document, []

    def vary():
        old = document.shown.cut
        window.studio.actions["variation"].trigger()
        until(lambda: document.shown.cut is not old and window.canvas.lines.complete)

    for _ in range(7):
        first = frame(vary)
        times.append((first, first + (frame(on_screen, window) if document.busy else 0)))
    return np.median(times, axis=0)


def report_variations(name, window):
    first, checked = time_variations(window)
    report(f"{name}: first lines on screen", first, "ms", 100)
    report(f"{name}: checked cut on screen", checked, "ms", 100)


def change(window):
    document = window.document
    for name, style in STYLES.items():
        pitch = max(20, 1.1 * style.least_pitch(style.defaults, document.design.material))
        show(window, fresh(name, 150, pitch))
        report_variations(f"a change, 150 {name}", window)
    for name in ("victorian", "swirl"):
        show(window, fresh(name, 250))
        report_variations(f"a change, 250 {name}", window)


def premium(window):
    """The koi pond is a busy picture. It has no face, so one is marked."""
    koi = gallery_asset("koi")
    face = Face(eyes=((1000.0, 600.0), (1200.0, 600.0)), mouth=(1100.0, 800.0))
    guides = Guides(follow=0.7, keep_faces=True, faces=(face,), faces_of=fingerprint(koi))
    for name in STYLES:
        show(window, fresh(name, 250, picture=Picture(koi), guides=guides, packing=Packing(25)))
        report_variations(f"a premium change, 250 {name}", window)


def growth(window):
    show(window, fresh("starfish", 1024))
    player, shown = window.findChild(GrowthPlayer), {}
    player.set_pace(10_000)
    player.changed.connect(lambda: shown.setdefault(player.steps, time.perf_counter()))
    for view in (Display.COLONIES, Display.BOTH):
        player.set_display(view)
        player.play(restart=True)
        shown.clear()
        until(lambda: not player.playing)
        gaps = 1000 * np.diff([shown[step] for step in sorted(shown) if step])
        report(f"a shown growth step, 1,024 pieces, {view.name.lower()}, median", np.median(gaps), "ms", 16)
        at_rest(window)


def navigate(window):
    canvas = window.canvas
    for style in ("classic", "starfish"):
        show(window, fresh(style, 2000))
        zooms = [frame(canvas.zoom_by, by) for by in ([1.07] * 40 + [1 / 1.07] * 40) * 2]
        pans = []
        for zoom in (1, 2, 2):
            canvas.zoom_by(zoom)
            pans += pan_frames(canvas)
        report(f"zoom, 2,000 {style}, 95th percentile", np.percentile(zooms, 95), "ms", FRAME)
        report(f"pan, 2,000 {style}, 95th percentile", np.percentile(pans, 95), "ms", FRAME)


def stalls(window):
    document, folder = window.document, Path(os.environ["JIGSAWSTUDIO_HOME"])
    selection, cutting = window.canvas.tool.selection, window.findChild(Cutting)

    def choose(style):
        document.change_design("Generate", fresh(style, 10_000))

    def export(name):
        puzzle = document.puzzle
        window.studio.tasks.files.submit(
            lambda progress: export_files(puzzle, [folder / name], None, progress, True), id
        )

    def reopen():
        document.history.setClean()
        window.studio.openers.open_path(folder / "a.jigsaw")

    def merge():
        selection.select(np.flatnonzero(document.puzzle.cut.seams.inner)[5000])
        window.studio.actions["delete"].trigger()

    def preview_export():
        cutting.export()
        until(lambda: cutting.dialog.job)
        linger(2)
        cutting.dialog.reject()

    def replay():
        window.canvas.set_tool(cutting.replay_tool)
        until(lambda: cutting.replay_tool.replay.playing)
        linger(3)
        window.canvas.set_tool(None)

    def restyle(theme):
        window.studio.actions[f"theme-{theme}"].trigger()
        linger(0.5)

    for style in ("classic", "starfish"):
        for name, work in (
            ("generate", partial(choose, style)),
            ("undo", document.undo),
            ("redo", document.history.redo),
            ("SVG", partial(export, "a.svg")),
            ("DXF", partial(export, "a.dxf")),
            ("save", partial(export, "a.jigsaw")),
            ("open", reopen),
            ("export dialog", preview_export),
            ("replay", replay),
            ("merge", merge),
            ("undo the merge", document.undo),
            ("dark theme", partial(restyle, "dark")),
            ("light theme", partial(restyle, "light")),
        ):
            report(f"longest stall, 10,000 {style}: {name}", longest_stall(window, work), "ms", STALL)


def main():
    parts = {part.__name__: part for part in (launch, change, premium, growth, navigate, stalls)}
    with studio() as window:
        for name in sys.argv[1:] or parts:
            parts[name](window)


if __name__ == "__main__":
    main()
