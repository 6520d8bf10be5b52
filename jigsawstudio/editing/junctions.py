"""Moving junctions: their seams follow, and one on a wall slides along it."""

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.editing import warping
from jigsawstudio.editing.patch import reshape_seams, seams_at
from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.arclength import arclength_table
from jigsawstudio.geometry.arrays import Curves, Floats, HalfEdges, Indices, Mask, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import SNAP
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.styles.tabs.drawing import rebase_records

CLEARANCE = 0.5
"""How near (mm) a sliding junction comes to the next one on its wall."""


def move_junctions(cut: Cut, junctions: ArrayLike, offset: ArrayLike) -> Cut:
    """Move junctions by `offset` mm. A seam with both its ends among them moves as it is; the others stretch."""
    moving = np.intersect1d(junctions, cut.ends[cut.seams.inner])
    if not len(moving):
        raise InputError("only junctions where pieces meet can be moved")
    places = cut.junctions.copy()
    places[moving] += np.asarray(offset, float)
    changes: dict[int, Curves] = {}
    for junction in np.intersect1d(moving, cut.ends[~cut.seams.inner]):
        places[junction] = _slide(cut, junction, places[junction], changes)

    following = seams_at(cut, moving)
    following = following[cut.seams.inner[following]]
    for seam, smooth in zip(following.tolist(), find_partners(cut, following) != NOTHING, strict=True):
        changes[seam] = _stretch(cut.chains[seam], places[cut.ends[seam]], smooth)
    changed = list(changes)
    bases = rebase_records(cut.seams.records[changed], places[cut.ends[changed]])["base"]
    bases[~cut.seams.has_base[changed]] = 0
    return reshape_seams(cut, changes, base=bases)


def from_end(chain: Curves, end: int) -> Curves:
    """A view of the chain that starts at its start (0) or at its end (1)."""
    return bezier.reverse(chain) if end else chain


def find_partners(cut: Cut, seams: Indices) -> HalfEdges:
    """For the start and the end of each seam, the inner half-edge that carries it smoothly on, or NOTHING."""
    own = np.stack([halfedge.forward(seams), halfedge.backward(seams)], axis=1).ravel()
    is_inner = cut.seams.inner[halfedge.seam_of(np.arange(len(cut.origins)))]
    edges = np.flatnonzero(np.isin(cut.origins, cut.origins[own]) & is_inner)
    origins, directions = cut.origins[edges], _leaving_directions(cut, edges)

    # Sorted by junction, two half-edges of one junction lie fewer places apart than it has half-edges.
    by_junction = np.argsort(origins, kind="stable")
    partners = np.full(len(edges), NOTHING)
    for apart in range(1, np.bincount(origins).max()):
        one, other = by_junction[:-apart], by_junction[apart:]
        smooth = (origins[one] == origins[other]) & warping.are_opposed(directions[one], directions[other])
        partners[one[smooth]] = edges[other[smooth]]
        partners[other[smooth]] = edges[one[smooth]]
    return partners[np.searchsorted(edges, own)].reshape(-1, 2)


def _leaving_directions(cut: Cut, edges: HalfEdges) -> Points:
    seams, chains = halfedge.seam_of(edges), cut.chains
    first_curves = chains.curves[chains.starts[seams]]
    last_curves = chains.curves[chains.starts[seams + 1] - 1]
    is_backward = halfedge.side_of(edges) == 1
    return warping.start_directions(np.where(is_backward[:, None, None], last_curves[:, ::-1], first_curves))


def _stretch(chain: Curves, ends: Points, smooth: Mask) -> Curves:
    """The chain with new ends. Each point follows the nearer end more, which keeps a tab's head in shape.

    An end that is `smooth` keeps its direction, so that the line through its junction gets no corner.
    """
    old_ends = np.stack([chain[0, 0], chain[-1, 3]])
    start_shift, end_shift = ends - old_ends

    def shift(points: Points, _: Floats) -> Points:
        to_start, to_end = bezier.norms(points - old_ends[:, None])
        share_of_end = to_start / np.maximum(to_start + to_end, 1e-12)
        return start_shift + (end_shift - start_shift) * share_of_end[:, None]

    is_translation = np.allclose(start_shift, end_shift, rtol=0, atol=1e-9)
    result = chain + start_shift if is_translation else warping.warp_chain(chain, shift)
    for end in (0, 1):
        old_curve, new_curve = from_end(chain, end)[:1], from_end(result, end)[0]
        new_curve[0] = ends[end]
        if smooth[end] and not warping.is_straight(old_curve)[0]:
            handle_length = bezier.norms(new_curve[1] - new_curve[0])
            new_curve[1] = new_curve[0] + warping.start_directions(old_curve)[0] * handle_length
    return result


def _slide(cut: Cut, junction: int, target: Points, changes: dict[int, Curves]) -> Points:
    """Divide the wall anew at its point nearest to `target`, into `changes`, and return that point."""
    arriving, departing = (np.flatnonzero((cut.ends[:, end] == junction) & ~cut.seams.inner) for end in (1, 0))
    if len(arriving) != 1 or len(departing) != 1:
        raise InputError("this junction holds two edges of the outline together and cannot slide")
    first, second = int(arriving[0]), int(departing[0])
    wall = changes.get(first, cut.chains[first])
    if first != second:
        wall = join_chains(wall, changes.get(second, cut.chains[second]))
    _, (nearest,), _ = Chains.of([wall]).nearest(target[None])
    parameters, distances = arclength_table(wall)
    margin = min(CLEARANCE, distances[-1] / 3)
    lowest, highest = np.interp([margin, distances[-1] - margin], distances, parameters)
    parameter = float(np.clip(nearest, lowest, highest))
    joint = round(parameter)
    if 0 < joint < len(wall) and bezier.norms(wall[joint, 0] - bezier.point_at(wall, parameter)) < SNAP:
        parameter = joint
    before, after = bezier.between(wall, 0, parameter), bezier.between(wall, parameter, len(wall))
    changes.update({first: join_chains(after, before)} if first == second else {first: before, second: after})
    return after[0, 0]


def join_chains(first: Curves, second: Curves) -> Curves:
    """Two chains as one. A curve that was divided where they meet is whole again."""
    whole, t = warping.fuse_curves(first[-1], second[0])
    halves = bezier.portions(np.stack([whole, whole]), [0, t], [t, 1])
    if np.abs(halves - [first[-1], second[0]]).max() > 1e-7:
        return np.concatenate([first, second])
    return np.concatenate([first[:-1], whole[None], second[1:]])
