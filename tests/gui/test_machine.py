import sys

import pytest
import shapely
from cutting import cut_lines, dxf_paths, svg_paths
from gui_aids import CONTROL, LEFT, pick, tick, type_in
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from jigsawstudio.gui.canvas.tool import Pointer
from jigsawstudio.gui.features.machine.feature import Cutting
from jigsawstudio.gui.features.machine.material_panel import MaterialPanel
from jigsawstudio.gui.features.report.summary import Summary
from jigsawstudio.model.fault import Fault, FaultKind
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.storage.materials import material_named, own_materials


@pytest.fixture
def cutting(window):
    return window.findChild(Cutting)


@pytest.fixture
def materials(window):
    window.studio.workspace.open_section("material")
    return window.findChild(MaterialPanel)


@pytest.fixture
def dialog(qtbot, window, cutting, settle):
    qtbot.keyClick(window.canvas, Qt.Key.Key_E, CONTROL)
    settle()
    assert cutting.dialog.isVisible()
    return cutting.dialog


def test_a_preset_is_one_undo_step(qtbot, window, materials, settle):
    pick(qtbot, materials.presets, "3 mm acrylic")
    settle()
    assert window.document.puzzle.design.material == material_named("acrylic")
    assert materials.form.controls["min_neck"].entry.text() == "3 mm"
    window.document.undo()
    assert materials.presets.currentText() == "3 mm plywood"


def test_an_adjusted_material_can_be_kept_and_removed(qtbot, window, materials, settle):
    type_in(materials.form.controls["kerf"].entry, "0,16")
    settle()
    assert materials.presets.currentText() == "3 mm plywood, adjusted"
    type_in(materials.name, "Poplar <b>")
    settle()
    assert materials.presets.currentText() == "Poplar <b>"
    assert material_named("poplar b") == window.document.design.material
    assert window.document.design.material.kerf == 0.16
    qtbot.mouseClick(materials.remove, LEFT)
    assert not own_materials()
    assert window.document.design.material.kerf == 0.16


def test_one_click_writes_the_coupon(qtbot, window, materials, settle, choose_file, tmp_path):
    choose_file(tmp_path / "coupon.dxf")
    qtbot.mouseClick(materials.coupon, LEFT)
    settle()
    assert len(cut_lines(dxf_paths((tmp_path / "coupon.dxf").read_bytes()))) == 10


def test_all_formats_are_written_at_once(qtbot, window, dialog, settle, choose_file, tmp_path):
    assert "160 × 120 mm" in dialog.figures.text()
    for suffix in (".dxf", ".pdf", ".png"):
        tick(qtbot, dialog.formats[suffix])
    choose_file(tmp_path / "a.svg")
    qtbot.mouseClick(dialog.export, LEFT)
    settle()
    assert not dialog.isVisible()
    assert window.banner.text == "Exported a.svg, a.dxf, a.pdf, a.png"
    for paths in (svg_paths((tmp_path / "a.svg").read_bytes()), dxf_paths((tmp_path / "a.dxf").read_bytes())):
        assert shapely.total_bounds(cut_lines(paths)) == pytest.approx((0, 0, 160, 120), abs=0.01)


def test_a_file_that_the_file_dialog_did_not_name_is_asked_about(qtbot, dialog, settle, choose_file, answers, tmp_path):
    (tmp_path / "a.dxf").write_text("old")
    tick(qtbot, dialog.formats[".dxf"])
    choose_file(tmp_path / "a.svg")
    answers.append("Cancel")
    qtbot.mouseClick(dialog.export, LEFT)
    settle()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    assert dialog.isVisible()


def test_the_preview_follows_the_options_and_the_cut_stays(qtbot, window, dialog, settle):
    cut = window.document.puzzle.cut
    pick(qtbot, dialog.form.controls["profile"], "CNC router")
    type_in(dialog.form.bed, "150x150")
    settle()
    machine = window.document.design.machine
    assert (machine.layout, machine.tool, machine.bed) == ("spaced", 3.175, "150x150")
    assert dialog.isVisible() and window.document.puzzle.cut is cut
    assert dialog.figures.text().startswith(f"{len(dialog.job.layout.sheets)} sheets")
    qtbot.waitUntil(lambda: dialog.lines.moves_shown == len(dialog.job.timeline.curves))


def test_the_figures_the_dialog_and_the_files_share_one_layout(
    qtbot, window, dialog, settle, choose_file, tmp_path, monkeypatch
):
    module, machines = sys.modules["jigsawstudio.cam.planning"], []
    arrange = module.arrange_spaced
    monkeypatch.setattr(
        module, "arrange_spaced", lambda *given: machines.append(given[0].design.machine) or arrange(*given)
    )
    spaced = Machine(layout="spaced")
    window.document.change_design("Space", window.document.design.but(machine=spaced))
    qtbot.waitUntil(lambda: window.findChild(Summary).current and dialog.job is not None)
    choose_file(tmp_path / "a.svg")
    dialog.export.click()
    settle()
    assert machines == [spaced] and len(svg_paths((tmp_path / "a.svg").read_bytes())) == 12


def test_a_bed_is_typed_in_the_users_unit_and_a_bad_one_is_explained(window, dialog, settle):
    window.studio.units.set_unit("in")
    type_in(dialog.form.bed, "20x12")
    settle()
    type_in(dialog.form.bed, "huge")
    assert "Unknown bed" in dialog.trouble.text()
    assert dialog.form.bed.currentText() == window.document.design.machine.bed == "20x12 in"


def test_too_large_a_bit_is_explained_and_blocks_the_export(qtbot, dialog, settle):
    pick(qtbot, dialog.form.controls["layout"], "Spaced pieces")
    type_in(dialog.form.controls["tool"].entry, "1/2in")
    settle()
    assert "would do" in dialog.trouble.text() and dialog.trouble.isVisible()
    assert not dialog.export.isEnabled()


def test_faults_need_the_override(qtbot, window, cutting, settle, choose_file, tmp_path):
    puzzle = window.document.puzzle
    window.document.open(Puzzle.with_findings(puzzle.design, puzzle.cut, (Fault(FaultKind.SPIKE, 5, 6),), ()))
    window.studio.actions["export"].trigger()
    settle()
    dialog = cutting.dialog
    assert "spike at 5.0, 6.0" in dialog.trouble.text() and not dialog.export.isEnabled()
    choose_file(tmp_path / "a.svg")
    qtbot.mouseClick(dialog.override, LEFT)
    settle()
    assert (tmp_path / "a.svg").exists()


def test_a_cut_that_was_never_checked_is_checked_before_it_can_be_written(window, cutting, settle):
    puzzle = window.document.puzzle
    window.document.open(Puzzle(puzzle.design.but(material=Material(kerf=4)), puzzle.cut))
    window.studio.actions["export"].trigger()
    settle()
    assert "faults remain" in cutting.dialog.trouble.text() and not cutting.dialog.export.isEnabled()


def test_nothing_can_be_written_while_a_change_is_under_way(window, dialog, settle):
    window.document.change_design("Reseed", window.document.design.but(seed=5))
    assert not dialog.export.isEnabled()
    settle()
    assert dialog.export.isEnabled() and dialog.job.puzzle.cut is window.document.puzzle.cut


def test_a_refusal_is_shown_in_the_open_dialog(qtbot, dialog, settle, choose_file, tmp_path):
    choose_file(tmp_path / "missing" / "a.svg")
    qtbot.mouseClick(dialog.export, LEFT)
    settle()
    assert dialog.isVisible() and dialog.export.isEnabled()
    assert dialog.trouble.isVisible() and "Cannot write" in dialog.trouble.text()


def test_export_works_again_after_a_cancelled_one(qtbot, window, dialog, settle, choose_file, tmp_path):
    choose_file(tmp_path / "a.svg")
    qtbot.mouseClick(dialog.export, LEFT)
    dialog.reject()
    assert dialog.job is None
    window.studio.tasks.files.cancel()
    window.studio.actions["export"].trigger()
    settle()
    assert dialog.export.isEnabled()


def test_a_possibly_stale_file_is_named_and_kept(qtbot, window, dialog, settle, choose_file, tmp_path):
    (tmp_path / "a-2.svg").write_text("old")
    choose_file(tmp_path / "a.svg")
    qtbot.mouseClick(dialog.export, LEFT)
    settle()
    assert "Possibly stale" in window.banner.text and "a-2.svg" in window.banner.text
    assert (tmp_path / "a-2.svg").read_text() == "old"


def test_only_what_bears_on_the_chosen_formats_is_shown(qtbot, dialog, settle):
    assert not dialog.form.controls["dxf"].isVisible()
    tick(qtbot, dialog.formats[".dxf"])
    assert dialog.form.controls["dxf"].isVisible()
    pick(qtbot, dialog.form.controls["marks"], "On")
    settle()
    assert "In files of their own: marks" in dialog.notes.text()


def test_a_click_exports_one_piece(qtbot, window, cutting, mouse, settle, choose_file, tmp_path):
    cut = window.document.puzzle.cut
    window.studio.actions["export-piece"].trigger()
    mouse.move(60, 60)
    assert not cutting.piece_tool.highlight.path().isEmpty()
    mouse.click(60, 60)
    settle()
    choose_file(tmp_path / "lost.svg")
    qtbot.mouseClick(cutting.dialog.export, LEFT)
    settle()
    (line,) = cut_lines(svg_paths((tmp_path / "lost.svg").read_bytes()))
    assert shapely.Polygon(line).area == pytest.approx(cut.areas[cut.piece_at(60, 60)], rel=1e-3)
    assert window.canvas.tool is window.canvas.default_tool


def test_the_context_menu_offers_the_piece(window, cutting):
    menu = QMenu(window)
    window.canvas.menu_requested.emit(menu, Pointer(60, 60, 1))
    next(action for action in menu.actions() if action.text().startswith("Export piece")).trigger()
    assert cutting.dialog.piece == window.document.puzzle.cut.piece_at(60, 60) + 1


def test_the_replay_plays_scrubs_and_leaves(qtbot, window, cutting, settle):
    window.studio.actions["tool-replay"].trigger()
    settle()
    replay = cutting.replay_tool.replay
    qtbot.waitUntil(lambda: replay.lines.moves_shown > 3)
    qtbot.mouseClick(replay.play_button, LEFT)
    assert not replay.playing and replay.seconds < replay.job.timeline.seconds

    qtbot.keyClick(replay.slider, Qt.Key.Key_End)
    qtbot.waitUntil(lambda: replay.lines.moves_shown == len(replay.job.timeline.curves))
    assert replay.head.pos().toTuple() == pytest.approx(replay.job.layout.sheets[0].operations[-1].paths.ends[-1, 1])
    qtbot.keyClick(replay.slider, Qt.Key.Key_Home)
    qtbot.waitUntil(lambda: replay.lines.moves_shown == 0)

    window.document.change_design("Reseed", window.document.design.but(seed=5))
    settle()
    assert replay.job.puzzle.cut is window.document.puzzle.cut
    qtbot.keyClick(window.canvas, Qt.Key.Key_Escape)
    assert not replay.isVisible() and not replay.playing and not replay.head.isVisible()
