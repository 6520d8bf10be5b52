from dataclasses import replace as replace_field

import numpy as np
import pytest
from msgspec.structs import replace

import jigsawstudio as js
from jigsawstudio import Design, Guides, Machine, Material, Outline, Puzzle, Whimsy
from jigsawstudio.editing.pieces import merge_pieces
from jigsawstudio.editing.pins import pin_seams
from jigsawstudio.editing.points import pull_seam
from jigsawstudio.model.design import NO_STYLE, STAGES, Stage
from jigsawstudio.pipeline.checking import checked
from jigsawstudio.pipeline.normalising import normalise
from jigsawstudio.pipeline.updating import Effect, plan_change

REFUSED = None


@pytest.fixture(scope="module")
def plain():
    return js.generate(Design(size=(180, 120), pieces=24))


def edit_by_hand(puzzle):
    inner = np.flatnonzero(puzzle.cut.seams.inner)
    longest = inner[np.argsort(-puzzle.cut.chains.lengths[inner])]
    cut = pull_seam(puzzle.cut, longest[0], 0.5, (0.5, 0.5), 5)
    return checked(puzzle.design, merge_pieces(cut, [longest[3]]))


def pinned_curves(puzzle):
    return puzzle.cut.chains.take(puzzle.cut.seams.records["pinned"]).curves


def test_every_field_of_a_design_declares_its_stage():
    assert all(isinstance(stage, Stage) for stage in STAGES.values())


@pytest.mark.parametrize(
    ("changes", "unedited", "edited", "without_style"),
    [
        ({"seed": 2}, Effect.REGENERATE, Effect.REGENERATE, REFUSED),
        ({"guides": Guides(size_map="radial")}, Effect.REGENERATE, Effect.REGENERATE, REFUSED),
        ({"pieces": 30}, Effect.START_OVER, Effect.START_OVER, REFUSED),
        ({"outline": Outline(shape="heart")}, Effect.START_OVER, Effect.START_OVER, REFUSED),
        ({"outline": Outline(frame=10)}, Effect.START_OVER, Effect.CARRY, REFUSED),
        ({"size": (240, 160)}, Effect.START_OVER, Effect.CARRY, REFUSED),
        ({"size": (240, 160), "seed": 2}, Effect.START_OVER, Effect.REGENERATE, REFUSED),
        ({"size": (240, 120)}, Effect.START_OVER, Effect.START_OVER, REFUSED),
        ({"whimsies": (Whimsy(name="cat"),)}, Effect.MOVE_WHIMSIES, Effect.MOVE_WHIMSIES, REFUSED),
        ({"material": Material(min_neck=3.0)}, Effect.REGENERATE, Effect.CHECK, Effect.CHECK),
        ({"material": Material(speed=9.0)}, Effect.CHECK, Effect.CHECK, Effect.CHECK),
        ({"material": Material(thickness=6.0)}, Effect.REGENERATE, Effect.CHECK, Effect.CHECK),
        ({"machine": Machine(layout="spaced")}, Effect.NONE, Effect.NONE, Effect.NONE),
    ],
)
def test_each_change_does_no_more_than_it_must(plain, changes, unedited, edited, without_style):
    design = plain.design.but(**changes)
    assert plan_change(plain, design).effect is unedited
    assert plan_change(edit_by_hand(plain), design).effect is edited
    imported = plain.with_design(plain.design.but(style=NO_STYLE))
    if without_style is REFUSED:
        with pytest.raises(js.InputError, match="was imported"):
            plan_change(imported, design.but(style=NO_STYLE))
    else:
        assert plan_change(imported, design.but(style=NO_STYLE)).effect is without_style


def test_an_unedited_puzzle_updates_to_what_generate_makes(plain):
    design = plain.design.but(size=(240, 160), seed=5)
    assert np.array_equal(js.update(plain, design).cut.chains.curves, js.generate(design).cut.chains.curves)


@pytest.mark.parametrize(
    ("style", "shape", "size"),
    [("classic", "rectangle", (240, 160)), ("starfish", "heart", 240)],
)
def test_hand_edits_survive_a_resize_and_a_frame(style, shape, size):
    whimsies = (Whimsy(name="cat"),)
    made = js.generate(Design(style=style, outline=Outline(shape=shape), size=size, pieces=40, whimsies=whimsies))
    edited = edit_by_hand(made)
    design = edited.design

    larger = js.update(edited, design.but(size=np.multiply(size, 1.5).tolist()))
    assert larger.is_checked and not larger.faults
    assert np.allclose(pinned_curves(larger), 1.5 * pinned_curves(edited), atol=0.05)
    assert np.allclose(np.sort(larger.cut.areas), np.sort(1.5**2 * edited.cut.areas), rtol=0.005)

    framed = js.update(edited, design.but(outline=replace(design.outline, frame=12)))
    assert framed.cut.piece_count == edited.cut.piece_count and len(framed.cut.pieces) == len(edited.cut.pieces) + 1
    assert np.allclose(pinned_curves(framed), pinned_curves(edited) + 12, atol=0.1)

    bare = js.update(framed, framed.design.but(outline=design.outline))
    assert np.allclose(pinned_curves(bare), pinned_curves(edited), atol=0.05)


def test_pins_that_cannot_stay_are_mentioned(plain):
    pinned = checked(plain.design, pin_seams(plain.cut, np.flatnonzero(plain.cut.seams.inner)[:2]))
    result = js.update(pinned, plain.design.but(style="hex"))
    assert any(note.text.startswith("2 pinned seams could not stay") for note in result.notes)


def test_findings_hold_only_for_the_cut_and_material_that_were_checked(plain, tmp_path):
    assert plain.is_checked and plain.with_design(plain.design.but(machine=Machine(mirror=True))).is_checked
    assert not replace_field(plain, cut=edit_by_hand(plain).cut).is_checked
    wide_kerf = plain.design.but(material=Material(kerf=3.0))
    for unchecked in (plain.with_design(wide_kerf), Puzzle(wide_kerf, plain.cut)):
        with pytest.raises(js.FaultsRemain, match="unlocked"):
            js.export(unchecked, tmp_path / "a.svg")
    assert not list(tmp_path.iterdir())


def test_a_design_in_an_unknown_style_opens_checks_and_exports(plain, tmp_path):
    js.save(plain.with_design(plain.design.but(style="quilt", settings={"stitch": 3})), tmp_path / "a.jigsaw")
    opened = js.check(tmp_path / "a.jigsaw")
    assert not opened.faults and opened.design.settings == {"stitch": 3}
    assert js.export(opened, tmp_path / "a.svg").layout.cut_length > 1000
    with pytest.raises(js.InputError, match="quilt, which this release lacks"):
        js.update(opened, opened.design.but(seed=2))


def test_a_design_has_one_spelling():
    typed = Design(style="Star Fish", size=[200, 100], material=Material(kerf="0,1"))
    exact = Design(style="starfish", size=(200, 100), material=Material(kerf=0.1))
    assert normalise(typed) == normalise(exact) == normalise(normalise(typed))
    assert normalise(Design(settings={"Waviness": "50%"})).settings == {"waviness": 0.5}
