"""Paint the built-in pictures into resources/pictures: `python tools/gallery [NAME...]`."""

import sys
from importlib import import_module
from pathlib import Path

from PIL import Image

NAMES = ("balloons", "harbour", "koi", "mandala", "mountains")
FOLDER = Path(__file__).parents[2] / "jigsawstudio" / "resources" / "pictures"

for name in sys.argv[1:] or NAMES:
    brush = import_module(name).paint()
    brush.painter.end()
    image = Image.frombytes("RGB", brush.image.size().toTuple(), bytes(brush.image.constBits()), "raw", "BGRX")
    image.save(FOLDER / f"{name}.jpg", quality=80, optimize=True)
