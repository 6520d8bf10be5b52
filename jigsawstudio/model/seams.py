"""Seams: chains of cubics, each with a record of what it is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jigsawstudio.geometry.arrays import Curves, Floats, Ids, Mask, Records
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
        ("tab_shape", "S40"),
        ("tab_side", np.int8),
        ("tab_position", np.float64),
        ("tab_size", np.float64),
        ("tab_seed", np.int64),
        ("base", np.float64, (4, 2)),
    ]
)


@dataclass(frozen=True, eq=False)
class Seams:
    """The columns of `records` are those of `SEAM`. Read them by the properties, and set them with `set_fields`."""

    chains: Chains
    records: Records

    @staticmethod
    def of(chains: Chains | Sequence[Curves], **fields: Any) -> "Seams":
        """New seams, inner unless `kind` is given. Each field is one value for all, or one per seam."""
        records = np.zeros(len(chains), SEAM)
        records["id"] = records["left"] = records["right"] = NOTHING
        seams = Seams(chains if isinstance(chains, Chains) else Chains.of(chains), records)
        return seams.set_fields(slice(None), **fields)

    @staticmethod
    def concatenate(*groups: "Seams") -> "Seams":
        """The seams of all the groups, in order."""
        return Seams(Chains.concatenate([g.chains for g in groups]), np.concatenate([g.records for g in groups]))

    def __len__(self) -> int:
        return len(self.records)

    @property
    def ids(self) -> Ids:
        return self.records["id"]

    @property
    def kinds(self) -> NDArray[np.uint8]:
        """The `SeamKind` of each seam."""
        return self.records["kind"]

    @property
    def side_ids(self) -> Ids:
        """The id of the piece on the left and on the right, or NOTHING; shape (n, 2). `Cut.sides` has indices."""
        return np.stack([self.records["left"], self.records["right"]], axis=1)

    @property
    def inner(self) -> Mask:
        """Which seams are not walls."""
        return self.kinds == int(SeamKind.INNER)  # numpy is slow to convert an enum

    @property
    def on_boundary(self) -> Mask:
        """Which seams have no material on their right: the outline and the holes."""
        return (self.kinds == int(SeamKind.OUTLINE)) | (self.kinds == int(SeamKind.HOLE))

    @property
    def pinned(self) -> Mask:
        return self.records["pinned"]

    @property
    def free(self) -> Mask:
        """Which seams a style may change."""
        return self.inner & ~self.pinned

    @property
    def has_tab(self) -> Mask:
        """Which seams have the record of a tab. A grown or hand-drawn seam may lock without one."""
        return self.tab_shapes != b""

    @property
    def tab_shapes(self) -> NDArray[np.bytes_]:
        """The name of each seam's tab, in UTF-8; empty if it has none."""
        return self.records["tab_shape"]

    @property
    def tab_sides(self) -> NDArray[np.int8]:
        """1 where the tab reaches into the left piece, and -1 into the right."""
        return self.records["tab_side"]

    @property
    def tab_sizes(self) -> Floats:
        """The piece size, in mm, that each tab is drawn for."""
        return self.records["tab_size"]

    @property
    def tab_seeds(self) -> NDArray[np.int64]:
        return self.records["tab_seed"]

    @property
    def bases(self) -> Curves:
        """The plain edge under each tab, as one cubic; zero for a seam that never was one."""
        return self.records["base"]

    @property
    def has_base(self) -> Mask:
        """Which seams have a plain edge on record, so that a tab can be drawn on them."""
        return np.asarray(self.bases.any(axis=(1, 2)))

    def take(self, which: ArrayLike) -> "Seams":
        """The seams chosen by index or mask."""
        index = np.arange(len(self))[np.asarray(which)] if np.size(which) else np.arange(0)
        return Seams(self.chains.take(index), self.records.take(index))

    def without(self, indices: ArrayLike) -> "Seams":
        """All the other seams."""
        return self.take(np.delete(np.arange(len(self)), np.asarray(indices, np.int64)))

    def set_fields(self, which: Any, **fields: Any) -> "Seams":
        """The same curves, with fields of the chosen records set."""
        records = self.records.copy()
        for name, value in fields.items():
            records[name][which] = value
        return Seams(self.chains, records)

    def redraw(self, changes: Mapping[int, Curves]) -> "Seams":
        """The same records, with new curves for the seams whose indices are given."""
        return Seams(self.chains.replace_chains(changes), self.records)
