"""Making a figure cuttable: thin limbs are thickened, narrow gaps widened or closed, and near parts joined.

Narrow places are found on the chordal axis. In a Delaunay triangulation of points along the figure's edge, an edge
shorter than a neck is a chord across a limb or a gap. It is mended unless all that lies beyond it is a short tip.
A longer chord is mended too if so much lies beyond it that the limb, or the neighbour's finger in the gap, would snap.
"""

from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Floats, IndexPairs, Mask, Points
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.discs import find_core
from jigsawstudio.geometry.polygons import fill_between, polygons_in, shells_of
from jigsawstudio.model.limits import LEVER_NECKS, Limits

_NECK_MARGIN = 1.09
"""A figure is tried with a neck this much wider, since the checks measure it on other points."""
_MENDED_WIDTH = 1.16
"""In necks. More than the margin, so that a mended place still passes when curves are fitted to it."""
_LONGEST_TIP = 1.7
"""In necks: how far a tip that is thinner than a neck may reach from the centre of a disc that fits."""
_KEPT_TIP = 1.45
"""In necks: how much of a tip that was too long stays as it was drawn."""
_THIN = 1.14
"""In necks. A shorter chord is mended."""
_TAPER_LENGTH = 2.2
"""In necks. This near its tip, a thickened limb tapers to it, so that no shoulder shows."""
_SHOULDER = 0.78
"""Of the mended width. A limb that was wider than this shows none, and keeps its blunt end."""
_POINT_WIDTH = 0.3
"""Of the mended width: the end of such a taper."""
_SWELLING = 1.1
"""A limb that gets this much wider again is no tip."""
_PINCH, _PINCH_SWELLING = 0.55, 0.04
"""In necks. A chord this short is a pinch if there is one that much longer on both sides of it."""
_HAIRLINE = 0.4
"""Of the mended width. A narrower gap is closed, and a wider one is widened, which keeps two legs apart."""
_PLYWOOD = Limits(neck=1.0, kerf=0.1, thickness=1.5)
"""In necks. Strength is judged in these proportions, since a material's neck already stands for how strong it is.
In a sheet that is thinner for its neck, a figure may still get a note on a weak arm."""
_FORCE_MARGIN, _MENDED_FORCE = 1.06, 1.25
"""Shares of the least breaking force: what a figure is tried with, and what a mended place bears."""
_STOUT = 1.55
"""In necks. A limb this wide is left as it was drawn, however long it is."""
_SAMPLES_PER_WIDTH, _DISC_SIDES = 5, 24
_WIDENING_ROUNDS, _CLOSING_ROUNDS = 3, 4

# These are shares of the figure's length.
_STENCIL_GAP = 0.07
"""Parts this near are one shape with a line across it, and the gap is filled."""
_NEAR = 0.14
"""Parts this near are joined by a bridge."""
_BRIDGE_WIDTH = 0.02
"""Thickening later makes it as wide as the material needs."""


def is_cuttable(figure: shapely.Polygon, neck: float) -> bool:
    """Whether the figure, and its neighbours' fingers between its limbs, have no thin neck, spike or weak arm."""
    surround = shapely.box(*figure.bounds).buffer(3 * neck, join_style="mitre")
    if not (_is_sound(figure, _NECK_MARGIN * neck) and _is_sound(surround.difference(figure), _NECK_MARGIN * neck)):
        return False
    chords = _find_chords(figure, _MENDED_WIDTH * neck)
    if len(_find_weak_chords(chords, neck, _FORCE_MARGIN)[1]):
        return False
    is_inside = shapely.contains_xy(figure, *chords.middles.T)
    return not any(_find_pinches(chords.take(side), neck).any() for side in (is_inside, ~is_inside))


def make_cuttable(figure: shapely.Polygon, neck: float) -> shapely.Polygon:
    """The figure, changed only where it or a gap in it is narrower than `neck`. The result has no holes."""
    width = _MENDED_WIDTH * neck
    for attempt in range(_WIDENING_ROUNDS + _CLOSING_ROUNDS):
        if is_cuttable(figure, neck * (1.02 if attempt else 1)):
            return figure
        figure = _thicken_limbs(figure, width)
        figure = _mend_gaps(figure, width, may_widen=attempt < _WIDENING_ROUNDS)
        figure = _strengthen_arms(figure, neck)
    # What is still unsound is too small for its details: give up the narrow gaps altogether.
    figure = _thicken_limbs(figure, width)
    return figure if is_cuttable(figure, neck) else find_largest_shell(figure.buffer(0.8 * width).buffer(-0.6 * width))


def join_near_parts(area: shapely.Geometry) -> shapely.Polygon:
    """The largest part of `area` with those that lie near it, or near one so joined, as one polygon without holes."""
    parts = polygons_in(shapely.union_all(shells_of(polygons_in(area))))
    waiting = sorted(parts, key=lambda part: -part.area)
    left, top, right, bottom = area.bounds
    length = max(right - left, bottom - top)
    body = waiting.pop(0)
    while waiting:
        distances = shapely.distance(body, waiting)
        if distances.min() > _NEAR * length:
            break
        part = waiting.pop(int(distances.argmin()))
        joined = shapely.union_all([body, part, *fill_between(body, part, _STENCIL_GAP * length)])
        if len(polygons_in(joined)) > 1:
            joined = joined.union(shapely.shortest_line(body, part).buffer(_BRIDGE_WIDTH * length / 2))
        body = find_largest_shell(joined)
    return body


def _is_sound(area: shapely.Geometry, neck: float) -> bool:
    core = find_core(area, neck)
    if len(polygons_in(core)) != 1:
        return False
    shapely.prepare(core)
    corners, reach = shapely.get_coordinates(area), _LONGEST_TIP * neck
    may_be_far = _measure_distances(corners, shapely.get_coordinates(core)).min(axis=1) > reach
    return bool(shapely.dwithin(core, shapely.points(corners[may_be_far]), reach).all())


class _Chords(NamedTuple):
    """Chord `c` joins the points `ends[c]` of `ring`, the lower index first."""

    ring: Points
    ends: IndexPairs

    @property
    def middles(self) -> Points:
        return self.ring[self.ends].mean(axis=1)

    @property
    def lengths(self) -> Floats:
        return bezier.norms(self.ring[self.ends[:, 0]] - self.ring[self.ends[:, 1]])

    @property
    def spanned_points(self) -> Mask:
        """For each chord, which points of the ring lie from its first end to its last."""
        index = np.arange(len(self.ring))
        return (self.ends[:, :1] <= index) & (index <= self.ends[:, 1:])

    def take(self, which: Mask) -> "_Chords":
        return _Chords(self.ring, self.ends[which])


def _find_chords(figure: shapely.Polygon, width: float) -> _Chords:
    from scipy.spatial import Delaunay

    edge = Polylines.of([shapely.get_coordinates(figure.exterior)])
    ring = edge.resample(width / _SAMPLES_PER_WIDTH, least=16).points[:-1]
    triangles = np.sort(Delaunay(ring).simplices, axis=1).astype(np.int64)
    pairs = triangles[:, [0, 1, 1, 2, 0, 2]].reshape(-1, 2)
    first, last = np.divmod(np.unique(pairs[:, 0] * len(ring) + pairs[:, 1]), len(ring))
    is_across = (last - first > 2) & (last - first < len(ring) - 2)
    return _Chords(ring, np.stack([first, last], axis=1)[is_across])


def _measure_distances(points: Points, others: Points) -> Floats:
    from scipy.spatial.distance import cdist

    return cdist(points, others)


def _find_pinches(chords: _Chords, neck: float) -> Mask:
    """Which of the chords, all of limbs or all of gaps, have a scrap hanging on them that is too small for a disc."""
    lengths = chords.lengths
    is_pinch = lengths < _PINCH * neck
    is_between = chords.take(is_pinch).spanned_points
    is_longer = lengths > lengths[is_pinch, None] + _PINCH_SWELLING * neck
    first, last = chords.ends.T
    swells = [(side[:, first] & side[:, last] & is_longer).any(axis=1) for side in (is_between, ~is_between)]
    is_pinch[is_pinch] = swells[0] & swells[1]
    return is_pinch


def _find_weak_chords(chords: _Chords, neck: float, force_share: float) -> tuple[Points, Floats]:
    """The middles of the chords, of limbs and gaps alike, that carry too long a lever, and the widths that would do."""
    chords = chords.take(chords.lengths < _STOUT * neck)
    is_between = chords.spanned_points
    distances = _measure_distances(chords.middles, chords.ring) / neck
    levers = np.minimum((distances * is_between).max(axis=1), (distances * ~is_between).max(axis=1))
    widths = neck * _PLYWOOD.find_least_width(levers, force_share * _PLYWOOD.breaking_force)
    is_weak = (levers > LEVER_NECKS) & (chords.lengths < widths)
    return chords.middles[is_weak], np.minimum(widths[is_weak], _SWELLING * _STOUT * neck)


def _strengthen_arms(figure: shapely.Polygon, neck: float) -> shapely.Polygon:
    chords = _find_chords(figure, _MENDED_WIDTH * neck)
    if not len(_find_weak_chords(chords, neck, _NECK_MARGIN * _FORCE_MARGIN)[1]):
        return figure
    middles, widths = _find_weak_chords(chords, neck, _MENDED_FORCE)
    discs = shapely.buffer(shapely.points(middles), widths / 2, quad_segs=_DISC_SIDES // 4)
    is_limb = shapely.contains_xy(figure, *middles.T)
    widened = figure.difference(shapely.union_all(discs[~is_limb]))
    if len(polygons_in(widened)) == 1:  # else widening would cut a limb off
        figure = widened
    return _blend(shapely.union_all([figure, *discs[is_limb]]), _MENDED_WIDTH * neck)


def _find_narrow_chords(figure: shapely.Polygon, width: float, inside: bool) -> tuple[_Chords, Points]:
    """The pinches, and the chords under `width` that have, on both sides, a wider place or more than a short tip.

    Also gives, for each, the point that it should taper to: the end of a tip that is near, or else its own middle.
    """
    chords = _find_chords(figure, width)
    chords = chords.take(shapely.contains_xy(figure, *chords.middles.T) == inside)
    neck = width / _MENDED_WIDTH
    is_narrow = chords.lengths < _THIN * neck
    narrow, wide = chords.take(is_narrow), chords.take(chords.lengths > neck)
    is_between = narrow.spanned_points
    distances = _measure_distances(narrow.middles, chords.ring)
    is_wider = wide.lengths > _SWELLING * narrow.lengths[:, None]

    is_needed, tips = np.ones(len(narrow.ends), bool), narrow.middles
    for side in (is_between, ~is_between):
        only_tapers = ~(side[:, wide.ends[:, 0]] & side[:, wide.ends[:, 1]] & is_wider).any(axis=1)
        reach, furthest = (side * distances).max(axis=1), (side * distances).argmax(axis=1)
        is_needed &= ~only_tapers | (reach > _KEPT_TIP * neck)
        is_near_tip = only_tapers & (reach < _TAPER_LENGTH * neck) & (narrow.lengths < _SHOULDER * width)
        tips = np.where(is_near_tip[:, None], chords.ring[furthest], tips)
    is_needed |= _find_pinches(chords, neck)[is_narrow]
    return narrow.take(is_needed), tips[is_needed]


def _thicken_limbs(figure: shapely.Polygon, width: float) -> shapely.Polygon:
    chords, tips = _find_narrow_chords(figure, width, inside=True)
    if not len(tips):
        return figure
    return _blend(figure.union(_draw_discs(chords.middles, tips, width)), width)


def _mend_gaps(figure: shapely.Polygon, width: float, may_widen: bool) -> shapely.Polygon:
    chords, tips = _find_narrow_chords(figure, width, inside=False)
    if not len(tips):
        return figure
    is_widened = (chords.lengths > _HAIRLINE * width) & may_widen
    closed = chords.take(~is_widened)
    plugs = shapely.buffer(shapely.linestrings(closed.ring[closed.ends]), width / _SAMPLES_PER_WIDTH, quad_segs=3)
    mended = find_largest_shell(shapely.union_all([figure, *plugs]))
    is_widened &= ~shapely.contains_xy(mended, *chords.middles.T)
    tips = np.where(shapely.contains_xy(mended.buffer(-width / 20), *tips.T)[:, None], chords.middles, tips)
    widened = mended.difference(_draw_discs(chords.middles[is_widened], tips[is_widened], width))
    if (shapely.area(polygons_in(widened)) > width**2 / 8).sum() == 1:  # else widening would cut a limb off
        mended = widened
    return _blend(mended, width)


def _draw_discs(centres: Points, tips: Points, diameter: float) -> shapely.Geometry:
    """The union of discs, each drawn out to its tip like a drop."""
    circle = bezier.as_pairs(np.exp(2j * np.pi * np.arange(_DISC_SIDES) / _DISC_SIDES)) / 2
    discs, points = centres[:, None] + diameter * circle, tips[:, None] + _POINT_WIDTH * diameter * circle[::3]
    return shapely.union_all(shapely.convex_hull(shapely.linestrings(np.concatenate([discs, points], axis=1))))


def _blend(area: shapely.Geometry, width: float) -> shapely.Polygon:
    """Smooth away the scallops that a row of discs leaves, by a binomial filter along the edge."""
    edge = Polylines.of([shapely.get_coordinates(find_largest_shell(area).exterior)])
    ring = edge.resample(width / 9, least=16).points[:-1]
    ring = (np.roll(ring, 1, axis=0) + 2 * ring + np.roll(ring, -1, axis=0)) / 4
    return find_largest_shell(shapely.Polygon(ring).simplify(width / 300).buffer(0))


def find_largest_shell(area: shapely.Geometry) -> shapely.Polygon:
    """The largest part, with its holes filled."""
    shells = shells_of(polygons_in(area))
    return shells[shapely.area(shells).argmax()]
