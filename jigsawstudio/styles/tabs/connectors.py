"""The connectors of hand cutters, as knots for a smooth line to pass through.

Each is drawn on an edge from (0, 0) to (1, 0). A knot is a place, from the middle of that edge, and the line's heading
there in degrees. Between the knots the line is Hobby's spline, the one that Metafont draws. The first and the last
knot bound the head; a shoulder joins each of them to its junction.
"""

import math
from typing import NamedTuple

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import ComplexPoints, Floats
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.kernel import kernel

SHOULDER_HANDLE = 0.38
"""The length of both handles of a shoulder, as a share of its chord."""
_SAMPLES = np.linspace(0, 1, 5)[1:]
_DOUBLED_BACK = 1.5
"""Two points of a line lie across a neck or a lobe if the way between them is this many times their distance. Across
a half circle it is 1.57."""


class Knot(NamedTuple):
    x: float
    y: float
    heading: float


def _mirror(*half: Knot) -> tuple[Knot, ...]:
    """A head that is the same to left and right, from its left half and its top."""
    return (*half, *(Knot(-x, y, -heading) for x, y, heading in half[-2::-1]))


def _wind(heading: float, *arcs: tuple[float, float]) -> tuple[Knot, ...]:
    """Two arms wound round each other, from the heading in the middle and the radius and degrees of one arm's arcs."""
    middle, place, arm = Knot(0, 0, heading), 0j, []
    for radius, turn in arcs:
        place += 1j * radius * (np.exp(1j * np.radians(heading - turn)) - np.exp(1j * np.radians(heading)))
        heading -= turn
        arm.append(Knot(place.real, place.imag, heading))
    return (*(Knot(-x, -y, heading) for x, y, heading in arm[::-1]), middle, *arm)


KNOTS = {
    "earlet": _mirror(
        Knot(-0.16, -0.085, 0), Knot(-0.072, -0.012, 90), Knot(-0.14, 0.056, 168), Knot(-0.205, 0.128, 85),
        Knot(-0.115, 0.205, 8), Knot(0, 0.212, 0),
    ),
    "ear": (
        Knot(-0.15, -0.085, 0), Knot(-0.06, -0.005, 85), Knot(-0.135, 0.068, 165), Knot(-0.205, 0.15, 80),
        Knot(-0.085, 0.228, -5), Knot(0.115, 0.11, -75), Knot(0.088, 0.0, -100), Knot(0.185, -0.085, 0),
    ),
    "twin": _mirror(
        Knot(-0.16, -0.095, 0), Knot(-0.07, -0.018, 92), Knot(-0.135, 0.06, 152), Knot(-0.19, 0.15, 85),
        Knot(-0.11, 0.222, 0), Knot(0, 0.183, 0),
    ),
    "club": _mirror(
        Knot(-0.16, -0.13, 0), Knot(-0.072, -0.055, 90), Knot(-0.15, 0.012, 178), Knot(-0.22, 0.08, 88),
        Knot(-0.15, 0.148, 3), Knot(-0.078, 0.205, 76), Knot(0, 0.275, 0),
    ),
    "teardrop": _mirror(Knot(-0.15, -0.08, 0), Knot(-0.07, 0.0, 95), Knot(-0.118, 0.125, 90), Knot(0, 0.222, 0)),
    "hook": _wind(228, (0.08, 78), (0.086, 72), (0.205, 78)),
    "curl": _wind(275, (0.082, 65), (0.076, 75), (0.11, 50), (0.22, 45), (0.25, 50)),
    "spiral": _wind(370, (0.07, 60), (0.064, 70), (0.082, 50), (0.17, 60), (0.19, 80), (0.25, 75)),
}  # fmt: skip


def _hobby_handle(own: Floats, other: Floats) -> Floats:
    """A handle's length as a share of the chord, from the angles to the chord at its own end and at the other."""
    lift = np.sqrt(2) * (np.sin(own) - np.sin(other) / 16) * (np.sin(other) - np.sin(own) / 16)
    golden = (np.sqrt(5) - 1) / 2
    return (2 + lift * (np.cos(own) - np.cos(other))) / (3 * (1 + golden * np.cos(own) + (1 - golden) * np.cos(other)))


def draw_shoulders(
    start: ComplexPoints, leaving: ComplexPoints, arriving: ComplexPoints, end: ComplexPoints
) -> ComplexPoints:
    """Cubics between points, with the directions of the given vectors at their two ends."""
    handle = SHOULDER_HANDLE * np.abs(end - start)
    first, second = (handle * np.exp(1j * np.angle(direction)) for direction in (leaving, arriving))
    return np.stack([start, start + first, end - second, end], axis=-1)


def draw_through_knots(degrees: tuple[float, ...], places: ComplexPoints) -> ComplexPoints:
    """Tabs on the unit edge, shape (tabs, cubics, 4), from their knots' headings and places, shape (tabs, knots)."""
    headings, chords = np.exp(1j * np.radians(degrees)), np.diff(places)
    out, back = np.angle(headings[:-1] * chords.conj()), np.angle(chords * headings[1:].conj())
    leaving = np.abs(chords) * _hobby_handle(out, back) * headings[:-1]
    arriving = np.abs(chords) * _hobby_handle(back, out) * headings[1:]
    head = np.stack([places[:, :-1], places[:, :-1] + leaving, places[:, 1:] - arriving, places[:, 1:]], axis=-1)
    zeros = np.zeros((len(places), 1), complex)
    before = draw_shoulders(zeros, zeros + 1, headings[:1], places[:, :1])
    return np.hstack([before, head, draw_shoulders(places[:, -1:], headings[-1:], zeros + 1, zeros + 1)])


def measure_narrowest(chains: ComplexPoints) -> Floats:
    """For each chain, shape (chains, cubics, 4): the least distance across a neck, a gap or a lobe, or inf."""
    points = as_complex(bezier.evaluate(as_pairs(chains)[:, :, None], _SAMPLES)).reshape(len(chains), -1)
    return _measure_narrowest(np.hstack([chains[:, :1, 0], points]))


@kernel
def _measure_narrowest(lines: ComplexPoints) -> Floats:
    narrowest, along = np.full(len(lines), np.inf), np.zeros(lines.shape[1])
    for row in range(len(lines)):
        line = lines[row]
        for at in range(1, len(line)):
            along[at] = along[at - 1] + abs(line[at] - line[at - 1])
            for earlier in range(at):
                across = line[at] - line[earlier]
                distance = math.sqrt(across.real * across.real + across.imag * across.imag)
                if along[at] - along[earlier] > _DOUBLED_BACK * distance:
                    narrowest[row] = min(narrowest[row], distance)
    return narrowest
