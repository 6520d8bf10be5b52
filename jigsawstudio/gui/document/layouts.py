"""The puzzle's layout, worked out once for the figures, the export dialog and the replay."""

import threading
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from jigsawstudio.model.own_machine import OwnMachine
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.storage.machines import choose_machine

if TYPE_CHECKING:
    from jigsawstudio.cam.job import MachineJob

_POLL_SECONDS = 0.02


class Layouts(QObject):
    """For workers. One that asks while another is at work waits, and may well get the same layout."""

    machines_changed = Signal()
    """The user's own machines are no part of the design, but a layout depends on them too."""

    def __init__(self) -> None:
        super().__init__()
        self._turn = threading.Lock()
        self._last: tuple[Puzzle, OwnMachine, MachineJob] | None = None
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
            machine, last = choose_machine(puzzle.design.machine), self._last
            if not (last and last[0].cut is puzzle.cut and (last[0].design, last[1]) == (puzzle.design, machine)):
                last = self._last = None
                last = self._last = puzzle, machine, lay_out(puzzle, progress=shared)
            return last[2]
        finally:
            self._turn.release()
