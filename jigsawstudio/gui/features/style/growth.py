"""Watching a style grow."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from jigsawstudio.geometry.bezier import Box
from jigsawstudio.gui.canvas.colonies import ColoniesItem, picture_of
from jigsawstudio.gui.canvas.view import Layer
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design, Phase
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.settings import Value
from jigsawstudio.pipeline.effects import Effect, effect_of, is_pinned

if TYPE_CHECKING:
    from jigsawstudio.pipeline.watching import GrowthRun

BOTH, COLONIES, CUT = VIEWS = ("Colonies and cut", "Colonies", "Cut")
USUAL_PACE = 10


@dataclass(frozen=True)
class _Frame:
    growth: tuple[Phase, ...]
    settled: bool
    picture: QImage
    bounds: Box


class _Replay:
    """A run that catches up with a list of steps. Growth is deterministic, so each thread can have its own."""

    def __init__(self, start: Design) -> None:
        self._start = start
        self._run: GrowthRun | None = None
        self._taken = 0

    def after(self, steps: list[dict[str, Value]], progress: Progress) -> "GrowthRun":
        from jigsawstudio.pipeline.watching import GrowthRun

        self._run = self._run or GrowthRun(self._start, progress)
        for values in steps[self._taken :]:
            self._run.step(values)
            self._taken += 1
        return self._run


class GrowthPlayer(QObject):
    """One worker steps and paints the colonies, while another drafts the cut as often as it can."""

    changed = Signal()
    design_changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._document, self._canvas = window, window.document, window.canvas
        self._stepper, self._drafter = window.new_worker(kernels=True), window.new_worker(kernels=True)
        self._item = self._canvas.add(ColoniesItem(), Layer.GROWTH)
        self._timer = timer(self, 0, self._advance, repeat=True)
        self.set_pace(USUAL_PACE)
        self.playing = False
        self.view = BOTH
        self._base, self._cut = self._document.design, self._document.puzzle.cut
        self._settings = self._base.settings
        self._stepping = self._drafting = _Replay(self._base)
        self._steps: list[dict[str, Value]] = []
        self._frame: _Frame | None = None
        self._drafted: int | None = None
        self._expects_cut = False
        self._settled_at: tuple[Phase, ...] = ()
        self._document.changed.connect(self._on_changed)
        self._document.design_changed.connect(self._on_design_changed)
        self._document.wanted_now.connect(self.pause)
        self._canvas.holds.append(lambda: self.playing)
        window.closing.connect(self._timer.stop)
        self._show()

    @property
    def design(self) -> Design:
        """The document's, with the settings that were changed since playing began."""
        return self._document.design.but(settings=self._settings) if self.playing else self._document.design

    @property
    def midway(self) -> bool:
        """Whether playing goes on from the puzzle as it stands, and not from the seeds."""
        return self._document.design.growth not in ((), self._settled_at)

    @property
    def steps(self) -> int:
        return sum(phase.steps for phase in (self._frame or self._document.design).growth)

    def set_pace(self, steps_per_second: int) -> None:
        self._timer.setInterval(1000 // steps_per_second)

    def set_view(self, view: str) -> None:
        self.view = view
        self._draft()
        self._show()

    def play(self, restart: bool = False) -> None:
        self._begin(restart)
        self._timer.start()
        self._advance()

    def step(self) -> None:
        """One step, then a pause."""
        self._timer.stop()
        self._begin(restart=False)
        self._advance()

    def change_setting(self, name: str, value: Value) -> None:
        self._settings = {**self._settings, name: value}
        self.design_changed.emit()

    def pause(self) -> None:
        """Have the cut of the step on screen finished and checked, as one undo step."""
        frame, design = self._frame, self.design
        if not self.playing:
            return
        if frame is None:
            self._abandon()
            return
        self._halt()
        self._base = design.but(growth=frame.growth)
        self._settled_at = frame.growth if frame.settled else ()
        self._document.change_design("Grow", self._base)
        self._expects_cut = self._document.pending
        if not self._expects_cut:
            self._document.end_preview()
        if is_pinned(self._document.puzzle):  # the colonies know nothing of pins, and would not match the cut
            self._frame = None
            self._window.say("Your pinned seams stay, so the pieces around them differ from those you watched.")
        self._show()

    def _begin(self, restart: bool) -> None:
        if self.playing and not restart:
            return
        design = self.design
        start = design if self.midway and not restart else design.but(growth=())
        self._halt()
        self._stepping, self._drafting, self._steps = _Replay(start), _Replay(start), []
        self._base, self._settings = self._document.design, design.settings
        self._frame = self._frame if start.growth else None
        self._drafted, self._expects_cut, self.playing = None, self._document.pending, True
        self._show()

    def _advance(self) -> None:
        """A tick is dropped while the last is still being worked on. Playing from the seeds shows them first."""
        if self._stepper.busy:
            return
        seeds_first = self._frame is None and self._timer.isActive()
        replay, steps = self._stepping, [] if seeds_first else [*self._steps, self._settings]

        def work(progress: Progress) -> _Frame:
            run = replay.after(steps, progress)
            colonies, settled = run.colonies(), bool(steps) and run.settled
            return _Frame(run.design.growth, settled, picture_of(colonies), colonies.bounds)

        self._stepper.submit(work, lambda frame: self._take_frame(frame, steps), self._fail)

    def _take_frame(self, frame: _Frame, steps: list[dict[str, Value]]) -> None:
        self._frame, self._steps = frame, steps
        self._item.show_picture(frame.picture, frame.bounds)
        if frame.settled or not self._timer.isActive():
            self.pause()
        else:
            self._draft()
            self._show()

    def _draft(self) -> None:
        replay, steps = self._drafting, self._steps

        def take(cut: Cut) -> None:
            self._drafted = len(steps)
            self._document.preview(cut, faults=())
            self._show()
            self._draft()

        if self.playing and self.view != COLONIES and not self._drafter.busy and self._drafted != len(steps):
            self._drafter.submit(lambda progress: replay.after(steps, progress).draft(), take, self._fail)

    def _halt(self) -> None:
        self.playing = False
        self._timer.stop()
        self._stepper.cancel()
        self._drafter.cancel()

    def _abandon(self) -> None:
        was_playing, self._frame, self._expects_cut = self.playing, None, False
        self._halt()
        self._show()
        if was_playing:
            self._document.end_preview()
            self.design_changed.emit()

    def _fail(self, error: Exception) -> None:
        self._abandon()
        self._window.complain(error)

    def _on_changed(self) -> None:
        cut, self._cut = self._cut, self._document.puzzle.cut
        if cut is not self._cut and not self._expects_cut:
            self._abandon()
        elif not self._document.pending:
            self._expects_cut = False
            self._show()

    def _on_design_changed(self) -> None:
        base, self._base = self._base, self._document.design
        if effect_of(replace(self._document.puzzle, design=base), self._base) is not Effect.NONE:
            self._abandon()

    def _show(self) -> None:
        """The colonies stay through a pause, and go when growth has settled and its cut has come."""
        if self._frame and self._frame.settled and not (self.playing or self._expects_cut):
            self._frame = None
        watching = self._frame is not None
        self._item.setVisible(watching and self.view != CUT)
        no_cut = watching and (self.view == COLONIES or (self.playing and self._drafted is None and self.view == BOTH))
        hidden = [Layer.ART] * self._item.isVisible() + [Layer.CUT, Layer.FAULTS] * no_cut
        self._canvas.hide_layers(self, *hidden)
        self.changed.emit()
