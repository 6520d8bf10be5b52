"""Giving the puzzle a picture, and the changes that follow from it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.picture.painting import View
from jigsawstudio.gui.features.picture.views import Views
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.progress import Progress
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pictures.loading import SUFFIXES, load_image, read_picture
from jigsawstudio.pictures.tracing import trace_outline

CHECKING_PIXELS = 1024
"""Enough to find damage and transparency. A large JPEG is decoded at a fraction of its size for this."""


class PictureChooser(QObject):
    def __init__(self, document: Document, tasks: Tasks, dialogs: Dialogs, workspace: Workspace, views: Views) -> None:
        super().__init__(document)
        self._document, self._dialogs, self._workspace = document, dialogs, workspace
        self._views = views
        self._queue = tasks.new_queue()
        self._document.replaced.connect(self._queue.cancel)
        tasks.show_progress(self._queue, self._queue.cancel)

    def ask_for_file(self) -> None:
        if path := self._dialogs.ask_open_path("Load picture", SUFFIXES):
            self.load(path)

    def load(self, path: Path) -> None:
        self._queue.submit(partial(_read_and_decode, partial(read_picture, path)), self._take)

    def pick(self, name: str) -> None:
        self._queue.submit(partial(_read_and_decode, partial(gallery_asset, name)), self._take)

    def change(self, step: str, picture: Picture | None, gesture: object = None) -> None:
        self._document.change_design(step, self._document.design.but(picture=picture), gesture)

    def remove(self) -> None:
        """What the picture steered goes with it."""
        self._queue.cancel()
        design = self._document.design
        size_map = "even" if design.guides.size_map == "detail" else design.guides.size_map
        guides = replace(design.guides, follow=0.0, size_map=size_map)
        self._document.change_design("Remove the picture", design.but(picture=None, guides=guides))
        if self._views.view == View.PICTURE:
            self._views.choose(View.LINES)

    def place(self, fit: str) -> None:
        if picture := self._document.design.picture:
            self.change("Place the picture", replace(picture, fit=fit, zoom=1.0, offset=(0.0, 0.0)))
            self.reveal()

    def take_proportions(self) -> None:
        design = self._document.design
        if design.picture and isinstance(design.size, tuple):
            picture = replace(design.picture, zoom=1.0, offset=(0.0, 0.0))
            self._document.change_design(
                "Take the picture's proportions", design.but(size=max(design.size), picture=picture)
            )

    def trace(self) -> None:
        if picture := self._document.design.picture:
            self._queue.submit(lambda _: trace_outline(picture.file), partial(self._take_outline, picture))

    def reveal(self) -> None:
        if self._views.view != View.EXPLODED:
            self._views.choose(View.PICTURE)

    def _take(self, asset: Asset) -> None:
        old = self._document.design.picture
        self.change(f"Load {asset.name}", Picture(file=asset, bleed=old.bleed) if old else Picture(file=asset))
        self._workspace.open_section("picture")
        self.reveal()

    def _take_outline(self, picture: Picture, file: Asset) -> None:
        design = self._document.design
        traced = design.but(
            outline=replace(design.outline, file=file, scale=1.0, whimsy_holes=()),
            size=max(design.size) if isinstance(design.size, tuple) else design.size,
            picture=replace(picture, fit="traced", zoom=1.0, offset=(0.0, 0.0)),
        )
        self._document.change_design("Trace the outline", traced)
        self.reveal()


def _read_and_decode(read: Callable[[], Asset], progress: Progress) -> Asset:
    """Decoding finds any damage before the design takes the picture."""
    progress("Loading the picture", 0)
    asset = read()
    load_image(asset, CHECKING_PIXELS)
    return asset
