"""Loading outlines and placing whimsies, against their targets: python benchmarks/outlines.py

Every run reads a coastline drawn anew, so that no cache helps. Times are wall-clock medians in a warm process.
"""

import io
import statistics
from functools import partial
from itertools import pairwise

import ezdxf
import numpy as np
from measuring import report, timed

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.regions.whimsies.motifs import library_names

POINTS, PIECES, RUNS = 20_000, 500, 5
rng = np.random.default_rng()


def coastline():
    """An island about 600 mm across, with bays and capes at every scale."""
    waves = np.arange(POINTS // 2 + 1)
    spectrum = np.exp(2j * np.pi * rng.random(len(waves))) * (waves > 1) / np.maximum(waves, 1) ** 1.3
    swell = np.fft.irfft(spectrum)
    coast = (260 + 80 * swell / np.abs(swell).max()) * np.exp(2j * np.pi * np.arange(POINTS) / POINTS)
    return np.stack([coast.real, coast.imag], axis=1) + 350


def as_svg():
    data = "M" + "L".join(f"{x:.3f} {y:.3f}" for x, y in coastline())
    page = 'xmlns="http://www.w3.org/2000/svg" width="700mm" height="700mm" viewBox="0 0 700 700"'
    return Design(
        pieces=PIECES, outline=Outline(file=Asset("coast.svg", f'<svg {page}><path d="{data}Z"/></svg>'.encode()))
    )


def as_dxf(loose=False):
    document, text, coast = ezdxf.new(units=4), io.StringIO(), coastline().tolist()
    if loose:
        for start, end in pairwise([*coast, coast[0]]):
            document.modelspace().add_line(start, end)
    else:
        document.modelspace().add_lwpolyline(coast, close=True)
    document.write(text)
    return Design(pieces=PIECES, outline=Outline(file=Asset("coast.dxf", text.getvalue().encode())))


def preload(style):
    design = as_svg().but(style=style)
    load(design)
    return design


def with_whimsies():
    whimsies = tuple(Whimsy(name=name) for name in library_names()[:20])
    return Design(size=600, pieces=PIECES, whimsies=whimsies, seed=int(rng.integers(10**9)))


def load(design):
    return ResolvedDesign(design).region.area


def measure(name, make, work, target=None):
    """The first run warms the process."""
    seconds = [timed(work, make()) for _ in range(RUNS + 1)]
    report(name, statistics.median(seconds[1:]), "s", target)


def fill(style):
    puzzles = []

    def work(design):
        puzzles.append(generate(design, force=True))

    measure(f"fill the coastline with {PIECES} {style} pieces", partial(preload, style), work, 1.5)
    report("    faults in all those runs", sum(len(puzzle.faults) for puzzle in puzzles), "", 0)


def main():
    sources = {"SVG": as_svg, "a DXF polyline": as_dxf, "DXF lines": partial(as_dxf, loose=True)}
    for name, make in sources.items():
        measure(f"load a {POINTS:,}-point coastline from {name}", make, load, 0.5)
    measure("place 20 whimsies", with_whimsies, lambda design: ResolvedDesign(design).region)
    for style in ("classic", "voronoi", "starfish"):
        fill(style)


if __name__ == "__main__":
    main()
