"""Whole commands: python benchmarks/commands.py [commands] [first]

Times are wall-clock, on seeds drawn anew, so run it on a quiet machine.
"""

import os
import secrets
import subprocess
import sys
import time

from measuring import peak_megabytes, report, run_parts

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


def commands(folder):
    svg, both = [], []
    for seed in (secrets.randbelow(10**6) for _ in range(5)):
        svg.append(run_command(f"{PEERS_WORK} --seed {seed} -o a.svg", folder)[0])
        both.append(run_command(f"{PEERS_WORK} --seed {seed} -o a.svg -o a.dxf", folder)[0])
    report("1,024 starfish pieces, 100 steps, to SVG, median of 5", sorted(svg)[2], "s", 2)
    report("its DXF, on top", sorted(both)[2] - sorted(svg)[2], "s", 1)
    report("--help", run_command("--help", folder)[0], "s")


def first(folder):
    seconds, _ = run_command(f"{PEERS_WORK} -o a.svg", folder, XDG_CACHE_HOME=str(folder / "empty cache"))
    report("the first-ever command, compilation included", seconds, "s", 20)


if __name__ == "__main__":
    run_parts(commands, first)
