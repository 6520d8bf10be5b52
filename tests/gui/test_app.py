import os
import subprocess
import sys

from jigsawstudio.storage.archive import save_puzzle

# Runs the real event loop, and leaves it as soon as the file given as the argument is on the canvas.
STUDIO = """
import sys
from pathlib import Path
from jigsawstudio.gui.app import launch, start_application
from jigsawstudio.gui.tasks.timers import timer

application = start_application()
window = launch(application, Path(sys.argv[1]))
print(window.document.puzzle.cut.piece_count, "numba" in sys.modules)

def look():
    if window.document.path and window.isVisible():
        print(window.document.puzzle.cut.piece_count, window.windowTitle(), window.studio.tasks.kernels.ready)
        window.close()

timer(window, 10, look, repeat=True).start()
sys.exit(application.exec())
"""


def test_the_first_launch_shows_and_opens_puzzles_while_the_kernels_compile(small_puzzle, tmp_path):
    save_puzzle(small_puzzle, path := tmp_path / "small.jigsaw")
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PYTHONIOENCODING": "utf-8"}
    done = subprocess.run([sys.executable, "-c", STUDIO, path], env=environment, capture_output=True, timeout=120)
    assert done.stdout.decode().splitlines() == ["100 False", "12 small[*] – Jigsaw Studio False"]
    assert done.returncode == 0 and b"Traceback" not in done.stderr


def test_a_file_that_the_system_names_in_an_event_is_opened(small_puzzle, tmp_path):
    save_puzzle(small_puzzle, path := tmp_path / "small.jigsaw")
    by_event = """launch(application, None)
from PySide6.QtGui import QFileOpenEvent
application.sendEvent(application, QFileOpenEvent(sys.argv[1]))"""
    script = STUDIO.replace("launch(application, Path(sys.argv[1]))", by_event)
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, timeout=120)
    assert b"12 small[*]" in done.stdout and done.returncode == 0
