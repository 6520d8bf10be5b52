"""`jigsawstudio machines` and `jigsawstudio test-grid`."""

import json
from typing import Any

import click

from jigsawstudio.cli import options
from jigsawstudio.cli.delivery import check_outputs
from jigsawstudio.cli.options import Command, Given, Option, Typed
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.machine import BEAM_OVERRIDES, Machine, change_machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.own_machine import BEAM_FIELDS, BEAM_USES, LASER_ONLY, OwnMachine
from jigsawstudio.model.power_grid import PowerGrid
from jigsawstudio.storage.beds import parse_bed
from jigsawstudio.storage.machines import (
    find_machine,
    machines_file,
    own_machines,
    remove_machine,
    save_machine,
    to_entry,
)
from jigsawstudio.writers.registry import LASER_WRITERS, describe_formats

_FOR_GRIDS = ("machine_name", "machine_score_speed", "machine_score_power")


def _material_options(section: str) -> list[Option]:
    """Those that tell one material's beams from another's."""
    chosen = [option for option in options.material_options() if option.name in ("material", "material_thickness")]
    for option in chosen:
        option.section = section
    return chosen


def _beam_options(section: str) -> list[Option]:
    listed = []
    for name, (operation, field_name) in BEAM_OVERRIDES.items():
        field = BEAM_FIELDS[field_name]
        help = f"{field.title} to {operation} this material with. [{options.describe_range(field)}]"
        reader = Typed("N" if field.kind == "whole" else "X", field.read)
        listed.append(Option(section, f"--{name.replace('_', '-')}", name, type=reader, help=help))
    return listed


@click.group(invoke_without_command=True)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
@click.pass_context
def machines(context: click.Context, as_json: bool) -> None:
    """List your own machines with their speeds and powers, or set or remove one."""
    if context.invoked_subcommand:
        return
    if as_json:
        click.echo(json.dumps(list(map(to_entry, own_machines()))))
    else:
        nothing = "You have described no machine. Begin with: jigsawstudio machines set NAME --bed 400x400"
        click.echo("\n".join(map(_describe_machine, own_machines())) or nothing)


@machines.command(
    "set",
    cls=Command,
    params=[
        click.Argument(["name"]),
        *options.make_options("Machine", OwnMachine),
        *_material_options("For one material"),
        *_beam_options("For one material"),
    ],
)
def set_machine(name: str, **given: Any) -> None:
    """Describe a machine, or change one. What is left out stays as it is.

    Speeds are in mm/s unless they name a unit, as 300mm/min. Powers are in percent.
    """
    machine = options.apply_options(find_machine(name) or OwnMachine(name=name), given)
    if machine.kind == "printer":
        idle = [*(f"ownmachine_{field}" for field in LASER_ONLY), *BEAM_OVERRIDES]
        options.refuse_idle(given, idle, "is for lasers: a printer's slicer sets that")
    click.echo(_describe_machine(save_machine(_set_beams(machine, given))))
    click.echo(f"Saved in {machines_file()}")


@machines.command("remove")
@click.argument("name")
def remove(name: str) -> None:
    """Delete a machine, with all its speeds and powers."""
    remove_machine(name)
    click.echo(f"Removed {name}")


@click.command(
    "test-grid",
    cls=Command,
    params=[
        *options.make_options("Grid", PowerGrid),
        *(option for option in options.make_options("Labels and machine", Machine) if option.name in _FOR_GRIDS),
        *_material_options("Labels and machine"),
        options.output_option(describe_formats(LASER_WRITERS)),
    ],
)
def try_beams(**given: Any) -> None:
    """Write squares at stepped speeds and powers, to find the right ones on scrap."""
    from jigsawstudio.storage.machines import read_machine_name
    from jigsawstudio.writers.exporting import export_grid

    if not given["output"]:
        raise InputError("name a file to write, as in: -o grid.gcode")
    check_outputs(given, writers=LASER_WRITERS)
    grid = options.apply_options(PowerGrid(), given)
    changes = {name.removeprefix("machine_"): given[name] for name in _FOR_GRIDS if given[name] is not None}
    if "name" in changes:
        changes["name"] = read_machine_name(changes["name"])
    material, machine = options.read_material(given, Material()), change_machine(Machine(), **changes)
    exported = export_grid(grid, given["output"], material, machine)
    for line in (*(f"Note: {note}" for note in exported.notes), *(f"Wrote {path}" for path in exported.paths)):
        click.echo(line)
    click.echo("Run it on scrap, and stay with the machine. Rows are speeds in mm/s, and columns powers in percent.")
    click.echo("Keep the best square's values with `jigsawstudio machines set`.")


def _set_beams(machine: OwnMachine, given: Given) -> OwnMachine:
    overrides = Machine(**{name: given[name] for name in BEAM_OVERRIDES})
    if (overrides == Machine()) != (given["material"] is None):
        raise InputError("--material goes with a speed and a power, as in: --material plywood --speed 5 --power 90")
    material = options.read_material(given, Material())
    for use in BEAM_USES:
        if any(given[name] is not None for name, (operation, _) in BEAM_OVERRIDES.items() if operation == use):
            beam = overrides.override_beam(machine.beam_for(material, use), use)
            if not beam.is_complete:
                raise InputError(f"give both a speed and a power to {use} {material.title} with")
            machine = machine.with_beam(material, use, beam)
    return machine


def _describe_machine(machine: OwnMachine) -> str:
    width, height = parse_bed(machine.bed) or (0, 0)
    facts = [machine.kind, f"bed {width:g} × {height:g} mm"]
    if machine.kind == "laser":
        facts += [f"origin {machine.origin}", f"full power S{machine.top_power}", f"{machine.acceleration:g} mm/s²"]
        facts += [f"travel {machine.travel_speed:g} mm/s", "air assist" if machine.air else "no air assist"]
    beams = (f"  {row.material} ({row.thickness:g} mm), {row.operation}: {row.beam}" for row in machine.beams)
    return "\n".join([f"{machine.name}: {', '.join(facts)}", *beams])
