"""The pieces as images, and how they are painted on the table."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QTransform

from jigsawstudio.geometry.raster import Raster
from jigsawstudio.gui.canvas.paths import board_path, draw_seams, pen, pieces_path, rect_of
from jigsawstudio.gui.widgets.images import blank, qimage_of, silhouette, smoothly_scaled
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pictures.rendering.artwork import face_image
from jigsawstudio.pictures.rendering.piece_images import piece_images
from jigsawstudio.play.game import BOARD, Game

FELT = QColor("#2b3a3d")
_BOARD, _BOARD_EDGE = QColor("#212d30"), QColor("#4d6165")
_SHADOW, _KERF = QColor(0, 0, 0, 120), QColor(25, 15, 5, 105)

_PIXELS = 8e6  # for all the pieces together, within the next two limits on the pixels across one
_FEWEST_ACROSS, _MOST_ACROSS = 36, 300
_SHADOW_ACROSS = 24
_PICTURE_PIXELS, _LINE_PIXELS, _GHOST_OPACITY = 2e6, 3e5, 0.3


@dataclass(frozen=True, eq=False)
class _Sprite:
    """`sizes` holds the image and its halves, since Qt reduces well only by up to two."""

    place: QRectF
    sizes: list[QImage]
    shadow_place: QRectF
    shadow: QImage


class Art:
    """Make it on a worker. It paints in mm, under whatever transform the painter has."""

    def __init__(self, puzzle: Puzzle, game: Game, progress: Progress = silent) -> None:
        cut, self._game = puzzle.cut, game
        area = math.prod(cut.size)
        across = min(max(game.pitch * math.sqrt(_PIXELS / area), _FEWEST_ACROSS), _MOST_ACROSS)
        self._scale = min(across / game.pitch, math.sqrt(10 * _PIXELS / area))
        self._halvings = max(0, round(math.log2(self._scale * game.pitch / 12)))
        self._sprites = []
        for index, image in enumerate(piece_images(puzzle, self._scale, bevel=True)):
            self._sprites.append(
                self._sprite(image.left, image.top, qimage_of(image.pixels), pieces_path(cut, [index]))
            )
            progress("Cutting", index / len(cut.pieces))
        self.board = board_path(cut)
        self._ghost_place, self._ghost = rect_of(cut.bounds), _ghost(puzzle, self.board)

    def _sprite(self, left: int, top: int, image: QImage, outline: QPainterPath) -> _Sprite:
        place = QRectF(*(side / self._scale for side in (left, top, image.width(), image.height())))
        sizes = [image]
        for _ in range(self._halvings):
            sizes.append(smoothly_scaled(sizes[-1], (sizes[-1].width() + 1) // 2, (sizes[-1].height() + 1) // 2))
        for size in sizes:  # a hairline on each, so that the joints show at any zoom
            with QPainter(size) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
                painter.scale(size.width() / place.width(), size.height() / place.height())
                painter.translate(-place.topLeft())
                painter.strokePath(outline, pen(_KERF))
        # A coarse silhouette, which blurs as it is enlarged.
        grain = self._game.pitch / _SHADOW_ACROSS
        width, height = math.ceil(place.width() / grain), math.ceil(place.height() / grain)
        shadow = silhouette(smoothly_scaled(image, width, height).copy(-1, -1, width + 2, height + 2), _SHADOW)
        across, down = place.width() / width, place.height() / height
        return _Sprite(place, sizes, place.adjusted(-across, -down, across, down), shadow)

    @property
    def overhang(self) -> float:
        """How far (mm) the paint of a piece may reach past its box."""
        return 0.2 * self._game.pitch

    def paint_board(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(_BOARD_EDGE))
        painter.setBrush(_BOARD)
        painter.drawPath(self.board)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if self._game.options.ghost:
            painter.setOpacity(_GHOST_OPACITY)
            painter.drawImage(self._ghost_place, self._ghost)
            painter.setOpacity(1)

    def paint_pieces(self, painter: QPainter, pieces: np.ndarray, height: float = 0.03) -> Iterator[None]:
        """Paint pieces that are sorted from the bottom up, one at each step. Shadows fall from `height`, in pieces."""
        game, view = self._game, painter.transform()
        shrink = self._scale / (view.m11() * painter.device().devicePixelRatioF())
        size = min(max(math.floor(math.log2(shrink) + 0.2), 0), self._halvings)
        fall, enclosed = height * game.pitch, game.enclosed
        for group in np.split(pieces, np.flatnonzero(np.diff(game.groups[pieces])) + 1) if len(pieces) else ():
            x, y = game.offsets[group[0]].tolist()
            angle, sprites = 90 * int(game.turns[group[0]]), [self._sprites[piece] for piece in group.tolist()]
            if fall:
                drop = 0 if game.groups[group[0]] == BOARD else fall
                painter.setTransform(QTransform(view).translate(x + drop / 2, y + drop).rotate(angle))
                for sprite in compress(sprites, ~enclosed[group]):
                    painter.drawImage(sprite.shadow_place, sprite.shadow)
                    yield
            painter.setTransform(QTransform(view).translate(x, y).rotate(angle))
            for sprite in sprites:
                painter.drawImage(sprite.place, sprite.sizes[size])
                yield
        painter.setTransform(view)


def _ghost(puzzle: Puzzle, board: QPainterPath) -> QImage:
    """The hint on the board: the picture, or the lines of a puzzle that has none."""
    cut = puzzle.cut
    pixels = _PICTURE_PIXELS if puzzle.design.picture else min(_LINE_PIXELS + 1000 * len(cut.pieces), _PIXELS)
    scale = math.sqrt(pixels / math.prod(cut.size))
    raster = Raster(cut.bounds, (math.ceil(cut.size[0] * scale), math.ceil(cut.size[1] * scale)))
    ghost = blank(*raster.size)
    with QPainter(ghost) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(*raster.scale.tolist())
        painter.translate(-cut.bounds[0], -cut.bounds[1])
        if puzzle.design.picture:
            painter.fillPath(board, Qt.GlobalColor.white)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.drawImage(rect_of(cut.bounds), qimage_of(face_image(puzzle, raster)))
        else:
            painter.setPen(pen(QColor(Qt.GlobalColor.white)))
            draw_seams(painter, cut, np.arange(len(cut.seams)))
    return ghost
