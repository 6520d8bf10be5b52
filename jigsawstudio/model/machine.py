"""The recipe for how a cut is laid out and written. Nothing in it changes the puzzle's design."""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec.structs import replace

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.material import Material
from jigsawstudio.model.own_machine import BEAM_FIELDS, Beam, BeamUse
from jigsawstudio.model.profiles import PROFILES
from jigsawstudio.model.settings import Settings, Value, about, change_settings

if TYPE_CHECKING:
    ProfileName = str
else:
    ProfileName = Literal[tuple(PROFILES)]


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
        float, about("Clearance", "Spaced: the gap between neighbours. In a 3D print, 0 is the kerf.", 0, 10, "mm")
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
    numbers: Annotated[
        bool, about("Piece numbers", "Engraves each piece's number on it; with a picture, on the back.")
    ] = False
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
    details: Annotated[
        Literal["auto", "front", "back", "none"],
        about("Engraved details", "The side for whimsies' inner lines. Auto: the upper one, but never on a picture."),
    ] = "auto"
    text_side: Annotated[
        Literal["auto", "front", "back", "none"],
        about("Engraved text", "The side for all text and line art. Auto: the side that each has in the design."),
    ] = "auto"
    numbers_side: Annotated[
        Literal["auto", "front", "back"],
        about("Side for numbers", "Auto: the upper one, but never on a picture.", advanced=True),
    ] = "auto"
    base: Annotated[bool, about("Base", "Adds a file for the board that is glued under a tray's frame.")] = False
    base_lines: Annotated[
        bool, about("Outlines on the base", "Scores the pieces' outlines on the base, to show where each goes.")
    ] = False
    whimsy_page: Annotated[
        bool, about("Page of whimsies", "Adds a page to the PDF that shows every whimsy, to go in the box.")
    ] = False
    inset: Annotated[
        float, about("First-layer inset", "Sets the lowest layer in, since it spreads on the plate.", 0, 1, "mm")
    ] = 0.2
    name: Annotated[
        str, about("Machine", "One of your own machines, or none. If you have only one, it need not be named.")
    ] = ""
    # For this job alone, in place of what the user's machine has for the material. The first three are for cutting.
    speed: float | None = None
    power: float | None = None
    passes: int | None = None
    score_speed: float | None = None
    score_power: float | None = None
    score_passes: int | None = None

    def override_beam(self, beam: Beam, operation: BeamUse) -> Beam:
        """`beam` with the values that are given here for that operation."""
        given = {field: getattr(self, name) for name, (use, field) in BEAM_OVERRIDES.items() if use == operation}
        return replace(beam, **{field: value for field, value in given.items() if value is not None})

    def without_overrides(self) -> "Machine":
        """For when the material or the machine changes, since a speed and a power suit only one of each."""
        return replace(self, **dict.fromkeys(BEAM_OVERRIDES))

    def for_material(self, old: Material, new: Material) -> "Machine":
        """The settings once `new` has replaced `old`. Overrides stay only if it is the same stock."""
        return self if (old.name, old.thickness) == (new.name, new.thickness) else self.without_overrides()


BEAM_OVERRIDES: dict[str, tuple[BeamUse, str]] = {
    **{field: ("cut", field) for field in BEAM_FIELDS},
    **{f"score_{field}": ("score", field) for field in BEAM_FIELDS},
}
"""For each field of `Machine` that overrides a beam: the operation, and the field of `Beam`."""


def change_machine(machine: Machine, **changes: Value) -> Machine:
    """`machine` with the user's `changes` read and checked, and with all that its settings imply.

    A router's profile implies its bit, and a bit or a clearance implies the spaced layout. Asking for shared seams,
    or for no bit, takes back the older settings that stand in the way. Changes that contradict each other are refused.
    """
    machine = change_settings(machine, {"profile": machine.profile})  # as typed, it may be "LightBurn"
    new = change_settings(machine, {name: value for name, value in changes.items() if name not in BEAM_OVERRIDES})
    new = _change_overrides(new if new.name == machine.name else new.without_overrides(), changes)
    if "tool" not in changes and PROFILES[machine.profile].tool and not PROFILES[new.profile].tool:
        new = replace(new, tool=0.0)

    shares_seams = "layout" in changes and new.layout == "cut"
    if shares_seams:
        if ("tool" in changes and new.tool) or ("clearance" in changes and new.clearance):
            raise InputError("a router bit or a clearance needs the spaced layout, as shared seams cannot be offset")
        new = replace(new, tool=0.0, clearance=0.0)
    if PROFILES[new.profile].tool and not new.tool and (shares_seams or "tool" in changes):
        if "profile" in changes:
            raise InputError(f"the {new.profile} profile needs a bit and the spaced layout")
        new = replace(new, profile=Machine().profile)

    tool = new.tool or PROFILES[new.profile].tool
    return replace(new, tool=tool, layout="spaced" if tool or new.clearance else new.layout)


def _change_overrides(machine: Machine, changes: dict[str, Value]) -> Machine:
    values = {name: changes.get(name, getattr(machine, name)) for name in BEAM_OVERRIDES}
    fields = {name: BEAM_FIELDS[field] for name, (_, field) in BEAM_OVERRIDES.items() if values[name] is not None}
    return replace(machine, **{name: field.read(values[name]) for name, field in fields.items()})
