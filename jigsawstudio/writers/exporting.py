"""Writing a puzzle to files, all or none, in the formats that their names ask for."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from jigsawstudio.cam.beams import note_beams, refuse_unready
from jigsawstudio.cam.job import MachineJob, PartKind, Sheet
from jigsawstudio.cam.naming import ENDING, name_sheets
from jigsawstudio.cam.planning import lay_out
from jigsawstudio.cam.plates import lay_out_plates
from jigsawstudio.cam.power_grid import lay_out_grid
from jigsawstudio.cam.profiles import profile_of
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.machine import Machine, change_machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.power_grid import PowerGrid
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import FaultsRemain, Puzzle
from jigsawstudio.model.settings import normalise_part
from jigsawstudio.storage.machines import NO_MACHINE
from jigsawstudio.storage.photos.stripping import strip_metadata
from jigsawstudio.writers.registry import (
    LASER_WRITERS,
    PIECE_IMAGES,
    SHEET_WRITERS,
    Marks,
    PieceImages,
    Takes,
    Target,
    Use,
    Writer,
    find_writer,
)
from jigsawstudio.writers.safeguards import FileSet, check_names, list_paths, place_files
from jigsawstudio.writers.sprites import names as sprite_names


@dataclass(frozen=True, eq=False)
class Exported:
    """`paths` were written. `removed` were left over from an earlier export to the same name, and are deleted.

    `stale` files look like leftovers too, but may be the user's, and so are untouched. `layout` is the job that
    prints the puzzle if only solids were asked for, and else the one that cuts it. `advice` is on the other files.
    """

    layout: MachineJob
    paths: tuple[Path, ...]
    removed: tuple[Path, ...] = ()
    stale: tuple[Path, ...] = ()
    advice: tuple[Note, ...] = ()

    @property
    def notes(self) -> tuple[Note, ...]:
        """What to tell the user of the files, and of the leftovers."""
        notes = list(self.advice)
        if self.removed:
            notes.append(Note(f"Deleted {list_paths(self.removed)}, left over from an earlier export"))
        if self.stale:
            notes.append(Note(f"Possibly stale, and no part of this export: {list_paths(self.stale)}"))
        return tuple(notes)


def export_files(
    puzzle: Puzzle,
    targets: Iterable[Target],
    piece: int | None = None,
    progress: Progress = silent,
    force: bool = False,
    layout: MachineJob | None = None,
    inputs: Iterable[Path | None] = (),
    replace: Iterable[Path] = (),
) -> Exported:
    """Write every target, or none. The puzzle must be checked, unless the only targets are design files.

    `piece` is the number of the only piece to cut. `layout` is what `lay_out_for` gives. `inputs` are files
    to protect besides those that the puzzle and its assets were read from. `replace` are collisions that the user
    has agreed to replace. Raises `FaultsRemain` unless `force`, and `InputError` for a name that cannot be written.
    """
    writers = {_normalise(target): find_writer(target) for target in targets}
    if not puzzle.is_checked and any(writer.use is not Use.KEEP for writer in writers.values()):
        raise ValueError("only a checked puzzle can be exported: pass it through pipeline.checking.ensure_checked")
    if puzzle.faults and not force:
        count = f"{len(puzzle.faults)} faults remain, the first" if len(puzzle.faults) > 1 else "a fault remains"
        raise FaultsRemain(f"{count}: {puzzle.faults[0]}. Repair the cut, or force the export", puzzle)
    job = layout or lay_out_for(puzzle, writers.values(), piece, progress)
    machine = puzzle.design.machine
    advice = check_job(job, machine, writers.values())
    plates = job
    if not job.is_printed and any(writer.takes is Takes.PLATE for writer in writers.values()):
        plates = lay_out_plates(puzzle, piece, progress)
        advice += plates.notes

    made: dict[Path | PieceImages, tuple[FileSet, dict[Path, bytes]]] = {}
    with ThreadPoolExecutor(1, "export") as beside:
        # The product shot takes as long as all the rest. Text stays on this thread, where Qt may have to be started.
        shown = [] if puzzle.design.engravings else [each for each in writers if writers[each].use is Use.SHOW]
        begun = {target: beside.submit(writers[target].load(), puzzle) for target in shown}
        for done, target in enumerate(sorted(writers, key=begun.__contains__)):
            progress("Writing", done / len(writers))
            writer = writers[target]
            if isinstance(target, PieceImages):
                made[target] = _make_piece_images(puzzle, target, progress)
            elif writer.per_sheet:
                made[target] = _make_sheet_files(plates if writer.takes is Takes.PLATE else job, machine, target)
            else:
                arguments = (puzzle, job) if writer.takes is Takes.JOB else (puzzle,)
                data = begun[target].result() if target in begun else writer.load()(*arguments)
                made[target] = _name_single_file(target), {target: data}
    file_sets = [made[target][0] for target in writers]
    contents = {path: data for target in writers for path, data in made[target][1].items()}
    progress("Writing", 1)

    protected = [path for path in (*inputs, *_find_sources(puzzle, contents)) if path]
    check_names(file_sets, protected, replace)
    return Exported(job, tuple(contents), *place_files(file_sets, contents, protected), advice)


def export_job(
    job: MachineJob,
    machine: Machine,
    paths: Iterable[Path | str],
    inputs: Iterable[Path | None] = (),
) -> Exported:
    """Write a job that has no puzzle, such as the test coupon, as cut files. Otherwise like `export_files`."""
    writers = {Path(path): find_writer(path, SHEET_WRITERS) for path in paths}
    advice = check_job(job, machine, writers.values())
    made = [_make_sheet_files(job, machine, path) for path in writers]
    file_sets = [file_set for file_set, _ in made]
    contents = {path: data for _, files in made for path, data in files.items()}
    protected = [path for path in inputs if path]
    check_names(file_sets, protected)
    return Exported(job, tuple(contents), *place_files(file_sets, contents, protected), advice)


def export_grid(
    grid: PowerGrid,
    paths: Sequence[Path | str],
    material: Material,
    machine: Machine,
    inputs: Iterable[Path | None] = (),
) -> Exported:
    """Write a test grid, in the formats that carry speeds and powers. `machine` chooses the laser."""
    for path in paths:
        find_writer(path, LASER_WRITERS)
    machine = structs.replace(change_machine(machine), tool=0.0, bed="")
    return export_job(lay_out_grid(normalise_part(grid), material, machine), machine, paths, inputs)


def find_collisions(job: MachineJob, machine: Machine, paths: Iterable[Path]) -> list[Path]:
    """The user's files that stand where the sheets for `paths` would go. Quick, since no file is made."""
    file_sets = (
        _name_sheet_files(job, machine, path)[0] for path in paths if name_files(job, machine, find_writer(path))
    )
    return [path for file_set in file_sets for path in file_set.find_collisions()]


def needs_plates_only(writers: Iterable[Writer]) -> bool:
    """Whether, of these formats, all that are laid out are for a 3D printer."""
    return {writer.takes for writer in writers if writer.is_laid_out} == {Takes.PLATE}


def lay_out_for(puzzle: Puzzle, writers: Collection[Writer], piece: int | None, progress: Progress) -> MachineJob:
    """The job that prints the puzzle if these formats need no other, and else the one that cuts it.

    If they need none, the job is only for its figures, and a puzzle that the user's laser cannot hold is not refused.
    """
    if needs_plates_only(writers):
        return lay_out_plates(puzzle, piece, progress)
    try:
        return lay_out(puzzle, piece, progress)
    except InputError:
        machine = puzzle.design.machine
        if machine.bed or any(writer.is_laid_out for writer in writers):
            raise
    unlimited = puzzle.design.but(machine=structs.replace(machine, name=NO_MACHINE))
    return lay_out(replace(puzzle, design=unlimited), piece, progress)


def check_job(job: MachineJob, machine: Machine, writers: Iterable[Writer]) -> tuple[Note, ...]:
    """Refuse a job that a laser could not run safely from these formats. Returns what the user should check."""
    lasers = [writer for writer in writers if writer.takes is Takes.LASER_SHEET]
    if not lasers:
        return ()
    refuse_unready(job, machine)
    notes = note_beams(job)
    if job.sheets_of(PartKind.MARKS) and not machine.jig and any(writer.marks is Marks.LEFT_OUT for writer in lasers):
        notes.append(Note("G-code holds no registration marks; the corner jig lines a print up without them"))
    return tuple(notes)


def name_files(job: MachineJob, machine: Machine, writer: Writer) -> dict[str, Sheet]:
    """The sheet for each file of a format, by the ending of its name. There are none for another kind of job."""
    if not writer.per_sheet or job.is_printed != (writer.takes is Takes.PLATE):
        return {}
    if writer.marks is Marks.LEFT_OUT:
        return name_sheets(job.without_marks())
    is_inert = writer.marks is Marks.INERT or writer.suffix in profile_of(machine).inert_marks
    return name_sheets(job.with_marks_merged() if is_inert else job)


def list_sources(puzzle: Puzzle) -> list[Path]:
    """The files that the puzzle and its assets are known to have been read from."""
    sources = (puzzle.source, *(asset.source for asset in puzzle.design.assets))
    return [source for source in sources if source]


def _normalise(target: Target) -> Path | PieceImages:
    return target if isinstance(target, PieceImages) else Path(target)


def _name_single_file(path: Path) -> FileSet:
    return FileSet(path, path.parent, (path,), re.escape(path.name))


def _name_sheet_files(job: MachineJob, machine: Machine, path: Path) -> tuple[FileSet, dict[Path, Sheet]]:
    named = name_files(job, machine, find_writer(path))
    sheets = {path.with_stem(path.stem + ending): sheet for ending, sheet in named.items()}
    pattern = f"{re.escape(path.stem)}(?:{ENDING}){re.escape(path.suffix)}"
    return FileSet(path, path.parent, tuple(sheets), pattern), sheets


def _make_sheet_files(job: MachineJob, machine: Machine, path: Path) -> tuple[FileSet, dict[Path, bytes]]:
    writer = find_writer(path)
    write, context = writer.load(), profile_of(machine) if writer.takes is Takes.SHEET else job
    file_set, sheets = _name_sheet_files(job, machine, path)
    return file_set, {name: write(sheet, context) for name, sheet in sheets.items()}


def _make_piece_images(puzzle: Puzzle, target: PieceImages, progress: Progress) -> tuple[FileSet, dict[Path, bytes]]:
    folder = Path(target.folder)
    by_name = PIECE_IMAGES.load()(puzzle, target.atlas, target.bevel, progress)
    files = {folder / name: data for name, data in by_name.items()}
    return FileSet(folder, folder, tuple(files), sprite_names.PATTERN), files


def _find_sources(puzzle: Puzzle, contents: Mapping[Path, bytes]) -> Iterator[Path]:
    """A design file does not say where its assets came from, so an output is also compared with its namesakes."""
    yield from list_sources(puzzle)
    outputs = {path.name: path for path in contents}
    for asset in set(puzzle.design.assets):
        path = outputs.get(asset.name)
        if path and not asset.source and _is_source_of(path, asset):
            yield path


def _is_source_of(path: Path, asset: Asset) -> bool:
    try:
        found = Asset.read(path)
        return asset in (found, strip_metadata(found))
    except InputError:
        return False
