"""A product shot for a shop listing: the puzzle on a table, with its best whimsies or its last few pieces beside it."""

import io
import math
import zlib
from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageFilter

from jigsawstudio.cam.engraving import front_engravings
from jigsawstudio.cam.tray.base import make_base, trace_base_lines
from jigsawstudio.cam.tray.notches import add_notches
from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arrays import Box, Floats, Indices, Points
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.packing import find_whimsy_pieces
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pictures.rendering.artwork import face_image
from jigsawstudio.pictures.rendering.coverage import piece_masks
from jigsawstudio.pictures.rendering.surfaces import EDGE_COLOURS, surface_of
from jigsawstudio.writers.figures import choose_best_figures
from jigsawstudio.writers.grooves import choose_groove_colour, draw_line_mask

SIZES = ((2400, 1600), (2400, 1800), (2000, 2000), (1800, 2400))
"""In pixels. The one nearest to the scene's proportions is taken."""

# The numbers below were set by eye.
_SCENE_FILL = 0.88
_TABLE_MIDDLE, _TABLE_CORNERS = (250, 247, 241), (222, 214, 202)
_TABLE_LIGHT_CROP = (45, 65, 256, 245)
"""The part of Pillow's radial gradient that puts the brightest spot above and left of the middle."""
_SHADOW_COLOUR = (48, 36, 28)
_SHADOWS = ((1.8, 2.0, 0.34), (0.45, 1.3, 0.4))
"""A soft and a contact shadow: blur and drop in edge depths, and darkness."""
_SHADOW_SLANT = 0.6
_SHADOW_REACH = 6
"""In edge depths; the room left around the pieces for their shadow."""
_DEPTH_SHOWN, _DEPTH_PIXELS = 0.42, (2, 24)
"""The share of the material's thickness that shows as a near edge, and the range of that in pixels."""
_EDGE_LIGHT_AT_TOP, _EDGE_LIGHT_FALL = 1.35, 0.5
_LINES_TO_A_PIECE, _LINE_PIXELS = 60, (0.7, 2.6)
_ENGRAVING_WIDTH, _ROUNDING_WIDTH = 0.8, 0.7
"""In line widths."""
_GROOVE_OPACITY = 0.78
_BASE_SHADE = 0.2

_FEWEST_FOR_LOOSE, _PIECES_TO_A_LOOSE_ONE, _MOST_LOOSE = 9, 45, 5
# In diameters of the largest loose piece.
_LOOSE_COLUMN_WIDTH, _LOOSE_INSET, _LOOSE_SWAY, _LOOSE_PITCH = 1.25, 0.58, 0.14, 1.05
_LOOSE_TURN, _LOOSE_TURN_SPREAD = 20, 12
"""In degrees, to the left and right by turns."""
_FIGURE_TURN = 0.3
"""Of that: a figure lies nearly upright."""
_MOST_FIGURES_IN_COLUMN, _FIGURES_FOR_TWO_COLUMNS = 6, 30

_FLATNESS_MM = 0.2
_BATCH_PIECES = 200


def png_bytes(puzzle: Puzzle) -> bytes:
    """An RGB image of one of `SIZES`. The same puzzle always gives the same picture."""
    engravings = front_engravings(puzzle)
    whole, (puzzle, _) = puzzle, add_notches(puzzle)
    cut = puzzle.cut
    loose = _choose_loose_pieces(puzzle)
    scene = np.add(cut.size, (loose.width, 0))
    size = min(SIZES, key=lambda size: abs(math.log(size[0] / size[1] * scene[1] / scene[0])))
    scale = _SCENE_FILL * float((size / scene).min())
    corner = (size - scene * scale) / 2

    table = _Table(puzzle, engravings, size, scale)
    assembled = np.delete(np.arange(len(cut.pieces)), loose.pieces)
    middle = corner + np.multiply(cut.size, scale / 2)
    if puzzle.design.machine.base and cut.is_frame.any():
        table.put_down_base(whole, middle)
    table.put_down(assembled, middle, 0, cut.bounds)
    for piece, from_bottom_right, angle in zip(loose.pieces, loose.places, loose.angles, strict=True):
        table.put_down(np.array([piece]), corner + (scene - from_bottom_right) * scale, angle)
    file = io.BytesIO()
    table.image.save(file, "PNG", compress_type=zlib.Z_RLE)  # quicker, and no larger for a shaded scene
    return file.getvalue()


class _LoosePieces(NamedTuple):
    """`places` are in mm from the scene's bottom right, and `width` is what they add to the scene."""

    pieces: Indices
    places: Points
    angles: Floats
    width: float


def _choose_loose_pieces(puzzle: Puzzle) -> _LoosePieces:
    """The best whimsies, upright; and if those are few, some pieces from the bottom right below them."""
    cut, figures = puzzle.cut, choose_best_figures(puzzle)
    columns = 2 if len(figures) >= _FIGURES_FOR_TWO_COLUMNS else 1
    figures = figures[: columns * _MOST_FIGURES_IN_COLUMN]
    last = _find_last_pieces(cut)
    pieces = np.concatenate([*(figure.pieces for figure in figures), last[: max(len(last) - len(figures), 0)]])
    if not len(pieces):
        return _LoosePieces(pieces, np.empty((0, 2)), np.empty(0), 0.0)
    diameter = 2 * float(shapely.minimum_bounding_radius(cut.polygons(pieces, _FLATNESS_MM)).max())
    rows = min(max(1, int(cut.size[1] / diameter / _LOOSE_PITCH)), math.ceil(len(pieces) / columns))
    pieces, figures = pieces[: rows * columns], figures[: rows * columns]

    ranks = np.arange(len(pieces))
    sways, turns = rng.signed(puzzle.design.seed, "preview", ranks[:, None], np.arange(2)).T
    angles = (_LOOSE_TURN + _LOOSE_TURN_SPREAD * turns) * (-1.0) ** ranks
    angles[: len(figures)] = _FIGURE_TURN * angles[: len(figures)] + [figure.whimsy.angle for figure in figures]
    row, column = np.divmod(ranks, columns)
    across = (_LOOSE_INSET + _LOOSE_SWAY * sways / columns + column) * diameter
    up = cut.size[1] * (1 - (row + 0.5) / rows) if figures else (0.5 + _LOOSE_PITCH * row) * diameter
    return _LoosePieces(pieces, np.stack([across, up], axis=1), angles, (_LOOSE_COLUMN_WIDTH + columns - 1) * diameter)


def _find_last_pieces(cut: Cut) -> Indices:
    """A few plain pieces from the bottom right."""
    pieces = np.flatnonzero(cut.counted & ~find_whimsy_pieces(cut) & cut.is_plain)
    if len(pieces) < (2 if cut.is_frame.any() else _FEWEST_FOR_LOOSE):
        return pieces[:0]
    count = min(_MOST_LOOSE, 1 + len(pieces) // _PIECES_TO_A_LOOSE_ONE)
    return pieces[np.argsort(bezier.norms(cut.centroids[pieces] - cut.bounds[2:]), kind="stable")[:count]]


class _Table:
    """Lit from the top left, and seen from a little in front, so that the pieces' near edges show."""

    def __init__(self, puzzle: Puzzle, engravings: Chains, size: tuple[int, int], scale: float) -> None:
        material = puzzle.design.material
        self.puzzle, self.engravings, self.scale = puzzle, engravings, scale
        self.shade = 0.0
        self.edge_colour = EDGE_COLOURS[surface_of(material)]
        self.groove_colour = choose_groove_colour(puzzle.design)
        piece_pixels = math.sqrt(puzzle.cut.usual_area) * scale
        self.line_width = float(np.clip(piece_pixels / _LINES_TO_A_PIECE, *_LINE_PIXELS))
        self.depth = int(np.clip(_DEPTH_SHOWN * material.thickness * scale, *_DEPTH_PIXELS))
        falloff = Image.radial_gradient("L").resize(size, Image.Resampling.BICUBIC, _TABLE_LIGHT_CROP)
        self.image = Image.new("RGB", size, _TABLE_MIDDLE)
        self.image.paste(_TABLE_CORNERS, mask=falloff)

    def put_down(self, pieces: Indices, centre: Points, angle: float, box: Box | None = None) -> None:
        """Draw pieces as they lie together, turned by `angle` degrees, with the middle of their box at `centre`."""
        cut = self.puzzle.cut
        seams = cut.chains.take(cut.seams_of(pieces))
        margin = np.array((-1, -1, 1, 1)) * _SHADOW_REACH * self.depth / self.scale
        raster = Raster.around(tuple(np.add(box or bezier.bounds(seams.curves), margin)), self.scale)
        solid = _draw_cover(cut, pieces, raster)
        face = face_image(self.puzzle, raster)
        if self.shade:
            face.paste(_SHADOW_COLOUR, mask=Image.new("L", face.size, round(255 * self.shade)))
        if len(self.engravings):
            face.paste(
                self.groove_colour, mask=draw_line_mask(self.engravings, raster, _ENGRAVING_WIDTH * self.line_width)
            )
        grooves = draw_line_mask(seams, raster, self.line_width)
        face, solid, grooves = (
            image.rotate(angle, Image.Resampling.BICUBIC, expand=True) for image in (face, solid, grooves)
        )
        self._round_edges(face, ImageChops.subtract(solid, grooves))
        face.paste(self.groove_colour, mask=grooves.point(lambda cover: _GROOVE_OPACITY * cover))

        left, top = np.rint(centre - np.divide(face.size, 2)).astype(int).tolist()
        self._draw_shadows(solid, left, top)
        self._draw_near_edges(solid, left, top)
        self.image.paste(face, (left, top), solid)

    def put_down_base(self, tray: Puzzle, centre: Points) -> None:
        """Draw the bare board under a tray whose middle is to be at `centre`. It shows where a piece is out."""
        board = replace(tray.with_cut(make_base(tray.cut)), design=tray.design.but(picture=None))
        lines = trace_base_lines(tray.cut) if tray.design.machine.base_lines else NO_CHAINS
        lower = copy(self)
        lower.puzzle, lower.engravings, lower.shade = board, lines, _BASE_SHADE
        lower.put_down(np.array([0]), centre + np.array([self.depth // 3, self.depth]), 0, tray.cut.bounds)

    def _round_edges(self, face: Image.Image, tops: Image.Image) -> None:
        """Emboss each piece's edge: light where it faces the lamp, dark where it does not."""
        height = tops.filter(ImageFilter.GaussianBlur(_ROUNDING_WIDTH * self.line_width))
        nearer, further = ImageChops.offset(height, 1, 1), ImageChops.offset(height, -1, -1)
        face.paste("white", mask=ImageChops.subtract(further, nearer, scale=1.0))
        face.paste("black", mask=ImageChops.subtract(nearer, further, scale=1.5))

    def _draw_shadows(self, solid: Image.Image, left: int, top: int) -> None:
        for blur, drop, darkness in _SHADOWS:
            shadow = solid.filter(ImageFilter.GaussianBlur(blur * self.depth)).point(np.arange(256) * darkness)
            place = (left + int(_SHADOW_SLANT * drop * self.depth), top + int(drop * self.depth))
            self.image.paste(_SHADOW_COLOUR, place, shadow)

    def _draw_near_edges(self, solid: Image.Image, left: int, top: int) -> None:
        """Stack the pieces' shape from the table up, a pixel at a time."""
        for step in range(self.depth, 0, -1):
            light = _EDGE_LIGHT_AT_TOP - _EDGE_LIGHT_FALL * step / self.depth
            colour = tuple(min(255, round(channel * light)) for channel in self.edge_colour)
            self.image.paste(colour, (left + step // 3, top + step), solid)


def _draw_cover(cut: Cut, pieces: Indices, raster: Raster) -> Image.Image:
    """A mask of the pieces together."""
    cover = np.zeros(raster.size[::-1], np.uint16)
    for start in range(0, len(pieces), _BATCH_PIECES):
        for left, top, alpha in piece_masks(cut, pieces[start : start + _BATCH_PIECES], raster):
            cover[top:, left:][: alpha.shape[0], : alpha.shape[1]] += alpha
    return Image.fromarray(cover.clip(max=255).astype(np.uint8))
