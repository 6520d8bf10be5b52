"""An SVG mask as a clip. Material is either there or not, so whatever a mask lets through at all is shown whole."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.shapes import BITMAP, BLACK, BLEND, OPAQUE, WHITE, Clip, DrawnShape, are_alike
from jigsawstudio.readers.svg.viewports import Rectangle, Ruler

_DEFAULT_REGION = {"x": -0.1, "y": -0.1, "width": 1.2, "height": 1.2}
"""As shares of the bounding box or the viewport."""


def mask_region(mask: Element, ruler: Ruler, box: Rectangle) -> Rectangle:
    """The rectangle outside which the mask hides everything, for an element with the bounding box `box`."""
    if mask.get("maskUnits") == "userSpaceOnUse":
        wholes = ruler.view * 2
        x, y, width, height = (
            ruler.measure(mask, name, share * whole)
            for (name, share), whole in zip(_DEFAULT_REGION.items(), wholes, strict=True)
        )
        return x, y, width, height
    in_shares = replace(ruler, view=(1.0, 1.0))
    x, y, width, height = (in_shares.measure(mask, name, share) for name, share in _DEFAULT_REGION.items())
    box_left, box_top, box_width, box_height = box
    return box_left + x * box_width, box_top + y * box_height, width * box_width, height * box_height


def convert_mask(shapes: list[DrawnShape], by_alpha: bool, omissions: set[Omission]) -> Clip:
    """In a mask by luminance, black hides. In one `by_alpha`, every colour shows."""
    parts = []
    for shape in shapes:
        if shape.stroke or shape.fill in (BLEND, BITMAP):
            omissions.add(Omission.SOFT_MASK)
        hides = not by_alpha and are_alike(shape.fill, BLACK)
        if shape.fill and (not hides or shape.fill_opacity >= OPAQUE):
            parts.append(replace(shape, fill=BLACK if hides else WHITE, stroke=None))
    return Clip(tuple(parts))
