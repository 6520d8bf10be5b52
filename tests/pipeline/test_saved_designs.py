"""Random designs from the sweep, many of which once came out wrong. Each is a line of designs.jsonl."""

from pathlib import Path

import msgspec
import pytest
import shapely

import jigsawstudio as js
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pipeline.capacity import TooManyPieces


class Saved(msgspec.Struct):
    picture: str | None
    design: js.Design


DECODER = msgspec.json.Decoder(Saved, dec_hook=lambda _, file: js.Asset(file[0], file[1].encode()))
SAVED = DECODER.decode_lines(Path(__file__).with_name("designs.jsonl").read_bytes())


@pytest.mark.parametrize("saved", SAVED, ids=[f"{line}-{each.design.style}" for line, each in enumerate(SAVED, 1)])
def test_a_saved_design_is_sound_when_written_and_read_back(saved, tmp_path):
    design = saved.design.but(picture=saved.picture and js.Picture(gallery_asset(saved.picture)))
    try:
        puzzle = js.generate(design)
    except TooManyPieces as refusal:
        puzzle = js.generate(design.but(pieces=refusal.most))
    cut = puzzle.cut
    assert shapely.is_valid(cut.polygons(tolerance=0.005)).all()
    assert cut.areas.sum() == pytest.approx(cut.chains.swept_areas[cut.seams.on_boundary].sum(), rel=1e-9)
    assert not saved.picture or cut.piece_count == pytest.approx(design.pieces, rel=0.1)

    js.export(puzzle, tmp_path / "a.svg")
    again = js.check(tmp_path / "a.svg", design.material)
    assert [fault for fault in again.faults if puzzle.design.locks or fault.kind != "unlocked"] == []
    assert len(again.cut.pieces) == len(cut.pieces)
