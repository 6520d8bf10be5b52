"""Painting a view of the puzzle into an image. Safe on a worker: no single call takes long."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
import shapely
from PySide6.QtCore import QPoint
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QTransform

from jigsawstudio.geometry.arrays import Floats, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.gui.canvas.paths import board_path, draw_seams, path_of, pen
from jigsawstudio.gui.features.picture.strength import colour_by_strength
from jigsawstudio.gui.widgets.images import blank, qimage_of, silhouette, smoothly_scaled
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.material import Material
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.pictures.rendering.artwork import face_image, material_image
from jigsawstudio.pictures.rendering.colouring import PALETTE, piece_colours
from jigsawstudio.pictures.rendering.surfaces import EDGE_COLOURS, surface_of

_SHADOW = QColor(20, 12, 6, 95)
_GLINT = QColor(255, 255, 255, 150)
_WHIMSY_HALO, _WHIMSY_HALO_PIXELS = QColor(255, 255, 255, 215), 4.5
_DARK_INK = QColor(24, 16, 12)
_ROOMY_PIECE = 18
"""Pixels across."""
_PAUSE_SECONDS = 0.0005
"""Between batches of pieces. Qt's short calls give the GUI thread no other sure turn at the interpreter lock."""
_DEEPEST_EDGE = 9
MARGIN = 4 * _DEEPEST_EDGE
"""How far, in pixels, edge and shadow may reach past the puzzle."""


class View(StrEnum):
    LINES = "lines"
    PIECES = "pieces"
    PICTURE = "picture"
    MATERIAL = "material"
    EXPLODED = "exploded"
    STRENGTH = "strength"


class Shapes:
    """A cut's pieces ready for painting, each made when it is first needed. Two threads may not paint one path."""

    def __init__(self, cut: Cut) -> None:
        self.cut = cut
        self._paths: dict[int, QPainterPath] = {}
        self._breaks: dict[Material, tuple[Floats, Points]] = {}

    @cached_property
    def board(self) -> QPainterPath:
        return board_path(self.cut)

    @cached_property
    def colours(self) -> np.ndarray:
        return piece_colours(self.cut)

    @cached_property
    def centres(self) -> np.ndarray:
        batches = np.array_split(np.arange(len(self.cut.pieces)), 1 + len(self.cut.pieces) // 300)
        return np.vstack([shapely.get_coordinates(shapely.centroid(self.cut.polygons(some, 0.3))) for some in batches])

    def measure_breaks(self, material: Material) -> tuple[Floats, Points]:
        """The force that breaks each piece, and where."""
        from jigsawstudio.analysis.measures import measure_strength

        if material not in self._breaks:
            self._breaks[material] = measure_strength(self.cut, material)
        return self._breaks[material]

    def paths(self, pieces: np.ndarray) -> list[QPainterPath]:
        if missing := [piece for piece in pieces.tolist() if piece not in self._paths]:
            outlines, of_piece = self.cut.outlines(missing)
            for index, piece in enumerate(missing):
                starts = outlines.starts[of_piece[index] : of_piece[index + 1] + 1]
                self._paths[piece] = path_of(Chains(outlines.curves[starts[0] : starts[-1]], starts - starts[0]), True)
        return [self._paths[piece] for piece in pieces.tolist()]


@dataclass(frozen=True, eq=False)
class Scene:
    """What to paint. `spread` is the gap between exploded pieces, as a share of their size."""

    puzzle: Puzzle
    shapes: Shapes
    view: View
    spread: float

    def same_as(self, other: "Scene") -> bool:
        mine, theirs = (
            (scene.shapes, scene.view, scene.spread, scene.puzzle.design.picture, scene.puzzle.design.material)
            for scene in (self, other)
        )
        return mine == theirs

    def has_face_of(self, other: "Scene") -> bool:
        """Whether both show one unbroken face in the same place, and so differ only in the light on their seams."""
        designs = self.puzzle.design, other.puzzle.design
        mine, theirs = ((design.picture, design.material, design.whimsies) for design in designs)
        is_in_place = np.allclose(self.puzzle.cut.bounds, other.puzzle.cut.bounds)
        return self.is_unbroken and self.view == other.view and mine == theirs and is_in_place

    def shares_most_seams_with(self, other: "Scene") -> bool:
        mine, theirs = (scene.puzzle.cut.chains.swept_areas for scene in (self, other))
        return mine is theirs or 2 * int(np.isin(theirs, mine).sum()) > len(theirs)

    @property
    def is_unbroken(self) -> bool:
        return self.view in (View.PICTURE, View.MATERIAL)

    @property
    def coloured(self) -> bool:
        is_bare_and_apart = self.view == View.EXPLODED and not self.puzzle.design.picture
        return self.view in (View.PIECES, View.STRENGTH) or is_bare_and_apart

    @cached_property
    def piece_colours(self) -> list[str]:
        if self.view != View.STRENGTH:
            return [PALETTE[colour] for colour in self.shapes.colours]
        material = self.puzzle.design.material
        return colour_by_strength(self.shapes.measure_breaks(material)[0], material)

    @property
    def edge(self) -> QColor:
        return QColor(*EDGE_COLOURS[surface_of(self.puzzle.design.material)])


class PaintedView:
    """A scene painted on a raster. `unlit` is its `image` without the glints, which suit only its own seams."""

    def __init__(self, scene: Scene, raster: Raster, progress: Progress) -> None:
        self.scene, self.raster, self._progress = scene, raster, progress
        self.scale = float(raster.scale[0])
        self._to_pixels = QTransform.fromScale(self.scale, self.scale).translate(-raster.box[0], -raster.box[1])
        self._piece_pixels = float(np.sqrt(scene.puzzle.cut.usual_area)) * self.scale
        self._face = QBrush()
        tops = blank(*self.raster.size)
        with self._start_painter(tops) as painter:
            if scene.view == View.EXPLODED:
                self._paint_apart(painter)
            elif scene.coloured:
                self._paint_coloured(painter)
            else:
                self._paint_face(painter)
        self.image = self.unlit = self._add_edges_and_shadow(tops)
        if scene.is_unbroken and self._piece_pixels >= _ROOMY_PIECE:
            self.image = self._add_glints(tops)

    @property
    def ink(self) -> QColor:
        """For the cut lines: fainter where pieces are so small on screen that their lines would hide the face."""
        view, picture = self.scene.view, self.scene.puzzle.design.picture
        bare = view == View.MATERIAL or (view == View.PICTURE and not picture)
        ink = self.scene.edge if bare else QColor(_DARK_INK)
        ink.setAlpha(
            215 if self._piece_pixels >= _ROOMY_PIECE else 135 if self._piece_pixels >= _ROOMY_PIECE / 2 else 70
        )
        return ink

    def repaint_piece(self, painter: QPainter, piece: int, path: QPainterPath) -> None:
        """Paint a piece of this frame's cut in a new shape."""
        painter.fillPath(path, self._brush(piece))

    def _start_painter(self, image: QImage) -> QPainter:
        painter = QPainter(image)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setTransform(self._to_pixels)
        return painter

    def _brush(self, piece: int) -> QBrush:
        return QBrush(QColor(self.scene.piece_colours[piece])) if self.scene.coloured else self._face

    def _take_face(self, raster: Raster) -> None:
        puzzle = self.scene.puzzle
        bare = self.scene.view == View.MATERIAL
        self._face = QBrush(
            qimage_of(material_image(puzzle.design.material, raster) if bare else face_image(puzzle, raster))
        )
        self._face.setTransform(QTransform.fromTranslate(*raster.box[:2]).scale(*(1 / raster.scale).tolist()))

    def _in_view(self, boxes: np.ndarray) -> np.ndarray:
        return np.flatnonzero(((boxes[:, 0] < self.raster.box[2:]) & (boxes[:, 1] > self.raster.box[:2])).all(axis=1))

    def _with_paths(self, pieces: np.ndarray) -> Iterator[tuple[int, QPainterPath]]:
        for start in range(0, len(pieces), 100):
            self._progress("Drawing", start / len(pieces))
            time.sleep(_PAUSE_SECONDS)
            batch = pieces[start : start + 100]
            yield from zip(batch.tolist(), self.scene.shapes.paths(batch), strict=True)

    def _paint_coloured(self, painter: QPainter) -> None:
        painter.fillPath(self.scene.shapes.board, QColor(PALETTE[-1]))
        for piece, path in self._with_paths(self._in_view(self.scene.puzzle.cut.piece_boxes)):
            self.repaint_piece(painter, piece, path)

    def _paint_face(self, painter: QPainter) -> None:
        """The canvas draws the seams. On a picture, the whimsies get a pale halo here."""
        cut = self.scene.puzzle.cut
        self._take_face(self.raster)
        painter.fillPath(self.scene.shapes.board, self._face)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        seams = cut.seams_near(*self.raster.box)
        if self.scene.view == View.PICTURE:
            painter.setPen(pen(_WHIMSY_HALO, _WHIMSY_HALO_PIXELS))
            draw_seams(painter, cut, seams[cut.seams.kinds[seams] == SeamKind.WHIMSY], self._progress)

    def _add_glints(self, tops: QImage) -> QImage:
        """The unlit image with the light that the far edge of each seam catches."""
        cut, image = self.scene.puzzle.cut, self.unlit.copy()
        with self._start_painter(tops) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            painter.translate(0.9 / self.scale, 0.9 / self.scale)
            painter.setPen(pen(_GLINT))
            draw_seams(painter, cut, cut.seams_near(*self.raster.box), self._progress)
        with QPainter(image) as painter:
            painter.drawImage(QPoint(), tops)
        return image

    def _paint_apart(self, painter: QPainter) -> None:
        """Each piece shrinks where it lies, which looks like moving apart and keeps the whole in view."""
        cut, boxes = self.scene.puzzle.cut, self.scene.puzzle.cut.piece_boxes
        shrink = np.where(cut.is_frame, 1, 1 / (1 + self.scene.spread))
        shifts = self.scene.shapes.centres * (1 - shrink[:, None])
        pieces = self._in_view(boxes * shrink[:, None, None] + shifts[:, None])
        self._piece_pixels *= shrink.min()
        if len(pieces) and not self.scene.coloured:
            box = (*boxes[pieces, 0].min(axis=0).tolist(), *boxes[pieces, 1].max(axis=0).tolist())
            longest = max(box[2] - box[0], box[3] - box[1])
            self._take_face(Raster.around(box, min(self.scale * shrink.min(), 2 * max(self.raster.size) / longest)))
        painter.setPen(pen(QColor(0, 0, 0, int(min(130, 5 * self._piece_pixels)))))
        for piece, path in self._with_paths(pieces):
            size = float(shrink[piece])
            painter.setTransform(QTransform(size, 0, 0, size, *shifts[piece].tolist()) * self._to_pixels)
            painter.setBrush(self._brush(piece))
            painter.drawPath(path)

    def _add_edges_and_shadow(self, tops: QImage) -> QImage:
        """The pieces' tops over their cut edges and their shadow."""
        depth = 0.35 * self.scene.puzzle.design.material.thickness * self.scale
        if self.scene.view == View.EXPLODED:
            depth = min(depth, self._piece_pixels / 16)
        depth = round(min(max(depth, 1), _DEEPEST_EDGE))
        coarse = smoothly_scaled(tops, 1 + tops.width() // (1 + depth), 1 + tops.height() // (1 + depth))
        edge, image = silhouette(tops, self.scene.edge), blank(*self.raster.size)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(image.rect().translated(depth, 2 * depth), silhouette(coarse, _SHADOW))
            for step in range(depth, 0, -1):
                painter.drawImage(QPoint(step // 2, step), edge)
            painter.drawImage(QPoint(), tops)
        return image
