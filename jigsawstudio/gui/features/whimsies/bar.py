"""Exact values for the chosen whimsy, under the canvas."""

from msgspec.structs import replace
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from jigsawstudio.gui.features.whimsies.grips import Grip, turned_to
from jigsawstudio.gui.features.whimsies.tool import WhimsyTool
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.widgets.controls import Entry, label
from jigsawstudio.gui.widgets.wording import plain_number
from jigsawstudio.model.units import parse_length, parse_number
from jigsawstudio.regions.whimsies.motifs import title_of


class WhimsyBar(QWidget):
    """It stays while the tool is active, so that choosing a whimsy never moves the canvas under the pointer."""

    def __init__(self, window: MainWindow, tool: WhimsyTool) -> None:
        super().__init__()
        self._tool, self._canvas, self._preferences = tool, window.canvas, window.preferences
        self.title = label()
        self.length = Entry(window, lambda text: parse_length(text, window.preferences.unit))
        self.length.setToolTip("The figure's longer side (keys < and >)")
        self.length.entered.connect(self._resize)
        self.angle = Entry(window, lambda text: parse_number(text.strip().removesuffix("°")))
        self.angle.setToolTip("Degrees clockwise (keys [ and ])")
        self.angle.entered.connect(self._turn)
        self.mirror, self.delete = QPushButton("Mirror"), QPushButton("Delete")
        self.mirror.clicked.connect(tool.mirror)
        self.delete.clicked.connect(tool.delete)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 6, 12, 6)
        layout.addWidget(self.title, 1)
        for name, entry in (("Size", self.length), ("Angle", self.angle)):
            entry.setFixedWidth(76)
            entry.setAccessibleName(f"Whimsy {name.lower()}")
            layout.addWidget(label(name, "hint"))
            layout.addWidget(entry)
        layout.addWidget(self.mirror)
        layout.addWidget(self.delete)
        for signal in (tool.chosen_changed, window.canvas.tool_changed, window.preferences.unit_changed):
            signal.connect(self._refresh)
        self.hide()

    def _resize(self, size: float) -> None:
        if whimsy := self._tool.chosen:
            self._tool.change(Grip.SCALE.value, replace(whimsy, size=size))

    def _turn(self, angle: float) -> None:
        if whimsy := self._tool.chosen:
            self._tool.change(Grip.TURN.value, turned_to(whimsy, angle))

    def _refresh(self) -> None:
        whimsy = self._tool.chosen
        self.setVisible(self._canvas.tool is self._tool)
        self.setEnabled(whimsy is not None)
        self.title.setText((title_of(whimsy) if whimsy.file else whimsy.name.title()) if whimsy else "No whimsy chosen")
        self.length.show_text(self._preferences.length(whimsy.size or 0) if whimsy else "")
        self.angle.show_text(f"{plain_number(whimsy.angle, 1)}°" if whimsy else "")
