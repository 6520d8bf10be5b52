import numpy as np
import pytest
from msgspec.structs import replace

from jigsawstudio.gui.document.events import Cause
from jigsawstudio.model.design import NO_STYLE
from jigsawstudio.model.material import Material
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pictures.gallery import gallery_asset, names
from jigsawstudio.storage.archive import archive_bytes


def bend_a_seam(document, by=0.3, gesture=None):
    """A small hand edit. Returns the seam's id."""
    cut = document.puzzle.cut
    seam = int(np.flatnonzero(cut.seams.inner)[0])
    chain = cut.chains[seam].copy()
    chain[0, 2] += by
    document.edit("Bend", cut.redraw({seam: chain}, pinned=True), gesture=gesture)
    return cut.seams.records["id"][seam]


def pinned_curves(document):
    cut = document.puzzle.cut
    return cut.chains.take(cut.seams.records["pinned"]).curves


def test_the_newest_request_wins_and_undoes_as_one_step(window, settle):
    document = window.document
    first = document.puzzle
    for seed in range(2, 8):
        document.change_design("Change seed", document.design.but(seed=seed))
    settle()
    assert (document.puzzle.design.seed, document.history.count()) == (7, 1)
    window.studio.actions["undo"].trigger()
    assert document.puzzle.cut is first.cut and document.design == first.design


def test_undo_takes_back_a_step_that_is_still_on_its_way(window, settle):
    document = window.document
    document.change_design("Change seed", document.design.but(seed=9))
    window.studio.actions["undo"].trigger()
    settle()
    assert (document.design.seed, document.history.count()) == (1, 0)


def test_edits_of_one_gesture_undo_and_redo_to_the_byte(window, settle):
    document, gesture = window.document, object()
    before = archive_bytes(document.puzzle)
    for _ in range(3):
        bend_a_seam(document, 0.1, gesture)
    settle()
    after = archive_bytes(document.puzzle)
    assert document.history.count() == 1 and after != before
    document.undo()
    assert archive_bytes(document.puzzle) == before
    document.history.redo()
    settle()
    assert archive_bytes(document.puzzle) == after


def test_an_edit_is_checked_afterwards(window, settle):
    bend_a_seam(window.document, by=60)
    settle()
    assert window.document.puzzle.faults


def test_a_new_variation_keeps_pinned_seams(window, settle):
    bend_a_seam(window.document)
    pinned = pinned_curves(window.document)
    window.studio.actions["variation"].trigger()
    settle()
    assert window.document.puzzle.design.seed != 1
    assert np.array_equal(pinned_curves(window.document), pinned)


def test_dropping_pins_is_asked_first_and_can_be_undone(window, settle, answers):
    document = window.document
    bend_a_seam(document)
    pinned = pinned_curves(document)
    answers.append("Cancel")
    document.change_design("Change size", document.design.but(size=(200.0, 90.0)))
    settle()
    assert document.design.size == (160, 120)
    answers.append("Drop edits")
    document.change_design("Change size", document.design.but(size=(200.0, 90.0)))
    settle()
    assert document.puzzle.cut.size == pytest.approx((200, 90)) and not len(pinned_curves(document))
    document.undo()
    assert np.array_equal(pinned_curves(document), pinned)


def test_a_picture_never_costs_hand_edits(window, settle):
    document = window.document
    document.change_design("Change size", document.design.but(size=None))
    settle()
    bend_a_seam(document)
    cut = document.puzzle.cut
    document.change_design("Load picture", document.design.but(picture=Picture(file=gallery_asset(names()[0]))))
    settle()
    assert document.puzzle.cut is cut and document.puzzle.design.picture


@pytest.mark.parametrize("changes", [{"grid": None, "pieces": 0}, {"grid": (200, 200)}, {"size": -3.0}])
def test_a_refused_design_leaves_the_puzzle_and_says_why(window, settle, changes):
    document = window.document
    puzzle = document.puzzle
    document.change_design("Change", document.design.but(**changes))
    settle()
    assert document.puzzle is puzzle and document.design == puzzle.design and document.history.count() == 0
    assert window.banner.isVisible() and window.banner.trouble and "went wrong" not in window.banner.text


def test_an_imported_cut_is_never_made_again(window, settle):
    document = window.document
    cut = document.puzzle.cut
    document.open(Puzzle(document.design.but(style=NO_STYLE), cut))
    document.change_design("Change outline", document.design.but(outline=Outline(shape="heart")))
    assert "imported" in window.banner.text
    document.change_design("Change neck", document.design.but(material=replace(Material(), min_neck=12.0)))
    settle()
    assert document.puzzle.cut is cut and document.puzzle.faults


def test_an_abandoned_gesture_leaves_no_step(window, settle):
    document, gesture = window.document, object()
    cut = document.puzzle.cut
    for seed in (2, 3):
        document.change_design("Drag", document.design.but(seed=seed), gesture)
        settle()
    document.abandon(gesture)
    assert document.puzzle.cut is cut and document.history.count() == 0


def test_when_ready_waits_for_the_pending_cut(window, settle):
    document, seeds = window.document, []
    document.change_design("Change seed", document.design.but(seed=5))
    document.when_ready(lambda: seeds.append(document.puzzle.design.seed))
    assert not seeds
    settle()
    assert seeds == [5]


def test_a_refused_change_does_not_take_those_before_it_along(window, settle):
    document = window.document
    document.change_design("Change seed", document.design.but(seed=5))
    document.change_design("Change piece count", document.design.but(grid=(200, 200)))
    settle()
    assert (document.puzzle.design.seed, document.design.grid) == (5, (4, 3)) and window.banner.trouble
    assert document.history.undoText() == "Change seed"


def test_a_change_says_what_changed_and_why(window, settle):
    document, changes = window.document, []
    document.changed.connect(lambda change: changes.append((change.cause, change.fields, change.cut_changed)))
    for step in (
        lambda: document.change_design("Change seed", document.design.but(seed=5)),
        lambda: bend_a_seam(document),
        document.undo,
    ):
        step()
        settle()
    assert changes == [
        (Cause.UPDATE, {"seed"}, True),
        (Cause.EDIT, set(), True),
        (Cause.CHECK, set(), False),
        (Cause.HISTORY, set(), True),
    ]
