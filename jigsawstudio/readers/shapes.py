"""What the readers find in a file, before anything is made of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import scale_chains
from jigsawstudio.geometry.arrays import Box
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.readers.omissions import Omission

Colour: TypeAlias = str
"""Like `#rrggbb`, or BLEND."""
BLACK, WHITE = "#000000", "#ffffff"
BLEND = "blend"
"""Paint that is not one colour: a gradient, a pattern or a bitmap."""
BITMAP = "bitmap"
"""The fill of the frame of a bitmap, as a reader finds it. A Drawing has none."""
OPAQUE = 0.95
"""From this opacity up, a fill hides what is under it."""
_COLOUR_SLACK = 4
"""Of 255. Some editors' white is #fefefe."""

_ROLE_NAMES = {
    "engrave": re.compile(r"engrav|scor(es?|ing)(?![a-z])"),
    # Whole words only: Markham is a town.
    "mark": re.compile(r"(reg(istration)?[ _-]?)?marks?(?![a-z])"),
    "picture": re.compile(r"pictures?(?![a-z])"),
    "guide": re.compile(r"guide(line)?s?(?![a-z])"),
}


@dataclass(frozen=True, eq=False)
class DrawnShape:
    """One path or entity of a file. `layers` are the names of the groups, blocks and layers around it, outermost first.

    `fill` and `stroke` are None where they do not show. Only what lies inside every one of `clips` is painted.
    """

    chains: Chains
    layers: tuple[str, ...] = ()
    fill: Colour | None = None
    stroke: Colour | None = None
    even_odd: bool = False
    clips: tuple["Clip", ...] = ()
    fill_opacity: float = 1.0
    stroke_width: float = 0.0

    @property
    def stroked(self) -> bool:
        """Whether its stroke shows as a line, and not merely as the edge of its fill."""
        return self.stroke not in (None, self.fill)

    @cached_property
    def role(self) -> str:
        """What the names of its layers say that it is: "engrave", "mark", "picture", "guide", or else "cut"."""
        for name in self.layers:
            for role, pattern in _ROLE_NAMES.items():
                if pattern.match(name.lower()):
                    return role
        return "cut"


@dataclass(frozen=True, eq=False)
class Clip:
    """A clip path or a mask. Its shapes are painted in order: a BLACK one hides what it covers, any other shows it."""

    shapes: tuple[DrawnShape, ...]


@dataclass(frozen=True, eq=False)
class FileContents:
    """A file's shapes in its own units, bottom first, with y down.

    `unit` is the mm in one unit, if anything in the file tells, and `size_reason` says what. A unit that is only
    likely holds if it makes the drawing's longer side lie within `likely_sides` (mm).
    """

    shapes: list[DrawnShape]
    unit: float | None = None
    size_reason: str = ""
    likely_sides: tuple[float, float] | None = None
    page: Box | None = None
    omissions: frozenset[Omission] = frozenset()
    painted: bool = True


def chains_of(shapes: Iterable[DrawnShape]) -> Chains:
    """The chains of all the shapes, in order."""
    return Chains.concatenate([NO_CHAINS, *(shape.chains for shape in shapes)])


def clip_shapes_of(shapes: Iterable[DrawnShape]) -> list[DrawnShape]:
    """The shapes of all their clips, and of those shapes' clips in turn, each once."""
    found: dict[Clip, None] = {}
    waiting = list(shapes)
    while waiting:
        for clip in waiting.pop().clips:
            if clip not in found:
                found[clip] = None
                waiting += clip.shapes
    return [shape for clip in found for shape in clip.shapes]


def scale_shapes(shapes: Iterable[DrawnShape], scale: float, shift: np.ndarray) -> tuple[DrawnShape, ...]:
    """The shapes scaled about the origin and then shifted. Shapes that shared a clip still do."""
    scaled_clips: dict[Clip, Clip] = {}

    def scale_shape(shape: DrawnShape) -> DrawnShape:
        for clip in shape.clips:
            if clip not in scaled_clips:
                scaled_clips[clip] = Clip(tuple(map(scale_shape, clip.shapes)))
        clips = tuple(scaled_clips[clip] for clip in shape.clips)
        chains = scale_chains(shape.chains, scale, shift)
        return replace(shape, chains=chains, clips=clips, stroke_width=shape.stroke_width * scale)

    return tuple(map(scale_shape, shapes))


def corner_and_size(chains: Chains) -> tuple[np.ndarray, np.ndarray]:
    """The top left of the exact box around the chains, and its width and height."""
    low, high = np.reshape(bezier.bounds(chains.curves), (2, 2))
    return low, high - low


def is_rectangle(chains: Chains) -> bool:
    """Whether the chains are one upright rectangle."""
    if len(chains) != 1:
        return False
    area = abs(bezier.swept_areas(chains.curves - chains.curves[0, 0]).sum())
    return bool(area > 0.995 * corner_and_size(chains)[1].prod())


def are_alike(first: Colour | None, second: Colour | None) -> bool:
    """Whether both are plain colours that the eye cannot tell apart."""
    if not (first and second and first.startswith("#") and second.startswith("#")):
        return False
    channels = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return all(abs(one - other) <= _COLOUR_SLACK for one, other in channels)


def format_colour(red: float, green: float, blue: float) -> Colour:
    """The colour with these channels, each from 0 to 255."""
    return "#" + bytes(round(min(max(channel, 0), 255)) for channel in (red, green, blue)).hex()
