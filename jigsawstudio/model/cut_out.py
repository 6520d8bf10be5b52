"""The recipe for an outline that goes around the picture's subject."""

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.guides import Stroke
from jigsawstudio.model.settings import Settings

KEEP, REMOVE = 1.0, -1.0
"""The values of a stroke that corrects the subject."""


class Subject(Settings, frozen=True):
    """What was found in one picture, kept so that the design needs no model on another machine."""

    picture: str
    """The picture's fingerprint."""
    mask: Asset
    """A small PNG that is white on the subject, before any stroke."""
    strokes: tuple[Stroke, ...]
    """Those that the outline was drawn with."""
    outline: str
    """The digest of the outline that was drawn. If the design has another, the user has chosen that one since."""
    box: tuple[float, float, float, float]
    """The outline's bounds, in pixels of the picture."""


class CutOut(Settings, frozen=True):
    """Asks for the outline of the picture's subject. `found` is filled in when the puzzle is made.

    `strokes` are in pixels of the upright picture: a value of 1 keeps and -1 removes. Without `use_model`, the subject
    of a real scene is told by its colours alone, and nothing is fetched.
    """

    strokes: tuple[Stroke, ...] = ()
    use_model: bool = True
    found: Subject | None = None
