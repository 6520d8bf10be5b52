import threading

import pytest
import shapely
from shapely.geometry.base import BaseGeometry

from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.guides import Guides, Stroke
from jigsawstudio.model.whimsy import Whimsy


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


def test_no_two_threads_use_one_prepared_geometry(qtbot, window, settle, mouse, monkeypatch):
    """GEOS builds a prepared geometry's index without a lock, so sharing one can corrupt the heap."""
    users = {}

    def watch(predicate):
        def watched(geometry, *others, **options):
            if isinstance(geometry, shapely.Geometry) and shapely.is_prepared(geometry):
                users.setdefault(id(geometry), (geometry, set()))[1].add(threading.current_thread().name)
            return predicate(geometry, *others, **options)

        return watched

    for name in ("contains", "contains_xy", "contains_properly", "covers", "intersects", "intersects_xy", "dwithin"):
        monkeypatch.setattr(shapely, name, watch(getattr(shapely, name)))
    for name in ("contains", "covers", "intersects"):
        monkeypatch.setattr(BaseGeometry, name, watch(getattr(BaseGeometry, name)))
    document, frog = window.document, Whimsy(name="frog", centre=(80.0, 60.0), size=40.0)
    guides = Guides(keep_whole=(Stroke(points=((20.0, 20.0), (22.0, 20.0)), radius=6.0),))
    document.change_design("Frog", document.design.but(whimsies=(frog,), guides=guides))
    settle()
    window.studio.actions["tool-whimsy"].trigger()
    settle()
    mouse.drag((80, 60), (84, 62))
    settle()
    assert document.puzzle.design.whimsies[0].centre == (84, 62)
    window.studio.actions["tool-select"].trigger()
    x, y = document.puzzle.cut.junctions[document.puzzle.cut.ends[document.puzzle.cut.seams.inner][0, 0]]
    mouse.drag((x, y), (x + 1, y + 1))
    document.change_design("Grow", document.design.but(style="starfish"))
    settle()
    window.studio.actions["growth-step"].trigger()
    settle()
    threads = [names for _, names in users.values()]
    assert any("MainThread" in names for names in threads) and any("document_0" in names for names in threads)
    assert all(names == {"document_0"} for names in threads if "document_0" in names)
