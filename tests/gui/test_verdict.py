"""The window says "Ready to cut" only of the very cut and material that were checked."""

import numpy as np
import pytest
from gui_aids import LEFT, type_in
from msgspec.structs import replace
from PySide6.QtCore import Qt

from jigsawstudio.gui.document.events import Cause
from jigsawstudio.gui.features.basics.feature import Basics
from jigsawstudio.gui.features.report.faults import FaultsPanel
from jigsawstudio.gui.features.style.growth import Display, GrowthPlayer
from jigsawstudio.gui.features.style.panel import StylePanel
from jigsawstudio.model.design import NO_STYLE
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.storage.archive import load_puzzle, save_puzzle

READY = "Ready to cut"


@pytest.fixture
def verdict(window, settle):
    settle()
    label = window.findChild(FaultsPanel).verdict
    assert label.text() == READY
    return label.text


def test_no_verdict_while_a_change_is_under_way(window, settle, verdict):
    type_in(window.findChild(Basics).seed, "5")
    assert verdict() == "Working…"
    settle()
    assert verdict() == READY


def test_no_verdict_during_a_drag_or_until_its_edit_is_checked(window, settle, mouse, verdict):
    cut = window.document.puzzle.cut
    x, y = cut.junctions[np.linalg.norm(cut.junctions - (80, 40), axis=1).argmin()]
    mouse.press(x, y)
    mouse.move(x + 1.5, y)
    assert verdict() == "Not checked yet"
    mouse.release(x + 1.5, y)
    assert verdict() == "Checking…"
    settle()
    assert verdict() == READY and window.document.puzzle.cut is not cut


def test_no_verdict_while_growth_plays_even_with_no_cut_drafted(qtbot, window, settle, verdict):
    qtbot.mouseClick(window.findChild(StylePanel).thumbnails["starfish"], LEFT)
    settle()
    player = window.findChild(GrowthPlayer)
    player.set_display(Display.COLONIES)
    qtbot.keyClick(window.canvas, Qt.Key.Key_G)
    assert verdict() != READY
    qtbot.waitUntil(lambda: player.steps >= 2, timeout=60_000)
    design = window.document.design
    window.document.change_design("Speed", design.but(material=replace(design.material, speed=33.0)))
    qtbot.waitUntil(lambda: not window.document.busy, timeout=60_000)
    assert player.playing and verdict() != READY


def test_an_opened_design_is_checked_again(window, settle, verdict, small_puzzle, tmp_path):
    wide_kerf = small_puzzle.design.but(material=replace(small_puzzle.design.material, min_neck=12.0))
    save_puzzle(Puzzle.with_findings(wide_kerf, small_puzzle.cut, (), ()), path := tmp_path / "stale.jigsaw")
    seen = []
    window.document.changed.connect(lambda change: seen.append((change.cause, verdict())))
    window.studio.openers.open_path(path)
    settle()
    assert seen[0] == (Cause.OPEN, "Checking…") and seen[1][0] is Cause.CHECK and "faults" in verdict()


@pytest.mark.parametrize("style", [NO_STYLE, "from-a-later-release"])
def test_a_design_with_no_known_style_opens_checks_edits_and_saves(
    qtbot, window, settle, mouse, verdict, small_puzzle, tmp_path, style
):
    design = small_puzzle.design.but(style=style, settings={"curl": 2} if style else {})
    save_puzzle(Puzzle(design, small_puzzle.cut), path := tmp_path / "other.jigsaw")
    window.studio.openers.open_path(path)
    settle()
    assert verdict() == READY and not window.studio.actions["variation"].isEnabled()
    for id in ("tab-designer", *(f"section-{id}" for id in window.studio.workspace.accordion.ids)):
        window.studio.actions[id].trigger()
    mouse.click(60, 60)
    qtbot.keyClick(window.canvas, Qt.Key.Key_P)
    window.studio.actions["save"].trigger()
    settle()
    saved = load_puzzle(path)
    assert saved.design == design and saved.cut.seams.pinned.sum() == 4 and not window.banner.trouble
