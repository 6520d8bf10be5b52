import pytest

import jigsawstudio as js


def test_lists_serve_as_tuples():
    whimsies = [js.Whimsy(name="cat", centre=[150, 100])]
    puzzle = js.generate(js.Design(size=[300, 200], grid=[8, 6], whimsies=whimsies))
    assert puzzle.design.grid == (8, 6)
    assert puzzle.design.whimsies[0].centre == (150, 100)


def test_a_choice_means_the_same_however_it_is_spelled(tmp_path):
    puzzle = js.generate(js.Design(grid=(3, 2)))
    done = js.export(puzzle, tmp_path / "a.jigsaw", machine=js.Machine(layout="Spaced"))
    assert done.layout.sheets[0].spaced
    assert js.load(tmp_path / "a.jigsaw").design.machine.layout == "spaced"


@pytest.mark.parametrize("material", [js.Material(kerf=-1), js.Material(min_neck=0)])
def test_check_refuses_a_material_that_is_out_of_range(material):
    with pytest.raises(js.InputError, match="must be from"):
        js.check(js.generate(js.Design(grid=(3, 2))), material)
