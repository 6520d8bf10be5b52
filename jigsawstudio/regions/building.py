"""From a Design to the material that a style divides. Nothing is cached here: see `pipeline.resolving`."""

import math
from collections.abc import Iterator

import numpy as np
import shapely
from msgspec.structs import replace

from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.splitting import OUTSIDE, divide_among
from jigsawstudio.model.design import Design
from jigsawstudio.model.fault import Note
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.packing import NO_PACKING, Packing
from jigsawstudio.model.region import FLATNESS, Region
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.model.settings import choose
from jigsawstudio.model.whimsy import ALONG_LINES, Whimsy
from jigsawstudio.pictures.loading import pixel_size
from jigsawstudio.regions.edges.shaping import add_piece_scale
from jigsawstudio.regions.outline import Border, build_border
from jigsawstudio.regions.shapes import SHAPES, STRETCHING
from jigsawstudio.regions.sizing import Sizing
from jigsawstudio.regions.whimsies.dividing import divide_along_lines
from jigsawstudio.regions.whimsies.motifs import drawn_motif_of, engravings_of, polygon_of, title_of, wall_of
from jigsawstudio.regions.whimsies.placement import place_whimsies
from jigsawstudio.regions.whimsies.room import Room

_BREAKING_SHARE = 0.93
"""Of a figure's least sound size, which is found only to within a few per cent."""


def border_of(design: Design) -> Border:
    return build_border(*find_outline(design), design.material.min_neck)


def make_room(border: Border, taken: shapely.Geometry, pitch: float, neck: float) -> Room:
    return Room(border.region.area, taken, pitch, neck, has_frame=len(border.region.frame) > 0)


def find_outline(design: Design) -> tuple[Outline, Sizing]:
    """All of a design, besides the minimum neck, that its border depends on."""
    outline, sizing = _find_plain_outline(design)
    return outline, add_piece_scale(sizing, design)


def _find_plain_outline(design: Design) -> tuple[Outline, Sizing]:
    outline, size = design.outline, design.size
    if isinstance(size, tuple | list):
        size = float(size[0]), float(size[1])
    if outline.file:
        return outline, Sizing(size, outline.scale)
    outline = replace(outline, shape=choose("outline", outline.shape, SHAPES))
    if outline.shape not in STRETCHING:
        return outline, Sizing(size, outline.scale)
    whole_pieces = design.piece_size if outline.shape == "rectangle" and not design.grid else None
    return outline, Sizing(size, outline.scale, _find_proportions(design), whole_pieces)


def find_pitch(design: Design, border: Border) -> float:
    """The side of the average piece, were there no whimsies."""
    if design.piece_size and not design.grid:
        return design.piece_size
    return math.sqrt(border.region.area.area / (design.stated_count))


def add_whimsies(
    border: Border,
    room: Room,
    wanted: tuple[Whimsy, ...],
    seed: int,
    pins: Chains = NO_CHAINS,
    packing: Packing = NO_PACKING,
) -> tuple[Region, tuple[Whimsy, ...]]:
    """The border's region less the whimsies, and the whimsies with their places. New ones prefer to keep off `pins`."""
    whimsies, notes = place_whimsies(wanted, packing, room, seed, pins)
    notes += [note for whimsy in whimsies for note in _note_figure(whimsy, room.neck)]
    bare = border.region
    # A region's walls may not meet, so a figure that meets another wall is left to the Plan.
    apart = [whimsy for whimsy in whimsies if not whimsy.meets_walls]
    walls = Seams.concatenate(bare.walls, Seams.of([wall_of(whimsy) for whimsy in apart], kind=SeamKind.WHIMSY))
    engravings = Chains.concatenate([bare.engravings, *_list_engravings(whimsies, bare.area)])
    return Region(walls, bare.frame, engravings, (*bare.notes, *dict.fromkeys(notes))), whimsies


def _list_engravings(whimsies: tuple[Whimsy, ...], material: shapely.Geometry) -> Iterator[Chains]:
    """The inner lines of each figure. One that gives way to others or to the edge loses those of the part it gives."""
    for index, whimsy in enumerate(whimsies):
        lines = divide_along_lines(whimsy)[1] if whimsy.divide == ALONG_LINES else engravings_of(whimsy)
        if whimsy.touches and not whimsy.on_edge and len(lines):
            prior = [other for rank, other in enumerate(whimsies) if rank < index or not other.touches]
            room = material.difference(shapely.union_all([polygon_of(other) for other in prior]))
            parts, polygons = divide_among(lines, np.array([room]), FLATNESS)
            lines = parts.take(polygons != OUTSIDE)
        yield lines


def _find_proportions(design: Design) -> tuple[float, float] | None:
    if design.picture and not isinstance(design.size, tuple | list):
        return pixel_size(design.picture.file)
    return design.grid if design.size else None


def _note_figure(whimsy: Whimsy, neck: float) -> list[Note]:
    title, motif = title_of(whimsy), drawn_motif_of(whimsy)
    notes = list(motif.notes)
    if motif.dropped:
        notes.append(
            Note(f"Only the largest part of {title} is used, since a whimsy is one piece", code="dropped parts")
        )
    least = motif.least_necks * neck
    if (whimsy.size or 0) < _BREAKING_SHARE * least:
        text = f"The whimsy {title} is thickened, as it could break under {least:.0f} mm long; it is"
        x, y = whimsy.centre or (None, None)
        notes.append(Note(text, x, y, "thickened"))
    return notes
