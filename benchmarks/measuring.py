"""What every benchmark shares: fresh designs, a stopwatch, and one way to print a figure."""

import compileall
import math
import resource
import secrets
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

import jigsawstudio
from jigsawstudio import Design
from jigsawstudio.pipeline.warmup import warm_up

COUNTS = (12, 150, 1000, 10_000)
PITCHES = {"dendrite": 39, "coral": 39}
"""These have larger pieces than the usual 20 mm."""
MOST_GROWTH = 12
"""10,000 pieces may take this many times as long as 1,000."""
NOISE_LEVELS = 12
"""A camera's grain makes a file several times as large, and slower to read."""


def fresh(style, pieces, pitch=20, **changes):
    """A square design with a seed drawn anew."""
    side = round(pitch * math.sqrt(pieces))
    return Design(style=style, size=(side, side), pieces=pieces, seed=secrets.randbelow(10**6), **changes)


def write_photo(source, pixels, path):
    """The picture as a camera would save it: a JPEG of that many pixels, with grain."""
    photo = ImageOps.fit(Image.open(source).convert("RGB"), pixels, Image.Resampling.BILINEAR, centering=(0.5, 0.2))
    grain = Image.fromarray(np.random.default_rng().integers(0, 256, (*pixels[::-1], 3), np.uint8))
    Image.blend(photo, grain, NOISE_LEVELS / 256).save(path, quality=90)


def timed(work, *arguments, **options):
    """Wall-clock seconds."""
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def peak_megabytes(usage=None):
    """Of this process, unless given a child's resource usage."""
    usage = usage or resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def median_of(runs, work):
    return statistics.median(timed(work) for _ in range(runs))


def report(name, figure, unit, target=None, remark=""):
    verdict = "" if target is None else f"target {target:g}{'' if figure <= target else '   MISSED'}"
    print(f"{name:<64}{figure:9.3f} {unit:<3}{verdict:<22}{remark}".rstrip(), flush=True)


def run_parts(*parts):
    """Run those named on the command line, or all, each with a scratch folder."""
    warm_up()
    compileall.compile_dir(Path(jigsawstudio.__file__).parent, quiet=1)  # as installing does
    by_name = {part.__name__: part for part in parts}
    for name in sys.argv[1:] or by_name:
        with tempfile.TemporaryDirectory() as scratch:
            by_name[name](Path(scratch))
