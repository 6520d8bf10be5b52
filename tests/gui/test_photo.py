import pytest
import shapely
from gui_aids import ALT, LEFT, SHIFT, drop
from photo_aids import (
    CAT_EYES,
    CAT_MOUTH,
    ONE_FACE,
    board_of,
    cat,
    features_of,
    is_crossed,
    measure_overlap,
    place_of,
    portrait,
    to_mm,
)
from PySide6.QtCore import QPoint, QPointF, Qt

from jigsawstudio import Design, generate
from jigsawstudio.gui.features.photo.face_tool import FaceTool
from jigsawstudio.gui.features.photo.offer import FaceOffer
from jigsawstudio.gui.features.photo.panel import PhotoPanel


@pytest.fixture
def window(open_window):
    return open_window(generate(Design(size=(300.0, 200.0), pieces=60)))


@pytest.fixture
def load(window, settle, tmp_path):
    def drop_photo(asset):
        (tmp_path / asset.name).write_bytes(asset.data)
        drop(window, tmp_path / asset.name)
        settle()

    return drop_photo


@pytest.fixture
def panel(window):
    return window.findChild(PhotoPanel)


@pytest.fixture
def tick(qtbot, settle):
    def click(box):
        qtbot.mouseClick(box, LEFT, pos=QPoint(8, box.height() // 2))
        settle()

    return click


@pytest.fixture
def downloads(monkeypatch):
    """The files that were asked of the hub, on a machine with no model and no network."""
    asked = []

    def refuse(*names, **_):
        asked.append(names)
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    return asked


def test_a_photo_with_a_face_brings_the_offer_and_one_click_keeps_it(window, panel, load, settle, qtbot):
    offer, document = window.findChild(FaceOffer), window.document
    load(cat())
    assert not offer.bar.isVisible()
    load(portrait())
    assert offer.bar.isVisible() and is_crossed(document.puzzle, features_of(*ONE_FACE[0]))
    qtbot.mouseClick(offer.accept, LEFT)
    settle()
    assert not is_crossed(document.puzzle, features_of(*ONE_FACE[0]))
    assert panel.keep_faces.isChecked() and not offer.bar.isVisible()
    assert window.findChild(FaceTool).ovals.contains(QPointF(*place_of(document.puzzle, *ONE_FACE[0][:2])))
    load(cat())
    assert window.findChild(FaceTool).ovals.path().isEmpty() and "No face" in panel.face_count.text()


def test_one_drag_marks_an_animals_face_which_can_be_moved_and_removed(window, load, settle, mouse, qtbot):
    document = window.document
    load(cat())
    qtbot.keyClick(window.canvas, Qt.Key.Key_F, SHIFT)
    mouse.drag(place_of(document.puzzle, 340, 280), place_of(document.puzzle, *CAT_MOUTH))
    settle()
    assert not is_crossed(document.puzzle, shapely.buffer(shapely.points([*CAT_EYES, CAT_MOUTH]), 15))
    (marked,) = document.design.guides.faces
    mouse.drag(place_of(document.puzzle, *CAT_MOUTH), place_of(document.puzzle, 360, 400))
    settle()
    (moved,) = document.design.guides.faces
    assert moved.eyes == marked.eyes and moved.mouth == pytest.approx((360, 400), abs=2)
    qtbot.keyClick(window.canvas, Qt.Key.Key_Delete)
    settle()
    assert document.design.guides.faces == ()
    document.undo()
    assert document.design.guides.faces == (moved,)


def test_the_subject_is_cut_out_corrected_and_given_up(window, panel, load, tick, settle, mouse, qtbot, downloads):
    document, tail = window.document, (1038, 220)
    load(cat())
    tick(panel.cut_out)
    assert measure_overlap(document.puzzle) > 0.93 and panel.cut_out.isChecked() and not downloads
    qtbot.keyClick(window.canvas, Qt.Key.Key_C, SHIFT)
    settle()
    mouse.drag(*(place_of(document.puzzle, *spot) for spot in ((1000, 370), (1035, 320), (1040, 170))), modifiers=ALT)
    settle()
    assert not board_of(document.puzzle).contains(to_mm(document.puzzle, shapely.Point(tail)))
    tick(panel.cut_out)
    assert document.puzzle.cut.size == pytest.approx((300, 200)) and document.design.picture.fit == "fill"
    assert window.canvas.tool is window.canvas.default_tool


@pytest.mark.parametrize(
    ("answer", "is_cut", "requests"), [("Cancel", False, 0), ("Do without", True, 0), ("Fetch 88 MB", False, 1)]
)
def test_the_model_is_fetched_only_if_agreed(window, panel, load, tick, answers, downloads, answer, is_cut, requests):
    load(cat(None))
    answers.append(answer)
    tick(panel.cut_out)
    assert not answers and len(downloads) == requests
    assert panel.cut_out.isChecked() == (window.document.design.cut_out is not None) == is_cut
