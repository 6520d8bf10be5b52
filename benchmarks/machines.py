"""1,000 pieces in the formats that machines take, from a checked puzzle to the files on disk, in a warm process."""

from functools import partial

from measuring import fresh, median_of, report, run_parts

import jigsawstudio as js

STYLES = ("classic", "starfish", "victorian")
MACHINE = js.Machine(name="none", speed=5, power=90, passes=2, score_speed=60, score_power=20)


def lasers(folder):
    for style in STYLES:
        puzzle = js.generate(fresh(style, 1000, 25), force=True)
        for suffix in (".gcode", ".lbrn2"):
            export = partial(js.export, puzzle, folder / f"a{suffix}", machine=MACHINE, force=True)
            report(f"{style}, 1,000 pieces: {suffix}", median_of(3, export), "s", 0.3)


def printers(folder):
    for style in STYLES:
        puzzle = js.generate(fresh(style, 1000, 25, material=js.material_named("pla")), force=True)
        export = partial(js.export, puzzle, folder / "a.3mf", machine=MACHINE, force=True)
        report(f"{style}, 1,000 pieces: .3mf", median_of(3, export), "s", 3)
        report(f"{style}, 1,000 pieces: size of the .3mf", (folder / "a.3mf").stat().st_size / 1e6, "MB", 30)


if __name__ == "__main__":
    run_parts(lasers, printers)
