from gui_aids import LEFT
from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QInputDialog

from jigsawstudio.gui.features.orders.batch_dialog import BatchDialog
from jigsawstudio.gui.features.orders.template_dialog import TemplateDialog
from jigsawstudio.orders.presets import PRESETS
from jigsawstudio.storage.archive import load_puzzle
from jigsawstudio.storage.files import resource


def open_dialog(window, action, kind):
    window.studio.actions[action].trigger()
    return window.findChild(kind)


def test_every_built_in_template_has_a_picture():
    assert {path.stem for path in resource("templates").iterdir()} == set(PRESETS)


def test_a_template_takes_a_photo_and_a_name(window, settle, choose_file, tmp_path):
    Image.new("RGB", (600, 900), "teal").save(tmp_path / "upright.jpg")
    dialog = open_dialog(window, "template", TemplateDialog)
    QTest.mouseClick(dialog.tiles["photo-gift"], LEFT)
    choose_file(tmp_path / "upright.jpg")
    QTest.mouseClick(dialog.choose_picture, LEFT)
    QTest.keyClicks(dialog.text, "Ada")
    QTest.mouseClick(dialog.create_button, LEFT)
    settle()
    puzzle = window.document.puzzle
    assert puzzle.design.size == (200, 300) and puzzle.design.picture.file.name == "upright.jpg"
    assert puzzle.design.whimsies[0].text == "Ada" and puzzle.cut.is_whimsy.sum() == 1 and not puzzle.faults
    assert window.document.path is None


def test_a_template_that_cannot_be_made_leaves_the_open_puzzle(window, settle):
    before = window.document.puzzle
    dialog = open_dialog(window, "template", TemplateDialog)
    QTest.mouseClick(dialog.tiles["shaped-animal"], LEFT)
    QTest.mouseClick(dialog.create_button, LEFT)
    settle()
    assert window.document.puzzle is before and "picture" in window.banner.text


def test_a_saved_template_makes_a_batch(window, settle, choose_file, monkeypatch, tmp_path):
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: ("Small", True))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "out"))
    window.studio.actions["save-template"].trigger()
    settle()
    (tmp_path / "orders.csv").write_text("name;seed\nAnn;5\nBob;many\n")
    dialog = open_dialog(window, "batch", BatchDialog)
    assert not dialog.start.isEnabled()
    dialog.template.setCurrentText("Small")
    choose_file(tmp_path / "orders.csv")
    QTest.mouseClick(dialog.choose_list, LEFT)
    settle()
    QTest.mouseClick(dialog.start, LEFT)
    settle()
    assert dialog.status.text() == "Made 1 of 2 orders." and "seed" in dialog.table.topLevelItem(1).text(1)
    made = load_puzzle(tmp_path / "out" / "Ann.jigsaw")
    assert (made.design.seed, made.cut.piece_count) == (5, 12)
    assert dialog.proof.isVisible() and (tmp_path / "out" / "contact sheet.pdf").exists()


def test_a_batch_that_is_closed_while_it_waits_for_the_puzzle_makes_nothing(
    window, settle, choose_file, monkeypatch, tmp_path
):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "out"))
    (tmp_path / "orders.csv").write_text("name\nAnn\n")
    dialog = open_dialog(window, "batch", BatchDialog)
    choose_file(tmp_path / "orders.csv")
    QTest.mouseClick(dialog.choose_list, LEFT)
    settle()
    window.document.change_design("Change seed", window.document.design.but(seed=5))
    QTest.mouseClick(dialog.start, LEFT)
    dialog.reject()
    settle()
    assert not (tmp_path / "out").exists()
