"""A product shot for a shop listing: the puzzle on a table, with its last few pieces beside it."""

import io
import math

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.bezier import Box
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pictures.rendering.artwork import face_image
from jigsawstudio.pictures.rendering.coverage import piece_masks
from jigsawstudio.pictures.rendering.surfaces import EDGE_COLOURS, Surface, surface_of

SIZES = ((2400, 1600), (2400, 1800), (2000, 2000), (1800, 2400))

_FILL = 0.88
_TABLE = ((250, 247, 241), (222, 214, 202))
_SHADOW = (48, 36, 28)
_MOST_LOOSE = 5
_OVERSAMPLING = 3


def png_bytes(puzzle: Puzzle) -> bytes:
    cut = puzzle.cut
    loose, reach = _loose_pieces(cut)
    scene = np.add(cut.size, (1.25 * reach, 0))
    size = min(SIZES, key=lambda size: abs(math.log(size[0] / size[1] * scene[1] / scene[0])))
    scale = _FILL * float((size / scene).min())
    corner = (size - scene * scale) / 2
    studio = _Studio(puzzle, size, scale)
    studio.lay(np.delete(np.arange(len(cut.pieces)), loose), corner + np.multiply(cut.size, scale / 2), 0, cut.bounds)
    for rank, piece in enumerate(loose):
        sway, turn = rng.signed(puzzle.design.seed, "preview", rank, np.arange(2))
        place = scene - np.array([0.58 + 0.14 * sway, 0.5 + 1.05 * rank]) * reach
        studio.lay(np.array([piece]), corner + place * scale, (20 + 12 * turn) * (-1) ** rank)
    file = io.BytesIO()
    studio.image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _loose_pieces(cut: Cut) -> tuple[np.ndarray, float]:
    """A few pieces from the bottom right, and the width of the room that each needs."""
    pieces = np.flatnonzero(cut.counted & (cut.pieces["kind"] == PieceKind.PIECE))
    if len(pieces) < 9:
        return pieces[:0], 0.0
    polygons = cut.polygons(pieces, 0.2)
    centres = shapely.get_coordinates(shapely.centroid(polygons))
    count = min(_MOST_LOOSE, 1 + len(pieces) // 45)
    chosen = np.argsort(bezier.norms(centres - cut.bounds[2:]), kind="stable")[:count]
    reach = 2 * float(shapely.minimum_bounding_radius(polygons[chosen]).max())
    return pieces[chosen[: max(1, int(cut.size[1] / reach / 1.05))]], reach


class _Studio:
    """Lit from the top left, and seen from a little in front, so that the pieces' near edges show."""

    def __init__(self, puzzle: Puzzle, size: tuple[int, int], scale: float) -> None:
        material = puzzle.design.material
        self.puzzle, self.scale = puzzle, scale
        surface = surface_of(material)
        self.edge = EDGE_COLOURS[surface]
        self.groove = self.edge if surface != Surface.ACRYLIC or not puzzle.design.picture else _SHADOW
        piece_pixels = math.sqrt(puzzle.cut.usual_area) * scale
        self.line = float(np.clip(piece_pixels / 60, 0.7, 2.6))
        self.depth = int(np.clip(0.42 * material.thickness * scale, 2, 24))
        fall = Image.radial_gradient("L").resize(size, Image.Resampling.BICUBIC, (45, 65, 256, 245))
        self.image = Image.composite(Image.new("RGB", size, _TABLE[1]), Image.new("RGB", size, _TABLE[0]), fall)

    def lay(self, pieces: np.ndarray, centre: np.ndarray, angle: float, box: Box | None = None) -> None:
        """Put pieces down together, with the middle of their box at `centre`."""
        cut = self.puzzle.cut
        seams = cut.chains.take(cut.seams_of(pieces))
        margin = np.array((-1, -1, 1, 1)) * 6 * self.depth / self.scale
        raster = Raster.around(tuple(np.add(box or bezier.bounds(seams.curves), margin)), self.scale)
        cover = np.zeros(raster.size[::-1], np.uint16)
        for start in range(0, len(pieces), 200):
            for left, top, alpha in piece_masks(cut, pieces[start : start + 200], raster):
                cover[top:, left:][: alpha.shape[0], : alpha.shape[1]] += alpha
        solid = Image.fromarray(cover.clip(max=255).astype(np.uint8))
        face = face_image(self.puzzle, raster)
        face.paste(self.groove, mask=_lines(cut.engravings, raster, 0.8 * self.line))
        grooves = _lines(seams, raster, self.line)
        face, solid, grooves = (
            image.rotate(angle, Image.Resampling.BICUBIC, expand=True) for image in (face, solid, grooves)
        )
        self._shade(face, ImageChops.subtract(solid, grooves))
        face.paste(self.groove, mask=grooves.point(lambda cover: 0.78 * cover))

        left, top = np.rint(centre - np.divide(face.size, 2)).astype(int).tolist()
        for blur, drop, darkness in ((1.8, 2.0, 0.34), (0.45, 1.3, 0.4)):
            shadow = solid.filter(ImageFilter.GaussianBlur(blur * self.depth)).point(np.arange(256) * darkness)
            self.image.paste(_SHADOW, (left + int(0.6 * drop * self.depth), top + int(drop * self.depth)), shadow)
        for step in range(self.depth, 0, -1):
            lit = tuple(min(255, round(channel * (1.35 - 0.5 * step / self.depth))) for channel in self.edge)
            self.image.paste(lit, (left + step // 3, top + step), solid)
        self.image.paste(face, (left, top), solid)

    def _shade(self, face: Image.Image, tops: Image.Image) -> None:
        """Round off each piece's edge: light where it faces the lamp, dark where it does not."""
        height = tops.filter(ImageFilter.GaussianBlur(0.7 * self.line))
        nearer, further = ImageChops.offset(height, 1, 1), ImageChops.offset(height, -1, -1)
        face.paste("white", mask=ImageChops.subtract(further, nearer, 1.0))
        face.paste("black", mask=ImageChops.subtract(nearer, further, 1.5))


def _lines(chains: Chains, raster: Raster, width: float) -> Image.Image:
    image = Image.new("L", [side * _OVERSAMPLING for side in raster.size])
    draw = ImageDraw.Draw(image)
    if len(chains):
        for line in Chains(raster.to_cells(chains.curves) * _OVERSAMPLING, chains.starts).flatten(0.3):
            draw.line(line.ravel().tolist(), 255, round(width * _OVERSAMPLING))
    return image.reduce(_OVERSAMPLING)
