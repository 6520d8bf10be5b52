"""Adds the Material section and the actions that lead to the cutter."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from jigsawstudio.gui.canvas.tool import Pointer
from jigsawstudio.gui.features.machine.material_panel import MaterialPanel
from jigsawstudio.gui.features.machine.piece_tool import PieceTool
from jigsawstudio.gui.features.machine.replay_tool import ReplayTool
from jigsawstudio.gui.shell.actions import Action
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.model.seams import NOTHING

if TYPE_CHECKING:
    from jigsawstudio.gui.features.machine.export_dialog import ExportDialog


class Cutting(QObject):
    """The dialog is built after the launch, to keep that quick."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.materials = MaterialPanel(window)
        self.piece_tool = PieceTool(window, self.export)
        self.replay_tool = ReplayTool(window)
        window.when_idle(lambda: self.dialog.ensurePolished())

    @cached_property
    def dialog(self) -> "ExportDialog":
        from jigsawstudio.gui.features.machine.export_dialog import ExportDialog

        return ExportDialog(self._window)

    def export(self, piece: int | None = None) -> None:
        self.dialog.begin(piece)

    def offer_piece(self, menu: QMenu, pointer: Pointer) -> None:
        piece = self._window.document.puzzle.cut.piece_at(pointer.x, pointer.y)
        if piece != NOTHING and self._window.canvas.tool is not self.replay_tool:
            menu.addAction(f"Export piece {piece + 1}…", lambda: self.export(piece + 1))


def install(window: MainWindow) -> None:
    cutting = Cutting(window)
    row = partial(Action, menu="File", group="export")
    window.add_action(
        row(
            "export",
            text="&Export…",
            handler=cutting.export,
            shortcut="Ctrl+E",
            icon="export",
            tip="Write the files for the cutter and the printer.",
            primary=True,
        )
    )
    pick_piece = partial(window.canvas.set_tool, cutting.piece_tool)
    window.add_action(row("export-piece", text="Export one &piece…", handler=pick_piece))
    window.add_action(row("export-coupon", text="Export a test coupo&n…", handler=cutting.materials.export_coupon))
    window.add_tool(cutting.replay_tool)
    window.add_tool(cutting.piece_tool)
    window.canvas.menu_requested.connect(cutting.offer_piece)
