"""Packing whimsies and cutting round them: python benchmarks/whimsies.py [mosaics] [sprinkles] [refusals]"""

import secrets
import statistics

from measuring import MOST_GROWTH, fresh, median_of, report, run_parts, timed

import jigsawstudio as js
from jigsawstudio.regions.whimsies.placement import TooManyWhimsies


def make_mosaic(style, count=60, cover=0.5):
    packing = js.Packing(count=count, cover=cover)
    return js.generate(
        js.Design(style=style, size=(360, 250), pieces=200, seed=secrets.randbelow(10**6), packing=packing)
    )


def mosaics(folder):
    make_mosaic("victorian")  # reads the library
    for style in ("victorian", "starfish", "voronoi"):
        seconds = statistics.median(timed(make_mosaic, style) for _ in range(5))
        report(f"60 figures over half of 200 {style} pieces", seconds, "s", 2)


def sprinkles(folder):
    def sprinkle(count, pieces):
        return js.generate(fresh("classic", pieces, packing=js.Packing(count=count)))

    sprinkle(300, 3000)  # reads the library
    few, many = median_of(7, lambda: sprinkle(25, 250)), median_of(3, lambda: sprinkle(300, 3000))
    report("25 figures among 250 classic pieces", few, "s", 0.25)
    report("300 figures among 3,000", many, "s", MOST_GROWTH * 0.25, f"{many / few:.1f} times as long")


def refusals(folder):
    def refuse(count):
        try:
            make_mosaic("victorian", count, cover=0.0)
        except TooManyWhimsies:
            return
        raise AssertionError(f"{count} figures were not refused")

    for count in (150, 500):
        report(f"refuse {count} figures on 360 x 250 mm", median_of(3, lambda count=count: refuse(count)), "s", 2)


if __name__ == "__main__":
    run_parts(mosaics, sprinkles, refusals)
