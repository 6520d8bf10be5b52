import math

import numpy as np
import pytest
import shapely
from plain_regions import region_from
from tabbed_jobs import STYLES, circle, faults_in, filled, islands, job_for, rectangle

from jigsawstudio.geometry import bezier
from jigsawstudio.styles.common.merging import corners
from jigsawstudio.styles.contract import Grid, PieceSize

LATTICES = ("classic", "brick", "hex", "triangle", "rings", "voronoi", "shatter")


def plain(style, *arguments, **options):
    return STYLES[style].fill(job_for(style, *arguments, **options))


def test_four_by_three_has_its_seams_rows_and_columns():
    cut = filled(amount=Grid(4, 3, 12))
    assert cut.seams.inner.sum() == 17
    for row, column in np.ndindex(3, 4):
        piece = cut.pieces[cut.piece_at(75 * (column + 0.5), 200 / 3 * (row + 0.5))]
        assert (piece["row"], piece["column"]) == (row, column)


def test_a_piece_size_gives_whole_pieces_of_that_size():
    cut = plain("classic", amount=PieceSize(25, 96), settings={"jitter": 0})
    assert cut.areas == pytest.approx(np.full(96, 625))


@pytest.mark.parametrize(("style", "sides"), [("classic", 4), ("brick", 6), ("hex", 6), ("triangle", 3)])
def test_inner_cells_have_their_number_of_neighbours(style, sides):
    cut = plain(style, count=150)
    interior = np.setdiff1d(np.arange(len(cut.pieces)), cut.sides[cut.seams.on_boundary])
    assert set(np.bincount(cut.sides[cut.seams.inner].ravel())[interior]) == {sides}


@pytest.mark.parametrize("style", LATTICES)
@pytest.mark.parametrize("region", [circle(), islands()], ids=["circle", "islands"])
def test_edge_pieces_are_neither_slivers_nor_sharp(style, region):
    cut = plain(style, region, 120)
    assert cut.areas.min() > 0.2 * np.median(cut.areas)
    assert np.degrees(corners(cut)[1].min()) > 35


def test_seams_keep_to_their_side_of_a_narrow_slit():
    region = region_from(shapely.box(0, 0, 300, 200) - shapely.Polygon([(149, -1), (150, 130), (151, -1)]))
    for style in LATTICES:
        assert faults_in(filled(style, region, 60)) == []


def test_waviness_bends_the_lines_and_leaves_the_outline():
    flat, wavy = (plain("classic", count=150, settings={"jitter": 0, "waviness": amount}) for amount in (0, 1))
    moves = bezier.norms(wavy.chains.take(wavy.seams.inner).ends - flat.chains.take(flat.seams.inner).ends)
    assert moves.max() > 3
    assert wavy.size == pytest.approx((300, 200))


def test_fused_cells_make_one_piece_with_no_cut_inside():
    cut = plain("classic", count=60, settings={"jitter": 0, "fuse": 0.6})
    cells = cut.areas / cut.areas.min()
    assert cut.piece_count == 60
    assert set(cells.round(6)) == {1, 2, 3, 4}
    assert (cut.sides[:, 0] != cut.sides[:, 1]).all()


@pytest.mark.parametrize("style", ["classic", "hex", "rings", "voronoi"])
def test_fully_fused_pieces_keep_the_count(style):
    cut = filled(style, circle(), 50, settings={"fuse": 1})
    assert cut.piece_count == pytest.approx(50, rel=0.1)
    assert faults_in(cut) == []


def test_rings_are_concentric_and_fill_a_circle_with_equal_pieces():
    cut = plain("rings", circle(), 80, settings={"jitter": 0})
    assert cut.piece_count == 80
    assert len(np.unique(bezier.norms(cut.junctions - 120).round(2))) == 5
    assert cut.areas == pytest.approx(np.full(80, cut.areas.mean()), rel=0.5)


def test_voronoi_follows_a_size_field():
    cut = filled("voronoi", count=150, size_field=lambda points: 1 + points[:, 0].clip(0, 300) / 200)
    across = shapely.get_x(shapely.centroid(cut.polygons()))
    assert cut.areas[across > 225].mean() > 2.5 * cut.areas[across < 75].mean()
    assert cut.piece_count == pytest.approx(150, rel=0.1)


@pytest.mark.parametrize("impact", [(0.42, 0.45), (0.8, 0.25), (0, 1)])
@pytest.mark.parametrize("jitter", [0.5, 1])
def test_shatter_has_a_centre_piece_rays_and_no_corner_under_35_degrees(impact, jitter):
    cut = filled("shatter", count=120, settings={"impact_x": impact[0], "impact_y": impact[1], "jitter": jitter})
    centre = np.multiply(impact, (300, 200))
    inner = cut.chains.take(cut.seams.inner)
    assert shapely.distance(shapely.Point(centre), inner.flatten(0.05).linestrings()).min() > 2

    chords = np.diff(inner.ends, axis=1)[:, 0]
    outward = np.abs((bezier.units(chords) * bezier.units(inner.ends.mean(axis=1) - centre)).sum(axis=1)) > 0.98
    assert bezier.norms(chords)[outward].sum() > 0.5 * bezier.norms(chords).sum()

    for ring in cut.outlines()[0]:
        arriving, leaving = ring[:, 3] - ring[:, 2], np.roll(ring[:, 1] - ring[:, 0], -1, axis=0)
        assert (bezier.units(arriving) * bezier.units(leaving)).sum(axis=1).min() > -math.cos(math.radians(35))
    assert faults_in(cut) == []


def test_a_long_strip_is_one_row():
    cut = filled(region=rectangle(500, 25), count=20)
    assert cut.pieces["row"].tolist() == [0] * 20
    assert faults_in(cut) == []
