"""New, open, save and import, and the questions that keep work from being lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QCloseEvent

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.filing.autosave import Autosave, find_orphans
from jigsawstudio.gui.features.filing.import_dialog import ImportDialog
from jigsawstudio.gui.services.actions import Action, Actions
from jigsawstudio.gui.services.dialogs import Answer, Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.openers import Openers
from jigsawstudio.gui.services.preferences import Preferences
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.shell.studio import Studio
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import action_button
from jigsawstudio.model.design import Design
from jigsawstudio.model.import_options import AS_DRAWN, ImportOptions
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.readers import drawing
from jigsawstudio.storage.archive import SUFFIX, load_puzzle, save_puzzle
from jigsawstudio.storage.files import resource


def welcome_puzzle() -> Puzzle:
    """It is shipped finished, so that the window is up before any kernel is loaded."""
    return load_puzzle(resource(f"welcome{SUFFIX}"))


def _with_machine(puzzle: Puzzle, machine: Machine) -> Puzzle:
    return puzzle.with_design(puzzle.design.but(machine=machine))


class Filing(QObject):
    def __init__(
        self,
        document: Document,
        tasks: Tasks,
        notifier: Notifier,
        dialogs: Dialogs,
        preferences: Preferences,
        actions: Actions,
        openers: Openers,
        workspace: Workspace,
        units: Units,
    ) -> None:
        super().__init__(document)
        self._document, self._tasks, self._notifier = document, tasks, notifier
        self._dialogs, self._preferences, self._openers = dialogs, preferences, openers
        self._workspace, self._units = workspace, units
        self._opened = 0
        self.autosave = Autosave(document, tasks, notifier, workspace)
        for row in (
            Action("new", "file", "&New", self.new, "Ctrl+N", "new", "Start a new puzzle", "new"),
            Action(
                "open", "file", "&Open…", self.open, "Ctrl+O", "open", "Open a design, an outline or a picture", "new"
            ),
            Action(
                "import-cut",
                "file",
                "&Import cut…",
                self.import_cut,
                "Ctrl+I",
                "import",
                "Check, repair and edit any generator's cut file",
                "import",
            ),
            Action(
                "import-cut-with-options",
                "file",
                "Import cut with si&ze or colours…",
                self.import_cut_with_options,
                "Ctrl+Shift+I",
                group="import",
            ),
            Action("save", "file", "&Save", self.save, "Ctrl+S", "save", "Save the design with its hand edits", "save"),
            Action("save-as", "file", "Save &as…", self.save_as, "Ctrl+Shift+S", group="save"),
        ):
            actions.add(row)
        for name in ("open", "save"):
            workspace.top_bar.addWidget(action_button(actions[name]))
        self._recent = actions.add_submenu("recent", "file", "Open recent", "new")
        self._recent.aboutToShow.connect(self._list_recent)
        openers.add((SUFFIX,), lambda path: self._replace(lambda _: load_puzzle(path), path))
        openers.puzzle_wanted.connect(self._replace)
        workspace.close_requested.connect(self._on_close_requested)
        workspace.launched.connect(lambda: notifier.attempt(self.offer_recovery))
        self._document.history.cleanChanged.connect(self._show_title)
        self._document.replaced.connect(self._on_replaced)
        self._show_title()

    def new(self) -> None:
        """The cutter is the same as before, so its profile and export options stay."""
        from jigsawstudio.pipeline.generation import generate

        self._replace(partial(generate, Design(machine=self._document.design.machine)))

    def open(self) -> None:
        if path := self._dialogs.ask_open_path("Open a design, an outline or a picture", self._openers.suffixes):
            self._openers.open_path(path)

    def import_cut(self) -> None:
        if path := self._dialogs.ask_open_path("Import a cut file", drawing.SUFFIXES):
            self._import(path, AS_DRAWN)

    def import_cut_with_options(self) -> None:
        if path := self._dialogs.ask_open_path("Import a cut file", drawing.SUFFIXES):
            dialog = ImportDialog(path, self._units.unit, self._dialogs.window)
            dialog.accepted.connect(lambda: self._import(path, dialog.options))
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

    def _import(self, path: Path, options: ImportOptions) -> None:
        material, machine = self._document.design.material, self._document.design.machine

        def read(progress: Progress) -> Puzzle:
            self._tasks.kernels.wait(progress)
            from jigsawstudio.pipeline.importing import import_cut

            return _with_machine(import_cut(path, material, progress, options), machine)

        self._replace(read)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._document.path is None:
            self.save_as(then)
        else:
            self._document.when_ready(partial(self._write, self._document.path, then))

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if path := self._dialogs.ask_save_path("Save the design", f"{self._name}{SUFFIX}", (SUFFIX,)):
            self._document.when_ready(partial(self._write, path, then))

    def offer_recovery(self) -> None:
        """Work that is neither recovered nor discarded is offered again at the next launch."""
        for orphan in find_orphans():
            name = orphan.origin.name if orphan.origin else "An unsaved puzzle"
            detail = f"{name} had unsaved changes when the studio stopped, on {orphan.time:%d %B at %H:%M}."
            choice = self._dialogs.ask("Recover your work?", detail, "Recover", "Discard")
            if choice is Answer.DISCARD:
                orphan.remove()
            elif choice is Answer.ACCEPT:
                self._document.open(load_puzzle(orphan.file), orphan.origin)
                self._document.history.resetClean()
                self.autosave.slot.write(self._document.puzzle, orphan.origin)
                orphan.remove()
                self._notifier.say("Your work is back. Save it to keep it.")
                return

    @property
    def _name(self) -> str:
        return self._document.path.stem if self._document.path else "Untitled"

    def _on_close_requested(self, event: QCloseEvent) -> None:
        if not self._may_leave(self._workspace.request_close):
            event.ignore()

    def _may_leave(self, after_saving: Callable[[], object]) -> bool:
        """If the user wants to save first, the answer is no, and `after_saving` follows a good save."""
        self._document.wanted_now.emit()
        if self._document.history.isClean() and not self._document.pending:
            return True
        choice = self._dialogs.ask(f"Save the changes to {self._name}?", "They are lost otherwise.", "Save", "Discard")
        if choice is Answer.ACCEPT:
            self.save(after_saving)
        return choice is Answer.DISCARD

    def _replace(self, read: Callable[[Progress], Puzzle], path: Path | None = None) -> None:
        """The file is read first, so that a bad one raises no question."""

        def show(puzzle: Puzzle) -> None:
            if self._may_leave(partial(self._replace, read, path)):
                self._document.open(puzzle, path)
                if path:
                    self._preferences.remember_file(path)

        self._tasks.files.submit(read, show)

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        document, puzzle, origin = self._document, self._document.puzzle, self._document.path
        opened = self._opened

        def write(progress: Progress) -> None:
            progress("Saving", 0)
            self.autosave.try_to_write(puzzle, origin)
            save_puzzle(puzzle, path)

        def finish(_: None) -> None:
            if opened != self._opened:
                return
            document.path = path
            if document.puzzle.cut is puzzle.cut and document.puzzle.design == puzzle.design:
                document.history.setClean()
            else:
                document.history.resetClean()
            self.autosave.update()
            self._preferences.remember_file(path)
            self._show_title()
            self._notifier.say(f"Saved {path.name}")
            if then:
                then()

        self._tasks.files.submit(write, finish)

    def _on_replaced(self) -> None:
        self._opened += 1
        self._show_title()

    def _show_title(self) -> None:
        self._workspace.show_title(self._name, not self._document.history.isClean())

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in self._preferences.recent_files:
            action = self._recent.addAction(path.name.replace("&", "&&"))
            action.setStatusTip(str(path))
            action.triggered.connect(lambda _=False, path=path: self._openers.open_path(path))
        if self._recent.isEmpty():
            self._recent.addAction("No recent files").setEnabled(False)


def install(studio: Studio) -> None:
    Filing(
        studio.document,
        studio.tasks,
        studio.notifier,
        studio.dialogs,
        studio.preferences,
        studio.actions,
        studio.openers,
        studio.workspace,
        studio.units,
    )
