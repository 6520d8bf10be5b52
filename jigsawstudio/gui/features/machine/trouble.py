"""A dialog's own line for what went wrong, since it covers the window's."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel

from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.gui.widgets.wording import sentence


class TroubleLabel(QLabel):
    """With a `notifier`, it shows each complaint that is made while its dialog is the one in front."""

    def __init__(self, notifier: Notifier | None = None) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.hide()
        if notifier:
            notifier.complained.connect(self._take_complaint)

    def show_error(self, error: Exception) -> None:
        self.setText(f"{sentence(str(error))}.")
        self.setStyleSheet(f"color: {colors().fault.name()}")
        self.show()

    def _take_complaint(self, error: Exception) -> None:
        above: list[QDialog] = list(self.window().findChildren(QDialog))
        if not any(dialog.isVisible() for dialog in above):
            self.show_error(error)
