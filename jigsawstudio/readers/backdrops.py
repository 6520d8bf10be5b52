"""What lies behind the art in a file and is no shape of its own: the page's colour, and bitmaps."""

from dataclasses import replace

import numpy as np

from jigsawstudio.geometry.arrays import Box
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.shapes import (
    BITMAP,
    BLACK,
    BLEND,
    WHITE,
    Clip,
    Colour,
    DrawnShape,
    FileContents,
    clip_shapes_of,
    corner_and_size,
    is_rectangle,
)

_PAGE_SLACK = 0.01
"""The share of the page by which its background may fall short of it."""


def replace_bitmaps(contents: FileContents) -> FileContents:
    """The contents with each bitmap that is clipped to a shape replaced by that shape, and the others left out.

    A bitmap that is only cropped to a rectangle is a picture under the art.
    """
    shapes, omissions = [], set(contents.omissions)
    for shape in contents.shapes:
        if shape.fill != BITMAP:
            shapes.append(shape)
            continue
        shaped = [clip for clip in shape.clips if not all(is_rectangle(part.chains) for part in clip.shapes)]
        omissions.add(Omission.CLIPPED_IMAGE if shaped else Omission.IMAGE)
        if shaped:
            clips = (*shape.clips, Clip((DrawnShape(shape.chains, fill=WHITE),)))
            showing = (part for part in shaped[0].shapes if part.fill != BLACK)
            shapes += (replace(part, layers=shape.layers, fill=BLEND, clips=clips) for part in showing)
    return replace(contents, shapes=shapes, omissions=frozenset(omissions))


def remove_backgrounds(contents: FileContents) -> tuple[FileContents, Colour]:
    """The contents without the rectangles at the bottom that only colour the page, and the page's colour."""
    cuts = [shape for shape in contents.shapes if shape.role == "cut"]
    backgrounds, paper = set(), WHITE
    for shape in cuts[:-1]:
        if not is_background(shape, contents.page):
            break
        backgrounds.add(shape)
        paper = shape.fill or paper
    return replace(contents, shapes=[shape for shape in contents.shapes if shape not in backgrounds]), paper


def is_background(shape: DrawnShape, page: Box | None) -> bool:
    """Whether it is a plain rectangle that fills the page, and no clip makes it another shape."""
    if not page or not shape.fill or shape.stroked:
        return False
    return all(_covers_page(part.chains, page) for part in (shape, *clip_shapes_of([shape])))


def _covers_page(chains: Chains, page: Box) -> bool:
    corner, size = corner_and_size(chains)
    shortfall = np.concatenate([corner - page[:2], page[2:] - (corner + size)])
    return is_rectangle(chains) and bool(shortfall.max() < _PAGE_SLACK * max(page[2:]))
