"""A copy of unsaved work, kept until it is saved or given up."""

import os
import secrets
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.storage.archive import SUFFIX, archive_bytes
from jigsawstudio.storage.files import user_folder, write_files

_SOONEST_MILLISECONDS = 1000
_SHARE_OF_TIME = 0.05


class Slot:
    """One window's copy, with the name of the file it belongs to. It is locked for as long as that window lives."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._origin = file.with_suffix(".origin")
        self.lock = QLockFile(str(file.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)

    @property
    def origin(self) -> Path | None:
        name = self._origin.read_bytes() if self._origin.exists() else b""
        return Path(os.fsdecode(name)) if name else None

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(self.file.stat().st_mtime)

    def write(self, puzzle: Puzzle, origin: Path | None) -> None:
        write_files({self._origin: os.fsencode(origin.resolve() if origin else ""), self.file: archive_bytes(puzzle)})

    def remove(self) -> None:
        for path in (self.file, self._origin):
            with suppress(OSError):
                path.unlink()


def find_orphans() -> list[Slot]:
    """The copies whose window has died, newest first."""
    slots = [Slot(file) for file in _folder().glob(f"*{SUFFIX}")]
    return sorted((slot for slot in slots if slot.lock.tryLock(0)), key=lambda slot: slot.time, reverse=True)


def _folder() -> Path:
    return user_folder() / "autosave"


class Autosave(QObject):
    """Writes a second after a change; less often when writing takes long, as with a large picture."""

    def __init__(self, document: Document, tasks: Tasks, notifier: Notifier, workspace: Workspace) -> None:
        super().__init__(document)
        self._document, self._notifier = document, notifier
        self._warned = False
        with suppress(OSError):  # the first write says why
            _folder().mkdir(parents=True, exist_ok=True)
        self.slot = Slot(_folder() / f"{secrets.token_hex(8)}{SUFFIX}")
        self.slot.lock.tryLock(0)
        self._queue = tasks.new_queue()
        self._timer = timer(self, _SOONEST_MILLISECONDS, self.update)
        self._document.changed.connect(self._schedule)
        workspace.closing.connect(self._timer.stop)
        workspace.closed.connect(self._close)

    def update(self) -> None:
        puzzle, origin, saved = self._document.puzzle, self._document.path, self._document.history.isClean()

        def work(_: object) -> float:
            start = time.monotonic()
            self.slot.remove() if saved else self.slot.write(puzzle, origin)
            return time.monotonic() - start

        self._queue.submit(work, self._pace, self._warn)

    def try_to_write(self, puzzle: Puzzle, origin: Path | None) -> None:
        """Before a save, so that a crash in the middle of it loses nothing. A failure must not stop the save."""
        with suppress(InputError):
            self.slot.write(puzzle, origin)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _pace(self, seconds: float) -> None:
        self._timer.setInterval(max(_SOONEST_MILLISECONDS, round(1000 * seconds / _SHARE_OF_TIME)))

    def _warn(self, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            self._notifier.complain(InputError(f"autosave is not working, so save often: {error}"))

    def _close(self) -> None:
        self.slot.remove()
        self.slot.lock.unlock()
