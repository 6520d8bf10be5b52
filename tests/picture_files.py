"""Pictures made for tests."""

import io

import numpy as np
from PIL import Image, ImageDraw

from jigsawstudio.model.asset import Asset


def asset_of(image, name="picture.png", **options):
    file = io.BytesIO()
    image.save(file, Image.registered_extensions()[name[name.rindex(".") :]], **options)
    return Asset(name, file.getvalue())


def ramp(width=800, height=600):
    """Red tells a pixel's x and green its y, so a colour tells where it came from."""
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return Image.fromarray(np.dstack([255 * x, 255 * y, np.full_like(x, 60)]).round().astype(np.uint8))


def ring():
    """Opaque from 100 to 700 across and 50 to 450 down, with a hole and a speck."""
    image = Image.new("RGBA", (900, 600))
    draw = ImageDraw.Draw(image)
    draw.ellipse((100, 50, 699, 449), fill=(200, 30, 30))
    draw.ellipse((350, 200, 449, 299), fill=(0, 0, 0, 0))
    draw.rectangle((850, 550, 853, 553), fill="blue")
    return image
