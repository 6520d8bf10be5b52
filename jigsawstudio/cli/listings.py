"""The commands that list what there is to choose from."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click
import msgspec

from jigsawstudio.cli.options import describe_range
from jigsawstudio.model.settings import describe
from jigsawstudio.storage.materials import all_materials

if TYPE_CHECKING:
    from jigsawstudio.regions.whimsies.library.entry import Entry
    from jigsawstudio.styles.contract import Style

_json_option = click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")


def _show(as_json: bool, objects: Sequence[Any], rows: Sequence[Sequence[str]]) -> None:
    if as_json:
        click.echo(json.dumps(objects))
        return
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def _show_names(as_json: bool, names: Sequence[str]) -> None:
    _show(as_json, [{"name": name} for name in names], [(name,) for name in names])


def _settings_of(style: "Style") -> list[dict[str, Any]]:
    fields = describe(type(style.defaults))
    return [vars(field) | {"default": getattr(style.defaults, field.name)} for field in fields]


@click.command()
@_json_option
def styles(as_json: bool) -> None:
    """List the styles."""
    from jigsawstudio.styles.registry import STYLES

    objects = [
        {"name": s.name, "title": s.title, "summary": s.summary, "locks": s.locks, "settings": _settings_of(s)}
        for s in STYLES.values()
    ]
    _show(as_json, objects, [(style.name, style.summary) for style in STYLES.values()])


@click.command()
@click.argument("name", metavar="[STYLE]", default="classic")
@_json_option
def settings(name: str, as_json: bool) -> None:
    """List what --set takes for a style, with the defaults."""
    from jigsawstudio.styles.registry import style_named

    style = style_named(name)
    rows = []
    for field in describe(type(style.defaults)):
        default = getattr(style.defaults, field.name)
        spelled = ("on" if default else "off") if field.kind == "switch" else default
        rows.append((f"{field.name}={spelled}", f"{field.help} [{describe_range(field) or 'text'}]"))
    _show(as_json, _settings_of(style), rows)


@click.command()
@_json_option
def materials(as_json: bool) -> None:
    """List the materials, your own included."""
    rows = [
        (m.name, m.title, f"kerf {m.kerf:g} mm", f"minimum neck {m.min_neck:g} mm", f"{m.speed:g} mm/s")
        for m in all_materials()
    ]
    _show(as_json, msgspec.to_builtins(all_materials()), rows)


@click.command()
@click.option("--search", metavar="WORDS", default="", help="Only figures with these words, or this character.")
@click.option("--theme", metavar="NAME", help="Only this theme. With --add, the theme that the figures go under.")
@click.option("--themes", "lists_themes", is_flag=True, help="List the themes instead.")
@click.option("--add", "folder", metavar="FOLDER", help="Add the drawings in a folder to the library.")
@click.option("--remove", metavar="THEME", help="Take your own figures of a theme out of the library.")
@_json_option
def whimsies(
    search: str, theme: str | None, lists_themes: bool, folder: str | None, remove: str | None, as_json: bool
) -> None:
    """List or search the figures for whimsies, or add your own."""
    from jigsawstudio.regions.whimsies.library import catalogue, user

    if sum(map(bool, (search, lists_themes, folder, remove))) > 1:
        raise click.UsageError("use only one of --search, --themes, --add and --remove")
    if remove:
        user.remove_figure_theme(remove)
    elif lists_themes:
        counts = Counter(name for entry in catalogue.list_figures() for name in entry.themes)
        objects = [{"name": name, "figures": counts[name]} for name in sorted(counts)]
        _show(as_json, objects, [(name, f"{counts[name]} figures") for name in sorted(counts)])
    elif folder:
        added = user.add_figure_folder(folder, theme)
        for reason in added.skipped:
            click.echo(f"Skipped: {reason}", err=True)
        _show_figures(as_json, [entry for entry in catalogue.list_figures(added.theme) if entry.name in added.names])
    else:
        found = catalogue.search_figures(search, theme)
        _show_figures(as_json, found)
        if not found:
            click.echo(f"No figure matches {search!r}.", err=True)


def _show_figures(as_json: bool, entries: Sequence["Entry"]) -> None:
    objects = [{"name": e.name, "title": e.title, "themes": e.themes, "source": e.source} for e in entries]
    _show(as_json, objects, [(entry.name, ", ".join(entry.themes) or entry.title) for entry in entries])


@click.command()
@_json_option
def pictures(as_json: bool) -> None:
    """List the built-in pictures."""
    from jigsawstudio.pictures.gallery import names

    _show_names(as_json, names())


@click.command()
@_json_option
def beds(as_json: bool) -> None:
    """List the machines and paper sizes that --bed knows."""
    from jigsawstudio.storage.beds import beds as known_beds

    sizes = known_beds().items()
    objects = [{"name": name, "width_mm": width, "height_mm": height} for name, (width, height) in sizes]
    _show(as_json, objects, [(name, f"{width:g} × {height:g} mm") for name, (width, height) in sizes])


COMMANDS = (styles, settings, materials, whimsies, pictures, beds)
