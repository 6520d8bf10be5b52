"""The settings of the tabbed styles."""

from typing import Annotated, Literal

from jigsawstudio.model.settings import Settings, about

USUAL_TAB_SIZE = 0.2

Tab = Literal[
    "classic",
    "round",
    "spline",
    "bulb",
    "bump",
    "angular",
    "earlet",
    "ear",
    "twin",
    "club",
    "teardrop",
    "hook",
    "curl",
    "spiral",
    "library",
    "arrow",
    "clover",
    "diamond",
    "dovetail",
    "heart",
    "keyhole",
    "mushroom",
    "tulip",
]


class TabSettings(Settings, frozen=True):
    tab: Annotated[Tab, about("Tab", "The shape of every tab. With library, each seam draws from the listed set.")] = (
        "classic"
    )
    library: Annotated[
        str,
        about("Tab shapes", "The shapes that the library tab draws from, by name, with commas between.", advanced=True),
    ] = "heart, dovetail, arrow, keyhole"
    tab_size: Annotated[
        float, about("Tab size", "Larger tabs grip better; smaller ones leave more of the picture whole.", 0.12, 0.3)
    ] = USUAL_TAB_SIZE
    jitter: Annotated[
        float, about("Jitter", "How much tabs and corners vary. At 0 all pieces are cut to one pattern.", 0, 1)
    ] = 0.5
    false_edges: Annotated[
        float,
        about(
            "False edges",
            "The share of inner seams cut straight, to pass for the border. All still lock.",
            0,
            0.4,
            advanced=True,
        ),
    ] = 0.0
    unique: Annotated[
        bool,
        about(
            "No lookalikes",
            "Draws a seam again if it matches another, so no piece fits in a wrong place.",
            advanced=True,
        ),
    ] = True


class LatticeSettings(TabSettings, frozen=True):
    waviness: Annotated[float, about("Waviness", "Bends the lines between the pieces into long waves.", 0, 1)] = 0.0
    fuse: Annotated[
        float, about("Fused pieces", "The share of pieces made of two to four cells, for mixed sizes and shapes.", 0, 1)
    ] = 0.0


class GridSettings(LatticeSettings, frozen=True):
    regular: Annotated[
        float,
        about(
            "Two tabs, two blanks",
            "The chance that a piece is given the familiar two tabs and two blanks.",
            0,
            1,
            advanced=True,
        ),
    ] = 0.8


class ShatterSettings(TabSettings, frozen=True):
    impact_x: Annotated[float, about("Impact across", "Where the glass is struck: 0 is left, 1 is right.", 0, 1)] = 0.42
    impact_y: Annotated[float, about("Impact down", "Where the glass is struck: 0 is top, 1 is bottom.", 0, 1)] = 0.45
    shard_length: Annotated[
        float, about("Shard length", "How many times longer than wide the shards are, along the rays.", 1, 3)
    ] = 1.8


class HandCutSettings(TabSettings, frozen=True):
    flow: Annotated[float, about("Flow", "How much the lines between the pieces sweep and wave.", 0, 1)] = 0.7
    mix: Annotated[
        float,
        about("Mix of connectors", "At 0 the first listed shape goes wherever it fits. At 1 all are as common.", 0, 1),
    ] = 0.65
    size_variety: Annotated[float, about("Size variety", "How much the pieces differ in size.", 0, 1)] = 0.35
