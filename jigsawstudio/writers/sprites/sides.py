"""The sides of each piece as a player sees them: flat, tab or blank."""

from itertools import pairwise
from typing import Literal

import msgspec
import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.seams import NOTHING

Shape = Literal["flat", "tab", "blank"]
Facing = Literal["top", "right", "bottom", "left"]

_SHAPES: tuple[Shape, ...] = ("flat", "tab", "blank")
_FACINGS: tuple[Facing, ...] = ("top", "right", "bottom", "left")
_LEAST_TAB = 0.08
_LEAST_CORNER = 0.25
"""How far from straight, in piece sizes, a seam must stray to be a tab, and the border to have a corner."""


class Side(msgspec.Struct, frozen=True):
    """`neighbour` is a piece's number, or None on the border."""

    shape: Shape
    facing: Facing
    neighbour: int | None


def piece_sides(cut: Cut) -> list[list[Side]]:
    """For each piece, its sides clockwise from the top. The frame has none."""
    across = np.where(cut.between_pieces[:, None], cut.sides[:, ::-1], NOTHING).ravel()
    edges, starts = _runs(cut, across)
    first = edges[starts[:-1]]
    piece, neighbour = cut.sides.ravel()[first], across[first]
    lines = halfedge.ring_chains(cut.chains, edges, starts).flatten(0.05)
    sizes = np.sqrt(np.abs(cut.areas))
    reach = _outward_reach(lines) / np.minimum(sizes[piece], sizes[neighbour])
    bulge = np.where(np.abs(reach) > _LEAST_TAB, np.sign(reach), 0).astype(int)
    # A lattice's seam knows its tab, which tells it from a plain seam that is merely wavy or round.
    records = cut.seams.records[first >> 1]
    known = (np.diff(starts) == 1) & records["base"].any(axis=(1, 2)) & ~records["pinned"]
    bulge = np.where(known, (records["tab_shape"] != b"") * records["tab_side"] * (2 * (first & 1) - 1), bulge)

    found: list[list[tuple[float, Shape, int | None]]] = [[] for _ in cut.pieces]
    for run in np.flatnonzero(cut.pieces["kind"][piece] != PieceKind.FRAME).tolist():
        if neighbour[run] == NOTHING:
            border = shapely.simplify(shapely.linestrings(lines[run]), _LEAST_CORNER * sizes[piece[run]])
            found[piece[run]] += [(_heading(*ends), "flat", None) for ends in pairwise(border.coords)]
        else:
            found[piece[run]].append((_heading(*lines[run][[0, -1]]), _SHAPES[bulge[run]], int(neighbour[run]) + 1))
    return [_from_the_top(sides) for sides in found]


def _runs(cut: Cut, across: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rings' half-edges, in runs that have the same piece across."""
    edges, starts = cut.rings.edges, cut.rings.starts
    ring, counts = ragged.owners(starts), np.diff(starts)

    def turned(by: np.ndarray | int) -> np.ndarray:
        return starts[ring] + (ragged.ranks(starts) + by) % counts[ring]

    begins = across[edges] != across[edges[turned(-1)]]
    order = turned(np.maximum.reduceat(begins * ragged.ranks(starts), starts[:-1])[ring])
    begins = begins[order]
    begins[starts[:-1]] = True
    return edges[order], np.append(np.flatnonzero(begins), len(edges))


def _outward_reach(lines: Polylines) -> np.ndarray:
    """How far each line strays from its chord where it strays most: positive to the right, away from its piece."""
    line, heads = ragged.owners(lines.starts), lines.starts[:-1]
    start = lines.points[heads]
    chord = bezier.units(lines.points[lines.starts[1:] - 1] - start)
    offset = bezier.cross(lines.points - start[line], chord[line])
    out, back = np.maximum.reduceat(offset, heads), np.minimum.reduceat(offset, heads)
    return np.where(out > -back, out, back)


def _heading(start: np.ndarray, stop: np.ndarray) -> float:
    """In quarter turns. A ring runs clockwise, so along the top it heads right, at 0."""
    return float(np.arctan2(stop[1] - start[1], stop[0] - start[0]) / (np.pi / 2))


def _from_the_top(sides: list[tuple[float, Shape, int | None]]) -> list[Side]:
    top = min(range(len(sides)), key=lambda index: abs(sides[index][0]), default=0)
    return [Side(shape, _FACINGS[round(heading) % 4], other) for heading, shape, other in sides[top:] + sides[:top]]
