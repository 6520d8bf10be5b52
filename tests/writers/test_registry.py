"""What holds for every row of the table of writers."""

from dataclasses import replace

import pytest
from cutting import on_machine, puzzle_of

from jigsawstudio.cli import main
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault, FaultKind
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.own_machine import Beam, OwnMachine
from jigsawstudio.model.puzzle import FaultsRemain
from jigsawstudio.model.settings import describe
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.storage.machines import save_machine
from jigsawstudio.writers.exporting import export_files
from jigsawstudio.writers.registry import (
    FILE_WRITERS,
    PIECE_IMAGES,
    WRITERS,
    PieceImages,
    Use,
    find_writer,
    is_heeded,
)

each_writer = pytest.mark.parametrize("writer", WRITERS, ids=lambda writer: writer.title)
PARTICULAR_OPTIONS = sorted({option for writer in WRITERS for option in writer.options})


@pytest.fixture(scope="module")
def puzzle():
    return puzzle_of(pieces=6, whimsies=(Whimsy(name="heart"),))


@pytest.fixture(autouse=True)
def laser():
    save_machine(OwnMachine(name="Shed", bed="400x400").with_beam(Material(), "cut", Beam(speed=5, power=90)))


def target_of(writer, folder):
    folder.mkdir(exist_ok=True)
    return PieceImages(folder / "a") if writer is PIECE_IMAGES else folder / f"a{writer.suffix}"


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write(writer, puzzle, folder, **options):
    exported = export_files(puzzle, [target_of(writer, folder)], **options)
    assert set(exported.paths) == {folder / name for name in files_in(folder)}
    return files_in(folder)


def values_of(option):
    field = next(field for field in describe(Machine) if field.name == option)
    if field.kind == "switch":
        return [False, True]
    return field.choices or [type(getattr(Machine(), option))(field.high / 2)]


@each_writer
def test_it_writes_the_same_bytes_each_time_and_may_replace_its_own(tmp_path, puzzle, writer):
    first = write(writer, puzzle, tmp_path)
    assert all(first.values())
    assert write(writer, puzzle, tmp_path) == first


@each_writer
def test_sheets_get_files_of_their_own_only_where_the_table_says_so(tmp_path, puzzle, writer):
    names = {path.name for path in write(writer, on_machine(puzzle, bed="140x140"), tmp_path)}
    assert ({f"a-1{writer.suffix}", f"a-2{writer.suffix}"} <= names) == writer.per_sheet


@each_writer
def test_it_writes_no_faulty_or_unchecked_cut(tmp_path, puzzle, writer):
    with pytest.raises(FaultsRemain):
        write(writer, replace(puzzle, faults=(Fault(FaultKind.THIN_NECK, 12, 34),)), tmp_path)
    unchecked = puzzle.with_cut(puzzle.cut)
    if writer.use is Use.KEEP:
        assert write(writer, unchecked, tmp_path)
    else:
        with pytest.raises(ValueError, match="checked"):
            write(writer, unchecked, tmp_path, force=True)
        assert not files_in(tmp_path)


@each_writer
def test_it_never_replaces_an_input(tmp_path, puzzle, writer):
    before = write(writer, puzzle, tmp_path)
    with pytest.raises(InputError, match="also an input"):
        write(writer, puzzle_of(pieces=6, seed=2), tmp_path, inputs=[tmp_path / min(before)])
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    "writer", [w for w in WRITERS if w.use in (Use.CUT, Use.BUILD, Use.PRINT)], ids=lambda w: w.title
)
def test_it_heeds_just_the_options_that_it_lists(tmp_path, puzzle, writer):
    usual = write(writer, puzzle, tmp_path)
    for option in PARTICULAR_OPTIONS:
        others = [write(writer, on_machine(puzzle, **{option: value}), tmp_path) for value in values_of(option)]
        assert any(other != usual for other in others) == is_heeded(option, [writer]), option
    assert is_heeded("bed", [writer])


def test_the_help_names_every_format(capsys):
    with pytest.raises(SystemExit):
        main(["export", "--help"])
    shown = capsys.readouterr().out
    for writer in FILE_WRITERS:
        assert writer.suffix in shown
        assert find_writer(f"a{writer.suffix.upper()}") is writer
