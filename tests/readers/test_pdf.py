import io

import pytest
from drawings import area_of, counts_of, notes_of, region_of, size_of
from pdf_files import INNER, MM, SQUARE, TRIANGLE, pdf
from reportlab.pdfgen.canvas import Canvas

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.readers.drawing import read_drawing
from jigsawstudio.readers.pdf import document
from jigsawstudio.regions.silhouette import read_outline
from jigsawstudio.regions.whimsies.motifs import motif_of

ART = {
    "even-odd": (f"{SQUARE}{INNER}f*", 9600, ""),
    "white on top": (f"{SQUARE}f 0 0 0 0 k {INNER}B", 9600, ""),
    "a highlight": (f"{SQUARE}f /Half gs 1 g {INNER}f", 10000, ""),
    "lines": (f"{SQUARE}{INNER}S", 9600, ""),
    "clipped": (f"{TRIANGLE}W n 0 0 200 200 re f", 5000, ""),
    "a form, cut off at its box": ("/Form Do", 10000, ""),
    "a clipped form": ("20 10 m 120 10 l 20 110 l h W n /Form Do", 5000, ""),
    "a shading": (f"{TRIANGLE}W n /Fade sh", 5000, ""),
    "a gradient is not white": (f"{SQUARE}f /Pattern cs /Fade scn 50 10 100 100 re f 1 g {INNER}f", 13600, ""),
    "a hidden layer": (f"{SQUARE}f /OC /Hidden BDC 100 100 90 90 re f EMC", 10000, ""),
    "a pattern": (f"/Pattern cs /Tiles scn {SQUARE}f", 10000, "pattern"),
    "a clipped bitmap": (f"{TRIANGLE}W n 200 0 0 200 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID a EI", 5000, "bitmap"),
    "text": (f"{SQUARE}f BT /Sans 20 Tf 120 20 Td (Hi) Tj ET", 10000, "live text"),
    "a blend mode": (f"/Multiply gs {SQUARE}f", 10000, "blend mode"),
}


@pytest.mark.parametrize("name", ART)
def test_a_page_is_read_as_it_paints(name):
    content, area, note = ART[name]
    region = region_of(pdf(content))
    assert area_of(region) == pytest.approx(area, abs=1)
    assert len(region.notes) == (2 if note else 1)
    assert note in notes_of(region)


@pytest.mark.parametrize(("rotation", "corner"), [(0, (0, 50)), (90, (0, 0)), (180, (100, 0)), (270, (50, 100))])
def test_a_page_is_turned_as_a_viewer_turns_it(rotation, corner):
    drawing = read_drawing(pdf("10 10 m 110 10 l 10 60 l h f", f"/Rotate {rotation}"))
    assert drawing.cuts.ends[0, 0] == pytest.approx(corner, abs=1e-3)


def test_layers_and_colours_of_an_illustrator_file():
    drawing = read_drawing(pdf(f"1 0 0 RG {SQUARE}S /OC /Score BDC 0 0 1 RG {INNER}S EMC", name="art.ai"))
    assert [(shape.role, shape.stroke) for shape in drawing.shapes] == [("cut", "#ff0000"), ("engrave", "#0000ff")]


def test_a_large_page_has_its_own_unit():
    assert size_of(region_of(pdf(SQUARE + "f", "/UserUnit 10"))) == pytest.approx((1000, 1000), abs=0.01)


def test_another_programs_curves_make_an_outline_or_a_whimsy():
    canvas = Canvas(file := io.BytesIO())
    canvas.circle(300, 400, 80 * MM, stroke=0, fill=1)
    canvas.showPage()
    canvas.rect(0, 0, 50, 50)
    canvas.save()
    asset = Asset("disc.pdf", file.getvalue())
    region = region_of(asset)
    assert (size_of(region), counts_of(region)) == (pytest.approx((160, 160), abs=0.01), (1, 0))
    assert "first page" in notes_of(region)
    assert motif_of(Whimsy(file=asset)).polygon.area == pytest.approx(0.785, abs=0.002)


@pytest.mark.parametrize(
    ("asset", "words"),
    [
        (Asset("old.ai", b"%!PS-Adobe-3.0"), "PDF Compatible"),
        (Asset("a.pdf", pdf(SQUARE + "f").data[:60]), "damaged"),
        (pdf("BT /Sans 9 Tf 9 9 Td (No PDF content) Tj ET", "/AIPrivateData1 null"), "PDF Compatible"),
        (pdf(""), "no visible lines"),
        (pdf("BT /Sans 20 Tf (Hi) Tj ET"), "convert it to paths"),
        (pdf("0 0 1 1 re f " * 60_000), "more than 50,000 elements"),
        (pdf("0 0 m " + "1 1 l 2 0 l " * 400_000 + "S"), "more than 250,000 points"),
    ],
)
def test_a_bad_file_gets_one_clear_line(asset, words):
    with pytest.raises(InputError, match=words):
        read_outline(asset)


def test_reading_is_stopped_at_the_limit_on_time(monkeypatch):
    monkeypatch.setattr(document, "MOST_SECONDS", 0.001)
    with pytest.raises(InputError, match="seconds to read"):
        read_outline(pdf(SQUARE + "f"))
