"""The picture on the page, in register with the cut and with its bleed."""

import math

import numpy as np
import shapely

from jigsawstudio.cam.job import Sheet
from jigsawstudio.geometry.arrays import Box, Indices
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.units import INCH
from jigsawstudio.pictures.placement import picture_bounds, picture_box, pixels_per_mm
from jigsawstudio.pictures.rendering.artwork import picture_image
from jigsawstudio.pictures.rendering.bleed import add_bleed
from jigsawstudio.pictures.rendering.coverage import area_of
from jigsawstudio.writers.pdf.page import Page

PIECE_BLEED = 0.5
"""How far, in mm, the picture runs past a seam that parts it from its neighbour on the page."""

_LEAST_DPI, _MOST_DPI = 200, 600
"""A picture outside this range is resampled: coarse pixels would print as blocks, and finer ones do not print."""
_MOST_ENLARGED_PIXELS = 24e6
"""A coarse picture is enlarged to no more than this."""
_MOST_PIXELS = 250e6
_MOST_SIDE = 60_000
"""JPEG holds 65,500 pixels a side."""
_MITRE_LIMIT = 1.5
"""Keeps a right-angled corner of the bleed square, and blunts a sharper one."""


class Print:
    """The picture rendered once with its bleed, from which each sheet takes the parts under its pieces."""

    def __init__(self, puzzle: Puzzle, picture: Picture) -> None:
        self.cut = puzzle.cut
        self.bleed = _choose_bleed(puzzle, picture)
        bounds = picture_bounds(self.cut)
        left, top, right, bottom = self.cut.bounds if self.cut.repeat else bounds
        margin = self.bleed + PIECE_BLEED
        box = (left - margin, top - margin, right + margin, bottom + margin)
        scale = _choose_scale(pixels_per_mm(picture, bounds), box)
        self.raster = Raster.around(box, scale, picture_box(picture, bounds)[:2])
        if self.cut.repeat:  # the bleed is the picture's own opposite side
            self.image = picture_image(picture, bounds, self.raster, repeats=True)
        else:
            self.image = add_bleed(picture, bounds, self.raster)

    def draw(self, page: Page, sheet: Sheet) -> None:
        printed = ~self.cut.is_frame[sheet.pieces]
        if not printed.any():
            return
        pieces, transforms = sheet.pieces[printed], sheet.transforms[printed]
        areas = shapely.buffer(self.cut.polygons(pieces), self.bleed) if sheet.spaced else [self._join_pieces(pieces)]
        for area, transform in zip(areas, transforms, strict=False):
            # Each gets its own cutting of the picture: printers choke on a large one that is clipped many times.
            window, box = self.raster.window(area.bounds)
            with page.transform(transform):
                page.clip(area)
                page.picture(self.image.crop(window), box)

    def _join_pieces(self, pieces: Indices) -> shapely.Geometry:
        """One area, with the picture's own bleed past the outline and a piece's along seams to other sheets."""
        area = area_of(self.cut, pieces)
        with_bleed = area.buffer(self.bleed, join_style="mitre", mitre_limit=_MITRE_LIMIT)
        elsewhere = np.setdiff1d(self.cut.pieces_of(self.cut.seams_of(pieces)), pieces)
        if not len(elsewhere):
            return with_bleed
        return (with_bleed - area_of(self.cut, elsewhere)) | area.buffer(PIECE_BLEED)


def _choose_bleed(puzzle: Puzzle, picture: Picture) -> float:
    machine = puzzle.design.machine
    if machine.layout == "spaced":
        # A router rounds the seams, so its pieces stray further. No bleed passes the middle of the gap.
        gap = machine.spacing + (machine.tool or puzzle.design.material.kerf)
        return min(PIECE_BLEED + machine.tool / 2, gap / 2)
    return PIECE_BLEED if puzzle.cut.is_frame.any() else picture.bleed


def _choose_scale(own_scale: float, box: Box) -> float:
    """Pixels to the mm: the picture's own, if that is within the limits."""
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    least = min(_LEAST_DPI / INCH, math.sqrt(_MOST_ENLARGED_PIXELS / (width * height)))
    most = min(_MOST_DPI / INCH, math.sqrt(_MOST_PIXELS / (width * height)), _MOST_SIDE / max(width, height))
    return min(max(own_scale, least), most)
