"""Times the tabbed styles and the fractal. Each figure includes the style's own check of its tabs."""

import math
import time
from dataclasses import replace

import numpy as np
import shapely

from jigsawstudio.checks.faults import Rules, find_faults
from jigsawstudio.geometry import chance
from jigsawstudio.model.material import Material
from jigsawstudio.model.region import Region
from jigsawstudio.styles import fractal
from jigsawstudio.styles.style import Job, Style
from jigsawstudio.styles.tabbed.presets import STYLES

PITCH = 20


def sheet(pieces: int) -> Region:
    width = PITCH * math.sqrt(1.5 * pieces)
    return Region.of_area(shapely.box(0, 0, width, width / 1.5))


def coastline(points: int = 20_000) -> Region:
    """An island some 600 mm across, with bays at every scale."""
    angles, waves = np.linspace(0, math.tau, points, endpoint=False), np.arange(2, 900)
    phases = math.tau * chance.uniform(1, "coast", waves)
    radii = 260 + np.sin(np.outer(angles, waves) + phases) @ (50 / waves**1.3)
    corners = radii[:, None] * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return Region.of_area(shapely.Polygon(corners - corners.min(axis=0)))


def seconds(style: Style, region: Region, pieces: int, runs: int = 3) -> tuple[float, str]:
    """The quickest of some runs, and what the last one made."""
    assert style.fill
    job, times = Job(region, style.defaults, pieces, 0, Material()), []
    for seed in range(runs):
        start = time.perf_counter()
        cut = style.fill(replace(job, seed=seed))
        times.append(time.perf_counter() - start)
    faults = find_faults(cut, job.material, Rules(locks=style.locks))
    return min(times), f"{cut.piece_count} pieces, {len(faults)} faults"


def main() -> None:
    island = coastline()
    print(f"{'style':10}{'150':>9}{'1,000':>9}{'10,000':>9}   500 in a 20,000-point coastline")
    for style in (*STYLES, fractal.STYLE):
        times = [seconds(style, sheet(pieces), pieces, runs)[0] for pieces, runs in ((150, 3), (1000, 3), (10_000, 1))]
        coast, made = seconds(style, island, 500, 2)
        print(
            f"{style.name:10}"
            + "".join(f"{1000 * took:6.0f} ms" for took in times)
            + f"{1000 * coast:7.0f} ms ({made})"
        )
    print("Targets: 150 pieces on screen in 100 ms; 1,000 classic pieces checked, ordered and written in 200 ms;")
    print("10,000 in 12 times the time of 1,000; the coastline in 1,500 ms.")


if __name__ == "__main__":
    main()
