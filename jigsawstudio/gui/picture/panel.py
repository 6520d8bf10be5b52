"""The Picture section."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap, QShowEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from jigsawstudio.gui.form import SettingsForm, step_name
from jigsawstudio.gui.icons import icon
from jigsawstudio.gui.picture.choosing import SCREEN_PIXELS, PictureChooser
from jigsawstudio.gui.picture.painting import qimage_of
from jigsawstudio.gui.widgets import ICON_SIZE, action_button, column, hint, label, labelled, row, wrapped_tip
from jigsawstudio.gui.window import MainWindow
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.settings import Value
from jigsawstudio.pictures import gallery
from jigsawstudio.pictures.loading import load_image, pixel_size
from jigsawstudio.pictures.placement import picture_bounds, print_dpi, print_warnings

_COLUMNS = 3
_THUMBNAIL = QSize(82, 50)
_FITS = {"fill": "Cover the whole puzzle, and crop what is left over", "fit": "Show the whole picture"}


@dataclass(frozen=True)
class _Facts:
    resolution: str
    warnings: list[str]
    transparent: bool
    other_proportions: bool


class PicturePanel(QWidget):
    def __init__(self, window: MainWindow, chooser: PictureChooser) -> None:
        super().__init__()
        self._document, self._chooser = window.document, chooser
        self._painter, self._measurer = window.new_worker(), window.new_worker()
        self._measured: tuple[Picture | None, object] = (None, None)
        self._has_thumbnails = False
        self.thumbnails = {name: _tile(name.title(), f"Use the {name} picture") for name in gallery.names()}
        self.own = _tile("Your own…", window.action("load-picture").toolTip())
        self.own.setIcon(icon("add-picture", "muted"))
        self.own.clicked.connect(window.action("load-picture").trigger)
        tiles = QWidget()
        grid = QGridLayout(tiles)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(1)
        for index, button in enumerate([self.own, *self.thumbnails.values()]):
            grid.addWidget(button, *divmod(index, _COLUMNS))
        for name, button in self.thumbnails.items():
            button.setCheckable(True)
            button.clicked.connect(partial(self._pick, name))

        self.fits = {fit: _button(fit.title(), tip, partial(chooser.place, fit)) for fit, tip in _FITS.items()}
        for fit_button in self.fits.values():
            fit_button.setCheckable(True)
            fit_button.clicked.connect(self._refresh)
        self.form = SettingsForm(window, Picture, only=("zoom", "bleed"))
        self.form.edited.connect(self._change)
        self.resolution, self.warning = label(), label(wrap=True)
        sign = label()
        sign.setPixmap(icon("warning", "pin").pixmap(ICON_SIZE, self.devicePixelRatioF()))
        sign.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.warning.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._warning_row = row(sign, self.warning)
        self.trace = _button(
            "Trace the outline", "Cut the puzzle in the shape of the picture's opaque part", chooser.trace
        )
        self.proportions = _button(
            "Take the picture's proportions", "Keep the longer side, and crop nothing", chooser.take_proportions
        )
        self._controls = column(
            labelled("Placing", row(*self.fits.values(), action_button(window.action("tool-move-picture")))),
            self.form,
            labelled("Prints at", self.resolution),
            self._warning_row,
            self.trace,
            self.proportions,
            row(
                action_button(window.action("export-sprites"), True),
                None,
                action_button(window.action("remove-picture"), True),
            ),
        )
        self._empty = hint("Drop a JPEG, PNG, WebP or TIFF on the window, or pick one of ours.")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (tiles, self._empty, self._controls):
            layout.addWidget(widget)
        self._show_facts(_Facts("", [], False, False))
        self._section = window.add_section("Picture", self)
        self._needing_picture = [window.action(name) for name in ("tool-move-picture", "remove-picture")]
        self._document.design_changed.connect(self._refresh)
        self._document.changed.connect(self._measure)
        self._refresh()
        self._measure()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._has_thumbnails:
            self._has_thumbnails = True
            self._painter.submit(_gallery_thumbnails, self._show_thumbnails)

    def _show_thumbnails(self, images: dict[str, QImage]) -> None:
        for name, image in images.items():
            self.thumbnails[name].setIcon(QIcon(QPixmap.fromImage(image)))

    def _pick(self, name: str, _: bool = False) -> None:
        self._chooser.pick(name)
        self._refresh()

    def _change(self, name: str, value: Value, gesture: object) -> None:
        if picture := self._document.design.picture:
            self._chooser.change(step_name(self.form.fields[name]), replace(picture, **{name: value}), gesture)

    def _refresh(self) -> None:
        picture = self._document.design.picture
        self._empty.setVisible(picture is None)
        self._controls.setVisible(picture is not None)
        for action in self._needing_picture:
            action.setEnabled(picture is not None)
        for name, button in self.thumbnails.items():
            button.setChecked(picture is not None and picture.file == gallery.gallery_asset(name))
        if picture is None:
            self._section.set_summary("None")
            return
        self.form.show_values(picture)
        by_hand = (picture.zoom, picture.offset) != (1, (0, 0))
        for fit, fit_button in self.fits.items():
            fit_button.setChecked(fit == picture.fit and not by_hand)

    def _measure(self) -> None:
        puzzle = self._document.puzzle
        if not (picture := puzzle.design.picture):
            self._measurer.cancel()
        elif (picture, puzzle.cut) != self._measured:
            self._measurer.submit(partial(_facts, puzzle, picture), self._show_facts)
        self._measured = (picture, puzzle.cut)

    def _show_facts(self, facts: _Facts) -> None:
        self.resolution.setText(facts.resolution)
        self.warning.setText("\n".join(f"{text[0].upper()}{text[1:]}." for text in facts.warnings))
        self._warning_row.setVisible(bool(facts.warnings))
        self.trace.setVisible(facts.transparent)
        self.proportions.setVisible(facts.other_proportions)
        if facts.resolution and (picture := self._document.design.picture):
            self._section.set_summary(picture.file.name)


def _tile(text: str, tip: str) -> QToolButton:
    button = QToolButton()
    button.setObjectName("thumbnail")
    button.setText(text)
    button.setToolTip(tip)
    button.setIconSize(_THUMBNAIL)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return button


def _button(text: str, tip: str, handler: Callable[[], object]) -> QPushButton:
    button = QPushButton(text)
    button.setToolTip(wrapped_tip(tip))
    button.clicked.connect(lambda: handler())
    return button


def _gallery_thumbnails(progress: Progress) -> dict[str, QImage]:
    from PIL import ImageOps

    size = (3 * _THUMBNAIL.width(), 3 * _THUMBNAIL.height())
    return {
        name: qimage_of(ImageOps.fit(load_image(gallery.gallery_asset(name), 400), size)) for name in gallery.names()
    }


def _facts(puzzle: Puzzle, picture: Picture, progress: Progress) -> _Facts:
    design, bounds, (across, down) = puzzle.design, picture_bounds(puzzle.cut), pixel_size(picture.file)
    size = design.size if isinstance(design.size, tuple) and design.outline.file is None else (across, down)
    return _Facts(
        f"{print_dpi(picture, bounds):,} dpi  ({across} × {down})",
        print_warnings(picture, bounds),
        load_image(picture.file, SCREEN_PIXELS).mode == "RGBA",
        abs(size[0] / size[1] * down / across - 1) > 0.005,
    )
