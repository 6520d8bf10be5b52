"""What the tests of hand edits share: sample puzzles, exports read back, and random edits."""

from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
import shapely
import svgelements

from jigsawstudio.editing import junctions, pieces, pins, points, tabs
from jigsawstudio.geometry import bezier
from jigsawstudio.model.assembly import assemble
from jigsawstudio.model.design import Design
from jigsawstudio.model.material import Material
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pipeline.checking import ensure_checked
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.pipeline.importing import import_cut
from jigsawstudio.regions.whimsies.motifs import library_names
from jigsawstudio.writers.exporting import export_files


@cache
def sample(name):
    """A small puzzle in the named style; or `imported`; or `tray`, which is round and has a whimsy."""
    if name == "imported":
        with TemporaryDirectory() as folder:
            path = Path(folder) / "cut.dxf"
            export_files(sample("classic"), [path])
            return import_cut(path, Material())
    if name == "tray":
        whimsy = Whimsy(name=library_names()[0], centre=(90.0, 90.0), size=40.0)
        return generate(Design(size=180.0, pieces=20, outline=Outline(shape="circle", frame=8), whimsies=(whimsy,)))
    return generate(Design(style=name, size=(160.0, 120.0), pieces=12), force=True)


def seam_near(cut, x, y):
    inner = np.flatnonzero(cut.seams.inner)
    middles = cut.junctions[cut.ends[inner]].mean(axis=1)
    return int(inner[bezier.norms(middles - (x, y)).argmin()])


def exported_svg(puzzle):
    with TemporaryDirectory() as folder:
        return export_files(ensure_checked(puzzle), [Path(folder) / "cut.svg"], force=True).paths[0].read_bytes()


def exported_lines(puzzle):
    """The lines of the exported SVG as another library reads them, in the puzzle's own place."""
    lines = []
    for path in svgelements.SVG.parse(BytesIO(exported_svg(puzzle))).elements():
        for segment in path if isinstance(path, svgelements.Path) else ():
            if not isinstance(segment, svgelements.Move):
                lines.append(np.asarray(segment.npoint(np.linspace(0, 1, 25))) * 25.4 / 96)
    lines = np.array(lines)
    return shapely.multilinestrings(lines - lines.min(axis=(0, 1)) + puzzle.cut.bounds[:2])


def faces_of(lines):
    """The areas between the lines."""
    sheet = shapely.box(*lines.bounds).difference(shapely.union_all(shapely.buffer(lines.geoms, 0.01, quad_segs=2)))
    return [face for face in shapely.get_parts(sheet) if face.area > 0.1]


def gap(lines, point):
    return lines.distance(shapely.Point(point))


def bytes_of(cut):
    arrays = (cut.chains.curves, cut.chains.starts, cut.seams.records, cut.pieces, cut.engravings.curves)
    return [array.tobytes() for array in arrays]


def assert_partition(cut, area):
    """The pieces, found again from the lines alone, are the same, and cover `area` once."""
    assert bytes_of(assemble(cut.seams, cut)) == bytes_of(cut)
    assert cut.areas.min() > 0
    assert cut.areas.sum() == pytest.approx(area, abs=1e-6)
    polygons = shapely.make_valid(cut.polygons(tolerance=0.005), method="structure")
    assert shapely.area(polygons).sum() == pytest.approx(shapely.union_all(polygons).area, abs=0.01)
    assert shapely.area(polygons).sum() == pytest.approx(area, rel=1e-3)


def random_edit(cut, context, random):
    """The name of an edit and its result. Many go too far, and raise InputError."""
    seam = int(random.choice(np.flatnonzero(cut.seams.inner)))
    chain, offset = cut.chains[seam], random.normal(size=2) * random.choice([0.5, 2, 12])
    place, point = random.uniform(0, len(chain)), int(random.integers(3 * len(chain) + 1))
    stroke = bezier.point_at(chain, place) + np.cumsum(random.normal(size=(3, 2)) * 30, axis=0)
    edits = {
        "point": lambda: points.move_point(cut, seam, point, offset),
        "anchors": lambda: points.move_anchors(cut, seam, [0, points.anchor_of(point)], offset),
        "pull": lambda: points.pull_seam(cut, seam, place, offset, random.uniform(2, 30)),
        "add": lambda: points.add_point(cut, seam, place),
        "remove": lambda: points.remove_point(cut, seam, point),
        "junction": lambda: junctions.move_junctions(cut, cut.ends[seam, : point % 2 + 1], offset),
        "flip": lambda: tabs.flip_tab(cut, seam, context),
        "slide": lambda: tabs.slide_tab(cut, seam, offset[0], context),
        "resize": lambda: tabs.resize_tab(cut, seam, random.uniform(0.6, 1.6), context),
        "swap": lambda: tabs.swap_tab(cut, seam, random.choice(["bulb", "spline", "heart", ""]), context),
        "roll": lambda: tabs.reroll_tab(cut, seam, context),
        "merge": lambda: pieces.merge_pieces(cut, [seam]) if cut.seams.inner.sum() > 12 else cut,
        "split": lambda: pieces.split_pieces(cut, pieces.stroke_curves(stroke, 0.5), 2),
        "pin": lambda: pins.pin_pieces(cut, cut.sides[seam, :1], point % 2 == 0),
    }
    name = str(random.choice(list(edits)))
    return name, edits[name]()
