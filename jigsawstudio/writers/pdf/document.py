"""The PDF: a true-size page for each sheet of the job, and the solution."""

import io

import numpy as np
from reportlab import rl_config
from reportlab.pdfgen.canvas import Canvas

from jigsawstudio.cam.job import MachineJob, PartKind, Sheet
from jigsawstudio.cam.profiles import colour_of, line_width_of, profile_of
from jigsawstudio.geometry import bezier
from jigsawstudio.model.profiles import Profile
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.writers.pdf.page import GREY, REGULAR, Page, choose_version
from jigsawstudio.writers.pdf.printing import Print
from jigsawstudio.writers.pdf.solution import draw_solution
from jigsawstudio.writers.pdf.whimsies import draw_whimsy_pages

# In mm.
_MARK_LINE = 0.15
_CAPTION_SIZE = 2.4
_CAPTION_MARGIN = 10.0
"""Kept clear between the caption and the middle of each mark."""

rl_config.useA85 = 0  # text-armoured streams are larger and far slower to write


def pdf_bytes(puzzle: Puzzle, job: MachineJob) -> bytes:
    """With a picture the pages are its print. Without, they are the cut lines, as a pattern or for a print driver."""
    file = io.BytesIO()
    version = choose_version(max(max(sheet.width, sheet.height) for sheet in job.sheets))
    canvas = Canvas(file, invariant=True, pageCompression=True, pdfVersion=version)
    canvas.setTitle(f"Jigsaw puzzle, {puzzle.cut.piece_count} pieces")
    canvas.setCreator("Jigsaw Studio")
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setViewerPreference("PrintScaling", "None")
    picture_print = Print(puzzle, puzzle.design.picture) if puzzle.design.picture else None
    for number, sheet in enumerate(job.with_marks_merged().sheets, 1):
        page = Page(canvas, sheet.width, sheet.height)
        if picture_print:
            picture_print.draw(page, sheet)
            page.stroke(sheet.marks, "#000000", _MARK_LINE)
            _draw_caption(page, sheet, f"Sheet {number} of {len(job.sheets)}")
        else:
            _draw_operations(page, sheet, profile_of(puzzle.design.machine))
        page.finish()
    if not picture_print:
        _draw_other_parts(canvas, job, profile_of(puzzle.design.machine))
    draw_solution(canvas, puzzle)
    if puzzle.design.machine.whimsy_page:
        draw_whimsy_pages(canvas, puzzle)
    canvas.save()
    return file.getvalue()


def _draw_other_parts(canvas: Canvas, job: MachineJob, profile: Profile) -> None:
    """The other side's engraving, and a tray's base."""
    for kind in (PartKind.FRONT, PartKind.BACK, PartKind.BASE):
        for sheet in job.sheets_of(kind):
            if sheet.operations:
                page = Page(canvas, sheet.width, sheet.height)
                _draw_operations(page, sheet, profile)
                page.finish()


def _draw_operations(page: Page, sheet: Sheet, profile: Profile) -> None:
    for operation in sheet.operations:
        page.stroke(operation.paths, colour_of(operation, profile), line_width_of(operation, profile))


def _draw_caption(page: Page, sheet: Sheet, name: str) -> None:
    """Between the two top marks, with the distances that show whether the printer kept the size."""
    if not len(sheet.marks):
        return
    corner, right, below = (np.reshape(bezier.bounds(sheet.marks[mark]), (2, 2)).mean(axis=0) for mark in range(3))
    across, down = right[0] - corner[0], below[1] - corner[1]
    parts = [name, "print at 100%", f"the marks are {across:.1f} mm across and {down:.1f} mm down"]
    if sheet.mirrored:
        parts.append("cut face down")
    for count in range(len(parts), 0, -1):
        text = "  ·  ".join(parts[:count])
        if page.canvas.stringWidth(text, REGULAR, _CAPTION_SIZE) < across - 2 * _CAPTION_MARGIN:
            page.text(text, corner[0] + across / 2, corner[1] + _CAPTION_SIZE / 3, _CAPTION_SIZE, GREY, anchor=0.5)
            return
