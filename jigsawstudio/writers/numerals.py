"""Writing hundreds of thousands of numbers as text, by looking their digits up in tables."""

from functools import cache

import numpy as np


@cache
def _fraction_table(decimals: int) -> np.ndarray:
    """The text of every fraction with so many decimals: "", ".001", ".002" and so on."""
    return np.array([f".{part:0{decimals}}".rstrip("0").rstrip(".") for part in range(10**decimals)], "S")


@cache
def _whole_table(bits: int) -> np.ndarray:
    """The text of every whole number with up to so many bits."""
    return np.arange(2**bits).astype(f"S{len(str(2**bits))}")


def format_numbers(prefixes: np.ndarray, numbers: np.ndarray, decimals: int) -> bytes:
    """Each number, rounded and with no exponent or trailing zero, after its prefix: a short byte string."""
    scaled = np.rint(numbers * 10**decimals).astype(np.int64)
    whole, fraction = np.divmod(np.abs(scaled), 10**decimals)
    fractions = _fraction_table(decimals)
    wholes = _whole_table(int(whole.max()).bit_length())

    # Each number fills a record of fixed width, padded with zero bytes, which are then dropped.
    columns = [("prefix", prefixes.dtype), ("sign", "u1"), ("whole", wholes.dtype), ("fraction", fractions.dtype)]
    records = np.empty(numbers.shape, columns)
    records["prefix"], records["sign"] = prefixes, (scaled < 0) * ord("-")
    records["whole"], records["fraction"] = wholes.take(whole), fractions.take(fraction)
    characters = records.ravel().view(np.uint8)
    return characters[characters != 0].tobytes()
