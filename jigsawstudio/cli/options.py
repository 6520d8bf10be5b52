"""Options, most of them derived from the settings that they change."""

from collections.abc import Callable, Collection, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from jigsawstudio.model.design import LONGEST_SIDE, Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.machine import BEAM_OVERRIDES, Machine, change_machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.own_machine import BEAM_FIELDS
from jigsawstudio.model.settings import AnySettings, Field, change_settings, describe
from jigsawstudio.model.units import parse_length
from jigsawstudio.storage.machines import read_machine_name
from jigsawstudio.storage.materials import material_named
from jigsawstudio.writers.registry import PIECE_IMAGES, WRITERS, Use, describe_formats, find_writer, writer_named

Given = Mapping[str, Any]
"""Every option of a command by name. One that was left out is None, or empty."""

_RENAMED = {
    "machine_name": "machine",
    "outline_weight": "letter-weight",
    "outline_spacing": "letter-spacing",
    "picture_bleed": "bleed",
}
_FORMATS = describe_formats()
_FOR_SPACED = ("machine_compensate", "machine_spacing", "machine_rotate")
_METAVARS = {"whole": "N", "number": "X", "text": "TEXT"}


class Option(click.Option):
    """An option that `--help` lists under a heading."""

    def __init__(self, section: str, *names: str, **attributes: Any) -> None:
        super().__init__(names, **attributes)
        self.section = section


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        listed = [option for option in self.params if isinstance(option, Option)]
        for section, options in groupby(listed, lambda option: option.section):
            with formatter.section(section):
                formatter.write_dl([row for option in options if (row := option.get_help_record(ctx))])


class Typed(click.ParamType):
    """A value as people type it, read by one of the model's parsers."""

    def __init__(self, name: str, read: Callable[[str], Any]) -> None:
        self.name, self.read = name, read

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self.read(value)
        except InputError as error:
            raise InputError(f"{param.opts[-1] if param else self.name}: {error}") from None


def make_lengths_type(form: str) -> Typed:
    """The type of an option that takes lengths with commas between them, as `form` shows: "X,Y"."""

    def read(text: str) -> tuple[float, ...]:
        if text.count(",") != form.count(","):
            raise InputError(f"{text!r} is not {form}: write lengths with commas between them")
        lengths = tuple(map(parse_length, text.split(",")))
        if max(map(abs, lengths)) > LONGEST_SIDE:
            raise InputError(f"no length may be over {LONGEST_SIDE:,.0f} mm")
        return lengths

    return Typed(form, read)


def is_path(word: str) -> bool:
    """Whether a word names a file. A built-in name has no suffix and no folder."""
    return Path(word).stem != word


def make_options(section: str, struct: type, prefix: str = "") -> list[Option]:
    """An option for each described field: `min_neck` is `--min-neck`."""
    options = []
    for field in describe(struct):
        name = _name(struct, field)
        flag = _RENAMED.get(name, prefix + field.name.replace("_", "-"))
        help = _help(field) + (_name_formats(field) if struct is Machine else "")
        if field.kind == "switch":
            options.append(Option(section, f"--{flag}/--no-{flag}", name, default=None, help=help))
        else:
            metavar = "MM" if field.unit == "mm" else _METAVARS.get(field.kind, "NAME")
            options.append(Option(section, f"--{flag}", name, type=Typed(metavar, field.read), help=help))
    return options + (_beam_options(section) if struct is Machine else [])


def _beam_options(section: str) -> list[Option]:
    """All but `--speed`, which is among the material's options since it also sets the time estimate."""
    options = []
    for name, (operation, field_name) in BEAM_OVERRIDES.items():
        field = BEAM_FIELDS[field_name]
        help = f"{field.title} to {operation} with, in place of your machine's. [{describe_range(field)}]"
        metavar = "PERCENT" if field.unit == "%" else _METAVARS[field.kind]
        if name != "speed":
            flag = f"--{name.replace('_', '-')}"
            options.append(Option(section, flag, f"machine_{name}", type=Typed(metavar, field.read), help=help))
    return options


def apply_options(settings: AnySettings, given: Given) -> AnySettings:
    """`settings`, changed by those of its options that were given."""
    values = {field.name: given.get(_name(type(settings), field)) for field in describe(type(settings))}
    return change_settings(settings, {name: value for name, value in values.items() if value is not None})


def refuse_idle(given: Given, names: Collection[str], why: str) -> None:
    """The window greys out what would do nothing. Here it would pass unnoticed, and the wrong puzzle be cut."""
    for option in click.get_current_context().command.params:
        if option.name in names and given[option.name] is not None:
            raise InputError(f"{'/'.join(option.opts + option.secondary_opts)} {why}")


def names_of(given: Given, struct: type) -> list[str]:
    return [name for name in given if name.startswith(f"{struct.__name__.lower()}_")]


def describe_range(field: Field) -> str:
    """The values that a setting takes."""
    if field.kind == "switch":
        return "on or off"
    if field.low is not None and field.high is not None:
        return f"{field.low:g} to {field.high:g} {field.unit}".strip()
    return ", ".join(field.choices)


def _name(struct: type, field: Field) -> str:
    return f"{struct.__name__.lower()}_{field.name}"


def _help(field: Field) -> str:
    return field.help if field.kind in ("switch", "text") else f"{field.help} [{describe_range(field)}]"


def _name_formats(field: Field) -> str:
    """Of a machine option that only some formats heed."""
    titles = [writer.title for writer in WRITERS if field.name in writer.options]
    return f" For {' and '.join(titles)}." if titles else ""


def material_options() -> list[Option]:
    help = "A name from `jigsawstudio materials`, or such as `acrylic` or `1/8in ply`."
    return [Option("Material", "--material", metavar="NAME", help=help), *make_options("Material", Material)]


def read_material(given: Given, otherwise: Material) -> Material:
    return apply_options(otherwise if given["material"] is None else material_named(given["material"]), given)


def change_material(design: Design, given: Given) -> Design:
    """The design in the material that the options give. Its speeds and powers stay only if that is the same stock."""
    material = read_material(given, design.material)
    return design.but(material=material, machine=design.machine.for_material(design.material, material))


def read_machine(given: Given, otherwise: Machine) -> Machine:
    """`otherwise`, changed by the machine options that were given. One that would do nothing is refused."""
    values = {field.name: given.get(_name(Machine, field)) for field in describe(Machine)}
    values |= {name: given.get(f"machine_{name}") for name in BEAM_OVERRIDES} | {"speed": given.get("material_speed")}
    if values["name"] is not None:
        values["name"] = read_machine_name(values["name"])
    machine = change_machine(otherwise, **{name: value for name, value in values.items() if value is not None})
    writers = [*map(find_writer, given.get("output", ())), *map(writer_named, given.get("format", ()))]
    prints_solids = any(writer.use is Use.BUILD for writer in writers)
    if machine.layout != "spaced" and not prints_solids:
        refuse_idle(given, _FOR_SPACED, "is for pieces that are moved apart: add --layout spaced")
    if machine.jig and given["machine_marks"] == "off":
        raise InputError("the corner jig needs its trim marks: leave out --marks off, or say --no-jig")
    return machine


def output_option(formats: str = _FORMATS) -> Option:
    help = f"A file to write: {formats}. Repeat for more."
    return Option("Output", "-o", "--output", type=click.Path(path_type=Path), metavar="FILE", multiple=True, help=help)


def json_option() -> Option:
    return Option("Output", "--json", is_flag=True, help="Print the result as JSON.")


def force_option() -> Option:
    return Option("Output", "--force", is_flag=True, help="Write the files even if faults remain.")


def sprite_options() -> list[Option]:
    folder = click.Path(path_type=Path)
    return [
        Option("Output", "--sprites", type=folder, metavar="DIR", help=PIECE_IMAGES.help),
        Option("Output", "--atlas", is_flag=True, help="Pack the piece images onto shared pages."),
        Option("Output", "--bevel", is_flag=True, help="Give the piece images a bevelled edge."),
    ]
