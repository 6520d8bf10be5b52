"""How the picture and keep-whole areas steer the cut."""

from msgspec.structs import replace

from jigsawstudio.cli.options import (
    Given,
    Option,
    apply_options,
    make_lengths_type,
    make_options,
    refuse_idle,
)
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.guides import Guides, Stroke


def list_options() -> list[Option]:
    return [
        *make_options("Guides", Guides),
        Option(
            "Guides",
            "--keep-whole",
            type=make_lengths_type("X,Y,R"),
            multiple=True,
            help="A circle that no seam enters.",
        ),
    ]


def apply(design: Design, given: Given) -> Design:
    from shapely import Point

    from jigsawstudio.pipeline.normalising import find_idle_settings
    from jigsawstudio.regions.building import border_of

    guides = _read_guides(design.guides, given)
    design = design.but(guides=guides)
    for name, reason in find_idle_settings(design).items():
        needs_picture = not design.picture and (name == "follow" or guides.size_map == "detail")
        raise InputError(f"--{name.replace('_', '-')}: {reason}{': add --picture FILE' * needs_picture}")
    if guides.size_map == "painted":
        raise InputError("a size map is painted in the window: use radial, linear or detail here")
    if guides.size_map != "linear":
        refuse_idle(given, ["guides_size_angle"], "is for a linear size map: add --size-map linear")
    if guides.size_map == "even":
        refuse_idle(given, ["guides_size_ratio"], "is for a size map: add --size-map radial, linear or detail")
    for x, y, radius in given["keep_whole"]:
        if not border_of(design).region.area.dwithin(Point(x, y), radius):
            raise InputError(f"--keep-whole {x:g},{y:g},{radius:g} lies off the puzzle: measure from its top left")
    return design


def _read_guides(guides: Guides, given: Given) -> Guides:
    if any(radius <= 0 for _, _, radius in given["keep_whole"]):
        raise InputError("--keep-whole: the radius must be above zero")
    circles = tuple(Stroke(points=((x, y),), radius=radius) for x, y, radius in given["keep_whole"])
    return apply_options(replace(guides, keep_whole=circles), given)
