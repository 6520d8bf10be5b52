"""Exact values for the chosen whimsy, under the canvas."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QMenu, QPushButton, QSizePolicy, QWidget

from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.features.whimsies.handles import WhimsyHandle, turn_whimsy
from jigsawstudio.gui.features.whimsies.kinds import add_kind_commands
from jigsawstudio.gui.features.whimsies.tool import WhimsyTool
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.widgets.controls import label
from jigsawstudio.gui.widgets.wording import plain_number
from jigsawstudio.model.units import parse_length, parse_number
from jigsawstudio.regions.whimsies.motifs import title_of


class WhimsyBar(QWidget):
    def __init__(self, canvas: Canvas, units: Units, forms: Forms, tool: WhimsyTool) -> None:
        super().__init__()
        self._canvas, self._units = canvas, units
        self._tool = tool
        self.title = label()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.place = [forms.make_entry(lambda text: parse_length(text, units.unit)) for _ in "xy"]
        for axis, (entry, side) in enumerate(zip(self.place, ("left", "top"), strict=True)):
            entry.setToolTip(f"Of the figure's middle, from the puzzle's {side}")
            entry.entered.connect(partial(self._move, axis))
        self.length = forms.make_entry(lambda text: parse_length(text, units.unit))
        self.length.setToolTip("The figure's longer side (keys < and >)")
        self.length.entered.connect(self._resize)
        self.angle = forms.make_entry(lambda text: parse_number(text.strip().removesuffix("°")))
        self.angle.setToolTip("Degrees clockwise (keys [ and ])")
        self.angle.entered.connect(self._turn)
        self.lock = QCheckBox("Lock")
        self.lock.setToolTip("Keeps it where it is when the others are packed again")
        self.lock.clicked.connect(tool.switch_lock)
        self.more = QPushButton("More")
        self.menu = QMenu(self.more)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.more.setMenu(self.menu)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 6, 8, 6)
        layout.setSpacing(4)
        layout.addWidget(self.title, 1)
        for name, entry in (*zip("XY", self.place, strict=True), ("Size", self.length), ("Angle", self.angle)):
            entry.setFixedWidth(52 if entry is self.angle else 76)
            entry.setAccessibleName(f"Whimsy {name.lower()}")
            layout.addWidget(label(name, "hint"))
            layout.addWidget(entry)
        layout.addWidget(self.lock)
        layout.addWidget(self.more)
        for signal in (tool.chosen_changed, canvas.tool_changed, units.changed):
            signal.connect(self._refresh)
        self.hide()

    def _fill_menu(self) -> None:
        self.menu.clear()
        submenus: list[QMenu] = list(self.menu.findChildren(QMenu))
        for submenu in submenus:  # clearing takes them out of the menu, but keeps them alive
            submenu.deleteLater()
        if whimsy := self._tool.chosen:
            self.menu.addAction("Mirror").triggered.connect(self._tool.mirror)
            add_kind_commands(self.menu, whimsy, self._tool.change)
            self.menu.addAction("Delete").triggered.connect(self._tool.delete)

    def _move(self, axis: int, value: float) -> None:
        if (whimsy := self._tool.chosen) and whimsy.centre:
            x, y = whimsy.centre
            self._tool.change(WhimsyHandle.MOVE.value, replace(whimsy, centre=(x, value) if axis else (value, y)))

    def _resize(self, size: float) -> None:
        if whimsy := self._tool.chosen:
            self._tool.change(WhimsyHandle.SCALE.value, replace(whimsy, size=size))

    def _turn(self, angle: float) -> None:
        if whimsy := self._tool.chosen:
            self._tool.change(WhimsyHandle.TURN.value, turn_whimsy(whimsy, angle))

    def _refresh(self) -> None:
        whimsy = self._tool.chosen
        self.setVisible(self._canvas.tool is self._tool)
        self.setEnabled(whimsy is not None)
        self.title.setText(
            (title_of(whimsy) if whimsy.file or whimsy.text else whimsy.name.title()) if whimsy else "No whimsy chosen"
        )
        for axis, entry in enumerate(self.place):
            entry.show_text(self._units.length(whimsy.centre[axis], 1) if whimsy and whimsy.centre else "")
        self.lock.setChecked(bool(whimsy and whimsy.locked))
        self.length.show_text(self._units.length(whimsy.size or 0) if whimsy else "")
        self.angle.show_text(f"{plain_number(whimsy.angle, 1)}°" if whimsy else "")
