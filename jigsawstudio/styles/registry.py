"""Every style, by name."""

from typing import Any

from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.settings import change_settings, choose
from jigsawstudio.styles.contract import Style
from jigsawstudio.styles.fractal import filling as fractal
from jigsawstudio.styles.grown import presets as grown
from jigsawstudio.styles.handcut import presets as handcut
from jigsawstudio.styles.lattices import presets as lattices

STYLES: dict[str, Style] = {
    style.name: style for style in (*lattices.STYLES, *handcut.STYLES, *grown.STYLES, fractal.STYLE)
}


def find_style(name: str) -> Style | None:
    """None for an imported cut, and for a style that this release lacks. Such a cut can still be edited and written."""
    try:
        return style_named(name)
    except InputError:
        return None


def style_named(name: str) -> Style:
    return STYLES[choose("style", name, STYLES)]


def settings_of(design: Design) -> Any:
    """The style's settings struct, with the design's values read into it."""
    return change_settings(style_named(design.style).defaults, design.settings)
