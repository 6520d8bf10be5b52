"""The kinds of tab, on an edge from (0, 0) to (1, 0) with the tab towards positive y, and their measures.

Points are complex numbers here. Many tabs of one shape are an array of shape (tabs, cubics, 4).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.arrays import ComplexPoints, Curves, Floats, Ids, Points
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.tab_shape import TabShape
from jigsawstudio.styles.tabs.connectors import KNOTS, Knot, draw_through_knots, measure_narrowest

SPLINE = "spline"
QUARTER = 0.5523  # the handle of a quarter circle
_KNOT_PLAY = 0.005 + 0.005j  # more would leave lumps; connectors are varied as a whole instead
_T = np.linspace(0, 1, 9)[1:]
_WOUND_DEPTH = 0.7  # a tab that reaches this share of its height to the other side of its edge has two arms
_BERNSTEIN = np.stack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])


def hermite(start: ComplexPoints, leaving: np.ndarray, arriving: np.ndarray, end: ComplexPoints) -> ComplexPoints:
    """Cubics from their ends and the handles there, both pointing forward."""
    return np.stack([start, start + leaving, end - arriving, end], axis=-1)


def straight(start: ComplexPoints, end: ComplexPoints) -> ComplexPoints:
    """Straight cubics from each start to its end."""
    return hermite(start, (end - start) / 3, (end - start) / 3, end)


def _add_corners(points: ComplexPoints, times: int = 1) -> ComplexPoints:
    """Each row of points between the two ends of the unit edge."""
    return np.hstack([np.zeros((len(points), times)), points, np.ones((len(points), times))])


def _draw_classic(points: ComplexPoints) -> ComplexPoints:
    """Through the hollow of the shoulder, the neck, the widest place and the top, level and upright in turn."""
    joints = _add_corners(points)
    # Each handle is a share of its cubic's width or height: near QUARTER for an arc, and less for a flatter curve.
    across, up = np.diff(joints).real, 1j * np.diff(joints).imag
    leaving = across * (0.36, QUARTER, 0, 0, 0.56, 0, 0, 0.3) + up * (0, 0, 0.36, 0.56, 0, 0.46, QUARTER, 0)
    arriving = across * (0.3, 0, 0, 0.56, 0, 0, QUARTER, 0.36) + up * (0, QUARTER, 0.46, 0, 0.56, 0.36, 0, 0)
    return hermite(joints[:, :-1], leaving, arriving, joints[:, 1:])


def _draw_spline(points: ComplexPoints) -> ComplexPoints:
    """A cubic B-spline with uniform knots, its end points written three times."""
    spans = np.lib.stride_tricks.sliding_window_view(_add_corners(points, 3), 4, axis=1)
    a, b, c, d = np.moveaxis(spans, -1, 0)
    return np.stack([a + 4 * b + c, 4 * b + 2 * c, 2 * b + 4 * c, b + 4 * c + d], axis=-1) / 6


def _draw_bulb(points: ComplexPoints) -> ComplexPoints:
    """Straight shoulders, and between them a cubic spline by chord length that leaves and meets them smoothly."""
    chords = np.diff(points)
    steps = np.maximum(np.abs(chords), 1e-6)
    inner = np.arange(1, points.shape[1] - 1)
    system = np.tile(np.eye(points.shape[1]), (len(points), 1, 1))
    system[:, inner, inner - 1], system[:, inner, inner + 1] = steps[:, 1:], steps[:, :-1]
    system[:, inner, inner] = 2 * (steps[:, 1:] + steps[:, :-1])
    sums = np.ones_like(points)
    sums[:, inner] = 3 * (steps[:, 1:] * (chords / steps)[:, :-1] + steps[:, :-1] * (chords / steps)[:, 1:])
    slopes = as_complex(np.asarray(np.linalg.solve(system, as_pairs(sums)), float))
    joints = _add_corners(points)
    curves = straight(joints[:, :-1], joints[:, 1:])
    curves[:, 1:-1] = hermite(points[:, :-1], slopes[:, :-1] * steps / 3, slopes[:, 1:] * steps / 3, points[:, 1:])
    return curves


def _draw_bump(points: ComplexPoints) -> ComplexPoints:
    """Two cubics. The points are their handles and the top, which is kept in line with the handles beside it."""
    joints = _add_corners(points)
    along = np.exp(1j * np.angle(joints[:, 4] - joints[:, 2]))
    joints[:, 2] = joints[:, 3] - along * np.abs(joints[:, 3] - joints[:, 2])
    joints[:, 4] = joints[:, 3] + along * np.abs(joints[:, 4] - joints[:, 3])
    return np.stack([joints[:, :4], joints[:, 3:]], axis=1)


def _draw_angular(points: ComplexPoints) -> ComplexPoints:
    joints = _add_corners(points)
    return straight(joints[:, :-1], joints[:, 1:])


@dataclass(frozen=True, eq=False)
class TabKind:
    """A family of tabs. At full jitter each control point strays up to `play`, across and up.

    With `fixed_width`, the `tab_size` setting changes the height alone. A `flowing` kind is a hand cutter's connector,
    and a `wound` one has two arms that lock each other, in place of a head on a neck.
    """

    controls: tuple[complex, ...]
    curves: Callable[[ComplexPoints], ComplexPoints]
    play: tuple[complex, ...]
    fixed_width: bool = False
    flowing: bool = False
    wound: bool = False


def _mirror_points(*half: complex) -> tuple[complex, ...]:
    """The points of the left half and the top, then those of the right half."""
    return (*half, *(1 - point.conjugate() for point in half[-2::-1]))


def _mirror_play(*half: complex) -> tuple[complex, ...]:
    """The same play for the points of the right half as for those of the left."""
    return (*half, *half[-2::-1])


def _make_connector_kind(knots: tuple[Knot, ...]) -> TabKind:
    places = tuple(complex(0.5 + knot.x, knot.y) for knot in knots)
    curves = partial(draw_through_knots, tuple(knot.heading for knot in knots))
    wound = knots[0].y * knots[-1].y < 0  # the arms leave on opposite sides of the edge
    return TabKind(places, curves, (_KNOT_PLAY,) * len(knots), flowing=True, wound=wound)


KINDS = {
    "classic": TabKind(
        _mirror_points(0.315 - 0.04j, 0.414 + 0.036j, 0.35 + 0.166j, 0.5 + 0.292j),
        _draw_classic,
        _mirror_play(0.012 + 0.024j, 0.008 + 0.008j, 0.012 + 0.014j, 0.02 + 0.012j),
    ),
    "round": TabKind(
        _mirror_points(0.36, 0.424 + 0.048j, 0.376 + 0.152j, 0.5 + 0.266j),
        _draw_classic,
        _mirror_play(0.014, 0.008 + 0.008j, 0.012 + 0.014j, 0.02 + 0.012j),
    ),
    # The spline's controls are the low and the high corner of the good region of each of its four free points.
    SPLINE: TabKind(
        (0.51 - 0.15j, 0.62 + 0.05j, 0.2 + 0.2j, 0.3 + 0.44j, 0.7 + 0.2j, 0.8 + 0.44j, 0.38 - 0.15j, 0.49 + 0.05j),
        _draw_spline,
        (),
    ),
    "bulb": TabKind(
        _mirror_points(0.38, 0.42 + 0.06j, 0.35 + 0.21j, 0.5 + 0.23j),
        _draw_bulb,
        _mirror_play(0.01, 0.01 + 0.012j, 0.02 + 0.016j, 0.02 + 0.01j),
        fixed_width=True,
    ),
    "bump": TabKind(
        _mirror_points(0.9 - 0.05j, 0.1 + 0.28j, 0.5 + 0.28j),
        _draw_bump,
        _mirror_play(0.02 + 0.1j, 0.04 + 0.03j, 0.02j),
    ),
    "angular": TabKind(
        _mirror_points(0.425, 0.345 + 0.18j, 0.5 + 0.225j),
        _draw_angular,
        _mirror_play(0.01, 0.012 + 0.035j, 0.11 + 0.02j),
    ),
    **{name: _make_connector_kind(knots) for name, knots in KNOTS.items()},
}


def controls_of(kind: str, changed: Sequence[TabShape] = ()) -> Points:
    """A kind's control points as pairs: those in `changed` (a design's `tab_shapes`), or else the usual ones."""
    usual = as_pairs(np.array(KINDS[kind].controls, complex))
    points = next((np.array(shape.points, float) for shape in changed if shape.name == kind), usual)
    if points.shape != usual.shape or not (np.abs(points) < 10).all():
        raise InputError(f"the {kind} tab needs {len(usual)} control points near its edge: reset it")
    return points


def move_controls(shapes: Sequence[TabShape], kind: str, points: Points | None) -> tuple[TabShape, ...]:
    """A design's `tab_shapes` with a kind's control points moved; None puts the usual ones back."""
    others = tuple(shape for shape in shapes if shape.name != kind)
    return others if points is None else (*others, TabShape(name=kind, points=tuple(map(tuple, points.tolist()))))


def curves_through(kind: str, points: Points) -> Curves:
    """The chain, in pairs, for one set of control points. The spline takes its four free points."""
    return as_pairs(KINDS[kind].curves(as_complex(np.asarray(points, float))[None]))[0]


def draw_shapes(kind: str, controls: Points, seeds: Ids, jitter: float) -> ComplexPoints:
    """One tab on the unit edge for each seed, with its control points strayed from `controls`."""
    middle = as_complex(controls)
    if kind == SPLINE:
        middle, play = (middle[::2] + middle[1::2]) / 2, (middle[1::2] - middle[::2]) / 2
    else:
        play = jitter * np.array(KINDS[kind].play, complex)
    strays = rng.signed(seeds[:, None, None], "tab points", np.arange(2 * len(middle)).reshape(-1, 2))
    return KINDS[kind].curves(middle + play.real * strays[..., 0] + 1j * play.imag * strays[..., 1])


@dataclass(frozen=True, eq=False)
class Flanks:
    """For each tab, the x of its left and right side at the neck and at the widest of the head, and its height."""

    neck: Floats
    head: Floats
    height: Floats

    @staticmethod
    def of(tabs: ComplexPoints) -> "Flanks":
        """Walk up each side to the top. Where the line has turned back furthest is the head, and before it the neck."""
        x, y = ((axis.copy() @ _BERNSTEIN).reshape(len(tabs), -1) for axis in (tabs.real, tabs.imag))
        rows, top = np.arange(len(tabs)), y.argmax(axis=1)
        height = y[rows, top]
        necks, heads = [], []
        for sign, along, up, last in ((1, x, y, top), (-1, -x[:, ::-1], y[:, ::-1], x.shape[1] - 1 - top)):
            furthest = np.maximum.accumulate(along, axis=1)
            overhang = (furthest - along) * (np.arange(x.shape[1]) <= last[:, None])
            halfway = (up >= height[:, None] / 2).argmax(axis=1)  # stands in where nothing overhangs
            widest = np.where(overhang.any(axis=1), overhang.argmax(axis=1), halfway)
            necks.append(sign * furthest[rows, widest])
            heads.append(sign * along[rows, widest])
        return Flanks(np.stack(necks, axis=1), np.stack(heads, axis=1), height)

    @property
    def neck_width(self) -> Floats:
        return self.neck[:, 1] - self.neck[:, 0]

    @property
    def undercuts(self) -> Floats:
        """How far the head overhangs the neck on either side."""
        return (self.neck - self.head) * (1, -1)


def measure(chain: Curves) -> tuple[float, float]:
    """The neck's width and the mean undercut of one tab, given in pairs on any edge and to either side of it.

    For two wound arms, they are the narrowest place and how far the line runs back along the edge.
    """
    tab = as_complex(chain) - as_complex(chain[0, 0])
    tab = tab * np.exp(-1j * np.angle(tab[-1, 3]))
    above, below = tab[:, 0].imag.max(), -tab[:, 0].imag.min()
    if min(above, below) > _WOUND_DEPTH * max(above, below):
        x = (tab.real @ _BERNSTEIN).ravel()
        return float(measure_narrowest(tab[None])[0]), float((np.maximum.accumulate(x) - x).max())
    flanks = Flanks.of((tab if tab.imag.max() >= -tab.imag.min() else tab.conj())[None])
    return float(flanks.neck_width[0]), float(flanks.undercuts.mean())
