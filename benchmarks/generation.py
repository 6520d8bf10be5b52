"""Every style through the API: python benchmarks/generation.py [targets] [styles] [repairs]"""

import multiprocessing
import resource
import secrets
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor

from measuring import COUNTS, MOST_GROWTH, fresh, median_of, report, run_parts, timed
from msgspec.structs import replace

import jigsawstudio as js
from jigsawstudio.checks.faults import find_faults
from jigsawstudio.checks.repair import repair
from jigsawstudio.outlines.shapes import SHAPES
from jigsawstudio.pipeline.growing import divide
from jigsawstudio.pipeline.jobs import job_for
from jigsawstudio.styles.registry import STYLES

PITCHES = {"dendrite": 39, "coral": 39}
"""These have larger pieces than the usual 20 mm."""


def written(design, folder):
    js.export(js.generate(design), folder / "a.svg")


def targets(folder):
    def unchecked():
        design = fresh("starfish", 1024, settings={"steps": 100})
        js.export(js.Puzzle(design, divide(design, job_for(design))), folder / "a.svg")

    written(fresh("starfish", 12), folder)
    report("1,024 starfish pieces, 100 steps, smoothed, ordered, as SVG", median_of(7, unchecked), "s", 0.58)
    for title, style, pieces, settings, target in (
        ("the same, also checked and repaired", "starfish", 1024, {"steps": 100}, 1),
        ("1,000 classic pieces checked, ordered and written", "classic", 1000, {}, 0.2),
        ("500 maze pieces grown, checked and written", "maze", 500, {}, 3),
    ):
        runs = [timed(written, fresh(style, pieces, settings=settings), folder) for _ in range(7)]
        report(title, statistics.median(runs), "s", target)


def one_style(style, folder):
    """Runs in a process of its own, so that the peak memory is this style's."""
    pitch = PITCHES.get(style, 20)
    written(fresh(style, 12, pitch), folder)
    seconds = {
        count: statistics.median(timed(written, fresh(style, count, pitch), folder) for _ in range(3))
        for count in COUNTS
    }
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    shape = secrets.choice([shape for shape in SHAPES if shape not in ("rectangle", "text")])
    shaped = fresh(style, 1000, 1.6 * pitch, outline=js.Outline(shape=shape), whimsies=(js.Whimsy(name="cat"),) * 5)
    return seconds, megabytes, shape, timed(written, shaped, folder)


def styles(folder):
    for style in STYLES:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            seconds, megabytes, shape, shaped = pool.submit(one_style, style, folder).result()
        counts = "/".join(f"{count:,}" for count in COUNTS)
        remark = f"{counts} pieces: {' / '.join(f'{s:.3f}' for s in seconds.values())} s"
        report(f"{style}, 10,000 against 1,000", seconds[10_000] / seconds[1000], "×", MOST_GROWTH, remark)
        report(f"{style}, peak memory", megabytes, "MB", 1000)
        report(f"{style}, 1,000 pieces, {shape} outline, five whimsies", shaped, "s")


def repairs(_folder):
    """A plywood cut is checked for a weaker material, in which some of its arms are too thin."""
    weaker = replace(js.Material(), min_neck=3.85)
    repair(js.generate(fresh("starfish", 150)).cut, weaker)
    for count in COUNTS:
        cut = js.generate(fresh("starfish", count)).cut
        report(f"check, {count:,} starfish pieces", timed(find_faults, cut, js.Material()), "s")
        faults = len(find_faults(cut, weaker))
        report(f"repair, {count:,} starfish pieces", timed(repair, cut, weaker), "s", remark=f"{faults} faults")


if __name__ == "__main__":
    run_parts(targets, styles, repairs)
