"""The tool path on the canvas, with play, pause and a slider under it."""

import time
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QGraphicsEllipseItem,
    QGraphicsItem,
    QGraphicsPathItem,
    QHBoxLayout,
    QSlider,
    QWidget,
)

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.canvas.paths import path_of, pen
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.layouts import Layouts
from jigsawstudio.gui.features.machine.job_item import CuttingJob, JobItem, colour_of
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.gui.widgets.controls import label, tool_button
from jigsawstudio.gui.widgets.icons import icon
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.gui.widgets.wording import clock_text
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle

_NOTCHES = 10_000
_FRAME_MILLISECONDS = 16
_PACES = (1, 10, 30, 100, 300, 1000)
_USUAL_SECONDS = 30
"""The replay starts at the slowest pace that shows the whole job in this time."""


class Replay(QWidget):
    def __init__(
        self,
        document: Document,
        canvas: Canvas,
        tasks: Tasks,
        layouts: Layouts,
        notifier: Notifier,
        workspace: Workspace,
    ) -> None:
        super().__init__()
        self._document, self._canvas, self._layouts = document, canvas, layouts
        self._notifier = notifier
        self._queue = tasks.new_queue(kernels=True)
        self.job: CuttingJob | None = None
        self.seconds = 0.0
        self._active, self._last_frame = False, 0.0
        self._frames = timer(self, _FRAME_MILLISECONDS, self._advance)

        self._root = self._canvas.add(QGraphicsPathItem(), CanvasLayer.TOOL)
        self.lines = JobItem(self, self._root, travel=True)
        self._move = QGraphicsPathItem(self._root)
        self.head = QGraphicsEllipseItem(-5, -5, 10, 10, self._root)
        self.head.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)

        self.play_button = tool_button("pause", "Play or pause", lambda: self.set_playing(not self.playing))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, _NOTCHES)
        self.slider.setSingleStep(_NOTCHES // 500)
        self.slider.setPageStep(_NOTCHES // 20)
        self.slider.setAccessibleName("Time in the job")
        self.slider.valueChanged.connect(self._scrub)
        self.clock = label(role="hint")
        self.pace = QComboBox()
        self.pace.setAccessibleName("Replay speed")
        self.pace.addItems([f"{pace}×" for pace in _PACES])
        leave = tool_button("close", "Back to the puzzle", lambda: self._canvas.set_tool(None))
        layout = QHBoxLayout(self)
        for widget in (self.play_button, self.slider, self.clock, self.pace, leave):
            layout.addWidget(widget)
        workspace.add_bar(self)
        self._document.changed.connect(self._follow)
        layouts.machines_changed.connect(self._follow_machines)
        canvas.restyled.connect(self._restyle)

    @property
    def playing(self) -> bool:
        return self._frames.isActive()

    def begin(self) -> None:
        self._active = True
        self._root.hide()
        self.clock.setText("Laying out…")
        self.show()
        self._document.when_ready(self._follow)

    def end(self) -> None:
        moved_view = self.job is not None and not self._in_place(self.job)
        self._active, self.job = False, None
        self._queue.cancel()
        self.set_playing(False)
        self.lines.show(None)
        self._root.hide()
        self._canvas.hide_layers(self)
        self.hide()
        if moved_view:
            self._canvas.fit()

    def set_playing(self, playing: bool) -> None:
        self._frames.stop()
        if playing and self.job:
            self.seconds %= self.job.timeline.seconds
            self._last_frame = time.monotonic()
            self._frames.start()
        self.play_button.setIcon(icon("pause" if self.playing else "play"))

    def _follow(self) -> None:
        puzzle, shown = self._document.puzzle, self.job and self.job.puzzle
        if self._active and not (shown and shown.cut is puzzle.cut and shown.design == puzzle.design):
            self._queue.submit(partial(self._prepare_job, puzzle), self._take, self._give_up)

    def _follow_machines(self) -> None:
        self.set_playing(False)
        self.job = None
        self._follow()

    def _prepare_job(self, puzzle: Puzzle, progress: Progress) -> CuttingJob:
        """Runs on a worker."""
        return CuttingJob.of(puzzle, self._layouts.of(puzzle, None, progress))

    def _give_up(self, error: Exception) -> None:
        self._canvas.set_tool(None)
        self._notifier.complain(error)

    def _in_place(self, job: CuttingJob) -> bool:
        return job.rect.size().toSize().toTuple() == tuple(round(side) for side in job.puzzle.cut.size)

    def _take(self, job: CuttingJob) -> None:
        self.job, self.seconds = job, 0.0
        self.pace.setCurrentIndex(sum(job.timeline.seconds / pace > _USUAL_SECONDS for pace in _PACES[:-1]))
        self._canvas.hide_layers(self, *(layer for layer in CanvasLayer if layer != CanvasLayer.TOOL))
        self._root.show()
        if not self._in_place(job):
            self._canvas.fit(job.rect)
        self._restyle()
        self.set_playing(True)

    def _restyle(self) -> None:
        self.head.setBrush(colors().fault)
        self.head.setPen(pen(colors().board, 1.5))
        self.lines.show(self.job, self.seconds)
        self._go_to(self.seconds)

    def _scrub(self, notch: int) -> None:
        if self.job:
            self.set_playing(False)
            self._go_to(notch / _NOTCHES * self.job.timeline.seconds)

    def _advance(self) -> None:
        assert self.job
        before, self._last_frame = self._last_frame, time.monotonic()
        self._go_to(self.seconds + (self._last_frame - before) * _PACES[self.pace.currentIndex()])
        if self.seconds < self.job.timeline.seconds:
            self._frames.start()
        else:
            self.set_playing(False)

    def _go_to(self, seconds: float) -> None:
        if not self.job:
            return
        timeline = self.job.timeline
        self.seconds = min(seconds, timeline.seconds)
        self.lines.go_to(self.seconds)
        move = timeline.move_at(self.seconds)
        self._move.setPath(path_of(Chains.of([move[None]])))
        self._move.setPen(pen(colour_of(int(timeline.activities.take(timeline.moves_done(self.seconds), mode="clip")))))
        self.head.setPos(*move[3].tolist())
        self.clock.setText(f"{clock_text(self.seconds)} of {clock_text(timeline.seconds)}")
        self.slider.blockSignals(True)
        self.slider.setValue(round(self.seconds / timeline.seconds * _NOTCHES))
        self.slider.blockSignals(False)
