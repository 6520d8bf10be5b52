"""The speed, power and passes of each operation, for the design's material."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from jigsawstudio.cam.beams import find_beams
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.layouts import Layouts
from jigsawstudio.gui.forms.entry import ValueField
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.widgets.controls import heading, hint, label, row, stack, wrapped_tip
from jigsawstudio.gui.widgets.wording import plain_number
from jigsawstudio.model.machine import BEAM_OVERRIDES, change_machine
from jigsawstudio.model.own_machine import BEAM_FIELDS, BeamUse
from jigsawstudio.model.settings import Value
from jigsawstudio.storage.machines import choose_machine, save_machine

_ROW_TITLES: dict[BeamUse, str] = {"cut": "Cut", "score": "Engrave"}


class BeamForm(QWidget):
    """A whole row is kept with the user's machine. Half of one, or any if there is no machine, stays in the design.

    `entries` go by the names in `BEAM_OVERRIDES`.
    """

    def __init__(self, document: Document, layouts: Layouts, notifier: Notifier, forms: Forms) -> None:
        super().__init__()
        self._document, self._layouts = document, layouts
        table = QWidget()
        grid = QGridLayout(table)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(5)
        columns = {name: column for column, name in enumerate(BEAM_FIELDS, 1)}
        lines = {use: line for line, use in enumerate(_ROW_TITLES, 1)}
        for name, field in BEAM_FIELDS.items():
            title = label(f"{field.title} {field.unit}".strip(), "hint")
            grid.addWidget(title, 0, columns[name], Qt.AlignmentFlag.AlignRight)
            grid.setColumnStretch(columns[name], 1)
        self._rows: dict[BeamUse, list[QWidget]] = {use: [label(title)] for use, title in _ROW_TITLES.items()}
        for use, line in lines.items():
            grid.addWidget(self._rows[use][0], line, 0)
        self.entries: dict[str, ValueField] = {}
        for name, (use, field_name) in BEAM_OVERRIDES.items():
            field = BEAM_FIELDS[field_name]
            entry = self.entries[name] = forms.make_entry(field.read)
            entry.setAlignment(Qt.AlignmentFlag.AlignRight)
            entry.setAccessibleName(f"{_ROW_TITLES[use]} {field_name}")
            entry.setToolTip(wrapped_tip(field.help))
            entry.entered.connect(partial(notifier.attempt, self._change, name))
            grid.addWidget(entry, lines[use], columns[field_name])
            self._rows[use].append(entry)
        self.where = hint()
        self.grid_button = QPushButton("Test grid…")
        self.grid_button.setToolTip(wrapped_tip("Finds the speed and power on scrap."))
        self.grid_button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.grid_button.setAutoDefault(False)
        footer = row(self.where, self.grid_button)
        stack(self, heading("Speed and power"), table, footer)

    def show_scoring(self, is_scored: bool) -> None:
        for widget in self._rows["score"]:
            widget.setVisible(is_scored)

    def refresh(self) -> None:
        """Raises `InputError` if the user's file of machines is damaged."""
        design = self._document.design
        beams, own = find_beams(design.machine, design.material), choose_machine(design.machine)
        for name, (use, field_name) in BEAM_OVERRIDES.items():
            value = getattr(beams[use], field_name)
            self.entries[name].show_text(plain_number(value, 3) if value else "")
        is_kept = own.name and design.machine == design.machine.without_overrides()
        where = f"on {own.name}" if is_kept else "in this design only"
        self.where.setText(f"For {design.material.title}, {where}.")

    def _change(self, name: str, value: Value) -> None:
        design, use = self._document.design, BEAM_OVERRIDES[name][0]
        machine = change_machine(design.machine, **{name: value})
        own, beam = choose_machine(machine), find_beams(machine, design.material)[use]
        is_kept = bool(own.name) and beam.is_complete
        if is_kept:
            save_machine(own.with_beam(design.material, use, beam))
            machine = replace(machine, **{name: None for name, (of, _) in BEAM_OVERRIDES.items() if of == use})
        self._document.change_design("Change speed and power", design.but(machine=machine))
        if is_kept:
            self._layouts.machines_changed.emit()
