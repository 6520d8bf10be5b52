"""The style and the writer that the architecture page shows are real ones."""

import re
from pathlib import Path

import numpy as np
import pytest
import sample_style
import sample_writer
from sample_style import STYLE

from jigsawstudio import Design, Outline, Whimsy, generate
from jigsawstudio.cam.planning import lay_out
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


def test_the_sample_writer_draws_the_whole_cut():
    job = lay_out(generate(Design(size=(120, 90), pieces=12)))
    text = sample_writer.hpgl_bytes(job.sheets[0], None).decode()
    paths = [np.array(f"{start},{rest}".split(","), int) for start, rest in re.findall(r"PU(.+);\nPD(.+);", text)]
    length = sum(np.hypot(*np.diff(path.reshape(-1, 2), axis=0).T).sum() for path in paths)
    assert length / sample_writer.UNITS_PER_MM == pytest.approx(job.cut_length, rel=0.005)


@pytest.mark.parametrize("sample", [sample_style, sample_writer])
def test_the_manual_shows_this_very_code(sample):
    source = Path(sample.__file__)
    code = source.read_text("utf-8").split("\n\n", 1)[1]
    assert code in (source.parents[1] / "docs/architecture.md").read_text("utf-8")
