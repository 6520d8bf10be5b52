"""From a Design to the material that a style divides."""

import numpy as np

from jigsawstudio.geometry import curves as bezier
from jigsawstudio.model.design import Design
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.model.settings import choose
from jigsawstudio.outlines import shapes


def build_region(design: Design) -> tuple[Region, Design]:
    """The region, and the design with its whimsies' centre and size filled in."""
    name, size = choose("outline", design.outline.shape, shapes.SHAPES), design.size or 300.0
    if name in shapes.STRETCHING:
        width, height = size if isinstance(size, tuple) else (size, size * 2 / 3)
        if name == "ellipse":
            loop = shapes.ellipse(width, height)
        else:
            loop = shapes.rectangle(width, height, design.outline.corner_radius)
    else:
        loop = shapes.proportioned(name)
        low, high = np.reshape(bezier.bounds(loop), (2, 2))
        loop = (loop - low) * np.min(size / (high - low))
    return Region(Seams.of([loop], kind=SeamKind.OUTLINE)), design
