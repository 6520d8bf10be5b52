"""Questions that must be answered before the work goes on."""

from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


class Answer(Enum):
    ACCEPT = auto()
    DISCARD = auto()
    CANCEL = auto()


class Dialogs(QObject):
    """`window` is the parent for a feature's own dialogs. File dialogs start in the folder last used."""

    def __init__(self, window: QWidget, store: QSettings) -> None:
        super().__init__(window)
        self.window, self._store = window, store

    def confirm(self, question: str, detail: str, accept: str) -> bool:
        """Whether the user chose the button that reads `accept`, and not Cancel."""
        return self.ask(question, detail, accept) is Answer.ACCEPT

    def ask(self, question: str, detail: str, accept: str, discard: str = "") -> Answer:
        """`accept` and `discard` are the texts of the buttons beside Cancel. The first is the default."""
        cancel = QMessageBox.StandardButton.Cancel
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Jigsaw Studio", question, cancel, self.window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText(detail)
        box.setDefaultButton(box.addButton(accept, QMessageBox.ButtonRole.AcceptRole))
        if discard:
            box.addButton(discard, QMessageBox.ButtonRole.DestructiveRole)
        box.exec()
        role = box.buttonRole(box.clickedButton())
        box.deleteLater()
        if role == QMessageBox.ButtonRole.AcceptRole:
            return Answer.ACCEPT
        return Answer.DISCARD if role == QMessageBox.ButtonRole.DestructiveRole else Answer.CANCEL

    def ask_open_path(self, title: str, suffixes: Sequence[str]) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self.window, title, str(self._folder), _name_filter(suffixes))
        return self._remember_folder(name)

    def ask_save_path(self, title: str, name: str, suffixes: Sequence[str]) -> Path | None:
        """A path that ends in one of the suffixes, and that the user has agreed to replace if it exists."""
        typed, _ = QFileDialog.getSaveFileName(self.window, title, str(self._folder / name), _name_filter(suffixes))
        path = self._remember_folder(typed)
        if path is None or path.suffix.lower() in suffixes:
            return path
        path = path.with_name(path.name + suffixes[0])
        if path.exists() and not self.confirm(f"Replace {path.name}?", "It exists already.", "Replace"):
            return None
        return path

    @property
    def _folder(self) -> Path:
        return Path(str(self._store.value("folder", str(Path.home()))))

    def _remember_folder(self, name: str) -> Path | None:
        if not name:
            return None
        self._store.setValue("folder", str(Path(name).parent))
        return Path(name)


def _name_filter(suffixes: Sequence[str]) -> str:
    patterns = " ".join(f"*{spelling}" for suffix in suffixes for spelling in (suffix, suffix.upper()))
    return f"{', '.join(suffix[1:].upper() for suffix in suffixes)} ({patterns})"
