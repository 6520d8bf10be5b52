import numpy as np
import pytest
import shapely

from jigsawstudio.geometry.polygons import holes_of
from jigsawstudio.regions.text import set_text


def bays_of(letter):
    """The area of its holes and gaps."""
    return letter.convex_hull.area - letter.area


@pytest.mark.parametrize("weight", [0.5, 1])
@pytest.mark.parametrize("letter", "aegsABEimw8")
def test_a_fattened_letter_keeps_its_holes_and_gaps(letter, weight):
    plain, fat = (set_text(letter, "", amount, 0).parts for amount in (0, weight))
    plain_holes, fat_holes = (np.sort(shapely.area(holes_of(parts)[0])) for parts in (plain, fat))
    assert (len(fat), len(fat_holes)) == (len(plain), len(plain_holes))
    assert (fat_holes > 0.4 * plain_holes).all()
    plain, fat = shapely.multipolygons(plain), shapely.multipolygons(fat)
    assert bays_of(fat) > 0.6 * bays_of(plain)
    assert fat.area > 1.2 * plain.area


def test_letters_stay_apart_and_share_their_baseline():
    bottoms = shapely.bounds(set_text("IEH", "", 1, 0).parts)[:, 3]
    assert bottoms == pytest.approx([bottoms[0]] * 3, abs=1)
