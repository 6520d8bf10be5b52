import os
import subprocess
import sys
from dataclasses import replace

import pytest
from cutting import on_machine, puzzle_of

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault, FaultKind
from jigsawstudio.model.material import Material
from jigsawstudio.model.progress import Cancelled
from jigsawstudio.model.puzzle import FaultsRemain
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pipeline.importing import import_cut
from jigsawstudio.storage.archive import save_puzzle
from jigsawstudio.writers.exporting import export_files


def test_each_suffix_gets_its_format(tmp_path):
    signs = {"a.SVG": b"<?xml", "a.dxf": b"  0\nSECTION", "a.pdf": b"%PDF", "a.png": b"\x89PNG", "a.jigsaw": b"PK"}
    exported = export_files(puzzle_of(), [tmp_path / name for name in signs])
    assert [path.name for path in exported.paths] == list(signs)
    assert all(path.read_bytes().startswith(signs[path.name]) for path in exported.paths)


def test_sheets_and_the_jig_are_files_of_their_own(tmp_path):
    export_files(on_machine(puzzle_of(), bed="140x140", jig=True), [tmp_path / "my.cut.svg"])
    endings = ["1", "2", "jig", "marks-1", "marks-2"]
    assert sorted(path.name for path in tmp_path.iterdir()) == [f"my.cut-{ending}.svg" for ending in endings]


@pytest.mark.parametrize(("other", "cause"), [("b.txt", "cannot tell the format"), ("missing/b.dxf", "cannot write")])
def test_one_bad_name_and_nothing_is_written(tmp_path, other, cause):
    (tmp_path / "a.svg").write_text("old")
    with pytest.raises(InputError, match=cause):
        export_files(puzzle_of(), [tmp_path / "a.svg", tmp_path / other])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_cancelled_export_writes_nothing(tmp_path):
    def cancel_late(stage, done):
        if (stage, done) == ("Writing", 1):
            raise Cancelled

    with pytest.raises(Cancelled):
        export_files(puzzle_of(), [tmp_path / "a.svg"], progress=cancel_late)
    assert not list(tmp_path.iterdir())


def test_faults_stop_the_export_unless_it_is_forced(tmp_path):
    faulty = replace(puzzle_of(), faults=(Fault(FaultKind.THIN_NECK, 12, 34),))
    with pytest.raises(FaultsRemain, match=r"thin neck at 12\.0, 34\.0"):
        export_files(faulty, [tmp_path / "a.svg"])
    assert not list(tmp_path.iterdir())
    assert export_files(faulty, [tmp_path / "a.svg"], force=True).paths[0].exists()


def test_another_process_writes_the_same_bytes(tmp_path):
    puzzle = on_machine(puzzle_of("voronoi"), numbers=True)
    save_puzzle(puzzle, tmp_path / "a.jigsaw")
    command = [sys.executable, "-m", "jigsawstudio", "export", "a.jigsaw", "-o", "b.svg", "-o", "b.dxf"]
    subprocess.run(command, cwd=tmp_path, check=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    for path in export_files(puzzle, [tmp_path / "a.svg", tmp_path / "a.dxf"]).paths:
        assert path.read_bytes() == path.with_stem("b").read_bytes()


@pytest.mark.parametrize("name", ["a.svg", "a.dxf"])
def test_an_export_can_be_imported_and_exported_again(tmp_path, name):
    puzzle = puzzle_of(size=(200.0, 150.0), whimsies=(Whimsy(name="cat"),))
    first = export_files(puzzle, [tmp_path / name]).layout
    imported = import_cut(tmp_path / name, Material())
    second = export_files(imported, [tmp_path / "b.svg"]).layout
    assert imported.cut.piece_count == puzzle.cut.piece_count
    assert second.cut_length == pytest.approx(first.cut_length, rel=2e-3)
    assert [operation.role for operation in second.sheets[0].operations] == [
        operation.role for operation in first.sheets[0].operations
    ]
