"""The export options, in groups, showing only those that apply."""

import msgspec
from PySide6.QtWidgets import QComboBox, QSizePolicy, QVBoxLayout, QWidget

from jigsawstudio.cam.beds import bed_of, beds
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.forms.form import Forms, step_name
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.widgets.controls import heading, labelled, wrapped_tip
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.profiles import PROFILES
from jigsawstudio.model.settings import Value, describe
from jigsawstudio.model.units import INCH, parse_size

_GROUPS = {
    "Spaced pieces": ("tool", "clearance", "spacing", "compensate", "rotate"),
    "On the sheet": ("bridges", "numbers", "details"),
    "Print and cut": ("marks", "mirror", "jig"),
    "File details": ("stroke", "dxf", "repeat_point"),
}
_ANY_BED = "Any size"
_USUAL_BIT = INCH / 8


class MachineForm(QWidget):
    def __init__(self, document: Document, notifier: Notifier, units: Units, forms: Forms) -> None:
        super().__init__()
        self._document, self._notifier, self._units = document, notifier, units
        self._main = forms.make_form(Machine, only=("profile", "layout"))
        self._main.edited.connect(self._choose)
        for index, name in enumerate(self._main.fields["profile"].choices):
            self._main.controls["profile"].setItemText(index, PROFILES[name].title)
        for index, text in enumerate(("Shared seams", "Spaced pieces")):
            self._main.controls["layout"].setItemText(index, text)

        self.bed = QComboBox()
        self.bed.setEditable(True)
        self.bed.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.bed.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.bed.addItems([_ANY_BED, *beds()])
        self.bed.setToolTip(wrapped_tip(next(field.help for field in describe(Machine) if field.name == "bed")))
        self.bed.activated.connect(self._read_bed)
        typing = self.bed.lineEdit()
        assert typing
        typing.editingFinished.connect(self._read_bed)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 8, 0)
        layout.setSpacing(5)
        layout.addWidget(self._main)
        layout.addWidget(labelled("Bed", self.bed))
        self.controls = dict(self._main.controls)
        self._groups = [(heading(title), forms.make_design_form("machine", names)) for title, names in _GROUPS.items()]
        for title, form in self._groups:
            layout.addWidget(title)
            layout.addWidget(form)
            self.controls |= form.controls
        layout.addStretch(1)
        self._document.design_changed.connect(self._refresh)
        self._refresh()

    def _choose(self, name: str, value: Value) -> None:
        """A router needs spaced pieces and a bit; shared seams have no use for a bit or a clearance."""
        machine = self._document.design.machine
        changes: dict[str, Value] = {name: value}
        if value == "router":
            changes |= {"layout": "spaced", "tool": machine.tool or _USUAL_BIT}
        elif value == "cut":
            changes |= {"tool": 0.0, "clearance": 0.0}
        elif name == "profile" and machine.profile == "router":
            changes |= {"tool": 0.0}
        self._change(step_name(self._main.fields[name]), msgspec.structs.replace(machine, **changes))

    def _read_bed(self) -> None:
        self._notifier.attempt(self._set_bed, self.bed.currentText().strip())
        self._refresh()

    def _set_bed(self, text: str) -> None:
        old, units = self._document.design.machine, self._units
        if text == _ANY_BED:
            text = ""
        new = msgspec.structs.replace(old, bed=text)
        if (
            units.unit == "in"
            and text[:1].isdigit()
            and text not in beds()
            and parse_size(text) != parse_size(text, "in")
        ):
            new = msgspec.structs.replace(old, bed=f"{text} in")
        bed_of(new)
        self._change("Change bed", new)

    def _change(self, name: str, machine: Machine) -> None:
        self._document.change_design(name, self._document.design.but(machine=machine))

    def _refresh(self) -> None:
        machine = self._document.design.machine
        self._main.show_values(machine)
        self.bed.setCurrentIndex(self.bed.findText(machine.bed or _ANY_BED))
        self.bed.setEditText(machine.bed or _ANY_BED)
        for widget in self._groups[0]:
            widget.setVisible(machine.layout == "spaced")
        self._groups[0][1].set_row_visible("compensate", not machine.tool)
