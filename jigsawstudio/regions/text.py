"""Letters as an outline. This module loads Qt, so import it only when there is text to set."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import shapely
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QGuiApplication, QPainterPath

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.settings import choose
from jigsawstudio.readers import areas
from jigsawstudio.readers.drawing import Drawing
from jigsawstudio.readers.pen import Pen
from jigsawstudio.readers.shapes import DrawnShape
from jigsawstudio.regions.silhouette import silhouette_of
from jigsawstudio.regions.walls import Shape, fit_walls

MOST_LETTERS = 100
_EM = 1000
_FATTEST = 0.11 * _EM
_HEAVY_FONTS = ("Arial Black", "Verdana", "Liberation Sans", "Arial", "Helvetica", "DejaVu Sans")
_one_at_a_time = threading.Lock()


@lru_cache(8)
def set_text(text: str, family: str, weight: float, spacing: float) -> Shape:
    """The letters in the family's heaviest weight. Lines are centred under each other."""
    if len(text) > MOST_LETTERS:
        raise InputError(f"the text takes at most {MOST_LETTERS} letters, not {len(text):,}")
    fat = weight * _FATTEST
    with _one_at_a_time, _fonts():
        letters = _outlines(text, _installed(family), 1.6 * fat + 0.3 * _EM * spacing, fat)
    if not len(letters):
        raise InputError("the text outline has no letters: type some")
    if fat:
        area = areas.fill_figure(DrawnShape(letters), 0.005).buffer(fat, quad_segs=32)
        letters = fit_walls(shapely.make_valid(area), 0.05)
    return silhouette_of(Drawing("the text", (DrawnShape(letters, fill="#000000"),))).shape


@contextmanager
def _fonts() -> Iterator[None]:
    """Qt has fonts only while an application exists. Without the window, one that needs no display stands in."""
    if QGuiApplication.instance():
        yield
        return
    application = QGuiApplication(["jigsawstudio", *(("-platform", "offscreen") if sys.platform == "linux" else ())])
    try:
        yield
    finally:
        application.shutdown()


def _installed(family: str) -> str:
    families = QFontDatabase.families()
    if not families:
        raise InputError("no font is installed: install one, or load the text as an SVG outline")
    if not family:
        return next((name for name in _HEAVY_FONTS if name in families), QFont().defaultFamily())
    plain = {name.partition(" [")[0] for name in families}  # some names carry their foundry in brackets
    return choose("font", family, sorted({*families, *plain}))


def _outlines(text: str, family: str, spacing: float, fat: float) -> Chains:
    font = QFont(family)
    font.setPixelSize(_EM)
    font.setWeight(QFont.Weight.Black)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    metrics = QFontMetricsF(font)
    for letter in text:
        if letter.isprintable() and not metrics.inFontUcs4(ord(letter)):
            raise InputError(f"no installed font has the letter {letter!r}: leave it out, or install a font that has")
    font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, spacing)
    path, top = QPainterPath(), 0.0
    for line in text.splitlines():
        row = QPainterPath()
        row.addText(0, 0, font, line)
        box = row.boundingRect()
        path.addPath(row.translated(-box.center().x(), top - box.top()))
        top += box.height() + 2 * fat + 0.06 * _EM
    return _chains(path)


def _chains(path: QPainterPath) -> Chains:
    pen = Pen()
    elements = iter([path.elementAt(index) for index in range(path.elementCount())])
    for element in elements:
        if element.isMoveTo():
            pen.move_to(_point_of(element))
        elif element.isLineTo():
            pen.line_to(_point_of(element))
        else:  # a cubic takes three elements
            pen.cubic_to(_point_of(element), _point_of(next(elements)), _point_of(next(elements)))
    return pen.chains()


def _point_of(element: QPainterPath.Element) -> complex:
    return complex(element.x, element.y)  # type: ignore[attr-defined]
