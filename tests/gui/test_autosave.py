import subprocess
import sys

import pytest

from jigsawstudio.gui.features.filing.autosave import find_orphans
from jigsawstudio.gui.features.filing.feature import Filing
from jigsawstudio.storage.archive import archive_bytes, load_puzzle, save_puzzle

# Opens a design, pins its seams and saves; the save hangs when the new file is written but not yet in its place.
SAVING_FOREVER = """
import faulthandler, sys, threading
from pathlib import Path
from jigsawstudio.gui.app import start_application
from jigsawstudio.gui.assembly import build_window
from jigsawstudio.storage.archive import load_puzzle

faulthandler.dump_traceback_later(180, exit=True)
path = Path(sys.argv[1])

def hang(event, arguments):
    if event == "os.rename" and Path(arguments[1]).name == path.name:
        print("saving", flush=True)
        threading.Event().wait()

sys.addaudithook(hang)
application = start_application()
window = build_window(puzzle := load_puzzle(path))
window.document.open(puzzle, path)
cut = puzzle.cut
window.document.edit("Pin", cut.with_seams(cut.seams.set_fields(cut.seams.inner, pinned=True)))
window.studio.actions["save"].trigger()
application.exec()
"""


def copies(user_folder):
    return list((user_folder / "autosave").glob("*.jigsaw"))


@pytest.fixture
def crashed(small_puzzle, tmp_path):
    """The path of a design whose window was killed in the middle of saving it."""
    save_puzzle(small_puzzle, path := tmp_path / "precious.jigsaw")
    with subprocess.Popen([sys.executable, "-c", SAVING_FOREVER, path], stdout=subprocess.PIPE, text=True) as studio:
        try:
            assert studio.stdout.readline() == "saving\n"
            assert not find_orphans(), "a living window's work is not up for recovery"
        finally:
            studio.kill()
    return path


def test_a_kill_in_mid_save_harms_no_file_and_loses_no_work(
    crashed, small_puzzle, window, answers, settle, user_folder
):
    assert crashed.read_bytes() == archive_bytes(small_puzzle)
    filing = window.findChild(Filing)
    answers.append("Cancel")
    filing.offer_recovery()
    assert window.document.path is None
    answers.append("Recover")
    filing.offer_recovery()
    assert window.document.path == crashed and window.isWindowModified()
    window.studio.actions["save"].trigger()
    settle()
    assert load_puzzle(crashed).cut.seams.records["pinned"].sum() == 17
    assert not copies(user_folder)


def test_changes_are_copied_until_they_are_given_up(qtbot, window, settle, answers, user_folder):
    window.document.change_design("Change seed", window.document.design.but(seed=31))
    settle()
    qtbot.waitUntil(lambda: bool(copies(user_folder)), timeout=20_000)
    assert load_puzzle(copies(user_folder)[0]).design.seed == 31
    answers.append("Discard")
    window.close()
    assert not list((user_folder / "autosave").iterdir())
