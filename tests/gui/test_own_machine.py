import pytest
from gui_aids import LEFT, pick, type_in
from PySide6.QtCore import Qt

import jigsawstudio as js
from jigsawstudio.gui.features.machine.feature import Cutting
from jigsawstudio.gui.features.machine.material_panel import MaterialPanel
from jigsawstudio.storage.machines import machines_file


@pytest.fixture
def open_export(qtbot, window, settle):
    def open_with(*suffixes):
        window.studio.actions["export"].trigger()
        dialog = window.findChild(Cutting).dialog
        for suffix, box in dialog.formats.items():
            if box.isChecked() != (suffix in suffixes):
                qtbot.keyClick(box, Qt.Key.Key_Space)
        settle()
        return dialog

    return open_with


def shown_options(dialog):
    form = dialog.form
    controls = form.controls | {"bed": form.bed, "machine": form.choice, "beams": form.beams}
    return {name for name, control in controls.items() if control.isVisible()}


def test_each_format_shows_only_its_own_options(open_export):
    everywhere = {"machine", "bed", "numbers", "details"}
    cutting = {"layout", "bridges", "marks", "mirror", "jig"}
    for suffix, wanted, unwanted in (
        (".svg", {"profile", "stroke", *cutting}, {"beams", "inset", "clearance"}),
        (".gcode", {"beams", *cutting}, {"profile", "stroke", "dxf", "inset", "tool"}),
        (".3mf", {"clearance", "inset", "spacing"}, {"beams", "profile", "stroke", "tool", "compensate", *cutting}),
    ):
        dialog = open_export(suffix)
        assert everywhere | wanted <= shown_options(dialog) and not unwanted & shown_options(dialog)
        dialog.reject()
    assert not shown_options(open_export(".png"))


def test_a_machine_is_added_given_a_beam_and_used(qtbot, window, open_export, settle, choose_file, tmp_path):
    dialog = open_export(".gcode")
    assert not dialog.export.isEnabled() and "no speed and power for cutting" in dialog.lack.text()

    pick(qtbot, dialog.form.choice.names, "Add a machine…")
    editor = dialog.form.choice.editor
    qtbot.keyClicks(editor.name, "Shed")
    qtbot.mouseClick(editor.save, LEFT)
    assert editor.isVisible() and "needs a bed" in editor.trouble.text() and not dialog.trouble.isVisible()
    type_in(editor.bed, "400x400")
    type_in(editor.laser.controls["top_power"].entry, "255")
    qtbot.mouseClick(editor.save, LEFT)
    settle()
    assert dialog.form.choice.names.currentText() == "Shed" and not dialog.export.isEnabled()

    for name, text in (("speed", "300 mm/min"), ("power", "80%")):
        type_in(dialog.form.beams.entries[name], text)
        settle()
    seconds = dialog.job.layout.seconds
    type_in(dialog.form.beams.entries["passes"], "2")
    settle()
    assert dialog.job.layout.seconds == pytest.approx(2 * seconds, rel=0.03)
    assert js.machine_named("shed").beam_for(js.Material(), "cut") == js.Beam(speed=5, power=80, passes=2)
    assert window.document.design.machine == js.Machine(name="Shed")
    choose_file(tmp_path / "a.gcode")
    qtbot.mouseClick(dialog.export, LEFT)
    settle()
    assert " S204 F300" in (tmp_path / "a.gcode").read_text()


def test_a_machine_is_renamed_with_its_beams_and_removed(qtbot, open_export, settle):
    js.save_machine(js.OwnMachine(name="Shed", bed="A3").with_beam(js.Material(), "cut", js.Beam(speed=5, power=80)))
    dialog = open_export(".lbrn2")
    choice = dialog.form.choice
    pick(qtbot, choice.names, "Change this machine…")
    qtbot.keyClicks(choice.editor.name, " 2")
    qtbot.mouseClick(choice.editor.save, LEFT)
    settle()
    assert [machine.name for machine in js.own_machines()] == ["Shed 2"] and dialog.export.isEnabled()
    pick(qtbot, choice.names, "Change this machine…")
    qtbot.mouseClick(choice.editor.remove, LEFT)
    settle()
    assert not js.own_machines() and not dialog.export.isEnabled()


def test_with_no_machine_a_beam_stays_in_the_design_until_the_material_changes(window, open_export, settle):
    dialog = open_export(".gcode")
    for name, text in (("speed", "5"), ("power", "80")):
        type_in(dialog.form.beams.entries[name], text)
        settle()
    assert dialog.export.isEnabled() and "this design only" in dialog.form.beams.where.text()
    dialog.reject()
    window.studio.workspace.open_section("material")
    controls = window.findChild(MaterialPanel).form.controls
    for name, text, power in (("kerf", "0.15", 80), ("thickness", "1", None)):
        type_in(controls[name].entry, text)
        settle()
        assert window.document.design.machine.power == power


def test_the_grid_is_written_from_the_dialog(qtbot, open_export, settle, choose_file, tmp_path):
    dialog = open_export(".gcode")
    qtbot.mouseClick(dialog.form.beams.grid_button, LEFT)
    grid = dialog.grid_dialog
    qtbot.mouseClick(grid.export, LEFT)
    assert "speeds to try" in grid.trouble.text()
    type_in(grid.form.controls["speeds"], "2-10")
    type_in(grid.form.controls["powers"], "60-100")
    choose_file(tmp_path / "grid.gcode")
    qtbot.mouseClick(grid.export, LEFT)
    settle()
    assert not grid.isVisible() and " S1000 F120" in (tmp_path / "grid.gcode").read_text()


def test_solids_are_shown_on_their_plates_and_written(qtbot, open_export, settle, choose_file, tmp_path):
    js.save_machine(js.OwnMachine(name="Desk", kind="printer", bed="Prusa Mini"))
    dialog = open_export(".3mf", ".stl")
    assert dialog.form.choice.names.currentText() == "Desk"
    assert dialog.figures.text() == "2 plates within 180 × 180 mm  ·  12 solids"
    choose_file(tmp_path / "a.3mf")
    qtbot.mouseClick(dialog.export, LEFT)
    settle()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a-1.3mf", "a-1.stl", "a-2.3mf", "a-2.stl"]


def test_a_damaged_file_of_machines_is_explained(open_export):
    machines_file().write_text("[{")
    dialog = open_export(".gcode")
    assert "machines.json is damaged" in dialog.trouble.text() and not dialog.export.isEnabled()


def test_a_filament_opens_the_dialog_on_solids(window, settle):
    window.document.change_design("Material", window.document.design.but(material=js.material_named("pla")))
    window.studio.actions["export"].trigger()
    settle()
    dialog = window.findChild(Cutting).dialog
    assert [suffix for suffix, box in dialog.formats.items() if box.isChecked()] == [".3mf"]
    assert dialog.job.layout.is_printed
