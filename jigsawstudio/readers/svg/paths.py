"""SVG path data as chains. Several times faster than a library that makes an object of each segment."""

import cmath
import math
import re
from collections.abc import Callable

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.readers.budget import MOST_CURVES
from jigsawstudio.readers.pen import Pen

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_ARITY = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7, "Z": 0}
_COMMAND = re.compile(r"([MLHVCSQTAZmlhvcsqtaz])([^MLHVCSQTAZmlhvcsqtaz]*)")
_STRANGE_CHARACTER = re.compile(r"[^MLHVCSQTAZEmlhvcsqtaze0-9\s,.+-]")
# An arc's two flags need no space after them.
_ARC = re.compile("".join(rf"[\s,]*+((?>{'[01]' if slot in (3, 4) else NUMBER.pattern}))" for slot in range(7)))


def parse_path(data: str, most_curves: int = MOST_CURVES, on_damage: Callable[[], None] = lambda: None) -> Chains:
    """One chain for each subpath. Those that end in Z are exactly closed. Stops once past `most_curves`.

    Damaged data is read as far as the damage, as viewers draw it, and `on_damage` is called.
    """
    if strange := _STRANGE_CHARACTER.search(data):
        on_damage()
        data = data[: strange.start()]
    pen = _PathPen()
    if data.lstrip()[:1] not in "Mm":
        on_damage()
        return pen.chains()
    for letter, text in map(re.Match.groups, _COMMAND.finditer(data)):
        command, relative = letter.upper(), letter.islower()
        numbers, is_whole = _read_arguments(command, text)
        if command == "Z":
            pen.draw(command, [], relative)
        else:
            arity = _ARITY[command]
            for index in range(0, len(numbers) - arity + 1, arity)[: most_curves + 2]:
                pen.draw("L" if command == "M" and index else command, numbers[index : index + arity], relative)
        if not is_whole:
            on_damage()
        if not is_whole or pen.curve_count > most_curves:
            break
    return pen.chains()


def _read_arguments(command: str, text: str) -> tuple[list[float], bool]:
    """The numbers after a command's letter, and whether they are the right ones for it."""
    words: list[str] = []
    if command == "A":
        position = 0
        while match := _ARC.match(text, position):
            words += match.groups()
            position = match.end()
        is_whole = bool(words) and not NUMBER.search(text, position)
    else:
        words = NUMBER.findall(text)
        is_whole = not words if command == "Z" else bool(words) and len(words) % _ARITY[command] == 0
    return list(map(float, words)), is_whole


class _PathPen(Pen):
    """A pen that takes SVG's commands."""

    _last_command = ""
    _last_handle = 0j

    def draw(self, command: str, values: list[float], relative: bool) -> None:
        here = self.here
        origin = here if relative else 0j
        if command == "Z":
            self.close()
        elif command == "H":
            self.line_to(complex(origin.real + values[0], here.imag))
        elif command == "V":
            self.line_to(complex(here.real, origin.imag + values[0]))
        else:
            end = origin + complex(values[-2], values[-1])
            if command == "L":
                self.line_to(end)
            elif command == "M":
                self.move_to(end)
            elif command == "A":
                self._arc_to(end, *values[:5])
            elif command in "CS":
                leaving = origin + complex(values[0], values[1]) if command == "C" else self._mirror_handle("C", "S")
                self._last_handle = origin + complex(values[-4], values[-3])
                self.cubic_to(leaving, self._last_handle, end)
            else:
                handle = origin + complex(values[0], values[1]) if command == "Q" else self._mirror_handle("Q", "T")
                self._last_handle = handle
                self.quadratic_to(handle, end)
        self._last_command = command

    def _mirror_handle(self, *commands: str) -> complex:
        """The handle that carries on smoothly from the last curve, if one of `commands` drew it."""
        return 2 * self.here - self._last_handle if self._last_command in commands else self.here

    def _arc_to(self, end: complex, rx: float, ry: float, degrees: float, large: float, clockwise: float) -> None:
        """Solved on the unit circle, which the radii and the rotation then map to the ellipse."""
        start, rx, ry = self.here, abs(rx), abs(ry)
        if not rx or not ry or end == start:
            self.line_to(end)
            return
        rotation = cmath.rect(1, math.radians(degrees))
        unrotated = (end - start) / 2 / rotation
        half_chord = complex(unrotated.real / rx, unrotated.imag / ry)
        half_length = abs(half_chord)
        if half_length > 1 - 1e-12:  # radii that are too small grow until the ellipse just reaches
            rx, ry, half_chord, half_length = rx * half_length, ry * half_length, half_chord / half_length, 1.0
        apothem = math.sqrt(1 - half_length**2)
        centre = 1j * half_chord / half_length * (apothem if large != clockwise else -apothem)
        sweep = 2 * math.atan2(half_length, -apothem if large else apothem) * (1 if clockwise else -1)
        on_circle = bezier.arc((centre.real, centre.imag), 1, cmath.phase(-half_chord - centre), sweep)
        curves = bezier.as_complex(on_circle * (rx, ry)) * rotation + (start + end) / 2
        curves[-1, 3] = end
        for _, leaving, arriving, curve_end in curves.tolist():
            self.cubic_to(leaving, arriving, curve_end)
