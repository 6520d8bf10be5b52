import hashlib
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
import shapely
from plain_regions import region_from

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design, Phase
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault, FaultKind, Note
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import Seams
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.storage.archive import archive_bytes, load_puzzle, save_puzzle


@pytest.fixture
def puzzle():
    arch = np.array([[(20, 0), (35, 10), (5, 20), (20, 30)]], float)
    seams = Seams.of([arch, bezier.lines((40, 0), (40, 30))], tab_shape="cœur".encode(), pinned=[True, False])
    cut = region_from(shapely.box(0, 0, 60, 30)).divided_by(seams)
    drawing = Asset("火 & <ice>.svg", b"<svg/>")
    design = Design(
        size=(60, 30),
        seed=2**62,
        settings={"jitter": 0.25, "tab": "bulb", "pointy": True},
        growth=(Phase(3, {"thickness": 6.0}),),
        outline=Outline(file=drawing),
        whimsies=(Whimsy(file=drawing, centre=(np.float64(3), 4.0)),),
        picture=Picture(file=Asset("photo.jpg", bytes(range(256)))),
    )
    return Puzzle(
        design,
        Cut(cut.seams, cut.pieces, Chains.of([bezier.arc((10, 10), 2, 0, 3)])),
        (Fault(FaultKind.UNLOCKED, np.float64(50), 15.0, np.int64(2)),),
        (Note("kept at its own size"), Note("thin as drawn", 1.0, 2.0)),
    )


def members_of(puzzle):
    with zipfile.ZipFile(io.BytesIO(archive_bytes(puzzle))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def written(folder, members):
    with zipfile.ZipFile(folder / "a.jigsaw", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return folder / "a.jigsaw"


def test_a_saved_puzzle_opens_as_it_was(puzzle, tmp_path):
    save_puzzle(puzzle, tmp_path / "a.jigsaw")
    opened = load_puzzle(tmp_path / "a.jigsaw")
    assert (opened.design, opened.faults, opened.notes) == (puzzle.design, puzzle.faults, puzzle.notes)
    assert opened.cut.chains.curves.tobytes() == puzzle.cut.chains.curves.tobytes()
    assert opened.cut.engravings.curves.tobytes() == puzzle.cut.engravings.curves.tobytes()
    assert (opened.cut.seams.records == puzzle.cut.seams.records).all()
    assert (opened.cut.pieces == puzzle.cut.pieces).all()
    assert archive_bytes(opened) == (tmp_path / "a.jigsaw").read_bytes()


def test_equal_designs_give_equal_bytes_with_no_time_stamp(puzzle):
    twin = puzzle.design.but(size=(60.0, 30.0), settings=dict(reversed(puzzle.design.settings.items())))
    data = archive_bytes(Puzzle(twin, puzzle.cut, puzzle.faults, puzzle.notes))
    assert data == archive_bytes(puzzle)
    assert {entry.date_time[0] for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()} == {1980}


def test_each_asset_is_one_member(puzzle):
    assets = [data for name, data in members_of(puzzle).items() if name.startswith("assets/")]
    assert sorted(assets) == [bytes(range(256)), b"<svg/>"]


def test_columns_and_fields_may_come_and_go(puzzle, tmp_path):
    members = members_of(puzzle)
    listed = json.loads(members["cut.json"])
    listed["seams.colour"] = listed.pop("seams.pinned")
    members["cut/seams.colour"] = members.pop("cut/seams.pinned")
    members["cut.json"] = json.dumps(listed)
    members["design.json"] = json.dumps({"seed": 7, "glitter": True})
    opened = load_puzzle(written(tmp_path, members))
    assert opened.design == Design(seed=7)
    assert opened.cut.piece_count == 3
    assert not opened.cut.seams.records["pinned"].any()


def with_value(index, value, dtype):
    def change(data):
        array = np.frombuffer(data, dtype).copy()
        array[index] = value
        return array.tobytes()

    return change


@pytest.mark.parametrize(
    ("member", "change", "cause"),
    [
        ("format.json", lambda data: data.replace(b": 2", b": 3"), "newer Jigsaw Studio"),
        ("design.json", lambda data: data[:50], "damaged"),
        ("design.json", lambda data: data.replace(b'"pieces": 150', b'"pieces": 0'), "piece count"),
        ("design.json", lambda data: data.replace(b"assets/", b"/etc/"), "lacks"),
        ("cut.json", lambda data: data.replace(b"<f8", b"|O8"), "damaged"),
        ("cut/seams.curves", lambda data: data[:-64], "damaged"),
        ("cut/seams.curves", with_value(2, np.nan, "<f8"), "out of range"),
        ("cut/seams.curves", with_value(0, 0.123, "<f8"), "do not close"),
        ("cut/seams.starts", with_value(1, 10**9, "<i8"), "do not match"),
        ("cut/seams.left", with_value(0, 99, "<i8"), "not there"),
        ("cut/seams.kind", with_value(0, 99, "u1"), "unknown kind"),
        ("cut/pieces.id", with_value(0, 5, "<i8"), "out of order"),
        ("cut/seams.base", lambda data: bytes(40 * 2**20), "far more"),
    ],
)
def test_an_unsound_file_is_refused_with_its_cause(puzzle, tmp_path, member, change, cause):
    members = members_of(puzzle)
    members[member] = change(members[member])
    with pytest.raises(InputError, match=rf"^a\.jigsaw .*{cause}"):
        load_puzzle(written(tmp_path, members))


@pytest.mark.parametrize(("data", "cause"), [(b"", "empty"), (b"<svg/>", "not a Jigsaw"), (b"PK\3\4abc", "damaged")])
def test_another_kind_of_file_is_refused(tmp_path, data, cause):
    (tmp_path / "a.jigsaw").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        load_puzzle(tmp_path / "a.jigsaw")


def test_a_design_that_could_not_be_opened_is_not_saved(puzzle, tmp_path):
    with pytest.raises(InputError, match="cannot be saved"):
        save_puzzle(Puzzle(puzzle.design.but(seed="one"), puzzle.cut), tmp_path / "a.jigsaw")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("style", "pieces", "length", "digest"),
    [("classic", 6, 429.05, "35a48d6f35548159"), ("starfish", 8, 1380.75, "0ab4e85aab974db9")],
)
def test_files_of_format_1_open_to_the_same_lines(style, pieces, length, digest):
    """These files stand for the ones that users have kept. Never write them again."""
    puzzle = load_puzzle(Path(__file__).parent / f"format-1/{style}.jigsaw")
    assert (puzzle.design.style, puzzle.cut.piece_count, round(puzzle.cut.length, 2)) == (style, pieces, length)
    assert hashlib.sha256(puzzle.cut.chains.curves.tobytes()).hexdigest().startswith(digest)


def test_a_file_of_format_1_keeps_its_recipe():
    design = load_puzzle(Path(__file__).parent / "format-1/starfish.jigsaw").design
    assert (design.outline.file.name, design.outline.frame, design.picture.file.name) == ("ring.svg", 6, "tiny.png")
    assert (design.whimsies[0].name, design.material.kerf, design.machine.numbers) == ("cat", 0.15, True)
