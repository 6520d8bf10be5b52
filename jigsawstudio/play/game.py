"""The rules of the game: what lies where, what snaps, and when it is solved."""

import secrets
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arrays import Indices, Labels, Mask, Points
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import NOTHING, SeamKind
from jigsawstudio.play.scatter import scatter

BOARD = -1
"""The group of the pieces that lie in their place on the board, and no longer move."""

_NO_GROUP = BOARD - 1  # outside the puzzle
_REACH = 0.2  # how far off a piece still snaps, as a share of the usual piece
_LARGE_GROUP = 6  # a group this large slides under the loose pieces, which it could otherwise bury


class Options(msgspec.Struct, frozen=True, kw_only=True):
    rotation: bool = False
    ghost: bool = False
    edges_first: bool = False


@dataclass(eq=False)
class Game:
    """A point `p` of piece `i` lies on the table at `rotate_points(p, turns[i]) + offsets[i]`, in mm.

    Joined pieces share a label in `groups`, and have the same turns, offset and level. Higher levels lie on top.
    """

    cut: Cut
    options: Options
    offsets: Points
    turns: NDArray[np.int64]
    groups: Labels
    levels: NDArray[np.int64]
    seconds: float = 0.0

    @staticmethod
    def dealt(cut: Cut, options: Options, deal: int | None = None) -> "Game":
        """A new game. Each deal is different, whatever the cut's seed; a frame and specks start on the board."""
        deal = secrets.randbits(62) if deal is None else deal
        index, loose = np.arange(len(cut.pieces)), cut.counted
        turns = np.where(loose & options.rotation, rng.hash_integers(deal, "turn", index) % 4, 0)
        groups = np.where(loose, index, BOARD)
        game = Game(cut, options, np.zeros((len(index), 2)), turns, groups, np.zeros_like(index))
        game._lay_out(np.flatnonzero(loose), np.reshape(cut.bounds, (2, 2)), deal)
        return game

    @cached_property
    def pitch(self) -> float:
        return float(np.sqrt(self.cut.usual_area))

    @cached_property
    def on_edge(self) -> Mask:
        """Which pieces touch the outline or the frame."""
        outer = np.isin(self.cut.seams.kinds, (SeamKind.OUTLINE, SeamKind.FRAME))
        return np.isin(np.arange(len(self.cut.pieces)), self.cut.sides[outer, 0]) & self.cut.counted

    @property
    def solved(self) -> bool:
        return bool((self.groups == BOARD).all())

    @property
    def joined(self) -> Mask:
        """Which pieces are on the board or hold on to another."""
        return (self.groups == BOARD) | (np.bincount(self.groups + 1)[self.groups + 1] > 1)

    @property
    def enclosed(self) -> Mask:
        """Which pieces are joined all the way round."""
        sides = self.cut.sides
        groups = self.cut.on_sides(self.groups, _NO_GROUP)
        return ~np.isin(np.arange(len(self.groups)), sides[groups[:, 0] != groups[:, 1]])

    @property
    def done(self) -> float:
        """The share of the joins that have been made."""
        return 1 - len(np.unique(self.groups[self.groups != BOARD])) / self.cut.piece_count

    @property
    def shown(self) -> Mask:
        """Which pieces are on the table. With edges first, the others stay in the box until the border is closed."""
        if self.options.edges_first:
            parts, groups = self.cut.parts[self.on_edge], self.groups[self.on_edge]
            groups_by_part = np.unique(parts * (len(self.groups) + 1) + groups)
            if len(groups_by_part) > len(np.unique(parts)):  # some part's border is still in several groups
                return self.on_edge | self.joined
        return np.ones(len(self.groups), bool)

    def boxes(self) -> Points:
        """The two corners of a box around each piece as it lies."""
        return np.sort(rotate_points(self.cut.piece_boxes, self.turns[:, None]), axis=1) + self.offsets[:, None]

    def stacked(self) -> Indices:
        """The pieces on the table, from the bottom to the top."""
        order = np.lexsort((self.groups, self.levels, self.groups != BOARD))
        return order[self.shown[order]]

    def group_of(self, piece: int) -> Indices:
        """The pieces that move with this one, itself included."""
        return np.flatnonzero(self.groups == self.groups[piece])

    def piece_at(self, point: ArrayLike) -> int:
        """The topmost piece under a point that can be moved, or NOTHING."""
        boxes, spot = self.boxes(), np.asarray(point, float)
        over = ((boxes[:, 0] <= spot) & (spot <= boxes[:, 1])).all(axis=1)
        stack = self.stacked()[::-1]
        for piece in stack[(over & (self.groups != BOARD))[stack]]:
            if self.cut.piece_at(*rotate_points(spot - self.offsets[piece], -self.turns[piece])) == piece:
                return int(piece)
        return NOTHING

    def lift(self, piece: int) -> None:
        """Put the piece's group on top of all others."""
        self.levels[self.group_of(piece)] = self.levels.max() + 1

    def move(self, piece: int, shift: ArrayLike) -> None:
        """Move a piece and all that is joined to it."""
        if self.groups[piece] != BOARD:
            self.offsets[self.group_of(piece)] += np.asarray(shift, float)

    def turn(self, piece: int, pivot: ArrayLike, quarters: int = 1) -> None:
        """Turn a piece's group clockwise about a point of the table, if the game is played with rotation."""
        if self.options.rotation and self.groups[piece] != BOARD:
            group, centre = self.group_of(piece), np.asarray(pivot, float)
            self.offsets[group] = rotate_points(self.offsets[piece] - centre, quarters) + centre
            self.turns[group] = (self.turns[piece] + quarters) % 4

    def drop(self, piece: int) -> bool:
        """Let go of a piece's group. It snaps to its place on the board, and to right neighbours. True if it did."""
        if self.groups[piece] == BOARD:
            return False
        before = self.done
        while self.groups[piece] != BOARD and (mate := self._find_mate(piece)) != NOTHING:
            self._join(self.group_of(piece), mate)
        near_home = self.turns[piece] == 0 and bezier.norms(self.offsets[piece]) <= _REACH * self.pitch
        whole = self.cut.piece_count > 1 and (self.groups[self.cut.counted] == self.groups[piece]).all()
        if near_home or whole:
            self._place(self.group_of(piece))
        elif len(group := self.group_of(piece)) >= _LARGE_GROUP:
            self.levels[group] = self.levels.min() - 1
        return self.done > before

    def tidy(self) -> None:
        """Scatter the single pieces again, clear of the board and of every group."""
        single, kept = np.flatnonzero(~self.joined), self.boxes()[self.joined].reshape(-1, 2)
        corners = np.concatenate([np.reshape(self.cut.bounds, (2, 2)), kept])
        if len(single):
            self._lay_out(single, np.stack([corners.min(axis=0), corners.max(axis=0)]), secrets.randbits(62))

    def _lay_out(self, pieces: Indices, clear: Points, deal: int) -> None:
        boxes = self.boxes()[pieces]
        first = self.on_edge[pieces] & self.options.edges_first
        self.offsets[pieces] += scatter(boxes[:, 1] - boxes[:, 0], clear, deal, first) - boxes.mean(axis=1)

    def _find_mate(self, piece: int) -> int:
        """The right neighbour of the piece's group that lies nearest to fitting, if one is in reach."""
        pairs = self.cut.sides[self.cut.between_pieces]
        held = self.groups[pairs] == self.groups[piece]
        others = pairs[~held & held[:, ::-1]]
        others = others[(self.turns[others] == self.turns[piece]) & self.shown[others]]
        gaps = bezier.norms(self.offsets[others] - self.offsets[piece])
        return int(others[gaps.argmin()]) if (gaps <= _REACH * self.pitch).any() else NOTHING

    def _join(self, pieces: Indices, mate: int) -> None:
        for state in (self.offsets, self.groups, self.levels):
            state[pieces] = state[mate]

    def _place(self, pieces: Indices) -> None:
        self.offsets[pieces], self.turns[pieces], self.groups[pieces] = 0, 0, BOARD


def rotate_points(points: Points, quarters: ArrayLike) -> Points:
    """Points turned about the origin: clockwise on the screen, where y is down."""
    spun = (points[..., 0] + 1j * points[..., 1]) * np.array([1, 1j, -1, -1j])[np.asarray(quarters) % 4]
    return np.stack([spun.real, spun.imag], axis=-1)
