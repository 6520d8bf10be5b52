import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import shapely
from drawings import svg
from msgspec.structs import replace

from jigsawstudio.geometry.discs import find_core
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.regions.whimsies.cuttable import is_cuttable
from jigsawstudio.regions.whimsies.figure import STURDY_SIZE
from jigsawstudio.regions.whimsies.library.catalogue import entry_named, list_figures, list_themes, search_figures
from jigsawstudio.regions.whimsies.library.entry import Source
from jigsawstudio.regions.whimsies.library.user import add_figure_folder, remove_figure_theme
from jigsawstudio.regions.whimsies.motifs import library_names, motif_of, settle_figure

THEMES = "cats dogs farm woodland sea birds garden people wedding baby christmas travel space myth"
RELEASED = """acorn anchor bird butterfly cat dog dolphin dove duck elephant fish flower fox frog hedgehog key maple
moon mushroom oak owl pine rabbit rocket sailboat seahorse snail squirrel swan teapot tulip turtle whale"""
SKIFF = svg('<path d="M0 0H100L80 40H20Z"/>').data


def entries_from(source, theme=None):
    return [entry for entry in list_figures(theme) if entry.source is source]


def names_found(query, theme=None):
    return [entry.name for entry in search_figures(query, theme)]


def test_the_library_has_every_released_name_and_over_a_thousand_icons():
    assert {*RELEASED.split(), "heart", "star"} <= set(library_names())
    assert len(entries_from(Source.DRAWN)) >= 120
    assert len(entries_from(Source.ICON)) > 1000
    assert all(entry_named(entry.name) is entry for entry in list_figures()[::50])


@pytest.mark.parametrize("theme", THEMES.split())
def test_a_theme_has_enough_different_figures(theme):
    assert len(entries_from(Source.DRAWN, theme)) >= 10
    assert len(list_figures(theme)) >= 25


def test_our_own_figures_are_cuttable_as_drawn_at_the_sturdy_size():
    assert not [e.name for e in entries_from(Source.DRAWN) if not is_cuttable(e.motif().polygon, 1 / STURDY_SIZE)]


@pytest.mark.parametrize("name", library_names())
def test_our_own_figure_gains_no_thin_neck_as_it_grows(name):
    """A pocket with a narrow mouth is a mere tip in a small figure, and hangs on a neck once a disc fits in it."""
    motif = entry_named(name).motif()
    areas = (motif.polygon, motif.polygon.buffer(1).difference(motif.polygon))
    sizes = motif.sound_from * 1.01 ** np.arange(140)
    assert not [necks for necks in sizes for area in areas if find_core(area, 1 / necks).geom_type != "Polygon"]


def test_the_stored_figures_are_those_of_the_sketches(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "tools")
    import make_figures

    sketches = {sketch.name: sketch for sketch in make_figures.read_sketches()}
    assert sorted(sketches) == list(library_names())
    for name in library_names()[::24]:
        fresh = make_figures.draw_figure(sketches[name].lines)
        assert fresh.polygon.hausdorff_distance(entry_named(name).motif().polygon) < 0.005


def test_every_icon_is_in_its_font_and_a_sample_is_cuttable():
    icons = entries_from(Source.ICON)
    assert all(icon.make.args[0].read_contours(icon.name.partition("-")[2]) for icon in icons)
    for icon in icons[::40]:
        figure = icon.motif().make_cuttable(36, 2).polygon
        assert figure.is_valid and is_cuttable(figure, 2 / 36), icon.name


@pytest.mark.parametrize("name", ["ph-crown-simple", "mdi-tram"])
def test_a_crack_in_a_glyph_leaves_no_loop_in_the_figure(name):
    assert entry_named(name).motif().loop.flatten(1e-6).rings()[0].is_simple


@pytest.mark.parametrize("family", ["dancer", "snowflake", "leaf", "blossom"])
def test_each_seed_gives_a_new_member_of_a_family(family):
    entry = entry_named(family)
    assert len({entry.draw(seed).data for seed in range(12)}) == 12
    assert entry.draw(3) == entry.draw(3)
    assert all(is_cuttable(entry.motif(seed).make_cuttable(36, 2).polygon, 2 / 36) for seed in range(12))


def test_figures_are_read_without_qt():
    code = (
        "import sys; from jigsawstudio.regions.whimsies.library.catalogue import entry_named;"
        "[entry_named(name).motif() for name in ('cat', 'mdi-cat', 'dancer')]; print('PySide6' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.stdout.strip(), result.stderr) == ("False", "")


def test_a_search_finds_names_words_and_themes_with_our_own_first(qapp):
    assert names_found("Cats")[0] == "cat"
    assert {"kitten", "mdi-cat"} <= set(names_found("cat"))
    assert names_found("airplane", "travel").count("aeroplane") == 1
    assert names_found("horse rear") == ["horse-rearing"]
    assert not names_found("poodle", "sea")
    assert "horse" in names_found("", "Horses and farm")
    assert any(name.startswith("♞@") for name in names_found("chess knight"))


@pytest.mark.parametrize("name", ["♞", "U+265E", "♞@dejavu sans", "♞\ufe0f"])
def test_a_glyph_is_named_by_its_character_or_code(qapp, name):
    entry = entry_named(name)
    assert entry.title == "Black chess knight"
    assert entry_named(entry.name).draw() == entry.draw()
    assert 0.2 < entry.motif().polygon.area < 0.8


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("dachsund", "did you mean dachshund"),
        ("zzzzzz", "--search"),
        ("♞@No Such Font", "unknown font"),
        ("U+10FFF0@DejaVu Sans", "has no outline"),
        ("U+FFFFFF", "not a character"),
    ],
)
def test_an_unknown_name_is_refused_with_a_hint(qapp, name, words):
    with pytest.raises(InputError, match=words):
        entry_named(name)


def test_an_embedded_figure_stays_until_the_name_changes():
    dancer = settle_figure(Whimsy(name="Dancer"), 2, seed=1)
    assert settle_figure(dancer, 2, seed=2) == dancer != settle_figure(Whimsy(name="dancer"), 2, seed=2)
    assert settle_figure(replace(dancer, name="cat"), 2, seed=1).figure == entry_named("cat").draw()


@pytest.mark.parametrize("data", [b"", b"<svg/>", b'<svg><path d="M0 0C1 2"/><path d=""/></svg>'])
def test_a_damaged_figure_is_refused(data):
    with pytest.raises(InputError, match="damaged"):
        motif_of(Whimsy(name="cat", figure=Asset("cat", data)))


def test_a_folder_joins_the_library_and_leaves_it(tmp_path):
    folder = tmp_path / "Große Boote"
    folder.mkdir()
    for name, data in {"Skiff.SVG": SKIFF, "skiff!.svg": SKIFF, "torn.svg": b"<svg", "._skiff.svg": b"x"}.items():
        (folder / name).write_bytes(data)
    added = add_figure_folder(folder)
    assert added.names == ["my-große-boote-skiff", "my-große-boote-skiff-2"]
    assert ["torn.svg" in reason for reason in added.skipped] == [True]
    assert add_figure_folder(folder) == added
    assert sorted(names_found("skiff")) == added.names
    whimsy = settle_figure(Whimsy(name=added.names[0]), 2, 0)
    remove_figure_theme("Große Boote")
    assert added.theme not in list_themes()
    assert motif_of(whimsy).polygon.area == pytest.approx(0.32, abs=0.001)


def test_a_theme_name_cannot_lead_out_of_the_library(tmp_path, user_folder):
    (tmp_path / "skiff.svg").write_bytes(SKIFF)
    add_figure_folder(tmp_path, "../../boats")
    assert (user_folder / "whimsies/boats/skiff.svg").exists()
    with pytest.raises(InputError, match="unknown theme"):
        remove_figure_theme("..")


def test_a_folder_without_drawings_is_refused(tmp_path):
    for folder, words in ((tmp_path, "holds no drawing"), (tmp_path / "gone", "cannot read the folder")):
        with pytest.raises(InputError, match=words):
            add_figure_folder(folder)


def test_the_command_adds_searches_and_lists_themes(tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "jigsawstudio", "whimsies", "--json", *words]
        return [item["name"] for item in json.loads(subprocess.run(command, capture_output=True, check=True).stdout)]

    (tmp_path / "skiff.svg").write_bytes(SKIFF)
    assert run("--add", str(tmp_path), "--theme", "Boats") == ["my-boats-skiff"] == run("--search", "skiff")
    assert "boats" in run("--themes")


def cut_at(body, size):
    motif = motif_of(Whimsy(file=svg(body), size=size, neck=2))
    return shapely.transform(motif.polygon, lambda points: points * 100), motif


def width_across(polygon, x):
    return polygon.intersection(shapely.LineString([(x, -99), (x, 99)])).length


DUMBBELL = '<path d="M0 0H30V19H70V0H100V40H70V21H30V40H0Z"/>'


@pytest.mark.parametrize(("size", "least"), [(25, 2.0), (40, 2.45), (70, 3.1)])
def test_a_thin_limb_is_thickened_only_as_far_as_the_neck_and_its_lever_need(size, least):
    figure, _ = cut_at(DUMBBELL, size)
    assert least <= width_across(figure, 0) * size / 100 < least + 0.55
    assert width_across(figure, 35) == pytest.approx(40, abs=0.1)


def test_a_figure_that_is_large_enough_keeps_its_very_curves():
    stout = '<path d="M0 0H30V12H70V0H100V40H70V28H30V40H0Z"/>'
    assert np.array_equal(cut_at(stout, 160)[1].loop.curves, motif_of(Whimsy(file=svg(stout))).loop.curves)


def test_a_hairline_gap_is_closed_and_engraved():
    figure, motif = cut_at('<path d="M0 0H100V29.5H30V30.5H100V60H0Z"/>', 40)
    assert width_across(figure, 20) == pytest.approx(60, abs=0.2)
    assert motif.engravings.lengths.sum() > 0.6


@pytest.mark.parametrize("bulb", ["V-2H47.6V-4.5H52.4V-2H50.8", "V2H47.6V4.5H52.4V2H50.8"], ids=["figure", "neighbour"])
def test_no_scrap_hangs_on_a_pinch(bulb):
    figure, _ = cut_at(f'<path d="M0 0H49.2{bulb}V0H100V60H0Z"/>', 40)
    for area in (figure, figure.buffer(20).difference(figure)):
        assert area.buffer(-1).geom_type == "Polygon"


def test_near_parts_are_joined_and_a_far_one_is_left_out():
    figure, motif = cut_at('<path d="M0 0H45V40H0ZM55 0H100V40H55ZM40 90H50V99H40Z"/>', 40)
    assert motif.dropped == 1
    assert figure.bounds == pytest.approx((-50, -20, 50, 20), abs=0.3)
    assert is_cuttable(figure, 5)


@pytest.mark.parametrize(("page", "size"), [('width="50mm" height="50mm"', 40), ('width="500" height="500"', None)])
def test_only_a_physical_unit_gives_a_true_size(page, size):
    data = f'<svg xmlns="http://www.w3.org/2000/svg" {page} viewBox="0 0 100 100"><path d="M0 0H80V40H0Z"/></svg>'
    assert motif_of(Whimsy(file=Asset("bar.svg", data.encode()))).true_size == pytest.approx(size)
