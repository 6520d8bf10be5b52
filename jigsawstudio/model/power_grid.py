"""The recipe for a test grid."""

import re
from typing import Annotated

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.own_machine import BEAM_FIELDS, BeamUse
from jigsawstudio.model.settings import Settings, about

_STEPS = 5
"""Each way. With their labels, so many squares nearly use up LightBurn's 30 layers."""
_RANGE = re.compile(r"(?P<low>.+?)\s*(?:-|–|\.\.|to)\s*(?P<high>[\d.,]+)\s*(?P<unit>\D*)")


class PowerGrid(Settings, frozen=True):
    """The ranges have no default, since what is gentle on one laser sets fire to the sheet on another."""

    speeds: Annotated[str, about("Speeds", "From the lowest to the highest, as 2-10 (mm/s) or 120-600 mm/min.")] = ""
    powers: Annotated[str, about("Powers", "From the lowest to the highest, in percent, as 60-100.")] = ""
    passes: Annotated[int, about("Passes", "How many times each square is followed.", 1, 50)] = 1
    operation: Annotated[BeamUse, about("Operation", "Whether the squares are cut out, or only scored.")] = "cut"

    def list_speeds(self) -> list[float]:
        return _list_steps("speed", self.speeds, "2-10")

    def list_powers(self) -> list[float]:
        return _list_steps("power", self.powers, "60-100")


def _list_steps(name: str, text: str, example: str) -> list[float]:
    """Even steps through a range, rounded to what a label can show. One value alone is one step."""
    if not text.strip():
        raise InputError(f"give the {name}s to try, such as {example}")
    ends = [text, text]
    if match := _RANGE.fullmatch(text.strip()):
        shared_unit = match["unit"] if match["low"][-1].isdigit() else ""
        ends = [match["low"] + shared_unit, match["high"] + match["unit"]]
    low, high = sorted(float(BEAM_FIELDS[name].read(end)) for end in ends)
    return sorted({float(f"{low + (high - low) * step / (_STEPS - 1):.3g}") for step in range(_STEPS)})
