"""How large the outline is made, and the reason that the user is given."""

import math
from dataclasses import dataclass

import numpy as np

from jigsawstudio.model.design import LONGEST_SIDE, SHORTEST_SIDE
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.readers.drawing import USUAL_SIDE

Pair = tuple[float, float]

_AS_ASKED, USUAL_SIZE = "as asked", "the usual size"


@dataclass(frozen=True)
class Sizing:
    """What the design says about size. `proportions` are those of its picture or its grid.

    A shaped edge is in scale with the pieces, and goes by their `pitch` if that is known, else by their `count`.
    """

    size: Pair | float | None
    scale: float = 1.0
    proportions: Pair | None = None
    piece_size: float | None = None
    count: int = 1
    pitch: float | None = None

    def stretch(self) -> tuple[Pair, str]:
        """The width and height for a shape that takes any, and the reason."""
        if isinstance(self.size, tuple):
            (width, height), reason = self.size, self._explain_asked(_AS_ASKED)
        else:
            own = np.array(self.proportions or (3, 2), float)
            usual = "in the picture's proportions" if self.proportions else USUAL_SIZE
            factor, reason = self.factor(own, USUAL_SIDE / own.max(), usual)
            width, height = (own * factor).round(9).tolist()
        if not self.piece_size:
            return (width, height), reason
        columns, rows = (math.floor(side / self.piece_size + 1e-6) for side in (width, height))
        if not columns or not rows:
            raise InputError(f"no piece of {self.piece_size:g} mm fits in {width:g} × {height:g} mm: make it smaller")
        return (columns * self.piece_size, rows * self.piece_size), f"for whole pieces of {self.piece_size:g} mm"

    def factor(self, own: np.ndarray, usual: float, why: str) -> tuple[float, str]:
        """The scale for a shape that keeps its proportions. With no size asked for, it is `usual` because of `why`."""
        if self.size is None:
            return usual * self.scale, why if self.scale == 1 else f"{why}, then scaled by {self.scale:g}"
        factor = float(np.min(self.size / own))
        if isinstance(self.size, tuple) and not np.allclose(own * factor, self.size, atol=0.01):
            return factor, self._explain_asked(
                "fitted inside {:g} × {:g} mm to keep its proportions".format(*self.size)
            )
        return factor, self._explain_asked(_AS_ASKED)

    def _explain_asked(self, reason: str) -> str:
        return reason if self.scale == 1 else f"{reason}; a size overrides the scale"


def check_size(size: np.ndarray, reason: str) -> None:
    """Raise InputError if an outline of this width and height is past the limits."""
    if not SHORTEST_SIDE - 1e-6 <= size.max() <= LONGEST_SIDE + 1e-6:
        limits = f"{SHORTEST_SIDE:g} to {LONGEST_SIDE:,.0f} mm"
        raise InputError(f"the outline would be {size.max():,.1f} mm long, {reason}: set a size from {limits}")


def note_size(size: np.ndarray, reason: str, framed: np.ndarray | None) -> list[Note]:
    """A note on the size and its reason, unless it is what the user expects. `framed` is the size with any frame."""
    if framed is None and reason in (_AS_ASKED, USUAL_SIZE):
        return []
    text = f"The outline is {size[0]:.2f} × {size[1]:.2f} mm, {reason}"
    if framed is not None:
        text += f"; {framed[0]:.2f} × {framed[1]:.2f} mm with its frame"
    return [Note(text, code="size", measure=float(size.max()))]
