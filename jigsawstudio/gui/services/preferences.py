"""What the window remembers between runs."""

from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QGuiApplication

from jigsawstudio.gui.widgets.theme import DARK, LIGHT, apply_theme
from jigsawstudio.storage.files import user_folder

_RECENT_FILES = 10


class Preferences(QObject):
    theme_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.store = QSettings(str(user_folder() / "window.ini"), QSettings.Format.IniFormat, self)
        self.theme = str(self.store.value("theme", "system"))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._apply_theme()

    def set_theme(self, theme: str) -> None:
        """`light`, `dark` or `system`."""
        self.theme = theme
        self.store.setValue("theme", theme)
        self._apply_theme()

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
