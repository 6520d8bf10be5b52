"""Compiling every kernel ahead of the work, once for each installed copy."""

import gc
import hashlib
import json
import signal
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jigsawstudio.geometry import native
from jigsawstudio.geometry.kernel import KERNEL_FILES, cache_folder
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.limits import COARSE_FLATNESS
from jigsawstudio.model.settings import Settings, Value, describe
from jigsawstudio.storage.files import resource, write_files

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

    from jigsawstudio.model.puzzle import Puzzle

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
    for step in _list_steps():
        step()
    _write_stamp()


def warm_up_backwards() -> None:
    """For a second process beside `warm_up`. Each finds in the cache what the other has compiled."""
    warm_up_checks()
    for step in reversed(_list_steps()):
        step()


def warm_up_checks() -> None:
    """For a second process beside any work: the slowest of the kernels that every puzzle needs once it is cut."""
    import numpy as np

    from jigsawstudio.analysis.boundaries import FlatSeams
    from jigsawstudio.analysis.measures import measure_pieces
    from jigsawstudio.analysis.turning import measure_play
    from jigsawstudio.cam.planning import lay_out

    puzzle = load_welcome_puzzle()
    cut, material = puzzle.cut, puzzle.design.material
    measure_play(FlatSeams.of(cut, COARSE_FLATNESS), np.arange(len(cut.pieces)), material.kerf, material.min_neck)
    lay_out(puzzle)
    measure_pieces(cut, material)


def load_welcome_puzzle() -> "Puzzle":
    """The window's first puzzle. It is shipped finished, so it needs no kernel."""
    from jigsawstudio.storage.archive import SUFFIX, load_puzzle

    return load_puzzle(resource(f"welcome{SUFFIX}"))


def start_process(work: Callable[[], object]) -> "BaseProcess":
    """Run `work` on another core. It ends with this process, if not before."""
    import multiprocessing

    child = multiprocessing.get_context("spawn").Process(target=_work_quietly, args=[work], daemon=True)
    child.start()
    return child


def _work_quietly(work: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a terminal sends Ctrl+C to children too
    gc.disable()  # compiling makes little garbage among very many objects
    work()


def _list_steps() -> list[Callable[[], object]]:
    from jigsawstudio.styles.registry import STYLES

    return [
        *(partial(_make_sample, style) for style in STYLES),
        _lay_out_sample,
        _call_other_kernels,
        _pack_sample,
        _tab_line_sample,
    ]


def _make_sample(style: str, **changes: Any) -> "Puzzle":
    from jigsawstudio.model.design import Design
    from jigsawstudio.pipeline.generation import generate
    from jigsawstudio.styles.registry import STYLES

    settings = _switch_on(STYLES[style].defaults)
    return generate(
        Design(style=style, settings=settings, size=_SAMPLE_SIZE, pieces=_SAMPLE_PIECES, **changes), force=True
    )


def _lay_out_sample() -> None:
    from jigsawstudio.analysis.measures import measure_pieces
    from jigsawstudio.cam.planning import lay_out
    from jigsawstudio.cam.timeline import Timeline
    from jigsawstudio.model.machine import Machine

    puzzle = _make_sample("classic")
    Timeline.of(lay_out(puzzle))
    lay_out(replace(puzzle, design=puzzle.design.but(machine=Machine(layout="spaced"))))
    measure_pieces(puzzle.cut, puzzle.design.material)


def _call_other_kernels() -> None:
    import numpy as np

    from jigsawstudio.geometry.components import label_strong_components
    from jigsawstudio.geometry.nearest import find_closest_t
    from jigsawstudio.pictures.segmentation.superpixels import find_superpixels

    find_closest_t(np.zeros((1, 4, 2)), np.zeros((1, 2)))
    label_strong_components(2, np.array([0, 1]), np.array([1, 0]), np.ones((1, 2), bool))
    find_superpixels(np.zeros((2, 2, 3), np.float32), np.zeros((2, 2)), 2)


def _pack_sample() -> None:
    from jigsawstudio.model.packing import Packing

    _make_sample("classic", packing=Packing(count=2, cover=0.4))


def _tab_line_sample() -> None:
    from jigsawstudio.model.lines import Line

    _make_sample("classic", lines=(Line(((-5.0, 30.0), (30.0, 20.0), (60.0, 40.0), (95.0, 30.0))),))


def _switch_on(defaults: Settings) -> dict[str, Value]:
    """A strength that is zero by default may have a kernel behind it, so each is turned up half way."""
    strengths = (field for field in describe(type(defaults)) if field.kind == "number" and field.high == 1)
    return {field.name: 0.5 for field in strengths if getattr(defaults, field.name) == 0}


def _stamp_file() -> Path:
    """One for each pair of installed copy and Python."""
    copy = hashlib.sha256(ascii((__file__, sys.executable)).encode()).hexdigest()[:16]
    return cache_folder() / f"{copy}.ready"


def _write_stamp() -> None:
    """List the files whose change may call for compiling again, each with its date."""
    numba = find_spec("numba")
    compiler = map(str, Path(native.__file__).parent.glob("*.py"))
    files = [*KERNEL_FILES, *compiler, __file__, sys.executable, *([numba.origin] if numba and numba.origin else [])]
    stamp = json.dumps(_date_files(files)).encode()
    with suppress(InputError):
        write_files({_stamp_file(): stamp}, folders=[cache_folder()], durable=False)


def _date_files(files: Iterable[str]) -> dict[str, float | None]:
    return {file: Path(file).stat().st_mtime if Path(file).exists() else None for file in files}
