"""A PDF page to draw on in mm, with y down."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import shapely
from PIL.Image import Image
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from jigsawstudio.geometry.bezier import Box
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.writers.numerals import format_numbers

REGULAR, BOLD = "Helvetica", "Helvetica-Bold"
GREY = "#666666"


class _Jpeg(ImageReader):
    """Reportlab names an image by a hash of these bytes, and would decode a whole print only for that."""

    _dataA = None

    def getRGBData(self) -> bytes:
        return self.fp.getvalue()


class Page:
    def __init__(self, canvas: Canvas, width: float, height: float) -> None:
        self.canvas = canvas
        canvas.setPageSize((width * mm, height * mm))
        canvas.transform(mm, 0, 0, -mm, 0, height * mm)
        canvas.setLineCap(1)
        canvas.setLineJoin(1)

    @contextmanager
    def moved(self, transform: np.ndarray) -> Iterator[None]:
        """Draw under a 2 × 3 matrix. A clip set inside ends with it."""
        self.canvas.saveState()
        self.canvas.transform(*transform.T.ravel().tolist())
        yield
        self.canvas.restoreState()

    def stroke(self, chains: Chains, colour: str, width: float) -> None:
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
        self.canvas.addLiteral(format_numbers(leads[written], chains.curves[written], 3).decode() + " c S")

    def clip(self, area: shapely.Geometry) -> None:
        points, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(area)), return_index=True)
        leads = np.full(points.shape, b" ", "S3")
        leads[1:, 0] = np.where(np.diff(ring, prepend=-1)[:-1], b" m\n", b" l\n")
        self.canvas.addLiteral(format_numbers(leads, points, 3).decode() + " l W* n")

    def picture(self, image: Image, box: Box, quality: int = 95) -> None:
        left, top, right, bottom = box
        file = io.BytesIO()
        image.save(file, "JPEG", quality=quality, subsampling=0)
        with self.moved(np.array([[right - left, 0, left], [0, top - bottom, bottom]])):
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
