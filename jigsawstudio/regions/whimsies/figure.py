"""A whimsy's figure, apart from its place in the puzzle."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field, replace

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import scale_chains
from jigsawstudio.geometry.caching import unlocked_property
from jigsawstudio.geometry.chains import NO_CHAINS, Chains, Polylines
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.fault import Note
from jigsawstudio.regions.whimsies.cuttable import find_largest_shell, is_cuttable, make_cuttable
from jigsawstudio.storage.figures import StoredFigure, decode_figure, encode_figure

STURDY_SIZE = 18.0
"""In minimum necks. Our own figures are cuttable as drawn from this size, and others keep their looks when mended."""
_SIZE_STEP = 1.06
"""Figures are tried and mended at sizes this far apart, so that a search over sizes mends each only a few times."""
_TRIAL_SIZES = tuple(STURDY_SIZE * _SIZE_STEP**step for step in range(-14, 1))
_SMALLEST_MENDED, _LARGEST_MENDED = 3.0, 150.0
"""In minimum necks. A smaller figure is a mere dot, and mending a larger one would take too many points."""
_SPARE_NECKS = (1.0, 1.04, 1.1, 1.25, 1.45)

# These are shares of the figure's length.
_FLATNESS = 0.0003
_FIT_SPACING, _FIT_TOLERANCE = 0.004, 0.0008
_CRACK_RADIUS, _HAIR_RADIUS = 0.003, 0.0008
EDGE_MARGIN = 0.002
"""A line this near the figure's edge repeats it."""
_MENDED_MARGIN = 0.012
"""A stretch of the drawn edge that mending has buried deeper than this is engraved."""
_SAME_CURVE = 1 / 20
"""Of the margin. Curves whose middles and ends are this near are copies."""


@dataclass(frozen=True, eq=False)
class Motif:
    """A figure one unit long, centred on (0, 0).

    `dropped` counts the separate parts of its drawing that are left out, and `notes` name what else is.
    `sound_from` is a size, in minimum necks, from which it is known to be cuttable as it is.
    `true_size` is its length in mm, if its file gives one in a physical unit.
    """

    loop: Chains
    engravings: Chains
    dropped: int = 0
    notes: tuple[Note, ...] = ()
    sound_from: float | None = None
    true_size: float | None = None
    _mended: dict[int, "Motif"] = field(default_factory=dict, init=False, repr=False)

    @unlocked_property
    def polygon(self) -> shapely.Polygon:
        """Always valid, even where a fitted loop touches itself in a crack, which mending then removes."""
        if self._flat_loop.is_valid:
            return self._flat_loop
        return find_largest_shell(shapely.make_valid(self._flat_loop, method="structure"))

    @unlocked_property
    def _flat_loop(self) -> shapely.Polygon:
        return shapely.Polygon(self.loop.flatten(_FLATNESS)[0]).simplify(_FLATNESS)

    def _is_cuttable(self, necks: float) -> bool:
        return self._flat_loop.is_valid and is_cuttable(self.polygon, 1 / necks)

    @unlocked_property
    def least_necks(self) -> float:
        """The least size, in minimum necks, at which it keeps its looks: as drawn, or else mended at a sturdy size."""
        if self.sound_from:
            return min(self.sound_from, STURDY_SIZE)
        if not self._is_cuttable(_TRIAL_SIZES[-2]):  # as with most icons
            return STURDY_SIZE
        return _TRIAL_SIZES[bisect_left(_TRIAL_SIZES[:-2], True, key=self._is_cuttable)]

    def make_cuttable(self, size: float, neck: float) -> "Motif":
        """The figure as it can be cut `size` long with that minimum neck: itself, if it needs no change."""
        necks = min(max(size / neck, _SMALLEST_MENDED), _LARGEST_MENDED)
        if self.sound_from and necks >= self.sound_from:
            return self
        step = math.floor(math.log(necks / STURDY_SIZE, _SIZE_STEP) + 1e-9)
        if step not in self._mended:
            self._mended[step] = self._mend(STURDY_SIZE * _SIZE_STEP**step)
        return self._mended[step]

    def _mend(self, necks: float) -> "Motif":
        if self._is_cuttable(necks):
            return self
        # Fitting curves moves the edge a little, which can undo a narrow pass, so it is the curves that are tried.
        for spare in _SPARE_NECKS:
            mended = Motif(fit_loop(make_cuttable(self.polygon, spare / necks)), NO_CHAINS)
            if mended._is_cuttable(necks):
                break
        body = mended.polygon
        buried_edge = keep_inside(self.loop, body, max(_MENDED_MARGIN, 0.45 / necks))
        engravings = Chains.concatenate([keep_inside(self.engravings, body, EDGE_MARGIN), buried_edge])
        return replace(self, loop=mended.loop, engravings=engravings, sound_from=necks)

    def to_asset(self, name: str) -> Asset:
        """The figure as a design embeds it."""
        return Asset(name, encode_figure(StoredFigure(self.loop, self.engravings, self.sound_from)))


def read_figure(asset: Asset) -> Motif:
    """The figure that `Motif.to_asset` stored. Use it with `Asset.derive`."""
    loop, engravings, sound_from = decode_figure(asset.name, asset.data)
    return Motif(loop, engravings, sound_from=sound_from)


def make_motif(body: shapely.Polygon, lines: Chains = NO_CHAINS) -> Motif:
    """The figure of a polygon of any size and place, engraved with what lies inside it of `lines`."""
    low, high = np.reshape(body.bounds, (2, 2))
    scale = 1 / (high - low).max()
    shift = -scale * (low + high) / 2
    body = shapely.transform(body, lambda points: scale * points + shift)
    bare = Motif(fit_loop(body), NO_CHAINS)
    return (
        Motif(bare.loop, keep_inside(scale_chains(lines, scale, shift), bare.polygon, _MENDED_MARGIN))
        if len(lines)
        else bare
    )


def fit_loop(body: shapely.Polygon) -> Chains:
    """Smooth curves round a figure of unit length."""
    # The edge doubles back in a crack or on a hair, where a smooth curve would cross itself.
    closed = body.buffer(_CRACK_RADIUS, quad_segs=4)
    opened = find_largest_shell(closed.buffer(-_CRACK_RADIUS - _HAIR_RADIUS).buffer(_HAIR_RADIUS, quad_segs=4))
    ring = shapely.get_coordinates(shapely.orient_polygons(opened).exterior)
    return fit_lines(Polylines.of([ring]).resample(_FIT_SPACING, least=16), _FIT_TOLERANCE, longest=48)


def keep_inside(lines: Chains, body: shapely.Polygon, margin: float) -> Chains:
    """The runs of curves that lie in the body and more than `margin` off its edge, each once."""
    if not len(lines):
        return lines
    curves = lines.curves
    middles = bezier.evaluate(curves, 0.5)
    is_off_edge = shapely.contains_xy(body.buffer(-margin), *middles.T)
    is_inside = shapely.covers(body, Chains.of_single_curves(curves).flatten(margin / 4).linestrings())
    marks = np.hstack([middles, np.sort(curves[:, [0, 3]] @ (1, 0.5), axis=1)])  # lines may cross at their middles
    _, first_copies = np.unique(np.rint(marks / (_SAME_CURVE * margin)), axis=0, return_index=True)
    is_dot = (curves == curves[:, :1]).all(axis=(1, 2))
    curves = curves[is_off_edge & is_inside & ~is_dot & np.isin(np.arange(len(curves)), first_copies)]
    breaks = np.flatnonzero((curves[1:, 0] != curves[:-1, 3]).any(axis=1)) + 1
    return Chains(curves, np.unique([0, *breaks, len(curves)]))
