"""`jigsawstudio check`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from jigsawstudio.cli import options
from jigsawstudio.cli.delivery import check_outputs, deliver
from jigsawstudio.cli.options import Command, Given, Option
from jigsawstudio.cli.report import Report
from jigsawstudio.cli.waiting import compile_once, progress_bar
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.material import Material


@click.command(
    cls=Command,
    params=[
        click.Argument(["file"], type=click.Path(path_type=Path)),
        Option("Check", "--repair", is_flag=True, help="Mend the faults, and write the result to -o."),
        Option("Check", "--tray", is_flag=True, help="The pieces of this cut file lie in a tray, and need not lock."),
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

    from jigsawstudio.pipeline.checking import repair_puzzle
    from jigsawstudio.storage.archive import is_archive

    report = _saved_design(file, given) if is_archive(file) else _cut_file(file, given)
    if given["repair"]:
        found = report.puzzle
        design = found.design.but(machine=options.read_machine(given, found.design.machine))
        with progress_bar() as progress:
            mended = repair_puzzle(replace(found, design=design), progress=progress)
            if not is_archive(file):  # the first note of a cut file states its size, and why
                mended = replace(mended, notes=found.notes[:1] + mended.notes)
            report = replace(deliver(mended, given, progress), found=found.faults)
    return report.show(given["json"])


def _saved_design(file: Path, given: Given) -> Report:
    from jigsawstudio.cam.planning import lay_out
    from jigsawstudio.pipeline.checking import checked
    from jigsawstudio.storage.archive import load_puzzle

    if given["tray"]:
        raise InputError("--tray is for cut files: a design knows whether its pieces must lock")
    saved = load_puzzle(file)
    design = saved.design.but(material=options.read_material(given, saved.design.material))
    compile_once()
    puzzle = checked(design, saved.cut)
    return Report(puzzle, lay_out(puzzle))


def _cut_file(file: Path, given: Given) -> Report:
    """The lengths and the time are those of the file as it is drawn."""
    from jigsawstudio.cam.job import CUT, Layer, Layout, Sheet
    from jigsawstudio.pipeline.importing import import_drawing, read_cut_file

    material = options.read_material(given, Material())
    drawing = read_cut_file(file)
    compile_once()
    with progress_bar() as progress:
        puzzle = import_drawing(drawing, material, progress, given["tray"])
    sheet = Sheet(*puzzle.cut.size, (Layer(CUT, drawing.cuts),))
    return Report(puzzle, Layout((sheet,), material.speed))
