"""The design's own lines, which of them are chosen, and the undo steps that change them."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.lines import Line, points_of
from jigsawstudio.model.progress import Progress
from jigsawstudio.pictures.placement import picture_bounds
from jigsawstudio.readers.drawing import SUFFIXES

_CIRCLE_SHARE = 0.3
"""A new circle's radius, of the puzzle's shorter side. It leaves room for a ring of pieces around it."""


class OwnLines(QObject):
    changed = Signal()
    """The lines, or the choice among them."""
    added = Signal()

    def __init__(self, document: Document, tasks: Tasks, notifier: Notifier, dialogs: Dialogs) -> None:
        super().__init__(document)
        self._document, self._notifier, self._dialogs = document, notifier, dialogs
        self._queue = tasks.new_queue()
        self.all: tuple[Line, ...] = ()
        self.chains = Chains.of([])
        self.chosen: tuple[int, ...] = ()
        document.design_changed.connect(self._follow)
        document.replaced.connect(self._queue.cancel)
        document.replaced.connect(self.choose)
        self._follow()

    @property
    def chosen_lines(self) -> list[Line]:
        return [self.all[index] for index in self.chosen]

    def choose(self, *indices: int) -> None:
        self.chosen = tuple(index for index in indices if index < len(self.all))
        self.changed.emit()

    def add(self, step: str, lines: Sequence[Line]) -> None:
        """Add lines, and choose them."""
        first = len(self.all)
        self._set(step, [*self.all, *lines])
        self.added.emit()
        self.choose(*range(first, first + len(lines)))

    def add_circle(self) -> None:
        """A round puzzle in the middle of this one."""
        low, high = np.reshape(picture_bounds(self._document.puzzle.cut), (2, 2))
        circle = bezier.arc((low + high) / 2, _CIRCLE_SHARE * (high - low).min(), 0, 2 * np.pi)
        self.add("Add circle", [Line(points=points_of(circle), role="area", tabs=False)])

    def reshape(self, step: str, chains: Mapping[int, Curves], gesture: object = None) -> None:
        lines = [replace(line, points=points_of(chains[i])) if i in chains else line for i, line in enumerate(self.all)]
        self._set(step, lines, gesture)

    def change_chosen(self, step: str, gesture: object = None, **fields: Any) -> None:
        """Set fields of the chosen lines. An open line takes only `tabs`."""
        lines = list(self.all)
        for index in self.chosen:
            if lines[index].is_loop or "tabs" in fields:
                lines[index] = replace(lines[index], **fields)
        self._set(step, lines, gesture)

    def delete_chosen(self) -> None:
        step = "Delete line" if len(self.chosen) == 1 else "Delete lines"
        self._set(step, [line for index, line in enumerate(self.all) if index not in self.chosen])

    def ask_for_file(self) -> None:
        if path := self._dialogs.ask_open_path("Load lines", SUFFIXES):
            work = partial(_read, path, self._document.design)
            self._queue.submit(work, partial(self.add, f"Load {path.name}"), self._notifier.complain)

    def _set(self, step: str, lines: Sequence[Line], gesture: object = None) -> None:
        self._document.change_design(step, self._document.design.but(lines=tuple(lines)), gesture)

    def _follow(self) -> None:
        lines = tuple(self._document.design.lines)
        if lines != self.all:
            if len(lines) != len(self.all):  # the numbers may now be those of other lines
                self.chosen = ()
            self.all, self.chains = lines, Chains.of([line.chain for line in lines])
        self.changed.emit()


def _read(path: Path, design: Design, progress: Progress) -> tuple[Line, ...]:
    from jigsawstudio.pipeline.line_files import read_lines

    return read_lines(Asset.read(path), design)
