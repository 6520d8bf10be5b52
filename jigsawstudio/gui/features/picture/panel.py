"""The Picture section."""

from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.events import PuzzleChange
from jigsawstudio.gui.features.picture.choosing import CHECKING_PIXELS, PictureChooser
from jigsawstudio.gui.forms.form import Forms, step_name
from jigsawstudio.gui.services.actions import Actions
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import (
    ICON_SIZE,
    action_button,
    column,
    hint,
    label,
    labelled,
    push_button,
    row,
    stack,
    tile,
    tile_grid,
)
from jigsawstudio.gui.widgets.icons import icon
from jigsawstudio.gui.widgets.images import picture_thumbnail
from jigsawstudio.gui.widgets.wording import sentence
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.settings import Value
from jigsawstudio.pictures import gallery
from jigsawstudio.pictures.loading import load_image, pixel_size
from jigsawstudio.pictures.placement import picture_bounds, print_dpi, print_warnings
from jigsawstudio.pipeline.resizing import stretches
from jigsawstudio.styles.registry import find_style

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
    def __init__(
        self,
        document: Document,
        tasks: Tasks,
        forms: Forms,
        actions: Actions,
        workspace: Workspace,
        chooser: PictureChooser,
    ) -> None:
        super().__init__()
        self._document = document
        self._chooser = chooser
        self._painter, self._measurer = tasks.new_queue(), tasks.new_queue()
        self._has_thumbnails = False
        self.thumbnails = {
            name: tile(name.title(), QIcon(), _THUMBNAIL, f"Use the {name} picture", partial(self._pick, name))
            for name in gallery.names()
        }
        load = actions["load-picture"]
        self.own = tile("Your own…", icon("add-picture", "muted"), _THUMBNAIL, load.toolTip(), load.trigger)
        self.own.setCheckable(False)

        self.fits = {fit: push_button(fit.title(), tip, partial(chooser.place, fit)) for fit, tip in _FITS.items()}
        for fit_button in self.fits.values():
            fit_button.setCheckable(True)
            fit_button.clicked.connect(self._refresh)
        self.form = forms.make_form(Picture, only=("zoom", "bleed"))
        self.form.edited.connect(self._change)
        self.resolution, self.warning = label(), label(wrap=True)
        sign = label()
        sign.setPixmap(icon("warning", "pin").pixmap(ICON_SIZE, self.devicePixelRatioF()))
        sign.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.warning.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._warning_row = row(sign, self.warning)
        self.trace = push_button(
            "Trace the outline", "Cut the puzzle in the shape of the picture's opaque part", chooser.trace
        )
        self.proportions = push_button(
            "Take the picture's proportions", "Keep the longer side, and crop nothing", chooser.take_proportions
        )
        self._controls = column(
            labelled("Placing", row(*self.fits.values(), action_button(actions["tool-move-picture"]))),
            self.form,
            labelled("Prints at", self.resolution),
            self._warning_row,
            self.trace,
            self.proportions,
            row(
                action_button(actions["export-sprites"], True),
                None,
                action_button(actions["remove-picture"], True),
            ),
        )
        self._empty = hint("Drop a picture on the window, or pick one of ours.")
        stack(self, tile_grid([self.own, *self.thumbnails.values()], _COLUMNS), self._empty, self._controls)
        self._show_facts(_Facts("", [], False, False))
        self._section = workspace.add_section("picture", "Picture", self)
        self._needing_picture = [actions[name] for name in ("tool-move-picture", "remove-picture")]
        self._document.design_changed.connect(self._refresh)
        self._document.changed.connect(self._on_changed)
        self._refresh()
        self._measure()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._has_thumbnails:
            self._has_thumbnails = True
            self._painter.submit(_gallery_thumbnails, self._show_thumbnails)

    def _show_thumbnails(self, images: dict[str, QImage]) -> None:
        for name, image in images.items():
            self.thumbnails[name].setIcon(QIcon(QPixmap.fromImage(image)))

    def _pick(self, name: str) -> None:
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

    def _on_changed(self, change: PuzzleChange) -> None:
        if change.cut_changed or "picture" in change.fields:
            self._measure()

    def _measure(self) -> None:
        puzzle = self._document.puzzle
        if not (picture := puzzle.design.picture):
            self._measurer.cancel()
        else:
            self._measurer.submit(partial(_find_facts, puzzle, picture), self._show_facts)

    def _show_facts(self, facts: _Facts) -> None:
        self.resolution.setText(facts.resolution)
        self.warning.setText("\n".join(f"{sentence(text)}." for text in facts.warnings))
        self._warning_row.setVisible(bool(facts.warnings))
        self.trace.setVisible(facts.transparent)
        self.proportions.setVisible(facts.other_proportions)
        if facts.resolution and (picture := self._document.design.picture):
            self._section.set_summary(picture.file.name)


def _gallery_thumbnails(progress: Progress) -> dict[str, QImage]:
    return {name: picture_thumbnail(gallery.gallery_asset(name), _THUMBNAIL) for name in gallery.names()}


def _find_facts(puzzle: Puzzle, picture: Picture, progress: Progress) -> _Facts:
    design, bounds, (across, down) = puzzle.design, picture_bounds(puzzle.cut), pixel_size(picture.file)
    designed = find_style(design.style) is not None
    size = design.size if isinstance(design.size, tuple) and designed and stretches(design) else (across, down)
    return _Facts(
        f"{print_dpi(picture, bounds):,} dpi  ({across} × {down})",
        print_warnings(picture, bounds),
        designed and load_image(picture.file, CHECKING_PIXELS).mode == "RGBA",
        abs(size[0] / size[1] * down / across - 1) > 0.005,
    )
