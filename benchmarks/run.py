"""Every benchmark, each in a process of its own: python benchmarks/run.py [NAME]...

Times are wall-clock, on seeds drawn anew, so run it on a quiet machine.
"""

import subprocess
import sys
from pathlib import Path

NAMES = (
    "generation",
    "commands",
    "matrix",
    "toolpath",
    "machines",
    "orders",
    "outlines",
    "figures",
    "whimsies",
    "sprites",
    "steering",
    "photos",
    "window",
    "views",
    "editing",
    "play",
)

if __name__ == "__main__":
    statuses = []
    for name in sys.argv[1:] or NAMES:
        print(f"\n== {name}", flush=True)
        statuses.append(subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")]).returncode)
    sys.exit(any(statuses))
