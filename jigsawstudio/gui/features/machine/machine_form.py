"""The export options, in groups, showing only those that apply."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.layouts import Layouts
from jigsawstudio.gui.features.machine.beam_form import BeamForm
from jigsawstudio.gui.features.machine.bed_box import BedBox
from jigsawstudio.gui.features.machine.machine_choice import MachineChoice
from jigsawstudio.gui.features.machine.own_machine_dialog import OwnMachineDialog
from jigsawstudio.gui.forms.form import Forms, step_name
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.widgets.controls import heading, labelled, wrapped_tip
from jigsawstudio.model.machine import Machine, change_machine
from jigsawstudio.model.profiles import PROFILES
from jigsawstudio.model.settings import Value, describe
from jigsawstudio.writers.exporting import needs_plates_only
from jigsawstudio.writers.registry import Takes, Writer, is_heeded

_MAIN = ("profile", "layout")
_SPACED = ("tool", "clearance", "inset", "spacing", "compensate", "rotate")
_GROUPS = {
    "Spaced pieces": _SPACED,
    "On the sheet": ("bridges", "numbers", "numbers_side", "details", "text_side"),
    "Print and cut": ("marks", "mirror", "jig"),
    "File details": ("stroke", "dxf", "repeat_point", "whimsy_page"),
}


class MachineForm(QWidget):
    def __init__(
        self, document: Document, layouts: Layouts, notifier: Notifier, dialogs: Dialogs, units: Units, forms: Forms
    ) -> None:
        super().__init__()
        self._document, self._notifier = document, notifier
        self._writers: list[Writer] = []
        self._fields = {field.name: field for field in describe(Machine)}
        self.choice = MachineChoice(
            document, layouts, notifier, lambda parent: OwnMachineDialog(parent, notifier, dialogs, units, forms)
        )
        self._main = forms.make_form(Machine, only=_MAIN)
        self._main.edited.connect(self._choose)
        for index, name in enumerate(self._main.fields["profile"].choices):
            self._main.controls["profile"].setItemText(index, PROFILES[name].title)
        for index, text in enumerate(("Shared seams", "Spaced pieces")):
            self._main.controls["layout"].setItemText(index, text)
        self.bed = BedBox(notifier, units)
        self.bed.setToolTip(wrapped_tip(self._fields["bed"].help))
        self.bed.chosen.connect(lambda bed: self._choose("bed", bed, None))
        self._bed_row = labelled("Bed", self.bed)
        self.beams = BeamForm(document, layouts, notifier, forms)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 8, 0)
        layout.setSpacing(5)
        for part in (self.choice, self._bed_row, self._main, self.beams):
            layout.addWidget(part)
        self.controls = dict(self._main.controls)
        self._groups = [(heading(title), forms.make_form(Machine, only=names)) for title, names in _GROUPS.items()]
        for title, form in self._groups:
            form.edited.connect(self._choose)
            layout.addWidget(title)
            layout.addWidget(form)
            self.controls |= form.controls
        layout.addStretch(1)
        document.design_changed.connect(self._refresh)
        layouts.machines_changed.connect(self._refresh)

    def show_options_of(self, writers: list[Writer]) -> None:
        """Show what bears on these formats, and hide the rest."""
        self._writers = writers
        self._refresh()

    def _choose(self, name: str, value: Value, gesture: object) -> None:
        design = self._document.design
        machine = change_machine(design.machine, **{name: value})
        self._document.change_design(step_name(self._fields[name]), design.but(machine=machine), gesture)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        machine = self._document.design.machine
        self._notifier.attempt(self._show_own_machine)
        self.choice.setVisible(self._applies("name"))
        self._bed_row.setVisible(self._applies("bed"))
        self.bed.show_bed(machine.bed, "The machine's" if self.choice.machine.name else "Any size")
        self.beams.setVisible(any(writer.takes is Takes.LASER_SHEET for writer in self._writers))
        for form in (self._main, *(form for _, form in self._groups)):
            form.show_values(machine)
            for name in form.fields:
                form.set_row_visible(name, self._applies(name))
            form.setVisible(any(map(self._applies, form.fields)))
        for title, form in self._groups:
            title.setVisible(not form.isHidden())

    def _show_own_machine(self) -> None:
        self.choice.show_kind("printer" if needs_plates_only(self._writers) else "laser")
        self.beams.refresh()

    def _applies(self, name: str) -> bool:
        """A printer's pieces are always spaced."""
        machine, writers = self._document.design.machine, self._writers
        if name in _SPACED and machine.layout != "spaced":
            writers = [writer for writer in writers if writer.takes is Takes.PLATE]
        if name == "tool" and not machine.tool:
            writers = [writer for writer in writers if writer.takes is not Takes.LASER_SHEET]
        return is_heeded(name, writers) and not (name == "compensate" and machine.tool)
