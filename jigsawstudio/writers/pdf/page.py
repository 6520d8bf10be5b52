"""A PDF page to draw on in mm, with y down."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import shapely
from PIL.Image import Image
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from jigsawstudio.cam.transforms import Transform
from jigsawstudio.geometry.arrays import Box
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.writers.numerals import format_numbers

REGULAR, BOLD = "Helvetica", "Helvetica-Bold"
GREY = "#666666"

_LONGEST_SIDE_UNITS = 14_400
"""The most that a PDF page may measure. A larger one needs units of several points, which came with PDF 1.6."""
_DECIMALS = 3


def choose_version(longest_side: float) -> tuple[int, int] | None:
    """The PDF version that a page of this many mm needs, or None if any will do."""
    return (1, 6) if _choose_unit(longest_side) > 1 else None


def _choose_unit(longest_side: float) -> int:
    return max(1, math.ceil(longest_side * mm / _LONGEST_SIDE_UNITS))


class _Jpeg(ImageReader):
    """Reportlab names an image by a hash of these bytes, and would decode a whole print only for that."""

    _dataA = None

    def getRGBData(self) -> bytes:
        return self.fp.getvalue()


class Page:
    """The canvas's current page, at true size. Call `finish` before the next is begun."""

    def __init__(self, canvas: Canvas, width: float, height: float) -> None:
        self.canvas = canvas
        self._points_per_unit = _choose_unit(max(width, height))
        scale = mm / self._points_per_unit
        canvas.setPageSize((width * scale, height * scale))
        canvas.transform(scale, 0, 0, -scale, 0, height * scale)
        canvas.setLineCap(1)
        canvas.setLineJoin(1)

    def finish(self) -> None:
        self.canvas.showPage()
        if self._points_per_unit > 1:
            # Reportlab has no call for this. It writes those attributes of a page that `__NoDefault__` lists.
            page = self.canvas._doc.Pages.pages[-1]
            page.__NoDefault__ = [*page.__NoDefault__, "UserUnit"]
            page.UserUnit = self._points_per_unit

    @contextmanager
    def transform(self, matrix: Transform) -> Iterator[None]:
        """Draw under a 2 × 3 matrix. A clip set inside ends with it."""
        self.canvas.saveState()
        self.canvas.transform(*matrix.T.ravel().tolist())
        yield
        self.canvas.restoreState()

    def stroke(self, chains: Chains, colour: str, width: float) -> None:
        """Draw curves as curves. The text is made in one go, since a call to the canvas for each is slow."""
        if not len(chains):
            return
        first = chains.starts[:-1]
        # PDF puts an operator after its numbers, so each leads the number that follows it.
        leads = np.full(chains.curves.shape, b" ", "S3")
        leads[:, :2, 0] = b" c\n"
        leads[first, 1, 0], leads[0, 0, 0] = b" m\n", b""
        written = np.ones((len(chains.curves), 4), bool)
        written[:, 0] = False
        written[first, 0] = True
        self.canvas.setStrokeColor(colour)
        self.canvas.setLineWidth(width)
        self.canvas.addLiteral(format_numbers(leads[written], chains.curves[written], _DECIMALS).decode() + " c S")

    def clip(self, area: shapely.Geometry) -> None:
        """Confine what follows to `area`, by the even-odd rule."""
        points, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(area)), return_index=True)
        leads = np.full(points.shape, b" ", "S3")
        leads[1:, 0] = np.where(np.diff(ring, prepend=-1)[:-1], b" m\n", b" l\n")
        self.canvas.addLiteral(format_numbers(leads, points, _DECIMALS).decode() + " l W* n")

    def picture(self, image: Image, box: Box, quality: int = 95) -> None:
        """Stretch an RGB image over `box`. Only its pixels are embedded, as JPEG."""
        left, top, right, bottom = box
        file = io.BytesIO()
        image.save(file, "JPEG", quality=quality, subsampling=0)
        with self.transform(np.array([[right - left, 0, left], [0, top - bottom, bottom]])):
            self.canvas.drawImage(_Jpeg(file), 0, 0, 1, 1)

    def text(
        self, text: str, x: float, y: float, size: float, colour: str, font: str = REGULAR, anchor: float = 0
    ) -> None:
        """On the baseline `y`. `anchor` is the share of its width that lies left of `x`."""
        line = self.canvas.beginText()
        line.setFont(font, size)
        line.setFillColor(colour)
        line.setTextTransform(1, 0, 0, -1, x - anchor * self.canvas.stringWidth(text, font, size), y)
        line.textOut(text)
        self.canvas.drawText(line)
