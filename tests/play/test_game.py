import numpy as np
import pytest
import shapely

from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.play.game import BOARD, Game, Options, rotate_points
from jigsawstudio.play.saving import Position, forget_game, has_saved_game, load_game, save_game
from jigsawstudio.play.scatter import scatter
from jigsawstudio.regions.whimsies.motifs import library_names


@pytest.fixture(scope="module")
def puzzle():
    return generate(Design(size=(160, 120), grid=(4, 3)))


def put(game, piece, offset):
    game.move(piece, np.subtract(offset, game.offsets[piece]))
    return game.drop(piece)


def spot_on(game, piece):
    home = shapely.get_coordinates(game.cut.polygons([piece])[0].point_on_surface())[0]
    return rotate_points(home, game.turns[piece]) + game.offsets[piece]


def neighbours(cut):
    return cut.sides[cut.between_pieces][0]


def overlapping(boxes):
    shapes = shapely.box(*np.reshape(boxes, (-1, 4)).T)
    first, second = shapely.STRtree(shapes).query(shapes, "intersects")
    return (first != second).any()


@pytest.mark.parametrize("deal", range(20))
def test_boxes_of_any_size_are_scattered_clear_of_each_other_and_the_board(deal):
    random = np.random.default_rng(deal)
    sizes = 20 * np.exp(random.normal(0, 0.6, (random.integers(1, 400), 2)))
    board = np.array([(0, 0), random.uniform(10, 600, 2)])
    centres = scatter(sizes, board, deal, random.random(len(sizes)) < 0.2)
    assert not overlapping([board, *np.stack([centres - sizes / 2, centres + sizes / 2], axis=1)])


def test_each_deal_of_the_same_cut_is_different_and_nothing_overlaps(puzzle):
    one, other = (Game.dealt(puzzle.cut, Options(rotation=True)) for _ in range(2))
    assert not np.allclose(one.offsets, other.offsets)
    assert not overlapping([np.reshape(puzzle.cut.bounds, (2, 2)), *one.boxes()])


def test_a_piece_snaps_to_a_right_neighbour_and_then_they_move_as_one(puzzle):
    game, (a, b) = Game.dealt(puzzle.cut, Options(), 1), neighbours(puzzle.cut)
    put(game, a, (900, 900))
    assert not put(game, b, (915, 900))
    assert put(game, b, (903, 898))
    game.move(a, (10, 20))
    assert game.offsets[[a, b]].tolist() == [[910, 920], [910, 920]]
    assert game.joined.sum() == 2


def test_pieces_that_do_not_touch_do_not_snap(puzzle):
    game = Game.dealt(puzzle.cut, Options(), 1)
    a, b = puzzle.cut.piece_at(5, 5), puzzle.cut.piece_at(155, 115)
    put(game, a, (900, 900))
    assert not put(game, b, (900, 900))


def test_one_drop_joins_every_neighbour_in_reach(puzzle):
    game = Game.dealt(puzzle.cut, Options(), 1)
    left, middle, right = (puzzle.cut.piece_at(x, 5) for x in (20, 60, 100))
    put(game, left, (900, 900))
    put(game, right, (902, 900))
    put(game, middle, (901, 900))
    assert sorted(game.group_of(left)) == sorted([left, middle, right])


def test_a_piece_on_the_board_stays_there(puzzle):
    game = Game.dealt(puzzle.cut, Options(rotation=True), 1)
    game.turn(0, (0, 0), -game.turns[0])
    assert put(game, 0, (2, 2))
    game.move(0, (50, 50))
    game.turn(0, (5, 5))
    assert (game.groups[0], game.turns[0], game.offsets[0].tolist()) == (BOARD, 0, [0, 0])
    assert game.piece_at(spot_on(game, 0)) == NOTHING


def test_a_piece_turns_about_the_pointer_and_fits_only_the_right_way_up(puzzle):
    game, (a, b) = Game.dealt(puzzle.cut, Options(rotation=True), 2), neighbours(puzzle.cut)
    assert len(set(game.turns)) > 1
    pivot = spot_on(game, b)
    game.turn(b, pivot, game.turns[a] - game.turns[b] + 1)
    assert spot_on(game, b) == pytest.approx(pivot)
    assert not put(game, b, game.offsets[a])
    game.turn(b, pivot, -1)
    assert put(game, b, game.offsets[a])


def test_the_lifted_piece_is_the_one_on_top(puzzle):
    game = Game.dealt(puzzle.cut, Options(rotation=True), 3)
    spot = spot_on(game, 0)
    game.move(7, spot - spot_on(game, 7))
    for piece in (0, 7, 0):
        game.lift(piece)
        assert game.piece_at(spot) == piece


def test_inner_pieces_come_out_when_the_border_is_closed(puzzle):
    game = Game.dealt(puzzle.cut, Options(edges_first=True), 1)
    edge = np.flatnonzero(game.shown)
    assert len(edge) == 10
    assert game.piece_at(spot_on(game, np.flatnonzero(~game.shown)[0])) == NOTHING
    for piece in edge:
        assert not game.shown.all()
        put(game, piece, (900, 900))
    assert game.shown.all()


def test_a_puzzle_finished_beside_the_board_is_solved(puzzle):
    game = Game.dealt(puzzle.cut, Options(), 1)
    for piece in range(12):
        assert not game.solved
        put(game, piece, (900, 900))
    assert game.solved and game.done == 1 and not game.offsets.any()


@pytest.mark.parametrize(
    "design",
    [
        Design(pieces=1),
        Design(style="starfish", pieces=20, outline=Outline(shape="heart", frame=15)),
        Design(style="voronoi", pieces=30, size=400, outline=Outline(shape="text")),
        Design(pieces=24, whimsies=(Whimsy(name=library_names()[0]),)),
    ],
    ids=["one piece", "tray", "several parts", "whimsy"],
)
def test_any_design_is_solved_by_putting_every_piece_in_its_place(design, qapp):
    game = Game.dealt(generate(design).cut, Options(), 1)
    loose = np.flatnonzero(game.groups != BOARD)
    assert len(loose) == game.cut.piece_count
    for piece in loose:
        assert not game.solved
        assert put(game, piece, (1, 1))
    assert game.solved


def test_tidying_spreads_a_heap_and_leaves_groups_alone(puzzle):
    game, (a, b) = Game.dealt(puzzle.cut, Options(), 1), neighbours(puzzle.cut)
    for piece in range(12):
        game.move(piece, np.subtract((300, 50), spot_on(game, piece)))
    put(game, a, (200, 0))
    put(game, b, (200, 0))
    game.tidy()
    assert game.offsets[a].tolist() == [200, 0]
    assert not overlapping(np.delete(game.boxes(), b, axis=0))


def test_a_saved_game_comes_back_as_it_was(puzzle):
    game, (a, b) = Game.dealt(puzzle.cut, Options(rotation=True, ghost=True)), neighbours(puzzle.cut)
    save_game(Position.of(game), puzzle)
    game.turn(b, (0, 0), game.turns[a] - game.turns[b])
    put(game, b, game.offsets[a])
    game.seconds = 61.5
    save_game(Position.of(game))
    assert Position.of(load_game()[1]) == Position.of(game)
    forget_game()
    assert not has_saved_game()


def test_a_damaged_game_or_one_of_another_puzzle_is_refused(puzzle, user_folder):
    other = generate(puzzle.design.but(seed=2))
    save_game(Position.of(Game.dealt(other.cut, Options())), puzzle)
    with pytest.raises(InputError, match="damaged"):
        load_game()
    (user_folder / "game.json").write_text('{"cut_digest": "')
    with pytest.raises(InputError, match="damaged"):
        load_game()
