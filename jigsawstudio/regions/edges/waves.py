"""Carving waves or scallops into an outline.

Each loop is sampled evenly and moved inward along its normals, by a profile whose crests stay on the outline. Corners
anchor the phase, with a crest on a convex one and a trough in a concave one, and a whole number of waves lies between.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arrays import Curves, Floats, Indices, Mask, Points
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.geometry.polygons import polygons_in
from jigsawstudio.model.region import FLATNESS, Region
from jigsawstudio.model.seams import Seams
from jigsawstudio.regions.edges.profiles import Profile
from jigsawstudio.regions.edges.rounding import round_points

_STEPS = 64
"""Samples in a wavelength."""
_LEAST_WAVES = 6
"""A shorter loop stays as it is drawn."""
_LEAST_WAVES_ACROSS = 4
"""In the side of a square of the outline's area, however few the pieces."""
_SHORTEST_NECKS = 4
"""The least wavelength, in minimum necks."""
_CORNER_TURN = np.radians(32)
_CORNER_SPAN = 0.22
"""In wavelengths: the deviation of the window within which a corner makes its turn."""
_CORNER_GAP = 0.75
"""In wavelengths. Of two nearer corners, the sharper is the anchor."""
_NORMAL_BLUR, _FINAL_BLUR = 0.06, 0.018
"""In wavelengths. The first evens out a rough outline's normals, and the second takes the point off each notch."""
_LIMB_NECKS, _LIMB_SHARE = 3, 0.22
"""A limb keeps so many necks of its width, and each side may take this share of the rest."""
_FIT_TOLERANCE = 0.002
"""In wavelengths."""
_STRENGTHS = (1, 0.6, 0.3)
"""Where the loops would touch, the whole edge is tried again with shallower waves and tighter corners."""


def choose_wavelength(profile: Profile, area: float, pitch: float, neck: float) -> float:
    """In mm, for pieces of this pitch in an outline of this area."""
    return max(min(profile.wavelength * pitch, np.sqrt(area) / _LEAST_WAVES_ACROSS), _SHORTEST_NECKS * neck)


def carve_loops(loops: Chains, exact: Mask, profile: Profile, wavelength: float, neck: float) -> Chains:
    """The loops in their order, with the profile carved into all but the `exact` and the very short ones.

    The loops have the material on their left. The new ones lie in that material, and neither cross nor touch.
    If there is no room for that, `loops` itself comes back.
    """
    carved = np.flatnonzero(~exact & (loops.lengths >= _LEAST_WAVES * wavelength)).tolist()
    if not len(carved):
        return loops
    area = Region(Seams.of(loops)).area
    rings = loops.flatten(FLATNESS).rings()
    untouched = shapely.multilinestrings(np.delete(rings, carved)) if len(carved) < len(loops) else shapely.Point()
    for strength in _STRENGTHS:
        rounded = round_points(area, strength * profile.corner_radius * wavelength, untouched)
        shapely.prepare(rounded)
        rounded_rings = shapely.get_rings(shapely.orient_polygons(polygons_in(rounded)))
        carver = _Carver(rounded, profile, wavelength, strength * profile.depth * wavelength, neck)
        result = loops.replace_chains(
            {loop: carver.carve(_find_same_ring(rings[loop], rounded_rings)) for loop in carved}
        )
        if shapely.multilinestrings(result.flatten(FLATNESS).linestrings()).is_simple:
            return result
    return loops


def _find_same_ring(ring: shapely.LinearRing, candidates: np.ndarray) -> shapely.LinearRing:
    probes = shapely.line_interpolate_point(ring, np.linspace(0, 1, 7, endpoint=False), normalized=True)
    return candidates[shapely.distance(candidates[:, None], probes).sum(axis=1).argmin()]


def _blur(values: Floats, wavelengths: float) -> Floats:
    """A Gaussian filter round a loop."""
    from scipy.ndimage import gaussian_filter1d

    return gaussian_filter1d(values, wavelengths * _STEPS, axis=0, mode="wrap")


@dataclass(frozen=True, eq=False)
class _Carver:
    area: shapely.Geometry
    profile: Profile
    wavelength: float
    depth: float
    neck: float

    def carve(self, ring: shapely.LinearRing) -> Curves:
        points = self._sample(shapely.get_coordinates(ring))
        smooth = _blur(points, _NORMAL_BLUR)
        inward = bezier.to_left(bezier.units(np.roll(smooth, -1, axis=0) - np.roll(smooth, 1, axis=0)))
        phases = self._find_phases(points)
        depths = self._limit_depths(points, inward) * (1 - self.profile.unevenness * (1 + _wander(phases, "depth")))
        moved = _blur(points + inward * (depths * self.profile.recess(phases))[:, None], _FINAL_BLUR)
        return self._fit(moved, ring.is_ccw)

    def _sample(self, corners: Points) -> Points:
        return Polylines.of([corners]).resample(self.wavelength / _STEPS, least=_STEPS).points[:-1]

    def _find_phases(self, points: Points) -> Floats:
        """The phase at each point. It grows by a whole number round the loop."""
        steps = bezier.as_complex(np.roll(points, -1, axis=0) - points)
        turns = np.angle(steps / np.roll(steps, 1))
        # Length is measured along the centres of the crests' arcs, so the phase stands still round a corner.
        bends = _blur(turns, _FINAL_BLUR) * self.profile.corner_radius * _STEPS
        advances = np.clip(1 - bends, 0.02, 1) * np.abs(steps) / self.wavelength
        along = np.cumsum(advances) - advances / 2
        advances *= 1 + self.profile.unevenness * _wander(along, "length")
        along, total = np.cumsum(advances) - advances / 2, advances.sum()

        corner_turns = _blur(turns, _CORNER_SPAN) * _CORNER_SPAN * _STEPS * np.sqrt(2 * np.pi)
        anchors = _find_corners(corner_turns, along, total)
        if not len(anchors):
            # An even count from the top middle leaves a symmetric outline symmetric.
            top_middle = (points[:, 0].min() + points[:, 0].max()) / 2, points[:, 1].min()
            start = along[bezier.norms(points - top_middle).argmin()]
            return (along - start) / total * 2 * max(round(total / 2), 1)
        places = np.append(along[anchors], along[anchors[0]] + total)
        fractions = np.where(corner_turns[np.append(anchors, anchors[0])] > 0, 0, 0.5)
        halves = np.abs(np.diff(fractions))
        counts = np.maximum(np.rint(np.diff(places) - halves), halves == 0) + halves
        anchored = fractions[0] + np.concatenate([[0], np.cumsum(counts)])
        return np.interp(np.where(along < places[0], along + total, along), places, anchored)

    def _limit_depths(self, points: Points, inward: Points) -> Floats:
        """The depth of the waves at each point: less where the material behind it is narrow."""
        from scipy.ndimage import minimum_filter1d

        depths = np.linspace(0, self.depth, 12)
        widths = _LIMB_NECKS * self.neck + depths / _LIMB_SHARE
        widths = np.concatenate([np.arange(1, _LIMB_NECKS) * self.neck, widths])
        probes = points[:, None] + inward[:, None] * widths[:, None]
        reached = np.cumprod(shapely.contains_xy(self.area, probes[..., 0], probes[..., 1]), axis=1).sum(axis=1)
        allowed = depths[np.maximum(reached - _LIMB_NECKS, 0)]
        return _blur(minimum_filter1d(allowed, _STEPS // 3, mode="wrap"), 0.08)

    def _fit(self, points: Points, is_part: bool) -> Curves:
        """Curves through the moved points, less the small loops that they make behind a sharp corner."""
        pieces = polygons_in(shapely.make_valid(shapely.Polygon(points), method="structure"))
        ring = shapely.orient_polygons(pieces[shapely.area(pieces).argmax()], exterior_cw=not is_part).exterior
        line = Polylines.of([shapely.get_coordinates(ring)]).resample(self.wavelength / _STEPS, least=_STEPS)
        return fit_lines(line, _FIT_TOLERANCE * self.wavelength, longest=_STEPS // 2).curves


def _find_corners(corner_turns: Floats, along: Floats, total: float) -> Indices:
    """The points, in order, at which the loop turns most sharply, no two within `_CORNER_GAP`."""
    sharpness = np.abs(corner_turns)
    is_peak = (sharpness > _CORNER_TURN) & (sharpness >= np.roll(sharpness, 1)) & (sharpness > np.roll(sharpness, -1))
    corners: list[int] = []
    for peak in sorted(np.flatnonzero(is_peak).tolist(), key=lambda point: -sharpness[point]):
        gaps = np.abs(along[corners] - along[peak])
        if (np.minimum(gaps, total - gaps) >= _CORNER_GAP).all():
            corners.append(peak)
    return np.array(sorted(corners), np.int64)


def _wander(phases: Floats, purpose: str) -> Floats:
    """Smooth noise from -1 to 1, with a new value for each wave. It has no seed, so a new seed keeps the outline."""
    whole = np.floor(phases).astype(np.int64)
    before, after = rng.signed(0, purpose, whole), rng.signed(0, purpose, whole + 1)
    return _blur(before + (after - before) * (phases - whole), 0.15)
