"""The Style section: a thumbnail for each style, and the chosen one's settings."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.style.growth import GrowthPlayer
from jigsawstudio.gui.forms.form import Forms, SettingsForm, step_name
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import hint, push_button, row, stack, tile, tile_grid, tool_button
from jigsawstudio.gui.widgets.icons import thumbnail
from jigsawstudio.model.settings import Value
from jigsawstudio.pipeline.fitting import fit_to_style
from jigsawstudio.pipeline.resizing import bare_size, pitch_of
from jigsawstudio.styles.grown.settings import TOO_SMALL_TO_BRANCH
from jigsawstudio.styles.registry import STYLES, find_style, settings_of

_COLUMNS = 5
_IMPORTED = "This cut was imported, so it has no style. You can check, fix, edit and export it."
_TOO_SMALL = "Pieces this small look like starfish. Larger ones have room to branch."
_MISSING = "This cut was made in the style {}, which this release lacks. You can check, fix, edit and export it."


class StylePanel(QWidget):
    def __init__(
        self,
        document: Document,
        tasks: Tasks,
        notifier: Notifier,
        units: Units,
        forms: Forms,
        workspace: Workspace,
        player: GrowthPlayer,
    ) -> None:
        super().__init__()
        self._document, self._notifier, self._units = document, notifier, units
        self._forms = forms
        self._player = player
        self._built_forms: dict[type, SettingsForm] = {}
        self.form: SettingsForm | None = None
        self.thumbnails = {name: self._make_thumbnail(name) for name in STYLES}
        self._gallery = tile_grid(self.thumbnails.values(), _COLUMNS)
        self._summary = hint()
        self._summary.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.reset = tool_button("restart", "Go back to this style's own settings", self._reset)
        self._world = hint()
        self._too_small, self._offered_count = hint(_TOO_SMALL), 0
        self.fewer_pieces = push_button("", "The most pieces that have room to branch", self._take_offered_count)
        heading = row(self._summary, self.reset)
        self._layout = stack(self, self._gallery, heading, self._too_small, self.fewer_pieces, self._world, spacing=8)
        self._section = workspace.add_section("style", "Style", self)
        self._document.design_changed.connect(self._refresh)
        player.settings_changed.connect(self._refresh)
        for signal in (self._document.changed, units.changed):
            signal.connect(self._show_world)
        self._document.changed.connect(self._offer_count)
        self._show_world()
        self._offer_count()
        self._refresh()
        for struct in {type(style.defaults) for style in STYLES.values()}:
            tasks.when_idle(partial(self._form_for, struct))

    def _make_thumbnail(self, name: str) -> QToolButton:
        style = STYLES[name]
        button = tile(style.title, thumbnail(name), QSize(50, 50), style.summary, partial(self._choose, name))
        button.setAutoExclusive(True)
        return button

    def _choose(self, name: str) -> None:
        if name == self._document.design.style:
            return
        wanted, title = self._document.design.but(style=name, settings={}, growth=()), STYLES[name].title
        design = fit_to_style(wanted, self._document.puzzle.cut)
        self._document.change_design(f"Choose {title.lower()} style", design)
        if design != wanted and self._document.design.style == name:
            material = design.material.title
            self._notifier.say(f"{title} pieces need more room in {material}, so the count is now {design.pieces}.")

    def _reset(self) -> None:
        self._document.change_design("Reset the style's settings", self._document.design.but(settings={}, growth=()))

    def _change(self, name: str, value: Value, gesture: object) -> None:
        assert self.form
        field, design = self.form.fields[name], self._document.design
        if field.live and self._player.playing:
            self._player.change_setting(name, value)
        else:
            growth = design.growth if field.live and self._player.midway else ()
            changed = design.but(settings={**design.settings, name: value}, growth=growth)
            self._document.change_design(step_name(field), changed, gesture)

    def _refresh(self) -> None:
        design, style = self._player.design, self._document.style
        self._gallery.setVisible(style is not None)
        self.reset.setVisible(style is not None)
        self.reset.setEnabled(bool(design.settings or design.growth))
        if style is None:
            self._section.set_summary("Not available" if design.style else "Imported")
            self._summary.setText(_MISSING.format(design.style) if design.style else _IMPORTED)
            self._show_form(None)
            return
        self._section.set_summary(style.title)
        self._summary.setText(style.summary)
        self.thumbnails[style.name].setChecked(True)
        settings = settings_of(design)
        form = self._form_for(type(settings))
        form.show_values(settings)
        if "library" in form.fields:
            form.set_row_visible("library", getattr(settings, "tab", "") == "library")
        self._show_form(form)

    def _form_for(self, struct: type) -> SettingsForm:
        if struct not in self._built_forms:
            form = self._built_forms[struct] = self._forms.make_form(struct)
            form.edited.connect(self._change)
            form.hide()
            self._layout.insertWidget(self._layout.indexOf(self._world), form)
            form.ensurePolished()
        return self._built_forms[struct]

    def _offer_count(self) -> None:
        notes = [note for note in self._document.puzzle.notes if note.code == TOO_SMALL_TO_BRANCH]
        self._offered_count = int(notes[0].measure or 0) if notes else 0
        self._too_small.setVisible(bool(notes))
        self.fewer_pieces.setVisible(bool(self._offered_count))
        self.fewer_pieces.setText(f"Use {self._offered_count:,} pieces")

    def _take_offered_count(self) -> None:
        design = self._document.design.but(pieces=self._offered_count, grid=None, piece_size=None)
        self._document.change_design("Change the piece count", design)

    def _show_world(self) -> None:
        puzzle = self._document.puzzle
        design, style = puzzle.design, find_style(puzzle.design.style)
        self._world.setVisible(bool(style and style.cell_size))
        if style and style.cell_size:
            cell = style.cell_size(settings_of(design), pitch_of(puzzle.cut), design.material)
            columns, rows = (round(side / cell) for side in bare_size(puzzle.cut))
            self._world.setText(f"It grows on {columns} × {rows} cells of {self._units.length(cell, 1)}.")

    def _show_form(self, form: SettingsForm | None) -> None:
        if form is not self.form:
            if self.form:
                self.form.hide()
            if form:
                form.show()
            self.form = form
