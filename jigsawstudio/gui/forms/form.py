"""A row of controls for each described field of a settings struct."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy, QSlider, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.forms.entry import ValueField
from jigsawstudio.gui.forms.number import Edited, NumberControl
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.widgets.controls import labelled, stack, wrapped_tip
from jigsawstudio.gui.widgets.fold import Fold
from jigsawstudio.model.settings import Field, Value, describe


class SettingsForm(QWidget):
    """Emits `edited(name, value, gesture)`; the gesture is the same through one move of a slider.

    Settings that are declared `advanced` are folded away at the end.
    """

    edited = Signal(str, object, object)

    def __init__(self, notifier: Notifier, units: Units, struct: type, only: Sequence[str] | None = None) -> None:
        super().__init__()
        described = {field.name: field for field in describe(struct)}
        self.fields = described if only is None else {name: described[name] for name in only}
        self.controls: dict[str, Any] = {}
        self._rows: dict[str, QWidget] = {}
        self._hidden: set[str] = set()
        layout = stack(self, spacing=5)
        self.advanced = Fold("Advanced")
        for name, field in self.fields.items():
            control = self.controls[name] = _make_control(notifier, units, field, partial(self.edited.emit, name))
            line = self._rows[name] = control if field.kind == "switch" else labelled(field.title, control)
            line.setToolTip(wrapped_tip(field.help))
            (self.advanced.rows if field.advanced else layout).addWidget(line)
        layout.addWidget(self.advanced)
        self._show_fold()
        turned_by_wheel: list[QWidget] = [*self.findChildren(QSlider), *self.findChildren(QComboBox)]
        for widget in turned_by_wheel:
            widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            widget.installEventFilter(self)

    def show_values(self, settings: object) -> None:
        for name, field in self.fields.items():
            control, value = self.controls[name], getattr(settings, name)
            if field.kind == "switch":
                control.setChecked(value)
            elif field.kind == "choice":
                control.setCurrentIndex(control.findData(value))
            elif field.kind == "text":
                control.show_text(value)
            else:
                control.show_value(value)

    def set_row_visible(self, name: str, visible: bool) -> None:
        self._rows[name].setVisible(visible)
        self._hidden = self._hidden - {name} if visible else self._hidden | {name}
        self._show_fold()

    def _show_fold(self) -> None:
        self.advanced.setVisible(any(field.advanced for name, field in self.fields.items() if name not in self._hidden))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The wheel changes no setting that happens to pass under the pointer, and a question ends a slider's drag."""
        if event.type() == QEvent.Type.WindowBlocked and isinstance(watched, QSlider):
            watched.setSliderDown(False)
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False


class DesignForm(SettingsForm):
    """The form for one part of the Design, such as `material`, kept in step with the document."""

    def __init__(
        self, document: Document, notifier: Notifier, units: Units, part: str, only: Sequence[str] | None = None
    ) -> None:
        super().__init__(notifier, units, type(getattr(document.design, part)), only)
        self._document, self._part = document, part
        self.edited.connect(self._change)
        self._document.design_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.show_values(getattr(self._document.design, self._part))

    def _change(self, name: str, value: Value, gesture: object) -> None:
        design = self._document.design
        part = msgspec.structs.replace(getattr(design, self._part), **{name: value})
        self._document.change_design(step_name(self.fields[name]), design.but(**{self._part: part}), gesture)


class Forms(QObject):
    """Makes controls that read and show lengths in the user's unit, and that explain what they refuse."""

    def __init__(self, document: Document, notifier: Notifier, units: Units) -> None:
        super().__init__(document)
        self._document, self._notifier, self._units = document, notifier, units

    def make_entry(self, read: Callable[[str], object]) -> ValueField:
        return ValueField(self._notifier, read)

    def make_form(self, struct: type, only: Sequence[str] | None = None) -> SettingsForm:
        return SettingsForm(self._notifier, self._units, struct, only)

    def make_design_form(self, part: str, only: Sequence[str] | None = None) -> DesignForm:
        return DesignForm(self._document, self._notifier, self._units, part, only)


def step_name(field: Field) -> str:
    return f"Change {field.title.lower()}"


def _make_control(notifier: Notifier, units: Units, field: Field, edited: Edited) -> QWidget:
    if field.kind == "switch":
        box = QCheckBox(field.title)
        box.clicked.connect(lambda: edited(box.isChecked(), None))
        return box
    if field.kind == "choice":
        combo = QComboBox()
        combo.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for choice in field.choices:
            combo.addItem(choice[:1].upper() + choice[1:].replace("_", " "), choice)
        combo.activated.connect(lambda index: edited(field.choices[index], None))
        return combo
    if field.kind == "text":
        entry = ValueField(notifier, field.read)
        entry.entered.connect(lambda value: edited(value, None))
        return entry
    return NumberControl(notifier, units, field, edited)
