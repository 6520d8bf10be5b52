"""The one place that compiles loops, with numba, and shares them out over the cores."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from itertools import pairwise
from os import cpu_count
from pathlib import Path
from typing import Any, TypeVar, cast

from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

CORES = cpu_count() or 1

KERNEL_FILES: set[str] = set()
"""The source file of every kernel that has been imported."""


def cache_folder() -> Path:
    """Where compiled kernels are kept."""
    folder = user_cache_path("jigsawstudio", appauthor=False) / "kernels"
    # In a bundle numba dates its cache by the executable, so the window's and the command's would evict each other.
    return folder / Path(sys.executable).stem if getattr(sys, "frozen", False) else folder


class _Kernel:
    """Loads numba at the first call, so that the window and `--help` start without it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    @cached_property
    def compiled(self) -> Any:
        import numba

        vars(numba.config)["CACHE_DIR"] = str(cache_folder())
        return numba.njit(cache=True, nogil=True, error_model="numpy")(self.function)

    @property
    def _numba_type_(self) -> Any:
        """Numba asks an unknown global for this, which lets one kernel call another."""
        return self.compiled._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)


def kernel(function: Function) -> Function:
    """Compile `function` at its first call. It takes positional arguments only, and runs without the GIL.

    The cache notices changes in the kernel's own file only, so call no kernel of another file.
    """
    KERNEL_FILES.add(function.__code__.co_filename)
    return cast(Function, _Kernel(function))


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(CORES, thread_name_prefix="kernel")


def in_parallel(work: Callable[[int, int], Result], count: int, grain: int) -> list[Result]:
    """Run `work(start, stop)` over `range(count)` on every core, in shares of at least `grain`."""
    shares = max(1, min(CORES, count // grain))
    first, *others = pairwise(count * share // shares for share in range(shares + 1))
    futures = [_pool().submit(work, *bounds) for bounds in others]
    return [work(*first), *(future.result() for future in futures)]
