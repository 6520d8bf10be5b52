"""Travel, ordering and the writers: python benchmarks/toolpath.py [travel] [speed] [vpype] [--vpype COMMAND]

With a vpype command, it also optimises the same seams with `linemerge linesort --two-opt`. Times are the median of a
few runs in a warm process, on seeds drawn anew.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from measuring import MOST_GROWTH, PITCHES, fresh, median_of, report

from jigsawstudio.cam.operations import Kind, Operation, Role
from jigsawstudio.cam.planning import lay_out
from jigsawstudio.cam.profiles import profile_of
from jigsawstudio.model.machine import Machine
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.storage.archive import save_puzzle
from jigsawstudio.styles.registry import STYLES
from jigsawstudio.writers.dxf import dxf_bytes
from jigsawstudio.writers.svg import svg_bytes

GRIDS = ("classic", "spline", "bulb", "bump")
PROFILE = profile_of(Machine())
FIRST_DXF = """
import sys, time
from jigsawstudio.writers.dxf import dxf_bytes
from jigsawstudio.cam.planning import lay_out
from jigsawstudio.cam.profiles import profile_of
from jigsawstudio.storage.archive import load_puzzle
puzzle = load_puzzle(sys.argv[1])
sheet = lay_out(puzzle).sheets[0]
start = time.perf_counter()
dxf_bytes(sheet, profile_of(puzzle.design.machine))
print(time.perf_counter() - start)
"""


def puzzle_of(style, count):
    return generate(fresh(style, count, PITCHES.get(style, 20)), force=True)


def milliseconds(work, *arguments, runs=3):
    return 1000 * median_of(runs, partial(work, *arguments))


def travel():
    for name, style in STYLES.items():
        for count in (150, 1000):
            layout = lay_out(puzzle_of(name, count))
            most = 6 if name in GRIDS else 15 if style.grow else 22
            label = f"{name}, {count:,} pieces, {layout.pierces} pierces: travel"
            report(label, 100 * layout.travel / layout.cut_length, "%", most)


def speed(folder):
    for style, thousand in (("classic", 1000), ("starfish", 1024)):
        totals = []
        for count in (12, 150, thousand, 10_000):
            puzzle, name = puzzle_of(style, count), f"{style}, {count:,} pieces"
            sheet, judged = lay_out(puzzle).sheets[0], count == thousand
            ordering, writing = milliseconds(lay_out, puzzle), milliseconds(svg_bytes, sheet, PROFILE)
            totals.append(ordering + writing)
            report(f"{name}: ordering", ordering, "ms", 100 if judged else None)
            report(
                f"{name}: ordering and SVG of {sum(len(step.paths.curves) for step in sheet.operations):,} cubics",
                totals[-1],
                "ms",
                60 if judged else None,
            )
            report(f"{name}: DXF", milliseconds(dxf_bytes, sheet, PROFILE), "ms")
            if judged:
                save_puzzle(puzzle, folder / "a.jigsaw")
                seconds = subprocess.check_output([sys.executable, "-c", FIRST_DXF, folder / "a.jigsaw"])
                report(f"{name}: DXF with the import of ezdxf", float(seconds), "s", 1)
        report(f"{style}: ordering and SVG, 10,000 pieces against 1,000", totals[-1] / totals[-2], "x", MOST_GROWTH)


def beside_vpype(command, folder):
    """vpype gets each seam as a path of its own. It is free to ignore the safe order."""
    for style in ("classic", "starfish", "voronoi"):
        for count in (150, 1000):
            puzzle = puzzle_of(style, count)
            layout = lay_out(puzzle)
            unordered = replace(layout.sheets[0], operations=(Operation(Kind.CUT, Role.SEAMS, puzzle.cut.chains),))
            (folder / "a.svg").write_bytes(svg_bytes(unordered, PROFILE))
            steps = ["read", folder / "a.svg", "linemerge", "linesort", "--two-opt", "stat", "write", folder / "b.svg"]
            start = time.perf_counter()
            stats = subprocess.check_output([command, *steps], text=True)
            seconds = time.perf_counter() - start
            drawn, lifted = (
                float(re.search(rf"^\s*{line}: (\S+)", stats, re.M)[1]) for line in ("Length", "Pen-up length")
            )
            ours = f"{100 * layout.travel / layout.cut_length:.1f}% in {milliseconds(lay_out, puzzle):.0f} ms"
            print(
                f"{style}, {count:,} pieces: ours {ours}; vpype {100 * lifted / drawn:.1f}% in {seconds:.1f} s",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="travel, speed or vpype; by default all")
    parser.add_argument("--vpype", metavar="COMMAND")
    options = parser.parse_args()
    parts = options.parts or ("travel", "speed", "vpype")
    with tempfile.TemporaryDirectory() as folder:
        if "travel" in parts:
            travel()
        if "speed" in parts:
            speed(Path(folder))
        if "vpype" in parts and options.vpype:
            beside_vpype(options.vpype, Path(folder))


if __name__ == "__main__":
    main()
