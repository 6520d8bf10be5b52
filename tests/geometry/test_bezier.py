import math

import numpy as np
import pytest
import shapely

from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.geometry.fitting import fit_curves
from jigsawstudio.geometry.nearest import find_closest_t
from jigsawstudio.geometry.raster import Raster

PARABOLA = np.array([[[0, 0], [1 / 3, 0], [2 / 3, 1 / 3], [1, 1]]])
DENSE = np.linspace(0, 1, 4001)


def wild_curves(seed, count=40):
    return np.random.default_rng(seed).uniform(-50, 50, (count, 4, 2))


def test_a_parabola_has_its_exact_length_and_area():
    assert bezier.lengths(PARABOLA)[0] == pytest.approx(math.sqrt(5) / 2 + math.asinh(2) / 4, rel=1e-6)
    assert bezier.swept_areas(PARABOLA)[0] == pytest.approx(1 / 6)


def test_a_full_arc_closes_exactly_and_is_round():
    circle = bezier.arc((3, 4), 100, 0.3, math.tau)
    assert bezier.is_closed(circle)
    assert bezier.norms(bezier.flatten(circle, 1e-4) - (3, 4)) == pytest.approx(100, abs=1e-3)


@pytest.mark.parametrize("tolerance", [0.5, 0.02, 0.005])
def test_flattening_keeps_its_promise(tolerance):
    for curve in wild_curves(1, 10):
        line = shapely.linestrings(bezier.flatten(curve[None], tolerance))
        assert shapely.distance(line, shapely.points(bezier.evaluate(curve, DENSE[::10]))).max() <= tolerance


def test_bounds_are_those_of_the_curve_not_of_its_handles():
    for curve in wild_curves(2):
        points = bezier.evaluate(curve, DENSE)
        assert bezier.bounds(curve[None]) == pytest.approx((*points.min(axis=0), *points.max(axis=0)), abs=1e-4)


def test_the_nearest_point_is_found_even_on_hairpins():
    curves = wild_curves(3, 200)
    points = bezier.evaluate(curves, np.linspace(0, 1, 200)) + 0.01
    found = bezier.norms(bezier.evaluate(curves, find_closest_t(curves, points)) - points)
    assert (found <= bezier.norms(bezier.evaluate(curves[:, None], DENSE) - points[:, None]).min(axis=1) + 1e-6).all()


def test_a_part_of_a_chain_lies_on_it_and_keeps_whole_curves():
    chain = bezier.arc((0, 0), 10, 0, math.pi)
    part = bezier.between(chain, 0.25, 2.5)
    assert (part[1] == chain[1]).all()
    assert bezier.point_at(part, 0.5) == pytest.approx(bezier.point_at(chain, 0.625))


def test_chains_can_be_taken_backward():
    chains = Chains.of([bezier.polyline([(0, 0), (1, 0), (1, 1)]), bezier.lines((5, 5), (6, 6))])
    taken = chains.take([1, 0], backward=np.array([False, True]))
    assert (taken[0] == chains[1]).all()
    assert (taken[1] == bezier.reverse(chains[0])).all()


def test_fitted_curves_are_few_smooth_and_close():
    x = np.linspace(0, 60, 600)
    points = np.stack([x, 5 * np.sin(x / 4)], axis=1)
    chain = fit_curves(points, 0.02)
    assert len(chain) < 40
    assert Chains.of([chain]).nearest(points)[2].max() < 0.025
    assert bezier.units(chain[1:, 1] - chain[1:, 0]) == pytest.approx(bezier.units(chain[:-1, 3] - chain[:-1, 2]))


def test_the_raster_agrees_with_shapely():
    area = shapely.orient_polygons(shapely.Point(0, 0).buffer(20).difference(shapely.box(-3.1, -5.2, 7.3, 4.4)))
    grid = Raster.over(area.bounds, 0.7)
    centres = grid.from_cells(np.indices((grid.rows, grid.columns))[::-1].transpose(1, 2, 0) + 0.5)
    loops = Polylines.of([shapely.get_coordinates(ring) for ring in shapely.get_rings(area)])
    assert (grid.inside(loops) == shapely.contains_xy(area, centres[..., 0], centres[..., 1])).all()


def test_a_random_number_depends_on_the_key_and_not_on_the_batch():
    many = rng.uniform(7, "test", np.arange(10_000))
    assert rng.uniform(7, "test", 1234) == many[1234] != rng.uniform(7, "other", 1234)
    assert np.histogram(many, 10, (0, 1))[0] == pytest.approx(1000, abs=120)
