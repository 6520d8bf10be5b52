"""Measures are compared with planted shapes whose answers are known, and with the faults that follow from them."""

import math

import numpy as np
import pytest
import shapely
from plain_regions import region_from
from planted_cuts import SQUARE, tabbed, with_arm, with_hook, with_round_piece

from jigsawstudio import Design, Material, generate
from jigsawstudio.analysis.faults import find_faults, inspect
from jigsawstudio.analysis.measures import measure_pieces
from jigsawstudio.analysis.rules import Rules, Severity
from jigsawstudio.model.limits import Limits
from jigsawstudio.model.seams import Seams

PLYWOOD = Material()


def pair(**tab):
    return SQUARE.divided_by(Seams.of([tabbed((40, 0), (40, 80), **tab)]))


def test_the_least_breaking_force_is_five_newtons_in_plywood():
    assert Limits.of(PLYWOOD).breaking_force == pytest.approx(5, abs=0.1)


@pytest.mark.parametrize("neck", [0.8, 1.9, 3, 6])
def test_a_tab_has_the_neck_and_the_grip_that_it_is_drawn_with(neck):
    measures = measure_pieces(pair(neck=neck), PLYWOOD)
    assert measures.neck.min() == pytest.approx(neck, abs=0.05)
    assert measures.grip == pytest.approx([(10 - neck) / 2] * 2, abs=0.08)
    assert measures.area.sum() == pytest.approx(80 * 80)


def test_a_piece_with_no_neck_or_neighbour_gives_its_width_and_an_endless_grip():
    measures = measure_pieces(region_from(shapely.box(0, 0, 50, 12)).divided_by(Seams.of([])), PLYWOOD)
    assert (measures.neck[0], measures.grip[0], measures.play[0]) == (pytest.approx(12, abs=0.05), np.inf, 0)


def test_the_strip_beside_a_hole_is_a_neck_but_not_an_arm():
    ring = shapely.box(0, 0, 40, 40).difference(shapely.box(2.5, 10, 20, 30))
    measures = measure_pieces(region_from(ring).divided_by(Seams.of([])), PLYWOOD)
    assert measures.neck[0] == pytest.approx(2.5, abs=0.05)
    assert measures.breaking_force[0] > 50


@pytest.mark.parametrize(("width", "length"), [(2, 12.8), (2.2, 30), (4, 30)])
def test_a_straight_arm_breaks_at_its_root_as_a_cantilever_does(width, length):
    measures = measure_pieces(with_arm(width, length), PLYWOOD)
    cut_width, weakest = width - 0.2, measures.breaking_force.argmin()
    expected = 40 * cut_width * 3 * min(cut_width, 3) / (6 * length)
    assert measures.breaking_force[weakest] == pytest.approx(expected, rel=0.05)
    assert math.dist(measures.breaking_point[weakest], (8 + width / 2, 40)) < 1


@pytest.mark.parametrize(("length", "weak"), [(12, False), (14, True)])
def test_a_minimum_neck_may_carry_a_lever_of_six_necks_but_not_of_seven(length, weak):
    faults = find_faults(with_arm(2, length), PLYWOOD, Rules(strength=Severity.FAULT))
    assert [fault.kind for fault in faults] == ["weak arm"] * weak
    assert all(4 < fault.measure < 5 for fault in faults)


def test_a_weak_arm_of_the_outline_is_never_more_than_a_note():
    region = region_from(shapely.box(0, 0, 40, 40) | shapely.box(40, 10, 70, 12.2))
    faults, notes = inspect(region.divided_by(Seams.of([])), PLYWOOD, Rules(strength=Severity.FAULT))
    assert (faults, [note.code for note in notes]) == ((), ["weak arm"])


def test_a_spike_is_not_reported_again_as_a_weak_arm():
    faults = find_faults(with_arm(1.5, 30), PLYWOOD, Rules(strength=Severity.FAULT))
    assert [fault.kind for fault in faults] == ["spike"]


@pytest.mark.parametrize("build", [with_round_piece, with_hook])
def test_a_piece_that_no_straight_pull_frees_can_be_twisted_out(build):
    cut = build()
    measures = measure_pieces(cut, PLYWOOD)
    assert measures.grip.min() > 0.5
    assert measures.play[cut.areas.argmin()] == np.inf


@pytest.mark.parametrize(("neck", "free"), [(6, False), (9.2, False), (9.8, True)])
def test_a_tab_cages_its_piece_unless_its_head_passes_the_mouth(neck, free):
    play = measure_pieces(pair(neck=neck), PLYWOOD).play
    assert np.isinf(play).tolist() == [free, free]


@pytest.mark.parametrize(
    ("build", "check", "code"),
    [(with_hook, "turning", "twists out"), (lambda: with_arm(2.2, 30), "strength", "weak arm")],
)
def test_the_rules_make_a_fault_a_note_or_nothing_of_it(build, check, code):
    def found(**rules):
        faults, notes = inspect(build(), PLYWOOD, Rules(slivers=False, **rules))
        return {fault.kind for fault in faults}, {note.code for note in notes}

    assert found(**{check: Severity.IGNORE}) == (set(), set())
    assert found(**{check: Severity.NOTE}) == (set(), {code})
    assert found() == found(**{check: Severity.FAULT}) == ({code}, set())


def test_checking_some_pieces_agrees_with_checking_all():
    cut, rules = with_hook(), Rules(slivers=False, turning=Severity.FAULT, strength=Severity.FAULT)
    singly = [fault for piece in range(2) for fault in find_faults(cut, PLYWOOD, rules, [piece])]
    assert set(singly) == set(find_faults(cut, PLYWOOD, rules)) != set()


@pytest.mark.parametrize(("style", "neck", "kerf"), [("classic", 3.6, 1.75), ("starfish", 4.4, 3.0)])
def test_the_faults_are_the_measures_that_fall_short(style, neck, kerf):
    cut = generate(Design(style=style, size=(200, 150), pieces=70, seed=3)).cut

    def having(kind, material):
        return cut.piece_mask(cut.piece_index([f.piece for f in find_faults(cut, material) if f.kind == kind]))

    thin, necks = having("thin neck", Material(min_neck=neck)), measure_pieces(cut, Material(min_neck=neck)).neck
    assert 0 < thin.sum() < len(thin)
    assert (necks[thin] < 1.04 * neck).all()
    assert np.mean(necks[~thin] > 0.96 * neck) > 0.95

    loose = having("unlocked", Material(kerf=kerf))
    assert 0 < loose.sum() < len(loose)
    assert ((measure_pieces(cut, Material(kerf=kerf)).grip <= kerf) == loose).all()


def test_a_frame_is_not_measured_and_does_not_hold_the_pieces():
    design = Design(size=(100, 80), pieces=9)
    cut = generate(design.but(outline=type(design.outline)(frame=8))).cut
    measures = measure_pieces(cut, PLYWOOD)
    assert np.isnan(measures.neck).tolist() == cut.is_frame.tolist()
    assert (measures.play > 0).sum() >= 8


@pytest.mark.parametrize("material", [Material(thickness=2.4), Material(thickness=0.8, kerf=0.08)])
def test_the_weak_arms_are_the_pieces_under_the_least_force(material):
    cut = generate(Design(style="fractal", size=(200, 150), pieces=60, seed=2)).cut
    faults = find_faults(cut, material, Rules(locks=False, strength=Severity.FAULT))
    forces = measure_pieces(cut, material).breaking_force
    weak = forces < Limits.of(material).breaking_force
    assert 0 < weak.sum() < len(weak)
    assert {f.piece: f.measure for f in faults} == pytest.approx(
        dict(zip(cut.piece_ids[weak], forces[weak], strict=True))
    )
