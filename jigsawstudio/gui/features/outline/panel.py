"""The Outline section."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSize
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QComboBox, QPushButton, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.outline.choosing import OutlineChooser, drop_idle_blend
from jigsawstudio.gui.forms.form import Forms, step_name
from jigsawstudio.gui.services.actions import Actions
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.widgets.controls import hint, labelled, push_button, stack, tile, tile_grid, wrapped_tip
from jigsawstudio.gui.widgets.icons import icon
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.model.settings import Value
from jigsawstudio.regions.shapes import SHAPES

FILE = "file"
_COLUMNS = 4
_ONLY_FOR = {"corner_radius": "rectangle", "text": "text", "weight": "text", "spacing": "text", "scale": FILE}
_FILE_TIP = "Load a vector drawing, or drop one on the window. It keeps its true size."
_HOLES_TIP = "Click an inner contour on the canvas to switch it between a hole and a figure piece."


class OutlinePanel(QWidget):
    def __init__(
        self, document: Document, forms: Forms, actions: Actions, workspace: Workspace, chooser: OutlineChooser
    ) -> None:
        super().__init__()
        self._document = document
        self._chooser = chooser
        self.thumbnails = {name: self._make_thumbnail(name) for name in (*SHAPES, FILE)}
        self.form = forms.make_form(Outline, (*_ONLY_FOR, "edge", "frame"))
        self.blend_form = forms.make_form(Picture, ("blend",))
        self.blend_form.edited.connect(self._change_blend)
        self.form.edited.connect(self._change)
        self.fonts = QComboBox()
        self.fonts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.fonts.setMaxVisibleItems(20)
        self.fonts.activated.connect(self._change_font)
        self._font_row = labelled("Font", self.fonts)
        self._font_row.setToolTip(wrapped_tip("Any installed font. Heavy ones make the best puzzles."))
        rows = self.form.layout()
        assert isinstance(rows, QVBoxLayout)
        rows.insertWidget(list(self.form.fields).index("text") + 1, self._font_row)

        self.size_note = hint()
        self.own_size = QPushButton("Go back to the file's own size")
        self.own_size.clicked.connect(self._restore_size)
        self.holes = push_button("Switch holes and whimsies", _HOLES_TIP, lambda: actions["tool-whimsy"].trigger())
        shapes = tile_grid(self.thumbnails.values(), _COLUMNS)
        stack(self, shapes, self.form, self.blend_form, self.size_note, self.own_size, self.holes, spacing=8)
        self._section = workspace.add_section("outline", "Outline", self)
        self._document.design_changed.connect(self._refresh)
        self._document.changed.connect(self._refresh)
        self._refresh()

    def _make_thumbnail(self, name: str) -> QToolButton:
        text, tip = ("File…", _FILE_TIP) if name == FILE else (name.title(), "")
        return tile(text, icon(f"outline-{name}"), QSize(40, 40), tip, partial(self._choose, name))

    def _choose(self, name: str) -> None:
        self._refresh()  # the mark moves only when the design does
        if name == FILE:
            self._chooser.ask_for_file()
        else:
            self._chooser.choose(name)

    def _change(self, name: str, value: Value, gesture: object) -> None:
        design, step = self._document.design, step_name(self.form.fields[name])
        outline = replace(design.outline, **{name: value})
        if name == "text":
            self._chooser.reshape(step, replace(outline, whimsy_holes=()))
            return
        size = None if name == "scale" else design.size
        self._document.change_design(step, drop_idle_blend(design.but(outline=outline, size=size)), gesture)

    def _change_blend(self, name: str, value: Value, gesture: object) -> None:
        design = self._document.design
        if design.picture:
            picture = replace(design.picture, **{name: value})
            self._document.change_design(step_name(self.blend_form.fields[name]), design.but(picture=picture), gesture)

    def _change_font(self) -> None:
        outline = replace(self._document.design.outline, font=self.fonts.currentData(), whimsy_holes=())
        self._chooser.reshape("Change font", outline)

    def _restore_size(self) -> None:
        design = self._document.design
        self._chooser.reshape("Use the file's own size", replace(design.outline, scale=1.0), own_size=True)

    def _refresh(self) -> None:
        design, puzzle = self._document.design, self._document.puzzle
        outline, fixed = design.outline, self._document.style is None
        chosen = FILE if outline.file else outline.shape
        self.setEnabled(not fixed)
        self._section.set_summary("As drawn" if fixed else outline.file.name if outline.file else chosen.title())
        for name, button in self.thumbnails.items():
            button.setChecked(name == chosen and not fixed)
        self.form.show_values(outline)
        for name, shape in _ONLY_FOR.items():
            self.form.set_row_visible(name, shape == chosen)
        wraps = outline.edge == "wrap"
        self.form.set_row_visible("corner_radius", chosen == "rectangle" and not wraps)
        self.form.set_row_visible("frame", not wraps)
        self.blend_form.setVisible(wraps and design.picture is not None)
        if design.picture:
            self.blend_form.show_values(design.picture)
        self._font_row.setVisible(chosen == "text")
        if chosen == "text":
            self._show_font(outline.font)
        self.size_note.setText(next((f"{n.text}." for n in puzzle.notes if n.code == "size"), ""))
        self.size_note.setVisible(chosen == FILE and bool(self.size_note.text()))
        self.own_size.setVisible(chosen == FILE and (design.size is not None or outline.scale != 1))
        self.holes.setVisible(bool(outline.whimsy_holes or (puzzle.cut.seams.kinds == SeamKind.HOLE).any()))

    def _show_font(self, family: str) -> None:
        if not self.fonts.count():
            self.fonts.addItem("Standard", "")
            for name in QFontDatabase.families():
                self.fonts.addItem(name, name)
        self.fonts.setCurrentIndex(self.fonts.findData(family))
