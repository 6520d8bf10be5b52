"""From another program's strokes to a Cut: the steps of an import, in order."""

from typing import NamedTuple

import numpy as np

from jigsawstudio.geometry.arrays import HalfEdges
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.assembly import assemble
from jigsawstudio.model.change import Change, ChangeKind
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import MOST_PIECES
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault, FaultKind
from jigsawstudio.model.material import Material
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.repair.importing.crossings import undo_crossings
from jigsawstudio.repair.importing.graph import Graph
from jigsawstudio.repair.importing.lines import Lines, join_fragments, join_lines
from jigsawstudio.repair.importing.noding import node_strokes
from jigsawstudio.repair.importing.untangling import find_tangles
from jigsawstudio.repair.importing.walls import classify_seams
from jigsawstudio.repair.importing.waste import GAP_WIDTHS, draw_gap_closers, find_waste_tips, refuse_open_outline

_NO_PIECE = "its lines enclose no piece: it needs a closed outline"
_MOST_FACES = 1.1 * MOST_PIECES
"""Holes and slivers are faces too."""


class BuiltCut(NamedTuple):
    """`faults` are those of the file that a Cut cannot hold and so no longer has. `changes` say what became of them."""

    cut: Cut
    faults: tuple[Fault, ...]
    changes: tuple[Change, ...]


def build_cut(fragments: Lines, material: Material, engravings: Chains = NO_CHAINS) -> BuiltCut:
    """Make a Cut of any lines, in mm. All the area inside their outline is in its pieces, its frame or its holes.

    Raises an InputError that says where, if that cannot be had.
    """
    lines, double_cuts = node_strokes(join_fragments(fragments), material.kerf)
    double_changes = [Change(ChangeKind.DOUBLE_CUT_REMOVED, fault.x, fault.y) for fault in double_cuts]
    graph, loose_ends, outline_changes = _close_outline(_trace_faces(lines), material)
    if len(graph.ring_areas) > _MOST_FACES:
        raise InputError(f"it has more than {MOST_PIECES:,} pieces")
    lines, crossings, crossing_changes = undo_crossings(graph, material)
    if crossings:
        graph = _trace_faces(lines)
    cut = assemble(classify_seams(graph), engravings=engravings)
    faults = (*double_cuts, *loose_ends, *crossings)
    return BuiltCut(cut, faults, (*double_changes, *outline_changes, *crossing_changes))


def _trace_faces(lines: Lines) -> Graph:
    if not len(lines):
        raise InputError(_NO_PIECE)
    graph = Graph.of(lines)
    if not graph.is_planar:
        tangles = [point for points in find_tangles(lines.chains).values() for point in points]
        where = " at {:.1f}, {:.1f} mm".format(*tangles[0]) if tangles else ""
        raise InputError(f"its lines are too tangled{where} to tell the pieces apart: redraw them there")
    return graph


def _close_outline(graph: Graph, material: Material) -> tuple[Graph, list[Fault], list[Change]]:
    """Close the gaps in the outline, and drop the lines that then still lie in the waste."""
    changes = []
    for widest in GAP_WIDTHS:
        if not len(tips := find_waste_tips(graph)):
            break
        closers, is_closed = draw_gap_closers(graph, tips, widest)
        if len(closers):
            changes += _list_changes(ChangeKind.GAP_CLOSED, graph, tips[is_closed])
            hints = np.append(graph.lines.hints, np.full(len(closers), SeamKind.INNER))
            strokes = join_fragments(Lines(Chains.concatenate([graph.lines.chains, closers]), hints))
            graph = _trace_faces(node_strokes(strokes, material.kerf)[0])
    changes += _list_changes(ChangeKind.STRAY_LINE_REMOVED, graph, find_waste_tips(graph))
    faults = [Fault(FaultKind.LOOSE_END, change.x, change.y, detail="at the outline") for change in changes]
    if graph.in_waste.all():
        raise InputError(_NO_PIECE)
    if graph.in_waste.any():
        refuse_open_outline(graph)
        graph = _trace_faces(join_lines(graph.lines.take(~graph.in_waste)))
    return graph, faults, changes


def _list_changes(kind: ChangeKind, graph: Graph, tips: HalfEdges) -> list[Change]:
    return [Change(kind, x, y) for x, y in graph.junctions[graph.ends.ravel()[tips]].tolist()]
