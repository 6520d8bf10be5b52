"""Lengths as the user wants to read them."""

from PySide6.QtCore import QObject, QSettings, Signal

from jigsawstudio.gui.widgets.wording import plain_number
from jigsawstudio.model.units import INCH


class Units(QObject):
    """Takes lengths in mm. `unit` is "mm" or "in", and is remembered between runs."""

    changed = Signal()

    def __init__(self, parent: QObject, store: QSettings) -> None:
        super().__init__(parent)
        self._store = store
        self.unit = "in" if store.value("unit") == "in" else "mm"

    def set_unit(self, unit: str) -> None:
        self.unit = unit
        self._store.setValue("unit", unit)
        self.changed.emit()

    @property
    def mm_per_unit(self) -> float:
        return INCH if self.unit == "in" else 1.0

    def number(self, mm: float, decimals: int = 2) -> str:
        """A length in the user's unit, which is not named. Inches get one more decimal."""
        return plain_number(mm / self.mm_per_unit, decimals + (self.unit == "in"))

    def length(self, mm: float, decimals: int = 2) -> str:
        return f"{self.number(mm, decimals)} {self.unit}"

    def size(self, width: float, height: float) -> str:
        return f"{self.number(width, 1)} × {self.length(height, 1)}"

    def place(self, x: float, y: float, decimals: int = 1) -> str:
        return f"{self.number(x, decimals)}, {self.length(y, decimals)}"

    def distance(self, mm: float) -> str:
        """A long way, in metres or feet."""
        return f"{mm / (12 * INCH):,.1f} ft" if self.unit == "in" else f"{mm / 1000:,.2f} m"
