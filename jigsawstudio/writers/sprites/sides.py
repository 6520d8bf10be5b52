"""The sides of each piece as a player sees them: flat, tab or blank."""

from itertools import pairwise
from typing import Literal, NamedTuple

import msgspec
import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.arrays import Floats, HalfEdges, Indices, Points, Starts
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import NOTHING

Shape = Literal["flat", "tab", "blank"]
Facing = Literal["top", "right", "bottom", "left"]

_SHAPE_OF_BULGE: dict[int, Shape] = {0: "flat", 1: "tab", -1: "blank"}
_FACINGS: tuple[Facing, ...] = ("top", "right", "bottom", "left")
_LEAST_TAB = 0.08
_LEAST_CORNER = 0.25
"""How far from straight, in piece sizes, a seam must stray to be a tab, and the border to have a corner."""
_FLATNESS = 0.05


class Side(msgspec.Struct, frozen=True):
    """`neighbour` is a piece's number, or None on the border."""

    shape: Shape
    facing: Facing
    neighbour: int | None


class _Stretch(NamedTuple):
    """A side before it is given its facing. `heading` is in quarter turns, and 0 along the top."""

    heading: float
    shape: Shape
    neighbour: int | None


def piece_sides(cut: Cut) -> list[list[Side]]:
    """For each piece, its sides clockwise from the top. The frame has none."""
    across = np.where(cut.between_pieces[:, None], cut.sides[:, ::-1], NOTHING).ravel()
    edges, starts = _group_by_neighbour(cut, across)
    first_edges = edges[starts[:-1]]
    pieces, neighbours = cut.faces[first_edges], across[first_edges]
    lines = halfedge.ring_chains(cut.chains, edges, starts).flatten(_FLATNESS)
    sizes = np.sqrt(np.abs(cut.areas))

    reach = _measure_outward_reach(lines) / np.minimum(sizes[pieces], sizes[neighbours])
    bulges = np.where(np.abs(reach) > _LEAST_TAB, np.sign(reach), 0).astype(int)
    # Shape alone cannot tell a shallow tab from a plain seam that is wavy or round, so a seam that knows is asked.
    seams = halfedge.seam_of(first_edges)
    knows_its_tab = (np.diff(starts) == 1) & (cut.seams.has_base & ~cut.seams.pinned)[seams]
    stated_bulges = -(cut.seams.has_tab * cut.seams.tab_sides)[seams] * halfedge.direction_of(first_edges)
    bulges = np.where(knows_its_tab, stated_bulges, bulges)

    stretches: list[list[_Stretch]] = [[] for _ in cut.pieces]
    for run in np.flatnonzero(~cut.is_frame[pieces]).tolist():
        piece, line = pieces[run], lines[run]
        if neighbours[run] == NOTHING:
            corners = shapely.simplify(shapely.linestrings(line), _LEAST_CORNER * sizes[piece]).coords
            stretches[piece] += [_Stretch(_measure_heading(*ends), "flat", None) for ends in pairwise(corners)]
        else:
            heading = _measure_heading(line[0], line[-1])
            stretches[piece].append(_Stretch(heading, _SHAPE_OF_BULGE[bulges[run]], int(neighbours[run]) + 1))
    return [_order_from_top(of_piece) for of_piece in stretches]


def _group_by_neighbour(cut: Cut, across: Indices) -> tuple[HalfEdges, Starts]:
    """The rings' half-edges, in runs that have the same piece across. Each ring is turned to begin with a run."""
    edges, starts = cut.rings.edges, cut.rings.starts
    ring, ranks, counts = ragged.owners(starts), ragged.ranks(starts), np.diff(starts)

    def turn_rings(by: Indices | int) -> Indices:
        return starts[ring] + (ranks + by) % counts[ring]

    begins_run = across[edges] != across[edges[turn_rings(-1)]]
    last_beginning = np.maximum.reduceat(begins_run * ranks, starts[:-1])
    order = turn_rings(last_beginning[ring])
    begins_run = begins_run[order]
    begins_run[starts[:-1]] = True
    return edges[order], np.append(np.flatnonzero(begins_run), len(edges))


def _measure_outward_reach(lines: Polylines) -> Floats:
    """How far each line strays from its chord where it strays most: positive to the right, away from its piece."""
    line, heads = ragged.owners(lines.starts), lines.starts[:-1]
    start = lines.points[heads]
    chord = bezier.units(lines.points[lines.starts[1:] - 1] - start)
    offset = bezier.cross(lines.points - start[line], chord[line])
    outward, inward = np.maximum.reduceat(offset, heads), np.minimum.reduceat(offset, heads)
    return np.where(outward > -inward, outward, inward)


def _measure_heading(start: Points, stop: Points) -> float:
    """In quarter turns. A ring runs clockwise, so along the top it heads right, at 0."""
    return float(np.arctan2(stop[1] - start[1], stop[0] - start[0]) / (np.pi / 2))


def _order_from_top(stretches: list[_Stretch]) -> list[Side]:
    top = min(range(len(stretches)), key=lambda index: abs(stretches[index].heading), default=0)
    ordered = stretches[top:] + stretches[:top]
    return [Side(shape, _FACINGS[round(heading) % 4], neighbour) for heading, shape, neighbour in ordered]
