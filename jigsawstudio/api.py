"""The functions that the package exports. Each loads what it needs when it is first called."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.import_options import ImportOptions
from jigsawstudio.model.lines import Line, LineRole
from jigsawstudio.model.machine import Machine, change_machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.power_grid import PowerGrid
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.settings import Value, normalise_part
from jigsawstudio.model.units import parse_size
from jigsawstudio.writers.registry import Target

if TYPE_CHECKING:
    from jigsawstudio.analysis.measures import PieceMeasures
    from jigsawstudio.model.puzzle import Puzzle
    from jigsawstudio.writers.exporting import Exported


def generate(design: Design, progress: Progress = silent, force: bool = False) -> "Puzzle":
    """Make, check and repair the cut. Raises `FaultsRemain` if it would not cut right, unless `force`."""
    from jigsawstudio.pipeline import generation
    from jigsawstudio.pipeline.normalising import normalise

    return generation.generate(normalise(design), progress, force)


def update(puzzle: "Puzzle", design: Design, progress: Progress = silent) -> "Puzzle":
    """The puzzle under a changed design, with only what the change affects made again. Read its `faults`."""
    from jigsawstudio.pipeline import updating

    return replace(updating.update(puzzle, design, progress), source=puzzle.source)


def read_lines(
    file: Asset | Path | str,
    design: Design,
    role: LineRole = "seam",
    *,
    tabs: bool = True,
    style: str = "",
    settings: Mapping[str, Value] | None = None,
    piece_size: float = 0.0,
) -> tuple[Line, ...]:
    """The lines of an SVG, DXF or PDF file, placed on the puzzle of `design`, for its `lines`.

    With a `role` of "piece", "hole" or "area", only the closed shapes are read. The last three arguments are an area's.
    """
    from jigsawstudio.pipeline import line_files
    from jigsawstudio.pipeline.normalising import normalise

    asset = file if isinstance(file, Asset) else Asset.read(file)
    return line_files.read_lines(
        asset, normalise(design), role, tabs=tabs, style=style, settings=settings, piece_size=piece_size
    )


def check(
    source: "Puzzle | Path | str",
    material: Material | None = None,
    repair: bool = False,
    *,
    size: tuple[float, float] | float | str | None = None,
    scale: float = 1.0,
    cut_colour: str | Sequence[str] = (),
    engrave_colour: str | Sequence[str] = (),
    tray: bool = False,
) -> "Puzzle":
    """A puzzle, a .jigsaw file, or any program's SVG or DXF cut file, with its `faults` found afresh.

    `material` replaces the puzzle's own. After `repair`, the faults are those that remain, and `changes` lists what
    was done. The other arguments are for cut files, and mean what the options of `jigsawstudio check` do.
    """
    from jigsawstudio.pipeline.checking import checked
    from jigsawstudio.pipeline.importing import import_cut
    from jigsawstudio.pipeline.repairing import repair_puzzle
    from jigsawstudio.storage.archive import is_archive

    material = normalise_part(material)
    size = parse_size(size) if isinstance(size, str) else normalise_part(size)
    cut, engrave = ((given,) if isinstance(given, str) else tuple(given) for given in (cut_colour, engrave_colour))
    options = ImportOptions(size, scale, cut, engrave, tray)
    if isinstance(source, Path | str) and not is_archive(source):
        puzzle = import_cut(source, material or Material(), options=options)
    elif options != ImportOptions():
        raise InputError("size, scale, cut_colour, engrave_colour and tray are for cut files, not for designs")
    else:
        puzzle = load(source) if isinstance(source, Path | str) else source
        design, material = puzzle.design, material or puzzle.design.material
        machine = design.machine.for_material(design.material, material)
        puzzle = checked(design.but(material=material, machine=machine), puzzle.cut)
    path = Path(source).absolute() if isinstance(source, Path | str) else source.source
    return replace(repair_puzzle(puzzle) if repair else puzzle, source=path)


def measure(puzzle: "Puzzle") -> "PieceMeasures":
    """Each piece's area, least neck, grip and breaking force in the puzzle's material. Row 0 is piece number 1."""
    from jigsawstudio.analysis.measures import measure_pieces

    return measure_pieces(puzzle.cut, puzzle.design.material)


def export(
    puzzle: "Puzzle",
    *paths: Target,
    machine: Machine | None = None,
    piece: int | None = None,
    progress: Progress = silent,
    force: bool = False,
) -> "Exported":
    """Write files by their suffixes, and `PieceImages`, all or none. Raises `FaultsRemain` unless `force`.

    `machine` replaces the design's own. `piece` is the number of one piece to cut again, counted from 1.
    """
    from jigsawstudio.pipeline.checking import ensure_checked
    from jigsawstudio.writers.exporting import export_files

    puzzle = replace(
        puzzle, design=puzzle.design.but(machine=change_machine(normalise_part(machine) or puzzle.design.machine))
    )
    # A puzzle that is checked afresh no longer knows its source.
    return export_files(ensure_checked(puzzle), paths, piece, progress, force, inputs=[puzzle.source])


def export_test_grid(
    grid: PowerGrid, *paths: Path | str, material: Material | None = None, machine: Machine | None = None
) -> "Exported":
    """Write squares at stepped speeds and powers as .gcode or .lbrn2, to find the right ones on scrap."""
    from jigsawstudio.writers.exporting import export_grid

    return export_grid(grid, paths, normalise_part(material) or Material(), machine or Machine())


def load(path: Path | str) -> "Puzzle":
    """Open a .jigsaw file to the very lines that were saved."""
    from jigsawstudio.storage.archive import load_puzzle

    return load_puzzle(path)


def save(puzzle: "Puzzle", path: Path | str) -> None:
    """Write a .jigsaw file, faults or not."""
    from jigsawstudio.storage.archive import save_puzzle

    save_puzzle(puzzle, path)
