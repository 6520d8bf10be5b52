import pytest
from cutting import svg_paths

import jigsawstudio as js


def layers_of(path):
    return {layer for layer, _ in svg_paths(path.read_bytes())}


def test_a_tray_with_a_base_a_notch_and_text_on_both_sides(studio, tmp_path):
    tray = "generate --pieces 12 --size 240x180 --frame 20 --base --notch 2cm -o a.svg -o a.jigsaw"
    assert studio(f"{tray} --engrave Ben --engrave-on frame --engrave Love\\nGran --engrave-on back").status == 0
    design = js.load(tmp_path / "a.jigsaw").design
    assert [(e.text, e.on, e.side) for e in design.engravings] == [
        ("Ben", "frame", "auto"),
        ("Love\nGran", "across", "back"),
    ]
    assert design.tray.notch == 20 and "score-text" in layers_of(tmp_path / "a.svg")
    assert (layers_of(tmp_path / "a-back.svg"), layers_of(tmp_path / "a-base.svg")) == ({"score-text"}, {"outline"})


def test_a_list_of_names_sets_the_count_and_export_takes_new_text(studio, tmp_path):
    (tmp_path / "guests.txt").write_text("\n".join(f"Guest {number}" for number in range(23)))
    assert studio("generate --names guests.txt -o a.jigsaw").status == 0
    assert js.load(tmp_path / "a.jigsaw").cut.piece_count == 23
    assert studio("export a.jigsaw --engrave L -o b.svg").status == 0
    assert [layer for layer, _ in svg_paths((tmp_path / "b.svg").read_bytes())].count("score-text") == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--base", "add --frame"),
        ("--notch 20", "add --frame"),
        ("--frame 20 --base-lines", "add --base"),
        ("--engrave A --engrave-on frame", "add --frame"),
        ("--engrave-height 5", "add --engrave"),
        ("--engrave A --engrave-angle 1 --engrave-angle 2", "once for each"),
        ("--border text --whole-parts --pieces 9", "leave it out"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(studio, options, cause):
    outcome = studio(f"generate {options} -o a.svg")
    assert outcome.status and cause in outcome.err
