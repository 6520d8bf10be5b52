from pathlib import Path

import pytest
import shapely

import jigsawstudio as js
from jigsawstudio.regions.whimsies.motifs import polygon_of
from jigsawstudio.storage.archive import load_puzzle

FORMAT_1 = Path(__file__).parent / "format-1/whimsies.jigsaw"
"""An owl, a mirrored and turned frog and an acorn as they were first drawn, and a file with a loose part."""


def assert_same_figures(puzzle, other):
    before, after = (each.cut.polygons(each.cut.is_whimsy.nonzero()[0], 0.002) for each in (puzzle, other))
    assert len(before) == len(after) > 0
    assert shapely.hausdorff_distance(before[:, None], after).min(axis=1).max() < 0.01
    assert other.cut.engravings.lengths.sum() == pytest.approx(puzzle.cut.engravings.lengths.sum(), abs=0.01)


def test_format_1_keeps_figures_that_have_been_redrawn_under_a_new_seed(tmp_path):
    old = load_puzzle(FORMAT_1)
    owl = old.design.whimsies[0]
    todays_owl = js.Whimsy(name="owl", centre=owl.centre, size=owl.size, angle=owl.angle)
    assert polygon_of(owl).hausdorff_distance(polygon_of(todays_owl)) > 2
    js.save(old, tmp_path / "again.jigsaw")
    for opened in (old, js.load(tmp_path / "again.jigsaw")):
        assert_same_figures(old, js.update(opened, opened.design.but(seed=7)))


def test_a_new_design_needs_no_library_or_font(qapp, tmp_path, monkeypatch):
    whimsies = tuple(js.Whimsy(name=name) for name in ("dancer", "mdi-dolphin", "♞", "fox"))
    puzzle = js.generate(js.Design(size=(240, 160), pieces=40, whimsies=whimsies))
    js.save(puzzle, tmp_path / "new.jigsaw")
    monkeypatch.setattr("jigsawstudio.regions.whimsies.motifs.entry_named", None)
    opened = js.load(tmp_path / "new.jigsaw")
    assert opened.design == puzzle.design
    assert_same_figures(puzzle, js.generate(opened.design.but(seed=7)))
