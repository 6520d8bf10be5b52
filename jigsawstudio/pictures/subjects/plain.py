"""The subject on a plain background, such as paper, a studio wall or the sky.

The background's colour is a quadratic surface fitted to the picture's border, which allows for uneven light. The
background is then flooded from the border, through pixels that have its colour or are a shadow on it. A shadow keeps
the hue and has no sharp edge, so the flood stops at a grey or white subject.
"""

from typing import NamedTuple

import cv2
import numpy as np

from jigsawstudio.geometry.arrays import Mask, Singles
from jigsawstudio.pictures.subjects.masks import (
    Pixels,
    border_band,
    choose_parts,
    grow,
    parts_touching,
    settle_by_colour,
    shrink,
)

# Colour differences are in CIELAB, where 2 can just be seen. Lengths are in pixels.
_NOISE_BLUR = 1.2
_BORDER = 6
_FITTING_ROUNDS = 5
_LEAST_PLAIN_BORDER = 0.55
"""The share of the border that must be background. A portrait's shoulders take up much of the rest."""
_CLEAN_BORDER = 0.9
_SAME_COLOUR, _NEAR_COLOUR = 4.5, 9.0
_DEEPEST_SHADOW = 0.35
"""The least share of the background's lightness that a shadow keeps."""
_SHADOW_TINT, _TINT_PER_DEPTH = 5.0, 0.12
"""How far a shadow's hue may be off, and how much further for each step of darkness: it is lit by other things."""
_LEAST_EDGE, _EDGE_PER_NOISE = 0.55, 4.0
"""The change of colour from one pixel to the next that stops the flood, or so many times the background's own."""
_MOST_NOISE, _MOST_PARTIAL_NOISE = 1.2, 0.55
"""A rougher ground is grass or gravel. One that does not go all round must be smoother still."""
_EDGE_PER_DEPTH = 0.035
"""A deeper shadow also darkens faster."""
_EDGE_WIDTH = 2.0
_GRAIN = 1.5
"""Dust and fibres up to this radius are background."""
_HALO = 5
"""How far short of the subject a JPEG's ripples may stop the flood."""
_SHARP_EDGE, _EDGE_REACH, _LEAST_SHARP_SHARE = 5.5, 3, 0.75
"""An outline is sharp if so steep a change lies within this reach of such a share of it."""


class Guess(NamedTuple):
    subject: Mask
    is_sure: bool
    """The background is plain all round, or the subject ends at a sharp edge."""


def find_on_plain(pixels: Pixels) -> Guess | None:
    """The subject, or None if the background is nowhere near plain."""
    colours = cv2.GaussianBlur(cv2.cvtColor(pixels / np.float32(255), cv2.COLOR_RGB2Lab), (0, 0), _NOISE_BLUR)
    colours = np.asarray(colours, np.float32)
    border = border_band(pixels.shape, _BORDER)
    background = _fit_background(colours, border)
    difference = np.linalg.norm(colours - background, axis=-1)
    is_same, plain_border = difference < _SAME_COLOUR, border & (difference < _NEAR_COLOUR)
    plain_share = plain_border.sum() / border.sum()
    if plain_share < _LEAST_PLAIN_BORDER:
        return None

    depth = np.maximum(background[..., 0] - colours[..., 0], 0)
    is_ground = is_same | _is_shaded(colours, background, depth)
    steepness = np.sqrt(sum(np.square(slope).sum(axis=-1) for slope in np.gradient(colours, axis=(0, 1))))
    noise = float(np.median(steepness[plain_border]))
    least_edge = max(_LEAST_EDGE, _EDGE_PER_NOISE * noise)
    is_smooth = steepness < least_edge + _EDGE_PER_DEPTH * depth
    flooded = parts_touching((is_smooth & is_ground) | (steepness < _LEAST_EDGE), border & is_same)
    # The flood stopped at the foot of each blurred edge, short of its middle.
    subject = ~grow(flooded, _EDGE_WIDTH) | (~flooded & ~is_ground)
    subject = grow(shrink(subject, _GRAIN), _GRAIN) | (subject & ~is_same)
    subject = settle_by_colour(pixels, subject, subject & ~shrink(subject, _HALO))
    is_clean = plain_share >= _CLEAN_BORDER and noise < _MOST_NOISE
    return Guess(subject, bool(is_clean or (noise < _MOST_PARTIAL_NOISE and _has_sharp_edge(subject, steepness))))


def _has_sharp_edge(subject: Mask, steepness: Singles) -> bool:
    """A flood that was stopped by a scene's clutter ends at faint edges."""
    body = choose_parts(grow(shrink(subject, _EDGE_REACH), _EDGE_REACH))
    body = ~parts_touching(~body, border_band(body.shape, 1))
    rim = body & ~shrink(body, 1)
    steepest_near = cv2.dilate(steepness, np.ones((2 * _EDGE_REACH + 1,) * 2, np.uint8))
    return bool(rim.any() and np.mean(steepest_near[rim] >= _SHARP_EDGE) >= _LEAST_SHARP_SHARE)


def _fit_background(colours: Singles, border: Mask) -> Singles:
    """Least squares on the border pixels that agree best, so that a subject which crosses the border is left out."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, length, dtype=np.float32) for length in border.shape), indexing="ij")
    # No term in x² + y²: the border says almost nothing about it.
    terms = np.stack([np.ones_like(x), x, y, x * y, x * x - y * y], axis=-1)
    samples, sample_terms = colours[border], terms[border]
    errors = np.linalg.norm(samples - np.median(samples, axis=0), axis=1)
    for _ in range(_FITTING_ROUNDS):
        agree = errors <= max(np.quantile(errors, _LEAST_PLAIN_BORDER), _SAME_COLOUR)
        factors = np.linalg.lstsq(sample_terms[agree], samples[agree])[0]
        errors = np.linalg.norm(samples - sample_terms @ factors, axis=1)
    return terms @ factors


def _is_shaded(colours: Singles, background: Singles, depth: Singles) -> Mask:
    """Where the colour is the background's, under more or less light."""
    # Less light scales L + 16, a and b alike.
    light = (colours[..., 0] + 16) / np.maximum(background[..., 0] + 16, 1)
    tint = np.linalg.norm(colours[..., 1:] - background[..., 1:] * light[..., None], axis=-1)
    return (light > _DEEPEST_SHADOW) & (tint < _SHADOW_TINT + _TINT_PER_DEPTH * depth)
