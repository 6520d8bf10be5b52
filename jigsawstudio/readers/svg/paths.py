"""SVG path data as chains. Several times faster than a library that makes an object of each segment."""

import cmath
import math
import re

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.errors import InputError
from jigsawstudio.readers.figures import MOST_CURVES, from_complex, quadratic, straight

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_ARITY = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7, "Z": 0}
_COMMAND = re.compile(r"([MLHVCSQTAZmlhvcsqtaz])([^MLHVCSQTAZmlhvcsqtaz]*)")
_STRANGE = re.compile(r"[^MLHVCSQTAZEmlhvcsqtaze0-9\s,.+-]")
# An arc's two flags need no space after them.
_ARC = re.compile("".join(rf"[\s,]*+((?>{'[01]' if slot in (3, 4) else NUMBER.pattern}))" for slot in range(7)))


def parse_path(data: str, most_curves: int = MOST_CURVES) -> Chains:
    """One chain for each subpath. Those that end in Z are exactly closed. Stops once past `most_curves`."""
    if strange := _STRANGE.search(data):
        raise InputError(f"a path is damaged near {data[strange.start() :][:12]!r}")
    points: list[complex] = []
    starts = [0]
    here = first = handle = 0j
    last = ""
    for letter, text in map(re.Match.groups, _COMMAND.finditer(data)):
        if len(points) > 4 * most_curves:
            break
        command, relative = letter.upper(), letter.islower()
        if command == "Z":
            if abs(here - first) > 1e-12 * abs(first):
                points += straight(here, first)
            elif len(points) > 4 * starts[-1]:
                points[-1] = first
            starts.append(len(points) // 4)
            here, last = first, command
            continue
        numbers, arity = _numbers(command, text), _ARITY[command]
        for index in range(0, len(numbers), arity)[: most_curves + 2]:
            values, origin = numbers[index : index + arity], here if relative else 0j
            if arity > 1:
                end = origin + complex(values[-2], values[-1])
            elif command == "H":
                end = complex(origin.real + values[0], here.imag)
            else:
                end = complex(here.real, origin.imag + values[0])
            if command == "M" and not index:
                starts.append(len(points) // 4)
                first = end
            elif command in "CS":
                mirrored = 2 * here - handle if last in ("C", "S") else here
                leaving = mirrored if command == "S" else origin + complex(values[0], values[1])
                handle = origin + complex(values[-4], values[-3])
                points += (here, leaving, handle, end)
            elif command in "QT":
                mirrored = 2 * here - handle if last in ("Q", "T") else here
                handle = mirrored if command == "T" else origin + complex(values[0], values[1])
                points += quadratic(here, handle, end)
            elif end != here:
                points += _arc(here, end, values) if command == "A" else straight(here, end)
            here, last = end, command
    return from_complex(points, [*starts, len(points) // 4])


def _numbers(command: str, text: str) -> list[float]:
    if command != "A":
        words = NUMBER.findall(text)
    else:
        words, position = [], 0
        while match := _ARC.match(text, position):
            words += match.groups()
            position = match.end()
        if NUMBER.search(text, position):
            words = []
    if not words or len(words) % _ARITY[command]:
        raise InputError(f"a path is damaged near {(command + text)[:24]!r}")
    return list(map(float, words))


def _arc(start: complex, end: complex, values: list[float]) -> tuple[complex, ...]:
    """Solved on the unit circle, which the radii and the rotation then map to the ellipse."""
    width, height, degrees, large, clockwise = abs(values[0]), abs(values[1]), *values[2:5]
    if not width or not height:
        return straight(start, end)
    turn = cmath.rect(1, math.radians(degrees))
    half = (end - start) / 2 / turn
    half = complex(half.real / width, half.imag / height)
    if abs(half) > 1 - 1e-12:
        width, height, half, rise = width * abs(half), height * abs(half), half / abs(half), 0.0
    else:
        rise = math.sqrt(1 - abs(half) ** 2)
    centre = 1j * half / abs(half) * (rise if large != clockwise else -rise)
    sweep = 2 * math.atan2(abs(half), -rise if large else rise) * (1 if clockwise else -1)
    unit = bezier.arc((centre.real, centre.imag), 1, cmath.phase(-half - centre), sweep)
    points = (unit * (width, height)).view(complex).ravel() * turn + (start + end) / 2
    return start, *points[1:-1].tolist(), end
