"""The table of output formats. It drives the command line's help, the export dialog, the API and a shared test.

To add a format, write one module with a function that returns the file's bytes, and add a row to `FILE_WRITERS`.
A writer's module is imported only when it is used, so reading this table loads nothing heavy.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.settings import choose


class Use(Enum):
    """What a format is for. The value completes "a file to ..."."""

    CUT = "cut"
    BUILD = "3D-print"
    PRINT = "print"
    SHOW = "show"
    KEEP = "keep"
    PLAY = "play"


class Takes(Enum):
    """What a writer's function is called with."""

    SHEET = auto()
    """`function(sheet, profile) -> bytes`, once for each sheet, which gets a file of its own."""
    LASER_SHEET = auto()
    """`function(sheet, job) -> bytes`, likewise, and only once every operation has the user's speed and power."""
    PLATE = auto()
    """`function(sheet, job) -> bytes`, likewise, for the job that prints the puzzle."""
    JOB = auto()
    """`function(puzzle, job) -> bytes`, for one file."""
    PUZZLE = auto()
    """`function(puzzle) -> bytes`, for one file."""
    PIECES = auto()
    """`function(puzzle, atlas, bevel, progress) -> dict[str, bytes]`, for the files of a folder, by name."""


class Marks(Enum):
    """What becomes of the registration marks, which must not be burnt, in a format with a file for each sheet."""

    BY_PROFILE = auto()
    """They share the cut's file if the profile's program leaves them alone, and else get a file of their own."""
    INERT = auto()
    LEFT_OUT = auto()


@dataclass(frozen=True)
class Writer:
    """`function` is "module:name". `options` are the fields of `Machine` that this format heeds and most do not.

    `ignores` are the fields that shape the job for most formats, but not for this one.
    """

    suffix: str
    title: str
    use: Use
    takes: Takes
    function: str
    help: str
    options: tuple[str, ...] = ()
    ignores: tuple[str, ...] = ()
    marks: Marks = Marks.BY_PROFILE

    @property
    def per_sheet(self) -> bool:
        return self.takes in (Takes.SHEET, Takes.LASER_SHEET, Takes.PLATE)

    @property
    def is_laid_out(self) -> bool:
        """Whether it is written from a MachineJob."""
        return self.per_sheet or self.takes is Takes.JOB

    def load(self) -> Callable[..., Any]:
        return resolve_name(f"jigsawstudio.{self.function}")


_FOR_CUTTING = ("profile", "layout", "tool", "compensate", "bridges", "marks", "mirror", "jig", "base", "base_lines")

# fmt: off
FILE_WRITERS = (
    Writer(".svg", "SVG", Use.CUT, Takes.SHEET, "writers.svg:svg_bytes",
           "The cut file, with true curves.", options=("stroke",)),
    Writer(".dxf", "DXF", Use.CUT, Takes.SHEET, "writers.dxf:dxf_bytes",
           "The cut file, for CAD and CAM programs and RDWorks.", options=("dxf", "repeat_point")),
    Writer(".lbrn2", "LightBurn", Use.CUT, Takes.LASER_SHEET, "writers.lightburn:lightburn_bytes",
           "A LightBurn project, with your speeds and powers and the safe order.",
           ignores=("profile",), marks=Marks.INERT),
    Writer(".gcode", "G-code", Use.CUT, Takes.LASER_SHEET, "writers.gcode:gcode_bytes",
           "The job for a GRBL laser, with your speeds and powers.", ignores=("profile",), marks=Marks.LEFT_OUT),
    Writer(".3mf", "3MF", Use.BUILD, Takes.PLATE, "writers.solids.threemf:threemf_bytes",
           "A solid for each piece, for a 3D printer's slicer.", options=("inset",), ignores=_FOR_CUTTING),
    Writer(".stl", "STL", Use.BUILD, Takes.PLATE, "writers.solids.stl:stl_bytes",
           "The same solids, for a slicer that cannot read 3MF.", options=("inset",), ignores=_FOR_CUTTING),
    Writer(".pdf", "PDF", Use.PRINT, Takes.JOB, "writers.pdf.document:pdf_bytes",
           "The picture at true size, to print in register with the cut.", options=("stroke", "whimsy_page")),
    Writer(".png", "PNG", Use.SHOW, Takes.PUZZLE, "writers.png:png_bytes",
           "A picture of the finished puzzle."),
    Writer(".jigsaw", "Design", Use.KEEP, Takes.PUZZLE, "storage.archive:archive_bytes",
           "The design with its cut, to open again."),
)
PIECE_IMAGES = Writer("", "Piece images", Use.PLAY, Takes.PIECES, "writers.sprites.images:sprite_files",
                      "Write an image of each piece, and pieces.json.")
# fmt: on
WRITERS = (*FILE_WRITERS, PIECE_IMAGES)
SHEET_WRITERS = tuple(writer for writer in FILE_WRITERS if writer.use is Use.CUT)
LASER_WRITERS = tuple(writer for writer in FILE_WRITERS if writer.takes is Takes.LASER_SHEET)


@dataclass(frozen=True)
class PieceImages:
    """In place of a file's name in an export: a folder for an image of each piece, and `pieces.json`.

    `atlas` packs the images onto shared pages, and `bevel` gives them a bevelled edge.
    """

    folder: Path | str
    atlas: bool = False
    bevel: bool = False


Target = Path | str | PieceImages
"""One thing that the user asks an export for."""


def path_of(target: Target) -> Path:
    return Path(target.folder if isinstance(target, PieceImages) else target)


def find_writer(target: Target, among: Iterable[Writer] = FILE_WRITERS) -> Writer:
    """The writer that a target asks for, by its suffix in either case. Raises `InputError` if there is none."""
    if isinstance(target, PieceImages):
        return PIECE_IMAGES
    by_suffix = {writer.suffix: writer for writer in among}
    if writer := by_suffix.get(Path(target).suffix.lower()):
        return writer
    raise InputError(f"cannot tell the format of {target}: end its name in {', '.join(by_suffix)}")


def writer_named(name: str) -> Writer:
    """The writer of a format that is named by its suffix, with or without the point."""
    by_name = {writer.suffix.removeprefix("."): writer for writer in FILE_WRITERS}
    return by_name[choose("format", name, by_name)]


def is_heeded(option: str, writers: Iterable[Writer]) -> bool:
    """Whether a field of `Machine` bears on any of these formats. One that no format lists shapes the job itself."""
    is_general = not any(option in writer.options for writer in WRITERS)
    laid_out = (writer for writer in writers if writer.is_laid_out)
    return any(option in writer.options or (is_general and option not in writer.ignores) for writer in laid_out)


def describe_formats(writers: Iterable[Writer] = FILE_WRITERS) -> str:
    """Such as ".svg .dxf to cut, .pdf to print"."""
    suffixes: dict[Use, list[str]] = {}
    for writer in writers:
        suffixes.setdefault(writer.use, []).append(writer.suffix)
    return ", ".join(f"{' '.join(group)} to {use.value}" for use, group in suffixes.items())
