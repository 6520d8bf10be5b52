"""What the window's benchmarks share: the real window, and ways to wait for it and to time it.

It draws offscreen unless QT_QPA_PLATFORM names a platform.
"""

import os
import tempfile
import time
from contextlib import contextmanager

import numpy as np
from measuring import timed
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from jigsawstudio.gui.app import start_application
from jigsawstudio.gui.assembly import build_window
from jigsawstudio.gui.features.filing.feature import welcome_puzzle
from jigsawstudio.gui.features.report.summary import Summary
from jigsawstudio.gui.tasks.memory import GarbageCollector
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.pipeline.warmup import warm_up

FRAME, STALL = 16.7, 50
"""Targets, in ms."""


@contextmanager
def studio():
    """The window, warm and at rest, with throwaway settings."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JIGSAWSTUDIO_HOME"] = folder
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        warm_up()
        start_application()
        window = build_window(welcome_puzzle())
        GarbageCollector(window.studio.tasks).skip_living_objects()
        window.show()
        at_rest(window)
        linger(2)  # as a user does, who looks before clicking
        yield window
        window.document.history.setClean()
        window.close()


def until(condition):
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def linger(seconds):
    end = time.perf_counter() + seconds
    until(lambda: time.perf_counter() > end)


def on_screen(window):
    until(lambda: not window.document.busy and window.canvas.lines.complete)
    QApplication.processEvents()


def at_rest(window):
    summary = window.findChild(Summary)
    until(lambda: summary.current and not window.studio.tasks.busy)
    on_screen(window)


def show(window, design):
    window.document.open(generate(design, force=True))
    at_rest(window)


def frame(work, *arguments):
    """Milliseconds until the work is done and painted."""

    def painted():
        work(*arguments)
        for _ in range(2):  # the scene asks for a repaint in one pass, and gets it in the next
            QApplication.processEvents()

    return 1000 * timed(painted)


def pan_frames(canvas):
    return [frame(canvas.pan_by, 12 * way, 7 * way) for way in [1] * 30 + [-1] * 30]


def done_and_stall(window, work):
    """Seconds until the work is done and shown, and the longest (ms) that the window stands still until at rest."""
    beats = [time.perf_counter()]
    heart = timer(window, 1, lambda: beats.append(time.perf_counter()), repeat=True)
    heart.start()
    work()
    until(lambda: not window.studio.tasks.files.busy)
    on_screen(window)
    done = time.perf_counter() - beats[0]
    at_rest(window)
    heart.stop()
    return done, 1000 * np.diff([*beats, time.perf_counter()]).max()


def longest_stall(window, work):
    return done_and_stall(window, work)[1]
