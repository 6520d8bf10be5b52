"""Reshaping one seam: by its control points, or by pulling the curve itself.

A seam of n curves has 3n + 1 control points. Every third is an anchor on the line, and the others are handles.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.editing import warping
from jigsawstudio.editing.junctions import find_partners, from_end, move_junctions
from jigsawstudio.editing.patch import check_inner, reshape_seams
from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.arclength import arclength_table
from jigsawstudio.geometry.arrays import Curves, Floats, Points
from jigsawstudio.model.assembly import SNAP
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.seams import NOTHING

_END_MARGIN = 0.02
"""A pull peaks at least this share of the seam from its ends, which do not move."""


def control_points(chain: Curves) -> Points:
    """The 3n + 1 control points of a chain of n curves, with each joint once."""
    return np.concatenate([chain[:, :3].reshape(-1, 2), chain[-1:, 3]])


def chain_through(points: Points) -> Curves:
    """The chain with these control points: the inverse of `control_points`."""
    return points[np.arange(0, len(points) - 1, 3)[:, None] + np.arange(4)]


def anchor_of(point: int) -> int:
    """The control point that a handle belongs to."""
    return 3 * round(point / 3)


def move_control_point(chain: Curves, point: int, offset: ArrayLike, keep_smooth: bool = True) -> Curves:
    """An anchor takes its handles along. A handle turns the opposite one if their joint is smooth."""
    points, anchor = control_points(chain), anchor_of(point)
    moving = slice(max(point - 1, 0), point + 2) if point == anchor else slice(point, point + 1)
    points[moving] += np.asarray(offset, float)
    if point != anchor and keep_smooth and warping.smooth_joints(chain)[anchor // 3]:
        opposite = 2 * anchor - point
        points[opposite] = _align_handle(points[anchor], points[point], points[opposite])
    moved = chain_through(points)
    return warping.straighten_sides(chain, moved) if point == anchor else moved


def _align_handle(anchor: Points, handle: Points, other: Points) -> Points:
    """`other`, turned to lie in line with `handle`."""
    if (handle == anchor).all():
        return other
    return anchor + bezier.units(anchor - handle) * max(float(bezier.norms(other - anchor)), SNAP)


def move_point(cut: Cut, seam: int, point: int, offset: ArrayLike, keep_smooth: bool = True) -> Cut:
    """Move a control point. The first and the last are junctions, and a line that runs through one stays smooth."""
    check_inner(cut, [seam])
    last = 3 * len(cut.chains[seam])
    if point in (0, last):
        return move_junctions(cut, [cut.ends[seam, point // last]], offset)
    changes = {seam: move_control_point(cut.chains[seam], point, offset, keep_smooth)}
    if keep_smooth and anchor_of(point) in (0, last):
        end = anchor_of(point) // last
        anchor, handle = from_end(changes[seam], end)[0, :2]
        partner = int(find_partners(cut, np.array([seam]))[0, end])
        other, its_end = halfedge.seam_of(partner), halfedge.side_of(partner)
        if partner != NOTHING and not warping.sides_of(from_end(cut.chains[other], its_end))[0]:
            curve = from_end(changes.setdefault(other, cut.chains[other].copy()), its_end)[0]
            curve[1] = _align_handle(anchor, handle, curve[1])
    return reshape_seams(cut, changes)


def move_anchors(cut: Cut, seam: int, points: Sequence[int], offset: ArrayLike) -> Cut:
    """Move several anchors of a seam together."""
    check_inner(cut, [seam])
    chain, last = cut.chains[seam], 3 * len(cut.chains[seam])
    if ends := [cut.ends[seam, point // last] for point in points if point in (0, last)]:
        cut = move_junctions(cut, ends, offset)
    wanted, moved = control_points(chain) + np.asarray(offset, float), cut.chains[seam]
    for point in set(points) - {0, last}:
        moved = move_control_point(moved, point, wanted[point] - control_points(moved)[point])
    return reshape_seams(cut, {seam: moved})


def add_point(cut: Cut, seam: int, place: float) -> Cut:
    """Put an anchor on a seam without changing its line."""
    check_inner(cut, [seam])
    chain = cut.chains[seam]
    if bezier.norms(warping.anchors_of(chain) - bezier.point_at(chain, place)).min() < SNAP:
        raise InputError("there is a point here already")
    return reshape_seams(cut, {seam: warping.insert_anchors(chain, [place])})


def remove_point(cut: Cut, seam: int, point: int) -> Cut:
    """Take an anchor out of a seam; one curve takes the place of the two that met there."""
    check_inner(cut, [seam])
    chain, joint = cut.chains[seam], anchor_of(point) // 3
    if not 0 < joint < len(chain):
        raise InputError("a junction cannot be removed: delete one of its seams instead")
    first, second = chain[joint - 1 : joint + 1]
    straight = warping.is_straight(np.stack([first, second])).all()
    curve = bezier.lines(first[0], second[3]) if straight else warping.fuse_curves(first, second)[0][None]
    return reshape_seams(cut, {seam: np.concatenate([chain[: joint - 1], curve, chain[joint + 1 :]])})


def soft_stops(chain: Curves, place: float, reach: float) -> Floats:
    """The distances along a chain at which a pull at `place` begins, peaks and ends."""
    places, along = arclength_table(chain)
    held = np.interp(place, places, along).clip(_END_MARGIN * along[-1], (1 - _END_MARGIN) * along[-1])
    return np.array([max(held - reach, 0), held, held, min(held + reach, along[-1])])


def pull_seam(cut: Cut, seam: int, place: float, offset: ArrayLike, reach: float) -> Cut:
    """Drag the curve at `place`. The pull fades out over `reach` mm along the seam, and the junctions stay."""
    check_inner(cut, [seam])
    chain, pull = cut.chains[seam], np.asarray(offset, float)
    return reshape_seams(cut, {seam: warping.pull_chain(chain, soft_stops(chain, place, reach), lambda _: pull)})
