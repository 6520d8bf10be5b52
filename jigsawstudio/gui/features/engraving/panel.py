"""The Engraving section."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QComboBox, QListWidget, QSizePolicy, QWidget

from jigsawstudio.cam.sides import engraving_side
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.engraving.choice import EngravingChoice, divide_exactly
from jigsawstudio.gui.features.engraving.files import EngravingFiles
from jigsawstudio.gui.features.engraving.overlay import EngravingOverlay
from jigsawstudio.gui.features.engraving.text_box import TextBox
from jigsawstudio.gui.forms.form import Forms, step_name
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.widgets.controls import column, hint, label, labelled, push_button, row, stack, wrapped_tip
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.gui.widgets.wording import sentence
from jigsawstudio.model.engraving import Engraving
from jigsawstudio.model.settings import Value
from jigsawstudio.model.units import number_of

_PLACES = {"across": "Across the pieces", "piece": "Inside one piece", "frame": "On the frame"}
_TEXT_ROWS, _NAME_ROWS, _LIST_ROWS = 2, 6, 4
_EMPTY_HINT = "Engrave a name, a date or a drawing. A list of names, one to a piece, makes a guest book."
_FONT_TIP = "Single strokes are quick to engrave and stay clear when small. Any other font is engraved in outline."


class EngravingPanel(QWidget):
    def __init__(
        self,
        document: Document,
        forms: Forms,
        workspace: Workspace,
        choice: EngravingChoice,
        overlay: EngravingOverlay,
        files: EngravingFiles,
    ) -> None:
        super().__init__()
        self._document, self._choice, self._overlay = document, choice, overlay
        self.add_text = push_button("Add text", "A name, a date or a message.", self._add_text)
        self.add_names = push_button("Add names", "A list of names, one to a piece.", self._add_names)
        self.add_art = push_button("Line art…", "Every line of an SVG, DXF or PDF file.", files.ask_for_line_art)
        self._empty = hint(_EMPTY_HINT)
        self.list = QListWidget()
        self.list.setAccessibleName("Engravings")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(choice.choose)

        self.text = TextBox()
        self.text.edited.connect(lambda text, gesture: choice.change("Change engraved text", gesture, text=text))
        self.load_names = push_button("Load a list…", "From a text file or a spreadsheet's CSV.", files.ask_for_names)
        self.match = push_button("", "Makes one piece for each name.", self._match_count)
        self._name_buttons = row(self.load_names, self.match, None)
        self.fonts = QComboBox()
        self.fonts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.fonts.setMaxVisibleItems(20)
        self.fonts.activated.connect(lambda: choice.change("Change font", font=self.fonts.currentData()))
        self._font_row = labelled("Font", self.fonts)
        self._font_row.setToolTip(wrapped_tip(_FONT_TIP))
        self.places = QComboBox()
        for place, title in _PLACES.items():
            self.places.addItem(title, place)
        self.places.setSizePolicy(self.fonts.sizePolicy())
        self.places.activated.connect(self._change_place)
        self._place_row = labelled("Place", self.places)
        self.form = forms.make_form(Engraving, ("side", "height", "angle"))
        self.form.edited.connect(self._change)
        self.trouble, self.remarks = label(wrap=True), hint()
        self.remove = push_button("Remove", "Takes this engraving off the puzzle.", choice.remove)
        settings = self._font_row, self._place_row, self.form
        self._editor = column(
            self.text, self._name_buttons, *settings, self.trouble, self.remarks, row(None, self.remove)
        )
        stack(self, row(self.add_text, self.add_names, self.add_art), self._empty, self.list, self._editor, spacing=8)
        self._section = workspace.add_section("engraving", "Engraving", self)
        choice.changed.connect(self._refresh)
        overlay.changed.connect(self._refresh)
        self._refresh()

    def _add_text(self) -> None:
        """A tray's first text goes on its frame."""
        design = self._document.design
        on_frame = design.outline.frame and not any(each.on == "frame" for each in design.engravings)
        self._choice.add("Add text", Engraving(text="Your text", on="frame" if on_frame else "across"))
        self.text.setFocus()
        self.text.selectAll()

    def _add_names(self) -> None:
        self._choice.add("Add names", Engraving(on="each"))
        self.text.setFocus()

    def _match_count(self) -> None:
        if engraving := self._choice.engraving:
            design = divide_exactly(self._document.design, len(engraving.names))
            self._document.change_design("Change piece count", design)

    def _change_place(self) -> None:
        """Its centre and height suited the old place, so they are chosen anew."""
        if (engraving := self._choice.engraving) and engraving.on != self.places.currentData():
            self._choice.change("Change place", on=self.places.currentData(), centre=None, height=0.0)

    def _change(self, name: str, value: Value, gesture: object) -> None:
        self._choice.change(step_name(self.form.fields[name]), gesture, **{name: value})

    def _refresh(self) -> None:
        engravings, chosen = self._document.design.engravings, self._choice.engraving
        titles = [_name_engraving(engraving) for engraving in engravings]
        self._section.set_summary(", ".join(titles) or "None")
        self._empty.setVisible(not chosen)
        self._editor.setVisible(bool(chosen))
        self._show_list(titles)
        if chosen:
            self._show_engraving(chosen)
            self._show_remarks(chosen)

    def _show_list(self, titles: list[str]) -> None:
        self.list.blockSignals(True)
        if titles != [self.list.item(index).text() for index in range(self.list.count())]:
            self.list.clear()
            self.list.addItems(titles)
        self.list.setCurrentRow(self._choice.index)
        self.list.blockSignals(False)
        self.list.setFixedHeight(max(0, self.list.sizeHintForRow(0)) * min(len(titles), _LIST_ROWS) + 2)
        chosen = self._choice.engraving
        self.list.setVisible(len(titles) > 1 or bool(chosen and chosen.file))

    def _show_engraving(self, engraving: Engraving) -> None:
        is_list, count = engraving.on == "each", len(engraving.names)
        self.text.setVisible(not engraving.file)
        self.text.setPlaceholderText("Type or paste the names, one to a line" if is_list else "Text to engrave")
        self.text.show_text(engraving.text, _NAME_ROWS if is_list else _TEXT_ROWS)
        self._name_buttons.setVisible(is_list)
        can_recount = self._document.style is not None and not self._document.design.outline.whole_parts
        self.match.setVisible(is_list and can_recount and 0 < count != self._document.puzzle.cut.piece_count)
        self.match.setText(f"Make {number_of(count, 'piece')}")
        self._font_row.setVisible(not engraving.file)
        self._show_font(engraving.font)
        self.form.show_values(engraving)
        self.places.setCurrentIndex(self.places.findData(engraving.on))
        self._place_row.setVisible(not is_list)
        self.form.set_row_visible("angle", engraving.on != "frame")

    def _show_font(self, family: str) -> None:
        if not self.fonts.count():
            self.fonts.addItem("Single strokes", "")
            for name in QFontDatabase.families():
                self.fonts.addItem(name, name)
        self.fonts.setPlaceholderText(family)  # shows if that font is not installed here
        self.fonts.setCurrentIndex(self.fonts.findData(family))

    def _show_remarks(self, engraving: Engraving) -> None:
        design, placed = self._document.design, self._overlay.placed
        self.trouble.setText(f"{sentence(placed.trouble)}.")
        self.trouble.setStyleSheet(f"color: {colors().fault.name()}")
        self.trouble.setVisible(bool(placed.trouble))
        side, remarks = engraving_side(engraving, design), [note.text for note in placed.notes]
        if engraving.side not in ("auto", side) or (side == "none" and engraving.side != "none"):
            remarks.append(f"The export settings put all text {'nowhere' if side == 'none' else f'on the {side}'}")
        if side == "back":
            remarks.append("This is on the back, so it is shown in blue. The back gets a file of its own")
        self.remarks.setText(" ".join(f"{remark}." for remark in remarks))
        self.remarks.setVisible(bool(remarks))


def _name_engraving(engraving: Engraving) -> str:
    if engraving.on == "each":
        return number_of(len(engraving.names), "name")
    return engraving.file.name if engraving.file else " ".join(engraving.text.split()) or "No text"
