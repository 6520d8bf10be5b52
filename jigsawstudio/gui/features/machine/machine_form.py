"""The export options, in groups, showing only those that apply."""

from PySide6.QtWidgets import QComboBox, QSizePolicy, QVBoxLayout, QWidget

from jigsawstudio.cam.beds import bed_of
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.forms.form import Forms, step_name
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.widgets.controls import heading, labelled, wrapped_tip
from jigsawstudio.model.machine import Machine, change_machine
from jigsawstudio.model.profiles import PROFILES
from jigsawstudio.model.settings import Value, describe
from jigsawstudio.model.units import parse_size
from jigsawstudio.storage.beds import beds
from jigsawstudio.writers.registry import Writer, is_heeded

_SPACED, _FILE_DETAILS = "Spaced pieces", "File details"
_GROUPS = {
    _SPACED: ("tool", "clearance", "spacing", "compensate", "rotate"),
    "On the sheet": ("bridges", "numbers", "details"),
    "Print and cut": ("marks", "mirror", "jig"),
    _FILE_DETAILS: ("stroke", "dxf", "repeat_point"),
}
_ANY_BED = "Any size"


class MachineForm(QWidget):
    def __init__(self, document: Document, notifier: Notifier, units: Units, forms: Forms) -> None:
        super().__init__()
        self._document, self._notifier, self._units = document, notifier, units
        self._fields = {field.name: field for field in describe(Machine)}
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
        self.bed.setToolTip(wrapped_tip(self._fields["bed"].help))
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
        self._groups = {
            title: (heading(title), forms.make_form(Machine, only=names)) for title, names in _GROUPS.items()
        }
        for title, form in self._groups.values():
            form.edited.connect(self._choose)
            layout.addWidget(title)
            layout.addWidget(form)
            self.controls |= form.controls
        layout.addStretch(1)
        self._document.design_changed.connect(self._refresh)
        self._refresh()

    def show_options_of(self, writers: list[Writer]) -> None:
        """Hide the file details that none of these formats heeds."""
        title, form = self._groups[_FILE_DETAILS]
        heeded = {name: is_heeded(name, writers) for name in _GROUPS[_FILE_DETAILS]}
        for name, visible in heeded.items():
            form.set_row_visible(name, visible)
        title.setVisible(any(heeded.values()))

    def _choose(self, name: str, value: Value, gesture: object) -> None:
        machine = change_machine(self._document.design.machine, **{name: value})
        self._change(step_name(self._fields[name]), machine, gesture)

    def _read_bed(self) -> None:
        self._notifier.attempt(self._set_bed, self.bed.currentText().strip())
        self._refresh()

    def _set_bed(self, text: str) -> None:
        old, units = self._document.design.machine, self._units
        if text == _ANY_BED:
            text = ""
        is_size = text[:1].isdigit() and text not in beds()
        if is_size and units.unit == "in" and parse_size(text) != parse_size(text, "in"):
            text += " in"
        new = change_machine(old, bed=text)
        bed_of(new)  # refuses what names no bed
        self._change("Change bed", new)

    def _change(self, name: str, machine: Machine, gesture: object = None) -> None:
        self._document.change_design(name, self._document.design.but(machine=machine), gesture)

    def _refresh(self) -> None:
        machine = self._document.design.machine
        self._main.show_values(machine)
        self.bed.setCurrentIndex(self.bed.findText(machine.bed or _ANY_BED))
        self.bed.setEditText(machine.bed or _ANY_BED)
        for _, form in self._groups.values():
            form.show_values(machine)
        title, form = self._groups[_SPACED]
        title.setVisible(machine.layout == "spaced")
        form.setVisible(machine.layout == "spaced")
        form.set_row_visible("compensate", not machine.tool)
