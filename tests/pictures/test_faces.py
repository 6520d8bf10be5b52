import io

import pytest
import shapely
from msgspec.structs import replace
from photo_aids import ONE_FACE, cat, features_of, is_crossed, portrait, to_mm
from PIL import Image

from jigsawstudio import Asset, Design, Guides, Outline, Packing, Picture, generate, load, save, update
from jigsawstudio.model.progress import silent
from jigsawstudio.pictures.faces import finding
from jigsawstudio.pictures.faces.areas import landmarks_of
from jigsawstudio.pictures.faces.people import find_people

GROUP = (200, 300, 45), (520, 420, 40), (930, 330, 50)
FEATURES = features_of(*ONE_FACE[0])


def keeping(picture, pieces=90, follow=0.0, **changes):
    guides = Guides(keep_faces=True, follow=follow)
    return Design(size=(300.0, 200.0), pieces=pieces, picture=Picture(file=picture), guides=guides, **changes)


def has_whimsy_on(puzzle, x, y, radius):
    face = to_mm(puzzle, shapely.Point(x, y).buffer(0.85 * radius))
    return shapely.intersects(puzzle.cut.polygons()[puzzle.cut.is_whimsy], face).any()


@pytest.mark.parametrize("faces", [ONE_FACE, GROUP])
def test_the_areas_that_are_found_cover_the_eyes_and_the_mouth(faces):
    for face, drawn in zip(find_people(portrait(faces)), faces, strict=True):
        assert shapely.covers(landmarks_of(face).draw_features(), features_of(*drawn)).all()


def test_a_marked_face_is_kept_and_not_found_twice():
    first, *others = find_people(portrait(GROUP))
    marked = replace(first, mouth=(first.mouth[0] + 3, first.mouth[1]))
    assert finding.find_faces(portrait(GROUP), (marked,), silent) == (marked, *others)


def test_a_picture_of_nobody_has_no_face():
    assert find_people(portrait(())) == find_people(cat(None)) == ()


def test_a_photo_that_is_stored_on_its_side_has_its_face_where_it_is_shown():
    file, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = 6
    Image.open(io.BytesIO(portrait().data)).transpose(Image.Transpose.ROTATE_90).save(file, "JPEG", exif=exif)
    (face,) = find_people(Asset("phone.jpg", file.getvalue()))
    assert shapely.covers(landmarks_of(face).draw_features(), FEATURES).all()


@pytest.mark.parametrize("style", ["classic", "voronoi", "victorian", "starfish"])
def test_no_seam_crosses_eyes_or_mouth_with_everything_else_asked_for(style):
    more = {"exact": True, "outline": Outline(edge="wavy"), "packing": Packing(count=5)}
    puzzle = generate(keeping(portrait(), 70, follow=0.6, style=style, **more))
    assert not is_crossed(puzzle, FEATURES) and not has_whimsy_on(puzzle, *ONE_FACE[0])
    assert puzzle.cut.piece_count == 70


def test_a_small_face_lies_in_one_piece_and_a_large_one_does_not():
    cheeks = [shapely.Point(x, y).buffer(0.8 * radius) for x, y, radius in (*GROUP, *ONE_FACE)]
    assert not is_crossed(generate(keeping(portrait(GROUP))), cheeks[:-1])
    assert is_crossed(generate(keeping(portrait(), 200)), cheeks[-1:])


def test_faces_move_with_the_picture_and_are_found_anew_in_another():
    puzzle = generate(keeping(portrait()))
    moved = update(puzzle, puzzle.design.but(picture=replace(puzzle.design.picture, zoom=1.3, offset=(-41.0, 13.0))))
    assert not is_crossed(moved, FEATURES)
    swapped = update(moved, moved.design.but(picture=Picture(file=portrait(GROUP))))
    assert len(swapped.design.guides.faces) == 3
    assert not is_crossed(swapped, [feature for face in GROUP for feature in features_of(*face)])


def test_a_mosaic_is_packed_again_around_a_face_that_comes_later():
    design = keeping(portrait(), packing=Packing(count=None, cover=0.35)).but(guides=Guides())
    before = generate(design)
    after = update(before, before.design.but(guides=Guides(keep_faces=True)))
    assert has_whimsy_on(before, *ONE_FACE[0]) and not has_whimsy_on(after, *ONE_FACE[0])
    assert len(after.design.whimsies) == len(before.design.whimsies)


def test_a_saved_design_is_not_searched_again(tmp_path, monkeypatch):
    puzzle = generate(keeping(portrait()))
    save(puzzle, tmp_path / "gift.jigsaw")
    monkeypatch.delattr(finding, "find_faces")
    again = generate(load(tmp_path / "gift.jigsaw").design)
    assert again.cut.chains.curves.tobytes() == puzzle.cut.chains.curves.tobytes()
