"""Finding a figure: a search box and a theme filter over the shelf."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QWidget

from jigsawstudio.gui.features.whimsies.shelf import Shelf
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import hint, row, stack
from jigsawstudio.model.errors import InputError
from jigsawstudio.regions.whimsies.library.catalogue import list_themes, search_figures
from jigsawstudio.regions.whimsies.library.entry import Entry, spell_title
from jigsawstudio.regions.whimsies.library.user import (
    AddedFolder,
    add_figure_folder,
    list_user_figures,
    remove_figure_theme,
)

_ADVICE = "Click a figure to add it, or drag it to its place."
_SEARCH_TIP = "Type a word, or paste any character of an installed font."
_COMMAND = Qt.ItemDataRole.UserRole + 1
_ADD, _REMOVE = "add", "remove"
_THEME_LETTERS = 9


class FigureBrowser(QWidget):
    """The theme list ends with the commands that add and remove the user's own themes."""

    theme_changed = Signal()

    def __init__(self, tasks: Tasks, notifier: Notifier, dialogs: Dialogs) -> None:
        super().__init__()
        self._notifier, self._dialogs = notifier, dialogs
        self._searches, self._changes = tasks.new_queue(), tasks.new_queue(newest_wins=False)
        tasks.show_progress(self._changes, self._changes.cancel)
        self.theme: str | None = None
        """The theme that is chosen, or None for all."""
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search")
        self.search.setClearButtonEnabled(True)
        self.search.setToolTip(_SEARCH_TIP)
        self.search.setAccessibleName("Search the figures")
        self.search.textChanged.connect(self._find)
        self.themes = QComboBox()
        self.themes.setMaxVisibleItems(32)
        self.themes.setMinimumContentsLength(_THEME_LETTERS)
        self.themes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.themes.setAccessibleName("Theme")
        self.themes.activated.connect(self._on_theme_chosen)
        self.shelf = Shelf(tasks.new_queue())
        self.advice = hint(_ADVICE)
        stack(self, row(self.search, self.themes), self.shelf, self.advice).setContentsMargins(0, 0, 0, 0)

    def showEvent(self, event: QShowEvent) -> None:
        if not self.themes.count():
            self.choose_theme(None)
        super().showEvent(event)

    def choose_theme(self, theme: str | None) -> None:
        self.theme = theme
        self.themes.clear()
        self.themes.addItem("All themes")
        for name in list_themes():
            self.themes.addItem(spell_title(name), name)
        self.themes.insertSeparator(self.themes.count())
        self._add_command("Add a folder of your own…", _ADD)
        if any(theme in entry.themes for entry in list_user_figures()):
            self._add_command("Remove your figures of this theme…", _REMOVE)
        self.themes.view().setMinimumWidth(self.themes.view().sizeHintForColumn(0))
        self.themes.setCurrentIndex(max(self.themes.findData(theme), 0) if theme else 0)
        self.theme_changed.emit()
        self._find()

    def _add_command(self, text: str, command: str) -> None:
        self.themes.addItem(text)
        self.themes.setItemData(self.themes.count() - 1, command, _COMMAND)

    def _on_theme_chosen(self, index: int) -> None:
        command = self.themes.itemData(index, _COMMAND)
        self.choose_theme(self.theme if command else self.themes.itemData(index))
        if command == _ADD:
            self._ask_for_folder()
        elif command == _REMOVE and self.theme:
            self._remove_theme(self.theme)

    def _find(self) -> None:
        query, theme = self.search.text(), self.theme
        self._searches.submit(lambda _: search_figures(query, theme), self._show_entries, self._notifier.complain)

    def _show_entries(self, entries: list[Entry]) -> None:
        self.shelf.show_entries(entries)
        self.advice.setText(_ADVICE if entries else f"No figure matches{' in this theme' if self.theme else ''}.")

    def _ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a folder of drawings"):
            self._changes.submit(
                lambda progress: add_figure_folder(Path(folder), progress=progress),
                self._on_folder_added,
                self._notifier.complain,
            )

    def _on_folder_added(self, added: AddedFolder) -> None:
        self.shelf.forget_pictures()
        self.search.clear()
        self.choose_theme(added.theme)
        outcome = f"{len(added.names)} of the {len(added.names) + len(added.skipped)} drawings joined the library"
        if added.skipped:
            self._notifier.complain(InputError(f"{outcome}. The first that did not: {added.skipped[0]}"))
        else:
            self._notifier.say(f"The figures are in the theme {spell_title(added.theme)}")

    def _remove_theme(self, theme: str) -> None:
        detail = "Your own files, and designs that use these figures, stay as they are."
        if self._dialogs.confirm(f"Remove your figures of the theme {spell_title(theme)}?", detail, "Remove"):
            self._changes.submit(
                lambda _: remove_figure_theme(theme), lambda _: self.choose_theme(None), self._notifier.complain
            )
