"""`jigsawstudio generate`."""

from typing import Any

import click

from jigsawstudio.cli.delivery import check_outputs, deliver
from jigsawstudio.cli.design.groups import design_options, read_design
from jigsawstudio.cli.options import Command, force_option, json_option, output_option, sprite_options
from jigsawstudio.cli.report import show_no_puzzle
from jigsawstudio.cli.waiting import progress_bar
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import silent


@click.command(
    cls=Command,
    params=[
        *design_options(),
        output_option(),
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
    design = read_design(given)
    check_outputs(given, [asset.source for asset in design.assets if asset.source])

    from jigsawstudio.cam.beds import bed_of
    from jigsawstudio.model.puzzle import FaultsRemain
    from jigsawstudio.pipeline import generation
    from jigsawstudio.pipeline.capacity import count_most, lower_cover, refuse_crowding
    from jigsawstudio.pipeline.resolving import ResolvedDesign

    try:
        # What is sure to fail is refused before anything is compiled or grown.
        bed_of(design.machine)
        resolved = ResolvedDesign(design)
        count_most(resolved)
        if not given["force"]:
            refuse_crowding(lower_cover(resolved))
        with progress_bar() as progress:
            report = deliver(generation.generate(design, progress, given["force"], earlier=resolved), given, progress)
    except FaultsRemain as error:
        if error.puzzle is None:
            return show_no_puzzle(design, str(error), given["json"])
        report = deliver(error.puzzle, given, silent, str(error))
    return report.show(given["json"])
