"""The user's own lines as the parts of a Plan: seams, single pieces, holes and areas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves, Floats, Mask, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.lines import Line
from jigsawstudio.model.material import Material
from jigsawstudio.model.region import FLATNESS
from jigsawstudio.model.settings import change_settings
from jigsawstudio.pipeline.plan.noding import are_on_lines, find_middles
from jigsawstudio.pipeline.plan.zones import MAIN_ZONE, DrawnLine, Inlay, Role, sort_by_priority
from jigsawstudio.styles.registry import style_named

_ROLES = {"piece": Role.ONE_PIECE, "hole": Role.HOLE, "area": Role.PIECES}
_PITCH_MARGIN = 1.1
"""An area whose style needs larger pieces than the puzzle has gets this many times the least that it needs."""
_ON_CONTOUR = 1.0
"""In mm: a corner of a piece this near to an area's contour may belong to either side."""
_TAB_DRIFT = 1.0
"""In mm: how far tab bases and repair may move the ends and the middle of a seam off the line that it follows."""
_HAIRLINE = 0.1
"""In mm: material that is narrower than this does not survive the cut, so no piece may depend on it."""
_LONGEST_HAIRLINE = 1.0
"""In mm. Two walls that meet with a longer hairline between them would be cut as one line, twice."""
_MOST_ENLARGEMENTS = 3
_SHORTEST_CURVE = 1e-6
_MOST_HALVINGS = 4


@dataclass(frozen=True, eq=False)
class DrawnLines:
    """`inlays` has the larger first, so that of two areas the smaller has what they share.

    `material` is what the lines were drawn on.
    """

    seams: tuple[DrawnLine, ...]
    inlays: tuple[Inlay, ...]
    material: shapely.Geometry

    @cached_property
    def chains(self) -> Chains:
        """Every line that is to be an inner seam."""
        return Chains.of([line.chain for line in self._inner_lines])

    @cached_property
    def exact_chains(self) -> Chains:
        return Chains.of([line.chain for line in self._inner_lines if not line.takes_tabs])

    @cached_property
    def _inner_lines(self) -> list[DrawnLine]:
        return [*self.seams, *(DrawnLine(i.contour, i.takes_tabs) for i in self.inlays if not i.is_wall)]

    @cached_property
    def undivided_area(self) -> shapely.Geometry:
        """The holes and the single pieces."""
        return shapely.union_all([inlay.polygon for inlay in self.inlays if inlay.role is not Role.PIECES])

    @cached_property
    def reserved(self) -> tuple[float, int]:
        """The area and the pieces that go to holes, single pieces and areas with a piece size of their own."""
        area, count, covered = 0.0, 0, shapely.Polygon()
        for inlay in sort_by_priority(self.inlays):
            own = inlay.polygon.intersection(self.material).difference(covered).area
            covered = covered.union(inlay.polygon)
            if own and (inlay.piece_size or inlay.role is not Role.PIECES):
                area += own
                count += max(1, round(own / inlay.piece_size**2)) if inlay.piece_size else inlay.role is Role.ONE_PIECE
        return area, count

    def apply_piece_sizes(self, points: Points, usual_areas: Floats) -> Floats:
        """The piece area wanted at each point, given the usual one. On an area's contour it is the smaller of two."""
        areas = usual_areas.copy()
        for inlay in self.inlays:
            if inlay.role is Role.PIECES:
                own = np.full(len(points), inlay.piece_size**2) if inlay.piece_size else usual_areas
                on_contour = shapely.dwithin(inlay.polygon.exterior, shapely.points(points), _ON_CONTOUR)
                inside = shapely.contains_xy(inlay.polygon, *points.T)
                areas = np.where(on_contour, np.minimum(areas, own), np.where(inside, own, areas))
        return areas

    def find_seams(self, cut: Cut) -> Mask:
        """Which inner seams of a cut follow one of the lines, with a tab or without."""
        along = cut.seams.inner
        along[along] = are_on_lines(cut.chains.ends[along], self.chains, _TAB_DRIFT).all(axis=1)
        seams = cut.seams.take(along)
        middles = np.where(seams.has_base[:, None], bezier.evaluate(seams.bases, 0.5), find_middles(seams.chains))
        along[along] = are_on_lines(middles, self.chains, _TAB_DRIFT)
        return along

    def find_exact_seams(self, cut: Cut) -> Mask:
        """Which inner seams of a cut lie on a line that has no tabs."""
        along = cut.seams.inner
        along[along] = are_on_lines(find_middles(cut.chains)[along], self.exact_chains)
        along[along] = are_on_lines(cut.chains.ends[along], self.exact_chains).all(axis=1)
        return along


def resolve_lines(lines: Sequence[Line], area: shapely.Geometry, pitch: float, material: Material) -> DrawnLines:
    """The lines on a puzzle that covers `area`. Line `i` makes the zone `MAIN_ZONE + 1 + i`.

    Raises `InputError` for a loop that crosses itself or takes the whole puzzle.
    """
    seams, inlays = [], []
    for number, line in enumerate(lines, 1):
        chain = line.chain
        chain = chain[np.ptp(chain, axis=1).max(axis=1) > _SHORTEST_CURVE]
        if not len(chain):
            continue
        chain[1:, 0], chain[0, 0], chain[-1, 3] = chain[:-1, 3], line.points[0], line.points[-1]
        if line.role == "seam":
            seams += [DrawnLine(part, line.tabs) for part in _divide_at_crossings(chain)]
        else:
            inlays.append(_make_inlay(line, number, chain, area, pitch, material))
    inlays = [inlay for inlay in inlays if inlay.polygon.intersects(area)]
    return DrawnLines(tuple(seams), tuple(sorted(inlays, key=lambda inlay: -inlay.polygon.area)), area)


def _make_inlay(
    line: Line, number: int, chain: Curves, area: shapely.Geometry, pitch: float, material: Material
) -> Inlay:
    place = line.points[0]
    if len(bezier.flatten(chain, FLATNESS)) < 4 or not _is_simple(chain):
        raise InputError(
            f"line {number} crosses itself, so it has no one inside: make it a seam, or untangle it", place
        )
    role = _ROLES[line.role]
    if role is not Role.PIECES:
        is_figure = role is Role.ONE_PIECE and not line.tabs
        inlay = Inlay(MAIN_ZONE + number, chain, role, is_whimsy=is_figure, takes_tabs=line.tabs)
        if inlay.polygon.buffer(material.min_neck).contains(area):
            raise InputError(f"line {number} takes the whole puzzle as one {line.role}: make it smaller", place)
        return _break_hairlines(inlay, area) if inlay.is_wall else inlay
    if not line.style:
        return Inlay(MAIN_ZONE + number, chain, role, takes_tabs=line.tabs, piece_size=line.piece_size or None)
    style = style_named(line.style)
    settings = change_settings(style.defaults, line.settings)
    least = style.least_pitch(settings, material)
    piece_size = line.piece_size or (_PITCH_MARGIN * least if pitch < _PITCH_MARGIN * least else None)
    return Inlay(MAIN_ZONE + number, chain, role, False, line.tabs, style, settings, piece_size)


def _break_hairlines(inlay: Inlay, area: shapely.Geometry) -> Inlay:
    """A loop that only grazes the edge of the material is enlarged a little, until it crosses that edge."""
    if not shapely.dwithin(inlay.polygon.exterior, area.boundary, _HAIRLINE):
        return inlay
    own_hairlines = _count_hairlines(area)
    centre = np.array(inlay.polygon.centroid.coords[0])
    step = 2 * _HAIRLINE / shapely.minimum_bounding_radius(inlay.polygon)
    for steps in range(_MOST_ENLARGEMENTS + 1):
        enlarged = replace(inlay, contour=inlay.contour + steps * step * (inlay.contour - centre))
        if _count_hairlines(area.difference(enlarged.polygon)) <= own_hairlines:
            return enlarged
    return inlay


def _count_hairlines(area: shapely.Geometry) -> int:
    """Erosion breaks a hairline, which parts a ring in two or joins two rings, or else takes a long tip away."""
    eroded = area.buffer(-_HAIRLINE / 2)
    rings, eroded_rings = (len(shapely.get_rings(shapely.get_parts(each))) for each in (area, eroded))
    tips = shapely.get_parts(area.difference(eroded.buffer(_HAIRLINE)))
    return abs(eroded_rings - rings) + int((shapely.length(tips) > 2 * _LONGEST_HAIRLINE).sum())


def _is_simple(chain: Curves) -> bool:
    return bool(shapely.is_simple(shapely.linestrings(bezier.flatten(chain, FLATNESS))))


def _divide_at_crossings(chain: Curves, halvings: int = 0) -> Iterator[Curves]:
    """The chain in consecutive parts, none of which crosses itself. They are laid in turn, like separate lines."""
    if _is_simple(chain):
        yield chain
    elif len(chain) > 1:
        yield from _divide_at_crossings(chain[: len(chain) // 2], halvings)
        yield from _divide_at_crossings(chain[len(chain) // 2 :], halvings)
    elif halvings < _MOST_HALVINGS:
        halves = np.concatenate([bezier.between(chain, 0, 0.5), bezier.between(chain, 0.5, 1)])
        yield from _divide_at_crossings(halves, halvings + 1)
