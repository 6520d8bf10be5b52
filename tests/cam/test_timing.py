import numpy as np
import pytest
import shapely
from cutting import on_machine, puzzle_of

import jigsawstudio as js
from jigsawstudio.cam.arcs import fit_moves
from jigsawstudio.cam.planning import lay_out
from jigsawstudio.cam.timing import time_moves
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains

PAGE = (500, 500)


def seconds_for(curves, speed, acceleration=500):
    return time_moves(fit_moves(Chains.of([curves]), PAGE), speed, acceleration).sum()


def test_a_line_takes_its_trapezoid_however_it_is_divided():
    for points in (2, 200):
        line = bezier.polyline(np.linspace((10, 10), (110, 10), points))
        assert seconds_for(line, 50) == pytest.approx(100 / 50 + 50 / 500)
        assert seconds_for(line, 1000) == pytest.approx(2 * np.sqrt(100 / 500))


def test_a_corner_slows_the_head_and_a_hairpin_stops_it():
    assert seconds_for(bezier.polyline([(10, 10), (110, 10), (10, 10)]), 50) == pytest.approx(2 * 2.1)
    # Junction deviation at a right angle, with the acceleration along a diagonal.
    corner_speed = np.sqrt(500 * np.sqrt(2) * 0.01 / (np.sqrt(2) - 1))
    lost = 50 / 500 + (50 - corner_speed) ** 2 / (500 * 50)
    assert seconds_for(bezier.polyline([(10, 10), (110, 10), (110, 110)]), 50) == pytest.approx(4 + lost)


def test_a_tight_arc_limits_the_speed():
    wide, tight = (np.tile(bezier.arc((250, 250), radius, 0, 2 * np.pi), (200, 1, 1)) for radius in (20, 0.5))
    assert seconds_for(wide, 100) == pytest.approx(bezier.lengths(wide).sum() / 100, rel=0.01)
    assert seconds_for(tight, 100) > 2 * bezier.lengths(tight).sum() / 100


def test_the_estimate_goes_by_the_users_machine():
    def over_plain_time(speed):
        job = lay_out(on_machine(puzzle_of(), speed=speed))
        return job.seconds / (job.cut_length / speed)

    assert 1 < over_plain_time(5) < 1.02 < over_plain_time(40) < 1.3 < over_plain_time(150)
    usual = over_plain_time(40)
    js.save_machine(js.OwnMachine(name="Slow", bed="400x400", acceleration=50))
    assert over_plain_time(40) > 1.5 * usual


@pytest.mark.parametrize("size", [0.01, 1, 30, 400])
def test_moves_follow_any_cubic_even_with_a_loop_or_a_cusp(size):
    curves = 50 + size * np.random.default_rng(7).random((200, 4, 2))
    curves[:20, 3], curves[20:40, 1] = curves[:20, 0], curves[20:40, 0]
    curves[40] = 50 + size * np.array([(0, 0), (1, 1), (0, 1), (1, 0)])
    moves = fit_moves(Chains.of_single_curves(curves), PAGE)
    share = np.linspace(0, 1, 17)[:, None]
    along = np.sinc(share * moves.sweeps / (2 * np.pi)) / np.sinc(moves.sweeps / (2 * np.pi)) * share
    points = moves.tails + (moves.heads - moves.tails) * along * np.exp(0.5j * moves.sweeps * (share - 1))
    for index, line in enumerate(Chains.of_single_curves(curves).flatten(0.0002).linestrings()):
        on_moves = shapely.points(bezier.as_pairs(points[:, moves.curves == index].ravel()))
        assert shapely.distance(on_moves, line).max() < 0.0085
