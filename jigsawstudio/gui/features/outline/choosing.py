"""Giving the puzzle another outline, in such a way that the rest of the design still fits."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.progress import Progress
from jigsawstudio.pipeline.fitting import fit_to_outline
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.readers.drawing import SUFFIXES
from jigsawstudio.regions.silhouette import MOST_MEGABYTES, read_outline

_FITTED = ("outline", "size", "pieces", "grid", "piece_size", "whimsies")


class _Gap(InputError):
    def __init__(self, error: InputError, lines: Chains) -> None:
        super().__init__(str(error), error.place)
        self.lines = lines


class OutlineChooser(QObject):
    def __init__(
        self, document: Document, tasks: Tasks, notifier: Notifier, dialogs: Dialogs, workspace: Workspace
    ) -> None:
        super().__init__(document)
        self._document, self._notifier, self._dialogs = document, notifier, dialogs
        self._workspace = workspace
        self._queue = tasks.new_queue()
        self._document.replaced.connect(self._queue.cancel)

    def choose(self, shape: str) -> None:
        design = self._document.design
        if design.outline.file or design.outline.shape != shape:
            outline = replace(design.outline, shape=shape, file=None, scale=1.0, whimsy_holes=())
            self.reshape(f"Choose {shape} outline", outline)

    def reshape(self, step: str, outline: Outline, own_size: bool = False) -> None:
        design = self._document.design
        work = partial(_fit_design, design.but(outline=outline, size=None if own_size else design.size))
        self._queue.submit(work, partial(self._take, step), self._refuse)

    def ask_for_file(self) -> None:
        if path := self._dialogs.ask_open_path("Load outline", SUFFIXES):
            self.load(path)

    def load(self, path: Path) -> None:
        work = partial(_load_outline, self._document.design, path)
        self._queue.submit(work, partial(self._take, f"Load {path.name}"), self._refuse)

    def _take(self, step: str, result: tuple[Design, list[str]]) -> None:
        fitted, remarks = result
        design = drop_idle_blend(self._document.design.but(**{name: getattr(fitted, name) for name in _FITTED}))
        self._document.change_design(step, design)
        if self._document.design == design:
            self._workspace.open_section("outline")
            if remarks:
                self._notifier.say(". ".join(remarks) + ".")

    def _refuse(self, error: Exception) -> None:
        if isinstance(error, _Gap):
            from jigsawstudio.gui.features.outline.gap import GapDialog

            GapDialog(self._dialogs.window, error, error.lines).show()
            error = InputError(str(error))  # its place is in the file, not on the canvas
        self._notifier.complain(error)


def drop_idle_blend(design: Design) -> Design:
    """The design with its picture not blended unless it wraps, since only then does the window show that switch."""
    if design.picture and design.picture.blend and design.outline.edge != "wrap":
        return design.but(picture=replace(design.picture, blend=False))
    return design


def _stop_wrapping(design: Design) -> tuple[Design, list[str]]:
    """The design with a plain edge if it wraps and its outline cannot, and a remark on that."""
    outline = design.outline
    if outline.edge != "wrap" or (outline.shape == "rectangle" and not outline.file):
        return design, []
    return design.but(outline=replace(outline, edge="plain")), ["The edge is now plain, since only a rectangle wraps"]


def _fit_design(design: Design, progress: Progress) -> tuple[Design, list[str]]:
    design, remarks = _stop_wrapping(design)
    design, more_remarks = fit_to_outline(design, progress)
    return design, remarks + more_remarks


def _load_outline(design: Design, path: Path, progress: Progress) -> tuple[Design, list[str]]:
    asset = Asset.read(path, MOST_MEGABYTES)
    design = design.but(size=None, outline=replace(design.outline, file=asset, scale=1.0, whimsy_holes=()))
    design, remarks = _stop_wrapping(design)
    try:
        notes = ResolvedDesign(design).border.region.notes
    except InputError as error:
        if error.place:
            raise _Gap(error, read_outline(asset).cuts) from None
        raise
    design, more_remarks = fit_to_outline(design, progress)
    return design, [notes[0].text, *remarks, *more_remarks]
