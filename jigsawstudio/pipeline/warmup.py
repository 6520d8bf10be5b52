"""Compiling every kernel ahead of the work, once for each installed copy."""

import hashlib
import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from jigsawstudio.geometry.kernel import KERNEL_FILES, cache_folder
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.settings import Settings, Value, describe
from jigsawstudio.storage.files import write_files

_SAMPLE_SIZE, _SAMPLE_PIECES = (90.0, 60.0), 6
"""The least that has seams meeting inside it, at a piece size that every style can make."""


def is_warm() -> bool:
    """Whether `warm_up` has run since the kernels' files, Python or numba last changed. Quick, as it loads none."""
    try:
        stamp = json.loads(_stamp_file().read_bytes())
        return stamp == _date_files(stamp)
    except (OSError, ValueError):
        return False


def warm_up() -> None:
    """Call every kernel on a little work, and load the libraries that the styles use.

    Each style makes a small puzzle, so a new style needs nothing here. Any other new kernel needs a call.
    """
    import numpy as np

    from jigsawstudio.analysis.measures import measure_pieces
    from jigsawstudio.cam.planning import lay_out
    from jigsawstudio.cam.timeline import Timeline
    from jigsawstudio.model.design import Design
    from jigsawstudio.model.machine import Machine
    from jigsawstudio.model.packing import Packing
    from jigsawstudio.pictures.segmentation.superpixels import find_superpixels
    from jigsawstudio.pipeline.generation import generate
    from jigsawstudio.styles.registry import STYLES

    for name, style in STYLES.items():
        design = Design(style=name, settings=_switch_on(style.defaults), size=_SAMPLE_SIZE, pieces=_SAMPLE_PIECES)
        puzzle = generate(design, force=True)
    Timeline.of(lay_out(puzzle))
    lay_out(replace(puzzle, design=puzzle.design.but(machine=Machine(layout="spaced"))))
    generate(Design(size=_SAMPLE_SIZE, pieces=_SAMPLE_PIECES, packing=Packing(count=2, cover=0.4)), force=True)
    measure_pieces(puzzle.cut, puzzle.design.material)
    find_superpixels(np.zeros((2, 2, 3), np.float32), np.zeros((2, 2)), 2)
    _write_stamp()


def _switch_on(defaults: Settings) -> dict[str, Value]:
    """A strength that is zero by default may have a kernel behind it, so each is turned up half way."""
    strengths = (field for field in describe(type(defaults)) if field.kind == "number" and field.high == 1)
    return {field.name: 0.5 for field in strengths if getattr(defaults, field.name) == 0}


def _stamp_file() -> Path:
    """One for each pair of installed copy and Python."""
    copy = hashlib.sha256(ascii((__file__, sys.executable)).encode()).hexdigest()[:16]
    return cache_folder() / f"{copy}.ready"


def _write_stamp() -> None:
    """List the files whose change makes numba compile again, each with its date."""
    numba = find_spec("numba")
    files = [*KERNEL_FILES, __file__, sys.executable, *([numba.origin] if numba and numba.origin else [])]
    stamp = json.dumps(_date_files(files)).encode()
    with suppress(InputError):
        write_files({_stamp_file(): stamp}, folders=[cache_folder()], durable=False)


def _date_files(files: Iterable[str]) -> dict[str, float | None]:
    return {file: Path(file).stat().st_mtime if Path(file).exists() else None for file in files}
