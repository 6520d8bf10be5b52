"""Every style and every job at every size: python benchmarks/matrix.py [api] [command] [window]

Each row runs in a process of its own, so that the peak memory is its own. Times are wall-clock.
"""

import multiprocessing
import statistics
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import msgspec
from commands import run_command
from measuring import COUNTS, MOST_GROWTH, PITCHES, fresh, peak_megabytes, report, run_parts, timed

import jigsawstudio as js
from jigsawstudio.pipeline.warmup import warm_up
from jigsawstudio.styles.registry import STYLES

WEAKER = 3.85
"""A minimum neck for which a few arms of a starfish cut are too thin."""
SPACED = js.Machine(layout="spaced", bed="600x400")
WRITERS = ("svg", "dxf", "pdf", "png")
COMMANDS = {
    "import SVG": "check {in}.svg",
    "import DXF": "check {in}.dxf",
    "open and check": "check {in}.jigsaw",
    "repair": f"check {{in}}.jigsaw --min-neck {WEAKER} --repair -o out.jigsaw",
    "spaced layout": "export {in}.jigsaw --layout spaced --bed 600x400",
    **{f"write {suffix.upper()}": f"export {{in}}.jigsaw -o out.{suffix}" for suffix in WRITERS},
    "open and save": "export {in}.jigsaw -o out.jigsaw",
}
JOBS = (
    "import SVG",
    "import DXF",
    "check",
    "repair",
    "spaced layout",
    *(f"write {suffix.upper()}" for suffix in WRITERS),
    "save",
    "open",
)


def design_of(style, count):
    return fresh(style, count, PITCHES.get(style, 20))


def prepare(folder):
    """The starfish puzzles that the jobs work on."""
    for count in COUNTS:
        puzzle = js.generate(design_of("starfish", count))
        js.export(puzzle, *(folder / f"{count}.{suffix}" for suffix in ("svg", "dxf", "jigsaw")))


def weakened(design):
    return design.but(material=msgspec.structs.replace(design.material, min_neck=WEAKER))


def api_work(name, count, folder):
    if name in STYLES:
        return lambda: js.export(js.generate(design_of(name, count)), folder / "out.svg")
    saved = folder / f"{count}.jigsaw"
    puzzle = js.load(saved)
    return {
        "import SVG": partial(js.check, saved.with_suffix(".svg")),
        "import DXF": partial(js.check, saved.with_suffix(".dxf")),
        "check": partial(js.check, puzzle),
        "repair": partial(js.check, puzzle, weakened(puzzle.design).material, repair=True),
        "spaced layout": partial(js.export, puzzle, machine=SPACED),
        **{f"write {suffix.upper()}": partial(js.export, puzzle, folder / f"out.{suffix}") for suffix in WRITERS},
        "save": partial(js.save, puzzle, folder / "out.jigsaw"),
        "open": partial(js.load, saved),
    }[name]


def api_row(name, folder):
    warm_up()
    api_work(name, COUNTS[1], folder)()
    runs = 3 if name in STYLES else 1
    times = [statistics.median(timed(api_work(name, count, folder)) for _ in range(runs)) for count in COUNTS]
    return times, peak_megabytes()


def command_row(name, folder):
    def line(count):
        if name not in STYLES:
            return COMMANDS[name].format_map({"in": count})
        design = design_of(name, count)
        size = "{}x{}".format(*design.size)
        return f"generate --style {name} --size {size} --pieces {count} --seed {design.seed} -o out.svg"

    times, megabytes = zip(*(run_command(line(count), folder) for count in COUNTS), strict=True)
    return times, max(megabytes)


def window_work(name, count, folder, window):
    """Set the window up, and return what the user's action would start."""
    from studio import at_rest, until

    from jigsawstudio.gui.features.filing.feature import Filing
    from jigsawstudio.gui.features.machine.feature import Cutting

    document, saved = window.document, folder / f"{count}.jigsaw"
    if name in STYLES:
        return lambda: document.change_design("Generate", design_of(name, count))
    puzzle = js.load(saved)
    if name == "repair":
        puzzle = js.check(puzzle, weakened(puzzle.design).material)
    document.open(puzzle)
    at_rest(window)
    filing, cutting = window.findChild(Filing), window.findChild(Cutting)
    suffix = name.split()[-1].lower()
    window.studio.dialogs.ask_open_path = lambda *_: saved.with_suffix(f".{suffix}")
    window.studio.dialogs.ask_save_path = lambda *_: folder / f"out.{suffix if suffix in WRITERS else 'jigsaw'}"

    def export():
        if name == "spaced layout":
            document.change_design("Space", puzzle.design.but(machine=SPACED))
        cutting.export()
        until(lambda: cutting.dialog.job)
        for box_suffix, box in cutting.dialog.formats.items():
            box.setChecked(box_suffix == f".{suffix}")
        (cutting.dialog.export if suffix in WRITERS else cutting.dialog.cancel).click()

    return {
        "import SVG": filing.import_cut,
        "import DXF": filing.import_cut,
        "check": lambda: document.edit("Check", replace(puzzle.cut)),
        "repair": window.studio.actions["fix-all"].trigger,
        "save": filing.save_as,
        "open": partial(window.studio.openers.open_path, saved),
    }.get(name, export)


def window_row(name, folder):
    from studio import done_and_stall, studio

    with studio() as window:
        results = [done_and_stall(window, window_work(name, count, folder, window)) for count in COUNTS]
    times, stalls = zip(*results, strict=True)
    return times, peak_megabytes(), max(stalls)


def apart(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def table(way, row, names, folder):
    apart(prepare, folder)  # a child's peak memory starts from its parent's
    for name in names:
        times, megabytes, *stalls = apart(row, name, folder)
        remark = f"{'/'.join(f'{count:,}' for count in COUNTS)}: {' / '.join(f'{s:.3f}' for s in times)} s"
        report(f"{way}, {name}: 10,000 against 1,000", times[-1] / times[-2], "×", MOST_GROWTH, remark)
        report(f"{way}, {name}: peak memory", megabytes, "MB", 1000)
        for stall in stalls:
            report(f"{way}, {name}: longest stall", stall, "ms", 50)


def api(folder):
    table("API", api_row, (*STYLES, *JOBS), folder)


def command(folder):
    table("command", command_row, (*STYLES, *COMMANDS), folder)


def window(folder):
    table("window", window_row, (*STYLES, *JOBS), folder)


if __name__ == "__main__":
    run_parts(api, command, window)
