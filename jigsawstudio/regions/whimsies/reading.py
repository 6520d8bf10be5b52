"""What a drawing gives as a figure."""

from dataclasses import replace

import numpy as np
import shapely

from jigsawstudio.geometry.affine import scale_chains
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.polygons import shells_of
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.readers.drawing import Drawing
from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.shapes import DrawnShape, chains_of, corner_and_size
from jigsawstudio.regions.areas.painting import fill_shape
from jigsawstudio.regions.silhouette import OPEN_LINES, load_silhouette
from jigsawstudio.regions.tracing import CurvedArea
from jigsawstudio.regions.whimsies.cuttable import join_near_parts
from jigsawstudio.regions.whimsies.figure import EDGE_MARGIN, Motif, keep_inside, make_motif

_TRACED_SIZE = 100.0
"""In mm. Tracing drops what is negligible in mm, so a figure is traced at the size of a large whimsy."""
_GLYPH_FLATNESS = 0.0005
"""Of the glyph's length."""


def read_figure_file(asset: Asset) -> Motif:
    """The figure in a user's file. Raises InputError for a bad one. Use it with `Asset.derive`."""
    silhouette = load_silhouette(asset)
    # A figure's lines are engraved, whether open or wide.
    notes = tuple(note for note in silhouette.notes if note.code not in (OPEN_LINES, Omission.WIDE_STROKE.code))
    drawing = silhouette.drawing
    motif = trace_figure(silhouette.material, _find_details(drawing))
    is_in_pixels = "dpi" in drawing.size_reason  # clip art is drawn at any size, and means none
    return replace(motif, notes=notes, true_size=None if drawing.guessed or is_in_pixels else motif.true_size)


def fill_glyph(contours: Chains) -> Motif:
    """The figure of a font's glyph: its parts joined, and its inner contours engraved."""
    area = fill_shape(DrawnShape(contours), _GLYPH_FLATNESS * corner_and_size(contours)[1].max())
    if area.is_empty:
        raise InputError("the glyph has no area: choose another")
    return make_motif(join_near_parts(area), contours)


def trace_figure(material: CurvedArea, details: Chains = NO_CHAINS) -> Motif:
    """The largest part and those near it, as one piece. Holes, inner parts and `details` are engraved.

    A figure that is one part already keeps the very curves that it was drawn with.
    """
    body = join_near_parts(shapely.multipolygons(material.parts))
    is_in_body = shapely.intersects(body, shapely.point_on_surface(material.parts))
    kept = material.with_parts(material.parts[is_in_body])
    scale = _TRACED_SIZE / kept.size.max()
    lines = Chains.concatenate([scale_chains(kept.trace_loops(scale), 1 / scale), details])
    dropped = int((~is_in_body).sum())
    shells = shells_of(kept.parts)
    largest = shells[shapely.area(shells).argmax()]
    if not shapely.covers(largest, kept.parts).all():
        return replace(make_motif(body, lines), dropped=dropped, true_size=float(kept.size.max()))

    loops = material.with_parts(np.array([largest])).trace_loops(scale)
    loop = loops.take([loops.swept_areas.argmax()])
    engravings = keep_inside(lines, largest, EDGE_MARGIN * _TRACED_SIZE / scale)
    corner, size = corner_and_size(loop)
    shift = -(corner + size / 2) / size.max()
    loop, engravings = scale_chains(loop, 1 / size.max(), shift), scale_chains(engravings, scale / size.max(), shift)
    return Motif(loop, engravings, dropped, true_size=float(size.max() / scale))


def _find_details(drawing: Drawing) -> Chains:
    """The lines that show on the figure: engravings, strokes, and the edges of fills of another colour."""
    cuts = drawing.having("cut")
    plain_fills = (drawing.paper, next((shape.fill for shape in cuts if shape.fill), None))
    details = (shape for shape in cuts if shape.stroked or shape.fill not in plain_fills)
    return chains_of([*drawing.having("engrave"), *details])
