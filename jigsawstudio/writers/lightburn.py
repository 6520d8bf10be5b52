"""A Sheet as a LightBurn project (.lbrn2): XML with a layer for each operation and a shape for each path."""

from collections.abc import Iterator
from itertools import count
from xml.sax.saxutils import quoteattr

import numpy as np

from jigsawstudio.cam.job import MachineJob, Sheet
from jigsawstudio.cam.operations import Kind, Operation
from jigsawstudio.cam.origin import transform_to_machine
from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.affine import transform_chains
from jigsawstudio.geometry.arrays import Mask
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.writers.numerals import format_numbers

_TOOL_LAYER = 30
"""T1, which is never fired. The layers before it can be."""
_DECIMALS = 3
_STRAIGHT = 1e-5
"""A curve that a single line follows this closely (mm) is written as that line."""
_NO_HANDLE = 1.0
"""In place of a handle's x, and with no y."""
_NEW_PATH = b"|"
_KEEP_ORDER = {
    # The first three are ranks, with -1 for unused: by layer, then by each shape's own priority.
    "Optimize_ByLayer": 0,
    "Optimize_ByGroup": -1,
    "Optimize_ByPriority": 1,
    "Optimize_InnerToOuter": 0,
    "Optimize_ByDirection": 0,
    "Optimize_ReduceTravel": 0,
    "Optimize_ReduceDirChanges": 0,
    "Optimize_ChooseCorners": 0,
    "Optimize_AllowReverse": 0,
    "Optimize_RemoveOverlaps": 0,
    "Optimize_OptimalEntryPoint": 0,
}


def lightburn_bytes(sheet: Sheet, job: MachineJob) -> bytes:
    """Layers and shapes are in the order of work, with the optimiser off. All but guides must have their beam."""
    machine, transform = job.machine, transform_to_machine(job, sheet)
    mirrors = f'MirrorX="{machine.origin.endswith("right")}" MirrorY="{machine.origin.startswith("back")}"'
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<LightBurnProject AppVersion="1.4.03" FormatVersion="1" MaterialHeight="0" {mirrors}>',
        f"<UIPrefs>{_format_values(_KEEP_ORDER)}</UIPrefs>",
    ]
    fired = [operation for operation in sheet.operations if operation.kind != Kind.GUIDE]
    if len(fired) > _TOOL_LAYER or not all(operation.beam.is_complete for operation in fired):
        raise ValueError(f"a LightBurn project takes {_TOOL_LAYER} operations at most, each with a speed and a power")
    lines += [_format_layer(layer, operation, machine.air) for layer, operation in enumerate(fired)]
    if guides := sheet.operations_of(Kind.GUIDE):
        values = _format_values({"index": _TOOL_LAYER, "name": "T1", "priority": len(fired)})
        lines.append(f'<CutSetting type="Tool">{values}</CutSetting>')

    order = count()
    for layer, operation in (*enumerate(fired), *((_TOOL_LAYER, guide) for guide in guides)):
        for batch in operation.batches():
            for geometry in _format_paths(transform_chains(batch.paths, transform)):
                lines.append(f'<Shape Type="Path" CutIndex="{layer}" CutOrder="{next(order)}">{geometry}</Shape>')
    advice = f"Made by Jigsaw Studio for {machine.name or 'a laser'}. The order is safe: leave the optimiser off."
    lines += [f'<Notes ShowOnLoad="0" Notes={quoteattr(advice)}/>', "</LightBurnProject>\n"]
    return "\n".join(lines).encode()


def _format_layer(layer: int, operation: Operation, air: bool) -> str:
    beam = operation.beam
    # Some controllers drop to the least power at low speeds, where a cut must still go through.
    powers = dict.fromkeys(("minPower", "maxPower", "minPower2", "maxPower2"), f"{beam.power:g}")
    values = {"index": layer, "name": operation.role.value, **powers, "speed": f"{beam.speed:g}"}
    values |= {"numPasses": beam.passes, "priority": layer, "doOutput": 1, "runBlower": int(air), "kerf": 0}
    return f'<CutSetting type="Cut">{_format_values(values)}</CutSetting>'


def _format_values(values: dict) -> str:
    return "".join(f"<{name} Value={quoteattr(str(value))}/>" for name, value in values.items())


def _format_paths(paths: Chains) -> Iterator[str]:
    """Each path's vertices, and the primitives between them. A closed path ends on its first vertex."""
    is_curved = bezier.steps_for(paths.curves, _STRAIGHT) > 1
    is_closed = paths.closed & (np.diff(paths.starts) > 1)
    vertices, primitives = (
        _format_vertices(paths, is_curved, is_closed),
        _format_primitives(paths, is_curved, is_closed),
    )
    for vertex_list, primitive_list in zip(vertices, primitives, strict=True):
        yield f"<XForm>1 0 0 1 0 0</XForm><VertList>{vertex_list}</VertList><PrimList>{primitive_list}</PrimList>"


def _format_vertices(paths: Chains, is_curved: Mask, is_closed: Mask) -> list[str]:
    """A vertex is its place, the handle of the curve that leaves it (c0), and that of the curve that arrives (c1)."""
    place, leaving, arriving = range(3)
    starts = ragged.starts_of(np.diff(paths.starts) + ~is_closed)
    tails = starts[ragged.owners(paths.starts)] + ragged.ranks(paths.starts)
    heads = tails + 1
    heads[paths.starts[1:][is_closed] - 1] = starts[:-1][is_closed]

    curves = paths.curves.round(_DECIMALS)
    handle_xs = curves[:, 1:3, 0]
    handle_xs[handle_xs == _NO_HANDLE] += 10**-_DECIMALS  # or a reader could take the handle for none
    points = np.full((starts[-1], 3, 2), _NO_HANDLE)
    points[heads, place], points[tails, place] = curves[:, 3], curves[:, 0]
    written = np.ones(points.shape, bool)
    written[:, (leaving, arriving), 1] = False
    for vertices, column, control in ((tails[is_curved], leaving, 1), (heads[is_curved], arriving, 2)):
        points[vertices, column], written[vertices, column, 1] = curves[is_curved, control], True

    prefixes = np.tile(np.array([[b"V", b" "], [b"c0x", b"c0y"], [b"c1x", b"c1y"]]), (len(points), 1, 1))
    prefixes[starts[:-1], place, 0] = _NEW_PATH + b"V"
    return _split_paths(format_numbers(prefixes[written], points[written], _DECIMALS))


def _format_primitives(paths: Chains, is_curved: Mask, is_closed: Mask) -> list[str]:
    """Such as "L0 1B1 2": a line from vertex 0 to vertex 1, and a Bézier curve on to vertex 2."""
    ends = ragged.ranks(paths.starts)[:, None] + (0, 1)
    ends[paths.starts[1:][is_closed] - 1, 1] = 0
    prefixes = np.full(ends.shape, b" ", "S2")
    prefixes[:, 0] = np.where(is_curved, b"B", b"L")
    prefixes[paths.starts[:-1], 0] = np.char.add(_NEW_PATH, prefixes[paths.starts[:-1], 0])
    return _split_paths(format_numbers(prefixes, ends, 0))


def _split_paths(text: bytes) -> list[str]:
    return text.decode().split(_NEW_PATH.decode())[1:]
