"""The contact sheet: a small picture of every order of a batch, to proof before anything is cut."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image, ImageDraw
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from jigsawstudio.cam.engraving import front_engravings
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pictures.rendering.artwork import face_image
from jigsawstudio.writers.pdf.page import GREY, Page

# In mm, on A4 lying on its side.
_PAGE_WIDTH, _PAGE_HEIGHT = 297, 210
_MARGIN, _GAP = 12, 7
_COLUMNS, _ROWS = 3, 2
_CAPTION_HEIGHT, _TITLE_SIZE, _TEXT_SIZE, _LINE_PITCH = 20, 3.6, 2.8, 3.8
_CAPTION_LINES = 3

_PROOF_PIXELS = 1100
"""Along the longer side: about 300 dpi on the page, and enough on screen to see whether a seam crosses an eye."""
_FONT = "Vera"
"""It comes with reportlab, and has the letters of more languages than the standard PDF fonts."""
_PROBLEM_COLOUR = "#b3261e"
_SEAM_COLOUR, _SEAM_HALO, _ENGRAVING_COLOUR = (25, 18, 12, 235), (255, 255, 255, 110), (70, 40, 15, 235)
_WHIMSY_HALO = (255, 255, 255, 230)


@dataclass(frozen=True)
class Proof:
    """`image` is a JPEG, or empty for an order that was not made; `caption` then says why."""

    title: str
    caption: str
    image: bytes = b""


def draw_proof(puzzle: Puzzle) -> bytes:
    """A JPEG of the puzzle's face with its seams and engravings."""
    cut = puzzle.cut
    raster = Raster.around(cut.bounds, _PROOF_PIXELS / max(cut.size))
    image = face_image(puzzle, raster).convert("RGB")
    pen = ImageDraw.Draw(image, "RGBA")

    def stroke(chains: Chains, colour: tuple[int, ...], width: int) -> None:
        lines = chains.flatten(raster.cell_width / 2)
        pixels = (lines.points - raster.box[:2]) / raster.cell_width
        for start, stop in zip(lines.starts[:-1], lines.starts[1:], strict=True):
            pen.line(pixels[start:stop].ravel().tolist(), colour, width)

    stroke(cut.chains, _SEAM_HALO, 3)  # so that seams show on a dark photo
    if (around_whimsies := cut.on_sides(cut.is_whimsy, False).any(axis=1)).any():
        stroke(cut.chains.take(around_whimsies), _WHIMSY_HALO, 5)  # so that a name can be read
    stroke(cut.chains, _SEAM_COLOUR, 1)
    if len(engravings := front_engravings(puzzle)):
        stroke(engravings, _ENGRAVING_COLOUR, 1)
    material = raster.inside(cut.chains.take(cut.seams.on_boundary).flatten(raster.cell_width / 2))
    image.paste("white", mask=Image.fromarray(~material))
    file = io.BytesIO()
    image.save(file, "JPEG", quality=88)
    return file.getvalue()


def contact_sheet_bytes(proofs: Sequence[Proof]) -> bytes:
    """A PDF with six proofs to a page, numbered in the order of the list."""
    pdfmetrics.registerFont(TTFont(_FONT, "Vera.ttf"))
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, pageCompression=True)
    canvas.setTitle("Contact sheet")
    canvas.setCreator("Jigsaw Studio")
    width = (_PAGE_WIDTH - 2 * _MARGIN + _GAP) / _COLUMNS - _GAP
    height = (_PAGE_HEIGHT - 2 * _MARGIN + _GAP) / _ROWS - _GAP
    for first in range(0, len(proofs), _COLUMNS * _ROWS):
        page = Page(canvas, _PAGE_WIDTH, _PAGE_HEIGHT)
        for slot, proof in enumerate(proofs[first : first + _COLUMNS * _ROWS]):
            row, column = divmod(slot, _COLUMNS)
            left, top = _MARGIN + column * (width + _GAP), _MARGIN + row * (height + _GAP)
            _draw_slot(page, proof, first + slot + 1, left, top, width, height - _CAPTION_HEIGHT)
        page.finish()
    canvas.save()
    return file.getvalue()


def _draw_slot(page: Page, proof: Proof, number: int, left: float, top: float, width: float, height: float) -> None:
    bottom = top + height
    if proof.image:
        image = Image.open(io.BytesIO(proof.image))
        scale = min(width / image.width, height / image.height)
        page.picture(image, (left, bottom - scale * image.height, left + scale * image.width, bottom), quality=88)
    title = simpleSplit(f"{number}. {proof.title}", _FONT, _TITLE_SIZE, width)[0]
    page.text(title, left, bottom + 1.5 * _LINE_PITCH, _TITLE_SIZE, "#000000", _FONT)
    for row, line in enumerate(simpleSplit(proof.caption, _FONT, _TEXT_SIZE, width)[:_CAPTION_LINES]):
        baseline = bottom + (2.7 + row) * _LINE_PITCH
        page.text(line, left, baseline, _TEXT_SIZE, GREY if proof.image else _PROBLEM_COLOUR, _FONT)
