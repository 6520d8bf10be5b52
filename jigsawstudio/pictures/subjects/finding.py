"""Choosing the way to a picture's subject, and keeping it as a mask that strokes can correct."""

import io

import numpy as np
import shapely
from PIL import Image

from jigsawstudio.geometry.arrays import Box
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.guides import Stroke
from jigsawstudio.model.progress import Progress
from jigsawstudio.pictures.faces.areas import Landmarks, landmarks_of
from jigsawstudio.pictures.faces.people import find_people
from jigsawstudio.pictures.loading import load_image, on_paper, pixel_size
from jigsawstudio.pictures.network.dinov2 import describe_picture
from jigsawstudio.pictures.network.weights import find_weights
from jigsawstudio.pictures.subjects.corrections import apply_strokes
from jigsawstudio.pictures.subjects.masks import WORKING_PIXELS, Pixels, border_band
from jigsawstudio.pictures.subjects.plain import Guess, find_on_plain
from jigsawstudio.pictures.subjects.scene import find_by_colours, find_in_scene
from jigsawstudio.pictures.subjects.silhouette import draw_silhouette
from jigsawstudio.pictures.tracing import draw_outline

_LEAST_SIDE = 32
"""In pixels, once the longer side has been brought down to the working size."""
_LEAST_CLEAR_BORDER = 0.3
"""A picture with this share of its border transparent has been cut out already."""
_LEAST_SUBJECT = 0.002
"""Of the picture's area."""


def needs_download(asset: Asset) -> bool:
    """Whether the picture's background is neither transparent nor plain, and the model is not on this machine."""
    guess = asset.derive(_find_without_model)
    return not (guess and guess.is_sure) and find_weights() is None


def find_subject(asset: Asset, use_model: bool, progress: Progress) -> Asset:
    """A PNG mask of the subject. Raises `ModelMissing` if the model is needed and cannot be fetched."""
    progress("Finding the subject", 0)
    guess = asset.derive(_find_without_model)
    if guess and (guess.is_sure or not use_model):
        mask = guess.subject
    elif use_model:
        mask = find_in_scene(_load_pixels(asset), describe_picture(asset, progress), _list_faces(asset))
    else:
        mask = find_by_colours(_load_pixels(asset))
    file = io.BytesIO()
    Image.fromarray(mask).save(file, "PNG")
    return Asset("subject.png", file.getvalue())


def outline_subject(asset: Asset, mask: Asset, strokes: tuple[Stroke, ...]) -> tuple[Asset, Box]:
    """An SVG of the outline around the corrected subject, and its bounds in pixels of the picture."""
    pixels = _load_pixels(asset)
    size = pixels.shape[1::-1]
    found = np.asarray(load_image(mask, WORKING_PIXELS).convert("L").resize(size)) > 127
    subject, kept, removed = apply_strokes(pixels, found, strokes, max(size) / max(pixel_size(asset)))
    area = draw_silhouette(subject, kept, removed)
    if area.area < _LEAST_SUBJECT * subject.size:
        cause = "the strokes leave nothing of" if removed.any() else "no subject stands out in"
        raise InputError(f"{cause} {asset.name}, so there is nothing to cut around")
    area = shapely.transform(area, lambda points: points * np.divide(pixel_size(asset), size))
    return draw_outline(area, asset), area.bounds


def _load_pixels(asset: Asset) -> Pixels:
    image = on_paper(load_image(asset, WORKING_PIXELS))
    if min(image.size) < _LEAST_SIDE:
        raise InputError(f"{asset.name} is too small or too narrow to cut out")
    return np.array(image)


def _list_faces(asset: Asset) -> list[Landmarks]:
    """In the working pixels."""
    scale = min(WORKING_PIXELS / max(pixel_size(asset)), 1)
    return [Landmarks(*(scale * point for point in landmarks_of(face))) for face in find_people(asset)]


def _find_without_model(asset: Asset) -> Guess | None:
    pixels, image = _load_pixels(asset), load_image(asset, WORKING_PIXELS)
    if image.mode == "RGBA":
        is_opaque = np.asarray(image.getchannel("A")) > 127
        if np.mean(~is_opaque[border_band(is_opaque.shape, 1)]) >= _LEAST_CLEAR_BORDER:
            return Guess(is_opaque, is_sure=True)
    return find_on_plain(pixels)
