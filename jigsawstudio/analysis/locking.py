"""Which pieces a straight pull in the plane takes away."""

import numpy as np

from jigsawstudio.geometry import halfedge
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.kernel import in_parallel, kernel
from jigsawstudio.model.cut import Cut

DIRECTIONS = 90
_ANGLES = np.linspace(0, np.pi, DIRECTIONS, endpoint=False)
_AXES = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], dtype=np.float32)


def measure_grips(lines: Polylines) -> np.ndarray:
    """How far each line stands across each direction: for its left piece pushing its right, and the reverse."""
    found = np.zeros((len(lines), 2, DIRECTIONS), np.float32)

    def work(first: int, last: int) -> None:
        _measure_grips(lines.points, lines.starts, _AXES, first, last, np.empty_like(_AXES), found)

    in_parallel(work, len(lines), 200)
    return found


@kernel
def _measure_grips(
    points: np.ndarray, starts: np.ndarray, axes: np.ndarray, first: int, last: int, span: np.ndarray, found: np.ndarray
) -> None:
    """The longest retreat and the longest advance of each line along each axis."""
    highest, lowest, cos, sin = span[0], span[1], axes[0], axes[1]
    for line in range(first, last):
        retreat, advance = found[line, 0], found[line, 1]
        for k in range(len(cos)):
            highest[k], lowest[k] = -np.inf, np.inf
        for at in range(starts[line], starts[line + 1]):
            # Measured from the line's start, single precision is ample, and twice as quick.
            x, y = (
                np.float32(points[at, 0] - points[starts[line], 0]),
                np.float32(points[at, 1] - points[starts[line], 1]),
            )
            for k in range(len(cos)):
                along = x * cos[k] + y * sin[k]
                high, low = max(highest[k], along), min(lowest[k], along)
                highest[k], lowest[k] = high, low
                retreat[k], advance[k] = max(retreat[k], high - along), max(advance[k], along - low)


def find_all_loose_groups(cut: Cut, kerf: float, flatness: float) -> np.ndarray:
    return find_loose_groups(
        cut, np.arange(len(cut.pieces)), np.arange(len(cut.seams)), cut.chains.flatten(flatness), kerf
    )


def find_loose_groups(cut: Cut, pieces: np.ndarray, seams: np.ndarray, lines: Polylines, kerf: float) -> np.ndarray:
    """For each piece of the cut: -1 if it is locked to the main body of its part, else a label for its loose group.

    Only `pieces` are judged, and the rest of each part is taken as one body. `lines` are the flattened `seams`.
    """
    count = len(cut.pieces)
    body = count + cut.parts
    body[pieces] = pieces
    shared = cut.between_pieces[seams]
    pairs, pushes = body[cut.sides[seams[shared]]], measure_grips(lines)[shared] > kerf

    # A seam with an undercut holds in every direction. Joining its pieces first leaves very little to search.
    group = halfedge.components(2 * count, pairs[pushes.all(axis=(1, 2))])
    pairs = group[pairs]
    apart = pairs[:, 0] != pairs[:, 1]
    if apart.any():
        nodes, pairs = np.unique(pairs[apart], return_inverse=True)
        merged = np.arange(2 * count)
        merged[nodes] = nodes[_held_together(len(nodes), pairs.reshape(-1, 2), pushes[apart])]
        group = merged[group]
    group = group[body]
    weight = np.bincount(group, cut.areas)[group]
    order = np.lexsort((group, weight, np.bincount(group)[group], cut.parts))
    main = np.empty(count, np.int64)
    main[cut.parts[order]] = group[order]  # the largest is written last
    return np.where(group == main[cut.parts], -1, group)


def _held_together(count: int, pairs: np.ndarray, pushes: np.ndarray) -> np.ndarray:
    """For each node, the lowest one that shares its strongly connected component in every direction."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    seam, side, direction = np.nonzero(pushes)
    pusher, pushed = pairs[seam, side] * DIRECTIONS + direction, pairs[seam, 1 - side] * DIRECTIONS + direction
    graph = coo_array((np.ones(len(seam), bool), (pusher, pushed)), shape=(count * DIRECTIONS,) * 2)
    labels = connected_components(graph, connection="strong")[1].reshape(count, DIRECTIONS)
    first: dict[bytes, int] = {}
    return np.array([first.setdefault(row.tobytes(), node) for node, row in enumerate(labels)])
