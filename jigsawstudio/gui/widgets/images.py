"""Qt's images, in the format that it paints fastest. Safe in any thread."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from jigsawstudio.model.asset import Asset
from jigsawstudio.pictures.loading import load_image, on_paper

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMAT = QImage.Format.Format_ARGB32_Premultiplied
_THUMBNAIL_SCALE = 3
"""Thumbnails are sharp on screens with up to this many pixels to the point."""


def qimage_of(image: "Image | np.ndarray") -> QImage:
    """A copy of a PIL image, or of an array of RGBA pixels."""
    pixels = np.ascontiguousarray(image if isinstance(image, np.ndarray) else image.convert("RGBA"))
    height, width, _ = pixels.shape
    return QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888).convertedTo(_FORMAT)


def blank(width: int, height: int) -> QImage:
    image = QImage(width, height, _FORMAT)
    image.fill(Qt.GlobalColor.transparent)
    return image


def smoothly_scaled(image: QImage, width: int, height: int) -> QImage:
    smooth = Qt.TransformationMode.SmoothTransformation
    return image.scaled(width, height, Qt.AspectRatioMode.IgnoreAspectRatio, smooth)


def silhouette(image: QImage, color: QColor) -> QImage:
    image = image.copy()
    with QPainter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(image.rect(), color)
    return image


def picture_thumbnail(picture: Asset, size: QSize) -> QImage:
    from PIL import ImageOps

    pixels = size * _THUMBNAIL_SCALE
    return qimage_of(ImageOps.fit(on_paper(load_image(picture, 512)), (pixels.width(), pixels.height())))
