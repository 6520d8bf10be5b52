"""Compiling every kernel ahead of the work, once for each installed copy."""

import hashlib
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from jigsawstudio.geometry.kernel import cache_folder


def _stamp() -> Path:
    """A file whose name changes whenever numba would compile again."""
    package, numba = Path(__file__).parents[1], find_spec("numba")
    sources = [path for path in sorted(package.rglob("*.py")) if b"\n@kernel" in path.read_bytes()]
    sources += [Path(sys.executable), Path(numba.origin if numba and numba.origin else sys.executable)]
    state = [(str(path), path.stat().st_mtime) for path in sources if path.exists()]
    return cache_folder() / f"{hashlib.sha256(repr(state).encode()).hexdigest()[:16]}.ready"


def is_warm() -> bool:
    return _stamp().exists()


def warm_up() -> None:
    """Call every kernel on a little work, and load the libraries that the styles use."""
    import numpy as np

    from jigsawstudio.cam.planning import lay_out
    from jigsawstudio.model.design import Design
    from jigsawstudio.model.machine import Machine
    from jigsawstudio.pictures.segmentation.superpixels import find_superpixels
    from jigsawstudio.pipeline.generation import generate

    lay_out(generate(Design(style="starfish", size=(100, 100), pieces=9), force=True))
    maze = Design(
        style="maze", settings={"flow": 1.0, "steps": 2}, size=(40, 20), pieces=2, machine=Machine(layout="spaced")
    )
    lay_out(generate(maze, force=True))
    generate(Design(style="voronoi", size=(60, 40), pieces=4), force=True)
    find_superpixels(np.zeros((2, 2, 3), np.float32), np.zeros((2, 2)), 2)
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        _stamp().touch()
