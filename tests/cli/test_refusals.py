from pathlib import Path

import pytest
from cut_files import write_svg

SAVED = Path(__file__).parents[1] / "storage/format-1/classic.jigsaw"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("generate --pieces 0 -o old.svg", "piece count must be from 1"),
        ("generate --pieces 50001 -o old.svg", "50,000"),
        ("generate --pieces many -o old.svg", "--pieces: 'many' is not a whole number"),
        ("generate --size -300x200 -o old.svg", "size must be from"),
        ("generate --size 300x -o old.svg", "write it like 300x200"),
        ("generate --size nan -o old.svg", "not a number"),
        ("generate --grid 0x4 -o old.svg", "at least one column"),
        ("generate --pieces 5 --grid 2x2 -o old.svg", "only one of"),
        ("generate --seed -1 -o old.svg", "seed"),
        ("generate --style starfsh -o old.svg", "did you mean starfish"),
        ("generate --set glitter=1 -o old.svg", "unknown setting 'glitter'"),
        ("generate --set jitter -o old.svg", "key=value"),
        ("generate --set jitter=900 -o old.svg", "jitter must be from"),
        ("generate --material cheese -o old.svg", "unknown material"),
        ("generate --kerf -1 -o old.svg", "kerf must be from"),
        ("generate --layout apart -o old.svg", "cut, spaced"),
        ("generate --bed attic -o old.svg", "unknown bed"),
        ("generate --border hart -o old.svg", "did you mean heart"),
        ("generate --border absent.svg -o old.svg", "cannot read absent.svg"),
        ("generate --border heart --text A -o old.svg", "leave out --border"),
        ("generate --border cut.svg -o cut.svg", "also an input"),
        ("generate --whimsy gryphon -o old.svg", "unknown whimsy"),
        ("generate --picture broken.jpg -o old.svg", "broken.jpg"),
        ("generate --picture-zoom 2 -o old.svg", "add --picture"),
        ("generate --follow 1 -o old.svg", "add --picture"),
        ("generate --size-map radial -o old.svg", "works with voronoi"),
        ("generate --border heart --corner-radius 4 -o old.svg", "only the rectangle"),
        ("generate --text O --whimsy-hole 2 -o old.svg", "no inner contour 2; it has 1"),
        ("generate --set frame=12 -o old.svg", "use --frame"),
        ("generate --keep-whole 1,2 -o old.svg", "X,Y,R"),
        ("generate --picture koi --picture-offset 1e300,0 -o old.svg", "no length may be over"),
        ("generate --bleed 2 -o old.svg", "--bleed is for a picture"),
        ("generate --letter-weight 1 -o old.svg", "add --text"),
        ("generate --style voronoi --size-ratio 3 -o old.svg", "add --size-map"),
        ("generate --style voronoi --size-map radial --size-angle 90 -o old.svg", "add --size-map linear"),
        ("generate --keep-whole 900,900,5 -o old.svg", "lies off the puzzle"),
        ("generate --spacing 5 -o old.svg", "add --layout spaced"),
        ("generate --jig --marks off -o old.svg", "needs its trim marks"),
        (
            "generate --size 50x300 --grid 1x4 --picture koi --picture-zoom 0.2 --picture-fit fit -o old.svg "
            "--sprites pieces",
            "megapixels",
        ),
        ("export saved.jigsaw --rotate -o old.svg", "add --layout spaced"),
        ("check cut.svg --tool 3", "--tool is for the file that --repair"),
        ("check saved.jigsaw --tray", "for cut files"),
        ("generate --atlas -o old.svg", "add --sprites"),
        ("generate -o old.svg -o absent/a.dxf", "folder absent does not exist"),
        ("generate -o old.svg -o old.svg/a.dxf", "cannot write"),
        ("generate -o old.svg -o folder.svg", "it is a folder"),
        ("generate -o old.svg -o a.gif", "end its name in"),
        (f"generate -o old.svg -o {'a' * 300}.svg", "cannot write"),
        ("generate -o old.svg --sprites old.svg", "not a folder"),
        ("generate", "-o puzzle.svg"),
        ("generate -o", "requires an argument"),
        ("generate --peices 5 -o old.svg", "--pieces"),
        ("genrate", "did you mean generate"),
        ("absent.jigsaw", "no file absent.jigsaw"),
        ("export", "DESIGN.jigsaw"),
        ("export broken.jigsaw -o old.svg", "broken.jigsaw is damaged"),
        ("export cut.svg -o old.svg", "is a cut file"),
        ("export saved.jigsaw --piece 99 -o old.svg", "no piece 99"),
        ("check old.svg", "old.svg"),
        ("check broken.jpg", "not an .svg"),
        ("check cut.svg --repair", "go together"),
        ("check cut.svg -o old.svg", "go together"),
        ("coupon -o a.pdf", ".svg"),
        ("settings plaid", "unknown style"),
    ],
)
def test_bad_input_gets_one_line_and_harms_nothing(studio, tmp_path, line, cause):
    write_svg(tmp_path)
    Path("old.svg").write_text("precious")
    Path("folder.svg").mkdir()
    Path("broken.jpg").write_bytes(b"\xff\xd8\xff\xe0 and no more")
    Path("saved.jigsaw").write_bytes(SAVED.read_bytes())
    Path("broken.jigsaw").write_bytes(SAVED.read_bytes()[:2000])

    def files():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before, done = files(), studio(line)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err
    assert files() == before


def test_too_many_pieces_for_the_material_names_a_count_that_fits(studio):
    done = studio("generate --size 100x100 --pieces 2000 --material acrylic --json -o a.svg")
    assert done.status == 1
    assert "at most" in done.json["refusal"]
    assert done.json["refusal"] in done.err
    assert not Path("a.svg").exists()
