"""The open puzzle. It changes only through undo steps, and views only listen to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from jigsawstudio.gui.document.steps import State, Step
from jigsawstudio.gui.tasks.worker import Worker
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pipeline.effects import Effect, apply_effect, effect_of, is_pinned, reshaped_by_picture
from jigsawstudio.pipeline.resizing import bare_size
from jigsawstudio.styles.registry import find_style

_RECIPE = ("style", "settings", "seed", "size", "pieces", "grid", "piece_size", "outline", "whimsies", "guides")


class Document(QObject):
    changed = Signal()
    shown_changed = Signal()
    design_changed = Signal()
    replaced = Signal()
    refused = Signal(object)
    wanted_now = Signal()
    """Someone waits for the finished puzzle, so whatever is still forming should be committed."""

    def __init__(self, puzzle: Puzzle, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.state = State(puzzle)
        self.design = puzzle.design
        """The design last asked for. It is ahead of the puzzle's while the worker runs."""
        self.path: Path | None = None
        self.history = QUndoStack(self)
        self.worker = Worker(self)
        self.may_drop_pins: Callable[[], bool] = lambda: True
        self._preview: Puzzle | None = None
        self._pending: Effect | None = None
        self._after_edit: Callable[[], None] | None = None
        self._waiting: list[Callable[[], object]] = []
        self.worker.busy_changed.connect(self._serve_waiting)

    @property
    def puzzle(self) -> Puzzle:
        return self.state.puzzle

    @property
    def shown(self) -> Puzzle:
        return self._preview or self.puzzle

    @property
    def imported(self) -> bool:
        return find_style(self.design.style) is None

    @property
    def busy(self) -> bool:
        return self.worker.busy

    @property
    def pending(self) -> bool:
        """Whether a step is on its way."""
        return self._pending is not None

    @property
    def editable(self) -> bool:
        """Whether the cut on screen is the document's. An edit would also cancel a step that is on its way."""
        return self.shown.cut is self.puzzle.cut and not self.pending

    def open(self, puzzle: Puzzle, path: Path | None = None) -> None:
        self.path = path
        self._waiting.clear()  # a save that waited for the last puzzle must not get this one
        self.restore(State(puzzle))
        self.history.clear()
        self.replaced.emit()

    def change_design(self, name: str, design: Design, gesture: object = None) -> None:
        """Make the cut follow `design`. Changes with the same `gesture` are one undo step."""
        if design == self.design:
            return
        try:
            self._admit(design)
        except InputError as error:
            self.design_changed.emit()
            self.refused.emit(error)
            return
        if self._pending is Effect.EDIT:  # starting now would cancel it
            self.design, self._after_edit = design, partial(self.change_design, name, design, gesture)
            self.design_changed.emit()
            return
        if is_pinned(self.puzzle) and reshaped_by_picture(self.design, design):
            design = design.but(size=bare_size(self.puzzle.cut))  # a picture is not worth the hand edits
        effect = effect_of(self.puzzle, design)
        drops_pins = effect is Effect.START_OVER and self._pending is not effect and is_pinned(self.puzzle)
        if design == self.puzzle.design:
            self.cancel()
        elif drops_pins and not self.may_drop_pins():
            self.design_changed.emit()
        elif effect is Effect.NONE:
            checked = self.state.checked and design.picture == self.puzzle.design.picture  # notes tell its resolution
            self._push(name, State(replace(self.puzzle, design=design), checked), True, gesture)
        else:
            self.design = design
            self._start(name, effect, partial(apply_effect, effect, self.puzzle, design), gesture)
            self.design_changed.emit()

    def edit(self, name: str, cut: Cut, faults: Sequence[Fault] | None = None, gesture: object = None) -> None:
        """Commit a hand edit at once. `faults` stand until the whole cut has been checked."""
        if cut is self.puzzle.cut:
            self.end_preview()
        else:
            self._push(name, State(self._with_cut(cut, faults), checked=False), True, gesture)

    def edit_on_worker(self, name: str, edit: Callable[[Cut, Progress], Cut]) -> None:
        """A hand edit that would stall the window."""
        old = self.puzzle.cut
        self._start_edit(partial(edit, old), lambda cut: self.cancel() if cut is old else self.edit(name, cut))

    def run(self, name: str, work: Callable[[Puzzle, Progress], Puzzle]) -> None:
        """Change and check a part of the puzzle on the worker, as one undo step."""
        self._start_edit(partial(work, self.puzzle), lambda puzzle: self._push(name, State(puzzle), True, None))

    def preview(self, cut: Cut, faults: Sequence[Fault] | None = None) -> None:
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
        self.restore(self.state)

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

    def restore(self, state: State) -> None:
        """For undo steps alone."""
        other_design = state.puzzle.design != self.design
        self.state, self.design = state, state.puzzle.design
        self._preview = self._pending = self._after_edit = None
        if state.checked:
            self.worker.cancel()
        else:
            self.worker.submit(
                partial(apply_effect, Effect.CHECK, self.puzzle, self.design), self._take_faults, self.refused.emit
            )
        self.changed.emit()
        self.shown_changed.emit()
        if other_design:
            self.design_changed.emit()

    def _admit(self, design: Design) -> None:
        if self.imported and any(getattr(design, name) != getattr(self.design, name) for name in _RECIPE):
            raise InputError("an imported cut is kept as it was drawn: choose File > New to design a puzzle")
        if not self.imported:
            design.validate()

    def _with_cut(self, cut: Cut, faults: Sequence[Fault] | None) -> Puzzle:
        return replace(self.puzzle, cut=cut, faults=self.puzzle.faults if faults is None else tuple(faults))

    def _start(self, name: str, effect: Effect, work: Callable[[Progress], Puzzle], gesture: object) -> None:
        self._pending = effect
        local = effect in (Effect.CHECK, Effect.MOVE_WHIMSIES)
        self.worker.submit(work, lambda puzzle: self._push(name, State(puzzle), local, gesture), self._refuse)

    def _start_edit(self, work: Callable[[Progress], Any], take: Callable[[Any], None]) -> None:
        def finish(handler: Callable[[Any], None], outcome: object) -> None:
            next_change = self._after_edit
            handler(outcome)
            if next_change:
                next_change()

        self._pending = Effect.EDIT
        self.worker.submit(work, partial(finish, take), partial(finish, self._refuse))

    def _push(self, name: str, state: State, local: bool, gesture: object) -> None:
        self.history.push(Step(self, name, state, local, gesture))

    def _refuse(self, error: Exception) -> None:
        self.cancel()
        self.refused.emit(error)

    def _take_faults(self, checked: Puzzle) -> None:
        self.state = State(replace(self.puzzle, faults=checked.faults, notes=checked.notes))
        self.changed.emit()
        self.shown_changed.emit()

    def _serve_waiting(self) -> None:
        while self._waiting and not self.busy:
            self._waiting.pop(0)()
