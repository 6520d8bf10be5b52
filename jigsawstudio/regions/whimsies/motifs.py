"""Figure pieces: the library, and what a drawing gives as one."""

import math
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import apply, scale_chains, transform_chains
from jigsawstudio.geometry.arrays import Curves
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.discs import find_core
from jigsawstudio.geometry.polygons import polygons_in, shells_of
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.fault import Note
from jigsawstudio.model.outline import Whimsy
from jigsawstudio.model.settings import choose
from jigsawstudio.readers.drawing import Drawing
from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.shapes import chains_of, corner_and_size
from jigsawstudio.regions.silhouette import OPEN_LINES, load_silhouette
from jigsawstudio.storage.files import resource

_TRACED_SIZE = 100.0
"""In mm. Tracing drops what is negligible in mm, so a figure is traced at the size of a large whimsy."""
_TRIAL_SIZES = tuple(8 * 1.08**step for step in range(22))
"""The sizes that a figure is tried at, in minimum necks."""
_NECK_MARGIN = 1.09
"""A figure is tried with a neck this much wider, since the checks measure it on other points."""
_LONGEST_TIP = 1.7
"""In necks: how far a tip that is thinner than a neck may reach from the centre of a disc that fits."""
# These are shares of the figure's length.
_FLATNESS = 0.0003
_EDGE_MARGIN = 0.002
"""A line this near the figure's edge repeats it."""
_SAME_CURVE = 1 / 20
"""Of that margin. Curves whose middles are this near are copies."""


@dataclass(frozen=True, eq=False)
class Motif:
    """A figure one unit long, centred on (0, 0).

    `dropped` counts the separate parts of its drawing that are left out, and `notes` name what else is.
    """

    loop: Chains
    engravings: Chains
    dropped: int = 0
    notes: tuple[Note, ...] = ()

    @cached_property
    def polygon(self) -> shapely.Polygon:
        return shapely.Polygon(self.loop.flatten(_FLATNESS)[0]).simplify(_FLATNESS)

    @cached_property
    def least_necks(self) -> float | None:
        """The least size, in minimum necks, at which it and the fingers between its limbs are sound."""
        neighbours = shapely.box(-1, -1, 1, 1).difference(self.polygon)
        for size in _TRIAL_SIZES:
            if _is_sound(self.polygon, _NECK_MARGIN / size) and _is_sound(neighbours, _NECK_MARGIN / size):
                return size
        return None


def _is_sound(area: shapely.Geometry, neck: float) -> bool:
    core = find_core(area, neck)
    if len(polygons_in(core)) != 1:
        return False
    shapely.prepare(core)
    return bool(shapely.dwithin(core, shapely.points(shapely.get_coordinates(area)), _LONGEST_TIP * neck).all())


@cache
def library_names() -> tuple[str, ...]:
    """The figures that come with the studio, in alphabetical order."""
    return tuple(sorted(path.stem for path in resource("whimsies").glob("*.svg")))


def library_path(name: str) -> Path:
    return resource("whimsies") / f"{name}.svg"


def title_of(whimsy: Whimsy) -> str:
    """What messages call the whimsy."""
    return whimsy.file.name if whimsy.file else whimsy.name


def motif_of(whimsy: Whimsy) -> Motif:
    """The whimsy's figure, read once for each file. Raises InputError for an unknown name or a bad file."""
    file = whimsy.file or _library_file(choose("whimsy", whimsy.name, library_names()))
    return file.derive(_read_motif)


def pose_of(whimsy: Whimsy) -> np.ndarray:
    """The matrix that takes a motif to its place: mirrored, then turned clockwise on the screen."""
    size, turn, flip = whimsy.size or 1, math.radians(whimsy.angle), -1 if whimsy.mirrored else 1
    cos, sin, (x, y) = size * math.cos(turn), size * math.sin(turn), whimsy.centre or (0, 0)
    return np.array([[flip * cos, -sin, x], [flip * sin, cos, y], [0, 0, 1]])


def polygon_of(whimsy: Whimsy) -> shapely.Polygon:
    """The figure in place, a little simplified."""
    return shapely.transform(motif_of(whimsy).polygon, partial(apply, pose_of(whimsy)))


def wall_of(whimsy: Whimsy) -> Curves:
    """The figure's loop in place, with the rest of the puzzle on its left."""
    loop = transform_chains(motif_of(whimsy).loop, pose_of(whimsy)).curves
    return loop if whimsy.mirrored else bezier.reverse(loop)


def engravings_of(whimsy: Whimsy) -> Chains:
    """The figure's inner lines in place."""
    return transform_chains(motif_of(whimsy).engravings, pose_of(whimsy))


@cache
def _library_file(name: str) -> Asset:
    return Asset.read(library_path(name))


def _read_motif(asset: Asset) -> Motif:
    silhouette = load_silhouette(asset)
    material = silhouette.material
    shells = shells_of(material.parts)
    body = shells[shapely.area(shells).argmax()]
    is_in_body = shapely.covers(body, material.parts)
    solid = material.with_parts(np.array([body]))
    scale = _TRACED_SIZE / solid.size.max()
    loops = solid.trace_loops(scale)
    loop = loops.take([loops.swept_areas.argmax()])

    contours = scale_chains(material.with_parts(material.parts[is_in_body]).trace_loops(scale), 1 / scale)
    lines = Chains.joined([contours, _find_details(silhouette.drawing)])
    engravings = _keep_inside(lines, body, _EDGE_MARGIN * _TRACED_SIZE / scale)

    corner, size = corner_and_size(loop)
    shift = -(corner + size / 2) / size.max()
    return Motif(
        scale_chains(loop, 1 / size.max(), shift),
        scale_chains(engravings, scale / size.max(), shift),
        dropped=int((~is_in_body).sum()),
        # A figure's lines are engraved, whether open or wide.
        notes=tuple(note for note in silhouette.notes if note.code not in (OPEN_LINES, Omission.WIDE_STROKE.code)),
    )


def _find_details(drawing: Drawing) -> Chains:
    """The lines that show on the figure: engravings, strokes, and the edges of fills of another colour."""
    cuts = drawing.having("cut")
    plain_fills = (drawing.paper, next((shape.fill for shape in cuts if shape.fill), None))
    details = (shape for shape in cuts if shape.stroked or shape.fill not in plain_fills)
    return chains_of([*drawing.having("engrave"), *details])


def _keep_inside(lines: Chains, body: shapely.Polygon, margin: float) -> Chains:
    """The runs of curves that lie in the body and more than `margin` off its edge, each once."""
    curves = lines.curves
    middles = bezier.evaluate(curves, 0.5)
    is_off_edge = shapely.contains_xy(body.buffer(-margin), *middles.T)
    is_inside = shapely.covers(body.buffer(margin), Chains.singly(curves).flatten(margin).linestrings())
    _, first_copies = np.unique(np.rint(middles / (_SAME_CURVE * margin)), axis=0, return_index=True)
    curves = curves[is_off_edge & is_inside & np.isin(np.arange(len(curves)), first_copies)]
    breaks = np.flatnonzero((curves[1:, 0] != curves[:-1, 3]).any(axis=1)) + 1
    return Chains(curves, np.unique([0, *breaks, len(curves)]))
