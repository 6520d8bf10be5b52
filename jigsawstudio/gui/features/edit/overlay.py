"""What editing shows on the canvas: the hover, the selection with its grips, and pins."""

import numpy as np
import shapely
from PySide6.QtCore import QObject
from PySide6.QtGui import QPainterPath

from jigsawstudio.editing.patch import extract_patch
from jigsawstudio.editing.pins import pinned_pieces
from jigsawstudio.editing.points import anchor_of, soft_stops
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arclength import arclength_table
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.canvas.annotation import Annotation, Mark, MarkShape, StyledPath, cased_line
from jigsawstudio.gui.canvas.paths import loops_of, path_of, pen
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.events import PuzzleChange
from jigsawstudio.gui.features.edit.selection import Selection
from jigsawstudio.gui.features.edit.targets import Target, TargetKind, point_grips, tab_grips
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.widgets.theme import colors, tinted
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.pipeline.resizing import pitch_of

_MOST_BADGES = 400
_LOOKS = {
    TargetKind.JUNCTION: (MarkShape.DOT, 4.5, ""),
    TargetKind.ANCHOR: (MarkShape.SQUARE, 3.2, ""),
    TargetKind.HANDLE: (MarkShape.DOT, 2.6, ""),
    TargetKind.TAB_SLIDE: (MarkShape.DIAMOND, 5, ""),
    TargetKind.TAB_SIZE: (MarkShape.BADGE, 8, "tab-size"),
}
_PIECE_NAMES = {PieceKind.PIECE: "Piece {}", PieceKind.WHIMSY: "Whimsy, piece {}", PieceKind.FRAME: "Frame"}


class SelectionOverlay(QObject):
    def __init__(self, document: Document, canvas: Canvas, units: Units, selection: Selection) -> None:
        super().__init__(document)
        self._document, self._canvas, self._units = document, canvas, units
        self._selection = selection
        self.pins = canvas.add(Annotation(), CanvasLayer.CUT)
        self.selected, self.hovered = (canvas.add(Annotation(), CanvasLayer.TOOL) for _ in range(2))
        self.pins.setZValue(1)
        self.grips: list[Target] = []
        self._pinned = np.empty((0, 2))
        self._pixel = canvas.mm_per_pixel
        selection.changed.connect(self._draw_selection)
        document.shown_changed.connect(self._draw_selection)
        document.changed.connect(self._on_changed)
        canvas.view_changed.connect(self._on_view_changed)
        canvas.restyled.connect(self._redraw)
        self._find_pins()

    def hover(self, target: Target | None, reach: float = 0) -> None:
        """Light up what a press would take. On a seam, that is the stretch within `reach` of a pull."""
        cut, accent = self._document.puzzle.cut, colors().accent
        strokes, marks = [], []
        if target and target.kind is TargetKind.PIECE:
            outline = cut.outlines([target.index])[0]
            strokes = [StyledPath(path_of(outline, closed=True), fill=tinted(accent, 0.12)), *cased_line(outline, 1.3)]
            marks = [self._caption(cut, target.index, outline)]
        elif target and target.kind is TargetKind.SEAM:
            chain = cut.chains[target.index]
            places, along = arclength_table(chain)
            start, _, _, stop = np.interp(soft_stops(chain, target.place, reach), along, places)
            strokes = [
                StyledPath(path_of(Chains.of([bezier.between(chain, start, stop)])), pen(tinted(accent, 0.25), 10))
            ]
            if target.index != self._selection.seam:
                strokes += cased_line(Chains.of([chain]))
        elif target:
            marks = [_grip(target, solid=True, grow=1)]
        self.hovered.draw(self._pixel, strokes, marks)

    def show_obstacle(self, at: tuple[float, float]) -> None:
        self.hovered.draw(self._pixel, marks=[Mark(at, MarkShape.LABEL, 18, colors().fault, True, "Would cross")])

    def show_marquee(self, corners: np.ndarray) -> None:
        path = QPainterPath()
        path.addRect(*corners.min(axis=0), *np.ptp(corners, axis=0))
        self.hovered.draw(self._pixel, [StyledPath(path, pen(colors().accent), tinted(colors().accent, 0.08))])

    def _caption(self, cut: Cut, piece: int, outline: Chains) -> Mark:
        left, top, right, bottom = bezier.bounds(outline.curves)
        name = _PIECE_NAMES[cut.piece_kinds[piece]].format(piece + 1)
        text = f"{name} · {self._units.size(right - left, bottom - top)}"
        canvas = self._canvas
        seen = canvas.mapToScene(canvas.viewport().rect().adjusted(100, 0, -100, -34)).boundingRect()
        at = min(max((left + right) / 2, seen.left()), seen.right()), min(bottom, seen.bottom())
        return Mark(at, MarkShape.LABEL, 5, tinted(colors().text, 0.88), True, text)

    def _draw_selection(self) -> None:
        selection, document, accent = self._selection, self._document, colors().accent
        had_tab = any(grip.kind is TargetKind.TAB_SLIDE for grip in self.grips)
        cut, strokes, self.grips = document.shown.cut, [], []
        if cut.pieces is not document.puzzle.cut.pieces:  # another graph, such as one that is still growing
            self.selected.clear()
            return
        if len(selection.pieces):
            left, right = np.isin(cut.sides, selection.pieces).T
            border = loops_of(cut.chains.take(left != right, backward=right[left != right]))
            strokes = [StyledPath(path_of(border, closed=True), fill=tinted(accent, 0.2)), *cased_line(border)]
        elif len(selection.seams):
            strokes = cased_line(cut.chains.take(selection.seams))
        if selection.seam is not None:
            self.grips = point_grips(cut, selection.seam, self._pixel, selection.points)
            if cut is document.puzzle.cut or (had_tab and not selection.points):  # a point's drag puts them away
                self.grips += tab_grips(cut, selection.seam, self._pixel)
            strokes.append(StyledPath(_arms(self.grips), pen(tinted(accent, 0.65))))
        self.selected.draw(self._pixel, strokes, [_grip(grip, grip.point in selection.points) for grip in self.grips])

    def _on_changed(self, change: PuzzleChange) -> None:
        if change.cut_changed:
            self._find_pins()

    def _find_pins(self) -> None:
        cut = self._document.puzzle.cut
        pieces = pinned_pieces(cut)
        self._pinned = np.empty((0, 2))
        if 0 < len(pieces) <= _MOST_BADGES:
            polygons = extract_patch(cut, pieces).polygons(tolerance=0.2)  # tracing the whole cut would stall
            middles = shapely.centroid(polygons)
            clear = shapely.contains_xy(polygons, *shapely.get_coordinates(middles).T)
            middles[~clear] = shapely.point_on_surface(polygons[~clear])
            self._pinned = shapely.get_coordinates(middles)
        self.hover(None)
        self._draw_pins()

    def _draw_pins(self) -> None:
        radius = min(9, pitch_of(self._document.puzzle.cut) / self._pixel / 7.5) if len(self._pinned) else 0
        form = MarkShape.BADGE if radius >= 6 else MarkShape.DOT
        marks = [Mark((x, y), form, max(radius, 2.5), colors().pin, True, "pin") for x, y in self._pinned.tolist()]
        self.pins.draw(self._pixel, marks=marks)

    def _on_view_changed(self) -> None:
        if self._pixel != self._canvas.mm_per_pixel:
            self._pixel = self._canvas.mm_per_pixel
            self._redraw()

    def _redraw(self) -> None:
        self.hover(None)
        self._draw_selection()
        self._draw_pins()


def _grip(grip: Target, solid: bool, grow: float = 0) -> Mark:
    form, radius, icon = _LOOKS[grip.kind]
    solid = solid or grip.kind in (TargetKind.TAB_SLIDE, TargetKind.TAB_SIZE)
    return Mark(grip.at, form, radius + grow + 0.7 * solid, colors().accent, solid, icon)


def _arms(grips: list[Target]) -> QPainterPath:
    places, path = {grip.point: grip.at for grip in grips}, QPainterPath()
    for grip in grips:
        if grip.kind is TargetKind.HANDLE:
            path.moveTo(*places[anchor_of(grip.point)])
            path.lineTo(*grip.at)
    return path
