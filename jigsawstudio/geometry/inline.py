"""One-line conventions that ordinary code and kernels share."""

import math
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, cast

from jigsawstudio.geometry.kernel import Function, kernel


class _Inline:
    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self._function = function
        self._kernel: Any = kernel(function)

    @property
    def _numba_type_(self) -> Any:
        return self._kernel._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self._function(*arguments)


def inline(function: Function) -> Function:
    """Run `function` as plain Python, on numbers or whole arrays, and let a kernel call it too."""
    return cast(Function, _Inline(function))


@kernel
def measure_length(vector: complex) -> float:
    """Several times as quick as `abs`, which guards against overflow."""
    return math.sqrt(vector.real * vector.real + vector.imag * vector.imag)
