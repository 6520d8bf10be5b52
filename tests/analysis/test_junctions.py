"""Junctions that pass the plain check, and that generation mends all the same."""

import pytest
from planted_cuts import CENTRE, SQUARE, after_detour, square

from jigsawstudio import Material
from jigsawstudio.analysis.faults import find_faults
from jigsawstudio.analysis.rules import Margins, Rules
from jigsawstudio.geometry import bezier
from jigsawstudio.model.seams import Seams

LOOSE = Rules(locks=False, slivers=False)


def find_crossings(cut, junctions):
    faults = find_faults(cut, Material(), LOOSE.with_margins(Margins(junctions=junctions)))
    return [(round(fault.x), round(fault.y)) for fault in faults if fault.kind == "crossing"]


def test_a_sound_cut_has_no_such_junction():
    assert not find_crossings(square(), junctions=True)


def test_a_seam_that_grazes_a_wall_is_found():
    cut = square(top=after_detour((39.8, 0), (40, 0.01), (40, 2)))
    assert not find_crossings(cut, junctions=False)
    assert find_crossings(cut, junctions=True) == [(40, 0)]


@pytest.mark.parametrize(("gap", "found"), [(0.08, True), (0.5, False)])
def test_a_piece_whose_two_arms_all_but_meet_is_found(gap, found):
    loop = bezier.polyline([(40, 0), (25, 20), CENTRE, (55, 20), (40 + gap, 0)])
    cut = SQUARE.divided_by(Seams.of([loop]))
    assert not find_crossings(cut, junctions=False)
    assert bool(find_crossings(cut, junctions=True)) == found
