"""Whole commands: python benchmarks/commands.py [commands] [photo] [first]

Times are wall-clock, on seeds drawn anew, so run it on a quiet machine.
"""

import os
import secrets
import statistics
import subprocess
import sys
import time

from measuring import peak_megabytes, report, run_parts, write_photo

from jigsawstudio.storage.files import resource

PEERS_WORK = "generate --style starfish --size 640x640 --pieces 1024 --set steps=100"


def run_command(line, folder, **environment):
    """Seconds and peak megabytes."""
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "jigsawstudio", *line.split()]
    child = subprocess.Popen(arguments, cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 0, line
    return time.perf_counter() - start, peak_megabytes(usage)


def time_command(line, folder, runs=7):
    """The median over fresh seeds."""
    return statistics.median(run_command(f"{line} --seed {secrets.randbelow(10**6)}", folder)[0] for _ in range(runs))


def commands(folder):
    svg, both = (time_command(f"{PEERS_WORK} {outputs}", folder) for outputs in ("-o a.svg", "-o a.svg -o a.dxf"))
    report("1,024 starfish pieces, 100 steps, to SVG", svg, "s", 0.6)
    report("its DXF, on top", both - svg, "s", 1)
    report("12 classic pieces to SVG", time_command("generate --pieces 12 -o b.svg", folder), "s", 0.4)
    report("--help", run_command("--help", folder)[0], "s")


def photo(folder):
    write_photo(resource("pictures/harbour.jpg"), (6000, 4000), folder / "photo.jpg")
    line = "generate --size 360x240 --pieces 250 --picture photo.jpg -o a.svg -o a.pdf -o a.png"
    report("250 pieces on a 24-megapixel photo, as SVG, PDF and PNG", time_command(line, folder, 5), "s", 1.3)


def first(folder):
    seconds, _ = run_command(f"{PEERS_WORK} -o a.svg", folder, XDG_CACHE_HOME=str(folder / "empty cache"))
    report("the first-ever command, compilation included", seconds, "s", 10)


if __name__ == "__main__":
    run_parts(commands, photo, first)
