"""Choosing among the five views."""

from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QSlider

from jigsawstudio.gui.canvas.tool import Tool
from jigsawstudio.gui.canvas.view import Layer
from jigsawstudio.gui.features.picture.backdrop import Backdrop
from jigsawstudio.gui.features.picture.painting import View
from jigsawstudio.gui.shell.actions import Action
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.widgets.controls import action_button, label, row

_ROWS = {
    View.LINES: ("Cut &lines", "Show only the lines that the machine cuts"),
    View.PIECES: ("&Coloured pieces", "Show each piece in a colour of its own"),
    View.PICTURE: ("On the &picture", "Show the cut on the picture"),
    View.MATERIAL: ("On the &material", "Show the cut in the bare material"),
    View.EXPLODED: ("&Exploded", "Show the pieces apart"),
}


class Views(QObject):
    changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._canvas = window, window.canvas
        self.view = self._assembled = View.LINES
        self.backdrop = Backdrop(window)
        self._canvas.holds.append(lambda: self.view == View.EXPLODED)
        self._tool_before: Tool | None = None
        self._actions = QActionGroup(self)
        for key, (view, (text, tip)) in enumerate(_ROWS.items(), 1):
            name, handler = f"view-{view}", partial(self._on_action, view)
            self._actions.addAction(
                window.add_action(Action(name, "View", text, handler, str(key), name, tip, "views", checkable=True))
            )
        window.action(f"view-{self.view}").setChecked(True)
        buttons = row(*map(action_button, self._actions.actions()))
        buttons.setContentsMargins(0, 0, 14, 0)
        window.add_view_control(buttons)

        self.spread = QSlider(Qt.Orientation.Horizontal)
        self.spread.setRange(0, 150)
        self.spread.setValue(45)
        self.spread.setFixedWidth(240)
        self.spread.setAccessibleName("Spread")
        self.spread.setToolTip("How far apart the pieces are shown. The cut does not change.")
        self.spread.valueChanged.connect(self._redraw)
        self._bar = row(None, label("Together"), self.spread, label("Apart"), None)
        window.add_bar(self._bar)
        self._bar.hide()
        self._canvas.tool_changed.connect(self._on_tool)
        window.document.replaced.connect(self._on_opened)
        self._on_opened()

    def choose(self, view: View) -> None:
        if view == self.view:
            return
        apart, was_apart = view == View.EXPLODED, self.view == View.EXPLODED
        self.view, self._assembled = view, self._assembled if apart else view
        self._window.action(f"view-{view}").setChecked(True)
        self._canvas.hide_layers(self, *(layer for layer in Layer if apart and layer != Layer.ART))
        self._bar.setVisible(apart)
        # Exploded pieces are not where the tools would look for them.
        if apart:
            self._tool_before = self._canvas.tool
            self._window.action("tool-pan").trigger()
        elif was_apart and self._canvas.tool.name == Tool.name:
            self._canvas.set_tool(self._tool_before)
        self._redraw()
        self.changed.emit()

    def _redraw(self) -> None:
        self.backdrop.show_view(self.view, self.spread.value() / 100)

    def _on_action(self, view: View, _: bool) -> None:
        self.choose(view)
        if view == View.PICTURE and not self._window.document.design.picture:
            self._window.open_section("Picture")
            self._window.say("There is no picture yet: pick one from the gallery, or drop your own on the window.")

    def _on_tool(self) -> None:
        if self.view == View.EXPLODED and self._canvas.tool.name != Tool.name:
            self.choose(self._assembled)

    def _on_opened(self) -> None:
        if self._window.document.design.picture:
            self.choose(View.PICTURE)
        elif self.view == View.PICTURE:
            self.choose(View.LINES)
