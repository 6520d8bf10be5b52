"""The open puzzle. It changes only through undo steps, and views only listen to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoStack

from jigsawstudio.gui.document.events import Cause, DesignChange, PuzzleChange
from jigsawstudio.gui.document.requests import Outcome, Request, meet_requests
from jigsawstudio.gui.document.steps import Step
from jigsawstudio.gui.tasks.queue import TaskQueue
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pipeline.updating import Effect, plan_change
from jigsawstudio.styles.contract import Style
from jigsawstudio.styles.registry import find_style

MOST_UNDO_STEPS = 200
"""A step may hold a whole cut or a replaced photo, so the oldest are forgotten."""


class Activity(Enum):
    """What the document's worker is doing."""

    IDLE = auto()
    CHECKING = auto()
    UPDATING = auto()
    """Making the puzzle of another design."""
    EDITING = auto()
    """Making a hand edit or a repair."""


class Document(QObject):
    """`puzzle` is the last finished one. `design` is the one last asked for, and is ahead of it during an update.

    `may_drop_pins` is asked before a change that hand edits cannot survive.
    """

    changed = Signal(PuzzleChange)
    design_changed = Signal(DesignChange)
    shown_changed = Signal()
    """Comes with `changed`, and also when a preview begins, moves or ends."""
    activity_changed = Signal()
    replaced = Signal()
    refused = Signal(object)
    wanted_now = Signal()
    """Someone waits for the finished puzzle, so whatever is still forming should be committed."""

    def __init__(self, parent: QObject, puzzle: Puzzle, queue: TaskQueue, may_drop_pins: Callable[[], bool]) -> None:
        super().__init__(parent)
        self.puzzle, self.design = puzzle, puzzle.design
        self.path: Path | None = None
        self._source = puzzle.source
        self.history = QUndoStack(self)
        self.history.setUndoLimit(MOST_UNDO_STEPS)
        self.activity = Activity.IDLE if puzzle.is_checked else Activity.CHECKING
        self._queue, self._may_drop_pins = queue, may_drop_pins
        self._preview: Puzzle | None = None
        self._requests: list[Request] = []
        self._after_edit: list[Callable[[], None]] = []
        self._waiting: list[Callable[[], object]] = []
        queue.busy_changed.connect(self._serve_waiting)
        QTimer.singleShot(0, self, self._check_first_puzzle)  # a check loads kernels, which must not delay the launch

    @property
    def shown(self) -> Puzzle:
        return self._preview or self.puzzle

    @property
    def inputs(self) -> list[Path]:
        """The files that the puzzle was read from or is saved in, which no export may replace."""
        return [path for path in (self.path, self._source) if path]

    @property
    def style(self) -> Style | None:
        """None for a cut that was imported, or made in a style that this release lacks. No setting remakes it."""
        return find_style(self.design.style)

    @property
    def busy(self) -> bool:
        return self.activity is not Activity.IDLE

    @property
    def pending(self) -> bool:
        """Whether a step is on its way."""
        return self.activity in (Activity.UPDATING, Activity.EDITING)

    @property
    def verdict_holds(self) -> bool:
        """Whether the puzzle's findings are those of the very cut on screen, for the material that is asked for."""
        return self.puzzle.is_checked and not self.busy and self._preview is None

    @property
    def editable(self) -> bool:
        """Whether the cut on screen is the document's. An edit would also cancel a step that is on its way."""
        return self.shown.cut is self.puzzle.cut and not self.pending

    def open(self, puzzle: Puzzle, path: Path | None = None) -> None:
        self.path, self._source = path, puzzle.source
        self._waiting.clear()  # a save that waited for the last puzzle must not get this one
        self.restore(puzzle, Cause.OPEN)
        self.history.clear()
        self.replaced.emit()

    def change_design(self, name: str, design: Design, gesture: object = None) -> None:
        """Make the cut follow `design`. Changes with the same `gesture` are one undo step."""
        if design == self.design:
            return
        try:
            change = plan_change(self.puzzle, design)
        except InputError as error:
            self._show_design(self.design)
            self.refused.emit(error)
            return
        agreed = any(request.change.drops_pins for request in self._requests)
        if self.activity is Activity.EDITING:  # starting now would cancel the edit
            fields = {field: getattr(design, field) for field in design.differences(self.design)}
            self._after_edit.append(partial(self._change_fields, name, fields, gesture))
            self._show_design(change.design)
        elif change.design == self.puzzle.design:
            self.cancel()
            self._show_design(self.design)
        elif change.drops_pins and not agreed and not self._may_drop_pins():
            self._show_design(self.design)
        elif change.effect in (Effect.NONE, Effect.CHECK):
            self._push(name, self.puzzle.with_design(change.design), Cause.UPDATE, True, gesture)
        else:
            self._start_update(Request(name, change, gesture))

    def edit(self, name: str, cut: Cut, faults: Sequence[Fault] | None = None, gesture: object = None) -> None:
        """Commit a hand edit at once. `faults` stand until the whole cut has been checked."""
        if cut is self.puzzle.cut:
            self.end_preview()
        else:
            self._push(name, self._with_cut(cut, faults), Cause.EDIT, True, gesture)

    def edit_on_worker(self, name: str, edit: Callable[[Cut, Progress], Cut]) -> None:
        """A hand edit that would stall the window."""
        old = self.puzzle.cut
        self._start_edit(partial(edit, old), lambda cut: self.cancel() if cut is old else self.edit(name, cut))

    def run(self, name: str, work: Callable[[Puzzle, Progress], Puzzle]) -> None:
        """Change a part of the puzzle on the worker, as one undo step."""
        self._start_edit(partial(work, self.puzzle), lambda puzzle: self._push(name, puzzle, Cause.EDIT, True, None))

    def preview(self, cut: Cut, faults: Sequence[Fault] | None = None) -> None:
        """Show a cut that is still forming. No verdict holds until the preview ends."""
        self._preview = self._with_cut(cut, faults)
        self.shown_changed.emit()

    def end_preview(self) -> None:
        if self._preview:
            self._preview = None
            self.shown_changed.emit()

    def when_ready(self, callback: Callable[[], object]) -> None:
        """Call back when the puzzle is finished and checked, which may be at once."""
        self.wanted_now.emit()
        self._waiting.append(callback)
        self._serve_waiting()

    def cancel(self) -> None:
        """Forget the step that is on its way."""
        self.restore(self.puzzle, Cause.CANCEL)

    def abandon(self, gesture: object) -> None:
        """Take back all that a gesture has changed, and leave no step for it."""
        self.cancel()
        while isinstance(step := self.history.command(self.history.index() - 1), Step) and step.gesture is gesture:
            step.undo()
            step.setObsolete(True)
            self.history.undo()

    def undo(self) -> None:
        if self.pending:
            self.cancel()
        else:
            self.history.undo()

    def restore(self, puzzle: Puzzle, cause: Cause) -> None:
        """For undo steps alone. Whatever was on its way is dropped, and a puzzle that needs a check gets one."""
        before, asked = self.puzzle, self.design
        self.puzzle, self.design, self._preview = puzzle, puzzle.design, None
        self._requests, self._after_edit = [], []
        self._start_check()
        self.changed.emit(PuzzleChange(before, puzzle, cause))
        self.shown_changed.emit()
        if asked != self.design:
            self.design_changed.emit(DesignChange(asked, self.design))
        if self._waiting:
            QTimer.singleShot(0, self, self._serve_waiting)  # once the history has taken in the step

    def _change_fields(self, name: str, fields: dict[str, Any], gesture: object) -> None:
        """For a change that has waited for an edit. The edit may have changed other fields, as packing does."""
        self.change_design(name, self.design.but(**fields), gesture)

    def _show_design(self, design: Design) -> None:
        before, self.design = self.design, design
        self.design_changed.emit(DesignChange(before, design))

    def _set_activity(self, activity: Activity) -> None:
        self.activity = activity
        self.activity_changed.emit()

    def _with_cut(self, cut: Cut, faults: Sequence[Fault] | None) -> Puzzle:
        puzzle = self.puzzle
        standing = puzzle.faults if faults is None else tuple(faults)
        return replace(puzzle.with_cut(cut), faults=standing, notes=puzzle.notes)

    def _push(self, name: str, puzzle: Puzzle, cause: Cause, local: bool, gesture: object) -> None:
        self.history.push(Step(self, name, puzzle, cause, local, gesture))

    def _start_update(self, request: Request) -> None:
        """Only the newest design is made. The earlier ones are kept in case it is refused."""
        if self._requests and request.gesture is not None and self._requests[-1].gesture == request.gesture:
            self._requests.pop()
        self._requests.append(request)
        self._set_activity(Activity.UPDATING)
        work = partial(meet_requests, self.puzzle, tuple(self._requests))
        self._queue.submit(work, self._take_outcome, self._refuse, self._show_draft)
        self._show_design(request.design)

    def _show_draft(self, cut: Cut) -> None:
        self._preview = Puzzle(self._requests[-1].design, cut)
        self.shown_changed.emit()

    def _take_outcome(self, outcome: Outcome) -> None:
        request = outcome.request
        self._push(request.name, outcome.puzzle, Cause.UPDATE, request.is_local, request.gesture)
        if outcome.refusal:
            self.refused.emit(outcome.refusal)

    def _start_edit(self, work: Callable[[Progress], Any], take: Callable[[Any], None]) -> None:
        def finish(handler: Callable[[Any], None], outcome: object) -> None:
            postponed = self._after_edit
            handler(outcome)
            for change_design in postponed:
                change_design()

        self._set_activity(Activity.EDITING)
        self._queue.submit(work, partial(finish, take), partial(finish, self._refuse))

    def _refuse(self, error: Exception) -> None:
        self.restore(self.puzzle, Cause.REFUSAL)
        self.refused.emit(error)

    def _check_first_puzzle(self) -> None:
        if self.activity is Activity.CHECKING and not self._queue.busy:
            self._start_check()

    def _start_check(self) -> None:
        if self.puzzle.is_checked:
            self._queue.cancel()
            self._set_activity(Activity.IDLE)
        else:
            self._set_activity(Activity.CHECKING)
            self._queue.submit(partial(_check, self.puzzle), self._take_findings, self._give_up_check)

    def _take_findings(self, checked: Puzzle) -> None:
        before, self.puzzle = self.puzzle, checked
        self._set_activity(Activity.IDLE)
        self.changed.emit(PuzzleChange(before, checked, Cause.CHECK))
        self.shown_changed.emit()

    def _give_up_check(self, error: Exception) -> None:
        self._set_activity(Activity.IDLE)
        self.refused.emit(error)

    def _serve_waiting(self) -> None:
        while self._waiting and not self.busy:
            self._waiting.pop(0)()


def _check(puzzle: Puzzle, progress: Progress) -> Puzzle:
    from jigsawstudio.pipeline.checking import ensure_checked

    progress("Checking", 0)
    return ensure_checked(puzzle)
