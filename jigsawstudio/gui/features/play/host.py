"""Starts games, shows them, and keeps the one in progress on disk."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.play.art import Art
from jigsawstudio.gui.features.play.lobby import Lobby
from jigsawstudio.gui.features.play.page import GamePage
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.preferences import Preferences
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.model.design import Design
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.play.game import Game
from jigsawstudio.play.saving import Position, forget_game, has_saved_game, load_game, save_game

_SAVE_AFTER = 2000  # ms


class Host(QObject):
    def __init__(
        self, document: Document, tasks: Tasks, dialogs: Dialogs, preferences: Preferences, workspace: Workspace
    ) -> None:
        super().__init__(document)
        self._document, self._dialogs, self._workspace = document, dialogs, workspace
        self._dealer, self._disk = tasks.new_queue(kernels=True), tasks.new_queue(newest_wins=False)
        self.page: GamePage | None = None
        self._current: tuple[Puzzle, Game] | None = None
        self.lobby = Lobby(document, dialogs, preferences, self._disk)
        self._saver = timer(self, _SAVE_AFTER, self._save)
        workspace.closing.connect(self._put_away)
        self.lobby.studio_wanted.connect(self._show_studio)
        self.lobby.continue_wanted.connect(self._continue)
        self.lobby.design_wanted.connect(self._play_design)
        self.lobby.quick_wanted.connect(self._play_quick)
        self._dealer.progressed.connect(lambda _, done: self.lobby.progress.setValue(round(100 * done)))
        self._dealer.busy_changed.connect(lambda: self.lobby.progress.setVisible(self._dealer.busy))

    def show_lobby(self) -> None:
        self.lobby.offer(not self._current[1].solved if self._current else has_saved_game())
        self._workspace.show_page(self.lobby)

    def _show_studio(self) -> None:
        """A game's images are large, so they are not kept behind the studio."""
        self._dealer.cancel()
        self._workspace.show_page(None)
        self._put_away()
        if self.page:
            self.page.deleteLater()
            self.page = None

    def _continue(self) -> None:
        current = self._current

        def work(progress: Progress) -> tuple[Puzzle, Game, Art]:
            puzzle, game = current or load_game()
            return puzzle, game, Art(puzzle, game, progress)

        if self.page:
            self._dealer.cancel()
            self._workspace.show_page(self.page)
        else:
            self._dealer.submit(work, lambda ready: self._open(*ready))

    def _play_design(self) -> None:
        def start() -> None:
            puzzle = self._document.puzzle
            if self.lobby.isVisible():
                self._deal(lambda _: puzzle)

        if self._may_start_over():
            self._document.when_ready(start)

    def _play_quick(self, design: Design) -> None:
        def make(progress: Progress) -> Puzzle:
            from jigsawstudio.pipeline.generation import generate

            return generate(design, progress, force=True)

        if self._may_start_over():
            self._deal(make)

    def _may_start_over(self) -> bool:
        at_stake = 0 < self._current[1].done < 1 if self._current else has_saved_game()
        return not at_stake or self._dialogs.confirm("Start a new game?", "It replaces your last one.", "New game")

    def _deal(self, make: Callable[[Progress], Puzzle]) -> None:
        options = self.lobby.options

        def work(progress: Progress) -> tuple[Puzzle, Game, Art]:
            puzzle = make(progress)
            game = Game.dealt(puzzle.cut, options)
            return puzzle, game, Art(puzzle, game, progress)

        self._dealer.submit(work, self._open_new)

    def _open(self, puzzle: Puzzle, game: Game, art: Art) -> None:
        if self.page:
            self.page.deleteLater()
        self.page, self._current = GamePage(game, art), (puzzle, game)
        self.page.changed.connect(lambda: self._saver.isActive() or self._saver.start())
        self.page.studio_wanted.connect(self._show_studio)
        self.page.lobby_wanted.connect(self.show_lobby)
        self._workspace.show_page(self.page)

    def _open_new(self, dealt: tuple[Puzzle, Game, Art]) -> None:
        self._open(*dealt)
        self._save(puzzle=dealt[0])

    def _save(self, puzzle: Puzzle | None = None) -> None:
        assert self._current
        self._saver.stop()
        game = self._current[1]
        write = forget_game if game.solved else partial(save_game, Position.of(game), puzzle)
        self._disk.submit(lambda _: write(), lambda _: None)

    def _put_away(self) -> None:
        if self.page:
            self.page.run_clock(False)
            if self._saver.isActive():
                self._save()
