"""Size, piece count and seed, which are always in view in the top bar."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QComboBox, QSizePolicy

from jigsawstudio.gui.shell.actions import Action
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.widgets.controls import Entry, action_button, label, row, wrapped_tip
from jigsawstudio.model.design import Design
from jigsawstudio.model.units import parse_count, parse_grid, parse_length, parse_size
from jigsawstudio.pipeline.resizing import bare_size, pitch_of, resize_design

_WAYS = {"pieces": "Pieces", "grid": "Columns × rows", "piece_size": "Piece size"}
_SEEDS = 100_000
_SIZE_TIP = "Such as 300x200, 12x8in, or the longer side alone. Leave it empty to follow the outline or picture."
_COUNT_TIP = (
    "How finely the puzzle is divided: a count such as 150, columns by rows such as 15x10, or the side of a piece."
)
_SEED_TIP = "Each number gives another cut, and the same number always gives the same one."


class Basics(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._document, self._preferences = window.document, window.preferences
        self.size = self._entry(window, "Size", _SIZE_TIP, 132, self._read_size)
        self.count = self._entry(window, "Piece count", _COUNT_TIP, 76, self._read_count)
        self.seed = self._entry(window, "Seed", _SEED_TIP, 64, self._read_seed)
        self.way = QComboBox()
        self.way.setAccessibleName("Divide by")
        self.way.setToolTip(wrapped_tip(_COUNT_TIP))
        for name, title in _WAYS.items():
            self.way.addItem(title, name)
        self.way.activated.connect(self._change_way)
        tip = "Another cut with the same settings; pinned seams stay"
        self._variation = window.add_action(
            Action("variation", "Puzzle", "&New variation", self.vary, "N", "dice", tip, "variation")
        )
        self._groups = (
            row(label("Size", "hint"), self.size),
            row(self.way, self.count),
            row(label("Seed", "hint"), self.seed, action_button(self._variation, with_text=True)),
        )
        for group in self._groups:
            group.setContentsMargins(4, 0, 10, 0)
            group.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            window.top_bar.addWidget(group)
        window.top_bar.addStretch(1)
        for signal in (self._document.design_changed, self._document.changed, self._preferences.unit_changed):
            signal.connect(self._refresh)
        self._refresh()

    def vary(self) -> None:
        design = self._document.design
        seed = (design.seed + 1 + secrets.randbelow(_SEEDS - 1)) % _SEEDS
        self._document.change_design("New variation", design.but(seed=seed))

    def _entry(self, window: MainWindow, title: str, tip: str, width: int, read: Callable[[str], Design]) -> Entry:
        entry = Entry(window, read)
        entry.setFixedWidth(width)
        entry.setAccessibleName(title)
        entry.setToolTip(wrapped_tip(tip))
        entry.entered.connect(partial(self._document.change_design, f"Change {title.lower()}"))
        return entry

    def _read_size(self, text: str) -> Design:
        size = parse_size(text, self._preferences.unit) if text.strip() else None
        design, puzzle = self._document.design, self._document.puzzle
        if (
            design.size != puzzle.design.size
        ):  # the last resizing is still on its way, and is measured from this cut too
            design = design.but(
                whimsies=puzzle.design.whimsies, guides=puzzle.design.guides, picture=puzzle.design.picture
            )
        return resize_design(design, puzzle.cut, size)

    def _read_seed(self, text: str) -> Design:
        return self._document.design.but(seed=parse_count(text))

    def _read_count(self, text: str) -> Design:
        """`15x10` is a grid and `20mm` a piece size, whichever way is chosen; a bare number is never a grid."""
        if any(mark in text.lower() for mark in ("x", "×", "*", "by")):
            return self._divided("grid", parse_grid(text))
        if self.way.currentData() == "piece_size" or text.strip().lower().endswith(("mm", "cm", "in", '"')):
            return self._divided("piece_size", parse_length(text, self._preferences.unit))
        return self._divided("pieces", parse_count(text))

    def _divided(self, way: str, value: Any) -> Design:
        return self._document.design.but(**{"grid": None, "piece_size": None, way: value})

    def _change_way(self) -> None:
        """Say the present division in the other terms."""
        way, cut = self.way.currentData(), self._document.puzzle.cut
        if way == self._way_in_use:
            return
        pitch = pitch_of(cut)
        grid = tuple(max(1, round(side / pitch)) for side in bare_size(cut))
        value = {"pieces": cut.piece_count, "grid": grid, "piece_size": round(pitch, 1)}[way]
        self._document.change_design("Change piece count", self._divided(way, value))

    @property
    def _way_in_use(self) -> str:
        design = self._document.design
        return "grid" if design.grid else "piece_size" if design.piece_size else "pieces"

    def _refresh(self) -> None:
        design, puzzle, preferences = self._document.design, self._document.puzzle, self._preferences
        size = bare_size(puzzle.cut) if design.size in (None, puzzle.design.size) else design.size
        self.size.show_text(preferences.size(*size) if isinstance(size, tuple) else preferences.length(size or 0))
        self.way.setCurrentIndex(self.way.findData(self._way_in_use))
        if design.grid:
            self.count.show_text(f"{design.grid[0]} × {design.grid[1]}")
        else:
            self.count.show_text(preferences.length(design.piece_size) if design.piece_size else str(design.pieces))
        self.seed.show_text(str(design.seed))
        for part in (*self._groups, self._variation):
            part.setEnabled(not self._document.imported)


def install(window: MainWindow) -> None:
    Basics(window)
