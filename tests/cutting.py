"""Judging a sheet as the machine meets it, from its lines alone."""

import io
from dataclasses import replace
from functools import cache

import ezdxf
import numpy as np
import shapely
import svgelements
from plain_regions import region_from

from jigsawstudio.cam.operations import Kind
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import apply
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.design import Design
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import Seams
from jigsawstudio.pipeline.generation import generate

CUTTING = ("holes", "whimsies", "seams", "tray", "outline")


def paths_of(sheet, *roles):
    return Chains.concatenate([NO_CHAINS, *(step.paths for step in sheet.operations if step.role in roles)])


def cuts_of(sheet):
    return Chains.concatenate([step.paths for step in sheet.operations_of(Kind.CUT)])


def on_machine(puzzle, **settings):
    return replace(puzzle, design=puzzle.design.but(machine=Machine(**settings)))


def as_cut(puzzle, sheet):
    """The pieces, where the sheet says that the machine will find them."""
    shapes = puzzle.cut.polygons(sheet.pieces, 0.002)
    printed = [shapely.transform(s, lambda p, t=t: apply(t, p)) for s, t in zip(shapes, sheet.transforms, strict=True)]
    return shapely.transform(printed, lambda p: p * (-1, 1) + (sheet.width, 0) if sheet.mirrored else p)


def lines_of(chains, tolerance=0.005):
    return shapely.set_precision(chains.flatten(tolerance).linestrings(), 1e-6)


def faces_of(lines):
    return shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union_all(lines, grid_size=1e-6))))


def cut_while_loose(strokes):
    """The places where the beam cuts material that no uncut line joins to the sheet any more."""
    flat = strokes.flatten(0.02)
    faces = faces_of(shapely.set_precision(flat.linestrings(), 1e-6))
    steps = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in flat])
    steps = steps[np.hypot(*(steps[:, 1] - steps[:, 0]).T) > 0.05]
    middles, along = steps.mean(axis=1), steps[:, 1] - steps[:, 0]
    aside = 0.001 * along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None]
    sides = np.full(2 * len(steps), -1)
    spots = shapely.points(np.stack([middles + aside, middles - aside], axis=1).reshape(-1, 2))
    face, spot = shapely.STRtree(spots).query(faces, "contains")
    sides[spot] = face
    held, loose = {-1}, []
    for middle, pair in zip(middles[::-1], sides.reshape(-1, 2)[::-1].tolist(), strict=True):
        if held.isdisjoint(pair):
            loose.append(middle)
        held.update(pair)
    return loose


def svg_paths(data):
    """Each path as its layer and its points in mm, as another library reads them."""
    mm = 1 / svgelements.Length("1mm").value(ppi=96)
    found = []
    for group in svgelements.SVG.parse(io.BytesIO(data), ppi=96):
        for path in group:
            counts = (entry.split(":") for entry in path.values.get("data-layers", f"{group.id}:1").split())
            layers = [layer for layer, count in counts for _ in range(int(count))]
            for layer, run in zip(layers, abs(path).as_subpaths(), strict=True):
                points = [np.array([tuple(run[0].end)])]
                for segment in list(run)[1:]:
                    curved = isinstance(segment, svgelements.CubicBezier)
                    points.append(segment.npoint(np.linspace(0, 1, 25)[1:]) if curved else [tuple(segment.end)])
                found.append((layer, np.concatenate(points) * mm))
    return found


def dxf_document(data):
    return ezdxf.read(io.StringIO(data.decode()))


def dxf_paths(data):
    """Like `svg_paths`, and with y down."""
    document = dxf_document(data)
    top = document.header["$EXTMAX"][1]
    return [
        (entity.dxf.layer, np.array([(v.x, top - v.y) for v in ezdxf.path.make_path(entity).flattening(0.01)]))
        for entity in document.modelspace()
    ]


def cut_lines(paths):
    return np.array([shapely.linestrings(points) for layer, points in paths if layer in CUTTING])


def loops_of(sheet):
    """The area inside each closed path of the layer that cuts pieces."""
    return np.array([shapely.Polygon(line) for line in paths_of(sheet, "seams").flatten(0.002)])


@cache
def puzzle_of(style="classic", pieces=24, size=(150.0, 100.0), **design):
    return generate(Design(style=style, pieces=pieces, size=size, **design), force=True)


def puzzle_in(area, lines=()):
    """Straight seams in a shapely area. They may end anywhere, as in a faulty file."""
    region = region_from(area)
    seams = Seams.of([bezier.polyline(line) for line in lines])
    ends = seams.chains.ends
    landing = shapely.dwithin(area.boundary, shapely.points(ends.reshape(-1, 2)), 1e-6).reshape(-1, 2)
    return Puzzle(Design(), region.divided_by(seams, landing))
