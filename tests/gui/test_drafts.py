"""A slow change shows its unchecked cut first. That draft is never the puzzle, and never has a verdict."""

import threading

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QRectF, Qt

from jigsawstudio import Asset, Design, Outline, Picture
from jigsawstudio.gui.features.picture.views import Views
from jigsawstudio.gui.tasks import queue
from jigsawstudio.model.progress import ProgressWithDrafts, silent
from jigsawstudio.pipeline import checking
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.styles.registry import STYLES


@pytest.fixture
def slow_check(monkeypatch):
    """Every change counts as slow, and its check waits until the event is set."""
    may_check, inspect = threading.Event(), checking.inspect_sections

    def inspect_later(*arguments):
        may_check.wait(60)
        return inspect(*arguments)

    monkeypatch.setattr(queue, "_SECONDS_BEFORE_DRAFT", -1)
    monkeypatch.setattr(checking, "inspect_sections", inspect_later)
    yield may_check
    may_check.set()


def vary_until_draft(window, qtbot):
    old = window.document.puzzle
    qtbot.keyClick(window.canvas, Qt.Key.Key_N)
    qtbot.waitUntil(lambda: window.document.shown.cut is not old.cut, timeout=60_000)
    return old


def test_a_draft_is_on_screen_until_the_checked_cut_replaces_it(window, settle, qtbot, slow_check):
    document = window.document
    old = vary_until_draft(window, qtbot)
    assert document.puzzle is old and document.shown.design == document.design != old.design
    assert document.shown.cut.seams.has_tab.any() and not document.verdict_holds and not document.editable
    slow_check.set()
    settle()
    assert document.shown is document.puzzle and document.verdict_holds and document.history.count() == 1


def test_undo_during_a_draft_brings_the_old_cut_back(window, settle, qtbot, slow_check):
    old = vary_until_draft(window, qtbot)
    window.studio.actions["undo"].trigger()
    slow_check.set()
    settle()
    assert window.document.shown is old and window.document.history.count() == 0


def test_no_light_of_the_old_seams_shows_under_a_draft(window, settle, qtbot, tmp_path, request):
    def count_light_pixels():
        inside = window.canvas.mapFromScene(QRectF(10, 10, 140, 100)).boundingRect()
        window.canvas.viewport().grab(inside).save(str(tmp_path / "seen.png"))
        return (np.array(Image.open(tmp_path / "seen.png").convert("L")) > 80).sum()

    Image.new("RGB", (1600, 1200), (20, 30, 60)).save(tmp_path / "night.png")
    picture = Picture(Asset("night.png", (tmp_path / "night.png").read_bytes()))
    window.document.open(generate(Design(size=(160.0, 120.0), pieces=12, picture=picture)))
    backdrop = window.findChild(Views).backdrop
    settle()
    qtbot.waitUntil(lambda: backdrop.current and window.canvas.lines.complete, timeout=60_000)
    assert count_light_pixels() > 500

    slow_check = request.getfixturevalue("slow_check")
    vary_until_draft(window, qtbot)
    assert count_light_pixels() == 0
    slow_check.set()
    settle()
    qtbot.waitUntil(lambda: backdrop.current, timeout=60_000)
    assert count_light_pixels() > 500


@pytest.mark.parametrize(
    ("style", "edge"), [*((style, "plain") for style in STYLES), ("classic", "wrap"), ("victorian", "wrap")]
)
def test_every_draft_looks_like_the_puzzle_and_changes_nothing(style, edge):
    drafts, design = [], Design(style=style, size=(240.0, 200.0), pieces=30, outline=Outline(edge=edge))
    cut = generate(design, ProgressWithDrafts(silent, drafts.append)).cut
    assert drafts
    for draft in drafts:
        assert draft.areas.sum() == pytest.approx(240 * 200)
        assert np.average(draft.centroids, 0, draft.areas) == pytest.approx((120, 100), abs=25)
        assert draft.seams.has_tab.sum() >= 0.8 * cut.seams.has_tab.sum()
    assert cut.chains.curves.tobytes() == generate(design).cut.chains.curves.tobytes()
