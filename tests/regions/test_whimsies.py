from itertools import combinations

import pytest
import shapely
from drawings import LINE, assert_sound, build_region, notes_of, svg
from msgspec.structs import replace

from jigsawstudio.analysis.faults import Rules, inspect
from jigsawstudio.model.cut import PieceKind
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.guides import Guides, Stroke
from jigsawstudio.model.material import Material
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.seams import Seams
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.regions.building import border_of
from jigsawstudio.regions.shapes import SHAPES
from jigsawstudio.regions.whimsies.motifs import library_names, polygon_of

THREE = tuple(Whimsy(name=name) for name in ("cat", "butterfly", "swan"))


@pytest.mark.parametrize("name", library_names())
@pytest.mark.parametrize(("pieces", "neck"), [(150, 2.0), (3000, 3.0)])
def test_a_library_figure_is_sound_at_the_size_it_gets(name, pieces, neck):
    material = Material(min_neck=neck, thickness=1.5 * neck)
    region, design = build_region(Design(pieces=pieces, material=material, whimsies=(Whimsy(name=name),)))
    assert inspect(region.divided_by(Seams.of([])), material, Rules(locks=False, slivers=False)) == ((), ())
    assert not region.notes
    assert shapely.intersects_xy(polygon_of(design.whimsies[0]), *region.engravings.flatten(0.05).points.T).all()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_whimsies_are_spread_with_room_around_them(qapp, shape, seed):
    region, design = build_region(Design(outline=Outline(shape=shape), whimsies=THREE, seed=seed))
    assert_sound(region)
    figures, material = [polygon_of(whimsy) for whimsy in design.whimsies], border_of(design).region.area
    assert shapely.contains(material, figures).all()
    assert shapely.distance(material.boundary, figures).min() > (6 if shape == "text" else 11)
    assert min(a.distance(b) for a, b in combinations(figures, 2)) > 15
    again, same = build_region(design)
    assert same == design
    assert (again.walls.chains.curves == region.walls.chains.curves).all()


def test_the_seed_moves_them():
    places = {build_region(Design(whimsies=THREE, seed=seed))[1].whimsies[0].centre for seed in range(5)}
    assert len(places) == 5


def test_they_keep_off_what_is_kept_whole():
    stroke = Stroke(points=((0, 100), (300, 100)), radius=30)
    design = build_region(Design(whimsies=THREE, guides=Guides(keep_whole=(stroke,))))[1]
    assert min(polygon_of(w).distance(shapely.LineString(stroke.points)) for w in design.whimsies) > 34


def test_a_whimsy_half_a_millimetre_from_the_edge_is_moved_with_a_note():
    whimsy = Whimsy(name="butterfly", size=40, centre=(20.5, 100))
    region, design = build_region(Design(whimsies=(whimsy,)))
    assert 4 <= polygon_of(design.whimsies[0]).bounds[0] < 15
    assert "moved" in notes_of(region)


def test_one_that_is_made_too_small_gets_a_note():
    assert "is thickened" in notes_of(build_region(Design(whimsies=(Whimsy(name="anchor", size=12),)))[0])


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_users_figure_is_posed_and_its_inner_lines_engraved(mirrored):
    flag = svg(
        f'<path d="M0 0H100V20H30V60H0Z"/><circle fill="white" cx="15" cy="40" r="5"/><path {LINE} d="M10 10H90"/>'
        '<rect x="10" y="5" width="10" height="10"/><circle cx="150" cy="150" r="9"/>'
    )
    whimsy = Whimsy(file=flag, centre=(150, 100), size=50, angle=90, mirrored=mirrored)
    region, design = build_region(Design(whimsies=(whimsy,)))
    assert design.whimsies == (replace(whimsy, neck=design.material.min_neck),)
    assert len(region.engravings) == 2
    assert "largest part" in notes_of(region)
    cut = region.divided_by(Seams.of([]))
    assert cut.areas[cut.pieces["kind"] == PieceKind.WHIMSY] == pytest.approx([800])
    assert cut.pieces["kind"][cut.piece_at(138, 120 if mirrored else 80)] == PieceKind.WHIMSY


@pytest.mark.parametrize(
    ("design", "words"),
    [
        (Design(size=50, pieces=6, whimsies=THREE), "no room for whimsy"),
        (Design(whimsies=(Whimsy(name="cat", size=400),)), "no room for whimsy 1"),
        (Design(whimsies=THREE, guides=Guides(keep_whole=(Stroke(points=((0, 0),), radius=900),))), "no room"),
        (Design(whimsies=(Whimsy(name="buterfly"),)), "did you mean butterfly"),
        (Design(whimsies=(Whimsy(name="cat", size=-1),)), "size must be"),
    ],
)
def test_an_impossible_whimsy_is_refused(design, words):
    with pytest.raises(InputError, match=words):
        build_region(design)


@pytest.mark.parametrize(
    ("strokes", "fits"),
    [
        ([Stroke(points=((150, 100),), radius=30)], False),
        ([Stroke(points=((150, 100),), radius=30), Stroke(points=((150, 100),), radius=40, value=-1)], True),
        ([Stroke(points=((450, 300),), radius=90, painted_on=(0, 0, 900, 600))], False),
    ],
    ids=["painted", "rubbed out", "painted at another size"],
)
def test_a_whimsy_avoids_just_what_is_kept_whole(strokes, fits):
    room = ResolvedDesign(Design(guides=Guides(keep_whole=tuple(strokes)))).room
    assert room.fits(Whimsy(name="cat", centre=(150, 100), size=40), []) == fits
