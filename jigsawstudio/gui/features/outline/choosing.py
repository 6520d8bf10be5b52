"""Giving the puzzle another outline, in such a way that the rest of the design still fits."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.outline import Outline, Whimsy
from jigsawstudio.model.progress import Progress
from jigsawstudio.readers.drawing import SUFFIXES
from jigsawstudio.regions.building import border_of, build_region, room_of
from jigsawstudio.regions.silhouette import MOST_MEGABYTES, read_outline
from jigsawstudio.styles.registry import STYLES, settings_of

_FITTED = ("outline", "size", "pieces", "grid", "piece_size", "whimsies")


class _Gap(InputError):
    def __init__(self, error: InputError, lines: Chains) -> None:
        super().__init__(str(error), error.place)
        self.lines = lines


class OutlineChooser(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._document = window, window.document
        self._worker = window.new_worker()
        self._document.replaced.connect(self._worker.cancel)

    def choose(self, shape: str) -> None:
        design = self._document.design
        if design.outline.file or design.outline.shape != shape:
            outline = replace(design.outline, shape=shape, file=None, scale=1.0, whimsy_holes=())
            self.reshape(f"Choose {shape} outline", outline)

    def reshape(self, step: str, outline: Outline, own_size: bool = False) -> None:
        design = self._document.design
        work = partial(_fitted, design.but(outline=outline, size=None if own_size else design.size))
        self._worker.submit(work, partial(self._take, step), self._refuse)

    def ask_for_file(self) -> None:
        if path := self._window.ask_open_path("Load outline", SUFFIXES):
            self.load(path)

    def load(self, path: Path) -> None:
        work = partial(_loaded, self._document.design, path)
        self._worker.submit(work, partial(self._take, f"Load {path.name}"), self._refuse)

    def _take(self, step: str, result: tuple[Design, list[str]]) -> None:
        fitted, remarks = result
        design = self._document.design.but(**{name: getattr(fitted, name) for name in _FITTED})
        self._document.change_design(step, design)
        if self._document.design == design:
            self._window.open_section("Outline")
            if remarks:
                self._window.say(". ".join(remarks) + ".")

    def _refuse(self, error: Exception) -> None:
        if isinstance(error, _Gap):
            from jigsawstudio.gui.features.outline.gap import GapDialog

            GapDialog(self._window, error, error.lines).show()
            error = InputError(str(error))  # its place is in the file, not on the canvas
        self._window.complain(error)


def unplaced(whimsies: tuple[Whimsy, ...]) -> tuple[Whimsy, ...]:
    return tuple(replace(whimsy, centre=None, size=None, angle=0.0) for whimsy in whimsies)


def _loaded(design: Design, path: Path, progress: Progress) -> tuple[Design, list[str]]:
    asset = Asset.read(path, MOST_MEGABYTES)
    design = design.but(size=None, outline=replace(design.outline, file=asset, scale=1.0, whimsy_holes=()))
    try:
        notes = border_of(design).region.notes
    except InputError as error:
        if error.place:
            raise _Gap(error, read_outline(asset).cuts) from None
        raise
    design, remarks = _fitted(design, progress)
    return design, [notes[0].text, *remarks]


def _fitted(design: Design, progress: Progress) -> tuple[Design, list[str]]:
    """The design with no more pieces and whimsies than its new outline holds, and what had to give."""
    if design.style not in STYLES:
        return design, []
    remarks = []
    area = border_of(design).region.area.area
    least = STYLES[design.style].least_pitch(settings_of(design), design.material)
    if room_of(design).pitch < 1.05 * least:
        design = design.but(pieces=max(1, int(0.8 * area / least**2)), grid=None, piece_size=None)
        remarks.append(f"The piece count is now {design.pieces}, to suit this outline at this size")
    wanted = unplaced(design.whimsies)
    for count in range(len(wanted), 0, -1):
        progress("Placing whimsies", 1 - count / len(wanted))
        try:
            design = build_region(design.but(whimsies=wanted[:count]))[1]
            break
        except InputError:
            design = design.but(whimsies=())
    if len(design.whimsies) < len(wanted):
        remarks.append(f"There is room for {len(design.whimsies)} of the {len(wanted)} whimsies")
    return design, remarks
