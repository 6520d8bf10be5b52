"""G-code, judged by the moves that LinuxCNC's interpreter lists for it."""

import re

import numpy as np
import pytest
import shapely
from controllers import interpret
from cutting import cut_while_loose, on_machine, puzzle_of

import jigsawstudio as js
from jigsawstudio.cam.timeline import TRAVEL, Timeline
from jigsawstudio.geometry.chains import Polylines

CUT = {"speed": 5, "power": 80}
SCORE = {"score_speed": 60, "score_power": 15}


def write(folder, puzzle, **machine):
    return js.export(on_machine(puzzle, **machine), folder / "a.gcode", force=True)


def distance_between(points, other):
    """The farthest that either polyline comes from the other."""
    lines = [shapely.linestrings(line) for line in (points, other)]
    samples = [shapely.points(shapely.get_coordinates(line.segmentize(0.2))) for line in lines]
    return max(shapely.distance(samples[0], lines[1]).max(), shapely.distance(samples[1], lines[0]).max())


def seen_from_above(points, height):
    return points * (1, -1) + (0, height)


@pytest.mark.parametrize("style", ["classic", "starfish", "victorian", "fractal"])
def test_the_moves_retrace_each_stroke_in_order_with_all_its_passes(tmp_path, style):
    puzzle = puzzle_of(style, 6, (90.0, 60.0))
    (sheet,) = write(tmp_path, puzzle, passes=3, **CUT).layout.sheets
    burns = interpret(tmp_path / "a.gcode")
    strokes = [line for step in sheet.operations for line in step.paths.flatten(0.0005)]
    assert len(burns) == 3 * len(strokes)
    for index, stroke in enumerate(strokes):
        first, *others = burns[3 * index : 3 * index + 3]
        assert all(np.array_equal(first.points, other.points) for other in others)
        points = seen_from_above(first.points, sheet.height)
        assert distance_between(points, stroke) < 0.01
        assert points[[0, -1]] == pytest.approx(stroke[[0, -1]], abs=0.001)
    assert {(burn.power, burn.feed) for burn in burns} == {(800, 300)}
    assert sum(burn.arcs for burn in burns) > 100

    burnt = shapely.multilinestrings([shapely.linestrings(seen_from_above(b.points, sheet.height)) for b in burns[::3]])
    design = shapely.points(puzzle.cut.chains.flatten(0.01).points - puzzle.cut.bounds[:2])
    assert shapely.distance(design, burnt).max() < 0.02
    assert shapely.Polygon(burns[-1].points).area == pytest.approx(90 * 60, rel=1e-4)


def test_nothing_is_cut_in_loose_material(tmp_path):
    write(tmp_path, puzzle_of("voronoi", 12), **CUT)
    strokes = [burn.points for burn in interpret(tmp_path / "a.gcode")]
    # Rounding leaves a junction a hair off the outline, so each stroke is run on a little.
    strokes = [np.vstack([_run_on(line[1], line[0]), line, _run_on(line[-2], line[-1])]) for line in strokes]
    assert not cut_while_loose(Polylines.of(strokes).chains())
    assert cut_while_loose(Polylines.of(strokes[::-1]).chains())


def _run_on(before, end):
    return end + 0.01 * (end - before) / np.hypot(*(end - before))


def test_the_replay_makes_the_same_burns_as_the_file(tmp_path):
    job = write(tmp_path, puzzle_of(pieces=6), passes=2, numbers=True, **CUT, **SCORE).layout
    timeline, burns = Timeline.of(job), interpret(tmp_path / "a.gcode")
    travels = timeline.curves[timeline.activities == TRAVEL]
    starts = seen_from_above(np.array([burn.points[0] for burn in burns]), job.sheets[0].height)
    assert travels[:, 3] == pytest.approx(starts, abs=0.001)
    assert timeline.seconds == pytest.approx(job.seconds)


@pytest.mark.parametrize("origin", ["front-left", "front-right", "back-left", "back-right"])
def test_a_round_puzzle_as_large_as_the_bed_stays_on_it_and_is_not_mirrored(tmp_path, origin):
    js.save_machine(js.OwnMachine(name="Shed", bed="100x100", origin=origin, top_power=255, air=True))
    puzzle = puzzle_of(pieces=6, size=(100.0, 100.0), outline=js.Outline(shape="circle"))
    (sheet,) = write(tmp_path, puzzle, **CUT).layout.sheets
    burns = interpret(tmp_path / "a.gcode")
    points = np.concatenate([burn.points for burn in burns])
    assert 0 <= points.min() < 0.01 and 99.99 < points.max() <= 100
    assert {(burn.power, burn.air) for burn in burns} == {(204, True)}
    is_reversed = np.array(["right" in origin, "front" in origin])
    as_seen = np.where(is_reversed, 100 - burns[0].points, burns[0].points)
    assert distance_between(as_seen, sheet.operations[0].paths.flatten(0.0005)[0]) < 0.01


def test_a_puzzle_larger_than_the_machine_is_split_and_a_larger_sheet_is_refused(tmp_path):
    js.save_machine(js.OwnMachine(name="Shed", bed="110x120"))
    paths = write(tmp_path, puzzle_of(), **CUT).paths
    assert len(paths) > 1
    for path in paths:
        points = np.concatenate([burn.points for burn in interpret(path)])
        assert (points >= 0).all() and (points <= (110, 120)).all()
    with pytest.raises(js.InputError, match="does not fit the bed of 110 × 120"):
        write(tmp_path, puzzle_of(), bed="any", **CUT)


def test_engraving_comes_first_with_its_own_beam_and_marks_are_never_burnt(tmp_path):
    exported = write(tmp_path, puzzle_of(pieces=6), numbers=True, marks="on", passes=2, **CUT, **SCORE)
    assert [path.name for path in exported.paths] == ["a.gcode"]
    scores, *cuts = exported.layout.sheets[0].operations
    expected = [(150, 3600)] * len(scores.paths) + [(800, 300)] * (2 * sum(len(cut.paths) for cut in cuts))
    assert [(burn.power, burn.feed) for burn in interpret(tmp_path / "a.gcode")] == expected


@pytest.mark.parametrize(
    "name", ["a) G1 X9 S1000 (MSG, b", "Stop! Why? ~ 100% $H", "Säge ① 激光", "x" * 80, "a\nM3 S9"]
)
def test_a_machines_name_stays_a_comment(tmp_path, name):
    js.save_machine(js.OwnMachine(name=name, bed="400x400"))
    write(tmp_path, puzzle_of(pieces=6), **CUT)
    lines = (tmp_path / "a.gcode").read_bytes().splitlines()
    for line in lines:
        assert re.fullmatch(rb"; [A-Z][\w .,:/=-]*|([GMXYIJSF]-?\d+(\.\d{1,3})? ?)+", line) and len(line) < 80
    assert [line for line in lines if line.startswith(b"M")] == [b"M4 S0", b"M5 S0", b"M2"]
    assert interpret(tmp_path / "a.gcode")


def test_the_grid_has_a_square_for_each_speed_and_power(tmp_path):
    js.export_test_grid(js.PowerGrid(speeds="120-600 mm/min", powers="60-100%", passes=2), tmp_path / "a.gcode")
    burns = interpret(tmp_path / "a.gcode")
    labels, squares = burns[:-50], burns[-50::2]
    assert {(label.power, label.feed) for label in labels} == {(600, 600)}
    by_place = sorted(squares, key=lambda square: (-square.points[0, 1], square.points[0, 0]))
    expected = [(power, feed) for feed in range(120, 601, 120) for power in range(600, 1001, 100)]
    assert [(square.power, square.feed) for square in by_place] == expected
    assert [(square.power, square.feed) for square in (squares[0], squares[-1])] == [(600, 600), (1000, 120)]
