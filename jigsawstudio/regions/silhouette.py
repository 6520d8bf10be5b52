"""What counts as material in a drawing."""

from dataclasses import dataclass

import numpy as np
import shapely

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.polygons import polygons_in, shells_of
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.readers.drawing import Drawing, read_drawing
from jigsawstudio.readers.shapes import BLEND, OPAQUE, DrawnShape, are_alike, chains_of, clip_shapes_of, corner_and_size
from jigsawstudio.regions.areas.enclosing import enclose
from jigsawstudio.regions.areas.gaps import find_break
from jigsawstudio.regions.areas.painting import Area, Painter
from jigsawstudio.regions.areas.tangles import refuse_tangles
from jigsawstudio.regions.tracing import CurvedArea

MOST_MEGABYTES = 32
MOST_CURVES = 250_000
OPEN_LINES = "open_lines"
"""The code of the note that open lines are left out."""

# These are shares of the drawing's longer side, so that a file reads the same at every size.
_FLATNESS = 1 / 200_000
_HAIRLINE = 1 / 2000
"""Narrower gaps are closed."""
_STUB = 1 / 200
"""A shorter open line is an overshoot, and is not worth a note."""

_OFF_THE_FILL = 0.001
"""The share of a closed line's area that must lie beside the fills for it to be more than their decoration."""
_MOST_HOLES = 1 / 4
"""Fills inside a closed line are its holes if they cover less than this share of it, and else its artwork."""


@dataclass(frozen=True, eq=False)
class Silhouette:
    """The material of a drawing, in the drawing's mm. `gap` is a break in a contour that was left out because of it."""

    drawing: Drawing
    material: CurvedArea
    notes: tuple[Note, ...]
    gap: InputError | None


def read_outline(asset: Asset) -> Drawing:
    """The drawing in an outline or whimsy file, whose limits are lower than those of a cut file."""
    return read_drawing(asset, MOST_MEGABYTES, MOST_CURVES)


def load_silhouette(asset: Asset) -> Silhouette:
    """The material of an outline or whimsy file. The file is read once, however often this is asked."""
    return asset.derive(_read_silhouette)


def _read_silhouette(asset: Asset) -> Silhouette:
    return find_silhouette(read_outline(asset))


def find_silhouette(drawing: Drawing) -> Silhouette:
    """What the drawing paints or encloses, with notes on what is left out. Raises InputError if that is nothing."""
    try:
        return _find_silhouette(drawing)
    except InputError as error:
        raise _name_file(drawing, error) from None
    except shapely.errors.GEOSException:
        raise _name_file(drawing, InputError("its lines are too tangled: unite or simplify them")) from None


def _name_file(drawing: Drawing, error: InputError) -> InputError:
    return InputError(f"cannot use {drawing.name}: {error}", error.place)


def _find_silhouette(drawing: Drawing) -> Silhouette:
    shapes, notes = _shapes_on_page(drawing), [*drawing.notes, *_note_skipped_layers(drawing)]
    if len(shapes) < len(drawing.having("cut")):
        notes.append(Note(f"Shapes of {drawing.name} that lie off its page are left out", code="off page"))
    extent = float(corner_and_size(chains_of(shapes))[1].max())
    if extent < 1e-9:
        raise InputError("its lines have no length")
    painter = Painter(_FLATNESS * extent, _HAIRLINE * extent)
    clip_shapes = clip_shapes_of(shapes)
    refuse_tangles(chains_of(shapes + clip_shapes), painter.tolerance)

    fills, solid, lines = _sort_shapes(shapes, drawing)
    area = filled = painter.paint(fills, solid.__contains__)
    sources, gap = [chains_of(fills + clip_shapes)], None
    if lines:
        # One shape of a DXF may be many entities, so there a loop's shape says nothing.
        enclosure = enclose(lines, painter, find_enclaves=drawing.painted)
        area = _combine(filled, enclosure.area)
        sources.append(enclosure.chains)
        open_lines = enclosure.open_lines[shapely.length(enclosure.open_lines) > _STUB * extent]
        if area.is_empty or filled.area < area.area / 2:
            gap = find_break(open_lines, area)
        if len(open_lines):
            text = f"Open lines of {drawing.name} are left out; put them on a layer named engrave to keep them"
            notes.append(Note(text, code=OPEN_LINES))
    if area.area < painter.hairline**2:
        raise gap or InputError("it encloses no area: draw a filled shape or a closed line")
    if drawing.page and not shapely.box(*drawing.page).buffer(_STUB * extent).covers(area.envelope):
        notes.append(
            Note(f"What reaches past the page of {drawing.name} is kept, though a viewer hides it", code="past page")
        )
    material = CurvedArea(polygons_in(area), Chains.concatenate(sources).curves, painter.tolerance)
    return Silhouette(drawing, material, tuple(notes), gap and _name_file(drawing, gap))


def _note_skipped_layers(drawing: Drawing) -> list[Note]:
    roles = sorted({shape.role for shape in drawing.shapes} - {"cut", "engrave"})
    return [
        Note(
            f"In {drawing.name}, a layer, group or shape named as a {role} is left out: rename it to keep it",
            code="skipped layer",
        )
        for role in roles
    ]


def _shapes_on_page(drawing: Drawing) -> list[DrawnShape]:
    """The shapes to cut. Scraps beside the page are dropped, unless they are all there is."""
    shapes = drawing.having("cut")
    if not drawing.page:
        return shapes
    top_lefts = np.array([shape.chains.curves.min(axis=(0, 1)) for shape in shapes])
    bottom_rights = np.array([shape.chains.curves.max(axis=(0, 1)) for shape in shapes])
    on_page = ((top_lefts <= drawing.page[2:]) & (bottom_rights >= drawing.page[:2])).all(axis=1)
    return [shapes[index] for index in np.flatnonzero(on_page)] or shapes


def _sort_shapes(
    shapes: list[DrawnShape], drawing: Drawing
) -> tuple[list[DrawnShape], set[DrawnShape], list[DrawnShape]]:
    """The fills in order; those of them that are solid, and not the page's colour; and what counts as lines."""
    if not drawing.painted:
        return [], set(), shapes
    fills = [shape for shape in shapes if shape.fill and not (shape.fill == BLEND and shape.stroked)]
    solid = {shape for shape in fills if not are_alike(shape.fill, drawing.paper)}
    lines = [shape for shape in shapes if shape not in solid and shape.stroked]
    if not solid and not lines:  # white art on no background
        solid = set(fills)
    # A highlight, which is the page's colour but lets the art show through, makes no hole.
    return [shape for shape in fills if shape in solid or shape.fill_opacity >= OPAQUE], solid, lines


def _combine(filled: Area, outlined: Area) -> Area:
    """Lines on a fill only decorate it. Small fills in an outline are its inner contours, large ones its artwork."""
    if filled.is_empty or outlined.is_empty:
        return outlined if filled.is_empty else filled
    fills, outlines = polygons_in(filled), polygons_in(outlined)
    beside_fills = shapely.area(outlines - shapely.union_all(shells_of(fills)))
    outlined = shapely.union_all(outlines[beside_fills > _OFF_THE_FILL * shapely.area(outlines)])
    is_hole = shapely.contains_properly(outlined, fills)
    is_hole &= shapely.area(fills[is_hole]).sum() < _MOST_HOLES * outlined.area
    return shapely.union_all([outlined.difference(shapely.union_all(fills[is_hole])), *fills[~is_hole]])
