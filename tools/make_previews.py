"""Redraw the thumbnails of some styles, or of all: python tools/make_previews.py [STYLE]..."""

import sys
from pathlib import Path

import numpy as np
import shapely

from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.storage.files import write_files
from jigsawstudio.styles.registry import STYLES

RESOURCES = Path(__file__).parent.parent / "jigsawstudio" / "resources"
SIDE = 500
"""Of a thumbnail, in its own units, which are fine enough to be whole numbers."""

SAMPLE = Design(size=(240.0, 240.0), pieces=36, seed=3)
PIECES_ACROSS = 1.95
WIDER_VIEWS = {
    "rings": 3.2,
    "shatter": 2.8,
    "triangle": 2.3,
    "hex": 2.1,
    "voronoi": 2.2,
    "brick": 2.2,
    "dendrite": 1.5,
    "coral": 1.6,
    "victorian": 2.0,
    "swirl": 2.0,
    "maze": 1.6,
}
SEEDS = {"victorian": 1}
"""For a style whose middle piece would not show its usual tabs."""


def format_path(lines: np.ndarray) -> str:
    def data(line: shapely.Geometry) -> str:
        points = shapely.get_coordinates(line).round().astype(int)
        return "M{} {}l".format(*points[0]) + " ".join(map(str, np.diff(points, axis=0).ravel())).replace(" -", "-")

    return "".join(data(line) for line in shapely.simplify(lines, 0.8) if not line.is_empty)


def draw_thumbnail(cut: Cut, pieces_across: float) -> str:
    """The lines around the piece nearest the middle, which is tinted."""
    polygons = cut.polygons()
    centres = shapely.get_coordinates(shapely.centroid(polygons))
    middle = np.linalg.norm(centres - np.array(cut.size) / 2, axis=1).argmin()
    scale = SIDE / (pieces_across * np.sqrt(cut.areas.mean()))
    frame = shapely.box(45, 45, SIDE - 45, SIDE - 45).buffer(40)

    def crop(shapes: np.ndarray) -> np.ndarray:
        placed = shapely.transform(shapes, lambda points: (points - centres[middle]) * scale + SIDE / 2)
        return shapely.get_parts(shapely.intersection(placed, frame))

    seams = format_path(crop(cut.chains.flatten(0.02).linestrings()))
    piece = format_path(shapely.get_rings(crop(polygons[middle])))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {SIDE}" fill="currentColor">'
        f'<rect x="5" y="5" width="{SIDE - 10}" height="{SIDE - 10}" rx="40" opacity=".05"/>'
        f'<path fill="#12a0ab" opacity=".45" d="{piece}"/>'
        f'<path fill="none" stroke="currentColor" stroke-width="9" stroke-linejoin="round" opacity=".85" d="{seams}"/>'
        "</svg>\n"
    )


def main() -> None:
    for name in sys.argv[1:] or STYLES:
        cut = generate(SAMPLE.but(style=name, seed=SEEDS.get(name, SAMPLE.seed)), force=True).cut
        drawing = draw_thumbnail(cut, WIDER_VIEWS.get(name, PIECES_ACROSS))
        write_files({RESOURCES / "thumbnails" / f"{name}.svg": drawing.encode()})


if __name__ == "__main__":
    main()
