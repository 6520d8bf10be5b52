"""The tab designer: one edge to shape, samples of it, and the library."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QListView,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from jigsawstudio.editing.tab_files import read_tab
from jigsawstudio.editing.tabs import tab_context
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.tab_designer import choices
from jigsawstudio.gui.features.tab_designer.draft import Draft
from jigsawstudio.gui.features.tab_designer.edge_view import EdgeView
from jigsawstudio.gui.features.tab_designer.thumbnails import SampleRow, shape_icon, shape_title
from jigsawstudio.gui.forms.entry import TextField
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import heading, hint, label, push_button, row, tool_button, wrapped_tip
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.tab_shape import TabShape
from jigsawstudio.styles.tabs import library
from jigsawstudio.styles.tabs.shapes import KINDS, measure, move_controls

_SAMPLES = 5
_NAME = Qt.ItemDataRole.UserRole


class TabDesigner(QWidget):
    def __init__(
        self, document: Document, canvas: Canvas, tasks: Tasks, notifier: Notifier, dialogs: Dialogs, units: Units
    ) -> None:
        super().__init__()
        self._document, self._notifier, self._dialogs = document, notifier, dialogs
        self._units = units
        self._loader = tasks.new_queue()
        self._used: list[str] = []
        self._seeds = np.arange(_SAMPLES)
        self.picker = QComboBox()
        self.edge = EdgeView(Draft.of("classic", ()))
        self.symmetric = QCheckBox("Symmetric")
        self.centre = self._button("Centre", "Moves each good region to lie around its point.", self._centre)
        self.reset = self._button("Reset", "Takes back this puzzle's changes to the shape.", self._reset)
        self.neck, self.undercut, self.advice, self.spread = label(role="figure"), label(role="figure"), hint(), hint()
        self.samples = SampleRow()
        self.ticks = QListWidget()
        self.new_name = TextField()
        self.save = self._button("Save", "Adds the shape above to your library.", self._save)
        self.load = self._button("Load…", "Reads an SVG path, or traces a PNG mask, into your library.", self._load)
        self.delete = self._button("Delete", "Removes the shape above from your library.", self._delete)
        self._lay_out()
        self.picker.activated.connect(lambda index: notifier.attempt(self._choose, self.picker.itemData(index)))
        self.symmetric.toggled.connect(lambda on: setattr(self.edge, "symmetric", on))
        self.edge.edited.connect(self._take)
        self.edge.abandoned.connect(self._document.abandon)
        self.ticks.itemChanged.connect(lambda: notifier.attempt(self._tick))
        self.new_name.returnPressed.connect(self.save.click)
        for signal in (self._document.design_changed, self._document.changed, units.changed):
            signal.connect(self._follow)
        canvas.restyled.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _button(self, text: str, tip: str, handler: Callable[[], object]) -> QPushButton:
        return push_button(text, tip, partial(self._notifier.attempt, handler))

    def _lay_out(self) -> None:
        self.picker.setAccessibleName("Shape to design")
        self.picker.setIconSize(QSize(20, 20))
        self.symmetric.setChecked(True)
        self.symmetric.setToolTip("Moves both sides of the tab together.")
        self.new_name.setAccessibleName("Name for this shape")
        self.new_name.setPlaceholderText("New name")
        self.ticks.setAccessibleName("Shapes that the puzzle draws from")
        self.ticks.setIconSize(QSize(26, 26))
        self.ticks.setFlow(QListView.Flow.LeftToRight)
        self.ticks.setWrapping(True)
        self.ticks.setResizeMode(QListView.ResizeMode.Adjust)
        self.ticks.setGridSize(QSize(60, 32))
        self.ticks.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.ticks.setFixedHeight(100)
        # No text may change the layout, or the edge would move under the pointer in mid-drag.
        self.advice.setFixedHeight(2 * self.advice.fontMetrics().lineSpacing() + 2)
        self.spread.setWordWrap(False)
        self.advice.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = QVBoxLayout(self)
        layout.setSpacing(5)
        for widget in (
            row(self.picker, self.symmetric, None, self.reset),
            self.edge,
            row(self.neck, label("·"), self.undercut, None, self.centre),
            self.advice,
            row(self.samples, tool_button("shuffle", "Draw other samples", self._draw_others)),
            self.spread,
            heading("The puzzle draws from"),
            self.ticks,
            row(self.new_name, self.save, self.load, self.delete),
        ):
            layout.addWidget(widget)

    def _follow(self) -> None:
        if self.isVisible():
            self._notifier.attempt(self._show, None)

    def _show(self, name: str | None) -> None:
        """Show the named shape; with none, the present one, unless the puzzle has just left it for another."""
        design, shown = self._document.design, self.edge.draft
        names, used = [*KINDS, *library.all_shapes(design.tab_shapes)], choices.shapes_used(design)
        if name is None:
            left = shown.name not in names or (used and used != self._used and shown.name not in used)
            name = (used or names)[0] if left else shown.name
        self._used = used
        if not self.edge.dragging:
            draft = Draft.of(name, design.tab_shapes)
            # The design keeps only the spline's regions, so its points stay where they were put.
            same = name == shown.name and np.array_equal(draft.controls, shown.controls)
            self.edge.show_draft(shown if same else draft)
            self._list(names)
        self.picker.setCurrentIndex(self.picker.findData(name))
        self.centre.setVisible(self.edge.draft.regions is not None)
        self.reset.setEnabled(self._as_saved(design) != design)
        self.delete.setEnabled(any(shape.name == name for shape in library.user_shapes()))
        self._measure()

    def _list(self, names: list[str]) -> None:
        carried = self._document.design.tab_shapes
        self.ticks.blockSignals(True)
        if names != [self.picker.itemData(index) for index in range(self.picker.count())]:
            self.picker.clear()
            self.ticks.clear()
            for name in names:
                self.picker.addItem(shape_title(name), name)
                item = QListWidgetItem(self.ticks)
                item.setData(_NAME, name)
                item.setData(Qt.ItemDataRole.AccessibleTextRole, shape_title(name))
                item.setToolTip(wrapped_tip(shape_title(name)))
                item.setSizeHint(self.ticks.gridSize())
        for index, name in enumerate(names):
            icon, item = shape_icon(name, carried), self.ticks.item(index)
            self.picker.setItemIcon(index, icon)
            item.setIcon(icon)
            item.setCheckState(Qt.CheckState.Checked if name in self._used else Qt.CheckState.Unchecked)
        self.ticks.blockSignals(False)
        self.ticks.setEnabled(bool(self._used))

    def _measure(self) -> None:
        puzzle, design, draft = self._document.puzzle, self._document.design, self.edge.draft
        context, size, units = tab_context(design), choices.piece_size(puzzle), self._units
        scale = size * context.width_scale(draft.name)
        neck, undercut = np.multiply(measure(draft.chain), scale)
        self.neck.setText(f"Neck {units.length(neck, 1)}")
        self.undercut.setText(f"Undercut {units.length(undercut, 1)}")
        self.advice.setText(self._advice(neck, undercut))
        samples = choices.sample_tabs(draft.name, self._seeds, size, context)
        self.samples.show_samples(Chains(samples.curves / size, samples.starts))
        necks = [measure(chain)[0] for chain in samples]
        span = f"{units.number(min(necks), 1)} to {units.length(max(necks), 1)}"
        self.spread.setText(f"On {units.length(size, 0)} pieces, necks of {span}")

    def _advice(self, neck: float, undercut: float) -> str:
        context, draft = tab_context(self._document.design), self.edge.draft
        if undercut < context.least_undercut:
            return "Too little undercut to grip: make the head wider than the neck."
        if neck < context.least_neck:
            least = self._units.length(context.least_neck, 1)
            return f"Too thin for {context.material.title}: in the puzzle, necks are widened to {least}."
        if not self._used:
            return "This style has no tabs of its own. To give a seam this one, right-click it and choose Tab shape."
        if draft.name not in self._used:
            return "Tick this shape below to use it in the puzzle."
        if draft.regions is not None:
            return "Each tab takes its points from the green regions. Resize them to set how much tabs vary."
        return "Drag the points; the samples and the puzzle follow."

    def _draw_others(self) -> None:
        self._seeds = self._seeds + _SAMPLES
        self._follow()

    def _take(self, draft: Draft, gesture: object = None) -> None:
        design = self._document.design
        if not np.array_equal(draft.controls, Draft.of(draft.name, design.tab_shapes).controls):
            design = self._as_saved(design)
            if not np.array_equal(draft.controls, Draft.of(draft.name, design.tab_shapes).controls):
                design = design.but(tab_shapes=move_controls(design.tab_shapes, draft.name, draft.controls))
            self._document.change_design(f"Shape the {draft.name} tab", design, gesture)
        self._follow()

    def _centre(self) -> None:
        self.edge.show_draft(self.edge.draft.centre_regions())
        self._take(self.edge.draft)

    def _as_saved(self, design: Design) -> Design:
        """The design without its own changes to the shape on show."""
        name = self.edge.draft.name
        saved = next((shape for shape in library.user_shapes() if shape.name == name), None)
        if saved is None and (name in KINDS or name in library.all_shapes()):
            return design.but(tab_shapes=move_controls(design.tab_shapes, name, None))
        return design.but(tab_shapes=tuple(saved if saved and s.name == name else s for s in design.tab_shapes))

    def _reset(self) -> None:
        self._document.change_design(f"Reset the {self.edge.draft.name} tab", self._as_saved(self._document.design))

    def _choose(self, name: str, design: Design | None = None) -> None:
        """A puzzle with one kind of tab takes the chosen one. A ticked set is left alone."""
        design = design or self._document.design
        self._document.change_design(
            f"Use the {name} tab", choices.use_shapes(design, [name]) if len(self._used) == 1 else design
        )
        self._show(name)

    def _tick(self) -> None:
        items = (self.ticks.item(index) for index in range(self.ticks.count()))
        names = [item.data(_NAME) for item in items if item.checkState() == Qt.CheckState.Checked]
        if not names:
            self._follow()
            raise InputError("the puzzle needs at least one tab shape: tick another first")
        self._document.change_design("Tick tab shapes", choices.use_shapes(self._document.design, names))

    def _save(self) -> None:
        self._add(library.shape_from(self.new_name.text(), self.edge.draft.chain))
        self.new_name.clear()

    def _load(self) -> None:
        if path := self._dialogs.ask_open_path("Load a tab shape", (".svg", ".png")):
            name = self._free_name(path)
            self._loader.submit(
                lambda _: read_tab(Asset.read(path, 64), name), lambda shape: self._notifier.attempt(self._add, shape)
            )

    def _free_name(self, path: Path) -> str:
        stem = " ".join(path.stem.replace(",", " ").split()).encode()[:32].decode(errors="ignore")
        taken = {*KINDS, library.LIBRARY, *library.all_shapes(self._document.design.tab_shapes)}
        return next(name for name in (stem, *(f"{stem} {n}" for n in range(2, len(taken) + 2))) if name not in taken)

    def _add(self, shape: TabShape) -> None:
        replaces = shape.name != self.edge.draft.name and any(s.name == shape.name for s in library.user_shapes())
        if replaces and not self._dialogs.confirm(f"Replace {shape.name}?", "Your library has it already.", "Replace"):
            return
        library.save_shape(shape)
        design = self._document.design
        if any(carried.name == shape.name for carried in design.tab_shapes):
            design = design.but(tab_shapes=move_controls(design.tab_shapes, shape.name, np.array(shape.points)))
        self._choose(shape.name, design)
        self._notifier.say(f"Saved {shape.name} to the tab library")

    def _delete(self) -> None:
        name = self.edge.draft.name
        if self._dialogs.confirm(
            f"Delete {name} from your library?", "Puzzles that use it keep their own copy.", "Delete"
        ):
            library.delete_shape(name)
            self._follow()
