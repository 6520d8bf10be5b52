"""What a tray has besides its frame."""

from jigsawstudio.cli.options import Given, Option, apply_options, make_options, refuse_idle
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.tray import Tray


def list_options() -> list[Option]:
    return make_options("Tray", Tray)


def apply(design: Design, given: Given) -> Design:
    outline, tray = design.outline, apply_options(design.tray, given)
    if not outline.frame:
        refuse_idle(given, ["outline_frame_shape"], "is for a tray: add --frame 20")
        for flag, is_asked in (("--base", design.machine.base), ("--notch", tray.notch)):
            if is_asked:
                raise InputError(f"{flag} is for a tray: add --frame 20")
    if design.machine.base_lines and not design.machine.base:
        raise InputError("--base-lines are scored on the base: add --base")
    if outline.whole_parts:
        refuse_idle(given, ["pieces", "grid", "piece_size"], "has no effect with --whole-parts: leave it out")
    return design.but(tray=tray)
