"""Pinned seams are fixed seams of the Plan: the rest of the puzzle is made around them."""

import numpy as np
import pytest
import shapely

import jigsawstudio as js
from jigsawstudio import Design, Outline, Whimsy
from jigsawstudio.editing.pins import pin_seams
from jigsawstudio.pipeline.checking import checked
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.regions.whimsies.motifs import polygon_of

STYLES = ["classic", "voronoi", "starfish"]


def make(style="classic", **changes):
    return generate(Design(style=style, size=(300, 200), pieces=70, **changes))


def pin(puzzle, which):
    seams = np.flatnonzero(puzzle.cut.seams.inner)[which]
    return checked(puzzle.design, pin_seams(puzzle.cut, seams), puzzle.resolved)


def lines(cut, which):
    return shapely.multilinestrings(cut.chains.take(which).flatten(0.005).linestrings())


def lost_pins(before, after):
    return lines(before.cut, before.cut.seams.pinned) - lines(after.cut, after.cut.seams.pinned).buffer(0.05)


def test_a_setting_still_acts_with_a_seam_pinned():
    pinned = pin(make(settings={"jitter": 0.1}), [60])
    wavy = js.update(pinned, pinned.design.but(settings={"jitter": 0.1, "waviness": 1.0}))
    moves = shapely.distance(shapely.multipoints(pinned.cut.junctions), shapely.points(wavy.cut.junctions))
    assert np.median(moves) > 2
    assert wavy.faults == () and lost_pins(pinned, wavy).is_empty


@pytest.mark.parametrize("style", [*STYLES, "hex", "rings", "maze", "fractal", "victorian"])
@pytest.mark.parametrize("step", [23, 3])
def test_scattered_pins_stay_through_a_new_seed(style, step):
    pinned = pin(make(style), slice(None, None, step))
    again = js.update(pinned, pinned.design.but(seed=7))
    assert again.faults == ()
    assert lost_pins(pinned, again).is_empty
    assert lines(again.cut, again.cut.seams.pinned).length == pytest.approx(
        lines(pinned.cut, pinned.cut.seams.pinned).length, rel=1e-3
    )
    assert again.cut.piece_count == pytest.approx(70, rel=0.15)


def test_only_the_pins_of_a_kept_cut_are_used_so_its_outline_may_differ():
    pinned = pin(make(), [40, 60])
    rounded = generate(pinned.design.but(outline=Outline(corner_radius=30), seed=3), keep=pinned.cut)
    assert lost_pins(pinned, rounded).is_empty
    assert rounded.cut.areas.sum() == pytest.approx(60_000 - (4 - np.pi) * 30**2, rel=1e-4)


@pytest.mark.parametrize("style", STYLES)
def test_a_whimsy_among_pins_takes_only_what_it_covers(style):
    pinned = pin(make(style), slice(None))
    result = js.update(pinned, pinned.design.but(whimsies=(Whimsy(name="fish"),)))
    cut, fish = result.cut, polygon_of(result.design.whimsies[0])
    assert result.faults == ()
    assert [note.code for note in result.notes].count("covered pins") == 1
    remnants = shapely.get_parts(shapely.difference(pinned.cut.polygons(tolerance=0.005), fish.buffer(2.5)))
    slivers = shapely.union_all(remnants[shapely.area(remnants) < 0.23 * cut.usual_area])
    assert (lost_pins(pinned, result) - fish.union(slivers).buffer(2.6)).length == 0
    neighbours = cut.pieces_of(cut.seams_of(np.flatnonzero(cut.is_whimsy)))
    neighbours = neighbours[cut.is_plain[neighbours]]
    assert len(neighbours) >= 5 and cut.areas[neighbours].max() < 2 * cut.usual_area


def test_a_whimsy_dropped_on_one_pinned_seam_leaves_the_rest_of_it():
    pinned = pin(make(), [60])
    start, end = pinned.cut.chains.ends[pinned.cut.seams.pinned][0]
    centre = start - 0.45 * (end - start)
    whimsy = Whimsy(name="fish", centre=tuple(centre.tolist()), size=44, angle=0)
    result = js.update(pinned, pinned.design.but(whimsies=(whimsy,)))
    lost = lost_pins(pinned, result)
    assert result.faults == () and result.cut.seams.pinned.any()
    assert not lost.is_empty and polygon_of(result.design.whimsies[0]).buffer(2.6).contains(lost)
    assert any(note.code == "covered pins" and note.measure == 1 for note in result.notes)


def test_a_new_whimsy_prefers_unpinned_room():
    puzzle = make()
    pinned = pin(puzzle, puzzle.cut.chains.boxes[puzzle.cut.seams.inner, 2] < 200)
    result = js.update(pinned, pinned.design.but(whimsies=(Whimsy(name="cat"),)))
    assert lost_pins(pinned, result).is_empty
    assert all(note.code != "covered pins" for note in result.notes)
