"""The options that describe a puzzle, and the Design that they make."""

from collections.abc import Iterable
from pathlib import Path

import click
from msgspec.structs import replace

from jigsawstudio.cli.options import (
    Given,
    Option,
    Typed,
    apply_options,
    make_options,
    material_options,
    names_of,
    read_machine,
    read_material,
    refuse_idle,
)
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import LONGEST_SIDE, Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.guides import Guides, Stroke
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.outline import Outline, Whimsy
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.settings import Settings, Value, change_settings, choose, describe
from jigsawstudio.model.units import parse_count, parse_grid, parse_length, parse_size
from jigsawstudio.storage.photos.opening import TITLES

_COUNTS = ("pieces", "grid", "piece_size")
_CHECKING_PIXELS = 2048


def _make_lengths_type(form: str) -> Typed:
    def read(text: str) -> tuple[float, ...]:
        if text.count(",") != form.count(","):
            raise InputError(f"{text!r} is not {form}: write lengths with commas between them")
        lengths = tuple(map(parse_length, text.split(",")))
        if max(map(abs, lengths)) > LONGEST_SIDE:
            raise InputError(f"no length may be over {LONGEST_SIDE:,.0f} mm")
        return lengths

    return Typed(form, read)


def _parse_assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{text!r} is not key=value; `jigsawstudio settings STYLE` lists the keys")
    return key, value


def design_options() -> list[Option]:
    count, setting = Typed("N", parse_count), Typed("KEY=VALUE", _parse_assignment)
    return [
        Option("Puzzle", "--style", metavar="NAME", help="One of `jigsawstudio styles`. The default is classic."),
        Option("Puzzle", "--size", type=Typed("SIZE", parse_size), help="300x200, 12x8in, or 300 for the longer side."),
        Option("Puzzle", "--pieces", type=count, help="How many pieces. The default is 150."),
        Option("Puzzle", "--grid", type=Typed("CxR", parse_grid), metavar="CxR", help="Columns by rows, as in 15x10."),
        Option("Puzzle", "--piece-size", type=Typed("MM", parse_length), help="How wide a piece is."),
        Option("Puzzle", "--seed", type=count, help="Picks the variation. The default is 1."),
        Option("Puzzle", "--set", type=setting, multiple=True, help="One of `jigsawstudio settings STYLE`."),
        Option(
            "Outline",
            "--border",
            metavar="FILE|NAME",
            help="An SVG, DXF, PDF or transparent PNG, or rectangle, circle, ellipse, hexagon, heart, star or text.",
        ),
        *make_options("Outline", Outline),
        Option(
            "Outline", "--whimsy", metavar="FILE|NAME", multiple=True, help="A file, or one of `jigsawstudio whimsies`."
        ),
        Option(
            "Outline",
            "--whimsy-hole",
            type=count,
            multiple=True,
            help="Make the border's Nth inner contour, in reading order from 1, a figure piece and not a hole.",
        ),
        *material_options(),
        Option(
            "Picture",
            "--picture",
            metavar="FILE|NAME",
            help=f"A {TITLES}, or one of `jigsawstudio pictures`.",
        ),
        *make_options("Picture", Picture, "picture-"),
        Option("Picture", "--picture-offset", type=_make_lengths_type("X,Y"), help="Moves the picture right and down."),
        *make_options("Guides", Guides),
        Option(
            "Guides",
            "--keep-whole",
            type=_make_lengths_type("X,Y,R"),
            multiple=True,
            help="A circle that no seam enters.",
        ),
    ]


def read_design(given: Given) -> Design:
    from jigsawstudio.pipeline.normalising import normalise
    from jigsawstudio.styles.registry import style_named

    if sum(given[name] is not None for name in _COUNTS) > 1:
        raise InputError("give only one of --pieces, --grid and --piece-size")
    design = Design(**{name: given[name] for name in ("style", "size", "seed", *_COUNTS) if given[name] is not None})
    design.validate()
    style = style_named(design.style)
    settings, steering = _read_assignments(given["set"], style.defaults)
    design = design.but(
        style=style.name,
        settings=settings,
        material=read_material(given, Material()),
        machine=read_machine(given, Machine()),
        guides=change_settings(_read_guides(given), steering),
        outline=_read_outline(given),
        whimsies=tuple(map(_read_whimsy, given["whimsy"])),
        picture=_read_picture(given),
    )
    design = normalise(design)
    _refuse_idle_options(design, given)
    return design


def _refuse_idle_options(design: Design, given: Given) -> None:
    from shapely import Point

    from jigsawstudio.pipeline.normalising import find_idle_settings
    from jigsawstudio.regions.building import border_of

    outline, guides = design.outline, design.guides
    for name, reason in find_idle_settings(design).items():
        needs_picture = not design.picture and (name == "follow" or guides.size_map == "detail")
        raise InputError(f"--{name.replace('_', '-')}: {reason}{': add --picture FILE' * needs_picture}")
    if guides.size_map == "painted":
        raise InputError("a size map is painted in the window: use radial, linear or detail here")
    if guides.size_map != "linear":
        refuse_idle(given, ["guides_size_angle"], "is for a linear size map: add --size-map linear")
    if guides.size_map == "even":
        refuse_idle(given, ["guides_size_ratio"], "is for a size map: add --size-map radial, linear or detail")
    if outline.shape != "text":
        refuse_idle(given, ["outline_weight", "outline_spacing"], "is for an outline of letters: add --text")
    for x, y, radius in given["keep_whole"]:
        if not border_of(design).region.area.dwithin(Point(x, y), radius):
            raise InputError(f"--keep-whole {x:g},{y:g},{radius:g} lies off the puzzle: measure from its top left")
    if outline.corner_radius and (outline.file or outline.shape != "rectangle"):
        raise InputError("--corner-radius rounds only the rectangle: leave out --border")
    for number in outline.whimsy_holes:
        if number not in (contours := border_of(design).contours):
            known = ", ".join(str(other + 1) for other in contours) or "none"
            raise InputError(f"--whimsy-hole: the border has no inner contour {number + 1}; it has {known}")


def input_paths(given: Given) -> list[Path]:
    return [Path(word) for word in (given["border"], given["picture"], *given["whimsy"]) if word and _is_path(word)]


def _read_assignments(
    assignments: Iterable[tuple[str, str]], defaults: Settings
) -> tuple[dict[str, Value], dict[str, Value]]:
    """The style's settings as plain values, and the settings that are the guides'."""
    own = {field.name: field for field in describe(type(defaults))}
    known = {field.name: field for field in describe(Guides)} | own
    flags = {flag for option in click.get_current_context().command.params for flag in option.opts}
    named = {}
    for key, text in assignments:
        if key.replace("-", "_") not in known and (flag := f"--{key.replace('_', '-')}") in flags:
            raise InputError(f"{key} is not a setting of the style: use {flag}")
        named[choose("setting", key, known)] = text
    values = {name: known[name].read(text) for name, text in named.items()}
    settings = {name: values.pop(name) for name in list(values) if name in own}
    return settings, values


def _is_path(word: str) -> bool:
    """A built-in name has no suffix and no folder."""
    return Path(word).stem != word


def _read_outline(given: Given) -> Outline:
    from jigsawstudio.pictures.loading import SUFFIXES
    from jigsawstudio.regions.shapes import SHAPES

    outline = apply_options(Outline(whimsy_holes=tuple(sorted({number - 1 for number in given["whimsy_hole"]}))), given)
    lettered = given["outline_text"] is not None or given["outline_font"] is not None
    border = given["border"] if given["border"] is not None else "text" if lettered else outline.shape
    if not _is_path(border):
        outline = replace(outline, shape=choose("outline", border, SHAPES))
    elif Path(border).suffix.lower() in SUFFIXES:
        from jigsawstudio.pictures.tracing import trace_outline

        outline = replace(outline, file=trace_outline(Asset.read(border)))
    else:
        outline = replace(outline, file=Asset.read(border))
    if lettered and outline.shape != "text":
        raise InputError("--text and --font make the outline: leave out --border")
    return outline


def _read_whimsy(word: str) -> Whimsy:
    from jigsawstudio.regions.whimsies.motifs import library_names

    return Whimsy(file=Asset.read(word)) if _is_path(word) else Whimsy(name=choose("whimsy", word, library_names()))


def _read_picture(given: Given) -> Picture | None:
    word = given["picture"]
    if word is None:
        refuse_idle(given, names_of(given, Picture), "is for a picture: add --picture FILE")
        return None
    from jigsawstudio.pictures import gallery, loading

    asset = Asset.read(word) if _is_path(word) else gallery.gallery_asset(word)
    # A damaged picture is refused now, and not on the day that the design is printed.
    loading.load_image(asset, _CHECKING_PIXELS)
    traced = _is_path(word) and Path(word) == Path(given["border"] or "")
    return apply_options(
        Picture(file=asset, fit="traced" if traced else "fill", offset=given["picture_offset"] or (0, 0)), given
    )


def _read_guides(given: Given) -> Guides:
    if any(radius <= 0 for _, _, radius in given["keep_whole"]):
        raise InputError("--keep-whole: the radius must be above zero")
    circles = tuple(Stroke(points=((x, y),), radius=radius) for x, y, radius in given["keep_whole"])
    return apply_options(Guides(keep_whole=circles), given)
