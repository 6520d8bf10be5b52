"""The PDF: a true-size page for each sheet of the layout, and the solution."""

import io

import numpy as np
import shapely
from PIL.Image import Image
from reportlab import rl_config
from reportlab.pdfgen.canvas import Canvas

from jigsawstudio.cam.job import Layout, Sheet
from jigsawstudio.cam.profiles import profile_of
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.cut import PieceKind
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.units import INCH
from jigsawstudio.pictures.placement import picture_bounds, picture_box, pixels_per_mm
from jigsawstudio.pictures.rendering.bleed import add_bleed
from jigsawstudio.pictures.rendering.coverage import area_of
from jigsawstudio.writers.pdf.page import GREY, REGULAR, Page
from jigsawstudio.writers.pdf.solution import draw_solution

PIECE_BLEED = 0.5

_DPI = (200, 600)
"""A picture outside this range is resampled: coarse pixels would print as blocks, and finer ones do not print."""
_PIXELS = (24e6, 250e6)
"""Neither end of that range asks for more pixels than these."""
_MOST_SIDE = 60_000
_MARK_LINE = 0.15
_CAPTION = 2.4

rl_config.useA85 = 0  # text-armoured streams are larger and far slower to write


def pdf_bytes(puzzle: Puzzle, layout: Layout) -> bytes:
    """With a picture the pages are its print. Without, they are the cut lines, as a pattern or for a print driver."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, pageCompression=True)
    canvas.setTitle(f"Jigsaw puzzle, {puzzle.cut.piece_count} pieces")
    canvas.setCreator("Jigsaw Studio")
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setViewerPreference("PrintScaling", "None")
    printer = puzzle.design.picture and _Printer(puzzle, puzzle.design.picture)
    for number, sheet in enumerate(layout.sheets, 1):
        page = Page(canvas, sheet.width, sheet.height)
        if printer:
            printer.draw(page, sheet)
            page.stroke(sheet.marks, "#000000", _MARK_LINE)
            _caption(page, sheet, f"Sheet {number} of {len(layout.sheets)}")
        else:
            _draw_lines(page, sheet, puzzle)
        canvas.showPage()
    draw_solution(canvas, puzzle)
    canvas.save()
    return file.getvalue()


class _Printer:
    def __init__(self, puzzle: Puzzle, picture: Picture) -> None:
        self.cut = cut = puzzle.cut
        machine, bounds = puzzle.design.machine, picture_bounds(cut)
        self.printed = cut.pieces["kind"] != PieceKind.FRAME
        if machine.layout == "spaced":
            # A router rounds the seams, so its pieces stray further. No bleed passes the middle of the gap.
            gap = machine.spacing + (machine.tool or puzzle.design.material.kerf)
            self.bleed = min(PIECE_BLEED + machine.tool / 2, gap / 2)
        else:
            self.bleed = picture.bleed if self.printed.all() else PIECE_BLEED
        left, top, right, bottom = np.add(bounds, np.array((-1, -1, 1, 1)) * (self.bleed + PIECE_BLEED)).tolist()
        width, height = right - left, bottom - top
        least, most = np.minimum(np.divide(_DPI, INCH), np.sqrt(np.divide(_PIXELS, width * height))).tolist()
        scale = min(max(pixels_per_mm(picture, bounds), least), most, _MOST_SIDE / max(width, height))
        self.raster = Raster.around((left, top, right, bottom), scale, picture_box(picture, bounds)[:2])
        self.image: Image = add_bleed(picture, bounds, self.raster)

    def draw(self, page: Page, sheet: Sheet) -> None:
        here = self.printed[sheet.pieces]
        if not here.any():
            return
        pieces, transforms = sheet.pieces[here], sheet.transforms[here]
        areas = shapely.buffer(self.cut.polygons(pieces), self.bleed) if sheet.spaced else [self._together(pieces)]
        for area, transform in zip(areas, transforms, strict=False):
            # Each gets its own cutting of the picture: printers choke on a large one that is clipped many times.
            window, box = self.raster.window(area.bounds)
            with page.moved(transform):
                page.clip(area)
                page.picture(self.image.crop(window), box)

    def _together(self, pieces: np.ndarray) -> shapely.Geometry:
        """The picture's own bleed past the outline, and a piece's along the seams that lead to other sheets."""
        area = area_of(self.cut, pieces)
        bled = area.buffer(self.bleed, join_style="mitre", mitre_limit=1.5)
        elsewhere = np.setdiff1d(self.cut.pieces_of(self.cut.seams_of(pieces)), pieces)
        return (bled - area_of(self.cut, elsewhere)) | area.buffer(PIECE_BLEED) if len(elsewhere) else bled


def _draw_lines(page: Page, sheet: Sheet, puzzle: Puzzle) -> None:
    profile = profile_of(puzzle.design.machine)
    for layer in sheet.layers:
        width = profile.stroke if layer.cuts else profile.engrave_stroke
        page.stroke(layer.strokes, profile.colours[layer.operation], width)


def _caption(page: Page, sheet: Sheet, name: str) -> None:
    """Between the two top marks, with the distances that show whether the printer kept the size."""
    if not len(sheet.marks):
        return
    corner, right, below = (np.reshape(bezier.bounds(sheet.marks[mark]), (2, 2)).mean(axis=0) for mark in range(3))
    across, down = right[0] - corner[0], below[1] - corner[1]
    parts = [name, "print at 100%", f"the marks are {across:.1f} mm across and {down:.1f} mm down"]
    parts += ["cut face down"] * sheet.mirrored
    for count in range(len(parts), 0, -1):
        text = "  ·  ".join(parts[:count])
        if page.canvas.stringWidth(text, REGULAR, _CAPTION) < across - 20:
            page.text(text, corner[0] + across / 2, corner[1] + _CAPTION / 3, _CAPTION, GREY, anchor=0.5)
            return
