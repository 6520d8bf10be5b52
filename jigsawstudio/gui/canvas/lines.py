"""The cut on screen."""

import math
import time

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from jigsawstudio.geometry import ragged
from jigsawstudio.gui.canvas.paths import path_of, pen
from jigsawstudio.gui.canvas.tiles import Tile, TilesItem
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.gui.widgets.theme import LIGHT, colors, tinted
from jigsawstudio.model.cut import Cut

_CURVES_PER_TILE = 1200
_MOST_CURVES_AT_ONCE = 150_000
_BATCH_SECONDS = 0.008
_WEIGHTS = np.sqrt([2, 3, 5, 7, 11, 13, 17, 19])


class CutLines(QObject):
    """The seams in square tiles, one path each. Only tiles that changed are built again, a batch at a time."""

    restyled = Signal()

    def __init__(self, parent: QObject, layer: QGraphicsItem) -> None:
        super().__init__(parent)
        self._cut: Cut | None = None
        self._ink: QColor | None = None
        self._compared = True
        self._side = 0.0
        self._item = TilesItem(layer)
        self._prints: dict[int, float] = {}
        self._stale: list[tuple[int, float, np.ndarray]] = []
        self._engravings = QGraphicsPathItem(layer)
        self._timer = timer(self, 0, self._build)

    @property
    def complete(self) -> bool:
        return self._compared and not self._stale and self._item.sharp

    @property
    def ink(self) -> QColor:
        return self._color(0)

    def set_ink(self, color: QColor | None) -> None:
        """None is the theme's colour."""
        self._ink = color
        self.restyle()

    def restyle(self) -> None:
        for key, tile in list(self._item.tiles.items()):
            if tile.color != self._color(key):
                self._item.put(key, Tile(tile.path, self._color(key)))
        self._engravings.setPen(pen(tinted(self.ink, 0.5)))
        self.restyled.emit()

    def show(self, cut: Cut, with_details: bool) -> None:
        self._engravings.setVisible(with_details)
        if cut is self._cut:
            return
        if self._cut is None or cut.engravings is not self._cut.engravings:
            self._engravings.setPath(path_of(cut.engravings))
        self._cut, self._compared = cut, False
        if len(cut.chains.curves) > _MOST_CURVES_AT_ONCE:
            self._timer.start()
        else:
            self._build()

    def _compare(self, cut: Cut) -> None:
        """A tile is stale when a weighted sum of its coordinates is not what it was."""
        chains = cut.chains
        keys, tile = np.unique(self._tile_keys(cut), return_inverse=True)
        prints = np.bincount(
            tile, np.add.reduceat(np.einsum("ij,j", chains.curves.reshape(-1, 8), _WEIGHTS), chains.starts[:-1])
        )
        order, starts = np.argsort(tile, kind="stable"), ragged.starts_of(np.bincount(tile))
        self._stale = [
            (key, fingerprint, order[starts[index] : starts[index + 1]])
            for index, (key, fingerprint) in enumerate(zip(keys.tolist(), prints.tolist(), strict=True))
            if self._prints.get(key) != fingerprint
        ][::-1]
        for key in self._prints.keys() - set(keys.tolist()):
            self._item.put(key, None)
            del self._prints[key]
        self._compared = True

    def _tile_keys(self, cut: Cut) -> np.ndarray:
        """Odd for pinned seams, which have their own colour."""
        firsts = cut.chains.curves[cut.chains.starts[:-1], 0]
        extent = max(float(np.ptp(firsts)), 1.0)
        side = extent * math.sqrt(_CURVES_PER_TILE / len(cut.chains.curves))
        if not self._side / 2 < side < self._side * 2:
            self._side = side
        column, line = (firsts // self._side).astype(np.int64).T
        return 2 * (line * 2**20 + column) + cut.seams.pinned

    def _color(self, key: int) -> QColor:
        shades = LIGHT if self._ink else colors()  # a painted view is as bright in either theme
        return shades.pin if key % 2 else self._ink or shades.ink

    def _build(self) -> None:
        assert self._cut
        deadline = time.monotonic() + _BATCH_SECONDS
        if not self._compared:
            self._compare(self._cut)
        while self._stale and time.monotonic() < deadline:
            key, self._prints[key], seams = self._stale.pop()
            self._item.put(key, Tile(path_of(self._cut.chains.take(seams)), self._color(key)))
        if self._stale:
            self._timer.start()
