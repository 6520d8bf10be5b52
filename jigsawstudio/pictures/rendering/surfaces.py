"""What the bare material looks like: a tile that repeats without a joint."""

from enum import StrEnum
from functools import cache

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.model.material import Material

TILE_MM = (384.0, 192.0)
_ROWS, _COLUMNS = 768, 1536
_GLINTS = ((0.0, 0.17, 0.38), (0.04, 0.035, 0.2), (0.12, 0.008, 0.16), (0.45, 0.05, 0.1))
"""The place, width and strength of each streak of light on acrylic."""


class Surface(StrEnum):
    WOOD = "wood"
    MDF = "mdf"
    ACRYLIC = "acrylic"
    CARD = "card"


EDGE_COLOURS = {
    Surface.WOOD: (58, 32, 14),
    Surface.MDF: (44, 27, 15),
    Surface.ACRYLIC: (206, 248, 255),
    Surface.CARD: (74, 62, 50),
}
"""A cut edge: charred, or polished by the flame."""

_WORDS = {
    Surface.ACRYLIC: ("acryl", "pmma", "plexi", "perspex", "plastic"),
    Surface.MDF: ("mdf", "hdf", "hardboard", "draftboard"),
    Surface.CARD: ("card", "chipboard", "paper", "greyboard", "matboard"),
}


def surface_of(material: Material) -> Surface:
    name = f"{material.name} {material.title}".lower()
    return next((surface for surface, words in _WORDS.items() if any(word in name for word in words)), Surface.WOOD)


def _noise(purpose: str, across: float, down: float) -> np.ndarray:
    """Periodic noise of unit spread, with features of the given sizes in mm."""
    u, v = np.fft.rfftfreq(_COLUMNS, TILE_MM[0] / _COLUMNS), np.fft.fftfreq(_ROWS, TILE_MM[1] / _ROWS)
    columns, rows = np.flatnonzero(u * across < 2), np.flatnonzero(np.abs(v) * down < 2)[:, None]
    spectrum = np.zeros((len(v), len(columns)), np.complex64)
    phases = np.exp(2j * np.pi * rng.uniform(0, purpose, rows, columns))
    spectrum[rows, columns] = phases * np.exp(-2 * ((u[columns] * across) ** 2 + (v[rows] * down) ** 2))
    noise = np.fft.irfft2(spectrum, (_ROWS, _COLUMNS))
    return (noise - noise.mean()) / noise.std()


def _darkness(surface: Surface) -> np.ndarray:
    if surface == Surface.WOOD:
        year = np.arange(_ROWS, dtype=np.float32)[:, None] * (26 / _ROWS)
        year = (year + 1.5 * _noise("rings", 230, 48) + 0.14 * _noise("ripple", 40, 7)) % 1
        late_wood = year**3 * np.minimum((1 - year) * 9, 1) * (1 + 0.3 * _noise("vigour", 120, 14))
        pores = np.maximum(_noise("pores", 5, 0.3) - 1.1, 0)
        fibres = 0.055 * _noise("fibres", 45, 0.5) + 0.07 * _noise("tone", 200, 14)
        return 0.2 + 0.46 * late_wood + 0.16 * pores + fibres
    if surface == Surface.ACRYLIC:
        slant = np.arange(_COLUMNS) / _COLUMNS + np.arange(_ROWS)[:, None] / _ROWS
        glint = sum(strength * np.exp(-(((slant - at) % 1 - 0.5) ** 2) / width**2) for at, width, strength in _GLINTS)
        return 0.72 - glint + 0.03 * _noise("sheen", 200, 120)
    flecks = np.maximum(_noise("flecks", 0.9, 0.5) - 2, 0) * (0.9 if surface == Surface.CARD else 0.3)
    return 0.4 + 0.09 * _noise("pulp", 0.5, 0.5) + 0.035 * _noise("clouds", 5, 4) + flecks


_LIGHT_AND_DARK = {
    Surface.WOOD: ((244, 217, 172), (166, 108, 56)),
    Surface.MDF: ((208, 172, 122), (146, 106, 64)),
    Surface.ACRYLIC: ((132, 226, 238), (0, 104, 150)),
    Surface.CARD: ((216, 206, 188), (140, 128, 110)),
}


@cache
def surface_tile(surface: Surface) -> np.ndarray:
    """RGB pixels that cover `TILE_MM`."""
    shades = np.linspace(*_LIGHT_AND_DARK[surface], 256).round().astype(np.uint8)
    return shades.take((_darkness(surface).clip(0, 1) * 255).astype(np.uint8), axis=0)
