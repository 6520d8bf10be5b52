"""Drawn stand-ins for photos, whose faces and subjects are known to the pixel."""

import io
from functools import cache

import numpy as np
import shapely
import shapely.affinity
from PIL import Image, ImageDraw, ImageFilter

from jigsawstudio.model.asset import Asset
from jigsawstudio.pictures.placement import picture_bounds, picture_box, pixels_per_mm

SIZE = 1200, 800
ONE_FACE = ((760, 340, 150),)
"""Each face's centre and half its width."""

CAT = shapely.union_all(
    [
        shapely.affinity.scale(shapely.Point(640, 480).buffer(1), 300, 170),
        shapely.Point(340, 300).buffer(140),
        shapely.Polygon([(225, 230), (230, 95), (330, 170)]),
        shapely.Polygon([(455, 230), (450, 95), (350, 170)]),
        shapely.LineString([(900, 450), (1030, 340), (1040, 190)]).buffer(32),
        *(shapely.LineString([(x, 560), (x, 700)]).buffer(42) for x in (480, 800)),
    ]
)
CAT_EYES, CAT_MOUTH = ((290, 280), (390, 280)), (340, 375)


def photograph(image, name):
    """With a lens's blur, a sensor's noise and a JPEG's ripples."""
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(1.2)), float)
    pixels += np.random.default_rng(1).normal(0, 2.5, pixels.shape)
    file = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=85)
    return Asset(name, file.getvalue())


def features_of(x, y, radius):
    """The eyes and the mouth of a drawn face."""
    places = (-0.4, -0.25, 0.2, 0.1), (0.4, -0.25, 0.2, 0.1), (0, 0.62, 0.36, 0.09)
    return [_oval(x + radius * dx, y + radius * dy, radius * wide, radius * high) for dx, dy, wide, high in places]


def _oval(x, y, across, down):
    return shapely.affinity.scale(shapely.Point(x, y).buffer(1), across, down)


def _fill(image, shape, colour, blur=0):
    mask = Image.new("L", image.size)
    ImageDraw.Draw(mask).polygon(list(shape.exterior.coords), 255)
    image.paste(colour, mask=mask.filter(ImageFilter.GaussianBlur(blur)))


@cache
def portrait(faces=ONE_FACE):
    image = Image.new("RGB", SIZE, "#5d7f99")
    for x, y, r in faces:
        _fill(image, _oval(x, y - 0.25 * r, 1.12 * r, 1.3 * r), "#3a2a20")
        _fill(image, _oval(x, y, 0.98 * r, 1.25 * r), "#e3b494")
        for side in (-1, 1):
            _fill(image, _oval(x + side * 0.4 * r, y - 0.28 * r, 0.3 * r, 0.19 * r), "#94684f", 0.08 * r)
            _fill(image, _oval(x + side * 0.42 * r, y - 0.48 * r, 0.27 * r, 0.05 * r), "#4a3425", 0.02 * r)
        _fill(image, _oval(x, y - 0.1 * r, 0.09 * r, 0.35 * r), "#f5d0b5", 0.05 * r)
        _fill(image, _oval(x, y + 0.3 * r, 0.22 * r, 0.07 * r), "#94604a", 0.04 * r)
        for feature, colour in zip(features_of(x, y, r), ("#33261f", "#33261f", "#8f3f3c"), strict=True):
            _fill(image, feature, colour, 0.02 * r)
    return photograph(image, "portrait.jpg")


@cache
def cat(ground="#f2f0ea", fur="#b9692a"):
    """On a wall that is lit from one side, with a soft shadow. With no `ground`, among coloured clutter."""
    if ground:
        light = np.linspace(1, 0.88, SIZE[0])[:, None]
        image = Image.fromarray((np.asarray(Image.new("RGB", SIZE, ground)) * light).astype(np.uint8))
        _fill(image, _oval(660, 720, 330, 30), tuple(round(0.7 * part) for part in image.getpixel((660, 720))), 25)
    else:
        patches = np.random.default_rng(2).integers((0, 60, 40), (70, 230, 250), (16, 24, 3), np.uint8)
        image = Image.fromarray(patches).resize(SIZE, Image.Resampling.NEAREST)
    _fill(image, CAT, fur)
    for spot in (*CAT_EYES, CAT_MOUTH):
        _fill(image, _oval(*spot, 20, 13), "#20301c")
    return photograph(image, "cat.jpg")


def to_mm(puzzle, shape):
    """A shape in the picture's pixels, where it is printed."""
    picture, bounds = puzzle.design.picture, picture_bounds(puzzle.cut)
    corner, resolution = picture_box(picture, bounds)[:2], pixels_per_mm(picture, bounds)
    return shapely.transform(shape, lambda points: points / resolution + corner)


def place_of(puzzle, x, y):
    return to_mm(puzzle, shapely.Point(x, y)).coords[0]


def is_crossed(puzzle, shapes):
    """Whether any seam meets one of these shapes of the picture."""
    seams = puzzle.cut.chains.flatten(0.05).linestrings()
    return any(shapely.intersects(seams, to_mm(puzzle, shape)).any() for shape in shapes)


def board_of(puzzle):
    return shapely.union_all(shapely.buffer(puzzle.cut.polygons(), 0.05))


def measure_overlap(puzzle, shape=CAT):
    """The area that the puzzle and a shape of its picture share, over the area of both."""
    board, printed = board_of(puzzle), to_mm(puzzle, shape)
    return board.intersection(printed).area / board.union(printed).area
