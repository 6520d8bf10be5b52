"""Cases from the sweep, many of which once came out wrong. Each is a line of designs.jsonl."""

from pathlib import Path

import pytest
from sweep.cases import read_case
from sweep.judging import judge

import jigsawstudio as js

SAVED = [read_case(line) for line in Path(__file__).with_name("designs.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", SAVED, ids=[f"{line}-{case.design.style}" for line, case in enumerate(SAVED, 1)])
def test_a_saved_case_is_sound_when_written_and_read_back(case, tmp_path):
    outcome = judge(case, tmp_path)
    assert outcome.verdict == "sound", outcome


FOLLOWING = [case for case in SAVED if case.design.guides.follow and not case.design.outline.whole_parts]


@pytest.mark.parametrize("case", [case for case in FOLLOWING if not case.demands])
def test_a_saved_design_that_follows_its_picture_has_about_its_count(case):
    assert js.generate(case.design).cut.piece_count == pytest.approx(case.design.pieces, rel=0.1)
