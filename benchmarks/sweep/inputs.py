"""The files that a user might bring: small pictures, an outline, a figure and line art."""

import io
import math
import random
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from jigsawstudio import Asset
from jigsawstudio.pictures import gallery

SCENES = tuple(f"small-{name}.jpg" for name in gallery.names())
SUBJECTS = tuple(f"subject-{number}.{'png' if number % 3 == 0 else 'jpg'}" for number in range(6))
"""A creature on a plain ground in a JPEG, or on none in a PNG."""
_PIXELS = 480, 360

_SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 400">{}</svg>'
FIGURE = Asset(
    "fish.svg",
    _SVG.format(
        '<path d="M40 200C140 40 340 60 420 170L540 90C510 160 510 240 540 310L420 230C340 340 140 360 40 200Z"/>'
        '<path fill="none" stroke="blue" stroke-width="2" d="M190 140Q230 200 190 260M270 170H340V230"/>'
    ).encode(),
)
LINE_ART = Asset(
    "house.svg",
    _SVG.format(
        '<g fill="none" stroke="black"><path d="M100 380V180L300 20L500 180V380ZM160 380V260H240V380"/>'
        '<circle cx="390" cy="250" r="45"/></g>'
    ).encode(),
)


@cache
def picture_named(name: str) -> Asset:
    """One of `SCENES` or `SUBJECTS`, or a picture of the gallery at its full size."""
    stem, suffix = name.split(".")
    if name in SUBJECTS:
        image = _paint_subject(random.Random(stem), is_transparent=suffix == "png")
    elif name in SCENES:
        image = Image.open(io.BytesIO(gallery.gallery_asset(stem.removeprefix("small-")).data))
        image.thumbnail((max(_PIXELS),) * 2)
    else:
        return gallery.gallery_asset(stem)
    file = io.BytesIO()
    image.save(file, "PNG" if suffix == "png" else "JPEG")
    return Asset(name, file.getvalue())


def _paint_subject(chooser: random.Random, is_transparent: bool) -> Image.Image:
    """A body with a head, limbs and spots."""
    image = Image.new("RGBA", _PIXELS, (0, 0, 0, 0) if is_transparent else (244, 243, 238, 255))
    pen, middle = ImageDraw.Draw(image), complex(*_PIXELS) / 2

    def pick_colour() -> tuple[int, ...]:
        return tuple(chooser.randint(20, 170) for _ in range(3))

    fur = pick_colour()
    for limb in range(5):
        tip = middle + chooser.uniform(105, 135) * np.exp(1j * (limb + chooser.uniform(0, 0.5)) * math.tau / 5)
        radius = chooser.randint(14, 36)
        pen.line([middle.real, middle.imag, tip.real, tip.imag], fur, 2 * radius)
        pen.circle((tip.real, tip.imag), radius * chooser.uniform(1, 1.2), fur)
    pen.ellipse([middle.real - 130, middle.imag - 75, middle.real + 130, middle.imag + 75], fur)
    for _ in range(4):
        spot = middle.real + chooser.uniform(-70, 70), middle.imag + chooser.uniform(-25, 25)
        pen.circle(spot, chooser.uniform(12, 30), pick_colour())
    return image if is_transparent else image.convert("RGB")


def draw_island(chooser: random.Random) -> Asset:
    """An outline file with bays and headlands, and sometimes a rough coast, a lake or a second island."""
    waves = chooser.choice([12, 12, 12, 12, 12, 300])

    def draw_coast(x: float, y: float, radius: float) -> str:
        angles = np.linspace(0, math.tau, 120 + 2 * waves, endpoint=False)
        heights = {k: chooser.uniform(0, 0.4) / k / max(1, k / 12) ** 0.3 for k in range(2, waves)}
        swell = sum(height * np.cos(k * angles + chooser.uniform(0, math.tau)) for k, height in heights.items())
        points = complex(x, y) + radius * (1 + swell) * np.exp(1j * angles)
        return "M" + " ".join(f"{point.real:.2f},{point.imag:.2f}" for point in points) + "Z"

    loops = [draw_coast(200, 200, 100)]
    loops += [draw_coast(200, 200, chooser.uniform(4, 18))] * (chooser.random() < 0.5)
    loops += [draw_coast(450, 200, chooser.uniform(15, 40))] * (chooser.random() < 0.3)
    return Asset("island.svg", _SVG.format(f'<path fill-rule="evenodd" d="{" ".join(loops)}"/>').encode())
