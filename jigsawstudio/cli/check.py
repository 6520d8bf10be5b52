"""`jigsawstudio check`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from jigsawstudio.cli import options
from jigsawstudio.cli.delivery import check_outputs, deliver
from jigsawstudio.cli.options import Command, Given, Option, Typed
from jigsawstudio.cli.report import Report
from jigsawstudio.cli.waiting import progress_bar
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.import_options import ImportOptions, parse_colour
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.progress import silent
from jigsawstudio.model.units import parse_number, parse_size

_FOR_CUT_FILES = ("tray", "size", "scale", "cut_colour", "engrave_colour")


def _cut_file_options() -> list[Option]:
    def colour_option(name: str, help: str) -> Option:
        names = f"--{name}-colour", f"{name}_colour"
        return Option("Cut file", *names, type=Typed("COLOUR", parse_colour), multiple=True, help=help)

    size_help = "Its true size: 300 for the longer side, or 300x200 or 12x8in to fit inside."
    return [
        Option("Cut file", "--size", type=Typed("SIZE", parse_size), help=size_help),
        Option("Cut file", "--scale", type=Typed("X", parse_number), help="Multiplies the file's own size."),
        colour_option("cut", "Cut only this colour, such as red or ff0000, and engrave the rest. Repeat for more."),
        colour_option("engrave", "Engrave this colour. Repeat for more."),
        Option("Cut file", "--tray", is_flag=True, help="The pieces lie in a tray, and need not lock."),
    ]


@click.command(
    cls=Command,
    params=[
        click.Argument(["file"], type=click.Path(path_type=Path)),
        Option("Check", "--repair", is_flag=True, help="Mend the faults, and write the result to -o."),
        *_cut_file_options(),
        *options.material_options(),
        *options.make_options("Machine (with --repair)", Machine),
        options.output_option(),
        options.force_option(),
        options.json_option(),
    ],
)
def check(file: Path, **given: Any) -> int:
    """Find and repair the faults of any SVG, DXF or design."""
    if given["repair"] != bool(given["output"]):
        raise InputError("--repair and -o go together, as in: --repair -o repaired.svg")
    if not given["repair"]:
        options.refuse_idle(given, options.names_of(given, Machine), "is for the file that --repair -o FILE writes")
    check_outputs(given)

    from jigsawstudio.pipeline.repairing import explain_remaining_faults, repair_puzzle
    from jigsawstudio.storage.archive import is_archive

    report = _check_design(file, given) if is_archive(file) else _check_cut_file(file, given)
    if given["repair"]:
        found = report.puzzle
        design = found.design.but(machine=options.read_machine(given, found.design.machine))
        with progress_bar() as progress:
            repaired = repair_puzzle(replace(found, design=design), progress=progress)
            refusal = explain_remaining_faults(repaired) if repaired.faults and not is_archive(file) else ""
            report = replace(deliver(repaired, given, progress, refusal), found=found.faults)
    return report.show(given["json"])


def _check_design(file: Path, given: Given) -> Report:
    from jigsawstudio.pipeline.checking import checked
    from jigsawstudio.storage.archive import load_puzzle
    from jigsawstudio.writers.exporting import lay_out_for

    for name in _FOR_CUT_FILES:
        if given[name]:
            raise InputError(f"--{name.replace('_', '-')} is for cut files: a design already knows that")
    saved = load_puzzle(file)
    puzzle = checked(options.change_material(saved.design, given), saved.cut)
    return Report(puzzle, lay_out_for(puzzle, (), None, silent))


def _check_cut_file(file: Path, given: Given) -> Report:
    """The lengths and the time are those of the file as it is drawn."""
    from jigsawstudio.cam.planning import job_as_drawn
    from jigsawstudio.pipeline.importing import import_drawing, read_cut_file

    material = options.read_material(given, Material())
    scale = 1.0 if given["scale"] is None else given["scale"]
    asked = ImportOptions(given["size"], scale, given["cut_colour"], given["engrave_colour"], given["tray"])
    drawing = read_cut_file(file)
    with progress_bar() as progress:
        imported = import_drawing(drawing, material, progress, asked)
    return Report(imported.puzzle, job_as_drawn(imported.drawn, imported.puzzle.cut.size, material))
