"""Loading outlines and placing whimsies, against their targets: python benchmarks/outlines.py

Every run reads a coastline drawn anew, so that no cache helps. Times are wall-clock medians in a warm process.
"""

import io
import statistics
import time

import ezdxf
import numpy as np

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.outline import Outline, Whimsy
from jigsawstudio.outlines.regions import build_region
from jigsawstudio.outlines.whimsies import library_names

POINTS, PIECES, RUNS = 20_000, 500, 5
chance = np.random.default_rng()


def coastline():
    """An island about 600 mm across, with bays and capes at every scale."""
    waves = np.arange(POINTS // 2 + 1)
    spectrum = np.exp(2j * np.pi * chance.random(len(waves))) * (waves > 1) / np.maximum(waves, 1) ** 1.3
    swell = np.fft.irfft(spectrum)
    shore = (260 + 80 * swell / np.abs(swell).max()) * np.exp(2j * np.pi * np.arange(POINTS) / POINTS)
    return np.stack([shore.real, shore.imag], axis=1) + 350


def as_svg():
    data = "M" + "L".join(f"{x:.3f} {y:.3f}" for x, y in coastline())
    page = 'xmlns="http://www.w3.org/2000/svg" width="700mm" height="700mm" viewBox="0 0 700 700"'
    return Design(
        pieces=PIECES, outline=Outline(file=Asset("coast.svg", f'<svg {page}><path d="{data}Z"/></svg>'.encode()))
    )


def as_dxf():
    document, text = ezdxf.new(units=4), io.StringIO()
    document.modelspace().add_lwpolyline(coastline().tolist(), close=True)
    document.write(text)
    return Design(pieces=PIECES, outline=Outline(file=Asset("coast.dxf", text.getvalue().encode())))


def loaded(style):
    design = as_svg().but(style=style)
    build_region(design)
    return design


def with_whimsies():
    whimsies = tuple(Whimsy(name=name) for name in library_names()[:20])
    return Design(size=600, pieces=PIECES, whimsies=whimsies, seed=int(chance.integers(10**9)))


def measure(name, make, work, target=None):
    seconds = []
    for _ in range(RUNS + 1):
        design, start = make(), time.perf_counter()
        result = work(design)
        seconds.append(time.perf_counter() - start)
    median = statistics.median(seconds[1:])
    verdict = f"target {target:g} s{'' if median <= target else '   MISSED'}" if target else ""
    print(f"{name:<52}{median:7.3f} s   {verdict}", flush=True)
    return result


def main():
    measure("load a 20,000-point coastline from SVG", as_svg, lambda design: build_region(design)[0].area, 0.5)
    measure("load a 20,000-point coastline from DXF", as_dxf, lambda design: build_region(design)[0].area, 0.5)
    measure("place 20 whimsies", with_whimsies, build_region)
    from jigsawstudio.pipeline.generation import generate

    for style in ("classic", "voronoi", "starfish"):
        name = f"fill the coastline with {PIECES} {style} pieces"
        puzzle = measure(name, lambda style=style: loaded(style), lambda design: generate(design, force=True), 1.5)
        print(f"    the last run: {puzzle.cut.piece_count} pieces, {len(puzzle.faults)} faults")


if __name__ == "__main__":
    main()
