from dataclasses import replace

import numpy as np
import pytest
import shapely
from cutting import as_cut, lines_of, on_machine, paths_of, puzzle_of

from jigsawstudio import Asset, Picture, Whimsy
from jigsawstudio.cam.job import PartKind
from jigsawstudio.cam.naming import name_sheets
from jigsawstudio.cam.planning import lay_out
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import transform_chains
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.pictures.gallery import gallery_asset

PLAQUE = b"""<svg xmlns="http://www.w3.org/2000/svg" width="60mm" height="40mm" viewBox="0 0 60 40">
<path d="M0 0H60V40H8Z"/><g id="engrave"><path d="M22 10V30H40" fill="none" stroke="blue"/></g></svg>"""


def engraved(*chains):
    puzzle = puzzle_of()
    return replace(puzzle, cut=replace(puzzle.cut, engravings=Chains.of(chains)))


def owl(picture=False):
    puzzle = puzzle_of(whimsies=(Whimsy(name="owl"),))
    return replace(puzzle, design=puzzle.design.but(picture=Picture(file=gallery_asset("koi")) if picture else None))


@pytest.mark.parametrize(
    "settings",
    [{"layout": "spaced"}, {"layout": "spaced", "rotate": True, "bed": "110x110"}, {"bed": "90x90"}, {"mirror": True}],
)
def test_an_engraving_across_pieces_is_clipped_to_each_and_moves_with_it(settings):
    puzzle = engraved(bezier.polyline([(-20, 40), (170, 40)]), bezier.arc((75, 50), 30, 0, 2 * np.pi))
    sheets = lay_out(on_machine(puzzle, details="front", **settings)).working_sheets
    drawn = shapely.multilinestrings(lines_of(puzzle.cut.engravings))
    expected = shapely.length(shapely.intersection(puzzle.cut.polygons(tolerance=0.002), drawn))
    found = np.zeros(len(expected))
    for sheet in sheets:
        scored = shapely.multilinestrings(lines_of(paths_of(sheet, "score")))
        found[sheet.pieces] += np.nan_to_num(shapely.length(shapely.intersection(as_cut(puzzle, sheet), scored)))
    assert (expected > 1).sum() > 8
    assert found == pytest.approx(expected, abs=0.2)
    assert sum(paths_of(sheet, "score").lengths.sum() for sheet in sheets) == pytest.approx(150 + 60 * np.pi, abs=0.1)


def test_on_shared_seams_an_engraving_stays_one_curved_path():
    scored = paths_of(lay_out(engraved(bezier.arc((75, 50), 30, 0, 2 * np.pi))).sheets[0], "score")
    assert scored.closed.tolist() == [True] and len(scored.curves) < 40


@pytest.mark.parametrize(
    ("picture", "settings", "scored_files"),
    [
        (False, {}, [""]),
        (False, {"details": "back"}, ["-back"]),
        (False, {"details": "none"}, []),
        (True, {}, []),
        (True, {"details": "front"}, [""]),
        (True, {"mirror": True}, [""]),
        (True, {"mirror": True, "details": "front"}, ["-front"]),
    ],
)
def test_details_go_where_asked_and_never_on_a_picture_unasked(picture, settings, scored_files):
    puzzle = owl(picture)
    job = lay_out(on_machine(puzzle, **settings))
    scored = {end: sheet for end, sheet in name_sheets(job).items() if len(paths_of(sheet, "score"))}
    assert list(scored) == scored_files
    assert any("left off the picture" in note.text for note in job.notes) == (picture and not settings)
    for sheet in scored.values():
        assert sheet.mirrored == (settings.get("details", "back" if settings else "front") == "back")
        (whimsy,) = as_cut(puzzle, sheet)[puzzle.cut.is_whimsy]
        assert whimsy.buffer(0.02).contains(shapely.multilinestrings(lines_of(paths_of(sheet, "score"))))


def test_a_library_figures_details_turn_over_with_it():
    (sheet,) = lay_out(on_machine(owl(), mirror=True)).sheets
    turned = transform_chains(owl().cut.engravings, np.array([[-1, 0, 150], [0, 1, 0]]))
    assert paths_of(sheet, "score").curves == pytest.approx(turned.curves)


@pytest.mark.parametrize("angle", [0.0, 30.0])
def test_a_letter_on_a_whimsy_reads_the_right_way_from_the_back(angle):
    puzzle = puzzle_of(whimsies=(Whimsy(file=Asset("l.svg", PLAQUE), centre=(75.0, 50.0), size=50.0, angle=angle),))

    def turn_of(letter):
        first, second = letter[0, 3] - letter[0, 0], letter[-1, 3] - letter[-1, 0]
        return bezier.cross(first, second)

    (sheet,) = lay_out(on_machine(puzzle, mirror=True)).sheets
    (letter,) = paths_of(sheet, "score")
    assert turn_of(letter) == pytest.approx(turn_of(puzzle.cut.engravings[0]))
    assert as_cut(puzzle, sheet)[puzzle.cut.is_whimsy][0].contains(shapely.LineString(bezier.flatten(letter, 0.1)))


def test_a_name_across_pieces_reads_the_right_way_from_the_back():
    letter = bezier.polyline([(20, 20), (20, 70), (60, 70)])
    (scored,) = paths_of(lay_out(on_machine(engraved(letter), mirror=True)).sheets[0], "score")
    assert scored[[0, -1], [0, 3]] == pytest.approx(np.array([(90, 20), (130, 70)]))


@pytest.mark.parametrize("mirror", [False, True])
def test_no_number_lands_on_an_engraving(mirror):
    puzzle = engraved(*(bezier.polyline([(0, y), (150, y)]) for y in (12.5, 37.5, 62.5, 87.5)))
    (sheet,) = lay_out(on_machine(puzzle, numbers=True, mirror=mirror)).sheets
    details, numbers = (
        shapely.multilinestrings(lines_of(paths_of(sheet, role))) for role in ("score", "score-numbers")
    )
    assert details.distance(numbers) > 0.3


@pytest.mark.parametrize(
    ("settings", "part"), [({}, "back"), ({"mirror": True}, "puzzle"), ({"details": "front"}, "puzzle")]
)
def test_numbers_stay_off_a_picture_unless_the_front_is_asked_for(settings, part):
    job = lay_out(on_machine(owl(picture=True), numbers=True, **settings))
    assert [found.kind for found in job.parts if len(paths_of(found.sheets[0], "score-numbers"))] == [part]


def test_a_board_trimmed_for_both_sides_turns_over_onto_itself():
    job = lay_out(on_machine(owl(), jig=True, details="back"))
    assert [part.kind for part in job.parts] == [PartKind.JIG, PartKind.BACK, PartKind.PUZZLE, PartKind.MARKS]
    sheet = job.sheets[0]
    trim = bezier.flatten(sheet.marks[3], 0.1)
    assert trim[::-1] * (-1, 1) + (sheet.width, 0) == pytest.approx(trim)
