import math

import pytest

from jigsawstudio import CutOut, Design, Engraving, Face, Guides, InputError, Stroke


@pytest.mark.parametrize(
    "changes",
    [
        {"guides": Guides(keep_whole=(Stroke(((math.nan, 1.0),), 5.0),))},
        {"guides": Guides(keep_whole=(Stroke((), 5.0),))},
        {"guides": Guides(size_strokes=(Stroke(((1.0, 1.0),), 0.0),))},
        {"guides": Guides(faces=(Face(((0.0, 0.0), (math.inf, 0.0)), (1.0, 1.0)),))},
        {"cut_out": CutOut(strokes=(Stroke(((1.0, 1.0),), 5.0, 7.0),))},
        {"engravings": (Engraving(text="A", centre=(math.nan, 0.0)),)},
    ],
)
def test_a_mark_that_could_not_be_drawn_or_saved_is_refused(changes):
    with pytest.raises(InputError):
        Design(**changes).validate()
