"""The areas that figures paint and that lines enclose, as shapely geometry."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.model.errors import InputError
from jigsawstudio.readers.shapes import DrawnShape

MOST_CROSSINGS = 40_000
MOST_STEPS = 750_000
MOST_OVERLAPS = 100_000

Area: TypeAlias = shapely.Geometry


def polygons_in(geometry: shapely.Geometry) -> np.ndarray:
    """The polygons of an overlay's result, which may also hold lines and points."""
    parts = shapely.get_parts(geometry)
    return parts[shapely.area(parts) > 0]


def shells_of(polygons: np.ndarray) -> np.ndarray:
    """The polygons with their holes filled."""
    return shapely.polygons(shapely.get_exterior_ring(polygons))


def holes_of(polygons: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every hole as a polygon, and the index of the polygon that has it."""
    rings, owner = shapely.get_rings(polygons, return_index=True)
    inner = np.diff(owner, prepend=-1) == 0
    return shapely.polygons(rings[inner]), owner[inner]


def polylines_of(lines: np.ndarray) -> Polylines:
    return Polylines(shapely.get_coordinates(lines), ragged.starts_of(shapely.get_num_coordinates(lines)))


def steps_of(lines: Polylines) -> np.ndarray:
    """The two ends of every straight step, shape (n, 2, 2)."""
    return lines.points[lines.heads[:, None] + (0, 1)]


def refuse_tangles(chains: Chains, tolerance: float) -> None:
    """Overlaying takes time for each crossing, and a scribble has millions. A sample tells how many."""
    if bezier.steps_for(chains.curves, tolerance).sum() > MOST_STEPS:
        raise InputError("it has too many curves: simplify it")
    if len(chains.curves) < 100:
        return
    boxes = shapely.box(*chains.boxes.T)
    stride = max(len(boxes) // 100, 1)
    if stride * len(shapely.STRtree(boxes).query(boxes[::stride])[0]) > 2 * MOST_OVERLAPS + 5 * len(boxes):
        raise InputError("too many of its shapes lie on top of each other: unite or simplify them")
    steps = shapely.linestrings(steps_of(chains.flatten(100 * tolerance)))
    tree, stride, crossings = shapely.STRtree(steps), max(len(steps) // 300, 1), 0
    for step in steps[::stride]:
        near = steps[tree.query(step, "intersects")]
        # Lines that only lie on each other cost less than those that cross, but not nothing.
        crossings += stride * (shapely.crosses(step, near).sum() + max(len(near) - 20, 0) / 20)
        if crossings > 2 * MOST_CROSSINGS:
            raise InputError(f"its lines cross more than {MOST_CROSSINGS:,} times: unite or simplify them")


def fill_figure(figure: DrawnShape, tolerance: float) -> Area:
    """What the figure fills, by its fill rule and within its clips."""
    loops = [np.concatenate([line, line[:1]]) for line in figure.chains.flatten(tolerance) if len(line) > 2]
    if len(loops) == 1 and (polygon := shapely.Polygon(loops[0])).is_valid:
        return apply_clips(polygon, figure, tolerance)
    lines = Polylines.of(loops)
    faces = _faces(lines.linestrings())[0]
    if not len(faces):
        return shapely.Polygon()
    winding = _windings(shapely.get_coordinates(shapely.point_on_surface(faces)), steps_of(lines))
    return apply_clips(shapely.union_all(faces[(winding % 2 if figure.even_odd else winding) != 0]), figure, tolerance)


def apply_clips(area: Area, figure: DrawnShape, tolerance: float) -> Area:
    for clip in figure.clips:
        window = shapely.union_all([fill_figure(part, tolerance) for part in clip.shapes])
        area = shapely.MultiPolygon(polygons_in(area if window.covers(area) else area & window).tolist())
    return area


def _faces(lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The faces between the lines, and the stretches of line that bound none."""
    faces, bridges, dangles, _ = shapely.polygonize_full(shapely.get_parts(shapely.union_all(lines)))
    return shapely.get_parts(faces), shapely.get_parts([bridges, dangles])


def _windings(points: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """How often the steps wind around each point, counted along a ray to the right."""
    rays = np.stack([points, points], axis=1)
    rays[:, 1, 0] = steps[..., 0].max()
    point, step = shapely.STRtree(shapely.linestrings(steps)).query(shapely.linestrings(rays))
    start, end = steps[step, 0] - points[point], steps[step, 1] - points[point]
    rising = (start[:, 1] <= 0).astype(int) - (end[:, 1] <= 0)
    return np.bincount(point, rising * (rising * bezier.cross(start, end) > 0), len(points)).astype(int)


@dataclass(frozen=True, eq=False)
class Enclosure:
    """The area inside some lines, and the open `strays` among them that enclose nothing."""

    area: Area
    strays: np.ndarray


def polygonize_lines(chains: Chains, tolerance: float) -> Enclosure:
    """Loops that meet are united. A loop inside another is a hole, one inside that an island, and so on."""
    # Loose fragments are joined first, since an overlay takes time for each separate line.
    faces, strays = _faces(shapely.line_merge(shapely.multilinestrings(chains.flatten(tolerance).linestrings())))
    _, inside = shapely.STRtree(shapely.point_on_surface(faces)).query(shells_of(faces), "contains")
    area = shapely.union_all(faces[np.bincount(inside, minlength=len(faces)) % 2 == 1])
    return Enclosure(area, shapely.get_parts(shapely.line_merge(shapely.MultiLineString(strays.tolist()))))


def snap_ends(chains: Chains, gap: float) -> Chains:
    """Move each end that falls short of another end, or of a line, by less than `gap` on to it."""
    places, ends = halfedge.junctions_of(chains)
    ends = _clusters(places, gap / 1000)[ends]
    lone = np.flatnonzero(np.bincount(ends.ravel(), minlength=len(places)) == 1)
    joined = np.arange(len(places))
    joined[lone] = lone[_clusters(places[lone], gap)]
    ends = joined[ends]
    places = places[ends].reshape(-1, 2)
    loose = np.flatnonzero(np.bincount(ends.ravel())[ends.ravel()] == 1)
    if len(loose):
        places[loose] += _to_nearest_line(chains, loose, gap)
    return chains.with_ends(places.reshape(-1, 2, 2))


def _clusters(points: np.ndarray, reach: float) -> np.ndarray:
    spots = shapely.points(points)
    return halfedge.components(len(spots), shapely.STRtree(spots).query(spots, "dwithin", reach).T)


def _to_nearest_line(chains: Chains, ends: np.ndarray, gap: float) -> np.ndarray:
    """The move that takes each end just across a line within `gap`, or none."""
    lines = chains.flatten(gap / 100)
    steps, tips = shapely.linestrings(steps_of(lines)), chains.ends.reshape(-1, 2)[ends]
    along, heads = lines.distances(), lines.heads
    end, step = shapely.STRtree(steps).query(shapely.points(tips), "dwithin", gap)
    chain = ends[end] // 2
    tip_at = along[lines.starts[chain + ends[end] % 2] - ends[end] % 2]
    beside = (along[heads[step]] < tip_at + 3 * gap) & (along[heads[step] + 1] > tip_at - 3 * gap)
    other = ~(beside & (ragged.owners(lines.starts)[heads[step]] == chain))
    end, step = end[other], step[other]
    moves = shapely.get_coordinates(shapely.shortest_line(shapely.points(tips[end]), steps[step]))[1::2] - tips[end]
    order = np.argsort(-bezier.norms(moves), kind="stable")  # the shortest is written last
    result = np.zeros_like(tips)
    result[end[order]] = (moves + bezier.units(moves) * gap / 20)[order]
    return result


def seam_fillers(pieces: np.ndarray, gap: float) -> np.ndarray:
    """Strips that close the hairlines between adjoining polygons, such as the counties of a map."""
    tree = shapely.STRtree(pieces)
    first, second = tree.query(pieces, "dwithin", gap)
    area = shapely.union_all(pieces[np.unique(first[first != second])])
    closed = area.buffer(gap / 2, quad_segs=2).buffer(-0.55 * gap, quad_segs=2)
    strips = polygons_in(closed - area)
    # A short strip is only the tip of a notch between two shapes, unless it is far thinner than the gap.
    around = shapely.length(strips)
    cracks = (around > 12 * gap) | ((around > 3 * gap) & (shapely.area(strips) < around * gap / 10))
    strips = shapely.buffer(strips[cracks], gap / 20, quad_segs=1)
    return strips[np.bincount(tree.query(strips, "intersects")[0], minlength=len(strips)) > 1]
