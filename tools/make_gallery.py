"""Regenerate docs/styles.md and its pictures from the presets: python tools/make_gallery.py"""

from itertools import groupby
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw

from jigsawstudio import Design, generate
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.settings import Field, describe
from jigsawstudio.styles.contract import Style
from jigsawstudio.styles.registry import STYLES

DOCS = Path(__file__).parent.parent / "docs"
SAMPLE = Design(size=(300.0, 200.0), pieces=54, seed=4)
PIXELS_PER_MM, OVERSAMPLING = 2, 4
LIGHT, DARK, INK = np.array([246, 233, 207]), np.array([214, 178, 126]), (66, 42, 20)

INTRODUCTION = """# Styles and settings

Each picture is 300 × 200 mm with 54 pieces asked for, at the style's defaults. Every style works in any outline.
Change a setting in the Style panel or with `--set name=value`. [Tabs](tabs.md) explains the lattices, the
hand-cut styles and the tabs, and [Architecture](architecture.md#grown-styles) the grown styles.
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


def format_value(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)


def format_row(field: Field, styles: list[Style]) -> str:
    span = f"{field.low:g} to {field.high:g} {field.unit}" if field.low is not None else ", ".join(field.choices)
    defaults = [format_value(getattr(style.defaults, field.name)) for style in styles]
    default = defaults[0] if len(set(defaults)) == 1 else " / ".join(defaults)
    return f"| `{field.name}` | {default} | {span.strip()} | {'Advanced. ' if field.advanced else ''}{field.help} |"


def format_page() -> str:
    cells = [f"![{s.title}](gallery/{s.name}.png)<br>`{s.name}`: {s.summary}" for s in STYLES.values()]
    lines = [INTRODUCTION, "| | | |", "|---|---|---|"]
    lines += [f"| {' | '.join(cells[first : first + 3])} |" for first in range(0, len(cells), 3)]
    for struct, group in groupby(STYLES.values(), lambda style: type(style.defaults)):
        styles = list(group)
        lines += ["", f"## {' / '.join(style.name for style in styles)}", ""]
        lines += ["| Setting | Default | Range | What it does |", "|---|---|---|---|"]
        lines += [format_row(field, styles) for field in describe(struct)]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    (DOCS / "gallery").mkdir(exist_ok=True)
    for name in STYLES:
        draw_picture(generate(SAMPLE.but(style=name)).cut).save(DOCS / "gallery" / f"{name}.png", optimize=True)
    (DOCS / "styles.md").write_text(format_page(), encoding="utf-8")
