"""`jigsawstudio export` and `jigsawstudio coupon`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from jigsawstudio.cli import options
from jigsawstudio.cli.delivery import check_outputs, deliver
from jigsawstudio.cli.design import engraving, picture
from jigsawstudio.cli.options import Command, Option, Typed
from jigsawstudio.cli.picture import change_picture
from jigsawstudio.cli.waiting import progress_bar
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.machine import BEAM_OVERRIDES, Machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.units import parse_count
from jigsawstudio.writers.registry import SHEET_WRITERS, describe_formats

_FOR_EXPORTS = ("material_kerf", "material_speed")
_COUPON_FIELDS = (
    "name",
    "profile",
    "tool",
    *BEAM_OVERRIDES,
    *(field for writer in SHEET_WRITERS for field in writer.options),
)
_FOR_COUPONS = {f"machine_{field}" for field in _COUPON_FIELDS}


@click.command(
    cls=Command,
    params=[
        click.Argument(["file"], type=click.Path(path_type=Path), metavar="DESIGN.jigsaw"),
        *options.make_options("Machine", Machine),
        *(option for option in options.material_options() if option.name in _FOR_EXPORTS),
        *picture.list_options(),
        *engraving.list_options(),
        options.output_option(),
        Option("Output", "--piece", type=Typed("N", parse_count), help="Only this piece, to replace a lost one."),
        *options.sprite_options(),
        options.force_option(),
        options.json_option(),
    ],
)
def export(file: Path, **given: Any) -> int:
    """Write a saved design's files, with the very same lines.

    An option that is left out keeps the design's own value. Without -o, only the figures are printed.
    """
    from jigsawstudio.storage.archive import load_puzzle

    check_outputs(given)
    if file.suffix.lower() in (".svg", ".dxf"):
        raise InputError(
            f"{file.name} is a cut file; make it a design with: jigsawstudio check {file} --repair -o a.jigsaw"
        )
    puzzle = load_puzzle(file)
    design = change_picture(puzzle, given)
    design = design.but(
        machine=options.read_machine(given, design.machine), material=options.apply_options(design.material, given)
    )
    design = engraving.change_engravings(design, given)
    with progress_bar() as progress:
        report = deliver(replace(puzzle, design=design), given, progress)
    return report.show(given["json"])


@click.command(
    cls=Command,
    params=[
        *options.material_options(),
        *(option for option in options.make_options("Machine", Machine) if option.name in _FOR_COUPONS),
        options.output_option(describe_formats(SHEET_WRITERS)),
    ],
)
def coupon(**given: Any) -> None:
    """Write a test coupon, to find the kerf on scrap."""
    from jigsawstudio.cam.coupon import coupon_layout
    from jigsawstudio.writers.exporting import export_job

    if not given["output"]:
        raise InputError("name a file to write, as in: -o coupon.svg")
    check_outputs(given, writers=SHEET_WRITERS)
    machine = options.read_machine(given, Machine())
    exported = export_job(coupon_layout(options.read_material(given, Material()), machine), machine, given["output"])
    for note in exported.notes:
        click.echo(f"Note: {note}")
    for path in exported.paths:
        click.echo(f"Wrote {path}")
    click.echo(
        f"Cut it on scrap. The number on the pair that fits best is your --{'clearance' if machine.tool else 'kerf'}."
    )
