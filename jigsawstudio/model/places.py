"""The range of every coordinate in a design. GEOS can crash on one that is not finite."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

FARTHEST = 1e6
Place = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]
"""The limits hold for what is read from a file. A design made in Python needs `are_places`."""


def are_places(*groups: Iterable[float] | None) -> bool:
    return all(abs(number) <= FARTHEST for group in groups for number in group or ())
