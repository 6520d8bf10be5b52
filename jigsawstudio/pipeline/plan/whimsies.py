"""Whimsies in a Plan: their inlays, and the walls of those that shape the outline."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import shapely
from msgspec.structs import replace

from jigsawstudio.geometry.arrays import Mask
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import remove_dangling_seams
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.packing import FIRST_WHIMSY_ZONE
from jigsawstudio.model.region import FLATNESS, Region
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.model.settings import Settings, choose
from jigsawstudio.model.whimsy import ALONG_LINES, Whimsy
from jigsawstudio.pipeline.plan.noding import TOUCHING, clip_seams, find_middles, node_ends
from jigsawstudio.pipeline.plan.skeleton import lay_inlay_walls
from jigsawstudio.pipeline.plan.zones import Inlay, Role
from jigsawstudio.regions.whimsies.dividing import count_pieces, divide_along_lines
from jigsawstudio.regions.whimsies.motifs import polygon_of, wall_of
from jigsawstudio.regions.whimsies.room import Room
from jigsawstudio.regions.whimsies.touching import find_bay, flatten_bay
from jigsawstudio.styles.contract import Job, Style
from jigsawstudio.styles.registry import STYLES

_MOST_PATCHED = 16
"""Comings and goings. More are a new packing, which leaves few pieces untouched."""
_ON_WALL = 0.3
"""In mm: more than a figure's polygon strays from its curves."""


def make_whimsy_inlays(whimsies: tuple[Whimsy, ...], pitch: float) -> tuple[Inlay, ...]:
    """The zones of whimsies that have their places. Those that touch come last, so that they give way to the others."""
    in_order = sorted(enumerate(whimsies), key=lambda numbered: numbered[1].touches)
    return tuple(_make_inlay(FIRST_WHIMSY_ZONE + index, whimsy, pitch) for index, whimsy in in_order)


def is_among(whimsy: Whimsy, others: Sequence[Whimsy]) -> bool:
    """Whether one of the others is the same piece in the same place. Locking changes nothing of the cut."""
    return whimsy in others or replace(whimsy, locked=not whimsy.locked) in others


def can_patch(old: Sequence[Whimsy], new: Sequence[Whimsy]) -> bool:
    """Whether new pieces round those that came and went are enough, or the whole cut is better made again."""
    changed = [whimsy for these, those in ((old, new), (new, old)) for whimsy in these if not is_among(whimsy, those)]
    shares_walls = any(whimsy.meets_walls for whimsy in (*old, *new))
    is_local = len(changed) <= _MOST_PATCHED and not any(whimsy.is_divided for whimsy in changed)
    return not changed or (is_local and not shares_walls)


def _make_inlay(zone: int, whimsy: Whimsy, pitch: float) -> Inlay:
    if not whimsy.is_divided:
        return Inlay(zone, wall_of(whimsy), Role.ONE_PIECE, is_whimsy=True)
    style: Style | None = None
    if whimsy.divide == ALONG_LINES:
        fill = partial(_fill_with_seams, divide_along_lines(whimsy).seams)
        style = Style(ALONG_LINES, "Inner lines", "", Settings(), lambda settings, material: 0.0, fill)
    elif whimsy.divide:
        style = STYLES[choose("way to divide a whimsy", whimsy.divide, [ALONG_LINES, *STYLES])]
    piece_size = math.sqrt(polygon_of(whimsy).area / count_pieces(whimsy, pitch))
    return Inlay(zone, wall_of(whimsy), Role.PIECES, is_whimsy=True, style=style, piece_size=piece_size)


def _fill_with_seams(seams: Chains, job: Job) -> Cut:
    """Each seam ends on the region's wall or on the end of another."""
    is_on_wall = shapely.dwithin(job.region.area.boundary, shapely.points(seams.ends), _ON_WALL)
    return remove_dangling_seams(job.region.divided_by(Seams.of(seams), is_on_wall))


def lay_figure_walls(bare: Region, figures: Sequence[Inlay], whimsies: tuple[Whimsy, ...], room: Room) -> Seams:
    """The walls of a bare region, and of the whimsies and holes in it. `whimsies` are the design's."""
    on_edge = [FIRST_WHIMSY_ZONE + index for index, whimsy in enumerate(whimsies) if whimsy.on_edge]
    walls, material = _stand_on_edge(bare, whimsies, room) if on_edge else (bare.walls, bare.area)
    return lay_inlay_walls(walls, material, [figure for figure in figures if figure.id not in on_edge])


def _stand_on_edge(bare: Region, whimsies: tuple[Whimsy, ...], room: Room) -> tuple[Seams, shapely.Geometry]:
    """The walls of a bare region with those of its edge figures, and the material that is left for other whimsies.

    A figure's contour is outline where it stands clear of the material, and a whimsy's wall where it lies in it.
    """
    walls, material = bare.walls, bare.area
    kind = SeamKind.FRAME if len(bare.frame) else SeamKind.OUTLINE
    everywhere = material.envelope.buffer(room.size)
    for whimsy in (whimsy for whimsy in whimsies if whimsy.on_edge):
        bay = find_bay(whimsy, room)
        if bay is not None and len(bay):
            bitten = flatten_bay(bay)
            walls = _cut_walls(walls, Seams.of([bay], kind=kind), bitten, everywhere)
            walls = walls.take(~_are_clear_of(walls, bitten, material))
            material = material.difference(bitten)
        contour = Seams.of([wall_of(whimsy)], kind=SeamKind.WHIMSY)
        figure = shapely.Polygon(contour.chains.flatten(FLATNESS)[0])
        walls = _cut_walls(walls, contour, figure, everywhere)
        is_clear = _are_clear_of(walls, figure, material)
        clear = Seams.of(walls.chains.take(is_clear, backward=np.ones(is_clear.sum(), bool)), kind=kind)
        walls, material = Seams.concatenate(walls.take(~is_clear), clear), material.difference(figure)
    return walls, material


def _are_clear_of(walls: Seams, shape: shapely.Polygon, material: shapely.Geometry) -> Mask:
    """Which walls are parts of the shape's contour that lie off the material."""
    middles = shapely.points(find_middles(walls.chains))
    return shapely.dwithin(shape, middles, TOUCHING) & ~shapely.dwithin(material, middles, TOUCHING)


def _cut_walls(walls: Seams, contour: Seams, inside: shapely.Polygon, everywhere: shapely.Geometry) -> Seams:
    """The walls less what a closed contour encloses, and that contour, divided where they end on it."""
    crossed = shapely.intersects(inside, walls.chains.flatten(FLATNESS).linestrings())
    parts, landing = clip_seams(walls.take(crossed), everywhere.difference(inside), margin=0)
    return Seams.concatenate(walls.take(~crossed), node_ends(contour, parts, landing))
