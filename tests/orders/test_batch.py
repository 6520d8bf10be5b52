import json

import numpy as np
import pypdfium2
import pytest
from click.testing import CliRunner
from PIL import Image

import jigsawstudio as js
from jigsawstudio.cli.program import program
from jigsawstudio.orders.personalising import personalise
from jigsawstudio.orders.presets import PRESETS


def photo(path, size=(900, 600), colour=(200, 40, 40)):
    Image.new("RGB", size, colour).save(path)
    return path


def test_a_batch_goes_on_past_bad_orders_and_harms_no_file(tmp_path):
    photo(tmp_path / "red.jpg"), photo(tmp_path / "blue.jpg", (600, 900), (30, 30, 200))
    js.save(js.generate(js.Design(size=(180, 120), pieces=12)), tmp_path / "t.jigsaw")
    (tmp_path / "o.csv").write_text(
        "name,picture,text,pieces\nAnn,red.jpg,,\n../Bob,blue.jpg,Bo,20\nLost,none.jpg,,\nTiny,,,9000\nMine,,,\n"
    )
    out = tmp_path / "out"
    out.mkdir()
    (out / "Mine.svg").write_text("my drawing")
    words = ["batch", *(str(tmp_path / name) for name in ("t.jigsaw", "o.csv")), "--to", str(out), "--json"]
    for _ in ("first", "again, over its own files"):
        done = CliRunner().invoke(program, words, standalone_mode=False)
        ann, bob, lost, tiny, mine = json.loads(done.stdout)["orders"]
        assert (done.return_value, ann["refusal"], bob["refusal"]) == (1, None, None)
    assert "none.jpg" in lost["refusal"] and "too small" in tiny["refusal"] and "in the way" in mine["refusal"]
    assert (out / "Mine.svg").read_text() == "my drawing" and not (out / "Mine.png").exists()
    assert {path.name for path in tmp_path.iterdir()} == {"red.jpg", "blue.jpg", "t.jigsaw", "o.csv", "out"}

    template, same, upright = (
        js.load(path) for path in (tmp_path / "t.jigsaw", out / "Ann.jigsaw", out / "_Bob.jigsaw")
    )
    assert np.array_equal(same.cut.chains.curves, template.cut.chains.curves)
    assert upright.cut.size == pytest.approx((120, 180)) and upright.design.whimsies[0].text == "Bo"
    assert js.check(out / "Ann.svg").cut.piece_count == 12

    page = pypdfium2.PdfDocument(out / "contact sheet.pdf")[0]
    text = page.get_textpage().get_text_range()
    assert all(part in text for part in ("1. Ann", "12 pieces, 180 × 120 mm", "3. Lost", "Not made"))
    red, _, blue = page.render(scale=1).to_pil().convert("RGB").getpixel((60, 200))
    assert red > 150 > blue


@pytest.mark.parametrize("name", ["childs-tray", "name-puzzle"])
@pytest.mark.parametrize("text", ["MIA", "Maximilian", "Priya", "Élodie"])
def test_the_childrens_templates_make_no_small_parts(name, text):
    puzzle = js.make_order(js.find_template(name), js.Order("a", text=text))
    assert puzzle.cut.piece_count == (12 if name == "childs-tray" else len(text))
    assert not puzzle.faults and np.nanmin(js.measure(puzzle).oversize) > 0


def test_an_order_cannot_give_a_child_small_parts():
    with pytest.raises(js.InputError, match="small-parts cylinder"):
        js.make_order(js.find_template("childs-tray"), js.Order("a", pieces=80))


def test_a_guest_book_has_a_piece_for_each_name():
    names = "\n".join(f"Guest {number}" for number in range(23))
    assert js.make_order(js.find_template("guest book"), js.Order("a", text=names)).cut.piece_count == 23


def test_the_premium_template_has_its_count_its_figures_and_a_name(tmp_path):
    puzzle = js.make_order(js.find_template("premium"), js.Order("a", photo(tmp_path / "a.jpg"), "Ada"))
    assert (puzzle.cut.piece_count, puzzle.cut.is_whimsy.sum(), puzzle.faults) == (250, 26, ())


def test_a_shaped_animal_needs_a_photo():
    with pytest.raises(js.InputError, match="give the order a picture"):
        personalise(js.find_template("shaped-animal"), js.Order("a"))


def test_a_saved_template_keeps_its_hand_edits(tmp_path):
    edited = js.edit.merge_pieces(js.generate(js.Design(size=(160, 120), grid=(4, 3))), 1, 2)
    js.save_template(edited, "My / tray")
    assert list(js.list_templates()) == [*PRESETS, "My _ tray"]
    made = js.make_order(js.find_template("my tray"), js.Order("a", photo(tmp_path / "a.jpg", (600, 900))))
    assert np.array_equal(made.cut.chains.curves, edited.cut.chains.curves) and made.design.picture
    with pytest.raises(js.InputError, match="built-in"):
        js.save_template(edited, "Premium")
