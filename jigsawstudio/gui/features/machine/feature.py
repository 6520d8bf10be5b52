"""Adds the Material section and the actions that lead to the cutter."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from jigsawstudio.gui.canvas.tool import Pointer
from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.machine.material_panel import MaterialPanel
from jigsawstudio.gui.features.machine.piece_tool import PieceTool
from jigsawstudio.gui.features.machine.replay_tool import ReplayTool
from jigsawstudio.gui.services.actions import Action
from jigsawstudio.gui.shell.studio import Studio
from jigsawstudio.model.seams import NOTHING

if TYPE_CHECKING:
    from jigsawstudio.gui.features.machine.export_dialog import ExportDialog


class Cutting(QObject):
    """The dialog is built after the launch, to keep that quick."""

    def __init__(
        self, document: Document, canvas: Canvas, replay_tool: ReplayTool, make_dialog: Callable[[], "ExportDialog"]
    ) -> None:
        super().__init__(document)
        self._document, self._canvas, self._make_dialog = document, canvas, make_dialog
        self.piece_tool, self.replay_tool = PieceTool(document, canvas, self.export), replay_tool

    @cached_property
    def dialog(self) -> "ExportDialog":
        return self._make_dialog()

    def export(self, piece: int | None = None) -> None:
        self.dialog.begin(piece)

    def offer_piece(self, menu: QMenu, pointer: Pointer) -> None:
        piece = self._document.puzzle.cut.piece_at(pointer.x, pointer.y)
        if piece != NOTHING and self._canvas.tool is not self.replay_tool:
            menu.addAction(f"Export piece {piece + 1}…", lambda: self.export(piece + 1))


def install(studio: Studio) -> None:
    document, canvas, tasks, layouts = studio.document, studio.canvas, studio.tasks, studio.layouts
    notifier, dialogs, forms = studio.notifier, studio.dialogs, studio.forms

    def make_dialog() -> "ExportDialog":
        from jigsawstudio.gui.features.machine.export_dialog import ExportDialog

        return ExportDialog(document, tasks, layouts, notifier, dialogs, studio.units, studio.preferences, forms)

    materials = MaterialPanel(document, tasks, notifier, dialogs, forms, studio.workspace)
    replay_tool = ReplayTool(document, canvas, tasks, layouts, notifier, studio.workspace)
    cutting = Cutting(document, canvas, replay_tool, make_dialog)
    tasks.when_idle(lambda: cutting.dialog.ensurePolished())
    row = partial(Action, menu="file", group="export")
    export = studio.actions.add(
        row(
            "export",
            text="&Export…",
            handler=cutting.export,
            shortcut="Ctrl+E",
            icon="export",
            tip="Write the files for the cutter and the printer.",
        )
    )
    studio.workspace.add_primary_button(export, "export")
    pick_piece = partial(studio.canvas.set_tool, cutting.piece_tool)
    studio.actions.add(row("export-piece", text="Export one &piece…", handler=pick_piece))
    studio.actions.add(row("export-coupon", text="Export a test coupo&n…", handler=materials.export_coupon))
    studio.workspace.add_tool(cutting.replay_tool)
    studio.workspace.add_tool(cutting.piece_tool)
    studio.canvas.menu_requested.connect(cutting.offer_piece)
