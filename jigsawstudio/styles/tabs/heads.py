"""Flowing tabs: a head that keeps its shape, and two shoulders that sweep from it to the junctions.

Heads are cubics in complex numbers, shape (heads, cubics, 4), in mm. Each stands at the origin, on a seam that runs
along x, and reaches towards positive y.
"""

import numpy as np

from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arrays import ComplexPoints, Ids, Records
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.styles.tabs import shapes
from jigsawstudio.styles.tabs.connectors import draw_shoulders, measure_narrowest
from jigsawstudio.styles.tabs.context import TabContext

# At full jitter:
_MOST_TILT = 0.3  # radians that the whole head turns
_MOST_LEAN = 0.3  # shear
_MOST_STRETCH = 0.1  # wider and lower, or narrower and taller
_MOST_SWELL = 0.9  # one side grows and the other shrinks, by this share for each unit of the edge from the middle

_MOST_ENLARGING = 5.0  # a shape whose control points were dragged onto each other has no size that would do
_TRIM_STEP = 0.1
_NECK_UNDERCUTS = 3  # the slimmest head, the teardrop, overhangs by a third of its neck


def draw_connector_heads(name: str, records: Records, context: TabContext) -> ComplexPoints:
    """Heads of one of the hand cutters' kinds, enlarged if need be until no part is thinner than the least neck."""
    seeds, jitter = records["tab_seed"], context.settings.jitter
    controls = shapes.controls_of(name, context.tab_shapes)
    heads = _distort(shapes.draw_shapes(name, controls, seeds, jitter)[:, 1:-1] - 0.5, seeds, jitter)
    if not shapes.KINDS[name].wound:  # a mirrored curl is a flipped one
        mirrored = rng.uniform(seeds, "head hand") < 0.5
        heads[mirrored] = -heads[mirrored, ::-1, ::-1].conj()
    sizes = records["tab_size"] * context.height_scale
    least_sizes = max(context.least_neck, _NECK_UNDERCUTS * context.least_undercut) / measure_narrowest(heads)
    return heads * np.clip(least_sizes, sizes, _MOST_ENLARGING * sizes)[:, None, None]


def _distort(heads: ComplexPoints, seeds: Ids, jitter: float) -> ComplexPoints:
    """Vary each head by a smooth map of the plane, which keeps its line fair."""
    tilt, lean, stretch, swell, bend = jitter * rng.signed(
        seeds[:, None, None], "head", np.arange(5)[:, None, None, None]
    )
    joints = heads[..., [0, 0, 3, 3]]
    curving = _MOST_SWELL * (swell + 1j * bend) / 2
    heads = heads + curving * joints * (2 * heads - joints)  # z + cz², with each handle following its joint
    wider = 1 + _MOST_STRETCH * stretch
    heads = heads.real * wider + heads.imag * (_MOST_LEAN * lean + 1j / wider)
    return heads * np.exp(1j * _MOST_TILT * tilt)


def trim_shoulders(tabs: ComplexPoints, usual: ComplexPoints) -> ComplexPoints:
    """The heads of whole tabs. `usual` is their shape on the unit edge, which says where the shoulders end."""
    left, right = shapes.Flanks.of(usual[None]).head[0]
    parameters = np.arange(_TRIM_STEP / 2, len(usual), _TRIM_STEP)  # never on a joint, which would leave no handle
    x = bezier.point_at(as_pairs(usual), parameters)[:, 0]
    start, stop = parameters[np.argmax(x >= left)], parameters[::-1][np.argmax(x[::-1] <= right)]
    curves = np.arange(int(start), int(stop) + 1)
    first, last = np.maximum(start - curves, 0), np.minimum(stop - curves, 1)
    return as_complex(bezier.portions(as_pairs(tabs[:, curves]), first, last))


def lay_heads(heads: ComplexPoints, records: Records) -> ComplexPoints:
    """Whole seams: each head stands on its record's base, and its shoulders leave the junctions as the base does."""
    base, position = records["base"], records["tab_position"]
    foot = as_complex(bezier.evaluate(base, position))[:, None, None]
    along = as_complex(bezier.units(bezier.derivative(base, position)))[:, None, None]
    heads = foot + along * (heads.real + 1j * records["tab_side"][:, None, None] * heads.imag)
    heads[:, 1:, 0] = heads[:, :-1, 3]
    ends, first, last = as_complex(base), heads[:, 0], heads[:, -1]
    before = draw_shoulders(ends[:, 0], ends[:, 1] - ends[:, 0], first[:, 1] - first[:, 0], first[:, 0])
    after = draw_shoulders(last[:, 3], last[:, 3] - last[:, 2], ends[:, 3] - ends[:, 2], ends[:, 3])
    return np.hstack([before[:, None], heads, after[:, None]])
