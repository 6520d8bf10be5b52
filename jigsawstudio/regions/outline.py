"""The outline at its size: a Region that has its parts, holes and frame, but no placed whimsies yet."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from jigsawstudio.geometry import primitives
from jigsawstudio.geometry.affine import scale_chains, translate_chains
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.region import FLATNESS, Region
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.readers import areas
from jigsawstudio.readers.drawing import USUAL_SIDE, guess_unit
from jigsawstudio.readers.shapes import corner_and_size
from jigsawstudio.regions import shapes
from jigsawstudio.regions.frame import frame_around
from jigsawstudio.regions.silhouette import load_silhouette
from jigsawstudio.regions.sizing import Sizing, check_size, size_note
from jigsawstudio.regions.walls import Shape

TEXT_SIDE = 480.0
"""Letters are mostly air, so they start out as long as the common beds allow."""


@dataclass(frozen=True, eq=False)
class Border:
    """`contours` are the inner contours as polygons, by the numbers that `Outline.whimsy_holes` uses."""

    region: Region
    contours: dict[int, shapely.Polygon]


@dataclass(frozen=True, eq=False)
class _Sized:
    loops: Chains
    reason: str
    engravings: Chains = NO_CHAINS
    notes: tuple[Note, ...] = ()
    numbered: np.ndarray | None = None
    """The holes of the source, in reading order, whether or not they are large enough to be kept."""


@lru_cache(8)
def build_border(outline: Outline, sizing: Sizing, min_neck: float) -> Border:
    if 0 < outline.frame < min_neck:
        raise InputError(f"a frame of {outline.frame:g} mm would break: make it at least {min_neck:g} mm, or 0")
    sized = _from_file(outline.file, sizing, min_neck) if outline.file else _built_in(outline, sizing, min_neck)
    loops, size = sized.loops, corner_and_size(sized.loops)[1]
    check_size(size, sized.reason)
    insides = shapely.polygons(loops.flatten(FLATNESS).rings())
    kinds = np.where(loops.swept_areas > 0, SeamKind.OUTLINE, SeamKind.HOLE)
    holes = _numbered(insides, np.flatnonzero(kinds == SeamKind.HOLE), sized.numbered)
    figures = [holes[number] for number in outline.whimsy_holes if number in holes]
    kinds[figures] = SeamKind.WHIMSY
    around, within = shapely.STRtree(insides).query(insides, "contains_properly") if holes else np.empty((2, 0), int)
    engraved = np.isin(np.arange(len(loops)), within[np.isin(around, figures)])

    frame = NO_CHAINS
    if outline.frame:
        outermost = ~np.isin(np.arange(len(loops)), within)
        kinds[outermost] = SeamKind.FRAME
        sharp = not outline.file and outline.shape in ("rectangle", "hexagon")
        frame = frame_around(loops.take(outermost), outline.frame, sharp)
    corner, whole = corner_and_size(frame if len(frame) else loops)
    notes = [size_note(size, sized.reason, whole if len(frame) else None)]
    notes += [n if n.x is None else Note(n.text, float(n.x - corner[0]), float(n.y - corner[1])) for n in sized.notes]
    region = Region(
        Seams.of(translate_chains(loops, -corner), kind=kinds).take(~engraved),
        translate_chains(frame, -corner),
        translate_chains(Chains.joined([sized.engravings, loops.take(engraved)]), -corner),
        tuple(notes),
    )
    insides = shapely.transform(insides, lambda points: points - corner)
    return Border(region, {number: insides[loop] for number, loop in holes.items() if not engraved[loop]})


def _numbered(insides: np.ndarray, holes: np.ndarray, numbered: np.ndarray | None) -> dict[int, int]:
    """The loop of each numbered hole: the one with the nearest box."""
    if numbered is None or not len(numbered):
        return {}
    return {int(np.abs(numbered - insides[hole].bounds).sum(axis=1).argmin()): int(hole) for hole in holes}


def _built_in(outline: Outline, sizing: Sizing, min_neck: float) -> _Sized:
    name = outline.shape
    if name == "text":
        return _from_shape(_letters(outline), sizing, min_neck, TEXT_SIDE, "the usual size for text")
    if name in shapes.STRETCHING:
        size, reason = sizing.stretched()
        loop = primitives.ellipse(*size) if name == "ellipse" else primitives.rectangle(*size, outline.corner_radius)
        return _Sized(Chains.of([loop]), reason)
    loops = Chains.of([shapes.draw_shape(name)])
    own = corner_and_size(loops)[1]
    factor, reason = sizing.factor(own, USUAL_SIDE / own.max(), "the usual size")
    return _Sized(scale_chains(loops, factor), reason)


def _letters(outline: Outline) -> Shape:
    try:
        from jigsawstudio.regions.text import set_text
    except ImportError as error:
        raise InputError(f"a text outline needs Qt's system libraries ({error}): install them") from None
    return set_text(outline.text, outline.font, outline.weight, outline.spacing)


def _from_file(file: Asset, sizing: Sizing, min_neck: float) -> _Sized:
    silhouette = load_silhouette(file)
    if silhouette.gap:
        raise InputError(str(silhouette.gap), silhouette.gap.place)
    drawing, shape = silhouette.drawing, silhouette.shape
    side, why = None, drawing.size_reason
    if drawing.guessed:  # guess again from the material alone, without stray lines and what is painted out
        unit, why = guess_unit(float(shape.size.max()) / drawing.unit)
        if unit != 1:
            side = USUAL_SIDE
        elif drawing.unit != 1:
            side = float(shape.size.max()) / drawing.unit
    return _from_shape(shape, sizing, min_neck, side, why, drawing.engravings, silhouette.notes)


def _from_shape(
    shape: Shape,
    sizing: Sizing,
    min_neck: float,
    usual_side: float | None,
    why: str,
    engravings: Chains = NO_CHAINS,
    notes: tuple[Note, ...] = (),
) -> _Sized:
    """With no `usual_side`, the shape is already at its own size."""

    def scale_for(size: np.ndarray) -> tuple[float, str]:
        return sizing.factor(size, usual_side / size.max() if usual_side else 1.0, why)

    rough, reason = scale_for(shape.size)
    check_size(shape.size * rough, reason)
    holes = shapely.bounds(areas.holes_of(shape.parts)[0]).reshape(-1, 4)
    parts, specks = _without_specks(shape.parts, min_neck / rough)
    if not len(parts):
        raise InputError(f"the outline is nowhere {min_neck:g} mm wide, the minimum neck: make it larger")
    kept = shape.having(parts)
    loops = kept.loops(rough)
    # Only now are the true curves known, and the specks gone, so only now can the size be met exactly.
    scale, reason = scale_for(corner_and_size(loops)[1] / rough)
    if len(specks):
        shrunk = ((shape.size - kept.size) * scale).max() > 0.01
        notes += (_speck_note(specks, scale, min_neck, shrunk),)
    numbered = holes[np.lexsort(holes[:, :2].round(6).T)] * scale
    return _Sized(scale_chains(loops, scale / rough), reason, scale_chains(engravings, scale), notes, numbered)


def _speck_note(specks: np.ndarray, scale: float, neck: float, shrunk: bool) -> Note:
    what, which = ("A speck", "it") if len(specks) == 1 else (f"{len(specks):,} specks", "the largest")
    text = f"{what} narrower than {neck:g} mm {'is' if len(specks) == 1 else 'are'} left out"
    text += ", and the size is that of what remains" if shrunk else ""
    x, y = shapely.get_coordinates(specks[shapely.area(specks).argmax()].point_on_surface())[0] * scale
    return Note(f"{text}; {which} was", x, y)


def _without_specks(parts: np.ndarray, neck: float) -> tuple[np.ndarray, np.ndarray]:
    """The parts that can hold a disc of one neck, with their pinholes filled; and all that was dropped."""
    holes, owner = areas.holes_of(parts)
    # A narrow hole that is long is a slot, and is meant.
    pinhole = (shapely.area(holes) < (2 * neck) ** 2) & (shapely.area(holes) < shapely.length(holes) * neck)
    pinhole[pinhole] = ~_holds_disc(holes[pinhole], neck)
    pinhole |= shapely.area(holes) < shapely.length(holes) * neck / 50
    parts = parts.copy()
    for part in np.unique(owner[pinhole]):
        kept = shapely.get_exterior_ring(holes[(owner == part) & ~pinhole])
        parts[part] = shapely.Polygon(parts[part].exterior, kept.tolist())
    solid = _holds_disc(parts, neck)
    # Rounding leaves dust where shapes are united, which nobody drew and nobody need hear of.
    specks = np.concatenate([parts[~solid], holes[pinhole]])
    return parts[solid], specks[shapely.area(specks) > (neck / 20) ** 2]


def _holds_disc(polygons: np.ndarray, diameter: float) -> np.ndarray:
    sizes, radius = shapely.area(polygons), 0.495 * diameter
    holds = sizes > shapely.length(polygons) * diameter
    unsure = ~holds & (sizes > np.pi * radius**2)
    holds[unsure] = ~shapely.is_empty(shapely.buffer(shapely.simplify(polygons[unsure], radius / 200), -radius))
    return holds
