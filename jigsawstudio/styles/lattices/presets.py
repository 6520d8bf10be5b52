"""The styles that put tabs on the edges of a lattice."""

import math
from dataclasses import replace
from functools import partial

from jigsawstudio.model.material import Material
from jigsawstudio.styles.contract import Handle, Style
from jigsawstudio.styles.lattices.cells import cells_per_piece, clip_lattice
from jigsawstudio.styles.lattices.lattice import LayLattice
from jigsawstudio.styles.lattices.rings import lay_rings
from jigsawstudio.styles.lattices.rows import lay_bricks, lay_grid, lay_hexagons, lay_triangles
from jigsawstudio.styles.lattices.shatter import lay_shards
from jigsawstudio.styles.lattices.tab_placement import FLOWING, STRAIGHT, TabHabit
from jigsawstudio.styles.lattices.tabbing import add_tabs
from jigsawstudio.styles.lattices.voronoi import lay_voronoi
from jigsawstudio.styles.tabs.settings import GridSettings, LatticeSettings, ShatterSettings, Tab, TabSettings

_KERFS_PER_NECK = 3
"""A wide kerf needs room as a wide neck does, since the head must overhang by more."""
_ROUND = LatticeSettings(tab="round")  # straight shoulders let the lattice show


def make_lattice_style(
    name: str, summary: str, lay: LayLattice, defaults: TabSettings, necks: float, habit: TabHabit = STRAIGHT
) -> Style:
    """A locking style that fills any region with the lattice, and puts tabs on its edges.

    `necks` is the smallest pitch, in minimum necks, at which the lattice has room for tabs that lock.
    """

    def least_pitch(settings: TabSettings, material: Material) -> float:
        return necks * max(material.min_neck, _KERFS_PER_NECK * material.kerf) * math.sqrt(cells_per_piece(settings))

    return Style(
        name,
        name.capitalize(),
        summary,
        defaults,
        least_pitch,
        fill=partial(clip_lattice, lay),
        add_tabs=partial(add_tabs, habit=habit),
        is_unique=lambda settings: settings.unique,
        exact_count=False,
    )


def _make_grid_style(name: Tab, summary: str) -> Style:
    return make_lattice_style(name, summary, lay_grid, GridSettings(tab=name), 3, FLOWING)


_HEX = make_lattice_style("hex", "A honeycomb of pieces with three tabs and three blanks.", lay_hexagons, _ROUND, 3.9)
_VORONOI = make_lattice_style("voronoi", "Uneven cells, like a stone pavement.", lay_voronoi, _ROUND, 3.4)
_SHATTER = make_lattice_style(
    "shatter",
    "Broken glass around a point of impact.",
    lay_shards,
    ShatterSettings(tab="angular"),
    3.4,
    TabHabit(short_edge=0.72),
)

STYLES = (
    _make_grid_style("classic", "The die-cut look: curved shoulders and round heads."),
    _make_grid_style("spline", "Free-flowing tabs that look hand-sawn."),
    _make_grid_style("bulb", "Straight edges with a broad-headed tab."),
    _make_grid_style("bump", "One flowing sweep from corner to corner."),
    make_lattice_style("brick", "Staggered courses, like a wall.", lay_bricks, _ROUND, 3.9, FLOWING),
    replace(_HEX, title="Hexagon"),
    make_lattice_style("triangle", "Three-sided pieces in a star pattern.", lay_triangles, _ROUND, 3),
    make_lattice_style("rings", "Rings of pieces around a round centre.", lay_rings, _ROUND, 3.4, FLOWING),
    replace(_VORONOI, varies_size=True, exact_count=True),
    replace(_SHATTER, handles=(Handle("Move the impact", "impact_x", "impact_y"),), exact_count=True),
)
