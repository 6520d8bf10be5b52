"""A row of controls for each described field of a settings struct."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy, QSlider, QWidget

from jigsawstudio.gui.widgets.controls import Entry, labelled, row, stack, wrapped_tip
from jigsawstudio.gui.widgets.wording import plain_number
from jigsawstudio.model.settings import AUTO, Field, Value, describe
from jigsawstudio.model.units import parse_length

if TYPE_CHECKING:
    from jigsawstudio.gui.shell.window import MainWindow

Edited = Callable[[Value, object], None]
_NOTCHES = 200


class NumberControl(QWidget):
    """A slider beside a typed value. On a wide range the slider is finer at its low end."""

    def __init__(self, window: "MainWindow", field: Field, edited: Edited) -> None:
        super().__init__()
        self._preferences, self._field, self._edited = window.preferences, field, edited
        self._low, self._high = field.low or 0, field.high or 1
        self._span = self._high - self._low
        self._power = 3 if self._span > 20 * max(abs(field.default), 1) and field.unit not in ("°", "%") else 1
        self._notches = int(min(self._span, _NOTCHES)) if field.kind == "whole" and self._power == 1 else _NOTCHES
        self._value = field.default
        self._gesture = object()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, self._notches)
        self.slider.setSingleStep(max(1, self._notches // 100))
        self.slider.setPageStep(max(1, self._notches // 10))
        self.slider.setAccessibleName(field.title)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderPressed.connect(self._begin_gesture)
        self.slider.sliderReleased.connect(self._begin_gesture)
        self.slider.sliderReleased.connect(lambda: self.show_value(self._value))
        self.entry = Entry(window, self._read)
        self.entry.setFixedWidth(68)
        self.entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.entry.setAccessibleName(field.title)
        self.entry.entered.connect(lambda value: edited(value, None))
        stack(self, row(self.slider, self.entry))
        if field.high is None:
            self.slider.hide()
        self._preferences.unit_changed.connect(self._show_text)

    def show_value(self, value: Any) -> None:
        self._value = value
        self._show_text()
        if not self.slider.isSliderDown() and self._value_at(self.slider.value()) != value:
            share = min(max((value - self._low) / self._span, 0), 1) ** (1 / self._power)
            self.slider.blockSignals(True)
            self.slider.setValue(round(share * self._notches))
            self.slider.blockSignals(False)

    def _show_text(self) -> None:
        unit = self._field.unit
        if self._field.auto and not self._value:
            self.entry.show_text(AUTO.title())
        elif unit == "mm":
            self.entry.show_text(self._preferences.length(self._value, 3 if self._value < 1 else 2))
        else:
            self.entry.show_text(f"{plain_number(self._value, 4)}{' ' * (len(unit) > 1)}{unit}")

    def _read(self, text: str) -> Value:
        is_length = self._field.unit == "mm" and text.strip().lower() != AUTO
        return self._field.read(parse_length(text, self._preferences.unit) if is_length else text)

    def _value_at(self, notch: int) -> float:
        here, beside = (self._low + self._span * (n / self._notches) ** self._power for n in (notch, notch + 1))
        if self._field.kind == "whole":
            return round(here)
        return float(min(max(round(here, min(3, -math.floor(math.log10(beside - here)))), self._low), self._high))

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def _slide(self, notch: int) -> None:
        self._value = self._value_at(notch)
        self._show_text()
        self._edited(self._value, self._gesture)


class SettingsForm(QWidget):
    """Emits `edited(name, value, gesture)`; the gesture is the same through one move of a slider."""

    edited = Signal(str, object, object)

    def __init__(self, window: "MainWindow", struct: type, only: Sequence[str] | None = None) -> None:
        super().__init__()
        described = {field.name: field for field in describe(struct)}
        self.fields = described if only is None else {name: described[name] for name in only}
        self.controls: dict[str, Any] = {}
        self._rows: dict[str, QWidget] = {}
        layout = stack(self, spacing=5)
        for name, field in self.fields.items():
            control = self.controls[name] = _control(window, field, partial(self.edited.emit, name))
            line = self._rows[name] = control if field.kind == "switch" else labelled(field.title, control)
            line.setToolTip(wrapped_tip(field.help))
            layout.addWidget(line)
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

    def __init__(self, window: "MainWindow", part: str, only: Sequence[str] | None = None) -> None:
        super().__init__(window, type(getattr(window.document.design, part)), only)
        self._document, self._part = window.document, part
        self.edited.connect(self._change)
        self._document.design_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.show_values(getattr(self._document.design, self._part))

    def _change(self, name: str, value: Value, gesture: object) -> None:
        design = self._document.design
        part = msgspec.structs.replace(getattr(design, self._part), **{name: value})
        self._document.change_design(step_name(self.fields[name]), design.but(**{self._part: part}), gesture)


def step_name(field: Field) -> str:
    return f"Change {field.title.lower()}"


def _control(window: "MainWindow", field: Field, edited: Edited) -> QWidget:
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
        entry = Entry(window, field.read)
        entry.entered.connect(lambda value: edited(value, None))
        return entry
    return NumberControl(window, field, edited)
