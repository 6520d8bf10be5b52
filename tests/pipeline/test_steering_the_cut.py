import numpy as np
import pytest
import shapely
from PIL import Image
from steering_aids import SCENES, asset_of, scene, share_followed, steered

from jigsawstudio.model.design import Design
from jigsawstudio.model.guides import Guides, Stroke
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.progress import silent
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pipeline.checking import check_and_repair
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.pipeline.patches import redo_pieces
from jigsawstudio.pipeline.plan.planning import plan_puzzle
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.pipeline.watching import GrowthRun
from jigsawstudio.regions.whimsies.motifs import library_names
from jigsawstudio.styles import registry

STYLES = ("starfish", "maze", "voronoi")
FACE = Stroke(points=((110, 90),), radius=24)
NAME = Stroke(points=((200, 170), (300, 195)), radius=9)
DOT = Stroke(points=((230, 50),), radius=2)


def seams_enter(cut, area):
    return shapely.intersects(cut.chains.take(cut.seams.inner).flatten(0.01).linestrings(), area).any()


def keep_out(design):
    return ResolvedDesign(design).obstacles


def painted(*strokes):
    return shapely.union_all([shapely.MultiPoint(s.points).convex_hull.buffer(s.radius) for s in strokes])


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", SCENES)
def test_following_triples_the_edges_on_a_seam_and_every_piece_locks(name, style):
    plain, following = (generate(steered(scene(name), style, follow)) for follow in (0, 1))
    assert share_followed(following) >= 3 * share_followed(plain)
    assert following.faults == ()
    assert following.cut.piece_count == pytest.approx(100, rel=0.1)
    assert following.cut.areas.sum() == pytest.approx(450 * 300)


def test_more_strength_follows_more_edges():
    designs = [steered(scene("hills"), "voronoi", follow) for follow in (0.05, 0.4, 1)]
    weak, middling, strong = (plan_puzzle(ResolvedDesign(design)).skeleton.length for design in designs)
    assert 1500 < weak < middling <= strong


def test_a_plain_picture_has_no_lines_to_follow():
    design = steered(asset_of("grey", Image.new("RGB", (300, 200), "grey")), "voronoi", 1)
    assert len(plan_puzzle(ResolvedDesign(design)).skeleton.pieces) == 1
    assert generate(design).cut.piece_count == pytest.approx(100, rel=0.05)


def test_following_works_in_a_tray_with_whimsies_and_gives_the_same_cut_again():
    whimsies = tuple(Whimsy(name=name) for name in library_names()[:2])
    design = steered(scene("shapes"), "voronoi", 0.8, 380.0, 80)
    design = design.but(outline=Outline(shape="heart", frame=12), whimsies=whimsies)
    one, again = generate(design), generate(design)
    assert one.cut.piece_count == pytest.approx(80, rel=0.1)
    assert one.cut.chains.curves.tobytes() == again.cut.chains.curves.tobytes()


@pytest.mark.parametrize("style", [*STYLES, "classic", "hex"])
@pytest.mark.parametrize("follow", [0, 1])
def test_no_seam_enters_a_keep_whole_area(style, follow):
    design = steered(scene("shapes"), style, follow, (300.0, 200.0), 70, keep_whole=(FACE, NAME, DOT))
    cut = generate(design).cut
    assert not seams_enter(cut, painted(FACE, NAME, DOT))
    assert cut.piece_count == pytest.approx(70, rel=0.1)
    assert cut.areas[cut.piece_at(230, 50)] > 0.4 * np.median(cut.areas)


def test_painting_over_everything_leaves_one_piece():
    design = Design(pieces=20, guides=Guides(keep_whole=(Stroke(points=((150, 100),), radius=400),)))
    assert generate(design).cut.piece_count == 1


def test_a_stroke_beside_the_puzzle_changes_no_count():
    design = Design(grid=(6, 4), guides=Guides(keep_whole=(Stroke(points=((-90, 100),), radius=20),)))
    assert generate(design).cut.piece_count == 24


def test_rubbing_out_takes_away_what_was_painted_before():
    rubber = Stroke(points=FACE.points, radius=30, value=-1)
    assert keep_out(Design(guides=Guides(keep_whole=(FACE, rubber)))).is_empty
    assert keep_out(Design(guides=Guides(keep_whole=(rubber, FACE)))).area == pytest.approx(np.pi * 24**2, rel=0.01)


def test_a_stroke_stays_on_its_face_when_the_puzzle_is_made_larger():
    stroke = Stroke(points=((110, 90),), radius=24, painted_on=(0, 0, 300, 200))
    area = keep_out(Design(size=(600.0, 400.0), guides=Guides(keep_whole=(stroke,))))
    assert area.bounds == pytest.approx((172, 132, 268, 228))


def test_a_patch_that_is_made_again_is_still_steered():
    puzzle = generate(steered(scene("shapes"), "voronoi", 1, (300.0, 200.0), 70, keep_whole=(FACE,)))
    left = np.flatnonzero(shapely.get_x(shapely.centroid(puzzle.cut.polygons())) < 170)
    again = redo_pieces(puzzle, left, seed=9)
    assert again.cut.length != puzzle.cut.length and again.faults == ()
    assert share_followed(again) > 0.9 * share_followed(puzzle)
    assert not seams_enter(again.cut, painted(FACE))


def test_growth_can_be_watched_in_zones():
    run = GrowthRun(steered(scene("flower"), "starfish", 1, (300.0, 200.0), 60, keep_whole=(FACE,)))
    before = run.colonies().labels
    for _ in range(30):
        run.step({})
    after, puzzle = run.colonies().labels, check_and_repair(run.design, run.draft(), silent)
    assert (before != after).mean() > 0.03
    assert len(np.unique(after[after >= 0])) == pytest.approx(60, rel=0.1)
    assert share_followed(puzzle) > 0.6
    assert not seams_enter(puzzle.cut, painted(FACE))


def share_of_seams_at(cut, degrees):
    """The share of the inner seams whose chord is within 8° of any of the angles."""
    chords = np.diff(cut.chains.ends[cut.seams.inner], axis=1)[:, 0]
    angles = np.degrees(np.arctan2(chords[:, 1], chords[:, 0]))
    return (np.abs((angles[:, None] - degrees + 90) % 180 - 90) < 8).any(axis=1).mean()


def test_following_a_picture_each_style_keeps_its_own_lattice():
    cuts, earlier = {}, None
    for style in ("brick", "hex", "triangle", "rings", "voronoi"):
        puzzle = generate(steered(scene("shapes"), style, 0.8, pieces=200), earlier=earlier)
        cuts[style], earlier = puzzle.cut, puzzle.resolved
    for style, degrees in (("brick", [0, 90]), ("hex", [30, 90, 150]), ("triangle", [0, 60, 120])):
        assert share_of_seams_at(cuts[style], degrees) > 0.55, style
        assert share_of_seams_at(cuts["voronoi"], degrees) < 0.45

    def share_along_rings(cut):
        radii = np.linalg.norm(cut.chains.ends[cut.seams.inner] - (225, 150), axis=2)
        return (np.ptp(radii, axis=1) < 1).mean()

    assert share_along_rings(cuts["rings"]) > 0.3 > 2 * share_along_rings(cuts["voronoi"])


@pytest.mark.parametrize("style", ["classic", "hex", "voronoi"])
def test_following_a_picture_leaves_no_tabless_sausage_and_no_ring(style):
    cut = generate(steered(scene("flower"), style, 1)).cut
    assert cut.sum_by_piece(np.repeat(cut.seams.has_tab, 2)).min() >= 1
    assert (cut.sum_by_piece(np.repeat(cut.seams.has_tab, 2)) >= 2).mean() > 0.97
    assert shapely.get_num_interior_rings(cut.polygons()).max() == 0
    assert shapely.minimum_bounding_radius(cut.polygons()).max() < 1.6 * np.sqrt(cut.usual_area)


@pytest.mark.parametrize("style", registry.STYLES)
def test_a_keep_whole_area_lies_in_a_piece_like_its_neighbours(style):
    face = Stroke(points=((131, 93),), radius=13)
    puzzle = generate(Design(style=style, size=(300, 200), pieces=70, guides=Guides(keep_whole=(face,))))
    cut = puzzle.cut
    piece = cut.piece_at(131, 93)
    (shape,) = cut.polygons([piece])
    assert puzzle.faults == ()
    assert shape.contains(painted(face))
    assert shape.area < 3.5 * cut.usual_area
    assert shape.area < 0.9 * shape.convex_hull.area, "it has the style's tabs or arms, and not the brush's shape"
    assert cut.piece_count == pytest.approx(70, rel=0.08)


def test_keep_whole_areas_and_many_whimsies_leave_the_count():
    strokes = tuple(Stroke(points=(point,), radius=22) for point in ((110, 90), (250, 200), (370, 100)))
    whimsies = tuple(Whimsy(name=name) for name in library_names()[:25])
    design = Design(size=(450, 300), pieces=250, whimsies=whimsies, guides=Guides(keep_whole=strokes))
    cut = generate(design).cut
    assert cut.piece_count == pytest.approx(250, rel=0.04)
    assert not seams_enter(cut, painted(*strokes))


def test_a_style_with_an_exact_count_keeps_it_when_following_a_picture():
    assert generate(steered(scene("hills"), "victorian", 0.8, (300.0, 200.0), 70)).cut.piece_count == 70
