"""Text, line art and names, judged in the files that a machine gets."""

from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
import shapely
import trimesh
from controllers import interpret, read_lightburn
from cutting import cut_lines, dxf_paths, faces_of, lines_of, on_machine, paths_of, puzzle_of, svg_paths
from PIL import Image, ImageChops

import jigsawstudio as js
from jigsawstudio import Engraving, InputError, Outline
from jigsawstudio.cam.engraving import front_engravings
from jigsawstudio.cam.job import PartKind
from jigsawstudio.cam.lettering.placing import place_engravings
from jigsawstudio.cam.planning import lay_out
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import apply
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.regions.strokes.font import has_strokes, set_strokes

BEAMS = {"speed": 5, "power": 80, "score_speed": 60, "score_power": 15}
NAMES = ("Al", "Zoë O'Brien", "Christopher Fitzgerald-Jones", "Nguyễn Thị Mai", "Søren")
ELL = js.Asset(
    "ell.svg", b'<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0V20H10" fill="none" stroke="red"/></svg>'
)


def engraved(*engravings, puzzle=None, **machine):
    puzzle = on_machine(puzzle or puzzle_of(), **machine)
    return replace(puzzle, design=puzzle.design.but(engravings=engravings))


def name_list(count, **values):
    return Engraving(text="\n".join(NAMES[n % len(NAMES)] for n in range(count)), on="each", **values)


def text_lines(paths):
    return np.array([shapely.linestrings(points) for layer, points in paths if layer == "score-text"])


def length_of(chains):
    return shapely.length(lines_of(chains)).sum()


def tray(shape="rectangle", **design):
    return puzzle_of(pieces=6, outline=Outline(shape=shape, frame=16.0), **design)


@pytest.mark.parametrize(("style", "font"), [("classic", ""), ("victorian", ""), ("starfish", "DejaVu Sans")])
def test_each_name_lies_well_inside_a_piece_of_its_own(style, font):
    puzzle = engraved(name_list(20, font=font), puzzle=puzzle_of(style, 20, (250.0, 200.0), exact=True))
    inscriptions, _ = place_engravings(puzzle.design, puzzle.cut)
    names = [shapely.multilinestrings(lines_of(each.paths)) for each in inscriptions]
    assert shapely.contains(shapely.buffer(puzzle.cut.polygons(), -0.5), names).all()


def test_long_names_get_the_roomy_pieces_and_none_is_lost():
    puzzle = engraved(name_list(24))
    inscriptions, _ = place_engravings(puzzle.design, puzzle.cut)
    heights = np.array([each.pose.height for each in inscriptions])
    assert heights.min() > 0.85 * heights.max()
    strokes = [len(set_strokes(name)) for name in puzzle.design.engravings[0].names]
    assert sorted(len(each.paths) for each in inscriptions) == sorted(strokes)


@pytest.mark.parametrize(
    ("engraving", "cause"),
    [
        (name_list(25), "25 names and only 24 pieces"),
        (Engraving(text="A", on="frame"), "add a frame"),
        (Engraving(text="A", font="No Such Font"), "font"),
    ],
)
def test_what_cannot_be_engraved_refuses_the_export(tmp_path, engraving, cause):
    with pytest.raises(InputError, match=cause):
        js.export(engraved(engraving), tmp_path / "a.svg")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("side", ["front", "back"])
@pytest.mark.parametrize("shape", ["rectangle", "circle", "heart", "star"])
def test_text_on_a_frame_stays_on_it_and_off_the_other_text(shape, side):
    texts = [Engraving(text=text, on="frame", side=side) for text in ("Happy birthday, Oliver", "2 May")]
    puzzle = engraved(*texts, puzzle=tray(shape))
    first, second = (
        shapely.multilinestrings(lines_of(e.paths)) for e in place_engravings(puzzle.design, puzzle.cut)[0]
    )
    (frame,) = puzzle.cut.polygons(np.flatnonzero(puzzle.cut.is_frame))
    assert frame.buffer(-1).contains(first | second) and first.distance(second) > 2


def test_text_put_off_the_board_comes_back_whole():
    puzzle = engraved(Engraving(text="Hello", height=10.0, centre=(148.0, 300.0)))
    left, _, right, bottom = bezier.bounds(front_engravings(puzzle).curves)
    assert right <= 150 and 95 < bottom <= 100
    assert right - left == pytest.approx(10 * np.ptp(set_strokes("Hello").flatten(0.001).points[:, 0]), abs=0.05)


def test_single_strokes_cover_the_latin_languages():
    assert has_strokes("Žluťoučký Łódź Straße Ærø œuvre İğneş Ștefan Þórð Nguyễn ¿qué? «5 €» & ♥")


@pytest.mark.parametrize(
    ("side", "machine", "picture", "part"),
    [
        ("auto", {}, False, PartKind.PUZZLE),
        ("auto", {}, True, PartKind.BACK),
        ("auto", {"mirror": True}, True, PartKind.PUZZLE),
        ("front", {}, True, PartKind.PUZZLE),
        ("front", {"mirror": True}, False, PartKind.FRONT),
        ("front", {"text_side": "back"}, False, PartKind.BACK),
        ("back", {"text_side": "none"}, False, None),
    ],
)
@pytest.mark.parametrize("on", ["across", "piece", "frame"])
def test_it_goes_on_its_side_and_reads_the_right_way_there(on, side, machine, picture, part):
    puzzle = engraved(Engraving(file=ELL, on=on, side=side), puzzle=tray(), **machine)
    if picture:
        puzzle = replace(puzzle, design=puzzle.design.but(picture=js.Picture(file=gallery_asset("koi"))))
    found = {each.kind: paths_of(each.sheets[0], "score-text") for each in lay_out(puzzle).parts}
    assert [kind for kind, paths in found.items() if len(paths)] == [part] * bool(part)
    if part:
        left, top, _, bottom = (ell := shapely.multilinestrings(lines_of(found[part]))).bounds
        assert shapely.distance(ell, shapely.points([(left, top), (left, bottom)])).max() < 0.05
        assert ell.centroid.y > (top + bottom) / 2


@pytest.mark.parametrize(
    "machine", [{}, {"mirror": True}, {"bed": "170x150"}, {"layout": "spaced", "rotate": True, "bed": "170x150"}]
)
def test_after_the_flip_against_the_jig_each_name_is_on_its_piece(tmp_path, machine):
    """From the files alone: a board of the stated width is engraved in the jig, turned over, and cut in it."""
    side, ending = ("front", "-front") if machine.get("mirror") else ("back", "-back")
    puzzle = engraved(name_list(24, side=side), jig=True, **machine)
    job = js.export(puzzle, tmp_path / "a.svg").layout
    (width,) = (float(note.text.split("exactly ")[1].split()[0]) for note in job.notes if note.code == "flip")
    jig = shapely.Polygon(svg_paths((tmp_path / "a-jig.svg").read_bytes())[0][1])
    fence = (jig & shapely.LineString([(0, 50), (50, 50)])).bounds[2] - puzzle.design.material.kerf / 2
    expected = [each.paths.flatten(0.01).points for each in place_engravings(puzzle.design, puzzle.cut)[0]]

    files = sorted(tmp_path.glob(f"a*{ending}*.svg"))
    assert len(files) == len(job.sheets) and (len(files) > 1) == ("bed" in machine)
    for file, sheet in zip(files, job.sheets, strict=True):
        burnt = shapely.multilinestrings(text_lines(svg_paths(file.read_bytes())))
        flipped = shapely.transform(burnt, lambda points: points * (-1, 1) + (2 * fence + width, 0))
        cuts = cut_lines(svg_paths(file.with_name(file.name.replace(ending, "")).read_bytes()))
        assert shapely.distance(flipped, cuts).min() > 0.5
        for piece, transform in zip(sheet.pieces, sheet.transforms, strict=True):
            points = apply(transform, expected[piece][::20])
            points = points * (-1, 1) + (sheet.width, 0) if sheet.mirrored else points
            assert shapely.distance(flipped, shapely.points(points)).max() < 0.07


def test_a_board_that_is_flipped_is_wider_than_the_cut():
    (sheet,) = lay_out(engraved(Engraving(text="A", side="back"))).sheets
    assert (sheet.width, *bezier.bounds(paths_of(sheet, "outline").curves)) == pytest.approx((160, 5, 5, 155, 105))


@pytest.mark.parametrize("machine", [{"layout": "spaced", "rotate": True}, {"layout": "spaced", "bed": "90x90"}])
def test_text_across_pieces_is_divided_among_them_when_they_are_spaced(machine):
    puzzle = engraved(Engraving(text="Across", height=25.0), **machine)
    sheets = lay_out(puzzle).sheets
    for sheet in sheets:
        pieces = shapely.union_all(faces_of(lines_of(paths_of(sheet, "seams")))).buffer(0.05)
        assert shapely.contains(pieces, lines_of(paths_of(sheet, "score-text"))).all()
    total = sum(length_of(paths_of(sheet, "score-text")) for sheet in sheets)
    assert total == pytest.approx(length_of(front_engravings(puzzle)), rel=0.005)


def test_numbers_keep_off_names():
    (sheet,) = lay_out(engraved(name_list(24), numbers=True)).sheets
    names, numbers = (shapely.multilinestrings(lines_of(paths_of(sheet, r))) for r in ("score-text", "score-numbers"))
    assert names.distance(numbers) > 0.2


def read_scores(path):
    if path.suffix == ".gcode":
        return [burn.points for burn in interpret(path) if burn.power == 150]
    if path.suffix == ".lbrn2":
        _, layers, shapes = read_lightburn(path)
        return [points for layer, points in shapes if layers[layer]["maxPower"] == "15"]
    read = svg_paths if path.suffix == ".svg" else dxf_paths
    return [points for layer, points in read(path.read_bytes()) if layer == "score-text"]


@pytest.mark.parametrize("suffix", [".svg", ".dxf", ".lbrn2", ".gcode"])
def test_every_cut_format_scores_both_sides(tmp_path, suffix):
    puzzle = engraved(Engraving(text="Front"), Engraving(text="The back", side="back"), **BEAMS)
    js.export(puzzle, tmp_path / f"a{suffix}")
    for name, inscription in zip(("a", "a-back"), place_engravings(puzzle.design, puzzle.cut)[0], strict=True):
        burnt = sum(shapely.linestrings(points).length for points in read_scores(tmp_path / f"{name}{suffix}"))
        assert burnt == pytest.approx(length_of(inscription.paths), rel=0.01)


def test_the_pdf_and_the_picture_show_it(tmp_path):
    ell = Engraving(file=ELL, height=20.0, centre=(40.0, 30.0))
    for name, side in (("plain", "none"), ("front", "front"), ("back", "back")):
        js.export(engraved(ell, text_side=side), tmp_path / f"{name}.pdf", tmp_path / f"{name}.png")
    plain, front, back = (
        [page.render(scale=25.4 / 72 * 8).to_pil() for page in pypdfium2.PdfDocument(tmp_path / f"{name}.pdf")]
        for name in ("plain", "front", "back")
    )
    pixels_per_mm = plain[0].width / 150
    added = np.array(ImageChops.difference(plain[0], front[0]).getbbox()) / pixels_per_mm
    assert added == pytest.approx((35, 20, 45, 40), abs=0.8)
    assert np.array(ImageChops.invert(back[1]).getbbox()) / pixels_per_mm == pytest.approx((110, 25, 120, 45), abs=0.8)
    plain, front, back = (Image.open(tmp_path / f"{name}.png") for name in ("plain", "front", "back"))
    assert ImageChops.difference(plain, front).getbbox() and not ImageChops.difference(plain, back).getbbox()


@pytest.mark.parametrize("side", ["front", "back"])
def test_a_3d_print_has_it_as_a_groove_in_that_face(tmp_path, side):
    volumes = {}
    for each in ("none", side):
        puzzle = engraved(Engraving(text="Hi", on="piece", side=each), puzzle=puzzle_of(pieces=4))
        js.export(puzzle, tmp_path / f"{each}.stl")
        volumes[each] = trimesh.load(tmp_path / f"{each}.stl")
    plain, grooved = volumes.values()
    lost = plain.volume - grooved.volume
    height_of_lost = (plain.volume * plain.center_mass[2] - grooved.volume * grooved.center_mass[2]) / lost
    assert grooved.is_watertight and lost > 2 and (height_of_lost > 1.5) == (side == "front")


def test_it_survives_saving_and_follows_a_change_of_size(tmp_path):
    puzzle = engraved(Engraving(file=ELL, height=20.0, centre=(40.0, 30.0)), name_list(3), Engraving(text="<a> & b"))
    js.save(puzzle, tmp_path / "a.jigsaw")
    opened = js.load(tmp_path / "a.jigsaw")
    assert np.array_equal(front_engravings(opened).curves, front_engravings(puzzle).curves)
    larger = js.update(opened, opened.design.but(size=(300.0, 200.0)))
    ell = place_engravings(larger.design, larger.cut)[0][0]
    assert bezier.bounds(ell.paths.curves) == pytest.approx((70, 40, 90, 80))


@pytest.mark.parametrize("suffix", [".svg", ".dxf"])
def test_check_does_not_take_the_text_for_cuts(tmp_path, suffix):
    js.export(engraved(name_list(24)), tmp_path / f"a{suffix}")
    checked = js.check(tmp_path / f"a{suffix}")
    assert checked.cut.piece_count == 24 and not checked.faults
