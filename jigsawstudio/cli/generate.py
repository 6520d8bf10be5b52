"""`jigsawstudio generate`."""

from typing import Any

import click

from jigsawstudio.cli.delivery import check_outputs, deliver
from jigsawstudio.cli.designing import design_from, design_options, input_paths
from jigsawstudio.cli.options import Command, force_option, json_option, options_of, output_option, sprite_options
from jigsawstudio.cli.report import show_no_puzzle
from jigsawstudio.cli.waiting import compile_once, progress_bar
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.machine import Machine


@click.command(
    cls=Command,
    params=[
        *design_options(),
        *options_of("Machine", Machine),
        output_option(".svg or .dxf to cut, .pdf to print, .png to show, .jigsaw to keep"),
        *sprite_options(),
        force_option(),
        json_option(),
    ],
)
def generate(**given: Any) -> int:
    """Make a puzzle, check it, and write its files.

    Lengths are in mm unless they name a unit: 12in, 30cm, 1/8in.
    """
    if not given["output"] and not given["sprites"]:
        raise InputError("name a file to write, as in: -o puzzle.svg")
    design = design_from(given)
    check_outputs(given, input_paths(given))

    from jigsawstudio.export.profiles import bed_of
    from jigsawstudio.model.puzzle import FaultsRemain
    from jigsawstudio.pipeline import generation
    from jigsawstudio.pipeline.jobs import job_for

    # A bad bed or outline is refused before anything is compiled or grown.
    bed_of(design.machine)
    job_for(design)
    compile_once()
    with progress_bar() as progress:
        try:
            puzzle, refusal = generation.generate(design, progress, given["force"]), ""
        except FaultsRemain as error:
            if error.puzzle is None:
                return show_no_puzzle(design, str(error), given["json"])
            puzzle, refusal = error.puzzle, str(error)
        report = deliver(puzzle, given, progress, refusal)
    return report.show(given["json"])
