"""The bar that offers to keep the faces of a photo that has just been loaded."""

from functools import partial

from PySide6.QtCore import QObject

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.events import DesignChange
from jigsawstudio.gui.features.photo.faces import FaceKeeper
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import label, push_button, row, tool_button
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.units import number_of
from jigsawstudio.pictures import gallery


class FaceOffer(QObject):
    def __init__(self, document: Document, tasks: Tasks, workspace: Workspace, keeper: FaceKeeper) -> None:
        super().__init__(document)
        self._document, self._queue = document, tasks.new_queue()
        self.text = label()
        self.accept = push_button("Keep faces whole", "Keep seams and whimsies off them", partial(keeper.keep, True))
        self.accept.setProperty("primary", True)
        self.decline = tool_button("close", "No, thanks", self._withdraw)
        self.bar = row(None, self.text, self.accept, self.decline, None)
        workspace.add_bar(self.bar)
        self.bar.hide()
        document.design_changed.connect(self._on_design_changed)
        document.replaced.connect(self._withdraw)  # whoever saved the design has had the offer

    def _on_design_changed(self, change: DesignChange) -> None:
        file = _file_of(change.after)
        if change.after.guides.keep_faces or self._document.style is None:
            self._withdraw()
        elif file != _file_of(change.before):
            self._withdraw()
            if file:
                self._queue.submit(partial(_count_faces, file), self._offer)

    def _offer(self, count: int) -> None:
        self.text.setText(f"This photo has {number_of(count, 'face')}.")
        self.bar.setVisible(count > 0)

    def _withdraw(self) -> None:
        self._queue.cancel()
        self.bar.hide()


def _file_of(design: Design) -> Asset | None:
    return design.picture.file if design.picture else None


def _count_faces(file: Asset, progress: Progress) -> int:
    if file in map(gallery.gallery_asset, gallery.names()):
        return 0
    from jigsawstudio.pictures.faces.people import find_people

    return len(find_people(file))
