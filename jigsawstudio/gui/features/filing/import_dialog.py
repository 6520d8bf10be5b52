"""Asking what a cut file may not say itself: its size, which colours are cut, and whether its pieces must lock."""

import re
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from jigsawstudio.gui.widgets.controls import hint
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.import_options import AS_DRAWN, ImportOptions, parse_colour
from jigsawstudio.model.units import parse_number, parse_size

_ABOUT = "Leave a field empty to go by the file. Write colours like red or ff0000, with commas between."
_COLOUR = re.compile(r"\w+\([^)]*\)|[^,\s]+")
"""One of a list, in which `rgb(255, 0, 0)` has commas of its own."""


class ImportDialog(QDialog):
    """Once it is accepted, `options` holds what was typed. A size with no unit is in `unit`."""

    def __init__(self, path: Path, unit: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {path.name}")
        self.options, self._unit = AS_DRAWN, unit
        self.true_size = _make_field("As in the file, or such as 300 mm or 12x8in")
        self.scale = _make_field("1")
        self.cut_colours = _make_field("The fewest that make pieces")
        self.engrave_colours = _make_field("All others")
        self.tray = QCheckBox("The pieces lie in a &tray, and need not lock")
        self.message = hint(_ABOUT)

        form = QFormLayout()
        form.addRow("&Size", self.true_size)
        form.addRow("Sc&ale", self.scale)
        form.addRow("&Cut colours", self.cut_colours)
        form.addRow("&Engrave colours", self.engrave_colours)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.import_button = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.import_button.setProperty("primary", True)
        buttons.accepted.connect(self._accept_if_readable)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 16, 18, 14)
        layout.setSpacing(10)
        layout.addLayout(form)
        for widget in (self.tray, self.message, buttons):
            layout.addWidget(widget)
        self.setMinimumWidth(460)

    def _accept_if_readable(self) -> None:
        size, scale = self.true_size.text().strip(), self.scale.text().strip()
        try:
            self.options = ImportOptions(
                parse_size(size, self._unit) if size else None,
                parse_number(scale) if scale else 1.0,
                _parse_colours(self.cut_colours.text()),
                _parse_colours(self.engrave_colours.text()),
                self.tray.isChecked(),
            )
        except InputError as error:
            self.message.setText(f"{error}.")
        else:
            self.accept()


def _make_field(placeholder: str) -> QLineEdit:
    field = QLineEdit()
    field.setPlaceholderText(placeholder)
    return field


def _parse_colours(text: str) -> tuple[str, ...]:
    return tuple(map(parse_colour, _COLOUR.findall(text)))
