import numpy as np
import pytest
import shapely
from msgspec.structs import replace
from photo_aids import CAT, SIZE, board_of, cat, measure_overlap, portrait, to_mm
from PIL import Image, ImageDraw

from jigsawstudio import CutOut, Design, InputError, Outline, Packing, Picture, Stroke, generate, load, save, update
from jigsawstudio.pictures.network import weights
from jigsawstudio.pictures.subjects import finding
from jigsawstudio.pictures.subjects.silhouette import draw_silhouette

MODEL = weights.find_weights()
needs_model = pytest.mark.skipif(MODEL is None, reason="the model has not been fetched")


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """A machine with no model and no network."""

    def refuse(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)


def cutting(picture, cut_out=None, **changes):
    return Design(size=300.0, pieces=40, picture=Picture(file=picture), cut_out=cut_out or CutOut(), **changes)


@pytest.mark.parametrize(
    ("ground", "fur"), [("#f2f0ea", "#b9692a"), ("#f2f0ea", "#8d8d8d"), ("#141414", "#d9cdb8"), ("#4f8fd0", "#26201c")]
)
def test_on_a_plain_ground_the_outline_lies_on_the_printed_subject_with_no_model(ground, fur):
    puzzle = generate(cutting(cat(ground, fur)))
    assert measure_overlap(puzzle) > 0.92  # the outline leaves a margin
    assert board_of(puzzle).buffer(1.5).covers(to_mm(puzzle, CAT.buffer(-8).buffer(8)))
    assert max(puzzle.cut.size) == pytest.approx(300, abs=0.01)


def test_a_thin_tail_and_a_thin_neck_are_fattened_and_a_pointed_ear_is_not():
    mask = Image.new("1", (500, 300))
    draw = ImageDraw.Draw(mask)
    draw.rectangle((0, 100, 150, 290), 1)
    draw.polygon([(30, 100), (70, 20), (110, 100)], 1)
    draw.rectangle((150, 196, 175, 204), 1)
    draw.rectangle((175, 100, 350, 290), 1)
    draw.rectangle((350, 196, 499, 204), 1)
    subject = np.asarray(mask)
    area = draw_silhouette(subject, np.zeros_like(subject), np.zeros_like(subject))
    neck, tail, ear = shapely.linestrings([[(162, 0), (162, 300)], [(440, 0), (440, 300)], [(0, 30), (150, 30)]])
    assert min(area.intersection(neck).length, area.intersection(tail).length) > 19
    assert area.intersection(ear).length < 16


def test_the_print_stays_on_the_outline_at_another_size_and_in_a_frame():
    puzzle = generate(cutting(cat()))
    outline = replace(puzzle.design.outline, frame=12.0)
    framed = update(puzzle, puzzle.design.but(size=400.0, outline=outline))
    pieces = shapely.union_all(shapely.buffer(framed.cut.polygons()[~framed.cut.is_frame], 0.05))
    assert pieces.symmetric_difference(to_mm(framed, CAT)).area < 0.07 * pieces.area


def test_strokes_keep_and_remove_and_go_with_their_picture():
    ball, tail = (640, 270), (1038, 220)
    strokes = Stroke(points=(ball,), radius=70), Stroke(points=((990, 380), (1040, 190)), radius=60, value=-1)
    puzzle = generate(cutting(cat(), packing=Packing(count=3)))
    corrected = update(puzzle, puzzle.design.but(cut_out=replace(puzzle.design.cut_out, strokes=strokes)))

    def covers(puzzle):
        return [board_of(puzzle).contains(to_mm(puzzle, shapely.Point(spot))) for spot in (ball, tail)]

    assert covers(puzzle) == [False, True] and covers(corrected) == [True, False]
    swapped = update(corrected, corrected.design.but(picture=Picture(file=cat("#4f8fd0", "#26201c"))))
    assert covers(swapped) == [False, True] and len(swapped.design.whimsies) == 3


def test_another_outline_ends_the_cut_out():
    puzzle = generate(cutting(cat()))
    design = update(puzzle, puzzle.design.but(outline=Outline(shape="circle"))).design
    assert (design.cut_out, design.picture.fit, design.outline.file) == (None, "fill", None)


def test_a_picture_with_no_subject_and_strokes_that_leave_none_are_refused():
    with pytest.raises(InputError, match="no subject stands out"):
        generate(cutting(portrait(())))
    with pytest.raises(InputError, match="strokes leave nothing"):
        generate(cutting(cat(), CutOut(strokes=(Stroke(points=((600, 400),), radius=max(SIZE), value=-1),))))


def test_a_real_scene_names_the_missing_model_and_can_do_without():
    with pytest.raises(weights.ModelMissing, match=r"88 MB.*choose a folder"):
        generate(cutting(cat(None)))
    assert measure_overlap(generate(cutting(cat(None), CutOut(use_model=False)))) > 0.85


def test_a_saved_cut_out_is_made_again_and_corrected_with_no_search(tmp_path, monkeypatch):
    puzzle = generate(cutting(cat()))
    save(puzzle, tmp_path / "cat.jigsaw")
    monkeypatch.setattr(finding, "find_subject", None)
    design = load(tmp_path / "cat.jigsaw").design
    assert generate(design).cut.chains.curves.tobytes() == puzzle.cut.chains.curves.tobytes()
    corrected = design.but(cut_out=replace(design.cut_out, strokes=(Stroke(points=((640, 270),), radius=70),)))
    assert board_of(generate(corrected)).area > board_of(puzzle).area


def test_a_folder_with_another_file_is_refused(tmp_path):
    (tmp_path / weights.FILE_NAME).write_text("something else")
    with pytest.raises(InputError, match="is not the model"):
        weights.choose_model_folder(tmp_path)
    assert weights.find_weights() is None


@needs_model
def test_the_model_is_read_from_a_chosen_folder_and_finds_the_subject_among_clutter():
    weights.choose_model_folder(MODEL.parent)
    assert measure_overlap(generate(cutting(cat(None, "#c97a3a")))) > 0.8
