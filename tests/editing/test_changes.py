from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from editing_aids import assert_partition, bytes_of, random_edit, sample, seam_near

from jigsawstudio.editing.changes import CutChange
from jigsawstudio.editing.points import move_point
from jigsawstudio.editing.tabs import tab_context
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.errors import InputError
from jigsawstudio.styles.registry import STYLES


def test_a_change_holds_only_the_seams_that_differ():
    cut = sample("classic").cut
    seam = seam_near(cut, 80, 60)
    change = CutChange.between(cut, move_point(cut, seam, 6, (0.3, 0.3)))
    assert change.old.seams.records["id"].tolist() == [cut.seams.records["id"][seam]]
    assert len(change.new.seams) == 1
    assert not len(change.old.pieces)


def test_a_change_between_unrelated_cuts_is_exact():
    old = sample("classic").cut
    new = replace(sample("tray").cut, engravings=Chains.of([bezier.lines((5, 5), (9, 9))]))
    change = CutChange.between(old, new)
    assert bytes_of(change.apply(old)) == bytes_of(new)
    assert bytes_of(change.revert(new)) == bytes_of(old)


def test_the_sign_of_zero_is_a_difference():
    cut = sample("classic").cut
    seam = int(np.flatnonzero((cut.chains.ends == 0).any(axis=(1, 2)))[0])
    signed = cut.redraw({seam: np.where(cut.chains[seam] == 0, -cut.chains[seam], cut.chains[seam])})
    assert bytes_of(CutChange.between(cut, signed).apply(cut)) == bytes_of(signed) != bytes_of(cut)


@pytest.mark.parametrize("name", [*STYLES, "imported", "tray"])
def test_random_edits_keep_a_partition_in_every_style_and_revert_exactly(name):
    puzzle, random = sample(name), np.random.default_rng(len(name))
    cuts, context, done = [puzzle.cut], tab_context(puzzle.design), set()
    for _ in range(40):
        with suppress(InputError):
            edit, cut = random_edit(cuts[-1], context, random)
            cuts.append(cut)
            done.add(edit)
    assert len(done) >= 6
    assert_partition(cuts[-1], puzzle.cut.areas.sum())
    cut = cuts.pop()
    for before in reversed(cuts):
        cut = CutChange.between(before, cut).revert(cut)
    assert bytes_of(cut) == bytes_of(puzzle.cut)
