"""What pdfium's interface does not tell, found by having it render a few objects by themselves.

It gives no way to ask whether a layer is hidden, and it reports a gradient as white and a pattern as grey.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from jigsawstudio.readers.shapes import Colour

_PROBE_PIXELS = 200
"""The longer side. pdfium draws even the thinnest line one pixel wide."""
_FAINT = 64
"""Of 255. The colour of a pixel that is less opaque than this is mostly rounding."""
_COLOUR_SLACK = 12


class Probe:
    """Switches off all of a page's `objects`, those in forms included, and renders a few of them at a time."""

    def __init__(self, page: pdfium.PdfPage, objects: Iterable[Any]) -> None:
        self._page = page
        _set_active(objects, False)

    def shows(self, objects: Sequence[Any]) -> bool:
        """Whether the objects paint anything. The forms that hold them must be among them."""
        return bool(self._render(objects)[..., 3].any())

    def paints_only(self, objects: Sequence[Any], colour: Colour) -> bool:
        """Whether all that the objects paint is in this one colour."""
        pixels = self._render(objects)
        painted = pixels[pixels[..., 3] > _FAINT][:, :3].astype(int)
        return bool((np.abs(painted - list(bytes.fromhex(colour[1:]))) <= _COLOUR_SLACK).all())

    def _render(self, objects: Sequence[Any]) -> np.ndarray:
        _set_active(objects, True)
        scale = _PROBE_PIXELS / max(self._page.get_size())
        bitmap = self._page.render(scale, fill_color=(0, 0, 0, 0), draw_annots=False, rev_byteorder=True)
        _set_active(objects, False)
        return bitmap.to_numpy().copy()


def _set_active(objects: Iterable[Any], active: bool) -> None:
    for page_object in objects:
        raw.FPDFPageObj_SetIsActive(page_object, active)
