"""Figure pieces: the library, and what a drawing gives as one."""

import math
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import apply, scale_chains, transform_chains
from jigsawstudio.geometry.bezier import Curves
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.outline import Whimsy
from jigsawstudio.model.settings import choose
from jigsawstudio.readers import areas
from jigsawstudio.readers.shapes import chains_of, corner_and_size
from jigsawstudio.regions.silhouette import Silhouette, load_silhouette
from jigsawstudio.storage.files import resource

_NOMINAL = 100.0
_NECKS = tuple(8 * 1.08**step for step in range(22))
"""The sizes that a figure is tried at, in minimum necks."""


@dataclass(frozen=True, eq=False)
class Motif:
    """A figure one unit long, centred on (0, 0). `dropped` counts the separate parts of its drawing left out."""

    loop: Chains
    engravings: Chains
    dropped: int = 0

    @cached_property
    def polygon(self) -> shapely.Polygon:
        return shapely.Polygon(self.loop.flatten(0.0003)[0]).simplify(0.0003)

    @cached_property
    def least_necks(self) -> float | None:
        """The least size, in minimum necks, at which it and the fingers between its limbs are sound."""
        around = shapely.box(-1, -1, 1, 1).difference(self.polygon)
        return next((size for size in _NECKS if all(_is_sound(a, 1.08 / size) for a in (self.polygon, around))), None)


def _is_sound(area: shapely.Geometry, neck: float) -> bool:
    core = area.buffer(-neck / 2, quad_segs=4)
    if len(areas.polygons_in(core)) != 1:
        return False
    shapely.prepare(core)
    return bool(shapely.dwithin(core, shapely.points(shapely.get_coordinates(area)), 1.7 * neck).all())


@cache
def library_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in resource("whimsies").glob("*.svg")))


def library_path(name: str) -> Path:
    return resource("whimsies") / f"{name}.svg"


def title_of(whimsy: Whimsy) -> str:
    return whimsy.file.name if whimsy.file else whimsy.name


def motif_of(whimsy: Whimsy) -> Motif:
    return _motif(whimsy.file or _library_file(choose("whimsy", whimsy.name, library_names())))


def pose_of(whimsy: Whimsy) -> np.ndarray:
    """The matrix that takes a motif to its place: mirrored, then turned clockwise on the screen."""
    size, turn, flip = whimsy.size or 1, math.radians(whimsy.angle), -1 if whimsy.mirrored else 1
    cos, sin, (x, y) = size * math.cos(turn), size * math.sin(turn), whimsy.centre or (0, 0)
    return np.array([[flip * cos, -sin, x], [flip * sin, cos, y], [0, 0, 1]])


def polygon_of(whimsy: Whimsy) -> shapely.Polygon:
    return shapely.transform(motif_of(whimsy).polygon, partial(apply, pose_of(whimsy)))


def wall_of(whimsy: Whimsy) -> Curves:
    """The figure's loop in place, with the rest of the puzzle on its left."""
    loop = transform_chains(motif_of(whimsy).loop, pose_of(whimsy)).curves
    return loop if whimsy.mirrored else bezier.reverse(loop)


def engravings_of(whimsy: Whimsy) -> Chains:
    return transform_chains(motif_of(whimsy).engravings, pose_of(whimsy))


@cache
def _library_file(name: str) -> Asset:
    return Asset.read(library_path(name))


@lru_cache(256)
def _motif(asset: Asset) -> Motif:
    silhouette = load_silhouette(asset)
    shape = silhouette.shape
    shells = areas.shells_of(shape.parts)
    body = shells[shapely.area(shells).argmax()]
    within = shapely.covers(body, shape.parts)
    solid = shape.having(np.array([body]))
    scale = _NOMINAL / solid.size.max()
    loops = solid.loops(scale)
    loop = loops.take([loops.swept_areas.argmax()])
    lines = Chains.joined(
        [scale_chains(shape.having(shape.parts[within]).loops(scale), 1 / scale), _details(silhouette)]
    )
    corner, size = corner_and_size(loop)
    shift = -(corner + size / 2) / size.max()
    inner = _inside(lines, body, 0.002 * _NOMINAL / scale)
    return Motif(
        scale_chains(loop, 1 / size.max(), shift), scale_chains(inner, scale / size.max(), shift), int((~within).sum())
    )


def _details(silhouette: Silhouette) -> Chains:
    """The lines that show on the figure: engravings, strokes, and patches of another colour."""
    drawing = silhouette.drawing
    cuts = drawing.having("cut")
    plain = (drawing.paper, next((figure.fill for figure in cuts if figure.fill), None))
    return chains_of([*drawing.having("engrave"), *(f for f in cuts if f.stroked or f.fill not in plain)])


def _inside(lines: Chains, body: shapely.Polygon, margin: float) -> Chains:
    """The runs of curves that lie in the body and off its edge, each once."""
    curves = lines.curves
    middles = bezier.evaluate(curves, 0.5)
    keep = shapely.contains_xy(body.buffer(-margin), *middles.T)
    keep &= shapely.covers(body.buffer(margin), Chains.singly(curves).flatten(margin).linestrings())
    keep &= np.isin(np.arange(len(curves)), np.unique(np.rint(middles / margin * 20), axis=0, return_index=True)[1])
    curves = curves[keep]
    breaks = np.flatnonzero((curves[1:, 0] != curves[:-1, 3]).any(axis=1)) + 1
    return Chains(curves, np.unique([0, *breaks, len(curves)]))
