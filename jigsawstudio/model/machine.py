"""The recipe for how a cut is laid out and written. Nothing in it changes the puzzle's design."""

from typing import Annotated, Literal

from jigsawstudio.model.settings import Settings, about

ProfileName = Literal[
    "standard", "lightburn", "glowforge", "xtool", "epilog", "trotec", "rdworks", "k40", "cricut", "router"
]


class Machine(Settings, frozen=True):
    profile: Annotated[
        ProfileName, about("Profile", "Sets line width, colours and DXF version for the cutter's program.")
    ] = "standard"
    layout: Annotated[
        Literal["cut", "spaced"], about("Layout", "Cut shares each seam; spaced moves the pieces apart.")
    ] = "cut"
    bed: Annotated[
        str, about("Bed", "A machine, a paper size, or a size such as 600x400. What does not fit takes more sheets.")
    ] = ""
    tool: Annotated[
        float, about("Router bit", "Spaced: the bit's diameter, to which seams are rounded. 0 is a laser.", 0, 25, "mm")
    ] = 0.0
    compensate: Annotated[
        bool, about("Offset for kerf", "Spaced: grows each piece by half the laser's kerf, for a snug fit.")
    ] = True
    clearance: Annotated[
        float, about("Clearance", "Spaced: the gap left between neighbours in the finished puzzle.", 0, 10, "mm")
    ] = 0.0
    spacing: Annotated[
        float, about("Spacing", "Spaced: the room between pieces, on top of the beam or bit.", 0.1, 100, "mm")
    ] = 1.0
    rotate: Annotated[
        bool, about("Turn pieces", "Spaced: packs a little tighter, but the grain no longer runs one way.")
    ] = False
    bridges: Annotated[
        float, about("Holding bridges", "Leaves uncut ties of this width to keep pieces in the sheet.", 0, 5, "mm")
    ] = 0.0
    numbers: Annotated[bool, about("Piece numbers", "Engraves each piece's number on it.")] = False
    mirror: Annotated[bool, about("Mirror", "For cutting from the back, with the picture face down.")] = False
    marks: Annotated[
        Literal["auto", "on", "off"],
        about("Registration marks", "The same marks in the cut file and the print. Auto: when there is a picture."),
    ] = "auto"
    jig: Annotated[bool, about("Corner jig", "Adds a file for a bracket that holds the print in register.")] = False
    stroke: Annotated[
        float, about("Line width", "Of the SVG's cut lines. 0 takes the profile's.", 0, 5, "mm", auto=True)
    ] = 0.0
    dxf: Annotated[
        Literal["auto", "r2000", "r12"], about("DXF version", "R12 suits old programs. Auto takes the profile's.")
    ] = "auto"
    repeat_point: Annotated[
        bool, about("Repeat first point", "For DXF readers that drop the last side of a closed line.")
    ] = False
