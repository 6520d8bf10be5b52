"""The Style section: a thumbnail for each style, and the chosen one's settings."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from jigsawstudio.gui.features.style.growth import GrowthPlayer
from jigsawstudio.gui.features.style.growth_bar import GrowthBar
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.widgets.controls import hint, row, stack, tile, tile_grid, tool_button
from jigsawstudio.gui.widgets.form import SettingsForm, step_name
from jigsawstudio.gui.widgets.icons import thumbnail
from jigsawstudio.model.cut import PieceKind
from jigsawstudio.model.design import Design
from jigsawstudio.model.settings import Value
from jigsawstudio.pipeline.resizing import bare_size, pitch_of
from jigsawstudio.styles.grown.automaton import AutomatonSettings, cell_of
from jigsawstudio.styles.registry import STYLES, find_style, settings_of

_COLUMNS = 5
_IMPORTED = "This cut was imported, so it has no style. You can check, fix, edit and export it."


class StylePanel(QWidget):
    def __init__(self, window: MainWindow, player: GrowthPlayer) -> None:
        super().__init__()
        self._window, self._document, self._player = window, window.document, player
        self._forms: dict[type, SettingsForm] = {}
        self.form: SettingsForm | None = None
        self.thumbnails = {name: self._thumbnail(name) for name in STYLES}
        self._gallery = tile_grid(self.thumbnails.values(), _COLUMNS)
        self._summary = hint()
        self._summary.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.reset = tool_button("restart", "Go back to this style's own settings", self._reset)
        self._world = hint()
        self._layout = stack(self, self._gallery, row(self._summary, self.reset), self._world, spacing=8)
        self._section = window.add_section("Style", self)
        self._document.design_changed.connect(self._refresh)
        player.design_changed.connect(self._refresh)
        for signal in (self._document.changed, window.preferences.unit_changed):
            signal.connect(self._show_world)
        self._show_world()
        self._refresh()
        for struct in {type(style.defaults) for style in STYLES.values()}:
            window.when_idle(partial(self._form_for, struct))

    def _thumbnail(self, name: str) -> QToolButton:
        style = STYLES[name]
        button = tile(style.title, thumbnail(name), QSize(50, 50), style.summary, partial(self._choose, name))
        button.setAutoExclusive(True)
        return button

    def _choose(self, name: str) -> None:
        if name != self._document.design.style:
            design = self._document.design.but(style=name, settings={}, growth=())
            self._document.change_design(f"Choose {STYLES[name].title.lower()} style", self._fitted(design))

    def _fitted(self, design: Design) -> Design:
        """A style with large pieces gets as many as fit, so that a click on its thumbnail always shows it."""
        style, cut = STYLES[design.style], self._document.puzzle.cut
        room = cut.areas[cut.pieces["kind"] == PieceKind.PIECE].sum()
        most = int(room / style.least_pitch(style.defaults, design.material) ** 2) + len(design.whimsies)
        asked = cut.piece_count if design.grid or design.piece_size else design.pieces
        if not 1 <= most < asked:
            return design
        count = max(1, int(0.9 * most))
        self._window.say(
            f"{style.title} pieces need more room in {design.material.title}, so the count is now {count}."
        )
        return design.but(pieces=count, grid=None, piece_size=None)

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
        design, imported = self._player.design, self._document.imported
        self._gallery.setVisible(not imported)
        self.reset.setVisible(not imported)
        self.reset.setEnabled(bool(design.settings or design.growth))
        self._section.set_summary("Imported" if imported else STYLES[design.style].title)
        self._summary.setText(_IMPORTED if imported else STYLES[design.style].summary)
        if imported:
            self._show_form(None)
            return
        self.thumbnails[design.style].setChecked(True)
        settings = settings_of(design)
        form = self._form_for(type(settings))
        form.show_values(settings)
        if "library" in form.fields:
            form.set_row_visible("library", getattr(settings, "tab", "") == "library")
        self._show_form(form)

    def _form_for(self, struct: type) -> SettingsForm:
        if struct not in self._forms:
            form = self._forms[struct] = SettingsForm(self._window, struct)
            form.edited.connect(self._change)
            form.hide()
            self._layout.insertWidget(self._layout.indexOf(self._world), form)
            form.ensurePolished()
        return self._forms[struct]

    def _show_world(self) -> None:
        puzzle = self._document.puzzle
        settings = None if find_style(puzzle.design.style) is None else settings_of(puzzle.design)
        self._world.setVisible(isinstance(settings, AutomatonSettings))
        if isinstance(settings, AutomatonSettings):
            cell = cell_of(settings, pitch_of(puzzle.cut), puzzle.design.material)
            columns, rows = (round(side / cell) for side in bare_size(puzzle.cut))
            self._world.setText(f"The world is {columns} × {rows} cells of {self._window.preferences.length(cell, 1)}.")

    def _show_form(self, form: SettingsForm | None) -> None:
        if form is not self.form:
            if self.form:
                self.form.hide()
            if form:
                form.show()
            self.form = form


def install(window: MainWindow) -> None:
    player = GrowthPlayer(window)
    GrowthBar(window, player)
    StylePanel(window, player)
