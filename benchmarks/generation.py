"""Making puzzles through the API: python benchmarks/generation.py [targets] [enlarged] [shaped] [extremes]"""

import secrets
import statistics
from contextlib import suppress

from measuring import PITCHES, fresh, report, run_parts, timed

import jigsawstudio as js
from jigsawstudio.model.settings import describe
from jigsawstudio.regions.shapes import SHAPES
from jigsawstudio.styles.registry import STYLES


def written(design, folder):
    js.export(js.generate(design), folder / "a.svg")


def targets(folder):
    written(fresh("starfish", 12), folder)
    for title, style, pieces, settings, target in (
        ("1,024 starfish pieces, 100 steps, checked and written", "starfish", 1024, {"steps": 100}, 0.15),
        ("1,000 victorian pieces made, checked and written", "victorian", 1000, {}, 0.5),
        ("1,000 swirl pieces made, checked and written", "swirl", 1000, {}, 0.5),
        ("1,000 classic pieces checked, ordered and written", "classic", 1000, {}, 0.2),
        ("500 maze pieces grown, checked and written", "maze", 500, {}, 3),
    ):
        runs = [timed(written, fresh(style, pieces, settings=settings), folder) for _ in range(7)]
        report(title, statistics.median(runs), "s", target)


def enlarged(folder):
    """Below their usual pitch dendrite and coral grow on fewer cells, so they are timed from 20 mm as well."""

    def median_seconds(style, pitch):
        return statistics.median(timed(written, fresh(style, 150, pitch), folder) for _ in range(7))

    for style in STYLES:
        for pitch in sorted({20, PITCHES.get(style, 20)}):
            small, large = median_seconds(style, pitch), median_seconds(style, 10 * pitch)
            title = f"150 {style} pieces of {10 * pitch} mm against {pitch} mm"
            report(title, large / small, "×", 2, f"{large:.3f} s and {small:.3f} s")


def shaped(folder):
    for style in STYLES:
        shape = secrets.choice([shape for shape in SHAPES if shape not in ("rectangle", "text")])
        design = fresh(style, 1000, 1.6 * PITCHES.get(style, 20), outline=js.Outline(shape=shape))
        seconds = timed(written, design.but(whimsies=(js.Whimsy(name="cat"),) * 5), folder)
        report(f"1,000 {style} pieces, {shape} outline, five whimsies", seconds, "s")


def extremes(folder):
    """Every choice, and both ends of every range, one setting at a time. A refusal is timed like a puzzle."""

    def attempt(design):
        with suppress(js.InputError, js.FaultsRemain):
            written(design, folder)

    for name, style in STYLES.items():
        seconds = {
            f"{field.name}={value}": timed(
                attempt, fresh(name, 150, PITCHES.get(name, 25), settings={field.name: value})
            )
            for field in describe(type(style.defaults))
            for value in list_extremes(field)
        }
        slowest = max(seconds, key=seconds.get)
        report(f"150 {name} pieces, the slowest of {len(seconds)} settings", seconds[slowest], "s", remark=slowest)


def list_extremes(field):
    values = {"text": (), "choice": field.choices, "switch": (False, True)}.get(field.kind, (field.low, field.high))
    return [value for value in values if value != field.default]


if __name__ == "__main__":
    run_parts(targets, enlarged, shaped, extremes)
