"""Sprinkles and mosaics of figures."""

from itertools import combinations

import numpy as np
import pytest
import shapely

from jigsawstudio import Design, Guides, Outline, Packing, Stroke, Whimsy, generate, list_figures, update
from jigsawstudio.cli import main
from jigsawstudio.model.packing import measure_cover
from jigsawstudio.pipeline.capacity import TooManyPieces
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.regions.whimsies.motifs import drawn_motif_of, library_names, polygon_of
from jigsawstudio.regions.whimsies.placement import TooManyWhimsies

SMALL = Design(size=(200.0, 140.0), pieces=60)


def pack(design=SMALL, **wishes):
    return ResolvedDesign(design.but(packing=Packing(**wishes))).design.whimsies


def solidity(polygons):
    return np.mean(shapely.area(polygons) / shapely.area(shapely.convex_hull(polygons)))


@pytest.mark.parametrize(("style", "seed"), [("victorian", 1), ("starfish", 3), ("voronoi", 4)])
def test_sixty_lively_figures_cover_half_with_strong_even_pieces_between(style, seed):
    puzzle = generate(Design(style=style, seed=seed, size=(360.0, 250.0), pieces=200, packing=Packing(60, cover=0.5)))
    cut, whimsies = puzzle.cut, puzzle.design.whimsies
    assert measure_cover(cut) >= 0.5 and len({whimsy.name for whimsy in whimsies}) == 60 and cut.piece_count == 200
    library = [drawn_motif_of(Whimsy(name=name)).polygon for name in library_names()]
    assert solidity(list(map(polygon_of, whimsies))) <= solidity(library)
    assert not [note for note in puzzle.notes if "as drawn" in note.text]
    between = cut.areas[cut.is_plain]
    assert between.max() < 3.5 * between.mean()


def test_figures_nest_into_a_heart():
    whimsies = pack(Design(outline=Outline(shape="heart"), size=300.0, pieces=120), count=24, cover=0.45)
    figures = list(map(polygon_of, whimsies))
    assert min(one.distance(other) for one, other in combinations(figures, 2)) > 2.9
    assert any(whimsy.mirrored for whimsy in whimsies) and np.ptp([whimsy.angle for whimsy in whimsies]) > 180


def test_none_repeats_while_others_are_unused():
    cats = len(list_figures("cats"))
    whimsies = pack(Design(size=(500.0, 400.0), pieces=400), count=12, theme="cats")
    assert len({whimsy.name for whimsy in whimsies}) == min(12, cats)


def test_upright_figures_only_lean():
    assert max(abs(whimsy.angle) for whimsy in pack(count=14, cover=0.4, upright=True)) <= 20.1


def test_they_keep_off_what_is_kept_whole():
    design = SMALL.but(guides=Guides(keep_whole=(Stroke(points=((100, 70),), radius=25),)))
    assert min(polygon_of(w).distance(shapely.Point(100, 70)) for w in pack(design, count=12, cover=0.35)) > 25


def test_more_are_packed_round_a_locked_figure_and_off_the_pins():
    puzzle = generate(SMALL.but(style="victorian", whimsies=(Whimsy(name="cat", centre=(60, 70), locked=True),)))
    cut = puzzle.cut
    inner = np.flatnonzero(cut.seams.inner)
    pin = inner[cut.chains.take(inner).nearest(np.array([[150.0, 70.0]]))[0]]
    line = cut.chains.take(pin).flatten(0.05).linestrings()[0]
    pinned = puzzle.with_cut(cut.with_seams(cut.seams.set_fields(pin, pinned=True)))
    packed = update(pinned, puzzle.design.but(packing=Packing(count=10, cover=0.35)))
    assert packed.design.whimsies[0] == puzzle.design.whimsies[0] and len(packed.design.whimsies) == 11
    assert not any(polygon_of(whimsy).intersects(line) for whimsy in packed.design.whimsies[1:])
    assert packed.cut.seams.pinned.any() and not packed.faults


def test_too_many_are_refused_with_a_count_that_fits():
    with pytest.raises(TooManyWhimsies, match="fit at this size") as refusal:
        pack(count=300)
    assert refusal.value.most > 15 and len(pack(count=refusal.value.most)) == refusal.value.most


def test_the_cover_gives_way_a_little_to_the_piece_count():
    design = Design(style="starfish", size=(160, 120), pieces=80, packing=Packing(count=6, cover=0.4))
    puzzle = generate(design)
    assert puzzle.cut.piece_count == 80 and 0.32 <= measure_cover(puzzle.cut) < 0.39
    assert [note.text for note in puzzle.notes if "lowered from 40%" in note.text]
    with pytest.raises(TooManyPieces):
        generate(design.but(pieces=110))


def test_the_command_line_lowers_the_cover_too(tmp_path, capsys):
    line = "generate --style starfish --size 160x120 --pieces 80 --seed 1 --whimsies 6 --whimsy-cover 40% -o"
    with pytest.raises(SystemExit) as stopped:
        main([*line.split(), str(tmp_path / "a.svg")])
    assert stopped.value.code == 0 and "lowered from 40%" in "".join(capsys.readouterr())


def test_a_refusal_names_both_counts_if_fewer_pieces_leave_less_room_for_figures():
    design = Design(style="fractal", size=(146, 146), pieces=344, seed=0, outline=Outline(edge="wavy"))
    with pytest.raises(TooManyPieces, match="whimsies is also lowered to") as refusal:
        generate(design.but(packing=Packing(count=26)))
    figures = int(str(refusal.value).split()[-1])
    puzzle = generate(design.but(pieces=refusal.value.most, packing=Packing(count=figures)))
    assert len(puzzle.design.whimsies) == figures > 15


@pytest.mark.parametrize("name", ["umbrella", "couple", "skier"])
@pytest.mark.parametrize("size", [28, 34])
def test_a_figure_is_thickened_where_it_would_snap(name, size):
    puzzle = generate(Design(size=(100.0, 100.0), pieces=16, whimsies=(Whimsy(name=name, size=size, centred=True),)))
    assert not [note for note in puzzle.notes if "as drawn" in note.text]
