"""Paths as the straight and circular moves that a machine's controller knows.

Each cubic is divided into equal portions, until the arc through the ends and the middle of every portion follows it.
"""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arrays import ComplexPoints, Floats, Indices, Starts
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.storage.beds import Size

_TOLERANCE = 0.007
"""mm, at the samples. What lies between them, and rounding to 0.001 mm, keep a written move within 0.01 mm."""
_SAMPLES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_LEAST_SAGITTA = 0.002
"""mm; a flatter arc is a line."""
_LARGEST_RADIUS = 2000.0
"""mm; controllers work in single precision, and lose their place on a wider arc."""
_WIDEST_SWEEP = 2 * math.pi / 3
"""Towards a half circle, rounding the ends moves the centre more and more."""
_PAGE_CLEARANCE = 0.003
"""mm; an arc that could come nearer to the page's edge is made of lines, which never pass their ends."""
_MOST_PORTIONS = 10_000


@dataclass(frozen=True, eq=False)
class Moves:
    """Move `i` goes from `tails[i]` to `heads[i]`, turning through `sweeps[i]` radians; 0 is a line.

    A positive sweep turns from the x axis towards the y axis. Path `j` has the moves `starts[j]:starts[j + 1]`, and
    move `i` is a portion of curve `curves[i]` of the paths.
    """

    tails: ComplexPoints
    heads: ComplexPoints
    sweeps: Floats
    starts: Starts
    curves: Indices

    @property
    def lengths(self) -> Floats:
        return np.abs(self.heads - self.tails) / np.sinc(self.sweeps / math.tau)


def fit_moves(paths: Chains, page: Size) -> Moves:
    """Lines and arcs within 0.01 mm of the paths. If the paths lie on the `page`, from (0, 0), so do the moves."""
    controls, corner = bezier.as_complex(paths.curves), complex(*page)
    curve_starts = ragged.starts_of(_count_portions(controls, corner))
    tails, heads, sweeps = _fit_portions(controls, curve_starts, corner)
    return Moves(tails, heads, sweeps, curve_starts[paths.starts], ragged.owners(curve_starts))


@kernel
def _count_portions(controls: ComplexPoints, corner: complex) -> Indices:
    counts = np.ones(len(controls), np.int64)
    for index in range(len(controls)):
        while counts[index] < _MOST_PORTIONS:
            count, worst = counts[index], 0.0
            for portion in range(count):
                worst = max(worst, _measure_error(controls[index], portion / count, (portion + 1) / count, corner))
            if worst <= _TOLERANCE:
                break
            # An arc's error falls with the cube of its length. One that is far out says little of shorter ones.
            counts[index] = max(count + 1, int(count * min((worst / _TOLERANCE) ** (1 / 3), 2.0)))
    return counts


@kernel
def _fit_portions(
    controls: ComplexPoints, starts: Starts, corner: complex
) -> tuple[ComplexPoints, ComplexPoints, Floats]:
    tails, heads = np.empty(starts[-1], np.complex128), np.empty(starts[-1], np.complex128)
    sweeps = np.empty(starts[-1])
    for index in range(len(controls)):
        count = starts[index + 1] - starts[index]
        for portion in range(count):
            move = starts[index] + portion
            tails[move], heads[move], sweeps[move] = _fit_arc(
                controls[index], portion / count, (portion + 1) / count, corner
            )
    return tails, heads, sweeps


@kernel
def _fit_arc(curve: ComplexPoints, start: float, stop: float, corner: complex) -> tuple[complex, complex, float]:
    """The ends and the sweep of the move for a portion of a curve. It is a line where an arc would not be safe."""
    tail, middle, head = _point_at(curve, start), _point_at(curve, (start + stop) / 2), _point_at(curve, stop)
    sweep = 2 * cmath.phase((head - middle) * (middle - tail).conjugate())
    half_chord = abs(head - tail) / 2
    sagitta = half_chord * math.tan(abs(sweep) / 4)
    is_flat = sagitta < _LEAST_SAGITTA or half_chord > _LARGEST_RADIUS * math.sin(abs(sweep) / 2)
    may_leave_page = min(_room_on_page(tail, corner), _room_on_page(head, corner)) < sagitta + _PAGE_CLEARANCE
    return tail, head, 0.0 if is_flat or may_leave_page or abs(sweep) > _WIDEST_SWEEP else sweep


@kernel
def _measure_error(curve: ComplexPoints, start: float, stop: float, corner: complex) -> float:
    """How far samples of a portion lie beside its move, or beyond its ends."""
    tail, head, sweep = _fit_arc(curve, start, stop, corner)
    half_chord = abs(head - tail) / 2
    onto_x_axis = (head - tail).conjugate() / (2 * half_chord) if half_chord else complex(1)
    curvature = math.sin(sweep / 2) / half_chord if sweep else 0.0
    cosine, worst = math.cos(sweep / 2), 0.0
    for share in _SAMPLES:
        point = (_point_at(curve, start + share * (stop - start)) - (tail + head) / 2) * onto_x_axis
        # The circle's equation over its diameter: the distance from it for a near point, and exact for a line.
        beside = curvature / 2 * (point.real**2 + point.imag**2 - half_chord**2) - point.imag * cosine
        worst = max(worst, abs(beside), abs(point.real) - half_chord)
    return worst


@kernel
def _room_on_page(point: complex, corner: complex) -> float:
    return min(point.real, point.imag, corner.real - point.real, corner.imag - point.imag)


@kernel
def _point_at(curve: ComplexPoints, t: float) -> complex:
    s = 1 - t
    return s * s * (s * curve[0] + 3 * t * curve[1]) + t * t * (3 * s * curve[2] + t * curve[3])
