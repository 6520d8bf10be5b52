"""The engraving that the panel and the tool work on, and changes to it."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from jigsawstudio.gui.document.document import Document
from jigsawstudio.model.design import Design
from jigsawstudio.model.engraving import Engraving
from jigsawstudio.pictures.placement import picture_bounds


class EngravingChoice(QObject):
    changed = Signal()
    added = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document, self._index = document, 0
        document.design_changed.connect(self.changed)
        document.changed.connect(self.changed)

    @property
    def index(self) -> int:
        """-1 if the design has no engraving."""
        return min(self._index, len(self._document.design.engravings) - 1)

    @property
    def engraving(self) -> Engraving | None:
        """With its centre and height for the puzzle's present size."""
        if self.index < 0:
            return None
        return self._document.design.engravings[self.index].follow_size(picture_bounds(self._document.puzzle.cut))

    def choose(self, index: int) -> None:
        self._index = index
        self.changed.emit()

    def add(self, step: str, engraving: Engraving) -> None:
        design = self._document.design
        self._document.change_design(step, design.but(engravings=(*design.engravings, engraving)))
        self.choose(len(design.engravings))
        self.added.emit()

    def change(self, step: str, gesture: object = None, **values: Any) -> None:
        if self.engraving:
            self._document.change_design(step, self.design_with(**values), gesture)

    def remove(self) -> None:
        self._document.change_design("Remove engraving", self._put())

    def design_with(self, **values: Any) -> Design:
        """The design with these values in the chosen engraving."""
        assert self.engraving
        return self._put(replace(self.engraving, **values))

    def _put(self, *new: Engraving) -> Design:
        design, index = self._document.design, self.index
        return design.but(engravings=(*design.engravings[:index], *new, *design.engravings[index + 1 :]))


def divide_exactly(design: Design, count: int) -> Design:
    return design.but(pieces=count, exact=True, grid=None, piece_size=None)
