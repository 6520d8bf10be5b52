"""Choosing what to play."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QKeySequence, QPixmap, QShortcut
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QProgressBar, QPushButton, QToolButton, QVBoxLayout, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.preferences import Preferences
from jigsawstudio.gui.tasks.queue import TaskQueue
from jigsawstudio.gui.widgets.controls import column, heading, label, large, row
from jigsawstudio.gui.widgets.icons import icon
from jigsawstudio.gui.widgets.images import picture_thumbnail
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.progress import Progress
from jigsawstudio.pictures import gallery
from jigsawstudio.pictures.loading import SUFFIXES, read_picture
from jigsawstudio.play.game import Options
from jigsawstudio.play.levels import LEVELS, quick_design

_THUMBNAIL = QSize(108, 76)
_OPTIONS = {
    "rotation": ("Turned pieces", "Pieces start turned. A right click or R turns one."),
    "ghost": ("Ghost picture", "Shows the finished puzzle faintly on the board."),
    "edges_first": ("Edge pieces first", "Keeps the inner pieces away until the border is closed."),
}


class Lobby(QWidget):
    continue_wanted = Signal()
    design_wanted = Signal()
    quick_wanted = Signal(object)
    studio_wanted = Signal()

    def __init__(self, document: Document, dialogs: Dialogs, preferences: Preferences, loader: TaskQueue) -> None:
        """`loader` must queue its tasks."""
        super().__init__()
        self._document, self._dialogs, self._preferences = document, dialogs, preferences
        self._loader = loader
        self._pictures: dict[int, Asset] = {}
        self._design_picture: Asset | None = None
        self.resume, self.play_design = QPushButton("Continue your last game"), QPushButton()
        back = QPushButton(icon("back"), "Studio")
        self.levels = {level: QPushButton(f"{level.title()}, {a * b} pieces") for level, (a, b) in LEVELS.items()}
        self.switches = {name: self._switch(name) for name in _OPTIONS}
        self.choose = QPushButton(icon("open"), "Your picture…")
        self.thumbnails = QButtonGroup(self)
        self.progress = QProgressBar()
        self.progress.setTextVisible(False)
        for slot in range(len(gallery.names()) + 1):  # the last is for the user's picture
            self.thumbnails.addButton(_thumbnail_button(), slot)
        self._strip = row(*self.thumbnails.buttons(), None)
        self._strip.setMinimumHeight(_THUMBNAIL.height() + 12)

        self.resume.clicked.connect(self.continue_wanted)
        self.play_design.clicked.connect(self.design_wanted)
        self.choose.clicked.connect(self._choose_picture)
        back.clicked.connect(self.studio_wanted)
        QShortcut(QKeySequence("Escape"), self).activated.connect(self.studio_wanted)
        for level, button in self.levels.items():
            button.clicked.connect(lambda _, level=level: self._start_quick(level))
            button.setEnabled(False)
        for button in (self.resume, self.play_design, self.choose, *self.levels.values()):
            button.setMinimumHeight(38)
        self.play_design.setProperty("primary", True)
        self._arrange(back)
        for slot, name in enumerate(gallery.names()):
            self._load(slot, partial(gallery.gallery_asset, name), chosen=slot == 0)

    def _arrange(self, back: QPushButton) -> None:
        policy = self.progress.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(policy)
        self.progress.hide()
        sections = (
            row(large(label("Play"), 30), None, back),
            column(heading("Your design"), row(self.play_design, self.resume)),
            column(heading("Quick start from a picture"), self._strip, row(self.choose, *self.levels.values())),
            column(heading("Options"), row(*self.switches.values())),
            self.progress,
        )
        card = QWidget()
        card.setMinimumWidth(760)
        stack = QVBoxLayout(card)
        stack.setSpacing(26)
        for section in sections:
            stack.addWidget(section)
        QVBoxLayout(self).addWidget(card, alignment=Qt.AlignmentFlag.AlignCenter)

    @property
    def options(self) -> Options:
        return Options(**{name: switch.isChecked() for name, switch in self.switches.items()})

    def offer(self, waiting: bool) -> None:
        """Bring the choices up to date. `waiting` tells whether there is a game to continue."""
        puzzle = self._document.puzzle
        self.play_design.setText(f"Play this design, {puzzle.cut.piece_count:,} pieces")
        self.resume.setVisible(waiting)
        self.setFocusProxy(self.resume if waiting else self.play_design)
        picture = puzzle.design.picture
        if picture and picture.file != self._design_picture:
            self._design_picture = picture.file
            ours = [gallery.gallery_asset(name) for name in gallery.names()]
            self._load([*ours, picture.file].index(picture.file), lambda: picture.file, chosen=True)

    def _switch(self, name: str) -> QCheckBox:
        store, (text, tip) = self._preferences.store, _OPTIONS[name]
        switch = QCheckBox(text)
        switch.setToolTip(tip)
        switch.setChecked(bool(store.value(f"play/{name}", False, bool)))
        switch.toggled.connect(lambda: store.setValue(f"play/{name}", switch.isChecked()))
        return switch

    def _start_quick(self, level: str) -> None:
        self.quick_wanted.emit(quick_design(self._pictures[self.thumbnails.checkedId()], level))

    def _choose_picture(self) -> None:
        if path := self._dialogs.ask_open_path("Play a picture", SUFFIXES):
            self._load(len(gallery.names()), partial(read_picture, path), chosen=True)

    def _load(self, slot: int, read: Callable[[], Asset], chosen: bool) -> None:
        def work(_: Progress) -> tuple[Asset, QImage]:
            picture = read()
            return picture, picture_thumbnail(picture, _THUMBNAIL)

        self._loader.submit(work, lambda loaded: self._show(slot, chosen, *loaded))

    def _show(self, slot: int, chosen: bool, picture: Asset, thumbnail: QImage) -> None:
        self._pictures[slot] = picture
        button = self.thumbnails.button(slot)
        button.setIcon(QIcon(QPixmap.fromImage(thumbnail)))
        button.setAccessibleName(picture.name)
        button.show()
        if chosen:
            button.setChecked(True)
            for level in self.levels.values():
                level.setEnabled(True)


def _thumbnail_button() -> QToolButton:
    button = QToolButton()
    button.setCheckable(True)
    button.setIconSize(_THUMBNAIL)
    button.hide()
    button.setStyleSheet(
        "QToolButton { border-width: 2px; padding: 1px; } :checked { border-color: palette(highlight); }"
    )
    return button
