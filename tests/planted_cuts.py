"""A sound square of four pieces, and seams to plant faults in it with."""

import math

import numpy as np
import shapely
from plain_regions import region_from

from jigsawstudio.geometry import bezier
from jigsawstudio.model.seams import Seams

SQUARE = region_from(shapely.box(0, 0, 80, 80))
CENTRE = (40, 40)


def tabbed(start, end, neck=6.0, head=10.0):
    a, b = complex(*start), complex(*end)
    length, opening = abs(b - a), math.asin(neck / head)
    arc = bezier.arc(
        (length / 2, head / 2 * math.cos(opening)), head / 2, 1.5 * math.pi - opening, 2 * opening - math.tau
    )
    chain = np.concatenate([bezier.lines((0, 0), arc[0, 0]), arc, bezier.lines(arc[-1, 3], (length, 0))])
    chain = (a + chain.view(complex) * (b - a) / length).view(float)
    chain[0, 0], chain[-1, 3] = start, end
    return chain


def square(top=None, left=None, region=SQUARE, **tab):
    top = tabbed((40, 0), CENTRE, **tab) if top is None else top
    left = tabbed((0, 40), CENTRE, **tab) if left is None else left
    return region.divided_by(Seams.of([top, left, tabbed((80, 40), CENTRE, **tab), tabbed((40, 80), CENTRE, **tab)]))


def after_detour(*corners):
    return np.concatenate([bezier.polyline(corners), tabbed(corners[-1], CENTRE)])


def with_arm(width, length):
    return square(left=after_detour((0, 40), (8, 40), (8, 40 + length), (8 + width, 40 + length), (8 + width, 40)))


def with_round_piece(sweep=250):
    """A piece at the edge whose one seam is an arc of more than half a turn: it holds against every straight pull."""
    half = math.radians(sweep) / 2
    centre = (40, -10 * math.cos(half))
    arc = bezier.arc(centre, 10, math.pi / 2 - half, 2 * half)
    arc[0, 0, 1] = arc[-1, 3, 1] = 0
    return SQUARE.divided_by(Seams.of([arc]))


def with_hook():
    """A piece that hangs by a hook of constant curvature, and unscrews about the hook's centre."""
    sweep = math.radians(200)
    outer, inner = bezier.arc((40, 0), 20, 0, sweep * 0.8), bezier.arc((40, 0), 14, sweep * 0.8, -sweep * 0.8)
    seam = np.concatenate([outer, bezier.lines(outer[-1, 3], inner[0, 0]), inner])
    return SQUARE.divided_by(Seams.of([seam]))
