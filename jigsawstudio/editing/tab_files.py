"""Tab shapes from the user's files: an SVG path, or a mask in a picture."""

from pathlib import PurePath

import numpy as np
import shapely
from shapely import affinity

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves, Points
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.tab_shape import TabShape
from jigsawstudio.pictures.loading import load_image
from jigsawstudio.pictures.tracing import trace_mask
from jigsawstudio.readers.drawing import read_drawing
from jigsawstudio.styles.tabs.library import shape_from

_MASK_PIXELS = 600
"""Enough for a tab some 10 mm wide to be traced finer than a laser cuts."""

# Lengths on an edge of length 1, chosen to match the proportions of the classic tab.
_HEAD_WIDTH, _HEAD_HEIGHT = 0.32, 0.24
_NECK_WIDTH, _NECK_HEIGHT = 0.13, 0.035
_FILLET = 0.014
_TOLERANCE = 0.002
_WIDEST_NECK = 0.55
"""As a share of the head's width: a narrow head still overhangs its neck."""


def read_tab(asset: Asset, name: str) -> TabShape:
    """An open path is the whole edge, from corner to corner. A filled shape becomes a head on a neck."""
    chain = _read_edge(asset) if PurePath(asset.name).suffix.lower() == ".svg" else _build_edge(_trace_picture(asset))
    if not shapely.linestrings(bezier.flatten(chain, 1e-3 * np.ptp(chain))).is_simple:
        raise InputError(f"the line in {asset.name} crosses itself: a tab is one line that does not")
    return shape_from(name, chain)


def _read_edge(asset: Asset) -> Curves:
    chains = read_drawing(asset).cuts
    chain = chains[int(chains.lengths.argmax())]
    if not bezier.is_closed(chain):
        # Left to right on the page with y up, so that the tab is not mirrored.
        return (chain if chain[0, 0, 0] <= chain[-1, 3, 0] else bezier.reverse(chain)) * (1, -1)
    return _build_edge(shapely.make_valid(shapely.polygons(bezier.flatten(chain, 1e-3 * np.ptp(chain)))))


def _trace_picture(asset: Asset) -> shapely.Geometry:
    """What is opaque; or without transparency, what differs from the top left corner."""
    image = load_image(asset, _MASK_PIXELS)
    if image.mode == "RGBA":
        return trace_mask(np.asarray(image.getchannel("A")) / 255)
    grey = np.asarray(image.convert("L"), float)
    contrast = np.abs(grey - grey[0, 0])
    return trace_mask(contrast / max(contrast.max(), 64))


def _build_edge(area: shapely.Geometry) -> Curves:
    """The edge with the largest shape of `area`, in which y is down, as its tab."""
    shapes = [part for part in shapely.get_parts(area) if part.area]
    if not shapes:
        raise InputError("there is nothing to trace: use a dark shape on a light ground, or on none")
    shape = max(shapes, key=shapely.area)
    left, top, right, bottom = shape.bounds
    shape = shapely.transform(shape, lambda points: (points - (left, bottom)) * (1, -1) / (right - left))
    if not _has_shoulders(shape):
        shape = _add_neck(shape, (bottom - top) / (right - left))
    shape = shape.union(shapely.box(-0.2, -0.2, 1.2, 0))
    # A closing fillets the inner corners, and a smaller opening then rounds the outer ones.
    shape = shape.buffer(_FILLET).buffer(-1.6 * _FILLET).buffer(0.6 * _FILLET)
    line = _trace_top(max(shapely.get_parts(shape), key=shapely.area))
    return fit_lines(Polylines.of([line]).resample(2 * _TOLERANCE), _TOLERANCE, longest=64).curves


def _has_shoulders(shape: shapely.Polygon) -> bool:
    """Whether the shape is a strip of the piece with its tab on it, and not a head alone."""
    height = shape.bounds[3]
    heights = np.linspace(0.01, 0.9, 30) * height
    widths = shapely.length(shapely.intersection(shape, shapely.linestrings([[(0, y), (1, y)] for y in heights])))
    widest_above = np.maximum.accumulate(widths[::-1])[::-1]
    fills_the_base, has_neck = widths[0] > 0.97, (widths < 0.75 * widest_above).any()
    return bool(fills_the_base and has_neck)


def _add_neck(shape: shapely.Polygon, height: float) -> shapely.Geometry:
    scale = min(_HEAD_WIDTH, _HEAD_HEIGHT / height)
    head = affinity.translate(affinity.scale(shape, scale, scale, origin=(0.5, 0)), 0, _NECK_HEIGHT)
    half = min(_NECK_WIDTH, _WIDEST_NECK * scale) / 2
    return head.union(shapely.box(0.5 - half, -0.1, 0.5 + half, head.centroid.y))


def _trace_top(shape: shapely.Polygon) -> Points:
    """The top of the shape, from left to right."""
    inset = 0.03
    cropped = max(shapely.get_parts(shape.intersection(shapely.box(inset, -0.1, 1 - inset, 10))), key=shapely.area)
    ring = shapely.get_coordinates(shapely.orient_polygons(cropped, exterior_cw=True).exterior)[:-1]
    first, last = (np.where(np.isclose(ring[:, 0], x), ring[:, 1], -1).argmax() for x in (inset, 1 - inset))
    return np.roll(ring, -first, axis=0)[: (last - first) % len(ring) + 1]
