"""The count that is asked for is the count that is made."""

import numpy as np
import pytest
from msgspec.structs import replace

from jigsawstudio import STYLES, Design, Guides, Outline, Picture, Stroke, Whimsy, generate, update
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pipeline.count import complete_to_count
from jigsawstudio.pipeline.plan.planning import plan_puzzle
from jigsawstudio.pipeline.resolving import ResolvedDesign

WITH_ROWS = [name for name, style in STYLES.items() if not style.exact_count]
CATS = (Whimsy(name="cat"),) * 2
FACE = Guides(keep_whole=(Stroke(points=((100, 80),), radius=25),))


def test_styles_with_no_rows_need_not_be_asked():
    assert not {"voronoi", "shatter", "victorian", "swirl", "starfish", "coral", "maze", "fractal"} & set(WITH_ROWS)


@pytest.mark.parametrize("style", STYLES)
def test_a_guest_book_has_a_piece_for_each_guest(style):
    design = Design(style=style, size=(260, 240), pieces=47, exact=style in WITH_ROWS)
    for changes in ({}, {"outline": Outline(shape="heart"), "whimsies": CATS}, {"guides": FACE}):
        assert generate(design.but(**changes)).cut.piece_count == 47


@pytest.mark.parametrize("style", ["classic", "voronoi", "victorian", "starfish"])
def test_the_count_holds_when_following_a_picture(style):
    picture, guides = Picture(gallery_asset("koi")), Guides(follow=0.8)
    design = Design(style=style, size=(240, 160), pieces=59, exact=True, picture=picture, guides=guides)
    assert generate(design).cut.piece_count == 59


def test_rows_stay_even_unless_the_very_count_is_asked_for():
    design = Design(size=(300, 200), pieces=97)
    assert generate(design).cut.piece_count == 96
    cut = generate(design.but(exact=True)).cut
    assert cut.piece_count == 97
    assert cut.areas.max() < 1.5 * cut.usual_area


@pytest.mark.parametrize("style", ["classic", "voronoi", "victorian", "starfish"])
def test_the_count_holds_as_whimsies_come_move_and_go(style):
    puzzle = generate(Design(style=style, size=(300, 200), pieces=80, exact=True))
    cat = Whimsy(name="cat", centre=(100, 100), size=50)
    for whimsies in ((cat,), (replace(cat, centre=(190, 90)),), ()):
        puzzle = update(puzzle, puzzle.design.but(whimsies=whimsies))
        assert (puzzle.cut.piece_count, puzzle.faults) == (80, ())


@pytest.mark.parametrize("offset", [-3, 4])
def test_a_filling_that_misses_the_count_is_made_good(offset):
    resolved = ResolvedDesign(Design(style="voronoi", size=(200, 150), pieces=40))
    puzzle, _ = complete_to_count(
        resolved, lambda extra: plan_puzzle(resolved, extra=extra + offset), 40, lambda *_: None
    )
    assert (puzzle.cut.piece_count, puzzle.faults, puzzle.is_checked) == (40, (), True)
    assert np.max(puzzle.cut.areas) < 2.2 * puzzle.cut.usual_area
