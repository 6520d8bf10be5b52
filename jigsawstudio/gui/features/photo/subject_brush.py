"""The brush that corrects a cut-out. The whole picture shows faintly around the puzzle meanwhile."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsPixmapItem

from jigsawstudio.geometry.arrays import Box
from jigsawstudio.gui.canvas.paths import rect_of
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.guides.brushes import Brush
from jigsawstudio.gui.features.guides.overlays import LARGER, SMALLER
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.images import qimage_of
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.cut_out import KEEP, REMOVE
from jigsawstudio.model.guides import Stroke
from jigsawstudio.pictures.loading import load_image
from jigsawstudio.pictures.placement import picture_bounds, picture_box, pixels_per_mm

_FAINT, _FAINT_PIXELS = 0.45, 1024


class SubjectBrush(Brush):
    name, title, icon, shortcut = "subject", "Correct the cut-out", "cut-out", "Shift+C"
    hint = "Paint over what the cut-out should keep. Hold Alt to remove. Escape ends."
    paints = (("Keep", KEEP, SMALLER), ("Remove", REMOVE, LARGER))
    survives_changes = False  # another outline moves the picture under the stroke

    def __init__(
        self,
        document: Document,
        canvas: Canvas,
        forms: Forms,
        workspace: Workspace,
        tasks: Tasks,
        show_picture: Callable[[], None],
    ) -> None:
        super().__init__(document, canvas, forms, workspace)
        self._show_picture, self._queue = show_picture, tasks.new_queue()
        self._file: Asset | None = None
        self._box: Box | None = None
        self.surroundings = canvas.add(QGraphicsPixmapItem(), CanvasLayer.BOARD)
        self.surroundings.setZValue(-1)
        self.surroundings.setOpacity(_FAINT)
        self.surroundings.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.surroundings.hide()
        document.shown_changed.connect(self._refresh)

    def activate(self) -> None:
        super().activate()
        self._show_picture()
        self._refresh()

    def deactivate(self) -> None:
        super().deactivate()
        self._queue.cancel()
        self.surroundings.hide()
        self.surroundings.setPixmap(QPixmap())
        self._file = self._box = None
        self._canvas.fit()

    def _paint_with(self, stroke: Stroke) -> None:
        design, picture = self._document.design, self._document.puzzle.design.picture
        if not (design.cut_out and picture and stroke.painted_on):
            return
        (left, top, _, _), scale = picture_box(picture, stroke.painted_on), pixels_per_mm(picture, stroke.painted_on)
        points = tuple((round((x - left) * scale, 1), round((y - top) * scale, 1)) for x, y in stroke.points)
        in_pixels = Stroke(points=points, radius=stroke.radius * scale, value=stroke.value)
        cut_out = replace(design.cut_out, strokes=(*design.cut_out.strokes, in_pixels))
        self._document.change_design("Correct the cut-out", design.but(cut_out=cut_out))

    def _refresh(self) -> None:
        puzzle = self._document.puzzle
        picture = puzzle.design.picture
        if self._canvas.tool is not self or picture is None:
            return
        if picture.file != self._file:
            self.surroundings.hide()
            file = picture.file
            self._queue.submit(lambda _: (file, qimage_of(load_image(file, _FAINT_PIXELS))), self._take_image)
        elif (box := picture_box(picture, picture_bounds(puzzle.cut))) != self._box:
            # A stroke changes the outline's scale. The view follows the picture, so that this seems to stay still.
            self._box, place = box, rect_of(box)
            scale = place.width() / self.surroundings.pixmap().width()
            self.surroundings.setTransform(QTransform(scale, 0, 0, scale, place.left(), place.top()))
            self.surroundings.show()
            self._canvas.fit(place)

    def _take_image(self, loaded: tuple[Asset, QImage]) -> None:
        self._file, self._box = loaded[0], None
        self.surroundings.setPixmap(QPixmap.fromImage(loaded[1]))
        self._refresh()
