"""Long random sequences of edits, undo, redo, save and reopen."""

from contextlib import suppress

import numpy as np
import pytest
from editing_aids import assert_partition, bytes_of, exported_svg, random_edit, sample

from jigsawstudio.editing.tabs import tab_context
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.events import Cause
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.model.errors import InputError
from jigsawstudio.pipeline.patches import redo_pieces
from jigsawstudio.storage.archive import load_puzzle, save_puzzle

STEPS = 150


@pytest.mark.parametrize(("name", "seed"), [("classic", 1), ("starfish", 2), ("imported", 3), ("tray", 4)])
def test_the_cut_stays_a_partition_and_undo_restores_the_first_export(qtbot, tmp_path, name, seed):
    start, random, path = sample(name), np.random.default_rng(seed), tmp_path / "work.jigsaw"
    tasks = Tasks(None)
    document, context = Document(tasks, start, tasks.updates, lambda: True), tab_context(start.design)
    first, area, history = exported_svg(start), start.cut.areas.sum(), document.history
    states = [bytes_of(start.cut)]
    for _ in range(STEPS):
        move = random.choice(["edit", "undo", "redo", "reopen", "roll"], p=[0.7, 0.13, 0.1, 0.05, 0.02])
        before, done = document.puzzle.cut, history.index()
        if move == "edit":
            with suppress(InputError):
                document.edit(*random_edit(before, context, random))
        elif move == "roll" and document.style:
            pieces = before.pieces_of(random.choice(np.flatnonzero(before.seams.inner), 2))
            document.run("Roll again", lambda puzzle, progress, pieces=pieces: redo_pieces(puzzle, pieces, 7, progress))
            qtbot.waitUntil(lambda: not document.busy, timeout=120_000)
        elif move == "reopen":
            save_puzzle(document.puzzle, path)
            reopened = load_puzzle(path)
            assert bytes_of(reopened.cut) == bytes_of(before)
            assert exported_svg(reopened) == exported_svg(document.puzzle)
            # Work goes on from the file's cut, which has none of the cached topology.
            document.restore(reopened, Cause.HISTORY)
        elif move in ("undo", "redo"):
            getattr(history, move)()
        index = history.index()
        if move in ("edit", "roll") and index > done:
            states[index:] = [bytes_of(document.puzzle.cut)]
            assert_partition(document.puzzle.cut, area)
        assert bytes_of(document.puzzle.cut) == states[index]
    assert history.count() > STEPS / 5
    history.setIndex(0)
    assert exported_svg(document.puzzle) == first
    history.setIndex(history.count())
    assert bytes_of(document.puzzle.cut) == states[-1]
    tasks.close()
