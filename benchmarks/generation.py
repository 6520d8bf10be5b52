"""Making puzzles through the API: python benchmarks/generation.py [targets] [shaped]"""

import secrets
import statistics

from measuring import PITCHES, fresh, median_of, report, run_parts, timed

import jigsawstudio as js
from jigsawstudio.pipeline.plan.filling import fill_plan
from jigsawstudio.pipeline.plan.planning import plan_puzzle
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.regions.shapes import SHAPES
from jigsawstudio.styles.registry import STYLES


def written(design, folder):
    js.export(js.generate(design), folder / "a.svg")


def targets(folder):
    def unchecked():
        design = fresh("starfish", 1024, settings={"steps": 100})
        js.export(js.Puzzle(design, fill_plan(plan_puzzle(ResolvedDesign(design)))), folder / "a.svg")

    written(fresh("starfish", 12), folder)
    report("1,024 starfish pieces, 100 steps, smoothed, ordered, as SVG", median_of(7, unchecked), "s", 0.58)
    for title, style, pieces, settings, target in (
        ("the same, also checked and repaired", "starfish", 1024, {"steps": 100}, 1),
        ("1,000 classic pieces checked, ordered and written", "classic", 1000, {}, 0.2),
        ("500 maze pieces grown, checked and written", "maze", 500, {}, 3),
    ):
        runs = [timed(written, fresh(style, pieces, settings=settings), folder) for _ in range(7)]
        report(title, statistics.median(runs), "s", target)


def shaped(folder):
    for style in STYLES:
        shape = secrets.choice([shape for shape in SHAPES if shape not in ("rectangle", "text")])
        design = fresh(style, 1000, 1.6 * PITCHES.get(style, 20), outline=js.Outline(shape=shape))
        seconds = timed(written, design.but(whimsies=(js.Whimsy(name="cat"),) * 5), folder)
        report(f"1,000 {style} pieces, {shape} outline, five whimsies", seconds, "s")


if __name__ == "__main__":
    run_parts(targets, shaped)
