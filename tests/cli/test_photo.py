from pathlib import Path

import pytest
import shapely
from photo_aids import CAT_EYES, CAT_MOUTH, ONE_FACE, cat, features_of, is_crossed, measure_overlap, portrait, to_mm

from jigsawstudio import load


@pytest.fixture(autouse=True)
def photos(studio):
    for asset in (cat(), portrait()):
        Path(asset.name).write_bytes(asset.data)


def test_an_animal_is_cut_to_its_shape_with_figures_all_over_but_for_its_face(studio):
    line = "generate --picture cat.jpg --cut-out --face 340,305,115 --size 450 --pieces 100 --whimsy-cover 0.4"
    outcome = studio(f"{line} --style victorian --json -o cat.jigsaw")
    assert outcome.status == 0 and outcome.json["whimsy_cover"] == pytest.approx(0.4, abs=0.02)
    puzzle, features = load("cat.jigsaw"), shapely.buffer(shapely.points([*CAT_EYES, CAT_MOUTH]), 15)
    face = to_mm(puzzle, shapely.union_all(features).convex_hull)
    assert not shapely.intersects(puzzle.cut.polygons()[puzzle.cut.is_whimsy], face).any()
    assert measure_overlap(puzzle) > 0.93 and not is_crossed(puzzle, features)


@pytest.mark.parametrize("seed", range(2, 6))
def test_a_cover_that_is_not_reached_is_always_told(studio, seed):
    line = "generate --picture cat.jpg --cut-out --face 340,305,115 --size 450 --pieces 100 --whimsy-cover 0.5"
    report = studio(f"{line} --style victorian --seed {seed} --json -o cat.jigsaw").json
    assert 0.36 < report["whimsy_cover"] < 0.49
    assert sum(note["code"] == "cover" for note in report["notes"]) == 1


def test_faces_are_kept_and_a_picture_without_one_says_so(studio):
    assert "No face" not in studio("generate --picture portrait.jpg --keep-faces --pieces 90 -o a.jigsaw").err
    assert not is_crossed(load("a.jigsaw"), features_of(*ONE_FACE[0]))
    assert "No face was found" in studio("generate --picture cat.jpg --keep-faces --pieces 12 -o b.svg").err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--cut-out", "add --picture"),
        ("--keep-faces", "add --picture"),
        ("--picture cat.jpg --cut-out --border heart", "--border makes an outline"),
        ("--picture cat.jpg --cut-out --picture-zoom 2", "off its cut-out"),
        ("--picture cat.jpg --cut-out --edge wavy", "off the subject"),
        ("--picture cat.jpg --cut-out-keep 5,5,5", "add --cut-out"),
        ("--picture cat.jpg --face 5000,5,5", "1200 × 800 pixels"),
        ("--picture cat.jpg --face 5,5", "is not X,Y,R"),
        ("--picture cat.jpg --cut-out --model-folder nowhere", "model.safetensors"),
    ],
)
def test_options_that_cannot_work_are_refused(studio, options, cause):
    outcome = studio(f"generate {options} -o a.svg")
    assert outcome.status == 2 and cause in outcome.err and not Path("a.svg").exists()
