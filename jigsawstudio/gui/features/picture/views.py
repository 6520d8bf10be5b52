"""Choosing among the views."""

from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QSlider

from jigsawstudio.gui.canvas.tool import Tool
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.picture.backdrop import Backdrop
from jigsawstudio.gui.features.picture.painting import View
from jigsawstudio.gui.features.picture.strength import StrengthLegend
from jigsawstudio.gui.services.actions import Action, Actions
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import action_button, label, row

_USUAL_SPREAD = 0.45
"""The gap between exploded pieces, as a share of their size."""
_ROWS = {
    View.LINES: ("Cut &lines", "Show only the lines that the machine cuts"),
    View.PIECES: ("&Coloured pieces", "Show each piece in a colour of its own"),
    View.PICTURE: ("On the &picture", "Show the cut on the picture"),
    View.MATERIAL: ("On the &material", "Show the cut in the bare material"),
    View.EXPLODED: ("&Exploded", "Show the pieces apart"),
    View.STRENGTH: ("&Strength", "Colour each piece by the force that would break it"),
}


class Views(QObject):
    changed = Signal()

    def __init__(
        self,
        document: Document,
        canvas: Canvas,
        tasks: Tasks,
        notifier: Notifier,
        actions: Actions,
        workspace: Workspace,
    ) -> None:
        super().__init__(document)
        self._document, self._canvas, self._notifier = document, canvas, notifier
        self._actions, self._workspace = actions, workspace
        self.view = self._assembled = View.LINES
        self.backdrop = Backdrop(document, canvas, tasks)
        self._spread = _USUAL_SPREAD
        self._tool_before: Tool | None = None
        self._group = QActionGroup(self)
        for key, (view, (text, tip)) in enumerate(_ROWS.items(), 1):
            name, handler = f"view-{view}", partial(self._on_action, view)
            self._group.addAction(
                actions.add(Action(name, "view", text, handler, str(key), name, tip, "views", checkable=True))
            )
        actions[f"view-{self.view}"].setChecked(True)
        buttons = row(*map(action_button, self._group.actions()))
        workspace.add_view_control(buttons)

        self.spread = QSlider(Qt.Orientation.Horizontal)
        self.spread.setRange(0, 150)
        self.spread.setValue(round(100 * self._spread))
        self.spread.setFixedWidth(240)
        self.spread.setAccessibleName("Spread")
        self.spread.setToolTip("How far apart the pieces are shown. The cut does not change.")
        self.spread.valueChanged.connect(self._set_spread)
        self._bar = row(None, label("Together"), self.spread, label("Apart"), None)
        workspace.add_bar(self._bar)
        self._bar.hide()
        self.legend = StrengthLegend()
        workspace.add_bar(self.legend)
        self.legend.hide()
        document.shown_changed.connect(self._update_legend)
        self._canvas.tool_changed.connect(self._on_tool)
        document.replaced.connect(self._on_opened)
        self._on_opened()

    def choose(self, view: View) -> None:
        if view != View.LINES:
            self._canvas.uncover_requested.emit()
        if view == self.view:
            return
        apart, was_apart = view == View.EXPLODED, self.view == View.EXPLODED
        self.view, self._assembled = view, self._assembled if apart else view
        self._actions[f"view-{view}"].setChecked(True)
        self._canvas.hide_layers(self, *(layer for layer in CanvasLayer if apart and layer != CanvasLayer.ART))
        self._canvas.hold(self, apart)
        self._bar.setVisible(apart)
        self._update_legend()
        # Exploded pieces are not where the tools would look for them.
        if apart:
            self._tool_before = self._canvas.tool
            self._canvas.set_tool(self._canvas.pan_tool)
        elif was_apart and self._canvas.tool is self._canvas.pan_tool:
            self._canvas.set_tool(self._tool_before)
        self._redraw()
        self.changed.emit()

    def _update_legend(self) -> None:
        self.legend.setVisible(self.view == View.STRENGTH)
        self.legend.show_material(self._document.shown.design.material)

    def _set_spread(self, percent: int) -> None:
        self._spread = percent / 100
        self._redraw()

    def _redraw(self) -> None:
        self.backdrop.show_view(self.view, self._spread)

    def _on_action(self, view: View, _: bool) -> None:
        self._canvas.uncover_requested.emit()
        self.choose(view)
        if view == View.PICTURE and not self._document.design.picture:
            self._workspace.open_section("picture")
            self._notifier.say("There is no picture yet: pick one from the gallery, or drop your own on the window.")

    def _on_tool(self) -> None:
        if self.view == View.EXPLODED and self._canvas.tool is not self._canvas.pan_tool:
            self.choose(self._assembled)

    def _on_opened(self) -> None:
        if self._document.design.picture:
            self.choose(View.PICTURE)
        elif self.view == View.PICTURE:
            self.choose(View.LINES)
