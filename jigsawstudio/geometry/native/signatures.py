"""The types of a kernel's arguments as plain values. A kernel is compiled once for each signature."""

from typing import Any

import numpy as np

Signature = Any
"""A number's class; an array's `(dtype, dimensions, layout, is_read_only)`; or a tuple's `(class, *members)`."""

# Bits of `ndarray.flags.num`. The lowest two say whether an array is contiguous in C's order, and in Fortran's.
_CONTIGUOUS, _WRITEABLE = 0x3, 0x400
_LAYOUTS = "ACFC"
_PLAIN_NUMBERS: dict[type, type] = {np.bool_: bool, np.int64: int, np.float64: float, np.complex128: complex}
"""These compile to the same code, so a number that has been through numpy must not count as a new signature."""


def signature_of(value: Any) -> Signature:
    if isinstance(value, tuple):
        return type(value), *map(signature_of, value)
    if dimensions := getattr(value, "ndim", 0):
        flags = value.flags.num
        return value.dtype, dimensions, _LAYOUTS[flags & _CONTIGUOUS], not flags & _WRITEABLE
    return _PLAIN_NUMBERS.get(type(value), type(value))
