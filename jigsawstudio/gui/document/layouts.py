"""The puzzle's layout, worked out once for the figures, the export dialog and the replay."""

import threading
from typing import TYPE_CHECKING

from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle

if TYPE_CHECKING:
    from jigsawstudio.cam.job import MachineJob

_POLL_SECONDS = 0.02


class Layouts:
    """For workers. One that asks while another is at work waits, and may well get the same layout."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._last: tuple[Puzzle, MachineJob] | None = None
        self._reported = "Laying out", 0.0

    def of(self, puzzle: Puzzle, piece: int | None, progress: Progress) -> "MachineJob":
        from jigsawstudio.cam.planning import lay_out

        def shared(stage: str, done: float) -> None:
            self._reported = stage, done
            progress(stage, done)

        if piece is not None:
            return lay_out(puzzle, piece, progress)
        while not self._turn.acquire(timeout=_POLL_SECONDS):
            progress(*self._reported)
        try:
            if not (self._last and self._last[0].cut is puzzle.cut and self._last[0].design == puzzle.design):
                self._last = None
                self._last = puzzle, lay_out(puzzle, progress=shared)
            return self._last[1]
        finally:
            self._turn.release()
