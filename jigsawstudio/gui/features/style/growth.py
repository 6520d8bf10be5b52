"""Watching a style grow."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from jigsawstudio.geometry.arrays import Box
from jigsawstudio.gui.canvas.colonies import ColoniesItem, picture_of
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.events import Cause, DesignChange, PuzzleChange
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design, Phase
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.settings import Value
from jigsawstudio.pipeline.updating import Effect, plan_change

if TYPE_CHECKING:
    from jigsawstudio.pipeline.watching import GrowthRun

USUAL_PACE = 10
"""Steps a second."""

StepSettings = dict[str, Value]


class Playback(Enum):
    STOPPED = auto()
    PLAYING = auto()
    STEPPING = auto()
    """Playing for one step only."""
    FINISHING = auto()
    """The document is making and checking the cut of the step on screen."""
    PAUSED = auto()
    """That cut has come, and its colonies are still shown."""


class Display(Enum):
    BOTH = auto()
    COLONIES = auto()
    CUT = auto()


@dataclass(frozen=True)
class _Frame:
    """The colonies after one step."""

    growth: tuple[Phase, ...]
    settled: bool
    picture: QImage
    bounds: Box


class _Replay:
    """A run that catches up with a list of steps. Growth is deterministic, so each thread can have its own.

    It resolves the design afresh, because threads must not share prepared geometry.
    """

    def __init__(self, start: Design) -> None:
        self._start = start
        self._run: GrowthRun | None = None
        self._taken = 0

    def advance_to(self, steps: list[StepSettings], progress: Progress) -> "GrowthRun":
        from jigsawstudio.pipeline.watching import GrowthRun

        self._run = self._run or GrowthRun(self._start, progress)
        for values in steps[self._taken :]:
            self._run.step(values)
            self._taken += 1
        return self._run


@dataclass
class _Session:
    """From play to pause. `settings` are for the next step, and `drafted` counts the steps of the cut on screen."""

    for_colonies: _Replay
    for_cut: _Replay
    settings: StepSettings
    steps: list[StepSettings] = field(default_factory=list)
    drafted: int | None = None


class GrowthPlayer(QObject):
    """One queue steps and paints the colonies, while another drafts the cut as often as it can."""

    changed = Signal()
    settings_changed = Signal()

    def __init__(self, document: Document, canvas: Canvas, tasks: Tasks, notifier: Notifier) -> None:
        super().__init__(document)
        self._document, self._canvas, self._notifier = document, canvas, notifier
        self._stepper, self._drafter = tasks.new_queue(kernels=True), tasks.new_queue(kernels=True)
        self._item = self._canvas.add(ColoniesItem(), CanvasLayer.GROWTH)
        self._timer = timer(self, 0, self._advance, repeat=True)
        self.set_pace(USUAL_PACE)
        self.state, self.display = Playback.STOPPED, Display.BOTH
        self._session: _Session | None = None
        self._frame: _Frame | None = None
        self._base = self._document.design
        """The design that the colonies belong to."""
        self._settled_at: tuple[Phase, ...] = ()
        self._document.changed.connect(self._on_changed)
        self._document.design_changed.connect(self._on_design_changed)
        self._document.wanted_now.connect(self.pause)
        self._canvas.uncover_requested.connect(self._uncover)
        self._show()

    @property
    def playing(self) -> bool:
        return self.state in (Playback.PLAYING, Playback.STEPPING)

    @property
    def design(self) -> Design:
        """The document's, with the settings that were changed since playing began."""
        return self._document.design.but(settings=self._session.settings) if self._session else self._document.design

    @property
    def midway(self) -> bool:
        """Whether playing goes on from the puzzle as it stands, and not from the seeds."""
        return self._document.design.growth not in ((), self._settled_at)

    @property
    def steps(self) -> int:
        return sum(phase.steps for phase in (self._frame or self._document.design).growth)

    def set_pace(self, steps_per_second: int) -> None:
        self._timer.setInterval(1000 // steps_per_second)

    def set_display(self, display: Display) -> None:
        self.display = display
        self._draft()
        self._show()

    def play(self, restart: bool = False) -> None:
        self._begin(Playback.PLAYING, restart)

    def step(self) -> None:
        """One step, then a pause."""
        self._begin(Playback.STEPPING, restart=False)

    def change_setting(self, name: str, value: Value) -> None:
        """For the steps to come. It does nothing unless growth is playing."""
        if self._session:
            self._session.settings = {**self._session.settings, name: value}
            self.settings_changed.emit()

    def pause(self) -> None:
        """Have the cut of the step on screen finished and checked, as one undo step."""
        frame, design = self._frame, self.design
        if not self.playing:
            return
        if frame is None:
            self._stop()
            return
        self._end_session(Playback.FINISHING)
        self._base = design.but(growth=frame.growth)
        self._settled_at = frame.growth if frame.settled else ()
        self._document.change_design("Grow", self._base)
        if not self._document.pending:
            self._document.end_preview()
            self._finish()
        if self._document.puzzle.cut.seams.pinned.any():  # the colonies know nothing of pins, and would not match
            self._stop()
            self._notifier.say("Your pinned seams stay, so the pieces around them differ from those you watched.")
        self._show()

    def _begin(self, state: Playback, restart: bool) -> None:
        if restart or not self.playing:
            design = self.design
            start = design if self.midway and not restart else design.but(growth=())
            self._end_session(state)
            self._session = _Session(_Replay(start), _Replay(start), design.settings)
            self._base = self._document.design
            self._frame = self._frame if start.growth else None
            self._withhold_verdict()
        self.state = state
        if state is Playback.PLAYING:
            self._timer.start()
        else:
            self._timer.stop()
        self._show()
        self._advance()

    def _withhold_verdict(self) -> None:
        """The document must know that a cut is forming even before there is a draft, or when only colonies show."""
        self._document.preview(self._document.shown.cut, faults=())

    def _advance(self) -> None:
        """A tick is dropped while the last is still being worked on. Playing from the seeds shows them first."""
        session = self._session
        if session is None or self._stepper.busy:
            return
        seeds_first = self._frame is None and self.state is Playback.PLAYING
        replay, steps = session.for_colonies, [] if seeds_first else [*session.steps, session.settings]

        def work(progress: Progress) -> _Frame:
            run = replay.advance_to(steps, progress)
            colonies, settled = run.colonies(), bool(steps) and run.settled
            return _Frame(run.design.growth, settled, picture_of(colonies), colonies.bounds)

        def take(frame: _Frame) -> None:
            self._frame, session.steps = frame, steps
            self._item.show_picture(frame.picture, frame.bounds)
            if frame.settled or self.state is Playback.STEPPING:
                self.pause()
            else:
                self._draft()
                self._show()

        self._stepper.submit(work, take, self._fail)

    def _draft(self) -> None:
        session = self._session
        if session is None or self.display is Display.COLONIES or self._drafter.busy:
            return
        replay, steps = session.for_cut, session.steps

        def take(cut: Cut) -> None:
            session.drafted = len(steps)
            self._document.preview(cut, faults=())
            self._show()
            self._draft()

        if session.drafted != len(steps):
            self._drafter.submit(lambda progress: replay.advance_to(steps, progress).draft(), take, self._fail)

    def _end_session(self, state: Playback) -> None:
        self.state, self._session = state, None
        self._timer.stop()
        self._stepper.cancel()
        self._drafter.cancel()

    def _finish(self) -> None:
        """The colonies stay through a pause, and go when growth has settled."""
        if self._frame and not self._frame.settled:
            self.state = Playback.PAUSED
            self._show()
        else:
            self._stop()

    def _stop(self) -> None:
        was_playing, self._frame = self.playing, None
        self._end_session(Playback.STOPPED)
        self._show()
        if was_playing:
            self._document.end_preview()
            self.settings_changed.emit()

    def _fail(self, error: Exception) -> None:
        self._stop()
        self._notifier.complain(error)

    def _uncover(self) -> None:
        """The user wants to see what the colonies cover."""
        if self.playing:
            self.set_display(Display.CUT)
        else:
            self._stop()

    def _on_changed(self, change: PuzzleChange) -> None:
        if change.cause is Cause.OPEN or (change.cut_changed and change.cause is not Cause.UPDATE):
            self._stop()
        elif self.playing:
            self._withhold_verdict()
        elif self.state is Playback.FINISHING and not self._document.pending:
            self._finish()

    def _on_design_changed(self, change: DesignChange) -> None:
        base, self._base = self._base, change.after
        if self.state is not Playback.STOPPED:
            effect = plan_change(self._document.puzzle.with_design(base), change.after).effect
            if effect not in (Effect.NONE, Effect.CHECK):
                self._stop()

    def _show(self) -> None:
        watching = self._frame is not None
        awaiting_draft = self._session is not None and self._session.drafted is None
        hidden = []
        if watching and self.display is not Display.CUT:
            hidden.append(CanvasLayer.ART)
            if self.display is Display.COLONIES or awaiting_draft:
                hidden += [CanvasLayer.CUT, CanvasLayer.FAULTS]
        self._item.setVisible(CanvasLayer.ART in hidden)
        self._canvas.hide_layers(self, *hidden)
        self._canvas.hold(self, self.playing)
        self.changed.emit()
