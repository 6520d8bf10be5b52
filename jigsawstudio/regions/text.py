"""Letters as an outline. This module loads Qt, so import it only when there is text to set."""

import sys
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QGuiApplication, QPainterPath, QRawFont, QTextLayout

from jigsawstudio.geometry.affine import scale_chains, translate_chains
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.polygons import fill_between
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.settings import choose
from jigsawstudio.readers.drawing import Drawing
from jigsawstudio.readers.pen import Pen
from jigsawstudio.readers.shapes import BLACK, DrawnShape, corner_and_size
from jigsawstudio.regions.areas.painting import fill_shape
from jigsawstudio.regions.fattening import fatten_letter
from jigsawstudio.regions.fitting import fit_walls
from jigsawstudio.regions.silhouette import find_silhouette
from jigsawstudio.regions.tracing import CurvedArea
from jigsawstudio.regions.whole_letters import make_letters_whole

MOST_LETTERS = 100
_EM = 1000
_FATTEST = 0.11 * _EM
"""The offset at a weight of 1."""
_SPACING_RANGE = 0.3 * _EM
"""What a spacing of 1 adds between letters."""
_LINE_GAP = 0.06 * _EM
_HAIRLINE = 0.012 * _EM
_BOARD_GAP = 0.1 * _EM
"""The least that is added between whole letters, so that the board between them is sound."""
_FLATNESS, _FIT_TOLERANCE = 5e-6 * _EM, 5e-5 * _EM
_OVERLAP_FLATNESS = 1e-3 * _EM
_USUAL_CAP_HEIGHT = 0.7 * _EM
_HEAVY_FONTS = ("Arial Black", "Verdana", "Liberation Sans", "Arial", "Helvetica", "DejaVu Sans")
_one_at_a_time = threading.Lock()


def set_text(text: str, family: str, weight: float, spacing: float, whole: bool = False) -> CurvedArea:
    """The letters in the family's heaviest weight, at no particular size. Lines are centred under each other.

    `weight` and `spacing` are those of an Outline. `whole` letters are one part each, and stand apart for a board.
    """
    if len(text) > MOST_LETTERS:
        raise InputError(f"the text takes at most {MOST_LETTERS} letters, not {len(text):,}")
    offset = weight * _FATTEST
    with _one_at_a_time, _font_access():
        # Neighbours grow towards each other, so they start twice the offset further apart.
        letter_gap = _BOARD_GAP + _SPACING_RANGE * max(spacing, 0) if whole else _SPACING_RANGE * spacing
        font = _make_font(_choose_family(family), 2 * offset + letter_gap)
        letters = _set_lines(unicodedata.normalize("NFC", text), font, 2 * offset + _LINE_GAP + whole * _BOARD_GAP)
    if not letters:
        raise InputError("the text outline has no letters: type some")
    if offset or whole:
        areas = (fill_shape(DrawnShape(letter), _FLATNESS) for letter in letters)
        fattened = [fatten_letter(area, offset, _EM) if offset else area for area in areas if not area.is_empty]
        fattened = make_letters_whole(fattened, _EM) if whole else _close_hairlines(fattened)
        letters = [fit_walls(shapely.union_all(fattened), _FIT_TOLERANCE)]
    return find_silhouette(Drawing("the text", (DrawnShape(Chains.concatenate(letters), fill=BLACK),))).material


def _close_hairlines(letters: list[shapely.Geometry]) -> list[shapely.Geometry]:
    """The letters, and what joins those that all but touch. The beam would burn the hair between them away."""
    one, other = shapely.STRtree(letters).query(letters, "dwithin", _HAIRLINE) if letters else ((), ())
    apart = [(letters[i], letters[j]) for i, j in zip(one, other, strict=True) if i < j]
    return letters + [part for pair in apart if shapely.disjoint(*pair) for part in fill_between(*pair, _HAIRLINE)]


def set_plain_lines(lines: Sequence[str], family: str) -> list[Chains]:
    """The contours of each line in the family's regular weight, with capitals 1 tall and the baseline at y = 0.

    Other installed fonts stand in for letters that the family lacks. Raises InputError for a letter that none has.
    """
    with _one_at_a_time, _font_access():
        font = _make_font(_choose_family(family), 0)
        font.setWeight(QFont.Weight.Normal)
        metrics = QFontMetricsF(font)
        cap_height = metrics.capHeight() or _USUAL_CAP_HEIGHT
        for letter in dict.fromkeys("".join(lines)):
            # A colour emoji is in a font, but has no outline.
            has_ink = unicodedata.category(letter)[0] in "LNPS"
            if has_ink and not (metrics.inFontUcs4(ord(letter)) and _set_line(letter, font)):
                raise InputError(f"no installed font has an outline for {letter!r}: leave it out, or install one")
        rows = [_set_line(line, font) for line in lines]
    return [scale_chains(_remove_overlaps(row), 1 / cap_height) for row in rows]


def _remove_overlaps(glyphs: list[Chains]) -> Chains:
    """The letters of a script overlap, as do the strokes of a variable font. Only their common edge is kept."""
    contours = Chains.concatenate([NO_CHAINS, *glyphs])
    if not glyphs or shapely.multilinestrings(contours.flatten(_OVERLAP_FLATNESS).linestrings()).is_simple:
        return contours
    return fit_walls(
        shapely.union_all([fill_shape(DrawnShape(glyph), _FIT_TOLERANCE) for glyph in glyphs]), _OVERLAP_FLATNESS
    )


def find_glyphs(characters: str, families: Sequence[str], tries_all: bool) -> dict[str, tuple[str, Chains]]:
    """For each character, the first of the families that has an outline for it, and that outline's contours.

    A character that none has is left out, unless `tries_all` and another installed family has it. A lone family must
    be installed; of several, those that are not are passed over.
    """
    found: dict[str, tuple[str, Chains]] = {}
    with _one_at_a_time, _font_access():
        installed = QFontDatabase.families()
        chosen = [_choose_family(families[0])] if len(families) == 1 else [f for f in families if f in installed]
        for family in [*chosen, *(installed if tries_all else ())]:
            font = QFont(family)
            font.setPixelSize(_EM)
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
            outlines = QRawFont.fromFont(font)
            for character in characters:
                index = 0 if character in found else outlines.glyphIndexesForString(character)[0]
                if index and len(contours := _convert_path(outlines.pathForGlyph(index))):
                    found[character] = family, contours
            if len(found) == len(characters):
                break
    return found


@contextmanager
def _font_access() -> Iterator[None]:
    """Qt has fonts only while an application exists. Without the window, one that needs no display stands in."""
    if QGuiApplication.instance():
        yield
        return
    application = QGuiApplication(["jigsawstudio", *(("-platform", "offscreen") if sys.platform == "linux" else ())])
    try:
        yield
    finally:
        application.shutdown()


def _choose_family(family: str) -> str:
    families = QFontDatabase.families()
    if not families:
        raise InputError("no font is installed: install one, or load the text as an SVG outline")
    if not family:
        return next((name for name in _HEAVY_FONTS if name in families), QFont().defaultFamily())
    plain = {name.partition(" [")[0] for name in families}  # some names carry their foundry in brackets
    return choose("font", family, sorted({*families, *plain}))


def _make_font(family: str, letter_spacing: float) -> QFont:
    font = QFont(family)
    font.setPixelSize(_EM)
    font.setWeight(QFont.Weight.Black)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, letter_spacing)
    return font


def _set_lines(text: str, font: QFont, line_gap: float) -> list[Chains]:
    """The contours of each glyph, in place."""
    metrics = QFontMetricsF(font)
    for letter in text:
        if letter.isprintable() and not metrics.inFontUcs4(ord(letter)):
            raise InputError(f"no installed font has the letter {letter!r}: leave it out, or install a font that has")
    glyphs, top = [], 0.0
    for line in text.splitlines():
        if row := _set_line(line, font):
            (left, row_top), (width, height) = corner_and_size(Chains.concatenate(row))
            glyphs += [translate_chains(glyph, (-left - width / 2, top - row_top)) for glyph in row]
            top += height
        top += line_gap
    return glyphs


def _set_line(line: str, font: QFont) -> list[Chains]:
    layout = QTextLayout(line, font)
    layout.beginLayout()
    row = layout.createLine()
    row.setNumColumns(len(line.encode("utf-16-le")))
    row.setPosition(QPointF(0, -row.ascent()))  # so that the baseline is at 0, whichever fonts stand in
    layout.endLayout()
    glyphs = (
        _convert_path(run.rawFont().pathForGlyph(index).translated(position))
        for run in layout.glyphRuns()
        for index, position in zip(run.glyphIndexes(), run.positions(), strict=True)
    )
    return [glyph for glyph in glyphs if len(glyph)]


def _convert_path(path: QPainterPath) -> Chains:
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
    return complex(element.x, element.y)  # type: ignore[attr-defined, unused-ignore]
