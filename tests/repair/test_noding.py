import numpy as np
import pytest
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import PieceKind
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.material import Material
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.repair.importing.building import build_cut
from jigsawstudio.repair.importing.lines import Lines


def box(left, top, right, bottom):
    return bezier.polyline([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])


def line(*points):
    return bezier.polyline(points)


def circle(x, y, radius):
    return bezier.arc((x, y), radius, 0, 2 * np.pi)


def build(*chains, hints=None):
    lines = Lines(Chains.of(chains), np.array(hints or [SeamKind.INNER] * len(chains)))
    return build_cut(lines, Material())[:2]


def loose_ends(cut):
    return cut.junctions[np.bincount(cut.ends.ravel()) == 1].round(3).tolist()


def wavy_grid(seed):
    """Four rows and four columns of curves that cross away from their joints: 25 pieces in 100 × 100 mm."""
    sway = np.random.default_rng(seed).uniform(-6, 6, (8, 7, 2))
    lines = []
    for index in range(8):
        curves = bezier.polyline(np.linspace((0, 20 + index % 4 * 20), (100, 20 + index % 4 * 20), 8))
        curves[:, 1:3, 1] += sway[index]
        lines.append(curves if index < 4 else curves[..., ::-1])
    return [*lines, box(0, 0, 100, 100)]


def test_lines_are_split_where_they_cross_and_stay_curves():
    drawn = wavy_grid(1)
    cut, faults = build(*drawn)
    assert (len(cut.pieces), len(cut.seams), faults) == (25, 56, ())
    assert len(cut.chains.curves) <= sum(map(len, drawn)) + 2 * 16 + 16
    assert Chains.of(drawn).nearest(cut.chains.flatten(0.01).points)[2].max() < 0.03
    assert cut.areas.sum() == pytest.approx(10_000, abs=1e-6)


@pytest.mark.parametrize("top", [-0.09, -0.01, 0, 0.01, 0.09])
def test_an_end_within_half_the_kerf_is_snapped_and_the_outline_stays(top):
    cut, faults = build(line((12, top), (20, 20)), box(0, 0, 40, 20))
    assert (len(cut.pieces), faults, loose_ends(cut)) == (2, (), [])
    assert cut.bounds == pytest.approx((0, 0, 40, 20), abs=1e-9)


def test_an_end_beside_a_corner_leaves_the_corner_alone():
    cut, _ = build(line((0.06, 0), (39.95, 20)), box(0, 0, 40, 20))
    assert len(cut.pieces) == 2
    assert cut.areas.sum() == pytest.approx(800, abs=1e-6)


def test_a_wider_gap_stays_as_a_dangling_seam():
    cut, faults = build(line((20, 0.4), (20, 20)), box(0, 0, 40, 20))
    assert (len(cut.pieces), faults, loose_ends(cut)) == (1, (), [[20, 0.4]])


@pytest.mark.parametrize(
    ("outline", "places"),
    [
        ([(10, 0), (40, 0), (40, 20), (0, 20), (0, 0), (9, 0)], [(9, 0), (10, 0)]),
        ([(0, 1), (0, 20), (40, 20), (40, 0), (-2, 0)], [(-2, 0), (0, 1)]),
        ([(20, 0), (40, 0), (40, 20), (0, 20), (0, 0), (19, 0)], [(19, 0)]),
    ],
)
def test_a_gap_in_the_outline_is_reported_and_closed(outline, places):
    cut, faults = build(line((20, 0), (20, 20)), line(*outline))
    assert sorted((fault.kind, fault.x, fault.y) for fault in faults) == [("loose end", *place) for place in places]
    assert cut.areas == pytest.approx([400, 400], abs=0.01)


def test_a_line_that_runs_on_into_the_waste_is_reported_and_trimmed():
    cut, faults = build(line((20, -3), (20, 20)), box(0, 0, 40, 20))
    assert [(fault.kind, fault.x, fault.y) for fault in faults] == [("loose end", 20, -3)]
    assert (len(cut.pieces), cut.length) == (2, pytest.approx(140))


def test_a_line_that_turns_back_on_itself_is_a_double_cut_only():
    cut, faults = build(line((20, 0), (20, 10), (25, 10), (20, 10), (20, 20)), box(0, 0, 40, 20))
    assert [str(fault) for fault in faults] == ["double cut (5 mm) at 22.5, 10.0 mm"]
    assert (len(cut.pieces), loose_ends(cut)) == (2, [])


def test_sides_that_overlap_in_part_are_merged():
    cut, faults = build(box(0, 0, 40, 20), box(10, 20, 30, 40), box(30, 20, 60, 40))
    assert sum(float(fault.detail.removesuffix(" mm")) for fault in faults) == 50
    assert sorted(cut.areas) == pytest.approx([400, 600, 800])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("form", ["curves", "polylines", "fragments"])
def test_a_closed_path_for_each_piece_gives_each_seam_once(seed, form):
    original, _ = build(*wavy_grid(seed))
    random = np.random.default_rng(seed)
    paths = [path + random.uniform(-0.02, 0.02, 2) for path in original.outlines()[0]]
    if form != "curves":
        paths = [bezier.polyline(bezier.flatten(path, random.uniform(0.002, 0.02)).round(3)) for path in paths]
    if form == "fragments":
        paths = list(random.permutation(np.concatenate(paths))[:, None])
    cut, faults = build(*paths)
    assert (len(cut.pieces), loose_ends(cut)) == (25, [])
    assert {fault.kind for fault in faults} == {"double cut"}
    assert cut.length == pytest.approx(original.length, rel=0.005)
    assert shapely.is_valid(cut.polygons()).all()


@pytest.mark.parametrize("radius", [3, 6, 10, 15])
def test_arcs_that_only_touch_are_no_double_cut(radius):
    arcs = (
        bezier.arc((0, radius), radius, -np.pi / 2, np.pi),
        bezier.arc((2 * radius, radius), radius, np.pi / 2, np.pi),
    )
    cut, faults = build(*arcs, box(-5, 0, 2 * radius + 5, 2 * radius))
    assert (len(cut.pieces), faults) == (4, ())


def test_a_part_of_one_piece_in_a_tray_is_no_hole():
    walls = box(0, 0, 100, 50), box(5, 5, 45, 45), circle(75, 25, 10), circle(55, 25, 3)
    cut, _ = build(*walls, line((25, 5), (25, 45)), hints=[*[SeamKind.OUTLINE] * 3, SeamKind.HOLE, SeamKind.INNER])
    assert (cut.piece_count, cut.piece_at(55, 25)) == (3, -1)


def test_a_loop_and_a_lens_are_crossings():
    loop = np.array([[(10, 0), (16, 22), (16, -2), (10, 20)]], float)
    cut, faults = build(loop, line((30, 0), (36, 10), (30, 20)), line((41, 0), (35, 10), (41, 20)), box(0, 0, 60, 20))
    assert sorted(round(fault.x) for fault in faults) == [14, 36]
    assert len(cut.pieces) == 4


def test_layers_tell_holes_islands_and_whimsies():
    walls = box(0, 0, 100, 50), circle(25, 25, 15), circle(25, 25, 8)
    seams = line((25, 0), (25, 10)), line((25, 40), (25, 50))
    hints = [SeamKind.OUTLINE] * 3 + [SeamKind.WHIMSY] + [SeamKind.INNER] * 2
    cut, _ = build(*walls, circle(75, 25, 9), *seams, hints=hints)
    assert cut.piece_at(25, 13) == -1
    assert cut.pieces["kind"][[cut.piece_at(25, 25), cut.piece_at(75, 25)]].tolist() == [
        PieceKind.PIECE,
        PieceKind.WHIMSY,
    ]
    assert len(cut.pieces) == 4


def test_a_layer_that_holds_everything_tells_nothing():
    drawn = wavy_grid(2)
    assert len(build(*drawn, hints=[SeamKind.OUTLINE] * len(drawn))[0].pieces) == 25


def test_a_solid_border_around_the_pieces_is_a_frame():
    cut, _ = build(*wavy_grid(3), box(-10, -10, 110, 110))
    assert (cut.piece_count, cut.pieces["kind"][cut.piece_at(-5, 50)]) == (25, PieceKind.FRAME)


@pytest.mark.parametrize(
    ("chains", "cause"),
    [
        ([line((0, 0), (50, 0), (50, 50))], "enclose no piece"),
        ([line((0, 0), (0.01, 0))], "enclose no piece"),
        ([line((3, 3), (3, 3))], "no lines"),
        ([box(0, 0, 20, 20)] * 5000, "too densely"),
    ],
)
def test_what_is_no_cut_is_refused(chains, cause):
    with pytest.raises(InputError, match=cause):
        build(*chains)


@pytest.mark.parametrize("seed", range(20))
def test_any_scribble_in_a_box_divides_the_box(seed):
    random = np.random.default_rng(seed)
    scribbles = random.uniform(0, 30, (12, 1, 4, 2)).round(seed % 2)
    cut, _ = build(*scribbles, box(0, 0, 30, 30))
    assert (cut.areas > 0).all()
    assert cut.areas.sum() == pytest.approx(900, abs=0.1)
