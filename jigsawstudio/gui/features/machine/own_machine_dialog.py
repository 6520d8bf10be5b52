"""Describe a machine, change it, or remove it."""

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QVBoxLayout, QWidget

from jigsawstudio.gui.features.machine.bed_box import BedBox
from jigsawstudio.gui.features.machine.trouble import TroubleLabel
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.widgets.controls import labelled, row
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.own_machine import LASER_ONLY, MachineKind, OwnMachine
from jigsawstudio.model.settings import Value
from jigsawstudio.storage.machines import find_machine, remove_machine, save_machine

_WIDTH = 400


class OwnMachineDialog(QDialog):
    """Emits `stored(name)` once a machine is saved, and `stored("")` once one is removed."""

    stored = Signal(str)

    def __init__(self, parent: QWidget, notifier: Notifier, dialogs: Dialogs, units: Units, forms: Forms) -> None:
        super().__init__(parent)
        self._dialogs = dialogs
        self._machine = OwnMachine()
        self.name = QLineEdit()
        self.bed = BedBox(notifier, units)
        self.bed.chosen.connect(lambda bed: self._change("bed", bed))
        self.kind = forms.make_form(OwnMachine, only=("kind",))
        self.kind.controls["kind"].setItemText(1, "3D printer")
        self.laser = forms.make_form(OwnMachine, only=LASER_ONLY)
        for name in ("top_power", "acceleration", "travel_speed"):  # these are read off the machine, not tuned
            self.laser.controls[name].slider.hide()
            self.laser.controls[name].entry.setMaximumWidth(_WIDTH)
        for form in (self.kind, self.laser):
            form.edited.connect(self._change)
        self.trouble = TroubleLabel(notifier)
        self.remove, self.cancel, self.save = map(QPushButton, ("Remove", "Cancel", "Save"))
        self.save.setProperty("primary", True)
        self.save.setDefault(True)
        self.remove.clicked.connect(lambda: notifier.attempt(self._remove))
        self.cancel.clicked.connect(self.reject)
        self.save.clicked.connect(lambda: notifier.attempt(self._save))

        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 16, 16, 14)
        layout.setSpacing(5)
        for part in (labelled("Name", self.name), self.kind, labelled("Bed", self.bed), self.laser, self.trouble):
            layout.addWidget(part)
        layout.addStretch(1)
        layout.addSpacing(8)
        layout.addWidget(row(self.remove, None, self.cancel, self.save))
        self.setMinimumWidth(_WIDTH)

    def begin_new(self, kind: MachineKind) -> None:
        self.begin(OwnMachine(kind=kind))

    def begin(self, machine: OwnMachine) -> None:
        self._machine = machine
        self.setWindowTitle("Your machine" if machine.name else "Add a machine")
        self.name.setText(machine.name)
        self.remove.setVisible(bool(machine.name))
        self.trouble.hide()
        self._refresh()
        self.open()
        self.name.setFocus()

    def _change(self, name: str, value: Value, gesture: object = None) -> None:
        self._machine = replace(self._machine, **{name: value})
        self._refresh()

    def _refresh(self) -> None:
        self.bed.show_bed(self._machine.bed, "")
        self.kind.show_values(self._machine)
        self.laser.show_values(self._machine)
        self.laser.setVisible(self._machine.kind == "laser")

    def _save(self) -> None:
        self.bed.commit()
        old_name, namesake = self._machine.name, find_machine(self.name.text())
        if namesake and namesake.name != old_name:
            raise InputError(f"you have a machine called {namesake.name} already")
        saved = save_machine(replace(self._machine, name=self.name.text()))
        if old_name and not namesake:
            remove_machine(old_name)
        self.accept()
        self.stored.emit(saved.name)

    def _remove(self) -> None:
        if self._dialogs.confirm(f"Remove {self._machine.name}?", "Its speeds and powers will be lost.", "Remove"):
            remove_machine(self._machine.name)
            self.accept()
            self.stored.emit("")
