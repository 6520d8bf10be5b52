"""What the window remembers between runs."""

from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QGuiApplication

from jigsawstudio.gui.widgets.theme import DARK, LIGHT, apply_theme
from jigsawstudio.gui.widgets.wording import plain_number
from jigsawstudio.model.units import INCH
from jigsawstudio.storage.files import user_folder

_RECENT_FILES = 10


class Preferences(QObject):
    unit_changed = Signal()
    theme_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.store = QSettings(str(user_folder() / "window.ini"), QSettings.Format.IniFormat, self)
        self.unit = "in" if self.store.value("unit") == "in" else "mm"
        self.theme = str(self.store.value("theme", "system"))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._apply_theme()

    def set_unit(self, unit: str) -> None:
        self.unit = unit
        self.store.setValue("unit", unit)
        self.unit_changed.emit()

    def set_theme(self, theme: str) -> None:
        """`light`, `dark` or `system`."""
        self.theme = theme
        self.store.setValue("theme", theme)
        self._apply_theme()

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

    @property
    def recent_files(self) -> list[Path]:
        return [Path(line) for line in str(self.store.value("recent", "")).split("\n") if line]

    def remember_file(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.resolve(), *self.recent_files]))[:_RECENT_FILES]
        self.store.setValue("recent", "\n".join(map(str, paths)))

    def _apply_theme(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        apply_theme(DARK if self.theme == "dark" or (self.theme == "system" and system_is_dark) else LIGHT)
        self.theme_changed.emit()
