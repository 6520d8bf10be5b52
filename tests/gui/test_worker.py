import threading

import pytest
from PySide6.QtCore import QObject

from jigsawstudio.gui.tasks.worker import Worker
from jigsawstudio.model.errors import InputError


@pytest.fixture
def parent(qapp):
    return QObject()


def test_a_newer_task_stops_the_one_that_runs(qtbot, parent):
    worker, started, results = Worker(parent), threading.Event(), []

    def endless(progress):
        started.set()
        while True:
            progress("Working", 0.5)

    worker.submit(endless, results.append)
    assert started.wait(10)
    worker.submit(lambda _: "newest", lambda result: results.append((result, threading.current_thread())))
    qtbot.waitUntil(lambda: not worker.busy)
    assert results == [("newest", threading.main_thread())]


def test_queued_tasks_all_finish_in_order_past_a_failure(qtbot, parent):
    worker, results = Worker(parent, newest_wins=False), []

    def refuse(_):
        raise InputError("no room")

    for work in (lambda _: 1, refuse, lambda _: 3):
        worker.submit(work, results.append, lambda error: results.append(str(error)))
    qtbot.waitUntil(lambda: not worker.busy)
    assert results == [1, "no room", 3]
