"""The tabbed styles."""

from functools import partial

from jigsawstudio.model.material import Material
from jigsawstudio.styles.style import Style
from jigsawstudio.styles.tabbed import courses, radial
from jigsawstudio.styles.tabbed.filling import fill, reroll
from jigsawstudio.styles.tabbed.lattice import Builder
from jigsawstudio.styles.tabbed.settings import GridSettings, LatticeSettings, ShatterSettings, TabSettings
from jigsawstudio.styles.tabbed.voronoi import voronoi

_ROUND = LatticeSettings(tab="round")  # straight shoulders let the lattice show


def _least_pitch(necks: float, settings: TabSettings, material: Material) -> float:
    return necks * material.min_neck


def _style(name: str, title: str, summary: str, build: Builder, defaults: TabSettings, necks: float) -> Style:
    """`necks` is the smallest pitch, in minimum necks, at which the lattice has room for its tabs."""
    return Style(
        name,
        title,
        summary,
        defaults,
        partial(_least_pitch, necks),
        fill=partial(fill, build=build),
        reroll=reroll,
        varies_size=build is voronoi,
    )


STYLES = (
    _style(
        "classic", "Classic", "The die-cut look: curved shoulders and round heads.", courses.grid, GridSettings(), 3.8
    ),
    _style("spline", "Spline", "Hand-sawn tabs, no two alike.", courses.grid, GridSettings(tab="spline"), 3.8),
    _style("bulb", "Bulb", "Straight edges with a broad-headed tab.", courses.grid, GridSettings(tab="bulb"), 3.8),
    _style("bump", "Bump", "One flowing sweep from corner to corner.", courses.grid, GridSettings(tab="bump"), 3.8),
    _style("brick", "Brick", "Staggered courses, like a wall.", courses.brick, _ROUND, 4.5),
    _style("hex", "Hexagon", "A honeycomb with six tabs to a piece.", courses.hexagons, _ROUND, 4.5),
    _style("triangle", "Triangle", "Three-sided pieces in a star pattern.", courses.triangles, _ROUND, 4.5),
    _style("rings", "Rings", "Rings of pieces around a round centre.", radial.rings, _ROUND, 4.5),
    _style("voronoi", "Voronoi", "Uneven cells, like a stone pavement.", voronoi, _ROUND, 4.5),
    _style(
        "shatter",
        "Shatter",
        "Broken glass around a point of impact.",
        radial.shatter,
        ShatterSettings(tab="angular"),
        5.5,
    ),
)
