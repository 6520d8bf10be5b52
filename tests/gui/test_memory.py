"""What the window no longer needs is freed."""

import gc
import threading
import weakref

from msgspec.structs import replace

from jigsawstudio.gui.document.document import MOST_UNDO_STEPS
from jigsawstudio.gui.features.play.host import Host
from jigsawstudio.gui.tasks.memory import GarbageCollector


class Cycle:
    def __init__(self):
        self.me = self


def test_an_old_reference_cycle_is_collected_in_the_gui_thread(qtbot, window):
    GarbageCollector(window.studio.tasks).skip_living_objects()
    try:
        cycle, threads = Cycle(), []
        weakref.finalize(cycle, lambda: threads.append(threading.current_thread()))
        gc.collect(1)  # it is now in the oldest generation
        del cycle
        qtbot.waitUntil(lambda: threads == [threading.main_thread()], timeout=30_000)
    finally:
        gc.unfreeze()


def test_the_oldest_undo_steps_let_go_of_their_cuts(window, settle):
    document = window.document
    for seed in (2, 3):
        old_cut = weakref.ref(document.puzzle.cut)
        document.change_design("Change seed", document.design.but(seed=seed))
        settle()
    for step in range(MOST_UNDO_STEPS):
        machine = replace(document.design.machine, numbers=step % 2 == 0)
        document.change_design("Change numbers", document.design.but(machine=machine))
    settle()
    gc.collect()
    assert document.history.count() == MOST_UNDO_STEPS and old_cut() is None


def test_a_games_images_go_when_it_is_left_and_the_game_goes_on(qtbot, window, settle):
    window.studio.actions["play"].trigger()
    host = window.findChild(Host)
    host.lobby.play_design.click()
    settle()
    game, table = host.page.game, weakref.ref(host.page.table)
    host.page.buttons["back"].trigger()
    qtbot.wait(50)
    gc.collect()
    assert table() is None
    window.studio.actions["play"].trigger()
    host.lobby.resume.click()
    settle()
    assert host.page.game is game and host.page.isVisible()
