"""Pictures with clear regions, and a measure of how a cut follows them that knows nothing of the steering."""

import io
from functools import cache

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.guides import Guides
from jigsawstudio.model.picture import Picture

WIDTH, HEIGHT = 1500, 1000
STRONG = 40  # of 255, in any channel


def _hills(draw):
    draw.ellipse((980, 90, 1280, 390), "#ffe9a8")
    x = np.linspace(0, WIDTH, 200)
    for level, colour in enumerate(("#7d6bb0", "#2f8f6b", "#d7b13b", "#8a3f22")):
        y = 400 + 150 * level + 55 * np.sin(x / (170 + 25 * level) + 2.1 * level)
        draw.polygon([*zip(x, y, strict=True), (WIDTH, HEIGHT), (0, HEIGHT)], colour)


def _shapes(draw):
    draw.polygon([(0, 620), (WIDTH, 420), (WIDTH, HEIGHT), (0, HEIGHT)], "#16324f")
    draw.ellipse((130, 130, 650, 650), "#d6402b")
    draw.regular_polygon((1080, 400, 300), 5, 12, "#f4c430")
    draw.rounded_rectangle((480, 520, 900, 880), 40, "#f6f1e3")
    draw.ellipse((985, 305, 1175, 495), "#2c7a3f")


def _flower(draw):
    turn = np.linspace(0, 2 * np.pi, 400)
    draw.polygon([(0, 0), (330, 0), (0, 420)], "#1d5c3a")
    draw.polygon([(WIDTH, HEIGHT), (1050, HEIGHT), (WIDTH, 520)], "#1d5c3a")
    for size, petals, colour in ((440, 7, "#c2256e"), (270, 5, "#fbe3ea"), (110, 0, "#e08a00")):
        radius = size * (0.85 + 0.15 * np.cos(petals * turn))
        draw.polygon(list(zip(750 + 1.2 * radius * np.cos(turn), 500 + radius * np.sin(turn), strict=True)), colour)


SCENES = {"hills": _hills, "shapes": _shapes, "flower": _flower}


def asset_of(name, image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=88)
    return Asset(f"{name}.jpg", file.getvalue())


@cache
def scene(name):
    """Flat shapes on a graded sky, with the blur and grain of a photograph."""
    sky = np.linspace((70, 140, 220), (190, 220, 240), HEIGHT)[:, None].repeat(WIDTH, axis=1)
    image = Image.fromarray(sky.astype(np.uint8))
    SCENES[name](ImageDraw.Draw(image))
    grain = np.random.default_rng(1).normal(0, 5, (HEIGHT, WIDTH, 1))
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(1))) + grain
    return asset_of(name, Image.fromarray(pixels.clip(0, 255).astype(np.uint8)))


def steered(asset, style, follow=0.0, size=(450.0, 300.0), pieces=100, **guides):
    return Design(
        style=style, size=size, pieces=pieces, picture=Picture(file=asset), guides=Guides(follow=follow, **guides)
    )


@cache
def strong_edges(asset):
    """The crests of the picture's gradient, as in Canny's detector, in shares of its width."""
    pixels = np.asarray(Image.open(io.BytesIO(asset.data)).resize((WIDTH, HEIGHT)), float)
    down, across = (ndimage.gaussian_filter(pixels, (2, 2, 0), order) for order in ((1, 0, 0), (0, 1, 0)))
    channel = np.hypot(down, across).argmax(axis=2)[..., None]
    down, across = (np.take_along_axis(slope, channel, 2)[..., 0] for slope in (down, across))
    step = np.hypot(down, across) * 2 * np.sqrt(2 * np.pi)
    places = np.argwhere(step > STRONG).T
    way = np.stack([down[*places], across[*places]])
    way /= np.hypot(*way)
    beside = [ndimage.map_coordinates(step, places + side * way, order=1, mode="nearest") for side in (-1, 1)]
    return (places[::-1, step[*places] >= np.maximum(*beside)].T + 0.5) / WIDTH


def share_followed(puzzle):
    """The share of the strong edges that have an inner seam within 1 mm. The picture must be 3 by 2."""
    cut = puzzle.cut
    edges = shapely.points(strong_edges(puzzle.design.picture.file) * cut.size[0])
    seams = cut.chains.take(cut.seams.inner).flatten(0.02).linestrings()
    return len(np.unique(shapely.STRtree(edges).query(seams, "dwithin", 1.0)[1])) / len(edges)
