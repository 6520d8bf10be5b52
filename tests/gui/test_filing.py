import pytest
from gui_aids import drop

from jigsawstudio import check
from jigsawstudio.gui.features.filing.feature import welcome_puzzle
from jigsawstudio.storage.archive import archive_bytes, load_puzzle, save_puzzle
from jigsawstudio.writers.exporting import export_files


@pytest.fixture
def changed(window, settle):
    window.document.change_design("Change seed", window.document.design.but(seed=77))
    settle()


def test_the_welcome_puzzle_shows_a_picture_and_whimsies_without_a_fault():
    puzzle = welcome_puzzle()
    assert puzzle.design.picture and puzzle.cut.is_whimsy.sum() > 3 and not check(puzzle).faults


def test_save_new_and_open_recent(window, changed, settle, choose_file, tmp_path):
    assert window.isWindowModified()
    saved = archive_bytes(window.document.puzzle)
    choose_file(tmp_path / "owl & co")
    window.studio.actions["save"].trigger()
    settle()
    assert (tmp_path / "owl & co.jigsaw").read_bytes() == saved
    assert not window.isWindowModified() and window.windowTitle().startswith("owl & co")
    window.studio.actions["new"].trigger()
    settle()
    assert window.document.path is None and window.document.design.seed == 1
    recent = window.studio.actions.menus["recent"]
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    settle()
    assert archive_bytes(window.document.puzzle) == saved


def test_a_failed_save_says_why_and_keeps_the_window_open(window, changed, settle, choose_file, tmp_path):
    choose_file(tmp_path / "gone" / "a.jigsaw")
    window.close()
    settle()
    assert "cannot write" in window.banner.text
    assert window.isVisible() and window.isWindowModified() and window.document.path is None


@pytest.mark.parametrize(("answer", "closed", "saved"), [("Cancel", 0, 0), ("Discard", 1, 0), ("Save", 1, 1)])
def test_closing_asks_about_changes(window, changed, settle, answers, choose_file, tmp_path, answer, closed, saved):
    answers.append(answer)
    choose_file(path := tmp_path / "a.jigsaw")
    window.close()
    settle()
    assert (window.isHidden(), path.exists() and load_puzzle(path).design.seed == 77) == (closed, saved)


@pytest.mark.parametrize("name", ["cut short.jigsaw", "empty.svg", "broken.png", "notes.txt"])
def test_a_bad_file_leaves_the_open_puzzle(window, changed, settle, tmp_path, name):
    puzzle = window.document.puzzle
    (tmp_path / name).write_bytes(archive_bytes(puzzle)[:500])
    window.studio.openers.open_path(tmp_path / name)
    settle()
    assert window.document.puzzle is puzzle and window.document.history.count() == 1
    assert window.banner.trouble and name in window.banner.text


def test_a_waiting_save_never_writes_the_next_puzzle(window, settle, choose_file, tmp_path):
    window.document.change_design("Change seed", window.document.design.but(seed=5))
    choose_file(path := tmp_path / "first.jigsaw")
    window.studio.actions["save"].trigger()
    window.document.open(welcome_puzzle())
    settle()
    assert not path.exists() and window.document.path is None


def test_a_dropped_design_opens(window, settle, tmp_path):
    save_puzzle(welcome_puzzle(), path := tmp_path / "Dropped.JIGSAW")
    drop(window, path)
    settle()
    assert window.document.path == path and window.document.puzzle.cut.piece_count == 100


def test_import_cut_opens_a_cut_file_that_no_setting_remakes(window, settle, choose_file, tmp_path):
    export_files(window.document.puzzle, [path := tmp_path / "theirs.svg"])
    choose_file(path)
    window.studio.actions["import-cut"].trigger()
    settle()
    assert window.document.style is None and window.document.puzzle.cut.piece_count == 12
    assert window.document.path is None and not window.studio.actions["variation"].isEnabled()
