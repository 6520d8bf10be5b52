"""New, open, save and import, and the questions that keep work from being lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from jigsawstudio.gui.document.autosave import Autosave, orphans
from jigsawstudio.gui.shell.actions import Action
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.widgets.controls import action_button
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.storage.archive import SUFFIX, load_puzzle, save_puzzle
from jigsawstudio.storage.files import resource

_CUT_SUFFIXES = (".svg", ".dxf")


def welcome_puzzle() -> Puzzle:
    """It is shipped finished, so that the window is up before any kernel is loaded."""
    return load_puzzle(resource(f"welcome{SUFFIX}"))


class Filing(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._document = window, window.document
        self._opened = 0
        self.autosave = Autosave(window)
        for row in (
            Action("new", "File", "&New", self.new, "Ctrl+N", "new", "Start a new puzzle", "new"),
            Action(
                "open", "File", "&Open…", self.open, "Ctrl+O", "open", "Open a design, an outline or a picture", "new"
            ),
            Action(
                "import-cut",
                "File",
                "&Import cut…",
                self.import_cut,
                "Ctrl+I",
                "import",
                "Check, repair and edit any generator's SVG or DXF",
                "import",
            ),
            Action("save", "File", "&Save", self.save, "Ctrl+S", "save", "Save the design with its hand edits", "save"),
            Action("save-as", "File", "Save &as…", self.save_as, "Ctrl+Shift+S", group="save"),
        ):
            window.add_action(row)
        for name in ("open", "save"):
            window.top_bar.addWidget(action_button(window.action(name)))
        self._recent = window.menus.menu("File/Open recent", "new")
        self._recent.aboutToShow.connect(self._list_recent)
        window.add_opener((SUFFIX,), lambda path: self._replace(lambda _: load_puzzle(path), path))
        window.may_close = lambda: self._may_leave(window.close)
        self._document.history.cleanChanged.connect(self._show_title)
        self._document.replaced.connect(self._on_replaced)
        self._show_title()

    def new(self) -> None:
        self._replace(lambda _: welcome_puzzle())

    def open(self) -> None:
        if path := self._window.ask_open_path("Open a design, an outline or a picture", list(self._window.openers)):
            self._window.open_path(path)

    def import_cut(self) -> None:
        material = self._document.design.material

        def read(path: Path, progress: Progress) -> Puzzle:
            self._window.kernels.wait(progress)
            from jigsawstudio.pipeline.importing import import_cut

            return import_cut(path, material, progress)

        if path := self._window.ask_open_path("Import a cut file", _CUT_SUFFIXES):
            self._replace(partial(read, path))

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._document.path is None:
            self.save_as(then)
        else:
            self._document.when_ready(partial(self._write, self._document.path, then))

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if path := self._window.ask_save_path("Save the design", f"{self._name}{SUFFIX}", (SUFFIX,)):
            self._document.when_ready(partial(self._write, path, then))

    def offer_recovery(self) -> None:
        """Work that is neither recovered nor discarded is offered again at the next launch."""
        for orphan in orphans():
            name = orphan.origin.name if orphan.origin else "An unsaved puzzle"
            detail = f"{name} had unsaved changes when the studio stopped, on {orphan.time:%d %B at %H:%M}."
            choice = self._window.ask("Recover your work?", detail, "Recover", "Discard")
            if choice == "Discard":
                orphan.remove()
            elif choice == "Recover":
                self._document.open(load_puzzle(orphan.file), orphan.origin)
                self._document.history.resetClean()
                self.autosave.slot.write(self._document.puzzle, orphan.origin)
                orphan.remove()
                self._window.say("Your work is back. Save it to keep it.")
                return

    @property
    def _name(self) -> str:
        return self._document.path.stem if self._document.path else "Untitled"

    def _may_leave(self, after_saving: Callable[[], object]) -> bool:
        """If the user wants to save first, the answer is no, and `after_saving` follows a good save."""
        self._document.wanted_now.emit()
        if self._document.history.isClean() and not self._document.pending:
            return True
        choice = self._window.ask(f"Save the changes to {self._name}?", "They are lost otherwise.", "Save", "Discard")
        if choice == "Save":
            self.save(after_saving)
        return choice == "Discard"

    def _replace(self, read: Callable[[Progress], Puzzle], path: Path | None = None) -> None:
        """The file is read first, so that a bad one raises no question."""

        def show(puzzle: Puzzle) -> None:
            if self._may_leave(partial(self._replace, read, path)):
                self._document.open(puzzle, path)
                if path:
                    self._window.preferences.remember_file(path)

        self._window.files.submit(read, show)

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        document, puzzle, origin = self._document, self._document.puzzle, self._document.path
        opened = self._opened

        def write(progress: Progress) -> None:
            progress("Saving", 0)
            self.autosave.try_to_write(puzzle, origin)
            save_puzzle(puzzle, path)

        def saved(_: None) -> None:
            if opened != self._opened:
                return
            document.path = path
            if document.puzzle.cut is puzzle.cut and document.puzzle.design == puzzle.design:
                document.history.setClean()
            else:
                document.history.resetClean()
            self.autosave.update()
            self._window.preferences.remember_file(path)
            self._show_title()
            self._window.say(f"Saved {path.name}")
            if then:
                then()

        self._window.files.submit(write, saved)

    def _on_replaced(self) -> None:
        self._opened += 1
        self._show_title()

    def _show_title(self) -> None:
        self._window.setWindowTitle(f"{self._name.replace('[*]', '[*][*]')}[*] – Jigsaw Studio")
        self._window.setWindowModified(not self._document.history.isClean())

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in self._window.preferences.recent_files:
            action = self._recent.addAction(path.name.replace("&", "&&"))
            action.setStatusTip(str(path))
            action.triggered.connect(lambda _=False, path=path: self._window.open_path(path))
        if self._recent.isEmpty():
            self._recent.addAction("No recent files").setEnabled(False)


def install(window: MainWindow) -> None:
    Filing(window)
