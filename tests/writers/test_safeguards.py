"""An export harms no file that is not its own, and happens whole or not at all."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from cutting import on_machine, puzzle_of

import jigsawstudio as js
from jigsawstudio.cli import main
from jigsawstudio.model.errors import InputError
from jigsawstudio.storage.files import write_files
from jigsawstudio.writers.exporting import export_files, find_collisions
from jigsawstudio.writers.registry import PieceImages
from jigsawstudio.writers.safeguards import Collision

LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 3 2"><rect width="3" height="2"/></svg>'


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def whole():
    return puzzle_of(pieces=12)


@pytest.fixture(scope="module")
def split(whole):
    return on_machine(whole, bed="140x140")


def snapshot():
    return {str(path): path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def run(line):
    with pytest.raises(SystemExit) as stopped:
        main(line.split())
    return stopped.value.code


def test_a_file_of_the_users_is_a_collision_until_they_agree(split):
    Path("q-2.svg").write_text("mine")
    with pytest.raises(Collision, match=r"q-2\.svg is in the way") as raised:
        export_files(split, ["q.dxf", "q.svg"])
    assert snapshot() == {"q-2.svg": b"mine"}
    exported = export_files(split, ["q.svg"], replace=raised.value.paths)
    assert Path("q-2.svg").read_text().startswith("<?xml")
    assert find_collisions(exported.layout, split.design.machine, [Path("q.svg")]) == []


def test_its_own_file_becomes_the_users_once_it_is_edited(split):
    exported = export_files(split, ["p.svg"])
    Path("p-1.svg").write_text("edited")
    assert find_collisions(exported.layout, split.design.machine, [Path("p.svg"), Path("p.pdf")]) == [Path("p-1.svg")]


def test_a_sheet_that_another_export_wrote_is_not_this_ones(whole, split):
    export_files(whole, ["p-1.svg"])
    with pytest.raises(Collision):
        export_files(split, ["p.svg"])
    assert export_files(whole, ["p.svg"]).stale == (Path("p-1.svg"),)


def test_leftovers_are_deleted_if_its_own_and_else_named(whole, split):
    export_files(on_machine(whole, bed="140x140", jig=True), ["p.svg"])
    Path("p-2.svg").write_text("edited")
    for name in ("p-7.svg", "p-final.svg", "p-1.dxf"):
        Path(name).write_text("mine")
    exported = export_files(whole, ["p.svg"])
    assert set(snapshot()) == {"p.svg", "p-2.svg", "p-7.svg", "p-final.svg", "p-1.dxf"}
    assert {Path("p-1.svg"), Path("p-jig.svg")} <= set(exported.removed)
    assert exported.stale == (Path("p-2.svg"), Path("p-7.svg"))
    assert "p-2.svg, p-7.svg" in exported.notes[-1].text
    Path("p-2.svg").unlink()
    assert export_files(split, ["p.svg"]).removed == (Path("p.svg"),)


def test_piece_images_follow_the_same_rules(whole):
    export_files(whole, [PieceImages("out")])
    Path("out/piece-03.png").write_text("retouched")
    exported = export_files(whole, [PieceImages("out", atlas=True)])
    assert set(snapshot()) == {"out", "out/atlas-1.png", "out/piece-03.png", "out/pieces.json"}
    assert exported.stale == (Path("out/piece-03.png"),)
    with pytest.raises(Collision):
        export_files(whole, [PieceImages("out")])


def test_without_its_record_an_export_owns_nothing(split, user_folder):
    (user_folder / "exports").write_text("a file, so no record can be kept")
    export_files(split, ["p.svg"])
    with pytest.raises(Collision):
        export_files(split, ["p.svg"])


def test_two_outputs_may_not_write_one_file(split):
    with pytest.raises(InputError, match="both write"):
        export_files(on_machine(split), ["a.svg", Path("a.svg").absolute()])
    assert export_files(on_machine(split), ["a.svg", "a.svg"]).paths == (Path("a.svg"),)


@pytest.mark.parametrize(
    "line",
    [
        "generate --border p-1.svg --size 150 --pieces 6 --bed 140x140 -o p.svg",
        "generate --border p-1.svg -o link.svg",
        "check p-1.svg --repair --force -o p-1.svg",
        "check p-1.svg --repair --force --layout spaced --bed 90x90 -o p.svg",
        "export a.jigsaw -o a.jigsaw",
    ],
)
def test_no_command_replaces_its_input(split, line, capsys):
    export_files(split, ["p.svg", "a.jigsaw"])
    if "--border" in line:
        Path("p-1.svg").write_text(LOGO)
    Path("link.svg").hardlink_to("p-1.svg")
    before = snapshot()
    assert run(line) == 2
    assert "also an input" in capsys.readouterr().err
    assert snapshot() == before


def test_an_input_is_not_deleted_as_a_leftover(split):
    export_files(split, ["p.svg"])
    run("check p-1.svg --repair --force -o p.svg")
    assert set(snapshot()) == {"p.svg", "p-1.svg"}


def test_the_api_replaces_neither_a_design_nor_its_assets():
    Path("logo.svg").write_text(LOGO)
    puzzle = js.generate(js.Design(size=150, pieces=6, outline=js.Outline(file=js.Asset.read("logo.svg"))))
    js.save(puzzle, "a.jigsaw")
    before = snapshot()
    for source, name in ((puzzle, "logo.svg"), (js.load("a.jigsaw"), "logo.svg"), (js.load("a.jigsaw"), "a.jigsaw")):
        with pytest.raises(InputError, match="also an input"):
            js.export(source, name)
    assert snapshot() == before


@pytest.mark.parametrize("links", [True, False])
@pytest.mark.parametrize("failing", ["p-2.svg", "p.dxf", "pieces.json"])
def test_a_rename_that_fails_undoes_those_before_it(monkeypatch, whole, split, failing, links):
    export_files(split, ["p.svg"])
    Path("p.svg").write_text("old")
    before, rename = snapshot(), Path.replace

    def refuse(*_):
        raise PermissionError(errno.EACCES, "held open")

    monkeypatch.setattr(Path, "replace", lambda a, b: (refuse if failing in (a.name, b.name) else rename)(a, b))
    if not links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    with pytest.raises(InputError, match=f"{failing}: held open"):
        export_files(whole, ["p.svg", "p.dxf", PieceImages("new/out", atlas=True)])
    assert snapshot() == before
    monkeypatch.setattr(Path, "replace", rename)
    assert len(export_files(split, ["p.svg"]).paths) == 2


@pytest.mark.parametrize("name", ["{}.svg", "{}/a.svg"])
def test_a_name_that_is_too_long_harms_nothing(name):
    Path("old.svg").write_text("old")
    with pytest.raises(InputError, match="cannot write"):
        write_files({Path("old.svg"): b"new", Path(name.format("a" * 300)): b"new"})
    assert snapshot() == {"old.svg": b"old"}


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_the_next_write_clears_what_a_killed_one_left_but_not_a_running_ones():
    code = (
        "import os, pathlib; from jigsawstudio.storage.files import write_files\n"
        "os.fsync = lambda _: (print(flush=True), input())\n"
        "write_files({pathlib.Path('a'): b'new'})"
    )
    Path("mine.part").touch()
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writing:
        writing.stdout.readline()
        write_files({Path("b"): b""})
        assert len(snapshot()) == 3
        writing.send_signal(signal.SIGKILL)
    write_files({Path("b"): b""})
    assert set(snapshot()) == {"b", "mine.part"}


def test_a_disk_that_fills_with_piece_images_leaves_the_cut_file_as_it_was(monkeypatch, capsys):
    Path("a.svg").write_text("old")
    room = iter(range(4))

    def fill_up(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_up)
    assert run("generate --pieces 6 -o a.svg --sprites out") == 2
    assert "No space left" in capsys.readouterr().err
    assert snapshot() == {"a.svg": b"old"}
