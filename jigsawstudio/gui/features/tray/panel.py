"""A tray's settings, which appear under the outline's once it has a frame."""

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.tray.notches import NotchOverlay
from jigsawstudio.gui.forms.form import Forms, step_name
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.widgets.controls import column, heading, hint, stack, wrapped_tip
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.settings import Value
from jigsawstudio.model.tray import USUAL_NOTCH

_BOARD_FRAME = 18.0
"""mm; the frame that a name puzzle starts with."""
_SHAPES = ("Follows the outline", "Rectangle", "Rounded rectangle")


class TrayPanel(QWidget):
    def __init__(self, document: Document, forms: Forms, workspace: Workspace, notches: NotchOverlay) -> None:
        super().__init__()
        self._document, self._notches = document, notches
        self.letters = forms.make_form(Outline, ("whole_parts",))
        self.letters.edited.connect(self._change_letters)
        self.shape = forms.make_design_form("outline", ("frame_shape",))
        for index, text in enumerate(_SHAPES):
            self.shape.controls["frame_shape"].setItemText(index, text)
        self.base = forms.make_form(Machine, ("base", "base_lines"))
        self.base.edited.connect(self._change_base)
        self.has_notch = QCheckBox("Finger notch")
        self.has_notch.setToolTip(wrapped_tip("A bite out of the frame, to lift the first piece by."))
        self.has_notch.clicked.connect(self._switch_notch)
        self.tray = forms.make_design_form("tray")
        self.remarks = hint()
        self._rows = column(heading("Tray"), self.shape, self.base, self.has_notch, self.tray, self.remarks)
        stack(self, self.letters, self._rows)
        workspace.add_section("outline", "Outline", self)
        for signal in (document.design_changed, document.changed, notches.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _change_letters(self, name: str, value: Value, gesture: object) -> None:
        """Whole letters need a board to lie in."""
        design = self._document.design
        outline, machine = replace(design.outline, whole_parts=bool(value), whimsy_holes=()), design.machine
        if value and not outline.frame:
            outline, machine = replace(outline, frame=_BOARD_FRAME, frame_shape="rounded"), replace(machine, base=True)
        self._document.change_design(step_name(self.letters.fields[name]), design.but(outline=outline, machine=machine))

    def _change_base(self, name: str, value: Value, gesture: object) -> None:
        design = self._document.design
        machine = replace(design.machine, **{name: value})
        machine = replace(machine, base_lines=machine.base and machine.base_lines)
        self._document.change_design(step_name(self.base.fields[name]), design.but(machine=machine))

    def _switch_notch(self, wanted: bool) -> None:
        design = self._document.design
        tray = replace(design.tray, notch=USUAL_NOTCH * wanted)
        self._document.change_design("Change finger notch", design.but(tray=tray))

    def _refresh(self) -> None:
        design, puzzle, designed = self._document.design, self._document.puzzle, self._document.style is not None
        outline, machine, tray = design.outline, design.machine, design.tray
        has_parts = designed and bool(outline.whole_parts or outline.file or outline.shape == "text")
        has_frame = bool(outline.frame or puzzle.cut.is_frame.any())
        self.letters.show_values(outline)
        is_text = outline.shape == "text" and not outline.file
        self.letters.controls["whole_parts"].setText(f"One piece to a {'letter' if is_text else 'shape'}")
        self.letters.setVisible(has_parts)
        self._rows.setVisible(has_frame)
        self.setVisible(has_parts or has_frame)
        self.shape.setVisible(designed)
        self.base.show_values(machine)
        self.base.set_row_visible("base_lines", machine.base)
        self.has_notch.setChecked(bool(tray.notch))
        self.tray.set_row_visible("notch", bool(tray.notch))
        self.remarks.setText(" ".join(f"{note.text}." for note in self._notches.notes))
        self.remarks.setVisible(bool(self._notches.notes))
