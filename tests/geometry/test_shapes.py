"""Measuring, moving and relaxing lines, on seeded random input."""

from itertools import pairwise

import numpy as np
import pytest
import shapely

from jigsawstudio.geometry import affine, arclength, bezier
from jigsawstudio.geometry.cells import centres_of, grid_of, interpolate_cells
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.geometry.discs import holds_disc
from jigsawstudio.geometry.extending import extend_to_boundary
from jigsawstudio.geometry.lloyd import find_nearest
from jigsawstudio.geometry.relaxation import FIXED, Forces, PolylineNetwork, relax
from jigsawstudio.geometry.sides import Sides

seeded = pytest.mark.parametrize("seed", range(5))


def random_chain(seed, count=4):
    points = np.random.default_rng(seed).uniform(20, 80, (3 * count + 1, 2))
    return np.stack([points[3 * curve : 3 * curve + 4] for curve in range(count)])


@seeded
def test_a_transform_scales_area_by_its_determinant_and_keeps_chains_closed(seed):
    chain = random_chain(seed)
    chain[-1, 3] = chain[0, 0]
    chains, matrices = Chains.of([chain, chain]), np.random.default_rng(seed).normal(size=(2, 2, 3))
    moved = affine.transform_chains(chains, matrices)
    assert moved.closed.all()
    assert moved.swept_areas == pytest.approx(chains.swept_areas * np.linalg.det(matrices[..., :2]))


def test_the_moments_of_a_half_disc_give_its_centroid():
    arc = bezier.arc((5, 7), 3, 0, np.pi)
    chain = np.concatenate([arc, bezier.lines(arc[-1, 3], arc[0, 0])])
    centroid = bezier.swept_moments(chain).sum(axis=0) / bezier.swept_areas(chain).sum()
    assert centroid == pytest.approx((5, 7 + 4 / np.pi), abs=1e-4)


@seeded
def test_spaced_parameters_are_evenly_far_apart_along_the_chain(seed):
    chain = random_chain(seed)
    stops = arclength.space_parameters(chain, 25)
    lengths = [bezier.lengths(bezier.between(chain, *pair)).sum() for pair in pairwise(stops)]
    assert lengths == pytest.approx([bezier.lengths(chain).sum() / len(lengths)] * len(lengths), rel=0.05)


@seeded
def test_resampled_points_lie_evenly_on_their_own_line(seed):
    lines = Chains.of([random_chain(seed), random_chain(seed + 9, 1)]).flatten(0.05)
    for before, points in zip(lines.linestrings(), lines.resample(2.0), strict=True):
        expected = shapely.line_interpolate_point(before, np.linspace(0, 1, len(points)), normalized=True)
        assert points == pytest.approx(shapely.get_coordinates(expected))
        assert before.length / (len(points) - 1) == pytest.approx(2, rel=0.05)


@seeded
def test_a_disc_fits_where_the_largest_inscribed_circle_is_larger(seed):
    polygons = shapely.polygons(np.random.default_rng(seed).uniform(0, 10, (40, 3, 2)))
    diameters = 4 * shapely.area(polygons) / shapely.length(polygons)
    clear = np.abs(diameters - 2) > 0.05
    assert (holds_disc(polygons, 2) == (diameters > 2))[clear].all()
    assert holds_disc(np.array([shapely.box(0, 0, 2, 9)]), 2).all()


@pytest.mark.parametrize("which", [(True, False), (False, True), (True, True)])
def test_an_extended_end_takes_the_shortest_way_to_the_boundary(which):
    chain, boundary = bezier.polyline([(3, 50), (50, 50), (60, 96)]), shapely.box(0, 0, 100, 100).exterior
    extended = extend_to_boundary(chain, np.array(which), boundary)
    assert extended[0, 0].tolist() == ([0, 50] if which[0] else [3, 50])
    assert extended[-1, 3].tolist() == ([60, 100] if which[1] else [60, 96])
    assert (extended[1:, 0] == extended[:-1, 3]).all()


@seeded
def test_interpolating_cells_gives_back_a_plane(seed):
    grid = grid_of((10, 20, 110, 80), 500)
    points = np.random.default_rng(seed).uniform((10, 20), (110, 80), (30, 2))
    assert interpolate_cells(grid, centres_of(grid) @ (2, -3), points) == pytest.approx(points @ (2, -3))


@seeded
@pytest.mark.parametrize("sparse", [False, True])
def test_lines_under_pressure_lengthen_but_cross_neither_each_other_nor_the_wall(seed, sparse):
    random, box = np.random.default_rng(seed), shapely.box(0, 0, 40, 24)
    x = np.linspace(3, 37, 35)
    lines = Polylines.of([np.stack([x, y + random.uniform(-0.3, 0.3, 35)], axis=1) for y in (6, 12, 18)])
    walls = Polylines.of([shapely.get_coordinates(box)]).resample(0.5)
    network = PolylineNetwork(lines, np.arange(6).reshape(3, 2), np.full(6, FIXED), walls)
    for _ in range(25):
        network = relax(network.resample_evenly(1), Forces(1, 3.8, bending=0.13, tension=-0.1, sparse=sparse), 12)
    relaxed = shapely.multilinestrings(network.lines.linestrings())
    assert relaxed.length > 1.3 * 3 * 34
    assert relaxed.is_simple and box.contains(relaxed)
    assert network.lines.chains().ends == pytest.approx(lines.chains().ends, abs=1e-4)


@seeded
def test_lines_cross_the_sides_of_an_area_where_shapely_finds(seed):
    area = shapely.Point(50, 50).buffer(30) - shapely.box(40, 40, 60, 60)
    lines = np.random.default_rng(seed).uniform(0, 100, (20, 5, 2))
    line, share, _ = Sides.of_area(area).find_crossings(lines)
    for index, points in enumerate(lines):
        found = np.interp(4 * share[line == index], np.arange(5), points @ (1, 1j))
        expected = shapely.get_coordinates(area.boundary.intersection(shapely.linestrings(points))) @ (1, 1j)
        assert np.sort(found.round(6)) == pytest.approx(np.sort(expected.round(6)))


@seeded
@pytest.mark.parametrize("corners", [2, 5, 700])
def test_the_nearest_side_is_where_shapely_finds_it(seed, corners):
    random = np.random.default_rng(seed)
    lines = Polylines.of(list(random.normal(0, 3, (3, corners, 2)).cumsum(axis=1)))
    points, reaches = random.uniform(-60, 60, (40, 5, 2)), random.uniform(0, 40, (40, 5))
    links = shapely.shortest_line(shapely.multilinestrings(lines.linestrings()), shapely.points(points))
    assert Sides(lines).project(points).reshape(-1, 2) == pytest.approx(shapely.get_coordinates(links)[::2])
    assert (Sides(lines).are_within(points, reaches) == (shapely.length(links) <= reaches)).all()


@seeded
@pytest.mark.parametrize("extent", [(100, 100), (0, 100), (100, 1, 50)])
def test_the_nearest_target_is_the_one_at_the_least_distance(seed, extent):
    targets, points = np.random.default_rng(seed).uniform(0, 1, (2, 300, len(extent))) * extent
    points = 2 * points - 30
    assert (find_nearest(targets, points) == np.linalg.norm(points[:, None] - targets, axis=2).argmin(axis=1)).all()


def test_a_loop_that_flattens_to_a_point_is_still_a_ring():
    speck = np.array([[(5, 5), (5.001, 5), (5, 5.001), (5, 5)]])
    rings = Chains.of([speck, bezier.arc((0, 0), 3, 0, 2 * np.pi)]).flatten(0.01).rings()
    assert shapely.area(shapely.polygons(rings)) == pytest.approx([0, 9 * np.pi], abs=0.2)


def test_an_empty_area_has_no_side_to_meet():
    sides, line = Sides.of_area(shapely.Polygon()), np.array([[(0.0, 0.0), (9.0, 9.0)]])
    assert not sides.are_within(line, 1e9).any() and not len(sides.find_crossings(line).lines)


@seeded
def test_replacing_chains_keeps_their_known_measures_true(seed):
    chains = Chains.of([random_chain(seed + row) for row in range(4)])
    assert len(chains.swept_areas) == len(chains.boxes) == 4
    changed = chains.replace_chains({2: random_chain(99, 2), 0: random_chain(98, 6)})
    fresh = Chains(changed.curves, changed.starts)
    assert np.array_equal(changed.swept_areas, fresh.swept_areas)
    assert np.array_equal(changed.boxes, fresh.boxes)
