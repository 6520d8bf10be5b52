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
    """Make and lay out one small puzzle, which calls every kernel on that path."""
    from jigsawstudio.export.layout import lay_out
    from jigsawstudio.model.design import Design
    from jigsawstudio.pipeline.generation import generate

    lay_out(generate(Design(style="starfish", size=(100, 100), pieces=9), force=True))
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        _stamp().touch()
