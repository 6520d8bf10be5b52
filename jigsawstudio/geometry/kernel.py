"""The one place that compiles loops, with numba, and shares them out over the cores."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from platformdirs import user_cache_path

from jigsawstudio.geometry.native.fingerprints import spell_out
from jigsawstudio.geometry.native.signatures import Signature, signature_of

if TYPE_CHECKING:
    from jigsawstudio.geometry.native.machine_code import MachineCode

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = os.cpu_count() or 1

KERNEL_FILES: set[str] = set()
"""The source file of every kernel that has been imported."""


def cache_folder() -> Path:
    """Where compiled kernels are kept. Their names follow their content, so any number of copies can share it."""
    return user_cache_path("jigsawstudio", appauthor=False) / "kernels"


class Kernel:
    """Loads its machine code at the first call with each signature, and compiles that if it is not in the cache."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.__wrapped__ = function
        self._entries: dict[Signature, Callable[[tuple[Any, ...]], Any]] = {}
        self._loading = threading.Lock()

    def __call__(self, *arguments: Any) -> Any:
        signature = signature_of(arguments)
        return (self._entries.get(signature) or self._load(signature))(arguments)

    def _load(self, signature: Signature) -> Callable[[tuple[Any, ...]], Any]:
        from jigsawstudio.geometry.native.machine_code import MachineCode, name_code

        file = cache_folder() / name_code(self.__wrapped__.__name__, spell_out((self, signature)))
        if _before_compiling and not os.path.exists(file):  # noqa: PTH110 (Path.exists raises in a forbidden folder)
            _before_compiling(file)
        with self._loading:
            if signature not in self._entries:
                self._entries[signature] = (MachineCode.read(file) or self._compile(signature, file)).load()
        return self._entries[signature]

    def _compile(self, signature: Signature, file: Path) -> "MachineCode":
        from jigsawstudio.geometry.native.compiler import compile_kernel
        from jigsawstudio.geometry.native.machine_code import MachineCode, claim

        with claim(file):
            if not (code := MachineCode.read(file)):
                code = compile_kernel(self._dispatcher, signature, file.name)
                code.write(file.parent)
        return code

    @cached_property
    def _dispatcher(self) -> Any:
        from jigsawstudio.geometry.native.compiler import make_dispatcher

        return make_dispatcher(self.__wrapped__)

    @property
    def _numba_type_(self) -> Any:
        """Numba asks an unknown global for this, which lets one kernel call another."""
        return self._dispatcher._numba_type_


_before_compiling: Callable[[Path], object] | None = None


def before_compiling(action: Callable[[Path], object] | None) -> None:
    """Have `action` called with each file that the cache lacks. If the file is there afterwards, it is used."""
    global _before_compiling
    _before_compiling = action


def kernel(function: Function) -> Function:
    """Compile `function` at its first call. It runs without the GIL, and may call any kernel but itself.

    From Python it takes numbers, arrays and tuples of them, by position. It returns the same, with arrays as copies.
    """
    KERNEL_FILES.add(function.__code__.co_filename)
    return cast(Function, Kernel(function))


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(CORES, thread_name_prefix="kernel")


def in_parallel(work: Callable[[int, int], Result], count: int, grain: int) -> list[Result]:
    """Run `work(start, stop)` over `range(count)` on every core, in shares of at least `grain`."""
    shares = max(1, min(CORES, count // grain))
    first, *others = pairwise(count * share // shares for share in range(shares + 1))
    futures = [_pool().submit(work, *bounds) for bounds in others]
    return [work(*first), *(future.result() for future in futures)]


def map_in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` for each item, on every core. It gains only if `work` is mostly in kernels or in GEOS."""
    waiting, results = iter(enumerate(items)), {}

    def take_turns(*_: int) -> None:
        for index, item in waiting:  # the threads share it, so that slow items hold up neither
            results[index] = work(item)

    in_parallel(take_turns, len(items), grain=1)
    return [results[index] for index in range(len(items))]
