"""Which pieces a straight pull in the plane takes away, by directional blocking graphs (Wilson and Latombe, 1994).

For each direction the graph has an arc from a piece to each neighbour that it would push along. The arc's *grip* is
how far their seam stands across that direction, and it holds only if that is more than the gap between them. Pieces
are locked together if they are strongly connected in every direction.
"""

import numpy as np

from jigsawstudio.analysis.boundaries import FlatSeams
from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.arrays import Floats, IndexPairs, Indices, Labels, Mask, Points, Singles, Starts
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.components import label_components, label_strong_components
from jigsawstudio.geometry.kernel import in_parallel, kernel
from jigsawstudio.model.cut import Cut

LOCKED = -1
DIRECTIONS = 90
"""Over half a turn: the graph of the opposite direction is the same with its arcs reversed."""
_ANGLES = np.linspace(0, np.pi, DIRECTIONS, endpoint=False)
_AXES = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], dtype=np.float32)
_THREAD_SHARE = 200


class BlockingGraphs:
    """The blocking graphs of the pieces beside the seams in `flat`.

    Only `pieces` (default: all) are judged, and all their seams must be there. The rest of each part is one body.
    """

    def __init__(self, flat: FlatSeams, pieces: Indices | None = None) -> None:
        self._cut = cut = flat.cut
        count = len(cut.pieces)
        judged = np.arange(count) if pieces is None else pieces
        self._node_count = 2 * count
        self._nodes = count + cut.parts
        self._nodes[judged] = judged
        shared = cut.between_pieces[flat.seams]
        self._sides = cut.sides[flat.seams[shared]]
        self._grips = measure_seam_grips(flat.lines)[shared]

    def find_loose_groups(self, gap: float) -> Labels:
        """For each piece of the cut: LOCKED if it holds to the main body of its part, else a label for its group."""
        groups = self._find_groups(gap)
        return np.where(groups == groups[self._find_anchors(groups)], LOCKED, groups)

    def measure_grips(self, gap: float) -> Floats:
        """For each piece of the cut: the gap at which it would come away from the best held piece of the main body.

        It is at most `gap` for just the loose pieces, and inf for a piece with no neighbour.
        """
        count, groups = len(self._nodes), self._find_groups(gap)
        undercuts = ragged.sum_by_label(self._sides.ravel(), np.repeat(self._grips.min(axis=(1, 2)), 2), count)
        anchors = self._find_anchors(groups, undercuts)
        grips = _find_bottlenecks(self._nodes[self._sides], self._grips, self._nodes[anchors], self._node_count)
        grips = grips[self._nodes]
        # An anchor comes away when the last of the others does.
        is_anchor = anchors == np.arange(count)
        best_of_others = np.full(count, -np.inf)
        np.maximum.at(best_of_others, anchors[~is_anchor], grips[~is_anchor])
        return np.where(best_of_others > gap, best_of_others, grips)

    def measure_loose_grips(self, loose_groups: Labels) -> Floats:
        """`measure_grips` for the loose pieces alone, which is much quicker. Locked pieces get inf."""
        nodes = loose_groups - LOCKED
        pairs = nodes[self._sides]
        apart = pairs[:, 0] != pairs[:, 1]
        return _find_bottlenecks(pairs[apart], self._grips[apart], np.zeros(1, np.int64), nodes.max() + 1)[nodes]

    def _find_groups(self, gap: float) -> Labels:
        """A label for each piece, which those that are locked together share."""
        pairs, pushes = self._nodes[self._sides], self._grips > gap
        # A seam with an undercut holds in every direction. Joining its pieces first leaves very little to search.
        groups = label_components(self._node_count, pairs[pushes.all(axis=(1, 2))])
        pairs = groups[pairs]
        apart = pairs[:, 0] != pairs[:, 1]
        if apart.any():
            nodes, pairs = np.unique(pairs[apart], return_inverse=True)
            merged = np.arange(self._node_count)
            merged[nodes] = nodes[_label_strong_components(len(nodes), pairs.reshape(-1, 2), pushes[apart])]
            groups = merged[groups]
        return groups[self._nodes]

    def _find_anchors(self, groups: Labels, merit: Floats | None = None) -> Indices:
        """For each piece, the one of most `merit` in the main body of its part: the group with the most pieces."""
        parts = self._cut.parts
        sizes, areas = np.bincount(groups)[groups], np.bincount(groups, self._cut.areas)[groups]
        order = np.lexsort((groups if merit is None else merit, groups, areas, sizes, parts))
        anchors = np.empty(len(parts), np.int64)
        anchors[parts[order]] = order  # the best is written last
        return anchors[parts]


def find_all_loose_groups(cut: Cut, gap: float, flatness: float) -> Labels:
    """`BlockingGraphs.find_loose_groups` for a whole cut, whose curves are followed within `flatness`."""
    return BlockingGraphs(FlatSeams.of(cut, flatness)).find_loose_groups(gap)


def find_loose_groups(cut: Cut, pieces: Indices, seams: Indices, lines: Polylines, gap: float) -> Labels:
    """`BlockingGraphs.find_loose_groups`, with `lines` in place of the curves of `seams`."""
    return BlockingGraphs(FlatSeams(cut, seams, lines), pieces).find_loose_groups(gap)


def measure_seam_grips(lines: Polylines) -> Singles:
    """How far each line stands across each direction, for its left piece pushing its right and for the reverse.

    The shape is (lines, 2, DIRECTIONS).
    """
    grips = np.zeros((len(lines), 2, DIRECTIONS), np.float32)

    def work(first: int, last: int) -> None:
        _measure_seam_grips(lines.points, lines.starts, _AXES, first, last, np.empty_like(_AXES), grips)

    in_parallel(work, len(lines), _THREAD_SHARE)
    return grips


@kernel
def _measure_seam_grips(
    points: Points, starts: Starts, axes: Singles, first: int, last: int, scratch: Singles, grips: Singles
) -> None:
    """The longest retreat and the longest advance of each line along each axis, which is square to the pull."""
    highest, lowest, cos, sin = scratch[0], scratch[1], axes[0], axes[1]
    for line in range(first, last):
        retreat, advance = grips[line, 0], grips[line, 1]
        for k in range(len(cos)):
            highest[k], lowest[k] = -np.inf, np.inf
        for at in range(starts[line], starts[line + 1]):
            # Measured from the line's start, single precision is ample, and twice as quick.
            x = np.float32(points[at, 0] - points[starts[line], 0])
            y = np.float32(points[at, 1] - points[starts[line], 1])
            for k in range(len(cos)):
                along = x * cos[k] + y * sin[k]
                high, low = max(highest[k], along), min(lowest[k], along)
                highest[k], lowest[k] = high, low
                retreat[k], advance[k] = max(retreat[k], high - along), max(advance[k], along - low)


def _label_strong_components(count: int, pairs: IndexPairs, pushes: Mask) -> Labels:
    """For each node, the lowest one that shares its strongly connected component in every direction."""
    graphs = pushes.reshape(-1, DIRECTIONS).T
    differs_from_last = np.append(True, (graphs[1:] != graphs[:-1]).any(axis=1))
    labels = label_strong_components(count, pairs.ravel(), pairs[:, ::-1].ravel(), graphs[differs_from_last]).T
    first: dict[bytes, int] = {}
    return np.array([first.setdefault(row.tobytes(), node) for node, row in enumerate(labels)])


def _find_bottlenecks(pairs: IndexPairs, grips: Singles, anchors: Indices, count: int) -> Floats:
    """For each of `count` nodes, the least over all directions of its widest path from an anchor, and back to one."""
    least = np.full(count, np.inf)
    for arcs in (grips, grips[:, ::-1]):
        widths = np.zeros((count, DIRECTIONS), np.float32)
        widths[anchors] = np.inf
        _widen_paths(pairs, np.ascontiguousarray(arcs), widths)
        least = np.minimum(least, widths.min(axis=1))
    return least


@kernel
def _widen_paths(pairs: IndexPairs, grips: Singles, widths: Singles) -> None:
    """The Bellman-Ford method for widest paths, in all directions at once, sweeping the seams to and fro."""
    changes, sweep = 1, 0
    while changes:
        changes, sweep = 0, sweep + 1
        for turn in range(len(pairs)):
            seam = turn if sweep % 2 else len(pairs) - 1 - turn
            for side in range(2):
                pusher, pushed, grip = widths[pairs[seam, side]], widths[pairs[seam, 1 - side]], grips[seam, side]
                for k in range(DIRECTIONS):
                    width = min(pusher[k], grip[k])
                    changes += width > pushed[k]
                    pushed[k] = max(pushed[k], width)
