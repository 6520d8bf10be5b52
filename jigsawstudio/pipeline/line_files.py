"""The lines of a drawing, placed on a puzzle as the user saw them in the program that drew them.

The first of these that applies decides the place:

1. The drawing holds the puzzle's outline at true size, which is then laid on the outline.
2. Its page has the puzzle's proportions, as an exported file's has. The page is then the puzzle.
3. It holds the outline at another size, and is scaled to match.
4. It keeps its size, with the middle of its page on the middle of the puzzle. A DXF has no page, so its origin goes
   to the puzzle's bottom left, as in an exported one. A drawing that would then miss the puzzle is centred on it.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Box, Curves, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.polygons import polygons_in, shells_of
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.lines import MOST_LINES, Line, LineRole, check_lines, points_of
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.model.settings import Value
from jigsawstudio.pipeline.plan.noding import are_on_lines, flatten_to_lines, join_runs
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.readers.drawing import Drawing, read_drawing
from jigsawstudio.regions.tracing import CurvedArea

_SAME_PROPORTIONS = 0.01
_SAME_OUTLINE = 0.004
"""Of the puzzle's longer side: how far a copy of the outline may stray from it, as one that was traced does."""
_LEAST_OUTLINE_SHARE = 0.95
_MOST_CANDIDATES = 12
"""So many of the largest loops are tried as the outline."""
_LARGEST_GAP = 0.2
"""In mm. Ends that are nearer to each other were meant to meet."""
_FINE = 0.005
"""In mm: the tolerance for finding where a loop crosses itself."""
_LEAST_AREA = 1.0
"""In mm²: a loop round less is a speck."""
_EXPORTED_LAYERS = {"seams", "whimsies"}
_PROBES = np.linspace(0, 1, 5)


class _Placement(NamedTuple):
    scale: float
    shift: Points

    @staticmethod
    def centring(source: Box, target: Box, scale: float) -> "_Placement":
        return _Placement(scale, _middle_of(target) - scale * _middle_of(source))

    def apply(self, chains: Chains) -> Chains:
        return Chains(chains.curves * self.scale + self.shift, chains.starts)


def read_lines(
    file: Asset,
    design: Design,
    role: LineRole = "seam",
    *,
    tabs: bool = True,
    style: str = "",
    settings: Mapping[str, Value] | None = None,
    piece_size: float = 0.0,
) -> tuple[Line, ...]:
    """The lines of an SVG, DXF or PDF file, placed on the design's puzzle, without any copy of its outline.

    With a role other than "seam" only the loops are read. A loop inside an area's loop, like the middle of an O, is an
    area in the design's own style. Raises `InputError` if the file gives no line on the puzzle.
    """
    drawing, region = read_drawing(file), ResolvedDesign(design).border.region
    chains = _join_ends(_find_placement(drawing, region).apply(_choose_chains(drawing)))
    tolerance = _SAME_OUTLINE * _size_of(region.bounds).max()
    outline = Chains.concatenate([region.walls.chains, region.frame])
    is_outline = are_on_lines(bezier.evaluate(chains.curves[:, None], _PROBES), outline, tolerance).all(axis=1)
    chains = chains.take(~np.logical_and.reduceat(is_outline, chains.starts[:-1]) & (chains.lengths > _LARGEST_GAP))
    if not len(chains):
        raise InputError(f"{file.name} holds only the puzzle's outline: draw your lines over it, on a new layer")
    if len(chains) > MOST_LINES:
        raise InputError(f"{file.name} has {len(chains):,} lines, and a puzzle takes at most {MOST_LINES} of your own")

    if role == "seam":
        on_puzzle = shapely.intersects(region.area, flatten_to_lines(chains))
        lines = [Line(points=points_of(chain), tabs=tabs) for chain, on in zip(chains, on_puzzle, strict=True) if on]
    else:
        loops = [loop for chain in chains.take(chains.closed) for loop in _untangle(chain)]
        if not loops:
            raise InputError(f"{file.name} has no closed shape: close its paths")
        own = {"style": style, "settings": dict(settings or {}), "piece_size": piece_size}
        lines = [
            Line(points=points_of(loop), role=role, tabs=tabs, **({} if depth % 2 else own))  # type: ignore[arg-type]
            for loop, depth in _nest_loops(loops, region)
            if role == "area" or not depth
        ]
    if not lines:
        raise InputError(f"the lines of {file.name} lie off the puzzle: draw them over its exported outline")
    check_lines(tuple(lines))
    return tuple(lines)


def _choose_chains(drawing: Drawing) -> Chains:
    """The lines to cut. Where they were drawn over an exported cut, that cut's own seams are left out."""
    shapes = drawing.having("cut")
    added = [shape for shape in shapes if _EXPORTED_LAYERS.isdisjoint(name.lower() for name in shape.layers)]
    is_export = any("outline" in (name.lower() for name in shape.layers) for shape in shapes)
    chains = [
        _close(chain) if shape.fill and not shape.stroked else chain
        for shape in (added if is_export and added else shapes)
        for chain in shape.chains
    ]
    return Chains.of(chains)


def _find_placement(drawing: Drawing, region: Region) -> _Placement:
    whole = bezier.bounds(Chains.concatenate([region.walls.chains, region.frame]).curves)
    by_outline = list(_match_outline(_join_ends(drawing.cuts), region))
    for placement in by_outline:
        if abs(placement.scale - 1) <= _SAME_PROPORTIONS:
            return placement
    if drawing.page and (scale := _find_scale(drawing.page, whole)):
        return _Placement.centring(drawing.page, whole, scale)
    if by_outline:
        return by_outline[0]

    own = bezier.bounds(drawing.cuts.curves)
    sheet = drawing.page or own
    scale = float((_size_of(whole) / _size_of(sheet).clip(min=1e-9)).min()) if drawing.guessed and drawing.page else 1.0
    placement = _Placement.centring(sheet, whole, scale)
    if not drawing.page:
        placement = _Placement(1.0, np.array([whole[0], whole[3]]) - drawing.origin)
    is_on_puzzle = shapely.contains_xy(shapely.box(*whole), *(_middle_of(own) * scale + placement.shift))
    return placement if is_on_puzzle else _Placement.centring(own, whole, scale)


def _match_outline(chains: Chains, region: Region) -> Iterator[_Placement]:
    """Each placement that lays some of the chains on the outline, and leaves others."""
    loops = chains.take(chains.closed)
    if len(chains) < 2 or not len(loops):
        return
    largest = np.argsort(-np.abs(loops.swept_areas))[:_MOST_CANDIDATES]
    outline = region.walls.chains.take(np.isin(region.walls.kinds, (SeamKind.OUTLINE, SeamKind.FRAME)))
    probes = bezier.evaluate(outline.curves[:, None], _PROBES)
    tolerance = _SAME_OUTLINE * _size_of(region.bounds).max()
    for box in [*(bezier.bounds(loops[loop]) for loop in largest), bezier.bounds(loops.curves)]:
        if scale := _find_scale(box, region.bounds):
            placement = _Placement.centring(box, region.bounds, scale)
            if are_on_lines(probes, placement.apply(loops), tolerance).mean() >= _LEAST_OUTLINE_SHARE:
                yield placement


def _find_scale(source: Box, target: Box) -> float | None:
    """The factor from one box to another of the same proportions. Sizes that all but agree are taken to be equal."""
    across, down = _size_of(target) / _size_of(source).clip(min=1e-9)
    if abs(across / down - 1) > _SAME_PROPORTIONS:
        return None
    return 1.0 if abs(across - 1) < _SAME_OUTLINE else float(across + down) / 2


def _nest_loops(loops: list[Curves], region: Region) -> list[tuple[Curves, int]]:
    """The loops that touch the material, each with the number of others that it lies in."""
    polygons = shapely.make_valid(shapely.polygons(Chains.of(loops).flatten(0.05).rings()))
    _, inner = shapely.STRtree(polygons).query(polygons, "contains_properly")
    depths = np.bincount(inner, minlength=len(loops))
    return [(loops[loop], int(depths[loop])) for loop in np.flatnonzero(shapely.intersects(region.area, polygons))]


def _close(chain: Curves) -> Curves:
    """A filled path closed by a straight line, unless its ends all but meet, or it is itself straight."""
    start, end = chain[0, 0], chain[-1, 3]
    closed = np.concatenate([chain, bezier.lines(end, start)])
    encloses = abs(bezier.swept_areas(closed).sum()) > _LEAST_AREA
    return closed if encloses and bezier.norms(end - start) > _LARGEST_GAP else chain


def _join_ends(chains: Chains) -> Chains:
    """Open chains made one wherever just two ends meet, since a CAD program draws a shape as lines and arcs."""
    loose = chains.take(~chains.closed & (chains.lengths > _LARGEST_GAP))
    if not len(loose):
        return chains
    ends = loose.ends.reshape(-1, 2)
    points = shapely.points(ends)
    end, near = shapely.STRtree(points).query(points, "dwithin", _LARGEST_GAP)
    first_near = np.arange(len(ends))
    np.minimum.at(first_near, end, near)
    seams = Seams.of(loose.with_ends(ends[first_near].reshape(-1, 2, 2)))
    return Chains.concatenate([chains.take(chains.closed), join_runs(seams, ~seams.chains.closed).chains])


def _untangle(loop: Curves) -> list[Curves]:
    """The loops round what a loop encloses. A traced one often crosses itself in places too small to see."""
    points = bezier.flatten(loop, _FINE)
    if len(points) < 4:
        return []
    if shapely.is_simple(shapely.linestrings(points)):
        return [loop]
    parts = polygons_in(shapely.make_valid(shapely.polygons(points), method="structure").buffer(-_FINE))
    parts = shells_of(parts[shapely.area(parts) > _LEAST_AREA])
    return list(CurvedArea(parts, loop, 2 * _FINE).trace_loops(1.0)) if len(parts) else []


def _size_of(box: Box) -> Points:
    return np.subtract(box[2:], box[:2])


def _middle_of(box: Box) -> Points:
    return np.add(box[2:], box[:2]) / 2
