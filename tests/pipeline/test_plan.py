"""Zones and fixed seams of every kind, filled by the one routine."""

import numpy as np
import pytest
import shapely
from steering_aids import scene, steered

import jigsawstudio as js
from jigsawstudio import Design, Outline, Whimsy
from jigsawstudio.geometry import bezier
from jigsawstudio.pictures.segmentation import superpixels
from jigsawstudio.pipeline import resolving
from jigsawstudio.pipeline.checking import complete_plan
from jigsawstudio.pipeline.plan.planning import plan_puzzle
from jigsawstudio.pipeline.plan.zones import FIRST_WHIMSY_ZONE, DrawnLine, Inlay, Role
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.styles.registry import STYLES

WAVE = np.array([[(60, 60), (120, 20), (170, 170), (240, 130)]], float)


def disc(x, y, radius):
    return bezier.arc((x, y), radius, 0, 2 * np.pi)


def make(style="classic", **parts):
    resolved = ResolvedDesign(Design(style=style, size=(300, 200), pieces=70))
    puzzle = complete_plan(resolved, plan_puzzle(resolved, **parts))
    assert puzzle.faults == ()
    return puzzle.cut


def share_on_seams(chain, cut):
    seams = shapely.multilinestrings(cut.chains.flatten(0.005).linestrings())
    line = shapely.LineString(bezier.flatten(chain, 0.005))
    return line.intersection(seams.buffer(0.03)).length / line.length


@pytest.mark.parametrize("style", ["classic", "voronoi", "starfish"])
def test_open_lines_that_cross_each_other_and_the_outline_become_seams(style):
    across = bezier.lines((170, -20), (120, 160))
    cut = make(style, lines=[DrawnLine(WAVE), DrawnLine(across)])
    assert share_on_seams(WAVE, cut) == pytest.approx(1)
    assert share_on_seams(across, cut) == pytest.approx(160 / 180, abs=0.01)
    assert cut.piece_count == pytest.approx(70, rel=0.1)


def test_a_line_may_take_tabs():
    assert 0.05 < share_on_seams(WAVE, make(lines=[DrawnLine(WAVE, takes_tabs=True)])) < 0.8


def test_an_area_has_its_own_style_and_piece_size():
    area = Inlay(1, disc(150, 100, 70), Role.PIECES, takes_tabs=True, style=STYLES["hex"], piece_size=20)
    cut = make("starfish", inlays=[area])
    inside = np.linalg.norm(cut.centroids - (150, 100), axis=1) < 70
    assert np.array_equal(cut.piece_zones == 1, inside)
    assert inside.sum() == pytest.approx(np.pi * 70**2 / 400, rel=0.1)
    assert cut.seams.has_tab[~cut.on_sides(inside, False).any(axis=1)].mean() < 0.05, "only repair adds one outside"
    assert cut.seams.has_tab[cut.on_sides(inside, False).all(axis=1)].mean() > 0.8


def test_a_loop_can_be_one_piece_or_a_hole():
    one_piece = Inlay(1, disc(80, 100, 35), Role.ONE_PIECE, takes_tabs=True)
    cut = make(inlays=[one_piece, Inlay(2, disc(210, 100, 30), Role.HOLE)])
    assert cut.areas[cut.piece_zones == 1] == pytest.approx([np.pi * 35**2], rel=0.15)
    assert cut.areas.sum() == pytest.approx(60_000 - np.pi * 30**2, rel=1e-4)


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
