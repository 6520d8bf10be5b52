"""A Sheet as G-code for a GRBL laser: absolute millimetres, lines and arcs, and power that follows the speed (M4)."""

import re
from collections.abc import Iterator

import numpy as np

from jigsawstudio.cam.arcs import Moves, fit_moves
from jigsawstudio.cam.job import MachineJob, Sheet
from jigsawstudio.cam.operations import Kind, Operation
from jigsawstudio.cam.origin import transform_to_machine
from jigsawstudio.cam.transforms import Transform
from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.affine import apply
from jigsawstudio.geometry.arrays import ComplexPoints, Floats
from jigsawstudio.model.errors import InputError
from jigsawstudio.writers.numerals import format_numbers

_DECIMALS = 3
_OVERHANG = 0.05
"""mm. An engraving along the outline may pass the page's edge by a hair, and is drawn back onto it."""
_LONGEST_COMMENT = 70
"""GRBL's line buffer has 80 characters, and some senders do not strip comments."""
_NOT_FOR_COMMENTS = re.compile(r"[^A-Za-z0-9 .,:/=-]+")
"""GRBL obeys !, ?, ~ and bytes past ASCII even in a comment. Brackets, % and line ends would close or upset one."""
_COMMANDS = np.array([b"\nG2 X", b"\nG1 X", b"\nG3 X"])
"""For a sweep that is negative, zero and positive."""
_NEW_STROKE = b"|"


def gcode_bytes(sheet: Sheet, job: MachineJob) -> bytes:
    """The operations in order, each stroke with all its passes before the next. All but guides must have their beam.

    The beam is off on every travel and at the end. Every move stays on the page, which lies at the origin.
    """
    machine = job.machine
    lines = [
        _format_comment(f"Jigsaw Studio job for {machine.name or 'a GRBL laser'}"),
        _format_comment(f"Page {sheet.width:.2f} x {sheet.height:.2f} mm, origin {machine.origin}"),
        _format_comment(f"Needs laser mode, and full power at S{machine.top_power}"),
        b"G21 G90 G17 G94",
        b"M4 S0",
        *([b"M8"] if machine.air else []),
    ]
    transform = transform_to_machine(job, sheet)
    for operation in sheet.operations:
        if operation.kind != Kind.GUIDE:
            lines += _format_operation(operation, sheet, transform, machine.top_power)
    lines += [b"M5 S0", *([b"M9"] if machine.air else []), b"M2\n"]
    return b"\n".join(lines)


def _format_comment(text: str) -> bytes:
    """`text` must begin with words of our own, since some controllers run a comment that begins with a keyword."""
    return f"; {_NOT_FOR_COMMENTS.sub(' ', text)}"[:_LONGEST_COMMENT].rstrip().encode("ascii")


def _format_operation(operation: Operation, sheet: Sheet, transform: Transform, top_power: int) -> Iterator[bytes]:
    beam = operation.beam
    if not beam.is_complete:
        raise ValueError("G-code needs a speed and a power for every operation")
    settings = f" S{max(round(beam.power / 100 * top_power), 1)} F{round(60 * beam.speed, 1):g}".encode()
    yield _format_comment(f"Layer {operation.role}: {beam}".replace("%", " percent"))
    for batch in operation.batches():
        for stroke in _format_strokes(fit_moves(batch.paths, (sheet.width, sheet.height)), sheet, transform):
            travel, first, *others = stroke.split(b"\n", 2)
            # G0 alone darkens the beam only in GRBL's laser mode, which the user may have left off.
            yield from [travel + b" S0", first + settings, *others] * beam.passes


def _format_strokes(moves: Moves, sheet: Sheet, transform: Transform) -> list[bytes]:
    """The lines of each path: a travel to its start, then its moves."""
    tails, heads = (_place_points(points, sheet, transform) for points in (moves.tails, moves.heads))
    # A move that is rounded to nothing is dropped: as an arc, it would be a whole circle.
    kept = tails != heads
    tails, heads, sweeps = tails[kept], heads[kept], moves.sweeps[kept] * np.sign(np.linalg.det(transform[:, :2]))
    if not len(tails):
        return []
    firsts = np.flatnonzero(np.diff(ragged.owners(moves.starts)[kept], prepend=-1))

    # Each row has the words X, Y, I and J.
    places = np.column_stack([heads, _find_centres(heads - tails, sweeps)])
    places = np.insert(places, firsts, np.column_stack([tails[firsts], np.zeros(len(firsts))]), axis=0)
    prefixes = np.tile(np.array([b"", b" Y", b" I", b" J"], _COMMANDS.dtype), (len(places), 1))
    prefixes[:, 0] = np.insert(_COMMANDS[np.sign(sweeps).astype(int) + 1], firsts, _NEW_STROKE + b"G0 X")
    written = np.ones(prefixes.shape, bool)
    written[:, 2:] = np.insert(sweeps != 0, firsts, False)[:, None]
    return format_numbers(prefixes[written], places.view(float)[written], _DECIMALS).split(_NEW_STROKE)[1:]


def _place_points(points: ComplexPoints, sheet: Sheet, transform: Transform) -> ComplexPoints:
    """Points of the sheet as they are written."""
    pairs = bezier.as_pairs(points)
    on_page = pairs.clip(0, (sheet.width, sheet.height))
    if np.abs(on_page - pairs).max() > _OVERHANG:
        raise InputError("a line lies off its sheet, so the head could leave the bed")
    return bezier.as_complex(apply(transform, on_page).round(_DECIMALS))


def _find_centres(chords: ComplexPoints, sweeps: Floats) -> ComplexPoints:
    """From each arc's start. They come from the rounded ends, since GRBL refuses an arc whose two radii differ."""
    cotangents = np.divide(1, np.tan(sweeps / 2), out=np.zeros(len(sweeps)), where=sweeps != 0)
    return chords / 2 * (1 + 1j * cotangents)
