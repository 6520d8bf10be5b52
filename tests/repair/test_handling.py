"""Pieces that twist out and arms that break are repaired, except where the lines are not the studio's to change."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from planted_cuts import with_arm, with_hook
from tabbed_jobs import filled, rectangle

from jigsawstudio import Design, Guides, Material, Picture, Whimsy, generate
from jigsawstudio.analysis.faults import find_faults, inspect
from jigsawstudio.analysis.measures import measure_pieces
from jigsawstudio.analysis.rules import Rules
from jigsawstudio.editing.pieces import merge_pieces
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import translate_chains
from jigsawstudio.model.cut import PieceKind
from jigsawstudio.model.design import NO_STYLE
from jigsawstudio.model.limits import Limits
from jigsawstudio.model.seams import Seams
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pipeline.checking import checked, ensure_checked
from jigsawstudio.regions.whimsies.motifs import library_names
from jigsawstudio.repair.mending import repair_and_list, spare_sound_pieces
from jigsawstudio.storage.archive import load_puzzle, save_puzzle

PLYWOOD, CARD = Material(), Material(thickness=0.8, kerf=0.08)
OLD_FRACTAL = Path(__file__).parents[1] / "storage/format-1/fractal.jigsaw"


def assert_holds(puzzle):
    measures, plain = measure_pieces(puzzle.cut, puzzle.design.material), puzzle.cut.is_plain
    assert measures.breaking_force[plain].min() >= Limits.of(puzzle.design.material).breaking_force
    assert np.isfinite(measures.play[plain]).all() or puzzle.design.style == "fractal"


def test_a_weak_arm_is_thickened_and_no_other_seam_moves():
    cut = with_arm(2.2, 24)
    assert [fault.kind for fault in find_faults(cut, PLYWOOD)] == ["weak arm"]
    repaired, changes = repair_and_list(cut, PLYWOOD, Rules().with_margins())
    assert find_faults(repaired, PLYWOOD) == ()
    assert {change.kind for change in changes} == {"arm thickened"}
    assert sum(not np.array_equal(old, new) for old, new in zip(cut.chains, repaired.chains, strict=True)) == 1


def test_a_piece_that_twists_out_gets_a_tab():
    rules = Rules(slivers=False)
    repaired, changes = repair_and_list(with_hook(), PLYWOOD, rules.with_margins())
    assert (find_faults(repaired, PLYWOOD, rules), repaired.piece_count) == ((), 2)
    assert {change.kind for change in changes} == {"tab added"}


@pytest.mark.parametrize("material", [PLYWOOD, CARD], ids=["plywood", "card"])
@pytest.mark.parametrize("style", ["dendrite", "coral", "maze", "fractal"])
def test_long_arms_hold_and_cost_no_piece(style, material):
    puzzle = generate(Design(style=style, size=(200, 150), pieces=24, material=material, seed=3))
    assert puzzle.cut.piece_count == 24
    assert_holds(puzzle)


def test_a_corner_holds_when_the_cut_follows_a_picture():
    picture, guides = Picture(file=gallery_asset("koi")), Guides(follow=0.8)
    assert_holds(
        generate(Design(style="voronoi", size=(200, 150), pieces=100, picture=picture, guides=guides, seed=311))
    )


@pytest.mark.parametrize("style", ["classic", "starfish"])
def test_no_piece_between_dense_whimsies_twists_out(style):
    whimsies = tuple(Whimsy(name=name) for name in sorted(library_names())[:8])
    cut = generate(Design(style=style, size=(220, 160), pieces=70, whimsies=whimsies)).cut
    assert np.isfinite(measure_pieces(cut, PLYWOOD).play).all()


@pytest.mark.parametrize(("build", "code"), [(with_hook, "twists out"), (lambda: with_arm(2.2, 30), "weak arm")])
def test_a_figure_and_another_makers_cut_get_only_a_note(build, code):
    cut = build()
    figures = cut.with_piece_fields(slice(None), kind=PieceKind.WHIMSY)
    foreign = checked(Design(style=NO_STYLE, size=(80, 80)), cut)
    for faults, notes in (inspect(figures, PLYWOOD, Rules(slivers=False)), (foreign.faults, foreign.notes)):
        assert faults == ()
        assert code in {note.code for note in notes}


def test_a_cut_of_format_1_gets_only_notes_even_when_saved_again(tmp_path):
    old = load_puzzle(OLD_FRACTAL)
    save_puzzle(ensure_checked(old), tmp_path / "again.jigsaw")
    for puzzle in map(ensure_checked, (old, load_puzzle(tmp_path / "again.jigsaw"))):
        assert puzzle.faults == ()
        assert "weak arm" in {note.code for note in puzzle.notes}
        assert np.array_equal(puzzle.cut.chains.curves, old.cut.chains.curves)


def test_a_cut_of_format_1_is_held_to_strength_once_a_line_has_changed(tmp_path):
    old = load_puzzle(OLD_FRACTAL)
    cut = old.cut
    pinned = cut.with_seams(cut.seams.set_fields(cut.seams.inner, pinned=True))
    assert checked(old.design, pinned).faults == ()
    shifted = replace(cut, seams=Seams(translate_chains(cut.chains, np.array([1.0, 0.0])), cut.seams.records))
    for changed in (shifted, merge_pieces(cut, np.flatnonzero(cut.seams.inner)[:1])):
        save_puzzle(old.with_cut(changed), tmp_path / "changed.jigsaw")
        assert "weak arm" in {fault.kind for fault in ensure_checked(load_puzzle(tmp_path / "changed.jigsaw")).faults}


def test_large_tabs_and_the_corners_between_them_are_strong_with_no_repair():
    assert find_faults(filled("spline", rectangle(3000, 2000), 150), PLYWOOD) == ()


def test_the_check_after_a_repair_spares_only_sound_pieces_that_have_not_changed():
    cut = generate(Design(size=(200, 160), pieces=80)).cut
    thin = Material(min_neck=3)
    faults, notes = inspect(cut, thin)
    moved = cut.seams_of([44])[0]
    after = cut.redraw({int(moved): bezier.lines(*cut.chains.ends[moved])})
    rules = spare_sound_pieces(Rules(), cut, faults, notes, after)
    assert faults and rules.sound_ids
    assert not np.isin(cut.piece_ids[cut.sides[moved]], rules.sound_ids).any()
    assert inspect(after, thin, rules) == inspect(after, thin, Rules())


def test_the_check_after_a_repair_still_notes_what_is_thin_in_a_whimsy():
    cut = generate(Design(size=(300, 200), pieces=80, whimsies=(Whimsy(name="cat"), Whimsy(name="flamingo")))).cut
    thin = Material(min_neck=5)
    faults, notes = inspect(cut, thin)
    assert any(note.code in ("thin neck", "spike") for note in notes)
    assert inspect(cut, thin, spare_sound_pieces(Rules(), cut, (), notes, cut))[1] == notes
    assert inspect(cut, thin, spare_sound_pieces(Rules(), cut, faults, notes, cut)) == (faults, notes)


def test_the_check_after_a_repair_turns_an_edge_piece_again_once_it_has_changed():
    cut = generate(Design(size=(200, 160), pieces=80)).cut
    corner = cut.piece_at(3, 3)
    seams = cut.seams_of([corner])
    after = cut.redraw({seam: bezier.lines(*cut.chains.ends[seam]) for seam in seams[cut.seams.inner[seams]].tolist()})
    caged_ids = spare_sound_pieces(Rules(), cut, (), (), after).caged_ids
    changed = cut.piece_ids[cut.pieces_of(seams)]
    assert sorted(caged_ids) == np.setdiff1d(cut.piece_ids, changed).tolist()
