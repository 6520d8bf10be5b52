import threading

import pytest

from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.model.errors import InputError


@pytest.fixture
def tasks(qapp):
    tasks = Tasks(None)
    yield tasks
    tasks.close()


def test_a_newer_task_stops_the_one_that_runs(qtbot, tasks):
    queue, started, results = tasks.new_queue(), threading.Event(), []

    def endless(progress):
        started.set()
        while True:
            progress("Working", 0.5)

    queue.submit(endless, results.append)
    assert started.wait(10)
    queue.submit(lambda _: "newest", lambda result: results.append((result, threading.current_thread())))
    qtbot.waitUntil(lambda: not queue.busy)
    assert results == [("newest", threading.main_thread())]


def test_queued_tasks_all_finish_in_order_past_a_failure(qtbot, tasks):
    queue, results = tasks.new_queue(newest_wins=False), []

    def refuse(_):
        raise InputError("no room")

    for work in (lambda _: 1, refuse, lambda _: 3):
        queue.submit(work, results.append, lambda error: results.append(str(error)))
    qtbot.waitUntil(lambda: not queue.busy)
    assert results == [1, "no room", 3]


def test_a_task_waits_for_the_cancelled_one_before_it_though_another_thread_is_free(qtbot, tasks):
    queue, started, release, order = tasks.new_queue(), threading.Event(), threading.Event(), []

    def slow(_):
        started.set()
        release.wait(10)
        order.append("first")

    queue.submit(slow, order.append)
    assert started.wait(10)
    queue.submit(lambda _: order.append("second"), lambda _: None)
    tasks.new_queue().submit(lambda _: None, lambda _: release.set())
    qtbot.waitUntil(lambda: not tasks.busy)
    assert order == ["first", "second"]
