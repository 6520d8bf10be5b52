"""The Steering section."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QPushButton, QWidget

from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.guides.brushes import Brush
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.services.actions import Actions
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.widgets.controls import action_button, column, heading, hint, row
from jigsawstudio.styles.registry import STYLES


class SteeringPanel(QObject):
    def __init__(
        self,
        document: Document,
        canvas: Canvas,
        forms: Forms,
        actions: Actions,
        workspace: Workspace,
        keep_whole: Brush,
        size: Brush,
    ) -> None:
        super().__init__(document)
        self._document, self._canvas, self._actions = document, canvas, actions
        self._keep_whole, self._size = keep_whole, size
        self.following = forms.make_design_form("guides", only=("follow",))
        self.sizing = forms.make_design_form("guides", only=("size_map", "size_ratio", "size_angle"))
        self.clears: dict[Brush, QPushButton] = {}
        self.follow_hint, self.size_hint = hint(), hint()
        body = column(
            heading("Colour lines"),
            self.following,
            self.follow_hint,
            heading("Keep whole"),
            self._brush_row(keep_whole),
            heading("Piece size"),
            self.sizing,
            self._brush_row(size),
            self.size_hint,
        )
        self.section = workspace.add_section("steering", "Steering", body)
        document.design_changed.connect(self._refresh)
        self._refresh()

    def _brush_row(self, brush: Brush) -> QWidget:
        clear = self.clears[brush] = QPushButton("Clear")
        clear.clicked.connect(brush.clear)
        action = self._actions[f"tool-{brush.name}"]
        action.setIconText(f"Paint {brush.title.lower()}")
        return row(action_button(action, with_text=True), None, clear)

    def _refresh(self) -> None:
        document = self._document
        design, guides = document.design, document.design.guides
        designed = document.style is not None
        varies = document.style is not None and document.style.varies_size
        self.following.setEnabled(designed and design.picture is not None)
        self.sizing.setEnabled(varies)
        self.sizing.set_row_visible("size_ratio", guides.size_map != "even")
        self.sizing.set_row_visible("size_angle", guides.size_map == "linear")
        for brush, usable in ((self._keep_whole, designed), (self._size, varies)):
            self._actions[f"tool-{brush.name}"].setEnabled(usable)
            self.clears[brush].setEnabled(bool(brush.strokes))
            if not usable and self._canvas.tool is brush:
                self._canvas.set_tool(None)

        self.follow_hint.setText(
            "Seams along colour edges make a puzzle much harder. Best with Voronoi and the grown styles."
            if design.picture
            else "Add a picture to draw seams along its colour edges."
        )
        if not varies:
            titles = ", ".join(style.title for style in STYLES.values() if style.varies_size)
            self.size_hint.setText(f"Piece size can vary in these styles: {titles}.")
        else:
            self.size_hint.setText(
                "Add a picture to use its detail." * (guides.size_map == "detail" and not design.picture)
            )
        in_use = (
            ("colour lines", guides.follow and design.picture),
            ("keep whole", guides.keep_whole),
            (f"{guides.size_map} sizes", varies and guides.size_map != "even"),
        )
        self.section.set_summary(", ".join(name for name, used in in_use if used).capitalize() or "Off")
