"""Figures from the openly licensed icon fonts of the qtawesome package, read with fontTools and without Qt.

resources/whimsies/icons.toml chooses the icons and gives their themes. It leaves out logos and interface symbols.
"""

import json
import logging
import re
import threading
import tomllib
from functools import cache, cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.errors import InputError
from jigsawstudio.readers.pen import Pen
from jigsawstudio.regions.whimsies.library.entry import Entry, Source, spell_title
from jigsawstudio.regions.whimsies.reading import fill_glyph
from jigsawstudio.storage.files import resource

if TYPE_CHECKING:
    from fontTools.ttLib import TTFont


class _IconFont:
    """The font whose files start with `stem`. Its solid icons have names that end in `suffix`."""

    def __init__(self, stem: str, suffix: str = "") -> None:
        self._stem, self._suffix = stem, suffix
        self._lock = threading.Lock()  # fontTools reads its tables on demand, from one open file

    def read_contours(self, name: str) -> Chains:
        """The icon's contours, with y down."""
        from fontTools.pens.basePen import decomposeQuadraticSegment
        from fontTools.pens.recordingPen import DecomposingRecordingPen

        with self._lock:
            if name + self._suffix not in self._code_points:
                raise InputError(f"the installed qtawesome has no icon {name!r}: choose another figure")
            recording = DecomposingRecordingPen(self._glyphs)
            self._glyphs[self._glyph_names[int(self._code_points[name + self._suffix], 16)]].draw(recording)
        pen = Pen()
        for command, points in recording.value:
            if command == "qCurveTo" and points[-1] is None:  # a contour with no point on the curve
                start = tuple((first + last) / 2 for first, last in zip(points[0], points[-2], strict=True))
                pen.move_to(_flip(start))
                points = (*points[:-1], start)
            if command == "qCurveTo":
                for handle, end in decomposeQuadraticSegment(points):
                    pen.quadratic_to(_flip(handle), _flip(end))
            else:
                steps = {"moveTo": pen.move_to, "lineTo": pen.line_to, "curveTo": pen.cubic_to, "closePath": pen.close}
                steps[command](*map(_flip, points))  # type: ignore[operator]
        return pen.chains()

    def _find_file(self, suffix: str) -> Path:
        # Importing qtawesome would load Qt, and only its files are wanted.
        spec = find_spec("qtawesome")
        paths = (
            sorted((Path(spec.origin).parent / "fonts").glob(f"{self._stem}*{suffix}")) if spec and spec.origin else []
        )
        if not paths:
            raise InputError(f"the icon font {self._stem} is missing: install qtawesome 1.4 or later")
        return paths[-1]

    @cached_property
    def _font(self) -> "TTFont":
        from fontTools.ttLib import TTFont

        logging.getLogger("fontTools").setLevel(logging.ERROR)  # it remarks on the fonts' dates and padding
        return TTFont(self._find_file(".ttf"))

    @cached_property
    def _code_points(self) -> dict[str, str]:
        return json.loads(self._find_file(".json").read_bytes())

    @cached_property
    def _glyph_names(self) -> dict[int, str]:
        return self._font.getBestCmap()

    @cached_property
    def _glyphs(self) -> Any:
        return self._font.getGlyphSet()


@cache
def list_icons() -> tuple[Entry, ...]:
    """An icon's name is its font's prefix and its name in that font, such as `mdi-cat`."""
    fonts = {
        "fa": _IconFont("fontawesome6-solid"),
        "mdi": _IconFont("materialdesignicons6"),
        "ph": _IconFont("phosphor", "-fill"),
        "ri": _IconFont("remixicon", "-fill"),
    }
    themes: dict[tuple[str, str], list[str]] = {}
    for theme, by_font in tomllib.loads((resource("whimsies") / "icons.toml").read_text("utf-8")).items():
        for prefix, names in by_font.items():
            for name in names.split():
                themes.setdefault((prefix, name), []).append(theme)
    return tuple(
        Entry(f"{prefix}-{name}", _title_of(name), tuple(its), Source.ICON, partial(_make, fonts[prefix], name))
        for (prefix, name), its in themes.items()
    )


def _title_of(name: str) -> str:
    return spell_title(re.sub(r"-(variant|simple|\d)\b", "", name))


def _make(font: _IconFont, name: str, _seed: int) -> bytes:
    return fill_glyph(font.read_contours(name)).to_asset(name).data


def _flip(point: tuple[float, ...]) -> complex:
    return complex(point[0], -point[1])
