"""Make the library's own figures from the sketches in tools/figures: `python tools/make_figures.py [NAME|THEME...]`.

A sketch file is named after its theme. A figure starts with `= name; more themes; search words`, and has a stroke on
each line, in units of about a hundredth of its length, with y down. `!` after a point makes it a corner.

    o x,y x,y ...        a patch inside a closed spline
    p x,y x,y ...        a polygon
    l x,y,r x,y,r ...    a limb with the radius r at each joint; one joint gives a disc
    e x,y x,y ...        an engraved line
    i x,y,r ...          engraved circles, such as eyes

Signs before the letter: `-` takes the stroke away from those above, `m` adds its mirror image in x = 50, and a number
repeats it that many times round (50, 50). The line `turn DEGREES` tilts the whole figure clockwise.
"""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely
from scipy.ndimage import gaussian_filter1d

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.regions.whimsies.cuttable import make_cuttable
from jigsawstudio.regions.whimsies.figure import STURDY_SIZE, Motif, make_motif
from jigsawstudio.regions.whimsies.sketching import draw_limb, draw_patch, draw_spline, unite_strokes

SKETCHES = Path(__file__).parent / "figures"
LIBRARY = Path(__file__).parents[1] / "jigsawstudio" / "resources" / "whimsies"
THEMES = "cats dogs farm woodland sea birds garden people myth wedding baby christmas travel space".split()  # noqa: SIM905
"""In the order that the library shows them."""
MIDDLE = 50 + 50j
FILLET, TIP_RADIUS = 1.0, 0.55
FAIRING_STEP, FAIRING_REACH, RIPPLE_HEIGHT = 0.4, 2.6, 0.25
SPARE = 1.03
"""Mending may lengthen a figure, which makes its limbs thinner for its length."""


class Sketch(NamedTuple):
    name: str
    themes: list[str]
    words: str
    lines: list[str]


def read_copies(signs: str, words: list[str], turn: float) -> list[np.ndarray]:
    """The stroke's table of points, once for each mirror image and repeat."""
    table = np.array([word.rstrip("!").split(",") for word in words], float)
    points = table[:, 0] + 1j * table[:, 1] - MIDDLE
    images = [points, -points.conj()] if "m" in signs else [points]
    repeats = int(re.sub(r"\D", "", signs) or 1)
    turns = np.exp(1j * (np.radians(turn) + 2 * np.pi * np.arange(repeats) / repeats))
    return [np.column_stack([bezier.as_pairs(image * step), table[:, 2:]]) for image in images for step in turns]


def fair(body: shapely.Polygon) -> shapely.Polygon:
    """Smooth out the ripples where strokes meet, without shrinking the figure or blunting its real corners."""

    def blur(values: np.ndarray) -> np.ndarray:
        return gaussian_filter1d(values, FAIRING_REACH / FAIRING_STEP, axis=0, mode="wrap")

    ring = Polylines.of([shapely.get_coordinates(body.exterior)]).resample(FAIRING_STEP).points[:-1]
    ripples = ring - blur(ring)
    ripples -= blur(ripples)  # what is left of a steady curve is its bend, and no ripple
    is_ripple = np.exp(-((blur(bezier.norms(ripples)) / RIPPLE_HEIGHT) ** 4))
    return shapely.Polygon(ring - ripples * is_ripple[:, None]).buffer(0)


def draw_figure(lines: list[str]) -> Motif:
    turn = sum(float(line.split()[1]) for line in lines if line.startswith("turn"))
    area, engravings = shapely.Polygon(), []
    for command, *words in (line.split() for line in lines if not line.startswith("turn")):
        signs, kind = command[:-1], command[-1]
        corners = [index for index, word in enumerate(words) if word.endswith("!") or kind == "p"]
        for table in read_copies(signs, words, turn):
            if kind == "e":
                engravings.append(draw_spline(table, corners))
            elif kind == "i":
                engravings += [bezier.arc((x, y), radius, 0, 2 * np.pi) for x, y, radius in table]
            else:
                stroke = draw_limb(table, corners) if kind == "l" else draw_patch(table, corners)
                area = area.difference(stroke) if "-" in signs else area.union(stroke)
    body = unite_strokes([area], FILLET)
    length = np.ptp(np.reshape(body.bounds, (2, 2)), axis=0).max()
    body = make_cuttable(body, SPARE * length / STURDY_SIZE)
    body = fair(body)
    body = unite_strokes([body.buffer(-TIP_RADIUS).buffer(TIP_RADIUS)], TIP_RADIUS)
    motif = make_motif(body, Chains.of(engravings))
    motif = motif.make_cuttable(motif.least_necks, 1)
    return replace(motif, sound_from=np.ceil(100 * motif.least_necks) / 100)


def read_sketches() -> Iterator[Sketch]:
    for theme in THEMES:
        for text in (SKETCHES / f"{theme}.txt").read_text().split("= ")[1:]:
            heading, *lines = filter(None, text.splitlines())
            name, more_themes, words = (part.strip() for part in [*heading.split(";"), "", ""][:3])
            yield Sketch(name, [theme, *more_themes.split()], words, lines)


def main(wanted: list[str]) -> None:
    index = {}
    for name, themes, words, lines in read_sketches():
        index[name] = {"themes": themes, "words": words}
        if name in wanted or themes[0] in wanted or not wanted:
            (LIBRARY / f"{name}.svg").write_bytes(draw_figure(lines).to_asset(name).data)
    rows = ",\n".join(f" {json.dumps(name)}: {json.dumps(entry)}" for name, entry in index.items())
    (LIBRARY / "index.json").write_text(f"{{\n{rows}\n}}\n")


if __name__ == "__main__":
    main(sys.argv[1:])
