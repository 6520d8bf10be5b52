"""Choosing a template, and the photo and words to put in it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QButtonGroup,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QPlainTextEdit,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
)

from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.widgets.controls import hint, label, push_button, row, tile, tile_grid
from jigsawstudio.model.order import Order
from jigsawstudio.orders.presets import PRESETS, title_of
from jigsawstudio.orders.templates import list_templates
from jigsawstudio.pictures.loading import SUFFIXES
from jigsawstudio.storage.files import resource

_THUMBNAIL = QSize(168, 112)
_COLUMNS = 3
_TEXT_HEIGHT = 56


class TemplateDialog(QDialog):
    """Once accepted, `name` is the template and `order` what the user put in it."""

    def __init__(self, dialogs: Dialogs) -> None:
        super().__init__(dialogs.window)
        self._dialogs, self._summaries = dialogs, list_templates()
        self._picture: Path | None = None
        self.name = ""
        self.setWindowTitle("New from template")
        self.resize(620, 540)

        self.tiles = {name: self._make_tile(name) for name in self._summaries}
        exclusive = QButtonGroup(self)
        for button in self.tiles.values():
            exclusive.addButton(button)
        gallery = QScrollArea()
        gallery.setWidgetResizable(True)
        gallery.setFrameShape(QFrame.Shape.NoFrame)
        gallery.setWidget(tile_grid(self.tiles.values(), _COLUMNS))

        self._summary, self._picture_name = hint(), label()
        self.choose_picture = push_button("Choose a &photo…", "The picture on the puzzle", self._ask_for_picture)
        self.text = QPlainTextEdit()
        self.text.setTabChangesFocus(True)
        self.text.setFixedHeight(_TEXT_HEIGHT)
        form = QFormLayout()
        form.addRow("Photo", row(self.choose_picture, self._picture_name, None))
        form.addRow("&Text", self.text)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.create_button = buttons.addButton("Create", QDialogButtonBox.ButtonRole.AcceptRole)
        self.create_button.setProperty("primary", True)
        self.create_button.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 16, 18, 14)
        layout.setSpacing(10)
        layout.addWidget(gallery, 1)
        layout.addWidget(self._summary)
        layout.addLayout(form)
        layout.addWidget(buttons)
        next(iter(self.tiles.values())).click()

    @property
    def order(self) -> Order:
        return Order(self.name, self._picture, self.text.toPlainText().strip() or None)

    def _make_tile(self, name: str) -> QToolButton:
        picture = QIcon(str(resource(f"templates/{name}.jpg" if name in PRESETS else "icons/jigsawstudio.svg")))
        return tile(title_of(name).replace("&", "&&"), picture, _THUMBNAIL, "", partial(self._choose, name))

    def _choose(self, name: str) -> None:
        self.name = name
        self._summary.setText(self._summaries[name])
        self.text.setPlaceholderText(PRESETS[name].asks_for if name in PRESETS else "In place of the template's own")

    def _ask_for_picture(self) -> None:
        if path := self._dialogs.ask_open_path("Choose a photo", SUFFIXES):
            self._picture = path
            self._picture_name.setText(path.name)
