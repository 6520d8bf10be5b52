"""What the bare material looks like: a tile that repeats without a joint."""

from collections.abc import Callable
from enum import StrEnum
from functools import cache, partial

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.model.material import Material

TILE_MM = (384.0, 192.0)
_ROWS, _COLUMNS = 768, 1536
_YEARS = 26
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
    """By the words in the material's name; wood if none tells."""
    name = f"{material.name} {material.title}".lower()
    return next((surface for surface, words in _WORDS.items() if any(word in name for word in words)), Surface.WOOD)


def _make_noise(purpose: str, across: float, down: float) -> np.ndarray:
    """Periodic noise of unit spread, with features of the given sizes in mm, by spectral synthesis."""
    u, v = np.fft.rfftfreq(_COLUMNS, TILE_MM[0] / _COLUMNS), np.fft.fftfreq(_ROWS, TILE_MM[1] / _ROWS)
    columns, rows = np.flatnonzero(u * across < 2), np.flatnonzero(np.abs(v) * down < 2)[:, None]
    spectrum = np.zeros((len(v), len(columns)), np.complex64)
    phases = np.exp(2j * np.pi * rng.uniform(0, purpose, rows, columns))
    spectrum[rows, columns] = phases * np.exp(-2 * ((u[columns] * across) ** 2 + (v[rows] * down) ** 2))
    noise = np.fft.irfft2(spectrum, (_ROWS, _COLUMNS))
    return (noise - noise.mean()) / noise.std()


def _shade_wood() -> np.ndarray:
    """Annual rings, bent by noise, that darken towards each year's end; with pores and fibres along the grain."""
    years = np.arange(_ROWS, dtype=np.float32)[:, None] * (_YEARS / _ROWS)
    season = (years + 1.5 * _make_noise("rings", 230, 48) + 0.14 * _make_noise("ripple", 40, 7)) % 1
    vigour = 1 + 0.3 * _make_noise("vigour", 120, 14)
    late_wood = season**3 * np.minimum((1 - season) * 9, 1) * vigour
    pores = np.maximum(_make_noise("pores", 5, 0.3) - 1.1, 0)
    fibres = 0.055 * _make_noise("fibres", 45, 0.5) + 0.07 * _make_noise("tone", 200, 14)
    return 0.2 + 0.46 * late_wood + 0.16 * pores + fibres


def _shade_acrylic() -> np.ndarray:
    """Diagonal streaks of light on an almost even tone."""
    slant = np.arange(_COLUMNS) / _COLUMNS + np.arange(_ROWS)[:, None] / _ROWS
    glint = sum(strength * np.exp(-(((slant - at) % 1 - 0.5) ** 2) / width**2) for at, width, strength in _GLINTS)
    return 0.72 - glint + 0.03 * _make_noise("sheen", 200, 120)


def _shade_pulp(fleck_strength: float) -> np.ndarray:
    """Fine grain and faint clouds, with a few dark flecks."""
    flecks = np.maximum(_make_noise("flecks", 0.9, 0.5) - 2, 0) * fleck_strength
    return 0.4 + 0.09 * _make_noise("pulp", 0.5, 0.5) + 0.035 * _make_noise("clouds", 5, 4) + flecks


_SHADERS: dict[Surface, Callable[[], np.ndarray]] = {
    Surface.WOOD: _shade_wood,
    Surface.MDF: partial(_shade_pulp, 0.3),
    Surface.ACRYLIC: _shade_acrylic,
    Surface.CARD: partial(_shade_pulp, 0.9),
}
"""Each gives the darkness of every pixel of the tile, from 0 to 1. Their numbers are artwork, set by eye."""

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
    return shades.take((_SHADERS[surface]().clip(0, 1) * 255).astype(np.uint8), axis=0)
