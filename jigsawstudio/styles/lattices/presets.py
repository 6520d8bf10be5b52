"""The tabbed styles."""

import math
from functools import partial

from jigsawstudio.model.material import Material
from jigsawstudio.styles.contract import Style
from jigsawstudio.styles.lattices import radial
from jigsawstudio.styles.lattices import rows as courses
from jigsawstudio.styles.lattices.cells import cells_per_piece
from jigsawstudio.styles.lattices.filling import fill, reroll
from jigsawstudio.styles.lattices.lattice import Builder
from jigsawstudio.styles.lattices.voronoi import voronoi
from jigsawstudio.styles.tabs.settings import GridSettings, LatticeSettings, ShatterSettings, TabSettings

_ROUND = LatticeSettings(tab="round")  # straight shoulders let the lattice show


def _least_pitch(necks: float, settings: TabSettings, material: Material) -> float:
    """A wide kerf needs room as a wide neck does, since the head must overhang by more."""
    return necks * max(material.min_neck, 3 * material.kerf) * math.sqrt(cells_per_piece(settings))


def _style(name: str, summary: str, build: Builder, defaults: TabSettings, necks: float, title: str = "") -> Style:
    """`necks` is the smallest pitch, in minimum necks, at which the lattice has room for tabs that lock."""
    return Style(
        name,
        title or name.capitalize(),
        summary,
        defaults,
        partial(_least_pitch, necks),
        fill=partial(fill, build=build),
        reroll=reroll,
        varies_size=build is voronoi,
    )


STYLES = (
    _style("classic", "The die-cut look: curved shoulders and round heads.", courses.grid, GridSettings(), 3),
    _style("spline", "Free-flowing tabs that look hand-sawn.", courses.grid, GridSettings(tab="spline"), 3),
    _style("bulb", "Straight edges with a broad-headed tab.", courses.grid, GridSettings(tab="bulb"), 3),
    _style("bump", "One flowing sweep from corner to corner.", courses.grid, GridSettings(tab="bump"), 3),
    _style("brick", "Staggered courses, like a wall.", courses.brick, _ROUND, 3.9),
    _style("hex", "A honeycomb of pieces with three tabs and three blanks.", courses.hexagons, _ROUND, 3.9, "Hexagon"),
    _style("triangle", "Three-sided pieces in a star pattern.", courses.triangles, _ROUND, 3),
    _style("rings", "Rings of pieces around a round centre.", radial.rings, _ROUND, 3.4),
    _style("voronoi", "Uneven cells, like a stone pavement.", voronoi, _ROUND, 3.4),
    _style("shatter", "Broken glass around a point of impact.", radial.shatter, ShatterSettings(tab="angular"), 3.4),
)
