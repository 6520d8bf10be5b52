"""Families of figures in which each seed gives a new member."""

from collections.abc import Callable
from functools import cache, partial

import shapely

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.regions.whimsies.figure import make_motif
from jigsawstudio.regions.whimsies.library.entry import Entry, Source, spell_title
from jigsawstudio.regions.whimsies.library.families.dancers import draw_dancer
from jigsawstudio.regions.whimsies.library.families.plants import draw_blossom, draw_leaf
from jigsawstudio.regions.whimsies.library.families.snowflakes import draw_snowflake
from jigsawstudio.regions.whimsies.library.families.variation import Variation

_Draw = Callable[[Variation], tuple[shapely.Polygon, Chains]]
_FAMILIES: tuple[tuple[str, _Draw, tuple[str, ...], str], ...] = (
    ("dancer", draw_dancer, ("people", "wedding"), "dancing ballet person"),
    ("snowflake", draw_snowflake, ("christmas",), "snow winter ice"),
    ("leaf", draw_leaf, ("woodland", "garden"), "leaves autumn plant"),
    ("blossom", draw_blossom, ("garden", "wedding"), "flower petals"),
)


@cache
def list_families() -> tuple[Entry, ...]:
    return tuple(
        Entry(name, spell_title(name), themes, Source.GENERATED, partial(_make_member, name, draw), words)
        for name, draw, themes, words in _FAMILIES
    )


def _make_member(name: str, draw: _Draw, seed: int) -> bytes:
    return make_motif(*draw(Variation(seed, name))).to_asset(name).data
