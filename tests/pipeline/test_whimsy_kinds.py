"""Names, divided figures, and figures that touch or stand on the edge."""

import numpy as np
import pytest
import shapely
from msgspec.structs import replace

from jigsawstudio import (
    Asset,
    Design,
    InputError,
    Line,
    Outline,
    Whimsy,
    edit,
    generate,
    update,
)
from jigsawstudio.model.packing import FIRST_WHIMSY_ZONE, find_whimsy_pieces
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.regions.whimsies.motifs import engravings_of, polygon_of


def make(*whimsies, style="classic", **changes):
    return generate(Design(style=style, size=(240.0, 160.0), pieces=70, whimsies=whimsies).but(**changes))


def weak_places(puzzle):
    return [note for note in puzzle.notes if "as drawn" in note.text]


def drawing(body):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="80mm" height="60mm" viewBox="0 0 80 60">{body}</svg>'
    return Asset("own.svg", svg.encode())


@pytest.mark.parametrize("text", ["Finn", "Zoë-Mia", "14.06.2027"])
def test_a_name_is_one_sound_upright_piece(qapp, text):
    puzzle = make(Whimsy(text=text), size=(300.0, 200.0), pieces=120)
    (name,) = puzzle.design.whimsies
    assert (name.angle, name.mirrored, puzzle.cut.is_whimsy.sum()) == (0, False, 1)
    assert not weak_places(puzzle)


def test_separate_letters_stand_in_reading_order(qapp):
    puzzle = make(Whimsy(text="Mia", letters=True, centred=True))
    from_left = sorted(puzzle.design.whimsies, key=lambda letter: letter.centre)
    assert [letter.name for letter in from_left] == ["M", "i", "a"] and puzzle.cut.is_whimsy.sum() == 3


@pytest.mark.parametrize("style", ["starfish", "victorian", "voronoi"])
def test_a_style_divides_a_figure(style):
    puzzle = make(Whimsy(name="heart", divide=style, pieces=8, centred=True))
    pieces, (heart,) = find_whimsy_pieces(puzzle.cut), puzzle.design.whimsies
    assert 6 <= pieces.sum() <= 9 and heart.centre == (120, 80)
    assert puzzle.cut.areas[pieces].sum() == pytest.approx(polygon_of(heart).area, rel=0.005)


@pytest.mark.parametrize(("name", "least"), [("butterfly", 5), ("turtle", 4), ("owl", 3)])
def test_inner_lines_divide_a_figure(name, least):
    puzzle = make(Whimsy(name=name, divide="lines", size=90))
    assert find_whimsy_pieces(puzzle.cut).sum() >= least and not weak_places(puzzle)


def test_a_drawn_line_elsewhere_leaves_a_figure_divided():
    butterfly = Whimsy(name="butterfly", divide="lines", size=90, centre=(120, 100))
    puzzle = make(butterfly, lines=(Line(((-5, 20), (80, 20), (160, 25), (245, 20))),))
    assert find_whimsy_pieces(puzzle.cut).sum() == find_whimsy_pieces(make(butterfly).cut).sum() > 1


def test_a_users_file_keeps_its_size_and_is_divided_along_lines_that_cross():
    lines = '<path fill="none" stroke="white" stroke-width="0.1" d="M40 4V56M4 30H76"/>'
    puzzle = make(Whimsy(file=drawing(f'<ellipse cx="40" cy="30" rx="40" ry="30"/>{lines}'), divide="lines"))
    assert puzzle.design.whimsies[0].size == pytest.approx(80, abs=0.05)
    assert puzzle.cut.areas[find_whimsy_pieces(puzzle.cut)] == pytest.approx([300 * np.pi] * 4, rel=0.05)


def test_a_figure_with_no_inner_lines_is_refused():
    with pytest.raises(InputError, match="divide it by a style"):
        make(Whimsy(name="heart", divide="lines"))


@pytest.mark.parametrize("names", [("cat", "rabbit", "swan"), ("heart", "star", "dog", "bird")])
def test_edge_figures_shape_the_outline_and_are_held(names):
    puzzle = make(*(Whimsy(name=name, on_edge=True) for name in names))
    cut = puzzle.cut
    assert all(cut.seams.on_boundary[cut.seams_of([piece])].any() for piece in np.flatnonzero(cut.is_whimsy))
    assert cut.size == pytest.approx((240, 160), abs=0.05) and cut.areas.sum() < 240 * 160 - 100
    assert not weak_places(puzzle)


def test_figures_that_touch_share_a_seam_and_stay_off_the_edge():
    pairs = Whimsy(name="cat"), Whimsy(name="heart", touches=True)
    cut = make(*pairs, Whimsy(name="dancer"), Whimsy(name="dancer", touches=True), style="voronoi").cut
    assert cut.on_sides(cut.is_whimsy, False).all(axis=1).sum() >= 2
    assert not cut.seams.on_boundary[cut.seams_of(np.flatnonzero(cut.is_whimsy))].any()


def test_a_figure_shrinks_to_fit_a_narrow_outline():
    bar = drawing('<path d="M0 0H80V8H8V60H0Z"/>')
    puzzle = make(Whimsy(name="star"), outline=Outline(file=bar), size=(300.0, 225.0), pieces=8)
    assert shapely.minimum_bounding_radius(polygon_of(puzzle.design.whimsies[0])) < 17


@pytest.mark.parametrize(("millimetres", "is_kept"), [(60, True), (600, False)])
def test_a_file_keeps_its_true_size_if_that_fits(millimetres, is_kept):
    page = f'width="{millimetres}mm" height="{millimetres}mm" viewBox="0 0 10 10"'
    file = Asset(
        "disc.svg", f'<svg xmlns="http://www.w3.org/2000/svg" {page}><circle cx="5" cy="5" r="5"/></svg>'.encode()
    )
    puzzle = generate(Design(size=(200.0, 150.0), pieces=30, whimsies=(Whimsy(file=file),)))
    assert (puzzle.design.whimsies[0].size == pytest.approx(millimetres)) == is_kept
    assert any("made smaller" in note.text for note in puzzle.notes) != is_kept


def test_a_name_follows_its_font():
    before = make(Whimsy(text="Ada")).design
    after = generate(before.but(whimsies=(replace(before.whimsies[0], font="DejaVu Serif"),))).design
    assert polygon_of(after.whimsies[0]).symmetric_difference(polygon_of(before.whimsies[0])).area > 10


def test_no_tail_of_a_letter_is_buried_in_the_plinth():
    """What the plinth hides of a letter is engraved on it."""
    name = make(Whimsy(text="Peggy", size=120)).design.whimsies[0]
    _, top, _, bottom = polygon_of(name).bounds
    assert bottom - engravings_of(name).flatten(0.05).points[:, 1].max() > 0.1 * (bottom - top)


def test_a_puzzle_that_wraps_takes_no_figure_or_hole_on_its_edge():
    with pytest.raises(InputError, match="no edge for a whimsy"):
        make(Whimsy(name="cat", on_edge=True), outline=Outline(edge="wrap"))
    corners = [(-10, 60), (20, 60), (20, 90), (-10, 90)]
    loop = tuple(corner for corner in [*corners, corners[0]] for _ in range(3))[1:-1]
    with pytest.raises(InputError, match="hole crosses the side"):
        make(lines=(Line(loop, role="hole"),), outline=Outline(edge="wrap"))


def test_a_frame_keeps_its_width_round_a_figure_on_the_edge():
    puzzle = make(Whimsy(name="cat", on_edge=True), size=(300, 300), outline=Outline(shape="star", frame=6))
    cut = puzzle.cut
    (frame,), (figure,) = cut.polygons(np.flatnonzero(cut.is_frame)), cut.polygons(np.flatnonzero(cut.is_whimsy))
    assert frame.exterior.distance(figure) == pytest.approx(6, abs=0.3)
    assert cut.size == pytest.approx(make(size=(300, 300), outline=puzzle.design.outline).cut.size, abs=0.05)


def test_a_pin_that_ends_on_an_edge_figure_keeps_its_shape_when_a_frame_is_added():
    puzzle = make(Whimsy(name="cat", on_edge=True))
    cut = puzzle.cut
    on_figure = np.isin(cut.ends, cut.ends[cut.seams.kinds == SeamKind.WHIMSY]).any(axis=1)
    seam = np.flatnonzero(cut.seams.inner & on_figure)[0]
    pinned = edit.pin_pieces(puzzle, *(cut.sides[seam] + 1).tolist())
    framed = update(pinned, pinned.design.but(outline=Outline(frame=10)))
    before, after = (each.chains.take(each.seams.inner & each.seams.pinned) for each in (pinned.cut, framed.cut))
    assert after.lengths.sum() == pytest.approx(before.lengths.sum(), abs=0.1)
    assert after.nearest(before.curves[:, 0] + 10)[2].max() < 0.05


@pytest.mark.parametrize("centre", [(165, 100), (292, 100)], ids=["at a figure", "at the edge"])
def test_a_figure_that_gives_way_is_engraved_only_on_its_own_piece(centre):
    heart = Whimsy(name="heart", centre=(140, 100), size=50)
    butterfly = Whimsy(name="butterfly", centre=centre, size=60, touches=True)
    puzzle = generate(Design(size=(300, 200), pieces=40, whimsies=(heart, butterfly)), force=True)
    cut = puzzle.cut
    own = shapely.union_all(cut.polygons(np.flatnonzero(cut.piece_zones == FIRST_WHIMSY_ZONE + 1)))
    of_heart, whole = (engravings_of(whimsy) for whimsy in puzzle.design.whimsies)
    lines = cut.engravings.flatten(0.01).linestrings()[len(of_heart) :]
    assert shapely.covers(own.buffer(0.2), lines).all()
    on_piece = shapely.intersection(whole.flatten(0.01).linestrings(), own)
    assert shapely.length(lines).sum() == pytest.approx(shapely.length(on_piece).sum(), rel=0.02)
    assert shapely.length(lines).sum() < 0.95 * whole.lengths.sum()
