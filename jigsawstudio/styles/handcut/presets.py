"""The hand-cut styles."""

from operator import attrgetter

from jigsawstudio.model.material import Material
from jigsawstudio.styles.contract import Style
from jigsawstudio.styles.handcut.filling import add_tabs, fill
from jigsawstudio.styles.tabs.settings import HandCutSettings

_LEAST_NECKS = 6.5
"""The smallest pitch, in minimum necks, at which every piece has room for connectors that lock."""


def _least_pitch(settings: HandCutSettings, material: Material) -> float:
    """A wide kerf needs room as a wide neck does, since the head must overhang by more."""
    return _LEAST_NECKS * max(material.min_neck, 4 * material.kerf)


def _style(name: str, summary: str, defaults: HandCutSettings) -> Style:
    return Style(
        name,
        name.capitalize(),
        summary,
        defaults,
        _least_pitch,
        fill=fill,
        add_tabs=add_tabs,
        varies_size=True,
        is_unique=attrgetter("unique"),
    )


STYLES = (
    _style(
        "victorian",
        "Flowing hand-sawn lines, with earlets and a mix of other connectors.",
        HandCutSettings(tab="library", library="earlet, ear, twin, club, teardrop, hook"),
    ),
    _style(
        "swirl",
        "Sweeping lines that wind into curls and spirals.",
        HandCutSettings(tab="library", library="curl, spiral, hook", flow=0.85),
    ),
)
