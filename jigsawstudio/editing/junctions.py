"""Moving junctions: their seams follow, and one on a wall slides along it."""

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.editing import warping
from jigsawstudio.editing.patch import reshape_seams, seams_at
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arclength import arclength_table
from jigsawstudio.geometry.bezier import Curves, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import SNAP
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.styles.tabs.drawing import rebase_records

CLEARANCE = 0.5
"""How near (mm) a sliding junction comes to the next one on its wall."""


def move_junctions(cut: Cut, junctions: ArrayLike, offset: ArrayLike) -> Cut:
    """A seam with both its ends among the junctions moves as it is; the others stretch."""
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
        changes[seam] = _stretched(cut.chains[seam], places[cut.ends[seam]], smooth)
    records = cut.seams.records[list(changes)]
    bases = rebase_records(records, places[cut.ends[list(changes)]])["base"]
    return reshape_seams(cut, changes, base=bases * records["base"].any(axis=(1, 2), keepdims=True))


def from_end(chain: Curves, end: int) -> Curves:
    """A view of the chain that starts at its start (0) or at its end (1)."""
    return bezier.reverse(chain) if end else chain


def find_partners(cut: Cut, seams: np.ndarray) -> np.ndarray:
    """For both ends of each seam, the half-edge of the inner seam that carries it smoothly on, or NOTHING."""
    own = (2 * seams[:, None] + (0, 1)).ravel()
    origin = cut.ends.ravel()
    others = np.flatnonzero(np.isin(origin, origin[own]) & np.repeat(cut.seams.inner, 2))
    first, last = (
        cut.chains.curves[cut.chains.starts[others // 2]],
        cut.chains.curves[cut.chains.starts[others // 2 + 1] - 1],
    )
    ways = warping.start_directions(np.where((others % 2 == 1)[:, None, None], last[:, ::-1], first))
    order = np.argsort(origin[others], kind="stable")
    found = np.full(len(others), NOTHING)
    for apart in range(1, np.bincount(origin[others]).max()):
        a, b = order[:-apart], order[apart:]
        smooth = (origin[others[a]] == origin[others[b]]) & warping.are_opposed(ways[a], ways[b])
        found[a[smooth]], found[b[smooth]] = others[b[smooth]], others[a[smooth]]
    return found[np.searchsorted(others, own)].reshape(-1, 2)


def _stretched(chain: Curves, ends: Points, smooth: np.ndarray) -> Curves:
    """The chain with new ends. Each point follows the nearer end more, which keeps a tab's head in shape."""
    old = np.stack([chain[0, 0], chain[-1, 3]])
    first, last = ends - old

    def shift(points: Points, _: np.ndarray) -> Points:
        to_first, to_last = bezier.norms(points - old[:, None])
        return first + (last - first) * (to_first / np.maximum(to_first + to_last, 1e-12))[:, None]

    result = chain + first if np.allclose(first, last, rtol=0, atol=1e-9) else warping.warp_chain(chain, shift)
    for end in (0, 1):
        was, now = from_end(chain, end), from_end(result, end)
        now[0, 0] = ends[end]
        if smooth[end] and not warping.is_straight(was[:1])[0]:
            now[0, 1] = now[0, 0] + warping.start_directions(was[:1])[0] * bezier.norms(now[0, 1] - now[0, 0])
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
    place = float(Chains.of([wall]).nearest(target[None])[1][0])
    places, along = arclength_table(wall)
    margin = min(CLEARANCE, along[-1] / 3)
    place = float(np.clip(place, *np.interp([margin, along[-1] - margin], along, places)))
    joint = round(place)
    if 0 < joint < len(wall) and bezier.norms(wall[joint, 0] - bezier.point_at(wall, place)) < SNAP:
        place = joint
    before, after = bezier.between(wall, 0, place), bezier.between(wall, place, len(wall))
    changes.update({first: join_chains(after, before)} if first == second else {first: before, second: after})
    return after[0, 0]


def join_chains(first: Curves, second: Curves) -> Curves:
    """Two chains as one. A curve that was divided where they meet is whole again."""
    whole, t = warping.fuse_curves(first[-1], second[0])
    halves = bezier.portions(np.stack([whole, whole]), [0, t], [t, 1])
    if np.abs(halves - [first[-1], second[0]]).max() > 1e-7:
        return np.concatenate([first, second])
    return np.concatenate([first[:-1], whole[None], second[1:]])
