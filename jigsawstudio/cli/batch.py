"""`jigsawstudio batch` and `jigsawstudio templates`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from jigsawstudio.cli import options
from jigsawstudio.cli.options import Command, Option
from jigsawstudio.cli.report import FAULTS_REMAIN
from jigsawstudio.cli.waiting import progress_bar
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.units import number_of
from jigsawstudio.writers.registry import FILE_WRITERS

if TYPE_CHECKING:
    from jigsawstudio.orders.batch import Batch

_FORMATS = ", ".join(writer.suffix[1:] for writer in FILE_WRITERS)


@click.command(
    cls=Command,
    params=[
        click.Argument(["template"], metavar="TEMPLATE"),
        click.Argument(["orders"], type=click.Path(path_type=Path), metavar="ORDERS"),
        Option("Output", "--to", type=click.Path(path_type=Path), metavar="DIR", help="The folder to write to."),
        Option("Output", "--format", metavar="NAME", multiple=True, help=f"One of {_FORMATS}. Repeat for more."),
        options.json_option(),
        *options.material_options(),
        *options.make_options("Machine", Machine),
    ],
)
def batch(template: str, orders: Path, **given: Any) -> int:
    """Make a puzzle for each order of a list, and a contact sheet.

    TEMPLATE is a .jigsaw file or one of `jigsawstudio templates`. ORDERS is a folder of photos, or a CSV file with a
    column `name` and any of `picture`, `text`, `seed`, `pieces` and `size`.
    """
    if not given["to"]:
        raise InputError("name a folder to write to, as in: --to orders")
    from jigsawstudio.orders.batch import run_batch
    from jigsawstudio.orders.reading import read_orders
    from jigsawstudio.orders.templates import find_template

    chosen, listed = find_template(template), read_orders(orders)
    design = options.change_material(chosen.design, given)
    design = design.but(machine=options.read_machine(given, design.machine))
    with progress_bar() as progress:
        done = run_batch(chosen.with_design(design), listed, given["to"], given["format"], progress)
    if listed.ignored:
        click.echo(f"Note: these columns were not used: {', '.join(listed.ignored)}", err=True)
    click.echo(json.dumps(_to_json(done)) if given["json"] else "\n".join(_to_lines(done)))
    return FAULTS_REMAIN if done.failed else 0


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
def templates(as_json: bool) -> None:
    """List the templates, your own included."""
    from jigsawstudio.orders.templates import list_templates

    summaries = list_templates()
    if as_json:
        click.echo(json.dumps([{"name": name, "summary": summary} for name, summary in summaries.items()]))
    else:
        width = max(map(len, summaries))
        click.echo("\n".join(f"{name:<{width}}  {summary}" for name, summary in summaries.items()))


def _to_json(done: "Batch") -> dict[str, Any]:
    orders = [
        {
            "name": outcome.order.name,
            "pieces": outcome.pieces or None,
            "files": list(map(str, outcome.paths)),
            "notes": list(outcome.notes),
            "refusal": outcome.problem or None,
        }
        for outcome in done.outcomes
    ]
    return {"orders": orders, "contact_sheet": str(done.contact_sheet)}


def _to_lines(done: "Batch") -> list[str]:
    note_sets = [set(outcome.notes) for outcome in done.outcomes if not outcome.problem]
    shared = set.intersection(*note_sets) if note_sets else set()
    lines = []
    for outcome in done.outcomes:
        lines.append(f"{outcome.order.name}: {'not made: ' * bool(outcome.problem)}{outcome.describe()}")
        lines += [f"  Note: {note}" for note in outcome.notes if note not in shared]
    lines += [f"Note on every order: {note}" for note in sorted(shared)]
    made = len(done.outcomes) - len(done.failed)
    return [*lines, f"Made {made:,} of {number_of(len(done.outcomes), 'order')}. Proof them in {done.contact_sheet}"]
