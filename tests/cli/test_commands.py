import json
import re
from pathlib import Path

import ezdxf
import ezdxf.bbox
import pytest
from cut_files import FAULTY, svg_of, write_svg
from PIL import Image, ImageDraw

import jigsawstudio
from jigsawstudio.cli.program import program

SMALL = "generate --size 120x90 --pieces 12"


def test_generate_writes_what_it_reports(studio, tmp_path):
    done = studio("generate --size 12x8in --grid 6x4 --seed 7 --json -o a.svg -o a.dxf -o a.jigsaw")
    figures = done.json
    assert (done.status, done.err) == (0, "")
    assert [figures[key] for key in ("pieces", "width_mm", "height_mm", "seed", "faults")] == [24, 304.8, 203.2, 7, []]
    assert sorted(figures["files"]) == sorted(path.name for path in tmp_path.iterdir())
    assert ezdxf.bbox.extents(ezdxf.readfile("a.dxf").modelspace()).size.isclose((304.8, 203.2), abs_tol=0.01)
    measured = studio("check a.svg --json").json
    for key in ("pieces", "cut_mm", "travel_mm", "pierces"):
        assert measured[key] == pytest.approx(figures[key], rel=0.002)


def test_the_same_seed_gives_the_same_bytes(studio):
    for name, seed in (("a", 3), ("b", 3), ("c", 4)):
        studio(f"{SMALL} --style starfish --seed {seed} -o {name}.svg -o {name}.dxf -o {name}.jigsaw")
    studio("export a.jigsaw -o d.svg -o d.dxf -o d.jigsaw")
    for suffix in ("svg", "dxf", "jigsaw"):
        a, b, c, d = (Path(f"{name}.{suffix}").read_bytes() for name in "abcd")
        assert a == b == d != c


def test_options_reach_the_design(studio):
    done = studio(
        "generate --size 20x15cm --piece-size 1in --corner-radius 5 --frame 6 --material Acrylic --kerf 0,15"
        " --set tab=bulb --picture koi --picture-zoom 1.5 --picture-offset 3,-4 --keep-whole 100,70,12"
        " --numbers --profile LightBurn -o a.jigsaw"
    )
    design = jigsawstudio.load("a.jigsaw").design
    assert done.status == 0
    assert (design.size, design.piece_size, design.settings) == ((200, 150), 25.4, {"tab": "bulb"})
    assert (design.outline.corner_radius, design.outline.frame) == (5, 6)
    assert (design.material.kerf, design.material.min_neck) == (0.15, 3)
    assert (design.picture.zoom, design.picture.offset) == (1.5, (3, -4))
    assert [(stroke.points, stroke.radius) for stroke in design.guides.keep_whole] == [(((100, 70),), 12)]
    assert (design.machine.numbers, design.machine.profile) == (True, "lightburn")


def test_a_border_keeps_its_size_and_its_contour_can_be_a_whimsy(studio):
    Path("ring.svg").write_text(svg_of(["M0 0 H80 V80 H0 Z", "M32 32 H48 V48 H32 Z"], size="160mm"))
    done = studio("generate --border ring.svg --pieces 24 --whimsy-hole 1 -o a.jigsaw")
    cut = jigsawstudio.load("a.jigsaw").cut
    assert "160.00 × 160.00 mm" in done.out
    assert "Note:" in done.out
    assert cut.pieces["kind"][cut.piece_at(80, 80)] == 1


def test_a_picture_can_be_its_own_border(studio):
    image = Image.new("RGBA", (400, 400))
    ImageDraw.Draw(image).ellipse((0, 100, 399, 299), "orange")
    image.save("oval.png")
    figures = studio("generate --border oval.png --picture oval.png --size 200 --pieces 20 --json -o a.jigsaw").json
    assert (figures["width_mm"], figures["height_mm"]) == pytest.approx((200, 100), abs=1.5)
    assert jigsawstudio.load("a.jigsaw").design.picture.fit == "traced"


def test_export_keeps_the_saved_machine_unless_told(studio):
    studio(f"{SMALL} --layout spaced -o a.jigsaw")
    assert studio("export a.jigsaw --json").json["pierces"] == 12
    assert studio("export a.jigsaw --layout cut --json").json["pierces"] < 12
    assert studio("export a.jigsaw --piece 5 --json -o one.svg").json["pierces"] == 1


def test_a_bit_asks_for_the_spaced_layout(studio):
    assert studio(f"{SMALL} --tool 1 --json -o a.svg").json["pierces"] == 12


def test_export_writes_piece_images(studio):
    studio(f"{SMALL} -o a.jigsaw")
    assert studio("export a.jigsaw --sprites game/pieces").status == 0
    assert len(list(Path("game/pieces").glob("*.png"))) == 12


def test_check_lists_faults_and_repairs_them(studio, tmp_path):
    write_svg(tmp_path, FAULTY["thin neck"][1])
    found = studio("check cut.svg")
    assert found.status == 1
    assert re.search(r"Fault: thin neck.* at 4\d\.\d, 20\.0 mm", found.out)
    assert studio("check cut.svg --min-neck 0.9").status == 0
    repaired = studio("check cut.svg --repair --json -o mended.dxf")
    assert (repaired.status, repaired.json["faults"]) == (0, [])
    assert [fault["kind"] for fault in repaired.json["faults_before"]] == ["thin neck"]
    assert studio("check mended.dxf").status == 0


def test_a_tray_puzzle_need_not_lock(studio, tmp_path):
    write_svg(tmp_path, FAULTY["unlocked"][1])
    before = studio("check cut.svg --tray --json")
    assert before.status == 0
    assert studio("check cut.svg --tray --json --repair -o a.svg").json["cut_mm"] == before.json["cut_mm"]


def test_a_design_is_checked_for_another_material(studio):
    studio(f"{SMALL} -o a.jigsaw")
    assert studio("check a.jigsaw").status == 0
    assert studio("check a.jigsaw --min-neck 12").status == 1


def test_faults_stop_the_files_unless_forced(studio, tmp_path):
    jigsawstudio.save(jigsawstudio.check(write_svg(tmp_path, FAULTY["spike"][1])), "a.jigsaw")
    refused = studio("export a.jigsaw --json -o a.svg")
    assert (refused.status, refused.json["faults"][0]["kind"], refused.json["files"]) == (1, "spike", [])
    assert "nothing was written" in refused.err
    assert not Path("a.svg").exists()
    assert studio("export a.jigsaw --force -o a.svg").status == 1
    assert Path("a.svg").exists()


def test_styles_say_whether_they_lock(studio):
    locks = {style["name"]: style["locks"] for style in studio("styles --json").json}
    assert len(locks) == 17
    assert (locks["classic"], locks["fractal"]) == (True, False)


@pytest.mark.parametrize("listing", ["styles", "settings starfish", "materials", "whimsies", "pictures", "beds"])
def test_a_listing_has_a_line_for_each_name(studio, listing):
    names = [item["name"] for item in json.loads(studio(listing, "--json").out)]
    lines = studio(listing).out.splitlines()
    assert len(names) > 3
    assert all(line.startswith(name) for name, line in zip(names, lines, strict=True))


def test_the_listed_defaults_are_the_defaults(studio):
    listed = [f"--set={line.split('  ')[0]}" for line in studio("settings bulb").out.splitlines()]
    studio(f"{SMALL} --style bulb -o a.svg")
    assert studio(f"{SMALL} --style bulb -o b.svg", *listed).status == 0
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


@pytest.mark.parametrize("name", program.commands)
def test_each_option_has_its_own_name_and_is_in_the_help(studio, name):
    flags = [flag for option in program.commands[name].params for flag in option.opts if flag.startswith("--")]
    shown = studio(name, "--help").out
    assert len(set(flags)) == len(flags)
    assert [flag for flag in flags if flag not in shown] == []


def test_a_repair_still_states_the_size_of_the_file(studio):
    studio("generate --pieces 4 -o a.svg")
    assert "a.svg is 300.00 × 200.00 mm" in studio("check a.svg --repair -o b.svg").out


def test_the_print_resolution_is_stated_once(studio):
    for size in (200, 2000):
        assert studio(f"generate --pieces 4 --picture koi --size {size} -o a.svg").out.count(" dpi") == 1
