"""Finding people's faces with OpenCV's Viola-Jones cascades, which need no download.

A cascade knows only upright faces, and takes many a texture for one. So a quick, lenient scan of the picture at three
tilts proposes places. Each is then enlarged and scanned finely at several tilts: the windows that accept it are its
votes, and their average gives its place and tilt. Points are complex numbers, with y down.
"""

import cmath
import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.guides import Face
from jigsawstudio.pictures.faces.areas import face_of
from jigsawstudio.pictures.loading import load_image, on_paper, pixel_size

Grey = NDArray[np.uint8]

_WORKING_PIXELS = 1024
_SCANS = ((0, 600), (30, 330), (-30, 330))
"""Each tilt in degrees, and the picture's longer side for it. The cascade sees faces from 20 pixels wide."""
_COARSE_STEP, _FINE_STEP = 1.2, 1.08
"""The ratio of one window size to the next."""
_MOST_PROPOSALS = 60
_CLOSE_UP_PIXELS, _CLOSE_UP_FACE = 56, 34
"""The side of the square in which a proposal is checked, and the face's width in it."""
_CLOSE_UP_TILTS = (0, -15, 15)
_FURTHER_TILTS = (-30, 30)
_LEAST_VOTES = 6
_SAME_FACE = 0.5
"""Two windows show one face if their centres are nearer than this share of the larger one's width."""
_EYES = (-0.185 - 0.12j, 0.185 - 0.12j)
_MOUTH = 0.27j
"""Where the features lie in the cascade's window, in widths from its centre."""


class _Window(NamedTuple):
    centre: complex
    width: float
    tilt: float
    """In degrees, clockwise."""
    votes: int

    def overlaps(self, other: "_Window") -> bool:
        return abs(self.centre - other.centre) < _SAME_FACE * max(self.width, other.width)


def find_people(asset: Asset) -> tuple[Face, ...]:
    """The faces that look towards the camera, from left to right. They may lean by up to about 45°."""
    return asset.derive(_find_people)


def _find_people(asset: Asset) -> tuple[Face, ...]:
    grey = np.asarray(on_paper(load_image(asset, _WORKING_PIXELS)).convert("L"))
    # A classifier is not safe to share between threads, so each search reads its own.
    cascade = cv2.CascadeClassifier(str(Path(cv2.__file__).parent / "data" / "haarcascade_frontalface_alt2.xml"))
    proposals = [window for tilt, side in _SCANS for window in _propose(cascade, grey, tilt, side)]
    confirmed: list[_Window] = []
    for proposal in _sort_by_votes(proposals)[:_MOST_PROPOSALS]:
        if not any(map(proposal.overlaps, confirmed)) and (window := _confirm(cascade, grey, proposal)):
            confirmed.append(window)
    scale = max(pixel_size(asset)) / max(grey.shape)
    return tuple(_place_features(window, scale) for window in sorted(confirmed, key=lambda each: each.centre.real))


def _sort_by_votes(windows: list[_Window]) -> list[_Window]:
    """The most votes first. Ties go by place, since OpenCV's threads report in any order."""
    return sorted(windows, key=lambda window: (-window.votes, window.centre.real, window.centre.imag, window.width))


def _propose(cascade: cv2.CascadeClassifier, grey: Grey, tilt: float, side: int) -> list[_Window]:
    height, width = grey.shape
    zoom = side / max(width, height)
    cos, sin = abs(math.cos(math.radians(tilt))), abs(math.sin(math.radians(tilt)))
    size = math.ceil(zoom * (width * cos + height * sin)), math.ceil(zoom * (width * sin + height * cos))
    view = _View(grey, complex(width, height) / 2, zoom, tilt, size)
    boxes, votes = cascade.detectMultiScale2(view.pixels, _COARSE_STEP, minNeighbors=1)
    return [view.locate(box, int(count)) for box, count in zip(np.reshape(boxes, (-1, 4)), votes, strict=True)]


def _confirm(cascade: cv2.CascadeClassifier, grey: Grey, proposal: _Window) -> _Window | None:
    """The average of the windows that accept the proposal in close-up, if there are enough."""

    def scan(turns: tuple[int, ...]) -> list[_Window]:
        zoom, size = _CLOSE_UP_FACE / proposal.width, (_CLOSE_UP_PIXELS, _CLOSE_UP_PIXELS)
        views = (_View(grey, proposal.centre, zoom, proposal.tilt + turn, size) for turn in turns)
        return [
            view.locate(box, 1)
            for view in views
            for box in np.reshape(cascade.detectMultiScale(view.pixels, _FINE_STEP, minNeighbors=0), (-1, 4))
        ]

    windows = scan(_CLOSE_UP_TILTS)
    if len(windows) >= _LEAST_VOTES / 3:
        windows += scan(_FURTHER_TILTS)
    if len(windows) < _LEAST_VOTES:
        return None
    centres, widths, tilts, _ = zip(*_sort_by_votes(windows), strict=True)
    return _Window(complex(np.mean(centres)), float(np.mean(widths)), float(np.mean(tilts)), len(windows))


def _place_features(window: _Window, scale: float) -> Face:
    across = cmath.rect(window.width, math.radians(window.tilt))
    return face_of(*(scale * (window.centre + across * feature) for feature in (*_EYES, _MOUTH)))


class _View:
    """The picture about `centre`, enlarged by `zoom` and turned so that a face with the given tilt is upright."""

    def __init__(self, grey: Grey, centre: complex, zoom: float, tilt: float, size: tuple[int, int]) -> None:
        self._tilt = tilt
        self._step = cmath.rect(1 / zoom, math.radians(tilt))
        self._corner = centre - self._step * complex(*size) / 2
        # Warping only samples, so the picture is first halved by averaging until no pixel would be skipped.
        step, first = self._step, self._corner + self._step * (0.5 + 0.5j) - (0.5 + 0.5j)
        source: cv2.typing.MatLike = grey
        while abs(step) > 2:
            source, step, first = cv2.pyrDown(source), step / 2, first / 2
        matrix = np.array([[step.real, -step.imag, first.real], [step.imag, step.real, first.imag]])
        self.pixels = cv2.warpAffine(source, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    def locate(self, box: NDArray[np.int32], votes: int) -> _Window:
        """A square of this view as a window on the picture."""
        left, top, width, _ = box.tolist()
        centre = self._corner + self._step * complex(left + width / 2, top + width / 2)
        return _Window(centre, abs(self._step) * width, self._tilt, votes)
