"""Twenty orders from a list as one command, each with its own 12-megapixel photo and name, and faces kept.

With PHOTOS set to a folder, its photos are enlarged and used in place of the built-in pictures, which have no faces.
"""

import os
import secrets
import subprocess
import sys
from itertools import cycle
from pathlib import Path

from measuring import report, run_parts, timed, write_photo

from jigsawstudio.storage.files import resource

NAMES = "Ada Ben Cleo Dev Eva Finn Gus Hana Ivo June Kai Lena Milo Nora Omar Pia Quin Rosa Sam Tess"
PIXELS = (4000, 3000)


def write_orders(folder):
    sources = sorted(Path(os.environ.get("PHOTOS") or resource("pictures")).glob("*.jpg"))
    rows = ["name,picture,text,seed"]
    for name, source in zip(NAMES.split(), cycle(sources), strict=False):
        write_photo(source, PIXELS, folder / f"{name}.jpg")
        rows.append(f"{name},{name}.jpg,{name},{secrets.randbelow(10**6)}")
    (folder / "orders.csv").write_text("\n".join(rows))


def batches(folder):
    write_orders(folder)
    for template in ("photo-gift", "premium"):
        command = [sys.executable, "-m", "jigsawstudio", "batch", template, "orders.csv", "--to", template]
        seconds = timed(subprocess.run, command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        report(f"20 orders from {template}: SVG, PDF, PNG and design", seconds, "s", 30)


if __name__ == "__main__":
    run_parts(batches)
