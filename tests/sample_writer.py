"""The writer that docs/architecture.md shows."""

import numpy as np

from jigsawstudio.cam.job import Sheet
from jigsawstudio.cam.operations import Kind
from jigsawstudio.model.profiles import Profile

UNITS_PER_MM = 40


def hpgl_bytes(sheet: Sheet, profile: Profile) -> bytes:
    """A sheet is in mm with y down, and its operations and paths are in the order of work."""
    commands = ["IN"]
    for operation in sheet.operations:
        if operation.kind is Kind.GUIDE:  # must never be burnt
            continue
        commands.append("SP1" if operation.kind is Kind.CUT else "SP2")
        for path in operation.paths.flatten(operation.flatness):
            upright = path * (1, -1) + (0, sheet.height)
            first, *rest = (f"{x},{y}" for x, y in np.rint(upright * UNITS_PER_MM).astype(int))
            commands += [f"PU{first}", f"PD{','.join(rest)}"]
    return ";\n".join([*commands, "PU", ""]).encode()
