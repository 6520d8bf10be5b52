"""Quick starts: a ready design for any picture."""

import math

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.loading import pixel_size

LEVELS = {"easy": (4, 3), "medium": (8, 6), "hard": (16, 12)}
"""Columns and rows for a picture of 4 by 3."""

_PIECE = 30.0  # mm
_MOST_STRETCH = 1.4


def quick_design(picture: Asset, level: str) -> Design:
    """A classic puzzle of the whole picture. A panorama gets another grid, so that its pieces stay near to square."""
    width, height = pixel_size(picture)
    aspect = min(max(width, height) / min(width, height), 12)
    long, short = LEVELS[level]
    count = long * short
    if aspect > _MOST_STRETCH * long / short:
        short = max(1, round(math.sqrt(count / aspect)))
        long = round(count / short)
    side = _PIECE * math.sqrt(count / aspect)
    if width >= height:
        return Design(size=(side * aspect, side), grid=(long, short), picture=Picture(file=picture))
    return Design(size=(side, side * aspect), grid=(short, long), picture=Picture(file=picture))
