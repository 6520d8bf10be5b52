"""The straight lines and polylines of a text DXF, read all at once.

Cut files and maps hold them by the hundred thousand, and ezdxf makes an object of every point. So each run of them is
taken out, and a POINT that holds the run's number stands in for it. ezdxf still decides where it lies and if it shows.
"""

import re
from itertools import pairwise

import numpy as np

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.chains import Chains, Polylines

_PLACING = (b"330", b"67", b"8", b"60", b"62", b"420")
"""The group codes for an entity's owner, space, layer, visibility and colour, which all in a run share."""
_FLAT = {b"42": 0, b"210": 0, b"220": 0, b"230": 1}
"""The bulge and the extrusion of a straight line that is drawn as seen from above."""
_ENTITY = re.compile(rb"\n *0\r?\n(?:LINE|LWPOLYLINE|POLYLINE)\r?\n")
_BATCH = 500_000
"""Bytes read at a time. As objects they take twenty times the room."""
_CLOSED = 1
_FITTED_OR_MESH = 2 | 4 | 16 | 64


def take_runs(data: bytes) -> tuple[bytes, list[Chains]]:
    """The file with a POINT in place of each run and no other, and the lines of each run."""
    rest: list[bytes] = []
    runs: list[Chains] = []
    start = 0
    while start < len(data):
        stop = found.start() + 1 if (found := _ENTITY.search(data, start + _BATCH)) else len(data)
        _take(_Tags(data[start:stop]), rest, runs)
        start = stop
    return b"\n".join(rest), runs


def _take(tags: "_Tags", rest: list[bytes], runs: list[Chains]) -> None:
    lines, straight = _straight_lines(tags)
    placing = np.stack([tags.stated(code) for code in _PLACING], axis=1)
    follows = np.append(False, straight[1:] & straight[:-1] & (placing[1:] == placing[:-1]).all(axis=1))
    before = ragged.starts_of(straight)

    for first, stop in pairwise([*np.flatnonzero(~follows).tolist(), len(straight)]):
        if straight[first]:
            stated = (b"%b\n%b" % tag for tag in zip(_PLACING, placing[first], strict=True) if tag[1])
            rest += (b"0\nPOINT", *stated, b"10\n%d\n20\n0" % len(runs))
            runs.append(lines.take(np.arange(before[first], before[stop])))
        elif tags.kinds[first] != b"POINT":
            rest += tags.text[2 * tags.starts[first] : 2 * tags.starts[stop]]


class _Tags:
    """Pairs of a group code and a value. Entity `i` has those from `starts[i]`, its vertices' included."""

    def __init__(self, data: bytes) -> None:
        self.text = list(map(bytes.strip, data.splitlines()))
        self.values = np.array(self.text[1::2], object)
        self.codes = np.array(self.text[: 2 * len(self.values) : 2], "S4")
        heads = np.union1d(0, self.having(b"0"))
        names = self.values[heads].astype("S12")
        within = np.isin(names, (b"VERTEX", b"SEQEND")) & (heads > 0)
        self.kinds = names[~within]
        self.starts = np.append(heads[~within], len(self.values))
        self.entity = ragged.owners(self.starts)
        self.in_vertex = np.repeat(within, np.diff(heads, append=len(self.values)))

    def having(self, code: bytes) -> np.ndarray:
        return np.flatnonzero(self.codes == code)

    def stated(self, code: bytes) -> np.ndarray:
        """Each entity's own last value for a code, or an empty one."""
        found = self.having(code)
        found = found[~self.in_vertex[found]]
        values = np.full(len(self.kinds), b"", object)
        values[self.entity[found]] = self.values[found]
        return values


def _straight_lines(tags: _Tags) -> tuple[Chains, np.ndarray]:
    """A chain for each entity that is plainly straight, and which those are."""
    polyline, old = np.isin(tags.kinds, (b"LWPOLYLINE", b"POLYLINE")), tags.kinds == b"POLYLINE"
    flags = np.zeros(len(polyline), int)
    flags[polyline] = [int(float(value or 0)) for value in tags.stated(b"70")[polyline]]
    straight = (tags.kinds == b"LINE") | (polyline & (flags & _FITTED_OR_MESH == 0))
    for code, usual in _FLAT.items():
        found = tags.having(code)
        found = found[polyline[tags.entity[found]]]
        straight[tags.entity[found[tags.values[found].astype(float) != usual]]] = False

    x = np.sort(np.concatenate([tags.having(b"10"), tags.having(b"11")]))
    x = x[straight[tags.entity[x]] & (tags.in_vertex[x] == old[tags.entity[x]])]
    straight[tags.entity[x[~np.isin(tags.codes[x + 1], (b"20", b"21"))]]] = False
    x = x[straight[tags.entity[x]]]
    points, entity = tags.values[x[:, None] + (0, 1)].astype(float), tags.entity[x]

    closed = np.intersect1d(np.flatnonzero(flags & _CLOSED), entity)
    first, stop = np.searchsorted(entity, closed), np.searchsorted(entity, closed, side="right")
    points, entity = np.insert(points, stop, points[first], axis=0), np.insert(entity, stop, closed)
    moves = (np.diff(entity, prepend=-1) != 0) | (points != np.roll(points, 1, axis=0)).any(axis=1)
    counts = np.bincount(entity[moves], minlength=len(straight))
    straight &= counts > 1
    return Polylines(points[moves & straight[entity]], ragged.starts_of(counts[straight])).chains(), straight
