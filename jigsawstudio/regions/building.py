"""From a Design to the material that a style divides."""

import math
from functools import lru_cache

from msgspec.structs import replace

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.design import Design
from jigsawstudio.model.fault import Note
from jigsawstudio.model.guides import Stroke
from jigsawstudio.model.outline import Whimsy
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.model.settings import choose
from jigsawstudio.pictures.loading import pixel_size
from jigsawstudio.pictures.segmentation.sampling import brushed_area
from jigsawstudio.regions.outline import Border, build_border
from jigsawstudio.regions.shapes import SHAPES, STRETCHING
from jigsawstudio.regions.sizing import Sizing
from jigsawstudio.regions.whimsies.motifs import engravings_of, motif_of, title_of, wall_of
from jigsawstudio.regions.whimsies.placement import Room, place_whimsies


def build_region(design: Design) -> tuple[Region, Design]:
    """The region, and the design with its whimsies' centre and size filled in."""
    border = border_of(design)
    if not design.whimsies:
        return border.region, design
    seed = 0 if all(whimsy.centre for whimsy in design.whimsies) else design.seed  # so the cache outlasts a new seed
    region, whimsies = _with_whimsies(border, room_of(design), tuple(design.whimsies), seed)
    return region, design.but(whimsies=whimsies)


def border_of(design: Design) -> Border:
    outline, size = design.outline, design.size
    if not outline.file:
        outline = replace(outline, shape=choose("outline", outline.shape, SHAPES))
    sizing = Sizing((float(size[0]), float(size[1])) if isinstance(size, tuple | list) else size, outline.scale)
    if not outline.file and outline.shape in STRETCHING:
        whole = design.piece_size if outline.shape == "rectangle" and not design.grid else None
        sizing = Sizing(sizing.size, sizing.scale, _proportions(design), whole)
    return build_border(outline, sizing, design.material.min_neck)


def room_of(design: Design) -> Room:
    border = border_of(design)
    count = math.prod(design.grid) if design.grid else design.pieces
    pitch = design.piece_size if design.piece_size and not design.grid else math.sqrt(border.region.area.area / count)
    return _room(border, design.guides.keep_whole, pitch, design.material.min_neck)


def _proportions(design: Design) -> tuple[float, float] | None:
    if design.picture and not isinstance(design.size, tuple | list):
        return pixel_size(design.picture.file)
    return design.grid if design.size else None


@lru_cache(4)
def _room(border: Border, keep_whole: tuple[Stroke, ...], pitch: float, neck: float) -> Room:
    return Room(border.region.area, brushed_area(keep_whole, border.region.bounds), pitch, neck)


@lru_cache(8)
def _with_whimsies(
    border: Border, room: Room, wanted: tuple[Whimsy, ...], seed: int
) -> tuple[Region, tuple[Whimsy, ...]]:
    whimsies, notes = place_whimsies(wanted, room, seed)
    for whimsy in whimsies:
        title, motif = title_of(whimsy), motif_of(whimsy)
        if motif.dropped:
            notes.append(Note(f"Only the largest part of {title} is used, since a whimsy is one piece"))
        if motif.least_necks and (whimsy.size or 0) < (least := motif.least_necks * room.neck) * 0.93:
            notes.append(
                Note(f"The whimsy {title} may break when under {least:.0f} mm long; it is", *whimsy.centre or ())
            )
    bare = border.region
    walls = Seams.joined(bare.walls, Seams.of([wall_of(whimsy) for whimsy in whimsies], kind=SeamKind.WHIMSY))
    engravings = Chains.joined([bare.engravings, *map(engravings_of, whimsies)])
    return Region(walls, bare.frame, engravings, (*bare.notes, *dict.fromkeys(notes))), whimsies
