"""Exports as a free cutter program takes them, with its own default settings."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely
from cutting import CUTTING, lines_of, puzzle_of

from jigsawstudio import Machine, Picture, Whimsy, export
from jigsawstudio.geometry import bezier
from jigsawstudio.pictures.gallery import gallery_asset

BLUE = "#0000ff"
PUZZLES = [f"{name}.{suffix}" for name in ("plain", "picture", "own-profile") for suffix in ("svg", "dxf")]


def owl_puzzle():
    return puzzle_of(whimsies=(Whimsy(name="owl"),))


@pytest.fixture(scope="module")
def all_plans(tmp_path_factory):
    folder = tmp_path_factory.mktemp("meerk40t")
    plain = owl_puzzle()
    pictured = replace(plain, design=plain.design.but(picture=Picture(file=gallery_asset("koi"))))
    files = []
    for name, puzzle, machine in (
        ("plain", plain, None),
        ("picture", pictured, None),
        ("own-profile", pictured, Machine(profile="meerk40t", jig=True, details="front")),
    ):
        files += export(puzzle, folder / f"{name}.svg", folder / f"{name}.dxf", machine=machine).paths
    home = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(folder))
    program = [sys.executable, Path(__file__).with_name("plan_in_meerk40t.py"), *files]
    output = subprocess.run(program, env=os.environ | home, capture_output=True, text=True, check=True).stdout
    return {Path(path).name: plan for path, plan in json.loads(output.splitlines()[-1]).items()}


@pytest.fixture(params=[0, 1], ids=["first start", "usual operations"])
def plans(all_plans, request):
    return {name: plans[request.param] for name, plans in all_plans.items()}


@pytest.mark.parametrize("name", PUZZLES)
def test_each_cut_is_in_one_cut_operation_and_no_mark_is_in_any(plans, name):
    layers, holders = plans[name]["layers"], plans[name]["holders"]
    assert set(layers) <= {"score", "cuts", *CUTTING}
    assert holders == [["op engrave"] if layer == "score" else ["op cut"] for layer in layers]


@pytest.mark.parametrize("name", PUZZLES)
def test_the_planned_job_engraves_first_and_cuts_the_outline_last(plans, name):
    scored = [colour == BLUE for colour, *_ in plans[name]["moves"]]
    assert scored == sorted(scored, reverse=True) and scored[0] == (not name.startswith("picture"))
    ends = np.array([ends for _, *ends in plans[name]["moves"]]).reshape(-1, 2, 2)
    box = np.array([ends.min(axis=(0, 1)), ends.max(axis=(0, 1))])
    on_outline = (ends[:, :, None] == box).all(axis=1).any(axis=(1, 2))
    assert on_outline[-1] and on_outline.tolist() == sorted(on_outline)
    assert np.abs(np.diff(ends[on_outline], axis=1)).sum() == 2 * np.ptp(box, axis=0).sum()


@pytest.mark.parametrize("name", PUZZLES)
def test_the_planned_job_follows_each_seam_once_and_cuts_nothing_else(plans, name):
    ends = np.array([ends for colour, *ends in plans[name]["moves"] if colour != BLUE]).reshape(-1, 2, 2)
    in_mm = (ends - ends.min(axis=(0, 1))) * 150 / np.ptp(ends[..., 0])
    cut = owl_puzzle().cut
    # An SVG's moves are whole curves, of which only the ends are known here.
    expected = bezier.norms(cut.chains.curves[:, 3] - cut.chains.curves[:, 0]).sum() if "svg" in name else cut.length
    assert bezier.norms(in_mm[:, 1] - in_mm[:, 0]).sum() == pytest.approx(expected, rel=1e-3)
    assert shapely.dwithin(shapely.points(in_mm), shapely.multilinestrings(lines_of(cut.chains)), 0.02).all()


def test_marks_are_set_aside_or_in_a_file_of_their_own(plans):
    marks_files = {name for name in plans if "marks" in name}
    assert marks_files == {"picture-marks.svg", "picture-marks.dxf", "own-profile-marks.dxf"}
    assert plans["own-profile.svg"]["marks"] == 4
    assert (plans["picture-marks.svg"]["marks"], plans["picture-marks.svg"]["moves"]) == (3, [])


@pytest.mark.parametrize("name", ["own-profile-jig.svg", "own-profile-jig.dxf"])
def test_the_jig_is_cut(plans, name):
    assert plans[name]["holders"] == [["op cut"]]
