"""Each fault is planted in a sound square of four pieces, found at its place, and repaired."""

import math

import numpy as np
import pytest
import shapely
from plain_regions import region_from
from planted_cuts import CENTRE, SQUARE, after_detour, square, tabbed

from jigsawstudio import Design, Material, generate
from jigsawstudio.analysis.faults import find_faults, inspect
from jigsawstudio.analysis.lookalikes import Likeness, sample_forms
from jigsawstudio.analysis.necks import find_weak_spots
from jigsawstudio.analysis.rules import Margins, Rules
from jigsawstudio.geometry import bezier
from jigsawstudio.model.assembly import assemble, attach
from jigsawstudio.model.seams import Seams
from jigsawstudio.repair.mending import repair

PLYWOOD = Material()


def with_loose_end():
    cut = square()
    top = np.flatnonzero(cut.seams.inner)[0]
    return assemble(cut.seams.redraw({top: tabbed((40, 0.5), CENTRE)}))


def with_sliver():
    return assemble(attach(square().seams, Seams.of([bezier.lines((0, 8), (8, 0))])))


PLANTED = {
    "loose end": (with_loose_end, (40, 0.5)),
    "thin neck": (lambda: square(top=tabbed((40, 0), CENTRE, neck=1.2)), (40, 20)),
    "spike": (lambda: square(left=after_detour((0, 40), (5, 40), (6, 53), (7, 40))), (6, 53)),
    "crossing": (lambda: square(top=after_detour((40, 0), (40, 6), (42, 4), (38, 4), (40, 9))), (40, 4)),
    "sliver": (with_sliver, (2, 4)),
    "unlocked": (lambda: square(bezier.lines((40, 0), CENTRE), bezier.lines((0, 40), CENTRE)), (20, 20)),
}


def test_the_sound_square_has_no_fault():
    assert inspect(square(), PLYWOOD) == ((), ())


@pytest.mark.parametrize("kind", PLANTED)
def test_a_planted_fault_is_found_at_its_place(kind):
    build, place = PLANTED[kind]
    (fault,) = [fault for fault in find_faults(build(), PLYWOOD) if fault.kind == kind]
    assert math.dist((fault.x, fault.y), place) < 1


@pytest.mark.parametrize("kind", PLANTED)
def test_repair_leaves_four_sound_pieces_in_the_same_outline(kind):
    mended = repair(PLANTED[kind][0](), PLYWOOD)
    assert find_faults(mended, PLYWOOD) == ()
    assert mended.piece_count == 4
    assert shapely.union_all(mended.polygons()).symmetric_difference(SQUARE.area).area < 1e-6


def test_widening_a_neck_moves_nothing_else():
    cut = PLANTED["thin neck"][0]()
    points = repair(cut, PLYWOOD).chains.flatten(0.01).points
    moved = cut.chains.nearest(points)[2]
    assert moved.max() < 1.5
    assert moved[bezier.norms(points - (40, 20)) > 7].max() < 0.02


@pytest.mark.parametrize(("neck", "faults"), [(1.9, 4), (2.0, 0)])
def test_the_minimum_neck_itself_passes(neck, faults):
    assert len(find_faults(square(neck=neck), PLYWOOD)) == faults


@pytest.mark.parametrize(("degrees", "notes"), [(26, 1), (31, 0)])
def test_a_sharp_corner_of_the_outline_is_a_note_under_28_degrees(degrees, notes):
    half = 100 * math.tan(math.radians(degrees / 2))
    wedge = region_from(shapely.Polygon([(0, 0), (100, -half), (100, half)])).divided_by(Seams.of([]))
    assert [len(found) for found in inspect(wedge, PLYWOOD)] == [0, notes]


def test_two_seams_that_all_but_touch_beside_a_junction_free_a_scrap():
    def grazing(gap):
        return square(
            left=np.concatenate(
                [tabbed((0, 40), (36, 40)), bezier.polyline([(36, 40), (40 - gap, 38.5), (39, 39.9), CENTRE])]
            )
        )

    assert [fault.kind for fault in find_faults(grazing(0.05), PLYWOOD)] == ["crossing"]
    assert find_faults(grazing(0.4), PLYWOOD) == ()
    assert [fault.kind for fault in find_faults(grazing(0.4), PLYWOOD, Rules(margins=Margins(pinches=True)))] == [
        "thin neck"
    ]


def test_a_seam_that_meets_the_outline_from_outside_is_a_crossing():
    cut = square(top=after_detour((40, 0), (42, -3), (44, 3), (40, 9)))
    assert "crossing" in [fault.kind for fault in inspect(cut, PLYWOOD, Rules(unique=True))[0]]


@pytest.mark.parametrize("width", [0.6, 1.2, 1.8])
def test_the_margin_of_repair_hides_no_spike_of_any_length(width):
    verdicts = set()
    for length in np.arange(2.9, 3.9, 0.02):
        finger = (0, 40), (5, 40), (5, 40 + length), (5 + width, 40 + length), (5 + width, 40)
        cut = square(left=after_detour(*finger))
        verdicts.add(tuple(bool(find_faults(cut, PLYWOOD, rules)) for rules in (Rules(), Rules().with_margins())))
    assert {(False, False), (True, True)} <= verdicts
    assert (True, False) not in verdicts


def test_a_wide_kerf_unlocks_shallow_tabs():
    pair = SQUARE.divided_by(Seams.of([tabbed((40, 0), (40, 80), neck=9.2)]))
    assert find_faults(pair, Material(kerf=0.2)) == ()
    assert [fault.kind for fault in find_faults(pair, Material(kerf=0.5))] == ["unlocked"]


def test_a_locked_group_that_slides_out_together_is_unlocked():
    seams = [
        tabbed((40, 0), CENTRE),
        tabbed(CENTRE, (40, 80)),
        bezier.lines((0, 40), CENTRE),
        bezier.lines(CENTRE, (80, 40)),
    ]
    cut = SQUARE.divided_by(Seams.of(seams))
    assert [fault.kind for fault in find_faults(cut, PLYWOOD)] == ["unlocked"] * 2
    assert find_faults(cut, PLYWOOD, Rules(locks=False)) == ()


def test_a_sheet_of_plain_squares_is_locked_with_tabs_alone():
    steps = [(a, b) for a in (30, 60, 90) for b in (0, 30, 60, 90)]
    seams = [bezier.lines((a, b), (a, b + 30)) for a, b in steps] + [
        bezier.lines((b, a), (b + 30, a)) for a, b in steps
    ]
    mended = repair(region_from(shapely.box(0, 0, 120, 120)).divided_by(Seams.of(seams)), PLYWOOD)
    assert (mended.piece_count, find_faults(mended, PLYWOOD)) == (16, ())


def test_identical_tabs_are_noted_as_lookalikes():
    (note,) = inspect(square(), PLYWOOD, Rules(unique=True))[1]
    assert (note.code, note.measure) == ("lookalikes", 4)


@pytest.mark.parametrize("style", ["classic", "hex", "starfish"])
def test_the_search_for_lookalikes_agrees_with_comparing_every_pair(style):
    cut = generate(Design(style=style, size=(200, 150), pieces=80)).cut
    forms = sample_forms(cut.chains.flatten(0.04), cut.seams.inner)
    apart = np.fmin(*(np.abs(forms[:, None] - others).max(axis=2) for others in (forms, -forms[:, ::-1])))
    np.fill_diagonal(apart, np.inf)
    alike = np.flatnonzero((apart < 1.8).any(axis=1))
    assert 0 < len(alike) < len(forms)
    assert np.unique(Likeness(forms, 1.8).pairs()).tolist() == alike.tolist()


def test_repairing_one_fault_leaves_the_others():
    cut = square(neck=1.2)
    faults = find_faults(cut, PLYWOOD)
    left = find_faults(repair(cut, PLYWOOD, only=faults[:1]), PLYWOOD)
    assert {fault.piece for fault in left} == {fault.piece for fault in faults[1:]}


@pytest.mark.parametrize(("style", "neck"), [("starfish", 4.6), ("classic", 3.6), ("triangle", 2.7), ("maze", 3.6)])
def test_the_quick_screening_misses_no_piece_that_the_disc_test_condemns(style, neck):
    cut = generate(Design(style=style, size=(200, 150), pieces=70, seed=3)).cut
    seams = shapely.multilinestrings(cut.chains.flatten(0.01).linestrings())
    polygons = cut.polygons(tolerance=0.002 * neck)
    weak = {piece for piece, polygon in enumerate(polygons) if find_weak_spots(polygon, seams, neck)}
    assert 0 < len(weak) < len(polygons)
    assert {fault.piece for fault in find_faults(cut, Material(min_neck=neck), Rules(locks=False))} == weak


def stub(waist, head, slope):
    """A seam with a short, round-ended finger that is a hair narrower at its root."""
    x, w, h = 12, waist / 2, head / 2
    side = np.array([[(x - w - 2, 0), (x - w - 0.5, 0), (x - w, 0.6), (x - h, 1.5 + slope)]])
    cap = bezier.arc((x, 1.5 + slope), h, math.pi, -math.pi)
    chain = np.concatenate([side, cap, bezier.reverse(side * (-1, 1) + (2 * x, 0))])
    chain[..., 1] += 40
    chain[1:, 0] = chain[:-1, 3]
    return np.concatenate([bezier.lines((0, 40), chain[0, 0]), chain, tabbed(chain[-1, 3], CENTRE)])


def test_a_waist_too_shallow_for_the_quick_pass_to_see_is_found_with_and_without_a_margin():
    random, weak = np.random.default_rng(1), 0
    for _ in range(60):
        cut = square(left=stub(*random.uniform((1.3, 1.99, 0), (1.9, 2.03, 1))))
        if any(find_weak_spots(piece, shapely.Point(), 2) for piece in cut.polygons(tolerance=0.004)):
            weak += 1
            for rules in Rules(), Rules().with_margins():
                assert [fault.kind for fault in find_faults(cut, PLYWOOD, rules)] == ["thin neck"]
    assert weak >= 10


@pytest.mark.parametrize(("length", "apart"), [(10, 0), (1.5, 0), (1.5, 1e-5)])
def test_two_seams_that_run_on_one_line_cross(length, apart):
    forks = (((40 - apart, length), (0, 50)), ((40 + apart, length), (80, 50)))
    seams = [np.concatenate([bezier.lines((40, 0), fork), tabbed(fork, end)]) for fork, end in forks]
    assert [fault.kind for fault in find_faults(SQUARE.divided_by(Seams.of(seams)), PLYWOOD)] == ["crossing"]


def test_a_fault_carries_its_measure():
    def measure_of(kind):
        return next(fault.measure for fault in find_faults(PLANTED[kind][0](), PLYWOOD) if fault.kind == kind)

    assert measure_of("thin neck") == pytest.approx(1.2, abs=0.01)
    assert measure_of("sliver") == pytest.approx(32)
    assert measure_of("unlocked") == pytest.approx(0, abs=1e-4)


def test_a_small_piece_above_the_largest_sliver_is_only_noted():
    faults, notes = inspect(with_sliver(), PLYWOOD, Rules(locks=False, largest_sliver=25))
    assert (faults, [note.code for note in notes]) == ((), ["sliver"])
    assert len(find_faults(with_sliver(), PLYWOOD, Rules(locks=False, largest_sliver=40))) == 1


def test_many_thin_necks_of_one_drawn_part_are_one_note_with_their_count():
    beads = shapely.union_all([shapely.box(10 * bead, 0, 10 * bead + 8, 8) for bead in range(12)])
    cut = region_from(beads | shapely.box(0, 3.5, 118, 4.5)).divided_by(Seams.of([]))
    faults, (note,) = inspect(cut, PLYWOOD)
    assert (faults, note.code, note.measure) == ((), "thin neck", 11)
