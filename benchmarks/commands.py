"""Whole commands, and import, save and open: python benchmarks/commands.py [commands] [first] [files]

Times are wall-clock, on seeds drawn anew, so run it on a quiet machine.
"""

import os
import secrets
import subprocess
import sys
import time

from measuring import COUNTS, MOST_GROWTH, fresh, report, run_parts, timed

import jigsawstudio as js

PEERS_WORK = "generate --style starfish --size 640x640 --pieces 1024"


def command(line, folder, **environment):
    """Seconds and peak megabytes."""
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "jigsawstudio", *line.split()]
    child = subprocess.Popen(arguments, cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 0, line
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def commands(folder):
    svg, both = [], []
    for seed in (secrets.randbelow(10**6) for _ in range(5)):
        svg.append(command(f"{PEERS_WORK} --seed {seed} -o a.svg", folder)[0])
        both.append(command(f"{PEERS_WORK} --seed {seed} -o a.svg -o a.dxf", folder)[0])
    report("1,024 starfish pieces to SVG, median of 5", sorted(svg)[2], "s", 2)
    report("its DXF, on top", sorted(both)[2] - sorted(svg)[2], "s", 1)
    report("--help", command("--help", folder)[0], "s")
    for count in COUNTS:
        design = fresh("classic", count)
        job = f"--size {design.size[0]}x{design.size[1]} --pieces {count} --seed {design.seed}"
        for line in (f"generate {job} -o a.svg -o a.jigsaw", "export a.jigsaw -o a.dxf", "check a.svg"):
            seconds, megabytes = command(line, folder)
            report(f"{line.split()[0]}, {count:,} classic pieces", seconds, "s", remark=f"{megabytes:.0f} MB")


def first(folder):
    seconds, _ = command(f"{PEERS_WORK} -o a.svg", folder, XDG_CACHE_HOME=str(folder / "empty cache"))
    report("the first-ever command, compilation included", seconds, "s", 20)


def file_work(count, folder):
    puzzle = js.generate(fresh("classic", count))
    js.export(puzzle, folder / "a.svg", folder / "a.dxf")
    return {
        "save": timed(js.save, puzzle, folder / "a.jigsaw"),
        "open": timed(js.load, folder / "a.jigsaw"),
        "import and check SVG": timed(js.check, folder / "a.svg"),
        "import and check DXF": timed(js.check, folder / "a.dxf"),
    }


def files(folder):
    file_work(COUNTS[0], folder)
    seconds = {count: file_work(count, folder) for count in COUNTS}
    for name in seconds[1000]:
        for count in COUNTS:
            report(f"{name}, {count:,} pieces", seconds[count][name], "s")
        report(f"{name}, 10,000 against 1,000", seconds[10_000][name] / seconds[1000][name], "×", MOST_GROWTH)


if __name__ == "__main__":
    run_parts(commands, first, files)
