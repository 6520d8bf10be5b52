"""Regenerate docs/reference/styles.md and its pictures from the presets: python tools/make_gallery.py"""

from collections import defaultdict
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw

from jigsawstudio import Design, generate
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.settings import Field, describe
from jigsawstudio.styles.registry import STYLES

DOCS = Path(__file__).parent.parent / "docs"
SAMPLE = Design(size=(300.0, 200.0), pieces=54, seed=4)
PIXELS_PER_MM, OVERSAMPLING = 2, 4
LIGHT, DARK, INK = np.array([246, 233, 207]), np.array([214, 178, 126]), (66, 42, 20)

INTRODUCTION = """# Styles and settings

Each picture shows a style at its defaults, at 300 × 200 mm with about 54 pieces.
[Choosing a cut](../choosing-a-cut.md) explains the kinds of style.
"""
SETTINGS_INTRODUCTION = """
## Settings

Change a setting in the window's **Style** section, or with `--set name=value`. Hover over it in the window to read what
it does. `jigsawstudio settings STYLE` prints the same explanations, with that style's defaults.

| Styles | Settings and their ranges |
|---|---|"""
TABS = """
## Tab shapes

| `tab` | Shape |
|---|---|
| `classic` | Hollow shoulders and a round head, as in a die-cut puzzle |
| `round` | A round head on straight shoulders, which lets the pattern show |
| `spline` | A free curve that differs from tab to tab |
| `bulb` | A broad, flat head. `tab_size` changes only its height. |
| `bump` | One sweep from each corner to the top |
| `angular` | Straight lines only |
| `earlet`, `ear` | A broad head with two lobes, or a leaning head with one |
| `twin`, `club`, `teardrop` | A round head with two lobes, three or none |
| `hook`, `curl`, `spiral` | Two arms that wind round each other, by up to a full turn |
| `arrow`, `clover`, `diamond`, `dovetail`, `heart`, `keyhole`, `mushroom`, `tulip` | A head of that shape |
| `library` | Each seam takes one of the shapes named in the `library` setting. |

The studio widens each tab's neck to the material's minimum. The shapes from `earlet` to `spiral` are enlarged as a
whole instead, so they need larger pieces. A seam that is too short for a tab stays plain.

`tools/make_gallery.py` writes this page.
"""


def draw_picture(cut: Cut) -> Image.Image:
    scale = PIXELS_PER_MM * OVERSAMPLING
    image = Image.new("RGB", tuple(round(side * scale) for side in cut.size))
    pen = ImageDraw.Draw(image)
    for polygon, shade in zip(cut.polygons(), np.random.default_rng(1).integers(0, 6, len(cut.pieces)), strict=True):
        colour = tuple((LIGHT + (DARK - LIGHT) * shade // 5).tolist())
        pen.polygon((shapely.get_coordinates(polygon.exterior) * scale).ravel().tolist(), colour)
    for line in cut.chains.flatten(0.02):
        pen.line((line * scale).ravel().tolist(), INK, OVERSAMPLING + 1, "curve")
    return image.reduce(OVERSAMPLING).quantize(32)


def format_setting(field: Field) -> str:
    if field.low is None:
        return f"`{field.name}`"
    return f"`{field.name}` ({f'{field.low:g} to {field.high:g} {field.unit}'.strip()})"


def format_settings() -> list[str]:
    """A row for each set of styles, with the settings that just those styles share."""
    styles_with = defaultdict(list)
    for style in STYLES.values():
        for field in describe(type(style.defaults)):
            styles_with[format_setting(field)].append(style.name)
    settings_of = defaultdict(list)
    for setting, names in styles_with.items():
        settings_of[", ".join(names)].append(setting)
    return [f"| {names} | {', '.join(settings)} |" for names, settings in settings_of.items()]


def format_page() -> str:
    cells = [f"![{s.title}](../gallery/{s.name}.png)<br>`{s.name}`: {s.summary}" for s in STYLES.values()]
    gallery = [f"| {' | '.join(cells[first : first + 3])} |" for first in range(0, len(cells), 3)]
    lines = [INTRODUCTION, "| | | |", "|---|---|---|", *gallery, SETTINGS_INTRODUCTION, *format_settings(), TABS]
    return "\n".join(lines)


if __name__ == "__main__":
    (DOCS / "gallery").mkdir(exist_ok=True)
    for name in STYLES:
        draw_picture(generate(SAMPLE.but(style=name)).cut).save(DOCS / "gallery" / f"{name}.png", optimize=True)
    (DOCS / "reference" / "styles.md").write_text(format_page(), encoding="utf-8")
