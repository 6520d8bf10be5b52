"""Between whimsies and the packer: which figures each may become and how large, and where they have ended up."""

import cmath
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, islice

import numpy as np
import shapely
from msgspec.structs import replace

from jigsawstudio.geometry.arrays import Floats
from jigsawstudio.geometry.bezier import as_complex
from jigsawstudio.geometry.kernel import map_in_parallel
from jigsawstudio.model.packing import Packing
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.regions.whimsies.library.entry import Entry, Source
from jigsawstudio.regions.whimsies.motifs import drawn_motif_of
from jigsawstudio.regions.whimsies.packing.fields import sample_shapes
from jigsawstudio.regions.whimsies.packing.moves import Choices, Slots
from jigsawstudio.regions.whimsies.packing.nesting import Task, nest_figures
from jigsawstudio.regions.whimsies.packing.themes import list_theme
from jigsawstudio.regions.whimsies.room import LEAST_GAP, Room

_GAP_MARGIN = 1.17
"""The packer aims this much over the least gap, since its fields and points only approximate the contours."""
_RIM_NECKS = 0.4
"""A mosaic keeps this much farther from the edge, where the pieces are long and have figures on one side only."""
_EASY_PITCHES, _EASY_NECKS = 0.33, 2.5
"""Figures that are this far apart when merely spread, by both measures, stay upright and are not exchanged."""
_UPRIGHT = math.radians(20)
_LARGEST = 2.0
"""No figure grows past this many times the usual area."""
_LONGEST = 0.8
"""Of the side of a square with the material's area."""
_SPARE_FROM = 0.25
"""From this cover, figures may be exchanged for others of their theme. Reading those is not worth it for a sprinkle."""
_MOST_SPARE = 200
_BATCH = 32
_JAMMED = 0.8
"""The most of an area that figures fill, each at its least size and with half a gap round it."""

Watcher = Callable[[Sequence[Whimsy], float], None]
"""Called between steps with the whimsies as they stand, and the share of the work done. May raise `Cancelled`."""


def draw_from_theme(theme: str, count: int, present: Sequence[Whimsy], room: Room, seed: int) -> list[Whimsy]:
    """`count` whimsies without places, or fewer if so many could not possibly fit.

    None repeats another, or one that is `present`, while the theme has unused ones.
    """
    uses = Counter(whimsy.name for whimsy in present)
    offered = list_theme(theme, seed, count + sum(whimsy.theme == theme for whimsy in present))
    rarest_first = sorted(offered, key=lambda entry: uses[entry.name])
    drawn = _draw_figures(islice(cycle(rarest_first), count), room, seed)
    return _take_possible((replace(whimsy, theme=theme, neck=room.neck) for whimsy in drawn), room, room.area.area)


def _draw_figures(entries: Iterator[Entry], room: Room, seed: int) -> Iterator[Whimsy]:
    """A figure that is new takes a while to read and to try, so a few at a time are shared among the cores."""

    def draw(entry: Entry) -> Whimsy:
        whimsy = entry.whimsy(seed)
        room.least_size(drawn_motif_of(whimsy))  # the figure remembers it
        return whimsy

    while batch := list(islice(entries, _BATCH)):
        yield from map_in_parallel(draw, batch)


def pack_whimsies(
    loose: Sequence[Whimsy],
    fixed: Sequence[Whimsy],
    obstacles: Sequence[shapely.Geometry],
    room: Room,
    packing: Packing,
    wanted_area: float | None,
    seed: int,
    watch: Watcher,
) -> list[Whimsy | None]:
    """Each loose whimsy with its size and place, or None if there is no room for it.

    They keep off the `obstacles`, which include the `fixed` whimsies. Together they have `wanted_area` if they can, or
    with None their usual sizes. One that has a size, an angle or is mirrored stays so.
    """
    area = room.area.buffer(-_RIM_NECKS * room.neck, quad_segs=2) if packing.cover > _SPARE_FROM else room.area
    area = area.difference(shapely.union_all(obstacles)) if len(obstacles) else area
    if area.is_empty:
        return [None] * len(loose)
    gap = _GAP_MARGIN * LEAST_GAP * room.neck
    count = len(loose) + len(fixed)
    sizes = _choose_sizes(loose, room, count, wanted_area)
    figure_areas = np.array([drawn_motif_of(whimsy).polygon.area for whimsy in loose]) * sizes**2
    is_dense = figure_areas.sum() > _SPARE_FROM * area.area
    figures = _list_figures(loose, fixed, seed, is_dense)
    kept = len(_take_possible(loose, room, area.area))
    if not kept:
        return [None] * len(loose)

    motifs = [drawn_motif_of(whimsy) for whimsy in figures]
    library = sample_shapes([motif.polygon for motif in motifs])
    least_sizes = np.array([room.least_size(motif) for motif in motifs])
    most_sizes = np.sqrt(_LARGEST * figure_areas.mean() / library.areas) / library.radii
    most_sizes = np.maximum(np.minimum(most_sizes, _LONGEST * room.size), least_sizes)

    shape_of = {_identify(whimsy): shape for shape, whimsy in reversed(list(enumerate(figures)))}
    shapes = np.array([shape_of[_identify(whimsy)] for whimsy in loose[:kept]])
    # A group is a whimsy less whatever the packer may choose, so that those of one theme share theirs.
    wishes = [Whimsy(theme=whimsy.theme) if _is_exchangeable(whimsy) else whimsy for whimsy in loose[:kept]]
    group_of = {wish: group for group, wish in enumerate(dict.fromkeys(wishes))}
    groups = np.array([group_of[wish] for wish in wishes])
    allowed = np.zeros((len(group_of), len(figures)), bool)
    allowed[groups, shapes] = True
    for shape, whimsy in enumerate(figures):
        if (group := group_of.get(Whimsy(theme=whimsy.theme))) is not None:
            allowed[group, shape] = True
    own_sizes = np.array([wish.size or np.nan for wish in group_of])[:, None]
    choices = Choices(
        allowed,
        least_radii=np.where(np.isnan(own_sizes), least_sizes, own_sizes) * library.radii,
        most_radii=np.where(np.isnan(own_sizes), most_sizes, own_sizes) * library.radii,
        angles=np.radians([wish.angle for wish in group_of]),
        leeways=np.array([_find_leeway(wish, packing) for wish in group_of]),
        flips=np.array([-1.0 if wish.mirrored else 0.0 if _may_mirror(wish) else 1.0 for wish in group_of]),
    )

    def read(slots: Slots) -> list[Whimsy | None]:
        placed: list[Whimsy | None] = [None] * len(loose)
        for slot in np.flatnonzero(slots.present).tolist():
            shape, (x, y, angle, radius, flip) = slots.shapes[slot], slots.poses[slot].tolist()
            size, centroid = radius / library.radii[shape], library.centroids[shape]
            centre = complex(x, y) - cmath.rect(size, angle) * complex(flip * centroid.real, centroid.imag)
            placed[slot] = replace(
                loose[slot],
                name=figures[shape].name,
                figure=figures[shape].figure,
                centre=(round(centre.real, 2), round(centre.imag, 2)),
                size=loose[slot].size or math.ceil(100 * size - 1e-6) / 100,
                angle=loose[slot].angle or round(math.degrees(math.remainder(angle, math.tau)), 1),
                mirrored=flip < 0,
            )
        return placed

    task = Task(
        area,
        library,
        choices,
        groups,
        shapes,
        radii=sizes[:kept] * library.radii[shapes],
        wanted_area=max(wanted_area or figure_areas[:kept].sum(), 1.0),
        taken=as_complex(np.reshape([whimsy.centre for whimsy in fixed], (-1, 2)).astype(float)),
        least_gap=gap,
        easy_gap=max(_EASY_PITCHES * min(room.pitch, room.size / 6), _EASY_NECKS * room.neck),
        seed=seed,
    )
    return read(nest_figures(task, lambda slots, done: watch(list(filter(None, read(slots))), done)))


def _identify(whimsy: Whimsy) -> object:
    return whimsy.name, whimsy.file, whimsy.figure


def _is_exchangeable(whimsy: Whimsy) -> bool:
    return whimsy.theme is not None and not (whimsy.size or whimsy.angle or whimsy.mirrored or whimsy.is_divided)


def _find_leeway(whimsy: Whimsy, packing: Packing) -> float:
    if whimsy.angle or whimsy.text or whimsy.is_divided:
        return 0.0
    return _UPRIGHT if packing.upright else math.pi


def _may_mirror(whimsy: Whimsy) -> bool:
    """A user's own drawing may be a logo or have lettering."""
    return not (whimsy.text or whimsy.file)


def _list_figures(loose: Sequence[Whimsy], fixed: Sequence[Whimsy], seed: int, with_spares: bool) -> list[Whimsy]:
    """The different figures of the loose whimsies, then the unused ones of their themes."""
    figures = {_identify(whimsy): whimsy for whimsy in loose}
    used = {whimsy.name for whimsy in (*loose, *fixed)}
    themes = Counter(whimsy.theme or "" for whimsy in loose if with_spares and _is_exchangeable(whimsy))
    for theme in themes:
        # A generated figure takes too long to draw for the small chance that it is chosen.
        entries = (entry for entry in list_theme(theme, seed, 1) if entry.source is not Source.GENERATED)
        for spare in [entry.whimsy() for entry in entries if entry.name not in used][:_MOST_SPARE]:
            figures[_identify(spare)] = replace(spare, theme=theme)
            used.add(spare.name)
    return list(figures.values())


def _choose_sizes(loose: Sequence[Whimsy], room: Room, count: int, wanted_area: float | None) -> Floats:
    """The usual sizes; or, as far as their limits allow, those that give equal areas which add up to `wanted_area`."""
    motifs = [drawn_motif_of(whimsy) for whimsy in loose]
    pairs = list(zip(loose, motifs, strict=True))
    if wanted_area is None:
        return np.array([whimsy.size or room.usual_size(motif, count) for whimsy, motif in pairs])
    unit_areas = np.array([motif.polygon.area for motif in motifs])
    least = np.array([whimsy.size or room.least_size(motif) for whimsy, motif in pairs])
    most = np.maximum([whimsy.size or _LONGEST * room.size for whimsy in loose], least)
    low, high = 0.0, room.size**2
    for _ in range(30):  # bisection on the area of one figure
        middle = (low + high) / 2
        is_enough = unit_areas @ np.clip(np.sqrt(middle / unit_areas), least, most) ** 2 >= wanted_area
        low, high = (low, middle) if is_enough else (middle, high)
    return np.clip(np.sqrt(high / unit_areas), least, most)


def _take_possible(whimsies: Iterable[Whimsy], room: Room, area: float) -> list[Whimsy]:
    """As many of the first whimsies as are worth trying in an area. This keeps the refusal of far too many quick."""
    gap, needed, possible = _GAP_MARGIN * LEAST_GAP * room.neck, 0.0, []
    for whimsy in whimsies:
        motif = drawn_motif_of(whimsy)
        size = whimsy.size or room.least_size(motif)
        needed += motif.polygon.area * size**2 + motif.polygon.length * size * gap / 2
        if needed > _JAMMED * area:
            break
        possible.append(whimsy)
    return possible
