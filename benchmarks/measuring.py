"""What every benchmark shares: fresh designs, a stopwatch, and one way to print a figure."""

import math
import secrets
import statistics
import time

from jigsawstudio import Design

COUNTS = (12, 150, 1000, 10_000)
MOST_GROWTH = 12
"""10,000 pieces may take this many times as long as 1,000."""


def fresh(style, pieces, pitch=20, **changes):
    """A square design with a seed drawn anew."""
    side = round(pitch * math.sqrt(pieces))
    return Design(style=style, size=(side, side), pieces=pieces, seed=secrets.randbelow(10**6), **changes)


def timed(work, *arguments, **options):
    """Wall-clock seconds."""
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def median_of(runs, work):
    return statistics.median(timed(work) for _ in range(runs))


def report(name, figure, unit, target=None, remark=""):
    verdict = "" if target is None else f"target {target:g}{'' if figure <= target else '   MISSED'}"
    print(f"{name:<64}{figure:9.3f} {unit:<3}{verdict:<22}{remark}".rstrip(), flush=True)
