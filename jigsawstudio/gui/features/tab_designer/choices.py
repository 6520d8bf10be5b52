"""Which tab shapes a design draws from, and how they come out on its pieces."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.design import Design
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import Seams
from jigsawstudio.styles.registry import find_style, settings_of
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import draw_tabs
from jigsawstudio.styles.tabs.library import LIBRARY, ticked_names, use_library_shapes
from jigsawstudio.styles.tabs.settings import Tab


def shapes_used(design: Design) -> list[str]:
    """Empty for a style without tabs."""
    style = find_style(design.style)
    if style is None or not style.draws_tabs:
        return []
    settings = settings_of(design)
    return ticked_names(settings.library, design.tab_shapes) if settings.tab == LIBRARY else [settings.tab]


def use_shapes(design: Design, names: Sequence[str]) -> Design:
    if len(names) == 1 and names[0] in get_args(Tab):
        return design.but(settings=design.settings | {"tab": names[0]})
    return use_library_shapes(design, names)


def piece_size(puzzle: Puzzle) -> float:
    cut = puzzle.cut
    return float(np.sqrt(cut.usual_area))


def sample_tabs(name: str, seeds: np.ndarray, size: float, context: TabContext) -> Chains:
    """Tabs as the puzzle would draw them, in mm, on the edge of a square piece."""
    bases = np.repeat(bezier.lines((0, 0), (size, 0)), len(seeds), axis=0)
    tab = {"tab_shape": name.encode(), "tab_side": 1, "tab_position": 0.5, "tab_size": size, "tab_seed": seeds}
    return draw_tabs(Seams.of(list(bases[:, None]), base=bases, **tab).records, context)
