"""Every style, by name."""

from typing import Any

from jigsawstudio.model.design import Design
from jigsawstudio.model.settings import changed, choose
from jigsawstudio.styles.fractal import filling as fractal
from jigsawstudio.styles.grown import presets as grown
from jigsawstudio.styles.style import Style
from jigsawstudio.styles.tabbed import presets as tabbed

STYLES: dict[str, Style] = {style.name: style for style in (*tabbed.STYLES, *grown.STYLES, fractal.STYLE)}


def style_named(name: str) -> Style:
    return STYLES[choose("style", name, STYLES)]


def settings_of(design: Design) -> Any:
    """The style's settings struct, with the design's values read into it."""
    return changed(style_named(design.style).defaults, design.settings)
