"""What counts as material in a drawing."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.readers import areas
from jigsawstudio.readers.areas import Area, polygons_in
from jigsawstudio.readers.drawing import Drawing, read_drawing
from jigsawstudio.readers.shapes import BLEND, DrawnShape, chains_of, corner_and_size
from jigsawstudio.regions.walls import Shape

MOST_MEGABYTES = 32
MOST_CURVES = 250_000
_HAIRLINE = 1 / 2000
_FINENESS = 1 / 200_000
"""Both are shares of the drawing's longer side, so that a file reads the same at every size."""


@dataclass(frozen=True, eq=False)
class Silhouette:
    """In the drawing's mm. `gap` is a break in a contour that was left out because of it."""

    drawing: Drawing
    shape: Shape
    notes: tuple[Note, ...]
    gap: InputError | None


def read_outline(asset: Asset) -> Drawing:
    return read_drawing(asset, MOST_MEGABYTES, MOST_CURVES)


@lru_cache(64)
def load_silhouette(asset: Asset) -> Silhouette:
    return silhouette_of(read_outline(asset))


def silhouette_of(drawing: Drawing) -> Silhouette:
    try:
        return _silhouette(drawing)
    except InputError as error:
        raise InputError(f"cannot use {drawing.name}: {error}", error.place) from None
    except shapely.errors.GEOSException:
        raise InputError(f"cannot use {drawing.name}: its lines are too tangled: unite or simplify them") from None


def _silhouette(drawing: Drawing) -> Silhouette:
    figures, notes = _on_page(drawing), list(drawing.notes)
    if len(figures) < len(drawing.having("cut")):
        notes.append(Note(f"Shapes of {drawing.name} that lie off its page are left out"))
    extent = float(corner_and_size(chains_of(figures))[1].max())
    if extent < 1e-9:
        raise InputError("its lines have no length")
    tolerance, hairline = extent * _FINENESS, extent * _HAIRLINE
    windows = [part for figure in figures for clip in figure.clips for part in clip.shapes]
    areas.refuse_tangles(chains_of(figures + windows), tolerance)

    fills = [
        figure
        for figure in figures
        if drawing.painted and figure.fill and not (figure.fill == BLEND and figure.stroked)
    ]
    solid = {figure for figure in fills if not _alike(figure.fill, drawing.paper)}
    lines = [
        figure
        for figure in figures
        if figure not in solid and (figure.stroked or not figure.fill or not drawing.painted)
    ]
    area = _paint(fills, solid if solid or lines else set(fills), tolerance, hairline)
    strokes, gap = NO_CHAINS, None
    if lines:
        strokes = areas.snap_ends(chains_of(lines), hairline)
        inside = areas.polygonize_lines(strokes, tolerance)
        outlined = areas.apply_clips(inside.area, lines[0], tolerance) if all(f.clips for f in lines) else inside.area
        strays = inside.strays[shapely.length(inside.strays) > 10 * hairline]
        filled, area = area, _combined(area, outlined)
        if (len(strays) and filled.area < area.area / 2) or area.is_empty:
            gap = _gap(strays, area)
        if len(strays):
            notes.append(
                Note(f"Open lines of {drawing.name} are left out; put them on a layer named engrave to keep them")
            )
    if area.area < hairline**2:
        raise gap or InputError("it encloses no area: draw a filled shape or a closed line")
    shape = Shape(polygons_in(area), Chains.joined([chains_of(fills + windows), strokes]).curves, tolerance)
    return Silhouette(drawing, shape, tuple(notes), gap and InputError(f"cannot use {drawing.name}: {gap}", gap.place))


def _on_page(drawing: Drawing) -> list[DrawnShape]:
    """Scraps beside the page are dropped, unless they are all there is."""
    figures = drawing.having("cut")
    if not drawing.page:
        return figures
    boxes = np.array([(*f.chains.boxes[:, :2].min(axis=0), *f.chains.boxes[:, 2:].max(axis=0)) for f in figures])
    shown = (boxes[:, :2] <= drawing.page[2:]).all(axis=1) & (boxes[:, 2:] >= drawing.page[:2]).all(axis=1)
    return [figures[index] for index in np.flatnonzero(shown)] or figures


def _alike(colour: str | None, paper: str) -> bool:
    """Some editors' white is #fefefe."""
    if not colour or BLEND in (colour, paper):
        return False
    return all(abs(a - b) <= 4 for a, b in zip(bytes.fromhex(colour[1:]), bytes.fromhex(paper[1:]), strict=True))


def _paint(fills: list[DrawnShape], solid: set[DrawnShape], tolerance: float, hairline: float) -> Area:
    """Lay the fills on each other. Those that are not solid have the page's colour, and take material away."""
    coats = []
    for adds, run in groupby(fills, solid.__contains__):
        pieces = polygons_in([areas.fill_figure(figure, tolerance) for figure in run])
        if len(pieces) > 1:
            pieces = np.concatenate([pieces, areas.seam_fillers(pieces, hairline)])
        coats.append((pieces[0] if len(pieces) == 1 else shapely.union_all(pieces), adds))
    return _stacked(coats) if coats else shapely.Polygon()


def _stacked(coats: list[tuple[Area, bool]]) -> Area:
    """By halves, since laying thousands of coats one by one takes quadratic time."""
    if len(coats) == 1:
        return coats[0][0] if coats[0][1] else shapely.Polygon()
    lower, upper = coats[: len(coats) // 2], coats[len(coats) // 2 :]
    return (_stacked(lower) - shapely.union_all([coat for coat, adds in upper if not adds])) | _stacked(upper)


def _combined(filled: Area, outlined: Area) -> Area:
    """Lines on a fill only decorate it. Small fills in an outline are its inner contours, large ones its artwork."""
    if filled.is_empty or outlined.is_empty:
        return outlined if filled.is_empty else filled
    fills, outlines = polygons_in(filled), polygons_in(outlined)
    beneath = shapely.union_all(areas.shells_of(fills))
    outlined = shapely.union_all(outlines[shapely.area(outlines - beneath) > 0.001 * shapely.area(outlines)])
    inner = shapely.contains_properly(outlined, fills)
    inner &= shapely.area(fills[inner]).sum() < outlined.area / 4
    return shapely.union_all([outlined.difference(shapely.union_all(fills[inner])), *fills[~inner]])


def _gap(strays: np.ndarray, area: Area) -> InputError | None:
    """The narrowest break in what was plainly meant as a contour."""
    if not len(strays):
        return None
    lines = areas.polylines_of(strays)
    tips = np.stack([lines.points[lines.starts[:-1]], lines.points[lines.starts[1:] - 1]], axis=1)
    lengths = shapely.length(strays)
    broken = bezier.norms(tips[:, 0] - tips[:, 1]) / lengths
    if broken.min() < 0.1:
        return _gap_between(*tips[broken.argmin()])
    outside = ~shapely.covers(area, strays)
    if lengths[outside].sum() <= area.length / 2:
        return None
    ends = shapely.points(np.unique(tips[outside].reshape(-1, 2), axis=0))
    if len(ends) < 2:
        return None
    pairs, distances = shapely.STRtree(ends).query_nearest(ends, exclusive=True, return_distance=True)
    if not area.is_empty and distances.min() > 0.02 * lengths[outside].sum():
        return None
    return _gap_between(*shapely.get_coordinates(ends[pairs[:, distances.argmin()]]))


def _gap_between(start: np.ndarray, end: np.ndarray) -> InputError:
    x, y = ((start + end) / 2).tolist()
    where = f"{x:.1f}, {y:.1f} mm from its top left"
    return InputError(f"a line is open, with a gap of {bezier.norms(end - start):.2f} mm at {where}: close it", (x, y))
