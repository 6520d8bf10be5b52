"""The control for a number."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from jigsawstudio.gui.forms.entry import ValueField
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.widgets.controls import row, stack
from jigsawstudio.gui.widgets.wording import plain_number
from jigsawstudio.model.settings import AUTO, Field, Value
from jigsawstudio.model.units import parse_length

Edited = Callable[[Value, object], None]
_NOTCHES = 200


class NumberControl(QWidget):
    """A slider beside a typed value. On a wide range the slider is finer at its low end."""

    def __init__(self, notifier: Notifier, units: Units, field: Field, edited: Edited) -> None:
        super().__init__()
        self._units, self._field, self._edited = units, field, edited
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
        self.entry = ValueField(notifier, self._read)
        self.entry.setFixedWidth(68)
        self.entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.entry.setAccessibleName(field.title)
        self.entry.entered.connect(lambda value: edited(value, None))
        stack(self, row(self.slider, self.entry))
        if field.high is None:
            self.slider.hide()
        self._units.changed.connect(self._show_text)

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
            self.entry.show_text(self._units.length(self._value, 3 if self._value < 1 else 2))
        else:
            self.entry.show_text(f"{plain_number(self._value, 4)}{' ' * (len(unit) > 1)}{unit}")

    def _read(self, text: str) -> Value:
        is_length = self._field.unit == "mm" and text.strip().lower() != AUTO
        return self._field.read(parse_length(text, self._units.unit) if is_length else text)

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
