"""The row in which one of the user's machines is chosen, added or changed."""

from collections.abc import Callable
from functools import cached_property

from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.layouts import Layouts
from jigsawstudio.gui.features.machine.own_machine_dialog import OwnMachineDialog
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.widgets.controls import labelled, stack, wrapped_tip
from jigsawstudio.model.machine import change_machine
from jigsawstudio.model.own_machine import MachineKind, OwnMachine
from jigsawstudio.storage.machines import NO_MACHINE, choose_machine, own_machines

_CHANGE, _ADD = "Change this machine…", "Add a machine…"


class MachineChoice(QWidget):
    """Lists the machines of one kind. `machine` is the one that the design comes to, or has no name."""

    def __init__(
        self,
        document: Document,
        layouts: Layouts,
        notifier: Notifier,
        make_editor: Callable[[QWidget], OwnMachineDialog],
    ) -> None:
        super().__init__()
        self._document, self._layouts, self._notifier, self._make_editor = document, layouts, notifier, make_editor
        self.machine = OwnMachine()
        self.names = QComboBox()
        self.names.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.names.setPlaceholderText("Choose")
        self.names.setToolTip(wrapped_tip("Your own machine, with its bed, and its speeds and powers."))
        self.names.activated.connect(self._choose)
        stack(self, labelled("Machine", self.names))

    @cached_property
    def editor(self) -> OwnMachineDialog:
        editor = self._make_editor(self.window())
        editor.stored.connect(self._take_stored)
        return editor

    def show_kind(self, kind: MachineKind) -> None:
        """Raises `InputError` if the user's file of machines is damaged."""
        wanted = self._document.design.machine
        self.machine = choose_machine(wanted, kind)
        names = [own.name for own in own_machines() if own.kind == kind]
        self.names.clear()
        self.names.addItem("None", NO_MACHINE)
        for name in names:
            self.names.addItem(name, name)
        self.names.insertSeparator(self.names.count())
        self.names.addItems([_CHANGE, _ADD] if self.machine.name else [_ADD])
        is_none = not names or wanted.name == NO_MACHINE or bool(wanted.tool)
        self.names.setCurrentIndex(self.names.findData(self.machine.name or (NO_MACHINE if is_none else "")))

    def _choose(self, index: int) -> None:
        if name := self.names.itemData(index):
            design = self._document.design
            self._document.change_design(
                "Change machine", design.but(machine=change_machine(design.machine, name=name))
            )
        elif self.names.itemText(index) == _CHANGE:
            self.editor.begin(self.machine)
        else:
            self.editor.begin_new(self.machine.kind)
        self._notifier.attempt(self.show_kind, self.machine.kind)

    def _take_stored(self, name: str) -> None:
        """Speeds and powers that were typed before the first machine was added were meant for it, and so stay."""
        design = self._document.design
        is_another = bool(self.machine.name) and name != self.machine.name
        machine = replace(design.machine.without_overrides() if is_another else design.machine, name=name)
        self._document.change_design("Change machine", design.but(machine=machine))
        self._layouts.machines_changed.emit()
