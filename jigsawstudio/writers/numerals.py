"""Writing hundreds of thousands of numbers as text, by looking up their digits."""

from functools import cache

import numpy as np


@cache
def _fractions(decimals: int) -> np.ndarray:
    return np.array([f".{part:0{decimals}}".rstrip("0").rstrip(".") for part in range(10**decimals)], "S")


def format_numbers(leads: np.ndarray, numbers: np.ndarray, decimals: int) -> bytes:
    """Each number, rounded and with no exponent or trailing zero, after its lead: a short byte string."""
    scaled = np.rint(numbers * 10**decimals).astype(np.int64)
    whole, part = np.divmod(np.abs(scaled), 10**decimals)
    fractions = _fractions(decimals)
    wholes = np.arange(whole.max() + 1).astype(f"S{len(str(whole.max()))}")
    columns = [("lead", leads.dtype), ("sign", "u1"), ("whole", wholes.dtype), ("part", fractions.dtype)]
    text = np.empty(numbers.shape, columns)
    text["lead"], text["sign"] = leads, (scaled < 0) * ord("-")
    text["whole"], text["part"] = wholes.take(whole), fractions.take(part)
    characters = text.ravel().view(np.uint8)
    return characters[characters != 0].tobytes()
