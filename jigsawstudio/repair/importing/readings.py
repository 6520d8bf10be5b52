"""Judging whether some of a drawing's colours, taken as the cuts, make a puzzle.

A *reading* is such a choice of colours. There are many to try and the file may be damaged, so the lines are drawn on
a raster, which closes small gaps, and the faces are its connected components.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Indices, Labels, Mask
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.limits import SLIVER_SHARE

Reading: TypeAlias = tuple[int, ...]
"""Indices of groups of lines."""

_CELLS_ACROSS = 700, 2500
"""The least and the most, along the longer side."""
_CELL_PER_GAP = 1 / 14
"""Of the mean distance between lines, so that the neck of a tab is still open."""
_LEAST_FACE = 30
"""In cells. Smaller faces are left by drawing on a raster."""
_REACH = 2
"""In cells: how far from a line its two faces are looked for."""
_MOST_DANGLING = 0.3
"""The share of the lines that may part no two faces."""
_LEAST_STRANDED = 3
"""If so many lines end on nothing but another colour, that colour is a cut too."""
_MOST_SHARED = 0.4
"""So is a colour with more than this share of its length on the chosen lines, as when each piece has its own path."""
_LEAST_ALIKE = 0.7
"""The share of the area, not counting a frame, that pieces of like size must have."""
_LEAST_JOINED = 0.1
"""The share of the lines that must lie between two such pieces, or they are only holes."""
_STRIP_SPAN = 0.9
_OUTSIDE = 1
"""The label of the face around everything: labelling starts in the raster's empty corner."""


@dataclass(frozen=True)
class Verdict:
    """`area` is that of the pieces, in cells. They are `alike` if they are of like size and lie against each other."""

    area: int
    alike: bool
    strips: bool


class ReadingJudge:
    """Draws each group of lines once, and then judges any reading of them."""

    def __init__(self, groups: Sequence[Chains], stroked: Sequence[bool]) -> None:
        everything = Chains.concatenate(groups)
        left, top, right, bottom = bezier.bounds(everything.curves)
        side = max(right - left, bottom - top)
        gap = 2 * (right - left) * (bottom - top) / everything.lengths.sum()
        cell = float(np.clip(_CELL_PER_GAP * gap, side / _CELLS_ACROSS[1], side / _CELLS_ACROSS[0]))
        margin = (_REACH + 3) * cell
        self._raster = Raster.around((left - margin, top - margin, right + margin, bottom + margin), 1 / cell)
        self._stroked = stroked
        self._cells = [
            np.unique(self._find_cells(group.flatten(cell / 4).resample(cell / 2).points)) for group in groups
        ]
        self._tips = [self._find_cells(group.ends[~group.closed].reshape(-1, 2)) for group in groups]
        steps = np.arange(-_REACH, _REACH + 1)
        self._window = (steps[:, None] * self._raster.columns + steps).ravel()

    def judge(self, reading: Reading) -> Verdict | None:
        """None if the lines enclose fewer than two pieces, dangle, or need a colour that was left out."""
        from scipy import ndimage

        drawn = self._draw(reading)
        labels = ndimage.label(~drawn.reshape(self._raster.rows, -1))[0]
        areas = np.bincount(labels.ravel())
        is_face = areas >= _LEAST_FACE
        is_face[0] = False
        faces = np.where(is_face[labels], labels, 0).ravel()
        low, high = self._find_faces_beside(np.flatnonzero(drawn), faces)
        if np.mean(low == high) > _MOST_DANGLING or self._needs_another_group(reading, drawn, faces):
            return None

        is_face[_OUTSIDE] = False
        outermost = np.unique(high[(low == _OUTSIDE) & (high != _OUTSIDE)])
        if len(outermost) == 1 and is_face.sum() > 2:
            is_face[outermost] = False  # a frame
        if is_face.sum() < 2:
            return None
        by_area = np.sort(areas[is_face])
        usual = by_area[np.searchsorted(np.cumsum(by_area), by_area.sum() / 2)]
        is_piece = is_face & (areas >= SLIVER_SHARE * usual) & (areas <= usual / SLIVER_SHARE)
        joined = np.mean(is_piece[low] & is_piece[high] & (low != high))
        alike = areas[is_piece].sum() >= _LEAST_ALIKE * by_area.sum() and joined >= _LEAST_JOINED

        boxes = np.array([[(axis.start, axis.stop) for axis in box] for box in ndimage.find_objects(labels)])
        starts, stops = np.moveaxis(boxes[is_piece[1:]], -1, 0)
        spans = ((stops - starts) / (stops.max(axis=0) - starts.min(axis=0))).max(axis=1)
        return Verdict(int(by_area.sum()), bool(alike), bool(np.median(spans) > _STRIP_SPAN or _are_rings(spans)))

    def _find_cells(self, points: np.ndarray) -> Indices:
        column, row = self._raster.to_cells(points).astype(np.int64).T
        return row * self._raster.columns + column

    def _draw(self, reading: Reading) -> Mask:
        drawn = np.zeros(self._raster.rows * self._raster.columns, bool)
        for group in reading:
            # Two cells wide, which closes the gaps that rounding leaves.
            for step in (0, 1, self._raster.columns):
                drawn[self._cells[group] + step] = True
        return drawn

    def _find_faces_beside(self, cells: Indices, faces: Labels) -> tuple[Labels, Labels]:
        """The lowest and the highest face near each cell. They are the same if its line parts nothing."""
        near = faces[cells[:, None] + self._window]
        high = near.max(axis=1)
        return np.where(near > 0, near, high[:, None]).min(axis=1), high

    def _needs_another_group(self, reading: Reading, drawn: Mask, faces: Labels) -> bool:
        tips = np.concatenate([self._tips[group] for group in reading])
        low, high = self._find_faces_beside(tips, faces)
        around_loose_tips = tips[low == high, None] + self._window
        for group, cells in enumerate(self._cells):
            if group not in reading and self._stroked[group]:
                stranded = np.isin(around_loose_tips, cells).any(axis=1).sum()
                if stranded >= _LEAST_STRANDED or drawn[cells].mean() > _MOST_SHARED:
                    return True
        return False


def _are_rings(spans: np.ndarray) -> bool:
    """Whether most faces reach over half the puzzle, as rings round its middle do. Four quarters are no rings."""
    return len(spans) > 2 and bool(spans.max() > _STRIP_SPAN and np.median(spans) > 0.5)
