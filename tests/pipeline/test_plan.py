"""Zones and fixed seams of every kind, filled by the one routine."""

import numpy as np
import pytest
import shapely
from steering_aids import scene, steered

import jigsawstudio as js
from jigsawstudio import Design, Outline, Whimsy
from jigsawstudio.geometry import bezier
from jigsawstudio.model.packing import FIRST_WHIMSY_ZONE
from jigsawstudio.pictures.segmentation import superpixels
from jigsawstudio.pipeline import resolving
from jigsawstudio.pipeline.checking import complete_plan
from jigsawstudio.pipeline.plan.planning import plan_puzzle
from jigsawstudio.pipeline.plan.zones import Inlay, Role
from jigsawstudio.pipeline.resolving import ResolvedDesign


def disc(x, y, radius):
    return bezier.arc((x, y), radius, 0, 2 * np.pi)


def test_whimsies_may_touch_the_outline_and_each_other_and_have_several_pieces():
    contours = [disc(150, 12, 25), disc(70, 110, 24), disc(105, 115, 24)]
    figures = [Inlay(1000 + i, contour, Role.ONE_PIECE, is_whimsy=True) for i, contour in enumerate(contours)]
    figures.append(Inlay(1003, disc(220, 120, 40), Role.PIECES, is_whimsy=True, piece_size=35))
    resolved = ResolvedDesign(Design(size=(300, 200), pieces=70))
    cut = complete_plan(resolved, plan_puzzle(resolved, inlays=figures)).cut
    shapes = [figure.polygon for figure in figures]
    expected = [shapes[0] & shapely.box(0, 0, 300, 200), shapes[1], shapes[2] - shapes[1], shapes[3]]
    assert [cut.areas[cut.piece_zones == figure.id].sum() for figure in figures] == pytest.approx(
        shapely.area(expected), rel=2e-3
    )
    assert [(cut.piece_zones == figure.id).sum() for figure in figures] == [1, 1, 1, 4]
    assert shapely.is_valid(cut.polygons()).all() and cut.areas.sum() == pytest.approx(60_000)


def test_a_whimsy_is_found_by_its_zone_after_others_have_gone():
    whimsies = tuple(Whimsy(name=name) for name in ("cat", "fish", "anchor"))
    puzzle = js.generate(Design(size=(300, 200), pieces=70, whimsies=whimsies))
    fewer = js.update(puzzle, puzzle.design.but(whimsies=puzzle.design.whimsies[1:]))
    for index in (0, 1):
        before = puzzle.cut.areas[puzzle.cut.piece_zones == FIRST_WHIMSY_ZONE + index + 1]
        assert fewer.cut.areas[fewer.cut.piece_zones == FIRST_WHIMSY_ZONE + index] == pytest.approx(before)
    assert fewer.cut.is_whimsy.sum() == 2


def test_a_new_seed_or_setting_neither_reads_the_outline_nor_segments_the_picture(monkeypatch):
    design = steered(scene("hills"), "voronoi", 0.6, 300.0, 40).but(outline=Outline(shape="heart"))
    puzzle = js.generate(design)
    for module, name in ((resolving, "build_border"), (superpixels, "segment_picture")):
        monkeypatch.setattr(module, name, lambda *_, name=name: pytest.fail(f"{name} ran again"))
    for changes in ({"seed": 2}, {"settings": {"tab": "heart"}}, {"style": "hex"}, {"whimsies": (Whimsy(name="cat"),)}):
        changed = js.update(puzzle, puzzle.design.but(**changes))
        assert changed.cut.length != puzzle.cut.length
        puzzle = changed


def test_a_whimsy_can_be_moved_in_a_cut_that_was_saved_without_zones():
    puzzle = js.generate(Design(size=(300, 200), pieces=70, whimsies=(Whimsy(name="cat", centre=(70, 70)),)))
    old = puzzle.with_cut(puzzle.cut.with_piece_fields(slice(None), zone=0))
    cut = js.update(old, old.design.but(whimsies=(Whimsy(name="cat", centre=(220, 120)),))).cut
    assert cut.centroids[cut.is_whimsy, 0] == pytest.approx([220], abs=10)
