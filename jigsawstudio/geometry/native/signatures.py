"""The types of a kernel's arguments as plain values. A kernel is compiled once for each signature."""

from typing import Any

Signature = Any
"""A number's class; an array's `(dtype, dimensions, layout, is_read_only)`; or a tuple's `(class, *members)`."""

# Bits of `ndarray.flags.num`. The lowest two say whether an array is contiguous in C's order, and in Fortran's.
_CONTIGUOUS, _WRITEABLE = 0x3, 0x400
_LAYOUTS = "ACFC"
_PLAIN_NUMBERS: dict[str, type] = {"bool": bool, "int64": int, "float64": float, "complex128": complex}
"""Numpy's numbers compile to the same code as Python's. They go by name, since `--help` must not load numpy."""


def signature_of(value: Any) -> Signature:
    if type(value) in (int, float):
        return type(value)
    if isinstance(value, tuple):
        return type(value), *map(signature_of, value)
    if dimensions := getattr(value, "ndim", 0):
        flags = value.flags.num
        return value.dtype, dimensions, _LAYOUTS[flags & _CONTIGUOUS], not flags & _WRITEABLE
    return _PLAIN_NUMBERS.get(type(value).__name__, type(value))
