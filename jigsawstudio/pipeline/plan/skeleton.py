"""The skeleton of a Plan: the cut that the walls and the fixed seams make by themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Ids, Indices, Mask
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import assemble
from jigsawstudio.model.cut import Cut, look_up
from jigsawstudio.model.region import FLATNESS, Region
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams
from jigsawstudio.pipeline.plan.noding import are_on_lines, clip_seams, find_middles, flatten_to_lines, node_ends
from jigsawstudio.pipeline.plan.zones import Inlay

_SLIT_PITCHES = 0.015
"""The width of a slit: enough that a style can tell its two sides apart, and too little to show once it is closed."""
_ON_WALL = 0.25
"""In mm: a pinned seam that ends this near to a wall is meant to end on it."""
_MOST_GROWTH = 1.3
"""A face may be this many times the area of the piece that it was, and still be that piece."""


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Exact seams are marked as pinned in `cut`. `finished` holds the ids of the faces that are pieces already."""

    cut: Cut
    finished: Ids
    pitch: float

    @property
    def is_open(self) -> Mask:
        """Which faces are neither finished nor the frame."""
        return ~self.cut.is_frame & ~np.isin(self.cut.piece_ids, self.finished)

    def with_seams(self, seams: Seams) -> "Skeleton":
        return replace(self, cut=assemble(seams, self.cut))

    def build_region(self, faces: Mask) -> Region:
        """The material of some faces, with a hairline slit along each fixed seam that has it on both sides."""
        cut = self.cut
        polygons = shapely.make_valid(
            cut.polygons(np.flatnonzero(faces), FLATNESS), method="structure", keep_collapsed=False
        )
        left, right = cut.on_sides(faces, False).T
        touches_itself = np.flatnonzero(np.bincount(cut.ends[left != right].ravel()) > 2)
        slits = [*flatten_to_lines(cut.chains.take(left & right)), *shapely.points(cut.junctions[touches_itself])]
        width = _SLIT_PITCHES * self.pitch
        gaps = shapely.buffer(shapely.simplify(np.array(slits, object), width / 8), width / 2, quad_segs=1)
        parts = shapely.get_parts(shapely.union_all(polygons).difference(shapely.union_all(gaps)))
        return Region.of_polygons(parts[shapely.area(parts) > width * self.pitch])

    def lay_lines(self, lines: Seams, margin: float, within: Mask | None = None) -> "Skeleton":
        """The skeleton with lines laid through its open plain faces, or those `within`, `margin` clear of others."""
        faces = self.is_open & self.cut.is_plain & (True if within is None else within)
        if not len(lines) or not faces.any():
            return self
        parts, landing = clip_seams(lines, self.build_region(faces).area, margin)
        walls = self.cut.seams_of(np.flatnonzero(faces))
        return self.with_seams(node_ends(self.cut.seams, parts, landing, margin / 2, walls))


def lay_inlay_walls(walls: Seams, material: shapely.Geometry, inlays: Sequence[Inlay]) -> Seams:
    """The walls with the contours of whimsies and holes, each less what lies off the material or in an earlier one."""
    if not inlays:
        return walls
    polygons = np.array([inlay.polygon for inlay in inlays], object)
    one, other = shapely.STRtree(polygons).query(polygons, "intersects")
    touches = ~shapely.contains_properly(material, polygons)
    touches[one[one > other]] = True
    contours = Seams.of(
        [bezier.reverse(i.contour) if i.polygon.exterior.is_ccw else i.contour for i in inlays],
        kind=[SeamKind.WHIMSY if inlay.is_whimsy else SeamKind.HOLE for inlay in inlays],
    )
    walls = Seams.concatenate(walls, contours.take(~touches))
    for index in np.flatnonzero(touches):
        room = material.difference(shapely.union_all(polygons[:index]))
        walls = node_ends(walls, *clip_seams(contours.take([index]), room, margin=0))
    return walls


def uncover_seams(seams: Seams, figures: Sequence[Inlay], margin: float) -> tuple[Seams, int]:
    """The seams less what the figures cover or come within `margin` of, and how many pinned ones have lost a part."""
    if not figures or not len(seams):
        return seams, 0
    cover = shapely.union_all([figure.polygon for figure in figures])
    shapely.prepare(cover)
    near = np.flatnonzero(shapely.dwithin(cover, shapely.box(*seams.chains.boxes.T), margin))
    covered = near[shapely.dwithin(cover, flatten_to_lines(seams.chains.take(near)), margin)]
    if not len(covered):
        return seams, 0
    boxes = seams.chains.boxes
    everywhere = shapely.box(*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)).buffer(2 * margin)
    parts, _ = clip_seams(seams.take(covered), everywhere.difference(cover), margin)
    return Seams.concatenate(seams.without(covered), parts), int(seams.pinned[covered].sum())


def build_skeleton(walls: Seams, kept: Seams, before: Cut | None, engravings: Chains, pitch: float) -> Skeleton:
    """The skeleton of some walls, and of inner seams that are `kept` from the cut `before`, exactly as they are."""
    if before is None:
        return Skeleton(assemble(walls, engravings=engravings), np.empty(0, np.int64), pitch)
    landing = np.zeros((len(kept), 2), bool)
    if len(kept):
        ends = kept.chains.ends
        # The start of a loop is no junction to rely on: the loop is opened wherever a seam first lands on it.
        landing = ~np.isin(bezier.as_complex(ends), bezier.as_complex(walls.chains.ends[~walls.chains.closed]))
        landing[landing] = are_on_lines(ends[landing], walls.chains, _ON_WALL)
    is_link = (kept.side_ids == NOTHING).all(axis=1)
    seams = number_seams(node_ends(walls, kept.set_fields(~is_link, pinned=True), landing), before)
    cut = assemble(seams, before, engravings)
    return Skeleton(cut, cut.piece_ids[_find_finished(cut, before.piece_index(seams.side_ids).ravel(), before)], pitch)


def number_seams(seams: Seams, before: Cut) -> Seams:
    """The seams in the order of their ids. Those without one get one that `before` has not used."""
    fresh = seams.ids == NOTHING
    first = max(seams.ids.max(), before.seams.ids.max()) + 1
    seams = seams.set_fields(fresh, id=first + np.arange(fresh.sum()))
    return seams.take(np.argsort(seams.ids))


def _find_finished(cut: Cut, old_faces: Indices, before: Cut) -> Mask:
    """Which faces are an old piece or a part of one. `old_faces` has the old piece of each half-edge, or NOTHING."""
    known = (old_faces != NOTHING) & (cut.faces != NOTHING)
    lowest, highest = np.full(len(cut.pieces), len(before.pieces)), np.full(len(cut.pieces), NOTHING)
    np.minimum.at(lowest, cut.faces[known], old_faces[known])
    np.maximum.at(highest, cut.faces[known], old_faces[known])
    return (lowest == highest) & (cut.areas <= _MOST_GROWTH * look_up(before.areas, highest, 0.0))


def find_seams_along(cut: Cut, lines: Chains) -> Mask:
    """Which free seams run along the lines."""
    along = cut.seams.free
    along[along] = are_on_lines(find_middles(cut.chains)[along], lines)
    return along
