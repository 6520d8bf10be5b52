"""A machine that the user has described, with the speed and power that they have found for each material on it."""

from typing import Annotated, Literal, get_args

from msgspec.structs import replace

from jigsawstudio.model.material import Material
from jigsawstudio.model.settings import Settings, Value, about, describe

MachineKind = Literal["laser", "printer"]
BeamUse = Literal["cut", "score"]
BEAM_USES: tuple[BeamUse, ...] = get_args(BeamUse)


class Beam(Settings, frozen=True):
    """How a laser does one operation on one material. A value of 0 has not been given, and none is ever guessed."""

    speed: Annotated[float, about("Speed", "How fast the head moves. You can type 300 mm/min.", 0.1, 2000, "mm/s")] = 0
    power: Annotated[float, about("Power", "The share of the laser's full power.", 1, 100, "%")] = 0
    passes: Annotated[int, about("Passes", "How many times each line is followed.", 1, 50)] = 1

    @property
    def is_complete(self) -> bool:
        return bool(self.speed and self.power)

    def __str__(self) -> str:
        return f"{self.speed:.4g} mm/s, {self.power:g}% power" + (f", {self.passes} passes" if self.passes > 1 else "")


BEAM_FIELDS = {field.name: field for field in describe(Beam)}


def read_beam(beam: Beam) -> Beam:
    """The beam with its values read as if typed. Raises `InputError` for one that is missing or out of range."""
    values: dict[str, Value] = {name: field.read(getattr(beam, name)) for name, field in BEAM_FIELDS.items()}
    return replace(beam, **values)


class MaterialBeam(Settings, frozen=True):
    """The beam for one operation on one material. It holds for that thickness only."""

    material: str
    thickness: float
    operation: BeamUse
    beam: Beam

    def is_for(self, material: Material, operation: BeamUse) -> bool:
        return (self.material, self.thickness, self.operation) == (material.name, material.thickness, operation)


class OwnMachine(Settings, frozen=True):
    """The defaults, with no name, stand in for a machine that has not been described."""

    name: str = ""
    kind: Annotated[MachineKind, about("Kind", "A laser cutter, or a 3D printer.")] = "laser"
    bed: Annotated[str, about("Bed", "A size such as 400x400, or a name from the list of beds.")] = ""
    origin: Annotated[
        Literal["front-left", "front-right", "back-left", "back-right"],
        about("Origin", "The corner of the bed at X0 Y0. Both axes count up away from it."),
    ] = "front-left"
    top_power: Annotated[int, about("Top power value", "The S value of full power: GRBL's $30.", 1, 100_000)] = 1000
    acceleration: Annotated[
        float, about("Acceleration", "For the time estimate: GRBL's $120.", 1, 100_000, "mm/s²")
    ] = 500.0
    travel_speed: Annotated[
        float, about("Travel speed", "For the time estimate: GRBL's $110, which is in mm/min.", 1, 5000, "mm/s")
    ] = 200.0
    air: Annotated[bool, about("Air assist", "The job switches the air on with M8, and off at its end.")] = False
    beams: tuple[MaterialBeam, ...] = ()

    def beam_for(self, material: Material, operation: BeamUse) -> Beam:
        """What the user has set; an incomplete beam if nothing."""
        return next((row.beam for row in self.beams if row.is_for(material, operation)), Beam())

    def with_beam(self, material: Material, operation: BeamUse, beam: Beam) -> "OwnMachine":
        """This machine with `beam` in place of any earlier one for that material and operation."""
        others = (row for row in self.beams if not row.is_for(material, operation))
        row = MaterialBeam(material.name, material.thickness, operation, read_beam(beam))
        return replace(self, beams=(*others, row))


LASER_ONLY = ("origin", "top_power", "acceleration", "travel_speed", "air")
"""The settings that a printer leaves to its slicer."""
