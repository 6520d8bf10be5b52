"""Design jigsaw puzzles and export them for laser cutters and CNC routers.

>>> puzzle = generate(Design(style="starfish", size=(300, 200), pieces=150))
>>> export(puzzle, "puzzle.svg", "puzzle.dxf")

Each name is loaded when it is first used. So importing the package is quick, and the command is ready for Ctrl+C
before any library loads.
"""

from importlib import import_module

TYPE_CHECKING = False  # true for a type checker, without the wait for `typing`
if TYPE_CHECKING:
    from jigsawstudio import edit
    from jigsawstudio.api import check, export, export_test_grid, generate, load, measure, read_lines, save, update
    from jigsawstudio.model.asset import Asset
    from jigsawstudio.model.change import Change
    from jigsawstudio.model.cut import Cut
    from jigsawstudio.model.cut_out import CutOut
    from jigsawstudio.model.design import Design
    from jigsawstudio.model.engraving import Engraving
    from jigsawstudio.model.errors import InputError
    from jigsawstudio.model.fault import Fault, Note
    from jigsawstudio.model.guides import Face, Guides, Stroke
    from jigsawstudio.model.lines import Line
    from jigsawstudio.model.machine import Machine
    from jigsawstudio.model.material import Material
    from jigsawstudio.model.order import Order
    from jigsawstudio.model.outline import Outline
    from jigsawstudio.model.own_machine import Beam, OwnMachine
    from jigsawstudio.model.packing import Packing
    from jigsawstudio.model.picture import Picture
    from jigsawstudio.model.power_grid import PowerGrid
    from jigsawstudio.model.puzzle import FaultsRemain, Puzzle
    from jigsawstudio.model.tray import Tray
    from jigsawstudio.model.whimsy import Whimsy
    from jigsawstudio.orders.batch import run_batch
    from jigsawstudio.orders.personalising import make_order
    from jigsawstudio.orders.reading import read_orders
    from jigsawstudio.orders.templates import Template, find_template, list_templates, save_template
    from jigsawstudio.play.game import Game
    from jigsawstudio.readers.names import read_names
    from jigsawstudio.regions.whimsies.library.catalogue import list_figures, list_themes, search_figures
    from jigsawstudio.regions.whimsies.library.user import add_figure_folder, remove_figure_theme
    from jigsawstudio.storage.machines import machine_named, own_machines, remove_machine, save_machine
    from jigsawstudio.storage.materials import material_named
    from jigsawstudio.styles.registry import STYLES
    from jigsawstudio.writers.registry import PieceImages

__all__ = [
    "STYLES",
    "Asset",
    "Beam",
    "Change",
    "Cut",
    "CutOut",
    "Design",
    "Engraving",
    "Face",
    "Fault",
    "FaultsRemain",
    "Game",
    "Guides",
    "InputError",
    "Line",
    "Machine",
    "Material",
    "Note",
    "Order",
    "Outline",
    "OwnMachine",
    "Packing",
    "Picture",
    "PieceImages",
    "PowerGrid",
    "Puzzle",
    "Stroke",
    "Template",
    "Tray",
    "Whimsy",
    "add_figure_folder",
    "check",
    "edit",
    "export",
    "export_test_grid",
    "find_template",
    "generate",
    "list_figures",
    "list_templates",
    "list_themes",
    "load",
    "machine_named",
    "make_order",
    "material_named",
    "measure",
    "own_machines",
    "read_lines",
    "read_names",
    "read_orders",
    "remove_figure_theme",
    "remove_machine",
    "run_batch",
    "save",
    "save_machine",
    "save_template",
    "search_figures",
    "update",
]

_NAMES_BY_MODULE = {
    "api": ("check", "export", "export_test_grid", "generate", "load", "measure", "read_lines", "save", "update"),
    "model.asset": ("Asset",),
    "model.change": ("Change",),
    "model.cut": ("Cut",),
    "model.cut_out": ("CutOut",),
    "model.design": ("Design",),
    "model.engraving": ("Engraving",),
    "model.errors": ("InputError",),
    "model.fault": ("Fault", "Note"),
    "model.guides": ("Face", "Guides", "Stroke"),
    "model.lines": ("Line",),
    "model.machine": ("Machine",),
    "model.material": ("Material",),
    "model.outline": ("Outline",),
    "model.own_machine": ("Beam", "OwnMachine"),
    "model.packing": ("Packing",),
    "model.picture": ("Picture",),
    "model.power_grid": ("PowerGrid",),
    "model.puzzle": ("FaultsRemain", "Puzzle"),
    "model.tray": ("Tray",),
    "model.whimsy": ("Whimsy",),
    "model.order": ("Order",),
    "orders.batch": ("run_batch",),
    "orders.personalising": ("make_order",),
    "orders.reading": ("read_orders",),
    "orders.templates": ("Template", "find_template", "list_templates", "save_template"),
    "play.game": ("Game",),
    "readers.names": ("read_names",),
    "regions.whimsies.library.catalogue": ("list_figures", "list_themes", "search_figures"),
    "regions.whimsies.library.user": ("add_figure_folder", "remove_figure_theme"),
    "storage.machines": ("machine_named", "own_machines", "remove_machine", "save_machine"),
    "storage.materials": ("material_named",),
    "styles.registry": ("STYLES",),
    "writers.registry": ("PieceImages",),
}


def __getattr__(name: str) -> object:
    if name == "edit":
        return import_module("jigsawstudio.edit")
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"jigsawstudio.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
