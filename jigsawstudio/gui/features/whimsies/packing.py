"""Adding figures by the theme, choosing how much they cover, and watching them pack."""

from collections.abc import Callable, Sequence
from dataclasses import replace as replace_fields
from functools import partial

import numpy as np
import shapely
from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from jigsawstudio.gui.canvas.annotation import Annotation, StyledPath
from jigsawstudio.gui.canvas.paths import area_path, board_path, pen
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.whimsies.browser import FigureBrowser
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.gui.widgets.controls import push_button, row, stack
from jigsawstudio.gui.widgets.theme import colors, tinted
from jigsawstudio.model.design import MOST_WHIMSIES, Design
from jigsawstudio.model.packing import Packing
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.settings import Value
from jigsawstudio.model.units import number_of
from jigsawstudio.model.whimsy import Whimsy, unplace
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.pipeline.updating import update
from jigsawstudio.regions.whimsies.motifs import polygon_of
from jigsawstudio.regions.whimsies.placement import count_for_cover, place_whimsies

_USUAL_COUNT = 25
_PAUSE_MILLISECONDS = 250
"""The slider packs once it has rested so long."""
_ADD_TIP = "Chooses different figures of the theme above, and packs them around those that you placed or locked."


class Packer(QObject):
    """Packs on the document's worker, as one undo step, and shows the figures on the canvas while they move."""

    started = Signal()
    moved = Signal(object)
    """The figures as they stand, as one shapely geometry."""

    def __init__(self, document: Document, canvas: Canvas) -> None:
        super().__init__(document)
        self._document, self._canvas = document, canvas
        self.overlay = canvas.add(Annotation(), CanvasLayer.TOOL)
        self.moved.connect(self._show)
        document.activity_changed.connect(self._hide_when_done)
        document.changed.connect(self.overlay.clear)

    def add(self, count: int, theme: str) -> None:
        """Add figures of a theme. Earlier ones of a theme make way for them, and those picked by hand stay."""

        def ask(design: Design) -> Design:
            whimsies = (whimsy if whimsy.theme is None else unplace((whimsy,))[0] for whimsy in design.whimsies)
            return design.but(whimsies=tuple(whimsies), packing=replace(design.packing, count=count, theme=theme))

        self._start(f"Add {number_of(count, 'figure')}", ask)

    def pack_again(self, step: str, **settings: object) -> None:
        """Pack all that is not locked, with some settings of the `Packing` changed."""

        def ask(design: Design) -> Design:
            return design.but(whimsies=unplace(design.whimsies), packing=replace(design.packing, **settings))

        self._start(step, ask)

    def _start(self, step: str, ask: Callable[[Design], Design]) -> None:
        self.started.emit()
        self._document.when_ready(partial(self._document.run, step, partial(self._pack, ask)))

    def _pack(self, ask: Callable[[Design], Design], puzzle: Puzzle, progress: Progress) -> Puzzle:
        def watch(whimsies: Sequence[Whimsy], done: float) -> None:
            progress("Packing", done)
            self.moved.emit(shapely.multipolygons([polygon_of(replace(whimsy, neck=None)) for whimsy in whimsies]))

        design, cut = ask(puzzle.design), puzzle.cut
        design.validate()
        room, whimsies = ResolvedDesign(design, puzzle.resolved).room, design.whimsies
        if design.packing.count is None:
            whimsies = _drop_surplus(whimsies, count_for_cover(design.packing.cover, room))
        pins = cut.chains.take(cut.seams.inner & cut.seams.pinned)
        whimsies, notes = place_whimsies(whimsies, design.packing, room, design.seed, pins, watch)
        packed = update(puzzle, design.but(whimsies=whimsies, packing=replace(design.packing, count=0)), progress)
        return replace_fields(packed, notes=(*packed.notes, *notes))

    def _show(self, figures: shapely.Geometry) -> None:
        if self._document.busy:
            accent = colors().accent
            board = StyledPath(board_path(self._document.puzzle.cut), fill=colors().board)
            shapes = StyledPath(area_path(figures), pen(accent), tinted(accent, 0.4))
            self.overlay.draw(self._canvas.mm_per_pixel, [board, shapes])

    def _hide_when_done(self) -> None:
        if not self._document.busy:
            self.overlay.clear()


def _drop_surplus(whimsies: tuple[Whimsy, ...], count: int) -> tuple[Whimsy, ...]:
    """Bring the whimsies down towards `count`, by leaving out some of every theme that the packer chose."""
    chosen = [index for index, whimsy in enumerate(whimsies) if whimsy.is_packed]
    surplus = min(max(len(whimsies) - count, 0), len(chosen))
    dropped = {chosen[rank] for rank in np.linspace(0, len(chosen), surplus, endpoint=False).astype(int)}
    return tuple(whimsy for index, whimsy in enumerate(whimsies) if index not in dropped)


class PackingPanel(QWidget):
    def __init__(self, document: Document, forms: Forms, browser: FigureBrowser, packer: Packer) -> None:
        super().__init__()
        self._document, self._browser, self._packer = document, browser, packer
        self.count = QSpinBox()
        self.count.setRange(1, MOST_WHIMSIES)
        self.count.setValue(_USUAL_COUNT)
        self.count.setAccessibleName("Figures to add")
        self.count.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.count.setFixedWidth(68)
        self.add = push_button("", _ADD_TIP, lambda: packer.add(self.count.value(), browser.theme or ""))
        self.form = forms.make_form(Packing, ("cover", "upright"))
        self.form.edited.connect(self._change)
        self._cover: Value = 0.0
        self._pause = timer(self, _PAUSE_MILLISECONDS, self._pack_to_cover)
        stack(self, row(self.add, self.count), self.form)
        for signal in (self.count.valueChanged, browser.theme_changed):
            signal.connect(self._name_button)
        for signal in (document.design_changed, document.refused):
            signal.connect(self._refresh)
        self._name_button()
        self._refresh()

    def _name_button(self) -> None:
        self.add.setText(f"Add {self.count.value()} of {'this' if self._browser.theme else 'any'} theme")

    def _refresh(self) -> None:
        if not self._pause.isActive():
            self.form.show_values(self._document.design.packing)

    def _change(self, name: str, value: Value, gesture: object) -> None:
        if name == "upright":
            self._packer.pack_again("Change how whimsies turn", upright=value)
        else:
            self._cover = value
            self._pause.start()

    def _pack_to_cover(self) -> None:
        if self.form.controls["cover"].slider.isSliderDown():
            self._pause.start()
        else:
            count, theme = None if self._cover else 0, self._browser.theme or self._document.design.packing.theme
            self._packer.pack_again("Change cover", cover=self._cover, count=count, theme=theme)
