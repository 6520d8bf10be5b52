"""Another size or frame for a puzzle, with what the user has placed on it or edited staying in its place."""

import dataclasses
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arrays import Box, Floats, Mask, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import assemble, attach
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.engraving import Engraving
from jigsawstudio.model.guides import Stroke
from jigsawstudio.model.lines import Line
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pictures.placement import picture_bounds
from jigsawstudio.regions.shapes import STRETCHING

Pair = tuple[float, float]

_PROPORTION_TOLERANCE = 0.005
"""Sides typed to the nearest mm still count as the same proportions."""
_BENDING_REACH = 12.0
"""How far a seam bends to follow its end, in lengths of that end's shift."""


@dataclass(frozen=True, eq=False)
class _Mapping:
    """The stretch and shift that take the pieces' old bounds to their new ones."""

    stretch: Floats
    shift: Floats

    @staticmethod
    def between(old: Box, new: Box) -> "_Mapping":
        (old_corner, old_far), (new_corner, new_far) = np.reshape(old, (2, 2)), np.reshape(new, (2, 2))
        stretch = (new_far - new_corner) / (old_far - old_corner)
        return _Mapping(stretch, new_corner - old_corner * stretch)

    @property
    def scale(self) -> float:
        return float(np.sqrt(self.stretch.prod()))

    def apply(self, points: Points) -> Points:
        return points * self.stretch + self.shift


def bare_size(cut: Cut) -> Pair:
    """Without a tray's frame, as a Design states it."""
    left, top, right, bottom = picture_bounds(cut)
    return round(right - left, 9), round(bottom - top, 9)


def pitch_of(cut: Cut) -> float:
    """About the side of the average piece. Only the walls are measured, so it is quick at any count."""
    kinds = cut.seams.kinds
    walls = SeamKind.FRAME if (kinds == SeamKind.FRAME).any() else SeamKind.OUTLINE
    area = cut.chains.take((kinds == walls) | (kinds == SeamKind.HOLE)).swept_areas.sum()
    return float(np.sqrt(abs(area) / len(cut.pieces)))


def stretches(design: Design) -> bool:
    """Whether the outline takes any proportions."""
    return design.outline.file is None and design.outline.shape in STRETCHING


def keeps_shape(puzzle: Puzzle, design: Design) -> bool:
    """Whether the outline of `design` is the puzzle's own, but for its size and its frame."""
    if not _has_same_source(puzzle.design, design):
        return False
    if not stretches(design):
        return True
    across, down = _map_onto(puzzle, design).stretch
    return bool(abs(across / down - 1) <= _PROPORTION_TOLERANCE)


def carry_design(puzzle: Puzzle, design: Design) -> Design:
    """`design`, with each whimsy, line, stroke and picture that it shares with the puzzle moved to the new size.

    What differs from the puzzle's design is taken to be placed for the new size already.
    """
    old = puzzle.design
    if not _has_same_source(old, design):
        return design
    mapping, old_bounds = _map_onto(puzzle, design), picture_bounds(puzzle.cut)

    def move(whimsy: Whimsy) -> Whimsy:
        if whimsy not in old.whimsies or whimsy.centre is None or whimsy.size is None:
            return whimsy
        x, y = mapping.apply(np.array(whimsy.centre)).round(6).tolist()
        return replace(whimsy, centre=(x, y), size=round(whimsy.size * mapping.scale, 6))

    def move_line(line: Line) -> Line:
        """A loop within the puzzle keeps its proportions, as a whimsy does. Other lines keep to the outline."""
        if line not in old.lines:
            return line
        points = np.array(line.points)
        low, high = np.reshape(bezier.bounds(line.chain), (2, 2))
        if line.is_loop and (low > old_bounds[:2]).all() and (high < old_bounds[2:]).all():
            middle = (low + high) / 2
            points = mapping.apply(middle) + (points - middle) * mapping.scale
        else:
            points = mapping.apply(points)
        return replace(line, points=tuple(map(tuple, points.round(6).tolist())))

    def anchor(strokes: tuple[Stroke, ...]) -> tuple[Stroke, ...]:
        """A stroke follows the size by itself, once it knows the bounds that it was painted on."""
        return tuple(replace(stroke, painted_on=stroke.painted_on or old_bounds) for stroke in strokes)

    def anchor_engraving(engraving: Engraving) -> Engraving:
        is_placed = engraving in old.engravings and (engraving.centre or engraving.height)
        return replace(engraving, placed_on=engraving.placed_on or old_bounds) if is_placed else engraving

    guides, picture = design.guides, design.picture
    if picture and picture == old.picture:
        picture = replace(picture, offset=tuple((mapping.stretch * picture.offset).tolist()))
    return design.but(
        whimsies=tuple(map(move, design.whimsies)),
        lines=tuple(map(move_line, design.lines)),
        guides=replace(guides, keep_whole=anchor(guides.keep_whole), size_strokes=anchor(guides.size_strokes)),
        picture=picture,
        engravings=tuple(map(anchor_engraving, design.engravings)),
    )


def carry_cut(puzzle: Puzzle, design: Design) -> Puzzle:
    """The puzzle's inner seams, with their tabs and pins, on the outline of `design`, for which `keeps_shape` holds.

    The result is not yet checked, and has the puzzle's own whimsies and lines.
    """
    from jigsawstudio.pipeline.plan.planning import lay_walls
    from jigsawstudio.pipeline.plan.zones import label_zones
    from jigsawstudio.pipeline.resolving import ResolvedDesign

    cut, mapping = puzzle.cut, _map_onto(puzzle, design)
    own = carry_design(puzzle, design.but(whimsies=puzzle.design.whimsies, lines=puzzle.design.lines))
    resolved = ResolvedDesign(design.but(whimsies=own.whimsies, lines=own.lines), puzzle.resolved)
    region = resolved.region

    inner = cut.seams.take(cut.seams.inner)
    bases = mapping.apply(inner.bases) * inner.has_base[:, None, None]
    carried = Seams(Chains(mapping.apply(inner.chains.curves), inner.chains.starts), inner.records).set_fields(
        slice(None), base=bases, tab_size=inner.tab_sizes * mapping.scale
    )
    if cut.repeat:  # its joins are its own, and so go along with the rest
        walls = cut.seams.take(~cut.seams.inner)
        walls = Seams(Chains(mapping.apply(walls.chains.curves), walls.chains.starts), walls.records)
        cut = dataclasses.replace(
            assemble(Seams.concatenate(walls, carried), cut, region.engravings), repeat=region.bounds
        )
        return Puzzle(resolved.design, cut, resolved=resolved)
    on_wall = np.isin(cut.ends[cut.seams.inner], cut.ends[~cut.seams.inner])
    figures = [inlay for inlay in resolved.all_inlays if inlay.is_wall]
    walls = lay_walls(resolved, resolved.border.region, figures).set_fields(slice(None), id=NOTHING)
    cut = assemble(attach(walls, _bend_to_walls(carried, on_wall, walls), on_wall), cut, region.engravings)
    return Puzzle(resolved.design, label_zones(cut, resolved.all_inlays), resolved=resolved)


def _bend_to_walls(seams: Seams, landing: Mask, walls: Seams) -> Seams:
    """The seams with their landing ends drawn onto the walls. A shaped edge differs a little from size to size."""
    if not landing.any():
        return seams
    ends = seams.chains.ends
    shifts = np.zeros_like(ends)
    wall, parameters, _ = walls.chains.nearest(ends[landing])
    feet = [bezier.point_at(walls.chains[index], at) for index, at in zip(wall, parameters, strict=True)]
    shifts[landing] = feet - ends[landing]
    curves, owners = seams.chains.curves, ragged.owners(seams.chains.starts)
    moved = curves.copy()
    for end, shift in zip(ends[owners].swapaxes(0, 1), shifts[owners].swapaxes(0, 1), strict=True):
        reach = np.minimum(_BENDING_REACH * bezier.norms(shift), bezier.norms(np.diff(ends, axis=1)[owners, 0]))
        weights = 1 - bezier.norms(curves - end[:, None]) / np.maximum(reach, 1e-9)[:, None]
        moved += weights.clip(0)[..., None] * shift[:, None]
    ends = np.where(landing[..., None], ends + shifts, ends)
    return Seams(Chains(moved, seams.chains.starts).with_ends(ends), seams.records)


def _has_same_source(old: Design, new: Design) -> bool:
    was = old.outline
    return replace(new.outline, frame=was.frame, frame_shape=was.frame_shape, scale=was.scale) == was


def _map_onto(puzzle: Puzzle, design: Design) -> _Mapping:
    from jigsawstudio.pipeline.resolving import ResolvedDesign

    border = ResolvedDesign(design, puzzle.resolved).border
    return _Mapping.between(picture_bounds(puzzle.cut), border.region.bounds)
