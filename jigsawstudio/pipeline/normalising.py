"""One spelling for each design, whether it came from the window, the command line or a program."""

from jigsawstudio.model.design import Design
from jigsawstudio.model.machine import change_machine
from jigsawstudio.model.settings import Value, choose, describe, normalise_part
from jigsawstudio.styles.contract import Style
from jigsawstudio.styles.registry import STYLES, find_style


def normalise(design: Design) -> Design:
    """The design with its values read and checked, and its style and settings under their exact names.

    Raises `InputError` for a value out of range. Normalising twice changes nothing more. The settings of a style
    that is not at hand stay as they are, so that the design can be saved again whole.
    """
    design = normalise_part(design)
    design.validate()
    design = design.but(machine=change_machine(design.machine))
    style = find_style(design.style)
    if style is None:
        return design
    return design.but(style=style.name, locks=style.locks, settings=_read_settings(style, design.settings))


def find_idle_settings(design: Design) -> dict[str, str]:
    """For each setting of the guides that has no effect on the cut, by its name, the reason."""
    style, guides = find_style(design.style), design.guides
    if style is None:
        return {}
    idle = {}
    if guides.follow and not design.picture:
        idle["follow"] = "there is no picture to follow"
    if guides.size_map == "detail" and not design.picture:
        idle["size_map"] = "the detail size map works from a picture, and there is none"
    if guides.size_map != "even" and not style.varies_size:
        varying = ", ".join(name for name, other in STYLES.items() if other.varies_size)
        idle["size_map"] = f"{style.name} pieces are all of one size, and a size map works with {varying}"
    return idle


def _read_settings(style: Style, settings: dict[str, Value]) -> dict[str, Value]:
    fields = {field.name: field for field in describe(type(style.defaults))}
    named = {choose("setting", name, fields): value for name, value in settings.items()}
    return {name: fields[name].read(value) for name, value in named.items()}
