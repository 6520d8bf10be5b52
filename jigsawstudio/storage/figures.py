"""A figure as the library and a design keep it: a small SVG file of absolute cubics, which is read without tracing."""

from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.errors import InputError

_UNITS = 100
"""The figure's length in the file."""
_TEMPLATE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="-52 -52 104 104"{sound_from}>
  <path id="figure" fill="#d9b380" d="{loop}"/>
  <path id="engrave" fill="none" stroke="#5b3a1a" stroke-width="0.7" stroke-linecap="round" d="{engravings}"/>
</svg>
"""


class StoredFigure(NamedTuple):
    """One closed `loop` of positive area, one unit long and centred on (0, 0), and the lines to engrave on it."""

    loop: Chains
    engravings: Chains
    sound_from: float | None = None
    """A size, in minimum necks, from which it is known to be cuttable as it is."""


def encode_figure(figure: StoredFigure, decimals: int = 2) -> bytes:
    """With two decimals, points move by at most 1/20,000 of the figure's length."""
    return _TEMPLATE.format(
        sound_from=f' data-sound-from="{figure.sound_from:g}"' if figure.sound_from else "",
        loop=_write_path(figure.loop, decimals),
        engravings=_write_path(figure.engravings, decimals),
    ).encode()


def decode_figure(name: str, data: bytes) -> StoredFigure:
    """The reverse of `encode_figure`. Raises InputError for anything else."""
    try:
        root = ElementTree.fromstring(data)
        loop, engravings = (_read_path(path.attrib["d"]) for path in root)
        sound_from = float(root.get("data-sound-from", 0)) or None
        if len(loop) != 1 or not loop.closed.all() or loop.swept_areas[0] <= 0:
            raise ValueError("it has no closed outline")
    except (ElementTree.ParseError, KeyError, ValueError):
        raise InputError(f"the figure {name} is damaged: remove it and add it again") from None
    return StoredFigure(loop, engravings, sound_from)


def _write_path(chains: Chains, decimals: int) -> str:
    def spell(points: np.ndarray) -> str:
        return " ".join(f"{number:.10g}" for number in (points * _UNITS).round(decimals).ravel().tolist())

    return "".join(f"M{spell(chain[0, 0])}C{spell(chain[:, 1:])}" for chain in chains)


def _read_path(data: str) -> Chains:
    chains = []
    for subpath in data.split("M")[1:]:
        points = np.array(subpath.replace("C", " ").split(), float).reshape(-1, 2) / _UNITS
        if len(points) < 4 or len(points) % 3 != 1 or not (np.abs(points) < 2).all():
            raise ValueError("these are not the cubics of a figure")
        chains.append(points[np.arange(0, len(points) - 1, 3)[:, None] + np.arange(4)])
    return Chains.of(chains)
