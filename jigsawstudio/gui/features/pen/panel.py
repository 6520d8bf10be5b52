"""The Your lines section: ways to add a line, and what the chosen lines make."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QComboBox, QSizePolicy

from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.pen.lines import OwnLines
from jigsawstudio.gui.features.pen.pen_tool import PenTool
from jigsawstudio.gui.forms.form import Forms, SettingsForm, step_name
from jigsawstudio.gui.services.actions import Actions
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.widgets.controls import action_button, column, heading, hint, labelled, push_button, row
from jigsawstudio.gui.widgets.fold import Fold
from jigsawstudio.model.lines import Line
from jigsawstudio.model.settings import Value, change_settings
from jigsawstudio.model.units import number_of
from jigsawstudio.styles.registry import STYLES, find_style

_INVITATION = (
    "Draw a seam, and the style fills around it. A loop can be one piece, a hole, or an area in another style."
)
_HOW_TO_CHOOSE = "Click a line with the pen to change it."
_HOW_TO_EDIT = "Drag the line or its points. Shift-drag a point to resize it, and double-click the line to add a point."
_CIRCLE_TIP = "Adds a round puzzle inside this one, which locks by itself."
_LOAD_TIP = "Reads the lines of an SVG, DXF or PDF. Draw them over an export of this puzzle to place them exactly."


class LinesPanel(QObject):
    def __init__(
        self,
        document: Document,
        canvas: Canvas,
        forms: Forms,
        actions: Actions,
        workspace: Workspace,
        lines: OwnLines,
        pen: PenTool,
    ) -> None:
        super().__init__(document)
        self._document, self._forms, self._lines = document, forms, lines
        self.circle = push_button("Add circle", _CIRCLE_TIP, lines.add_circle)
        self.load = push_button("Load…", _LOAD_TIP, lines.ask_for_file)
        self.delete = push_button("Delete", "Removes the chosen lines.", lines.delete_chosen)
        self.form = forms.make_form(Line, ("role", "tabs"))
        self.sizing = forms.make_form(Line, ("piece_size",))
        size = self.sizing.controls["piece_size"]
        size.slider.hide()  # its range is that of any puzzle, and far too wide to slide
        size.entry.setMaximumWidth(self.sizing.maximumWidth())
        self.form.edited.connect(self._change)
        self.sizing.edited.connect(self._change)
        self.styles = QComboBox()
        self.styles.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.styles.addItem("As the puzzle", "")
        for name, style in STYLES.items():
            self.styles.addItem(style.title, name)
        self.styles.activated.connect(self._change_style)
        self.settings = Fold("Style settings")
        self.settings_forms: dict[type, SettingsForm] = {}

        self._title, self._hint = heading(""), hint()
        self._area = column(labelled("Style", self.styles), self.sizing, self.settings)
        self._chosen = column(row(self._title, None, self.delete), self.form, self._area)
        ways_to_add = row(action_button(actions["tool-pen"], with_text=True), None, self.circle, self.load)
        self._body = column(ways_to_add, self._chosen, self._hint)
        self.section = workspace.add_section("lines", "Your lines", self._body)
        canvas.tool_changed.connect(lambda: workspace.open_section("lines") if canvas.tool is pen else None)
        lines.added.connect(canvas.setFocus)
        lines.changed.connect(self._refresh)
        self._refresh()

    def _change(self, name: str, value: Value, gesture: object) -> None:
        step = {"role": "Change what a loop makes", "tabs": "Change a line's tabs"}.get(name, "Change an area's pieces")
        self._lines.change_chosen(step, gesture, **{name: value})

    def _change_style(self) -> None:
        self._lines.change_chosen("Change an area's style", style=self.styles.currentData(), settings={})

    def _change_setting(self, name: str, value: Value, gesture: object) -> None:
        line = self._find_shown()
        if line and (style := find_style(line.style)):
            step = step_name(self.settings_forms[type(style.defaults)].fields[name])
            self._lines.change_chosen(step, gesture, style=line.style, settings={**line.settings, name: value})

    def _find_shown(self) -> Line | None:
        """The chosen line whose values the form shows: a loop if there is one, since loops have more to set."""
        return max(self._lines.chosen_lines, key=lambda line: line.is_loop, default=None)

    def _refresh(self) -> None:
        count, chosen, line = len(self._lines.all), len(self._lines.chosen), self._find_shown()
        self.section.set_summary(number_of(count, "line") if count else "None")
        self._body.setEnabled(self._document.style is not None)
        self._hint.setText(_HOW_TO_EDIT if line else _HOW_TO_CHOOSE if count else _INVITATION)
        self._chosen.setVisible(line is not None)
        if line is None:
            return
        self._title.setText((f"{chosen} lines" if chosen > 1 else f"Line {self._lines.chosen[0] + 1}").upper())
        self.form.show_values(line)
        self.form.set_row_visible("role", line.is_loop)
        self.form.set_row_visible("tabs", line.role != "hole")
        self._area.setVisible(line.role == "area")
        self.sizing.show_values(line)
        self.styles.setCurrentIndex(self.styles.findData(line.style))
        self._show_settings(line)

    def _show_settings(self, line: Line) -> None:
        style = find_style(line.style)
        struct = type(style.defaults) if style else None
        if style and struct:
            if struct not in self.settings_forms:
                self.settings_forms[struct] = self._forms.make_form(struct)
                self.settings_forms[struct].edited.connect(self._change_setting)
                self.settings.rows.addWidget(self.settings_forms[struct])
            self.settings_forms[struct].show_values(change_settings(style.defaults, line.settings))
        for other, form in self.settings_forms.items():
            form.setVisible(other is struct)
        self.settings.setVisible(style is not None)
