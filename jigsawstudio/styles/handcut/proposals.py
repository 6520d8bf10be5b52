"""Proposing lines across a face, and scoring them as a sawyer would.

A line starts at a vertex of the face's ring, and is aimed by casting a ray into the face. It is one cubic that leaves
both ends nearly square to the ring. Its cost is mostly that of a normalised cut (short for the area that it parts),
plus terms for piece size, piece shape, bend, and room for connectors. Lengths in this file are in pitches unless
they say mm, and costs are on one scale, on which 0.1 is a slight preference and 1 a strong one.
"""

import cmath
import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from jigsawstudio.geometry.arrays import Floats, Indices, Records
from jigsawstudio.geometry.inline import measure_length
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.styles.handcut.density import Density


class Lies(IntEnum):
    """What a vertex lies on."""

    LINE = 0
    BOUNDARY = 1
    WHIMSY = 2


VERTEX = np.dtype([("point", complex), ("lies", np.int64), ("junction", np.bool_)], align=True)
"""A point of a wall or of a sawn line."""

STATION = np.dtype(
    [
        ("point", complex),
        ("step", complex),  # to the next station
        ("flanks", complex, 2),  # the ring's unit directions a little before and a little after
        ("normal", complex),  # into the face
        ("lies", np.int64),
        ("turn", float),  # radians; positive at a corner of the face, negative at a tip that points into it
        ("pitch", float),  # mm
        ("cost", float),  # of ending a line here; infinite where none may end
        ("perimeter", float),  # this and the next two are summed from the ring's start to the end of the step
        ("area", float),
        ("mass", float),
    ],
    align=True,
)
"""A vertex as one face sees it, with the face on the left."""

PROPOSAL = np.dtype(
    [("start", np.int64), ("end", np.int64), ("curve", complex, 4), ("pitch", float), ("mass", float), ("cost", float)],
    align=True,
)
"""A line between two stations. `mass` is that of the half which lies along the ring from `start` to `end`."""


class Taste(NamedTuple):
    """`flow` and `variety` are the settings. A line under `connector_length` mm has no room for a connector."""

    flow: float
    variety: float
    connector_length: float


DRAWS = 4
"""How many random numbers one proposal takes."""

_CORNER_TURN, _WALL_CORNER_TURN, _FEATURE_TURN = 0.6, 1.0, 1.4  # radians
_FLANK_REACH = 0.12
_MOST_TIP_SLANT = 0.8  # radians from square at which a line may leave a rounded tip
_NEAREST_CORNER, _EASY_CORNER = 0.36, 0.72  # a side under the first is a stub; over the second it takes a connector
_NEAREST_JUNCTION = 0.16  # on the far side of a line; any nearer would look like a crossing that missed
_HALVED_SIDE, _HALVING_COST = 0.48, 0.3  # a junction this far from the next leaves two seams too short for connectors
_FIGURE_BONUS = 0.5  # for leaving a whimsy at a tip or a hollow
_MOST_SLANT = 0.42  # radians from square, so that no corner of a piece is under 66°
_MOST_AIM = 0.75  # radians between the ray and the normal, at full flow
_MOST_BEND = 1.05  # radians between the chord and the heading at either end
_FULL_BEND = 1.7  # radians: the two bends together, as wanted at full flow
_SIZE_WEIGHT, _SHAPE_WEIGHT, _BEND_WEIGHT = 5.0, 3.0, 0.55
_SMALL_MASS, _LEAST_MASS = 0.6, 0.42  # in pieces: a smaller one costs extra, and one smaller yet is not made
_FEW = 4  # so many pieces or fewer take their shape from their face
_BARE_COST, _BARE_STUB_COST, _BARE_BOUNDARY_COST = 0.15, 0.6, 1.0
"""For leaving a seam too short for a connector, which matters most at the boundary, where pieces can come away: a
line within the puzzle, the stub of an earlier line at the boundary, and a whole line that ends there."""
_SLIGHT = 0.05  # a saving that is not worth moving for
_SAMPLES = 6


@kernel
def _cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


@kernel
def _unit(vector: complex) -> complex:
    return vector * (1 / max(measure_length(vector), 1e-12))


@kernel
def _angle_between(a: complex, b: complex) -> float:
    return math.atan2(_cross(a, b), a.real * b.real + a.imag * b.imag)


@kernel
def _interpolate(values: Floats, origin: complex, cell: complex, point: complex) -> float:
    x, y = (point.real - origin.real) / cell.real, (point.imag - origin.imag) / cell.imag
    column, row = min(max(int(x), 0), values.shape[1] - 2), min(max(int(y), 0), values.shape[0] - 2)
    across, down = x - column, y - row
    upper = values[row, column] * (1 - across) + values[row, column + 1] * across
    lower = values[row + 1, column] * (1 - across) + values[row + 1, column + 1] * across
    return upper * (1 - down) + lower * down


@kernel
def survey_ring(vertices: Records, ring: Indices, density: Density, taste: Taste, strictness: float) -> Records:
    """The stations of a ring of vertex indices. A `strictness` under 1 lets lines end nearer to corners."""
    count = len(ring)
    stations = np.empty(count, STATION)
    perimeter = area = mass = 0.0
    incoming = _unit(vertices[ring[0]]["point"] - vertices[ring[-1]]["point"])
    for at in range(count):
        station, point = stations[at], vertices[ring[at]]["point"]
        step = vertices[ring[(at + 1) % count]]["point"] - point
        outgoing, middle = _unit(step), point + 0.5 * step
        perimeter += measure_length(step)
        area += middle.real * step.imag
        mass += _interpolate(density.potential, density.origin, density.cell, middle) * step.imag
        station["point"], station["step"] = point, step
        station["normal"], station["turn"] = 1j * _unit(incoming + outgoing), _angle_between(incoming, outgoing)
        station["lies"] = vertices[ring[at]]["lies"]
        station["pitch"] = _interpolate(density.pitch, density.origin, density.cell, point)
        station["perimeter"], station["area"], station["mass"] = perimeter, area, mass
        incoming = outgoing
    _find_flanks(stations)
    _price_stations(stations, vertices, ring, taste, strictness)
    return stations


@kernel
def _find_flanks(stations: Records) -> None:
    """Look far enough along a whimsy to see past the rounding of a tip."""
    count = len(stations)
    for at in range(count):
        station = stations[at]
        for after in range(2):
            other, left = at + after - 1, _FLANK_REACH * station["pitch"] * (station["lies"] == Lies.WHIMSY.value)
            while left > measure_length(stations[other % count]["step"]) and abs(other - at) < count:
                left -= measure_length(stations[other % count]["step"])
                other += 2 * after - 1
            station["flanks"][after] = _unit(stations[other % count]["step"])


@kernel
def _measure_feature(station: np.void) -> float:
    """How much of a tip (down to -1) or of a hollow (up to 1) a station is the very middle of."""
    before, after = station["flanks"][0], station["flanks"][1]
    axis = _unit(1j * (before + after) + np.sign(station["turn"]) * (after - before))
    squareness = max(0.0, 1 - abs(_angle_between(axis, station["normal"])))
    return np.sign(station["turn"]) * squareness * min(abs(_angle_between(before, after)) / _FEATURE_TURN, 1.0)


@kernel
def _price_stations(stations: Records, vertices: Records, ring: Indices, taste: Taste, strictness: float) -> None:
    """Set each station's cost, by how far it is along the ring from a corner and from any other junction."""
    count = len(ring)
    to_corner, to_junction, to_boundary = np.full(count, np.inf), np.full(count, np.inf), np.full(count, np.inf)
    for backward in range(2):
        past_corner = past_junction = past_boundary = np.inf
        for visit in range(2 * count):  # twice round, to carry the distances over the ring's start
            at = count - 1 - visit % count if backward else visit % count
            station, is_junction = stations[at], vertices[ring[at]]["junction"]
            is_wall_corner = station["lies"] == Lies.BOUNDARY.value and station["turn"] > _WALL_CORNER_TURN
            if is_wall_corner or (is_junction and station["turn"] > _CORNER_TURN):
                past_corner, past_junction = 0.0, np.inf
            elif is_junction:
                past_junction = 0.0
            if station["lies"] == Lies.BOUNDARY.value:
                past_boundary = 0.0
            elif is_junction:
                past_boundary = np.inf
            to_boundary[at] = min(to_boundary[at], past_boundary)
            to_corner[at], to_junction[at] = min(to_corner[at], past_corner), min(to_junction[at], past_junction)
            stride = measure_length(stations[at - backward]["step"]) / station["pitch"]
            past_corner, past_junction, past_boundary = (
                past_corner + stride,
                past_junction + stride,
                past_boundary + stride,
            )

    for at in range(count):
        station = stations[at]
        cost = max(0.0, _EASY_CORNER - to_corner[at])
        cost += _HALVING_COST * max(0.0, 1 - abs(to_junction[at] - _HALVED_SIDE) / (_HALVED_SIDE / 2))
        if station["lies"] == Lies.WHIMSY.value:
            cost -= _FIGURE_BONUS * abs(_measure_feature(station))
        if station["lies"] == Lies.LINE.value and to_boundary[at] * station["pitch"] < taste.connector_length:
            cost += _BARE_STUB_COST
        crowded = to_corner[at] < strictness * _NEAREST_CORNER or to_junction[at] < strictness * _NEAREST_JUNCTION
        station["cost"] = np.inf if crowded or station["turn"] > _WALL_CORNER_TURN else cost


@kernel
def propose_lines(
    stations: Records, own: int, pieces: int, density: Density, taste: Taste, must_lock: bool, draws: Floats
) -> Records:
    """One proposal for each row of `draws`, which are uniform in [-1, 1); a failed one has an infinite cost.

    Lines start at the first `own` stations. If those are all, they are the ring of a face that is to hold `pieces`,
    and a line divides it. If not, they are the ring of a hole, and a line joins it to one of the other rings.
    With `must_lock`, a line that ends at the boundary fails if it is too short for a connector.
    """
    proposals = np.zeros(len(draws), PROPOSAL)
    bridging = own < len(stations)
    unevenness = taste.variety * draws[0, 3] * min(1.0, _FEW / max(pieces, 1))
    for row in range(len(draws)):
        proposal = proposals[row]
        proposal["cost"] = np.inf
        start = _find_cheapest_near(stations, int((row + (draws[row, 0] + 1) / 2) * own / len(draws)), 0, own)
        if stations[start]["cost"] == np.inf:
            continue
        aim = _MOST_AIM * (0.4 + 0.6 * taste.flow) * draws[row, 1]
        end = _cast_ray(stations, stations[start]["point"], stations[start]["normal"] * cmath.rect(1.0, aim))
        if end < (own if bridging else 0):
            continue
        end = _find_cheapest_near(stations, end, own if bridging else 0, len(stations))
        first, last = stations[start], stations[end]
        chord = last["point"] - first["point"]
        if last["cost"] == np.inf or measure_length(chord) < 1e-6:
            continue
        leaving = _choose_heading(first, chord, taste.flow * draws[row, 2])
        returning = _choose_heading(last, -chord, taste.flow * draws[row, 3])
        bends = abs(_angle_between(chord, leaving)), abs(_angle_between(-chord, returning))
        if max(bends) > _MOST_BEND:
            continue

        length, pitch, curve = measure_length(chord), (first["pitch"] + last["pitch"]) / 2, proposal["curve"]
        handle = length / (3 * math.cos((bends[0] + bends[1]) / 4) ** 2)  # that of a circular arc
        curve[0], curve[1] = first["point"], first["point"] + handle * leaving
        curve[2], curve[3] = last["point"] + handle * returning, last["point"]
        proposal["start"], proposal["end"], proposal["pitch"] = start, end, pitch
        cost = first["cost"] + last["cost"]
        cost += _BEND_WEIGHT * abs(bends[0] + bends[1] - _FULL_BEND * taste.flow) * min(1.0, length / pitch)
        if length < taste.connector_length:
            on_boundary = first["lies"] == Lies.BOUNDARY.value or last["lies"] == Lies.BOUNDARY.value
            if on_boundary and must_lock:
                continue
            cost += _BARE_BOUNDARY_COST if on_boundary else _BARE_COST
        if bridging:
            cost += length / pitch
        else:
            cost += _price_halves(stations, proposal, pieces, density, unevenness)
        proposal["cost"] = cost
    return proposals


@kernel
def _find_cheapest_near(stations: Records, at: int, first: int, stop: int) -> int:
    """The station that costs least, of those in the range that are a step or two along the same ring."""
    best = at
    for way in (-1, 1):
        other = at
        for _ in range(2 if stations[at]["lies"] == Lies.WHIMSY.value else 1):
            earlier = min(other, other + way)
            if not first <= other + way < stop:
                break
            if (
                measure_length(stations[earlier]["point"] + stations[earlier]["step"] - stations[earlier + 1]["point"])
                > 1e-9
            ):
                break
            other += way
            if stations[other]["cost"] < stations[best]["cost"] - _SLIGHT:
                best = other
    return best


@kernel
def _cast_ray(stations: Records, origin: complex, direction: complex) -> int:
    """The station whose step the ray first meets from inside the face, or -1."""
    nearest, hit = np.inf, -1
    for at in range(len(stations)):
        offset, step = stations[at]["point"] - origin, stations[at]["step"]
        side, facing = _cross(direction, offset), _cross(direction, step)
        if side <= 0 < side + facing:
            distance = _cross(offset, step) / facing
            if 1e-6 < distance < nearest:
                nearest, hit = distance, at
    return hit


@kernel
def _choose_heading(station: np.void, chord: complex, slant: float) -> complex:
    """The unit direction in which a line leaves a station. At a tip it runs on from one of the two flanks."""
    one, other = station["flanks"][0], -station["flanks"][1]
    if station["turn"] < 0 and _angle_between(one, -other) < -_FEATURE_TURN:
        flank = one if abs(_angle_between(chord, one)) < abs(_angle_between(chord, other)) else other
        most = _MOST_TIP_SLANT - station["turn"] / 2
        return station["normal"] * cmath.rect(1.0, min(max(_angle_between(station["normal"], flank), -most), most))
    leeway = max(0.0, _MOST_SLANT - max(station["turn"], 0.0) / 2)
    return station["normal"] * cmath.rect(1.0, leeway * slant)


@kernel
def _price_halves(stations: Records, proposal: np.void, pieces: int, density: Density, unevenness: float) -> float:
    """Set the proposal's mass, and price its two halves. `unevenness` is the wanted log ratio of their piece sizes."""
    start, end, curve = proposal["start"], proposal["end"], proposal["curve"]
    length = swept_area = swept_mass = 0.0
    previous = curve[0]
    for sample in range(1, _SAMPLES + 1):
        t, s = sample / _SAMPLES, 1 - sample / _SAMPLES
        point = s * s * (s * curve[0] + 3 * t * curve[1]) + t * t * (3 * s * curve[2] + t * curve[3])
        step, middle = point - previous, 0.5 * (point + previous)
        length += measure_length(step)
        swept_area += middle.real * step.imag
        swept_mass += _interpolate(density.potential, density.origin, density.cell, middle) * step.imag
        previous = point

    # One half is bounded by the ring from the line's start to its end, and by the line backwards.
    whole, before, after = stations[-1], stations[start - 1], stations[end - 1]
    wraps = (end - 1) % len(stations) < (start - 1) % len(stations)
    area = after["area"] - before["area"] + wraps * whole["area"] - swept_area
    perimeter = after["perimeter"] - before["perimeter"] + wraps * whole["perimeter"]
    mass = after["mass"] - before["mass"] + wraps * whole["mass"] - swept_mass
    proposal["mass"] = mass
    other_area, other_mass = whole["area"] - area, whole["mass"] - mass
    if min(area, other_area, mass, other_mass) <= 0:
        return np.inf
    held = min(max(round(pieces * mass / whole["mass"]), 1), pieces - 1)
    size, other_size = mass / held, other_mass / (pieces - held)
    if min(size, other_size) < _LEAST_MASS:
        return np.inf

    cost = length / math.sqrt(min(area, other_area))
    cost += _SIZE_WEIGHT * (math.log(size / other_size) - unevenness) ** 2
    cost += _SIZE_WEIGHT * max(0.0, _SMALL_MASS / min(size, other_size) - 1)
    cost += _price_shape(perimeter + length, area, held)
    return cost + _price_shape(whole["perimeter"] - perimeter + length, other_area, pieces - held)


@kernel
def _price_shape(perimeter: float, area: float, pieces: int) -> float:
    """The cost of a small face for being longer round than a square. One for two pieces may be a double square."""
    if pieces > _FEW:
        return 0.0
    allowed = 1.06 if pieces in (2, 3) else 1.0
    return _SHAPE_WEIGHT * max(0.0, perimeter / (4 * math.sqrt(area)) - allowed)
