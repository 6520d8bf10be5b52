import math

import numpy as np
import pytest
import shapely
from plain_regions import region_from
from planted_cuts import square

from jigsawstudio.geometry import bezier
from jigsawstudio.model.assembly import remove_seams
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams
from jigsawstudio.storage.cut_arrays import cut_from_arrays, cut_to_arrays

PLATE = region_from(shapely.box(0, 0, 100, 60).difference(shapely.box(10, 10, 20, 20)))
TEE = [bezier.lines((50, 0), (50, 30)), bezier.lines((50, 30), (50, 60)), bezier.lines((50, 30), (100.01, 30))]


def test_pieces_are_found_in_reading_order_around_a_hole():
    cut = PLATE.divided_by(Seams.of(TEE))
    assert cut.areas == pytest.approx([2900, 1500, 1500], abs=0.01)
    assert shapely.area(cut.polygons()) == pytest.approx(cut.areas)
    assert [cut.piece_at(*point) for point in [(70, 10), (30, 30), (15, 15), (-5, 5)]] == [1, 0, NOTHING, NOTHING]


def test_a_seam_ends_exactly_on_a_curved_wall_without_moving_it():
    circle = bezier.arc((50, 50), 50, 0, math.tau)
    cut = Region(Seams.of([circle], kind=SeamKind.OUTLINE)).divided_by(Seams.of([bezier.lines((9, 20), (93, 77))]))
    assert (np.bincount(cut.ends.ravel()) == 3).all()
    assert cut.areas.sum() == pytest.approx(bezier.swept_areas(circle).sum(), rel=1e-12)


def test_a_closed_seam_makes_a_piece_within_a_piece():
    cut = PLATE.divided_by(Seams.of([bezier.arc((60, 30), 10, 0, math.tau)]))
    assert sorted(cut.areas) == pytest.approx([100 * math.pi, 5900 - 100 * math.pi], abs=0.01)


def test_merging_keeps_the_ids_of_everything_else():
    cut = PLATE.divided_by(Seams.of(TEE))
    seam = np.flatnonzero(cut.seams.inner)[2]
    merged = remove_seams(cut, [seam])
    assert merged.seams.records["id"].tolist() == np.delete(cut.seams.records["id"], seam).tolist()
    assert merged.pieces["id"][merged.piece_at(30, 30)] == cut.pieces["id"][cut.piece_at(30, 30)]
    assert merged.piece_count == 2


def test_a_piece_keeps_its_zone_through_a_merge_elsewhere_and_has_zero_in_a_file_without_zones():
    cut = square().with_piece_fields(slice(None), zone=[5, 6, 7, 8])
    (between_first_two,) = np.intersect1d(cut.seams_of([0]), cut.seams_of([1]))
    assert remove_seams(cut, [between_first_two]).piece_zones[1:].tolist() == [7, 8]
    arrays = cut_to_arrays(cut)
    assert cut_from_arrays(arrays).piece_zones.tolist() == [5, 6, 7, 8]
    del arrays["pieces.zone"]
    assert cut_from_arrays(arrays).piece_zones.tolist() == [0, 0, 0, 0]
