"""Size, piece count and seed, which are always in view in the top bar."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QComboBox, QSizePolicy

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.forms.entry import ValueField
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.services.actions import Action, Actions
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.shell.studio import Studio
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.widgets.controls import action_button, label, row, wrapped_tip
from jigsawstudio.model.design import Design
from jigsawstudio.model.units import parse_count, parse_grid, parse_length, parse_size
from jigsawstudio.pipeline.resizing import bare_size, pitch_of

_WAYS = {"pieces": "Pieces", "grid": "Columns × rows", "piece_size": "Piece size", "exact": "Exact count"}
_SEEDS = 100_000
_SIZE_TIP = "Such as 300x200, 12x8in, or the longer side alone. Leave it empty to follow the outline or picture."
_COUNT_TIP = (
    "How finely the puzzle is divided: a count such as 150, columns by rows such as 15x10, or the side of a piece."
)
_SEED_TIP = "Each number gives another cut, and the same number always gives the same one."


class Basics(QObject):
    def __init__(self, document: Document, units: Units, forms: Forms, actions: Actions, workspace: Workspace) -> None:
        super().__init__(document)
        self._document, self._units, self._forms = document, units, forms
        self.size = self._make_entry("Size", _SIZE_TIP, 132, self._read_size)
        self.count = self._make_entry("Piece count", _COUNT_TIP, 76, self._read_count)
        self.seed = self._make_entry("Seed", _SEED_TIP, 64, self._read_seed)
        self.way = QComboBox()
        self.way.setAccessibleName("Divide by")
        self.way.setToolTip(wrapped_tip(_COUNT_TIP))
        for name, title in _WAYS.items():
            self.way.addItem(title, name)
        self.way.activated.connect(self._change_way)
        tip = "Another cut with the same settings; pinned seams stay"
        self._variation = actions.add(
            Action("variation", "puzzle", "&New variation", self.vary, "N", "shuffle", tip, "variation")
        )
        self._groups = (
            row(label("Size", "hint"), self.size),
            row(self.way, self.count),
            row(label("Seed", "hint"), self.seed, action_button(self._variation, with_text=True)),
        )
        for group in self._groups:
            group.setContentsMargins(4, 0, 10, 0)
            group.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            workspace.top_bar.addWidget(group)
        workspace.top_bar.addStretch(1)
        for signal in (self._document.design_changed, self._document.changed, self._units.changed):
            signal.connect(self._refresh)
        self._refresh()

    def vary(self) -> None:
        design = self._document.design
        seed = (design.seed + 1 + secrets.randbelow(_SEEDS - 1)) % _SEEDS
        self._document.change_design("New variation", design.but(seed=seed))

    def _make_entry(self, title: str, tip: str, width: int, read: Callable[[str], Design]) -> ValueField:
        entry = self._forms.make_entry(read)
        entry.setFixedWidth(width)
        entry.setAccessibleName(title)
        entry.setToolTip(wrapped_tip(tip))
        entry.entered.connect(partial(self._document.change_design, f"Change {title.lower()}"))
        return entry

    def _read_size(self, text: str) -> Design:
        size = parse_size(text, self._units.unit) if text.strip() else None
        return self._document.design.but(size=size)

    def _read_seed(self, text: str) -> Design:
        return self._document.design.but(seed=parse_count(text))

    def _read_count(self, text: str) -> Design:
        """`15x10` is a grid and `20mm` a piece size, whichever way is chosen; a bare number is never a grid."""
        if any(mark in text.lower() for mark in ("x", "×", "*", "by")):
            return self._divide_by("grid", parse_grid(text))
        if self.way.currentData() == "piece_size" or text.strip().lower().endswith(("mm", "cm", "in", '"')):
            return self._divide_by("piece_size", parse_length(text, self._units.unit))
        return self._divide_by("exact" if self._way_in_use == "exact" else "pieces", parse_count(text))

    def _divide_by(self, way: str, value: Any) -> Design:
        field = "pieces" if way == "exact" else way
        return self._document.design.but(**{"grid": None, "piece_size": None, "exact": way == "exact", field: value})

    def _change_way(self) -> None:
        """Say the present division in the other terms."""
        way, cut = self.way.currentData(), self._document.puzzle.cut
        if way == self._way_in_use:
            return
        pitch = pitch_of(cut)
        grid = tuple(max(1, round(side / pitch)) for side in bare_size(cut))
        count = self._document.design.pieces if self._way_in_use == "pieces" else cut.piece_count
        value = {"pieces": count, "exact": count, "grid": grid, "piece_size": round(pitch, 1)}[way]
        self._document.change_design("Change piece count", self._divide_by(way, value))

    @property
    def _way_in_use(self) -> str:
        design = self._document.design
        return "grid" if design.grid else "piece_size" if design.piece_size else "exact" if design.exact else "pieces"

    def _refresh(self) -> None:
        design, puzzle, units = self._document.design, self._document.puzzle, self._units
        size = bare_size(puzzle.cut) if design.size in (None, puzzle.design.size) else design.size
        self.size.show_text(units.size(*size) if isinstance(size, tuple) else units.length(size or 0))
        self.way.setCurrentIndex(self.way.findData(self._way_in_use))
        if design.grid:
            self.count.show_text(f"{design.grid[0]} × {design.grid[1]}")
        else:
            self.count.show_text(units.length(design.piece_size) if design.piece_size else str(design.pieces))
        self.seed.show_text(str(design.seed))
        for part in (*self._groups, self._variation):
            part.setEnabled(self._document.style is not None)
        if design.outline.whole_parts:  # the letters decide the count, and no seam is drawn for a seed to vary
            self.count.show_text(str(puzzle.cut.piece_count))
            for part in (*self._groups[1:], self._variation):
                part.setEnabled(False)


def install(studio: Studio) -> None:
    Basics(studio.document, studio.units, studio.forms, studio.actions, studio.workspace)
    studio.canvas.menu_requested.connect(lambda menu, _: menu.addAction(studio.actions["variation"]))
