"""Seams: chains of cubics, each with a record of what it is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.geometry.bezier import Curves
from jigsawstudio.geometry.chains import Chains


class SeamKind(IntEnum):
    """Every kind but INNER is a wall: pieces lie on its left, and on its right is what it is named for."""

    INNER = 0
    OUTLINE = 1
    HOLE = 2
    WHIMSY = 3
    FRAME = 4


NOTHING = -1
"""In place of a piece: outside the puzzle, or a hole. In place of an id: not given yet."""

SEAM = np.dtype(
    [
        ("id", np.int64),
        ("kind", np.uint8),
        ("pinned", np.bool_),
        ("left", np.int64),  # piece ids
        ("right", np.int64),
        ("tab_shape", "S40"),  # UTF-8; empty if the seam carries no tab
        ("tab_side", np.int8),  # 1: the tab reaches into the left piece; -1: into the right
        ("tab_position", np.float64),  # 0 to 1 along the base
        ("tab_size", np.float64),  # the piece size, in mm, that the tab is drawn for
        ("tab_seed", np.int64),
        ("base", np.float64, (4, 2)),  # the plain edge under the tab; zero for a seam that never was one
    ]
)


@dataclass(frozen=True, eq=False)
class Seams:
    chains: Chains
    records: np.ndarray

    @staticmethod
    def of(chains: Chains | Sequence[Curves], **fields: Any) -> "Seams":
        """New seams, inner unless `kind` is given. Each field is one value for all, or one per seam."""
        records = np.zeros(len(chains), SEAM)
        records["id"] = records["left"] = records["right"] = NOTHING
        return Seams(chains if isinstance(chains, Chains) else Chains.of(chains), records).set_fields(
            slice(None), **fields
        )

    @staticmethod
    def joined(*groups: "Seams") -> "Seams":
        return Seams(Chains.joined([g.chains for g in groups]), np.concatenate([g.records for g in groups]))

    def __len__(self) -> int:
        return len(self.records)

    @property
    def inner(self) -> np.ndarray:
        return self.records["kind"] == SeamKind.INNER

    @property
    def on_rim(self) -> np.ndarray:
        """Which seams have no material on their right."""
        return (self.records["kind"] == SeamKind.OUTLINE) | (self.records["kind"] == SeamKind.HOLE)

    @property
    def free(self) -> np.ndarray:
        """Which seams a style may change."""
        return self.inner & ~self.records["pinned"]

    def take(self, which: ArrayLike) -> "Seams":
        """The seams chosen by index or mask."""
        index = np.arange(len(self))[np.asarray(which)] if np.size(which) else np.arange(0)
        return Seams(self.chains.take(index), self.records.take(index))

    def without(self, indices: ArrayLike) -> "Seams":
        return self.take(np.delete(np.arange(len(self)), np.asarray(indices, np.int64)))

    def set_fields(self, which: Any, **fields: Any) -> "Seams":
        """The same curves, with fields of the chosen records set."""
        records = self.records.copy()
        for name, value in fields.items():
            records[name][which] = value
        return Seams(self.chains, records)

    def redrawn(self, changes: Mapping[int, Curves]) -> "Seams":
        return Seams(self.chains.replaced(changes), self.records)
