"""The `jigsawstudio` command: the window, or one of the commands."""

import difflib
import os
import sys
from pathlib import Path

import click

from jigsawstudio.cli import listings
from jigsawstudio.cli.batch import batch, templates
from jigsawstudio.cli.check import check
from jigsawstudio.cli.export import coupon, export
from jigsawstudio.cli.generate import generate
from jigsawstudio.cli.machines import machines, try_beams
from jigsawstudio.model.errors import InputError


@click.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
def window(file: Path | None) -> int:
    """Open the studio on FILE: a design, an outline or a picture."""
    if file and not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        raise InputError(f"there is no file {file}")
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError(
            "there is no display to open the window on; `jigsawstudio --help` lists what works without one"
        )
    from jigsawstudio.gui.app import run

    return run(file)


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word = args[0]
        if word in self.commands:
            return super().resolve_command(ctx, args)
        if "." in word or os.sep in word:
            return "", window, args
        close = difflib.get_close_matches(word.lower(), self.commands, 1)
        hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(self.commands)}"
        raise InputError(f"unknown command {word!r}: {hint}")


@click.group(
    cls=_Program,
    commands=[generate, export, check, batch, coupon, machines, try_beams, templates, *listings.COMMANDS],
    invoke_without_command=True,
    subcommand_metavar="[FILE | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    epilog="Exit status: 0 done, 1 faults remain, 2 bad input.",
)
@click.version_option(package_name="jigsawstudio", message="%(prog)s %(version)s")
@click.pass_context
def program(context: click.Context) -> int | None:
    """Design jigsaw puzzles and export them for laser cutters and CNC routers.

    Without a command the studio's window opens, on FILE if you name one: a design, an outline or a picture.
    """
    return context.invoke(window) if context.invoked_subcommand is None else None
