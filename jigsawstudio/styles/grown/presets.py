"""The styles that grow."""

from jigsawstudio.styles.contract import Style
from jigsawstudio.styles.grown import maze
from jigsawstudio.styles.grown.automaton import Automaton
from jigsawstudio.styles.grown.settings import AutomatonSettings, advise_on_size, cell_of, least_pitch


def _automaton_style(name: str, summary: str, defaults: AutomatonSettings) -> Style:
    return Style(
        name,
        name.title(),
        summary,
        defaults,
        least_pitch,
        grow=Automaton,
        varies_size=True,
        cell_size=cell_of,
        advise=advise_on_size,
    )


STYLES = (
    _automaton_style("starfish", "Compact bodies with a few stout arms.", AutomatonSettings()),
    _automaton_style(
        "dendrite",
        "Branches that fan out from the middle of each piece.",
        AutomatonSettings(grid_size=22, growth_radius=27, position_noise=0.25, body=0.62, steps=60),
    ),
    _automaton_style(
        "coral",
        "Long arms that wander far among their neighbours.",
        AutomatonSettings(grid_size=18, growth_radius=60, position_noise=0.9, body=0.0, steps=100),
    ),
    Style(
        "maze",
        "Maze",
        "Even lobes that wind round each other.",
        maze.MazeSettings(),
        maze.least_pitch,
        grow=maze.Maze,
        varies_size=True,
    ),
)
