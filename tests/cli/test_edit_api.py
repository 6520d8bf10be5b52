import numpy as np
import pytest
import shapely

import jigsawstudio as js


@pytest.fixture(scope="module")
def puzzle():
    return js.generate(js.Design(size=(160, 120), grid=(4, 3)))


def shape(puzzle, number):
    return puzzle.cut.polygons([number - 1])[0]


def test_pieces_are_numbered_as_export_numbers_them(puzzle, tmp_path):
    assert [js.edit.find_piece(puzzle, at) for at in ((20, 20), (140, 100), (-5, 0))] == [1, 12, None]
    assert js.edit.find_neighbours(puzzle, 6) == [2, 5, 7, 10]
    alone = js.export(puzzle, tmp_path / "a.svg", piece=6).layout.cut_length
    assert alone == pytest.approx(shape(puzzle, 6).length, rel=0.02)


def test_merging_and_splitting_change_the_count(puzzle):
    merged = js.edit.merge_pieces(puzzle, 1, 2)
    assert merged.is_checked and merged.cut.piece_count == 11
    assert js.edit.split_pieces(puzzle, [(-1, 22), (22, -1)]).cut.piece_count == 13


def test_a_tab_is_named_by_its_two_pieces(puzzle):
    gained = shape(js.edit.flip_tab(puzzle, 6, 7), 6).area - shape(puzzle, 6).area
    assert abs(gained) > 50
    for changed in (js.edit.resize_tab(puzzle, 6, 7, 0.8), js.edit.reroll_tab(puzzle, 6, 7)):
        assert not shape(changed, 6).equals(shape(puzzle, 6)) and shape(changed, 5).equals(shape(puzzle, 5))


@pytest.mark.parametrize(("piece", "other", "downward"), [(6, 7, 1), (7, 6, -1)])
def test_a_tab_slides_clockwise_round_the_first_piece(puzzle, piece, other, downward):
    def tab_height(puzzle):
        (seam,) = np.flatnonzero(np.isin(puzzle.cut.sides, (5, 6)).all(axis=1))
        points = shapely.get_coordinates(puzzle.cut.chains.take([seam]).flatten(0.01).linestrings())
        return points[np.abs(points[:, 0] - 80).argmax(), 1]

    moved = tab_height(js.edit.slide_tab(puzzle, piece, other, 3)) - tab_height(puzzle)
    assert moved == pytest.approx(3 * downward, abs=1)


def test_an_edit_that_frees_a_piece_is_not_written(puzzle, tmp_path):
    loose = js.edit.swap_tab(js.edit.swap_tab(puzzle, 1, 2, ""), 1, 5, "")
    assert [js.edit.find_piece(loose, fault) for fault in loose.faults] == [1]
    with pytest.raises(js.FaultsRemain):
        js.export(loose, tmp_path / "a.svg")


def test_pinned_and_dragged_seams_outlast_a_new_seed(puzzle):
    edited = js.edit.move_junction(js.edit.pull_seam(puzzle, (40, 5), (1, 0)), (120, 80), (1.5, 1))
    edited = js.edit.pin_pieces(edited, 1, 12)
    for again in (js.update(edited, edited.design.but(seed=9)), js.edit.redo_pieces(edited, *range(1, 13), seed=9)):
        for point in ((20, 20), (140, 100)):
            before, after = (shape(each, js.edit.find_piece(each, point)) for each in (edited, again))
            assert before.symmetric_difference(after).area < 0.1
        assert shape(again, js.edit.find_piece(again, (60, 60))).symmetric_difference(shape(edited, 6)).area > 1


@pytest.mark.parametrize(("numbers", "cause"), [((0, 1), "numbered from 1 to 12"), ((1, 12), "no seam")])
def test_wrong_numbers_are_refused(puzzle, numbers, cause):
    with pytest.raises(js.InputError, match=cause):
        js.edit.merge_pieces(puzzle, *numbers)


def test_measures_come_in_the_order_of_the_numbers(puzzle):
    loose = js.edit.swap_tab(js.edit.swap_tab(puzzle, 1, 2, ""), 1, 5, "")
    measures = js.measure(loose)
    assert measures.area == pytest.approx(shapely.area(loose.cut.polygons()), rel=0.001)
    assert np.flatnonzero(measures.grip < loose.design.material.kerf).tolist() == [0]
