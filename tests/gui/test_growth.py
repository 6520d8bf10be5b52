import ezdxf
import numpy as np
import pytest
import svgelements
from ezdxf import bbox
from gui_aids import LEFT
from PySide6.QtCore import Qt

from jigsawstudio.editing.pins import pin_seams
from jigsawstudio.gui.features.machine.feature import Cutting
from jigsawstudio.gui.features.style.growth import Display, GrowthPlayer
from jigsawstudio.gui.features.style.panel import StylePanel
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.storage.archive import load_puzzle

PATIENCE = 180_000


@pytest.fixture
def player(qtbot, window, settle):
    document = window.document
    document.change_design("Count", document.design.but(grid=None, pieces=40))
    qtbot.mouseClick(window.findChild(StylePanel).thumbnails["starfish"], LEFT)
    settle()
    return window.findChild(GrowthPlayer)


def test_starfish_is_watched_steered_exported_and_read_back(qtbot, window, settle, player, choose_file, tmp_path):
    document, steps_before = window.document, window.document.history.count()
    qtbot.keyClick(window.canvas, Qt.Key.Key_G)
    qtbot.waitUntil(lambda: player.steps >= 3 and document.shown is not document.puzzle, timeout=PATIENCE)
    early = window.canvas.viewport().grab().toImage()
    entry = window.findChild(StylePanel).form.controls["growth_probability"].entry
    entry.selectAll()
    qtbot.keyClicks(entry, "0,8\r")
    changed_at = player.steps
    assert player.playing
    qtbot.waitUntil(lambda: player.steps >= changed_at + 8, timeout=PATIENCE)
    assert window.canvas.viewport().grab().toImage() != early
    window.studio.actions["growth-play"].trigger()
    settle()

    puzzle = document.puzzle
    first, second = puzzle.design.growth
    assert first.steps in (changed_at, changed_at + 1) and second.settings["growth_probability"] == 0.8
    assert document.history.count() == steps_before + 1 and document.shown is puzzle and not puzzle.faults
    assert np.array_equal(generate(puzzle.design).cut.chains.curves, puzzle.cut.chains.curves)

    svg, dxf = tmp_path / "starfish.svg", tmp_path / "starfish.dxf"
    window.studio.actions["export"].trigger()
    settle()
    dialog = window.findChild(Cutting).dialog
    qtbot.keyClick(dialog.formats[".dxf"], Qt.Key.Key_Space)
    choose_file(svg)
    qtbot.mouseClick(dialog.export, LEFT)
    settle()
    drawing = svgelements.SVG.parse(svg)
    left, top, right, bottom = np.array(drawing.bbox(with_stroke=False)) * 25.4 / 96
    assert (right - left, bottom - top) == pytest.approx((160, 120), abs=0.01)
    model = ezdxf.readfile(dxf).modelspace()
    assert tuple(bbox.extents(model).size)[:2] == pytest.approx((160, 120), abs=0.01)
    lines = [np.array(list(ezdxf.path.make_path(entity).flattening(0.01))) for entity in model]
    length = sum(np.linalg.norm(np.diff(line, axis=0), axis=1).sum() for line in lines)
    assert length == pytest.approx(puzzle.cut.length, rel=0.005)


def test_single_steps_add_up_and_play_goes_on_from_them(qtbot, window, settle, player):
    for expected in (1, 2):
        qtbot.keyClick(window.canvas, Qt.Key.Key_Period)
        settle()
        assert not player.playing and sum(phase.steps for phase in window.document.puzzle.design.growth) == expected
    player.set_display(Display.COLONIES)
    player.set_pace(1000)
    seen = []
    player.changed.connect(lambda: seen.append(player.steps))
    window.studio.actions["growth-play"].trigger()
    qtbot.waitUntil(lambda: not player.playing, timeout=PATIENCE)
    settle()
    assert min(seen) == 2 and player.steps > 20 and not player.midway
    seen.clear()
    window.studio.actions["growth-restart"].trigger()
    qtbot.waitUntil(lambda: 0 in seen, timeout=PATIENCE)


def test_another_design_stops_the_growth(qtbot, window, settle, player):
    player.play()
    qtbot.waitUntil(lambda: player.steps >= 2, timeout=PATIENCE)
    window.findChild(StylePanel).thumbnails["classic"].click()
    settle()
    assert not player.playing and not window.studio.actions["growth-play"].isEnabled()
    assert window.document.shown.design.style == "classic" and window.document.shown is window.document.puzzle


def test_saving_in_mid_growth_saves_what_is_on_screen(qtbot, window, settle, player, choose_file, tmp_path):
    player.play()
    qtbot.waitUntil(lambda: player.steps >= 12, timeout=PATIENCE)
    steps = player.steps
    choose_file(tmp_path / "grown.jigsaw")
    window.studio.actions["save"].trigger()
    settle()
    assert load_puzzle(tmp_path / "grown.jigsaw").design.growth[0].steps == steps


def test_growth_beside_pinned_seams_keeps_them_and_says_so(qtbot, window, settle, player):
    document = window.document
    document.edit("Pin", pin_seams(document.puzzle.cut, document.puzzle.cut.seams_of([5])))
    pinned = document.puzzle.cut.seams.records["pinned"].sum()
    player.play()
    qtbot.waitUntil(lambda: player.steps >= 12, timeout=PATIENCE)
    player.pause()
    settle()
    assert document.puzzle.cut.seams.records["pinned"].sum() >= pinned > 0 and "pinned seams" in window.banner.text
