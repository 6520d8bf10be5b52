from pathlib import Path

import numpy as np
import pytest
import sample_style
from sample_style import STYLE

from jigsawstudio import Design, Outline, Whimsy, generate
from jigsawstudio.geometry.bezier import as_complex
from jigsawstudio.styles.registry import STYLES


def test_the_sample_style_fills_a_heart_with_whimsies(monkeypatch):
    monkeypatch.setitem(STYLES, STYLE.name, STYLE)
    whimsies = (Whimsy(name="cat"), Whimsy(name="fish"))
    puzzle = generate(Design(style="diamond", size=320, pieces=80, outline=Outline(shape="heart"), whimsies=whimsies))
    cut = puzzle.cut
    assert puzzle.faults == ()
    assert cut.piece_count == pytest.approx(80, rel=0.05)
    assert cut.is_whimsy.sum() == 2
    chords = np.diff(as_complex(cut.chains.ends[cut.seams.has_tab]))
    assert np.median(np.degrees(np.angle(chords)) % 90) == pytest.approx(45, abs=2)


def test_the_manual_shows_this_very_style():
    source = Path(sample_style.__file__)
    code = source.read_text("utf-8").split("\n\n", 1)[1]
    assert code in (source.parents[1] / "docs/architecture.md").read_text("utf-8")
