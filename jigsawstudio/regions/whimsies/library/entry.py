"""One thing in the library."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from jigsawstudio.geometry.caching import unlocked_property
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.regions.whimsies.figure import Motif, read_figure


class Source(StrEnum):
    """Where a figure comes from, in the order that lists show them."""

    USER = "user"
    DRAWN = "drawn"
    GENERATED = "generated"
    ICON = "icon"
    GLYPH = "glyph"


@dataclass(frozen=True, eq=False)
class Entry:
    """A figure, or a generated family of them. Nothing is read or drawn until it is asked for.

    `words` are more terms that a search finds it by. `make` takes a seed and gives a file of `storage.figures`.
    """

    name: str
    title: str
    themes: tuple[str, ...]
    source: Source
    make: Callable[[int], bytes] = field(repr=False)
    words: str = ""

    def draw(self, seed: int = 0) -> Asset:
        """The figure as a design embeds it. Only a generated family heeds `seed`."""
        return Asset(self.name, self.make(seed)) if self.source is Source.GENERATED else self._only_figure

    def motif(self, seed: int = 0) -> Motif:
        """The figure as drawn. See `Motif.make_cuttable` for a given size and material."""
        return self.draw(seed).derive(read_figure)

    def whimsy(self, seed: int = 0) -> Whimsy:
        """A whimsy with the figure embedded, and its place and size left to the studio."""
        return Whimsy(name=self.name, figure=self.draw(seed))

    @unlocked_property
    def _only_figure(self) -> Asset:
        return Asset(self.name, self.make(0))


def spell_title(name: str) -> str:
    return name.replace("-", " ").capitalize()
