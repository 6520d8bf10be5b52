"""Writing a puzzle to files, all or none, in the formats that their names ask for."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from jigsawstudio.cam.job import Layout
from jigsawstudio.cam.planning import lay_out
from jigsawstudio.cam.profiles import profile_of
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import FaultsRemain, Puzzle
from jigsawstudio.storage.files import write_files
from jigsawstudio.writers.dxf import dxf_bytes
from jigsawstudio.writers.svg import svg_bytes

CUT_WRITERS = {".svg": svg_bytes, ".dxf": dxf_bytes}
SUFFIXES = (*CUT_WRITERS, ".pdf", ".png", ".jigsaw")


@dataclass(frozen=True, eq=False)
class Exported:
    layout: Layout
    paths: tuple[Path, ...]


def check_paths(paths: Iterable[Path | str], suffixes: Iterable[str] = SUFFIXES) -> list[Path]:
    """Refuse a name that says no known format, before any long work."""
    found = [Path(path) for path in paths]
    for path in found:
        if path.suffix.lower() not in suffixes:
            raise InputError(f"cannot tell the format of {path}: end its name in {', '.join(suffixes)}")
    return found


def export_files(
    puzzle: Puzzle,
    paths: Iterable[Path | str],
    piece: int | None = None,
    progress: Progress = silent,
    force: bool = False,
    layout: Layout | None = None,
) -> Exported:
    """`layout` saves laying the puzzle out again."""
    targets = check_paths(paths)
    if puzzle.faults and not force:
        count = f"{len(puzzle.faults)} faults remain, the first" if len(puzzle.faults) > 1 else "a fault remains"
        raise FaultsRemain(f"{count}: {puzzle.faults[0]}. Repair the cut, or force the export", puzzle)
    layout = layout or lay_out(puzzle, piece, progress)
    contents: dict[Path, bytes] = {}
    for done, path in enumerate(targets):
        progress("Writing", done / len(targets))
        if path.suffix.lower() in CUT_WRITERS:
            contents |= cut_files(layout, puzzle.design.machine, path)
        else:
            contents[path] = _other_bytes(puzzle, layout, path.suffix.lower())
    progress("Writing", 1)
    write_files(contents)
    return Exported(layout, tuple(contents))


def cut_paths(layout: Layout, path: Path) -> list[Path]:
    """A name for each sheet and then the jig: `a.svg`, or `a-1.svg`, `a-2.svg`, ..., and `a-jig.svg`."""
    count = len(layout.sheets)
    endings = [f"-{number:0{len(str(count))}}" for number in range(1, count + 1)] if count > 1 else [""]
    return [path.with_stem(path.stem + ending) for ending in endings + ["-jig"] * (layout.jig is not None)]


def cut_files(layout: Layout, machine: Machine, path: Path) -> dict[Path, bytes]:
    write, profile = CUT_WRITERS[path.suffix.lower()], profile_of(machine)
    sheets = layout.sheets + ((layout.jig,) if layout.jig else ())
    return {name: write(sheet, profile) for name, sheet in zip(cut_paths(layout, path), sheets, strict=True)}


def _other_bytes(puzzle: Puzzle, layout: Layout, suffix: str) -> bytes:
    """These writers load the picture libraries, so each is imported only when it is asked for."""
    if suffix == ".pdf":
        from jigsawstudio.writers.pdf.document import pdf_bytes

        return pdf_bytes(puzzle, layout)
    if suffix == ".png":
        from jigsawstudio.writers.png import png_bytes

        return png_bytes(puzzle)
    from jigsawstudio.storage.archive import archive_bytes

    return archive_bytes(puzzle)
