import re
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
import shapely
import svgelements
from picture_files import asset_of, ramp, ring
from scipy import ndimage

from jigsawstudio.cam.planning import lay_out
from jigsawstudio.geometry.affine import apply
from jigsawstudio.model.design import Design
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.tracing import trace_outline
from jigsawstudio.pipeline.checking import ensure_checked
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.writers.exporting import export_files
from jigsawstudio.writers.pdf.document import pdf_bytes

PIXELS_PER_MM = 12
POINTS_PER_MM = 72 / 25.4
MACHINES = {
    "whole": Machine(),
    "mirrored": Machine(mirror=True),
    "split": Machine(bed="150x110"),
    "spaced": Machine(layout="spaced", bed="180x140", rotate=True, mirror=True),
}


@pytest.fixture(scope="module")
def puzzle():
    return generate(Design(size=(160.0, 120.0), grid=(4, 3), picture=Picture(file=asset_of(ramp()))))


def but(puzzle, **changes):
    return ensure_checked(replace(puzzle, design=puzzle.design.but(**changes)))


def pages(puzzle):
    return list(pypdfium2.PdfDocument(pdf_bytes(puzzle, lay_out(puzzle))))


class Print:
    """A rasterised page, read in mm."""

    def __init__(self, page):
        self.pixels = np.asarray(page.render(PIXELS_PER_MM / POINTS_PER_MM).to_pil().convert("RGB"))
        self.size = np.divide(page.get_size(), POINTS_PER_MM)
        self.scale = self.pixels.shape[1::-1] / self.size

    def at(self, points):
        x, y = (np.asarray(points) * self.scale).astype(int).T
        return self.pixels[y, x].astype(int)

    def is_white(self, points):
        return self.at(points).min(axis=-1) > 245

    def marks(self):
        blots = ndimage.find_objects(ndimage.label(self.pixels.max(axis=2) < 160, np.ones((3, 3)))[0])
        boxes = np.array([[(x.start, y.start), (x.stop, y.stop)] for y, x in blots]) / self.scale
        return boxes[(np.abs(np.diff(boxes, axis=1)[:, 0] - 5) < 0.4).all(axis=1)].mean(axis=1)


def around(area, distance):
    return shapely.get_coordinates(area.buffer(distance).segmentize(2))


def svg_shapes(path, layer):
    """Points in mm along each path of a layer, as another library reads them."""
    group = svgelements.SVG.parse(str(path)).get_element_by_id(layer)
    runs = [run for shape in group for run in abs(shape).as_subpaths()]
    return [np.array([tuple(s.point(t / 10)) for s in list(run)[1:] for t in range(10)]) * 25.4 / 96 for run in runs]


@pytest.mark.parametrize("machine", MACHINES.values(), ids=MACHINES)
def test_print_and_cut_file_agree_on_the_marks(tmp_path, puzzle, machine):
    export_files(but(puzzle, machine=machine), [tmp_path / "a.pdf", tmp_path / "a.svg"])
    *prints, _ = pypdfium2.PdfDocument(tmp_path / "a.pdf")
    for page, path in zip(prints, sorted(tmp_path.glob("a-marks*.svg")), strict=True):
        sheet = Print(page)
        cut = np.array([(points.min(axis=0) + points.max(axis=0)) / 2 for points in svg_shapes(path, "regmarks")])
        if machine.mirror:
            cut[:, 0] = sheet.size[0] - cut[:, 0]
        distances = np.linalg.norm(sheet.marks()[:, None] - cut, axis=2)
        assert distances.shape == (3, 3)
        assert distances.min(axis=0).max() < 0.1


@pytest.mark.parametrize("machine", MACHINES.values(), ids=MACHINES)
def test_each_piece_is_printed_once_with_its_own_part_of_the_picture_and_bleed(puzzle, machine):
    puzzle = but(puzzle, machine=machine)
    sheets, polygons = lay_out(puzzle).sheets, puzzle.cut.polygons()
    assert sorted(np.concatenate([sheet.pieces for sheet in sheets])) == list(range(12))
    assert (len(sheets) > 1) == bool(machine.bed)
    for sheet, page in zip(sheets, pages(puzzle)[:-1], strict=True):
        printed = Print(page)
        assert printed.size == pytest.approx((sheet.width, sheet.height), abs=0.01)
        for piece, transform in zip(sheet.pieces, sheet.transforms, strict=True):
            points = np.concatenate([around(polygons[piece], distance) for distance in (-4, 0, 0.35)])
            assert np.abs(printed.at(apply(transform, points))[:, :2] - points / (160, 120) * 255).max() < 5
            if sheet.spaced:
                assert printed.is_white(apply(transform, around(polygons[piece], 0.68))).all()


def test_the_mirrored_cut_takes_each_piece_from_its_print(tmp_path, puzzle):
    export_files(but(puzzle, machine=Machine(layout="spaced", mirror=True)), [tmp_path / "a.pdf", tmp_path / "a.svg"])
    printed = Print(pypdfium2.PdfDocument(tmp_path / "a.pdf")[0])
    loops = svg_shapes(tmp_path / "a.svg", "seams")
    assert len(loops) == 12
    for loop in loops:
        assert not printed.is_white(loop * (-1, 1) + (printed.size[0], 0)).any()


@pytest.mark.parametrize("bleed", [1.0, 3.0, 8.0])
def test_the_bleed_is_as_wide_as_asked(puzzle, bleed):
    puzzle = but(puzzle, picture=Picture(file=puzzle.design.picture.file, bleed=bleed))
    printed, transform = Print(pages(puzzle)[0]), lay_out(puzzle).sheets[0].transforms[0]
    for distance, white in ((bleed - 0.2, False), (bleed + 0.2, True)):
        points = np.array([(-distance, 60), (160 + distance, 60), (80, -distance), (80, 120 + distance)])
        assert (printed.is_white(apply(transform, points)) == white).all()


def test_a_traced_picture_bleeds_its_own_colour():
    picture = Picture(file=asset_of(ring()), fit="traced")
    puzzle = generate(Design(size=150.0, pieces=12, outline=Outline(file=trace_outline(picture.file)), picture=picture))
    points = apply(lay_out(puzzle).sheets[0].transforms[0], around(shapely.union_all(puzzle.cut.polygons()), 2.5))
    assert np.abs(Print(pages(puzzle)[0]).at(points) - (200, 30, 30)).max() < 10


def test_the_solution_numbers_each_piece_where_it_lies(puzzle):
    page = pages(puzzle)[-1]
    text = page.get_textpage()
    numbers = list(re.finditer(r"\d+", text.get_text_range()))[-12:]
    assert [int(number[0]) for number in numbers] == list(range(1, 13))
    places = np.array([text.get_charbox(number.start())[:2] for number in numbers]) * (1, -1)
    centres = shapely.get_coordinates(shapely.centroid(puzzle.cut.polygons()))
    assert min(np.corrcoef(places[:, axis], centres[:, axis])[0, 1] for axis in (0, 1)) > 0.99
    assert np.divide(page.get_size(), POINTS_PER_MM) == pytest.approx((297, 210), abs=0.01)


def test_without_a_picture_the_page_is_the_cut_at_true_size(puzzle):
    pattern = Print(pages(but(puzzle, picture=None))[0])
    assert pattern.size == pytest.approx((160, 120), abs=0.01)
    assert not pattern.is_white(
        puzzle.cut.chains.take(puzzle.cut.seams.inner).curves[:, 0].clip(0, (159.9, 119.9))
    ).any()
    assert pattern.is_white(shapely.get_coordinates(shapely.centroid(puzzle.cut.polygons()))).all()


def test_the_same_design_gives_the_same_bytes(puzzle):
    data = pdf_bytes(puzzle, lay_out(puzzle))
    assert data == pdf_bytes(puzzle, lay_out(puzzle))
    assert pypdfium2.PdfDocument(data).get_metadata_value("CreationDate").startswith("D:2000")


@pytest.mark.parametrize(("width", "unit"), [(5000.0, 1), (12_000.0, 3)])
def test_a_page_over_200_inches_has_larger_units(width, unit):
    puzzle = generate(Design(size=(width, 3000.0), grid=(2, 1)))
    data = pdf_bytes(puzzle, lay_out(puzzle))
    page = pypdfium2.PdfDocument(data)[0]
    assert max(page.get_mediabox()) <= 14_400
    assert np.multiply(page.get_mediabox()[2:], unit / POINTS_PER_MM) == pytest.approx((width, 3000), abs=0.05)
    assert max(shape.get_bounds()[2] for shape in page.get_objects()) == pytest.approx(page.get_mediabox()[2], abs=1)
    assert re.findall(rb"/UserUnit (\d+)", data) == ([b"3"] if unit > 1 else [])
    assert data.startswith(b"%PDF-1.6") == (unit > 1)
