"""A game on the screen: the table, with its clock and switches."""

from collections.abc import Callable
from functools import partial

import msgspec
from PySide6.QtCore import QElapsedTimer, QEvent, Signal
from PySide6.QtGui import QAction, QHideEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from jigsawstudio.gui.canvas.paths import rect_of
from jigsawstudio.gui.features.play.art import Art
from jigsawstudio.gui.features.play.confetti import Confetti
from jigsawstudio.gui.features.play.table import Table
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.gui.widgets.controls import action_button, label, large
from jigsawstudio.gui.widgets.icons import icon
from jigsawstudio.gui.widgets.wording import clock_text
from jigsawstudio.play.game import Game

_TICK = 250  # ms
_ASLEEP = 5000  # a longer tick means that the computer slept


class GamePage(QWidget):
    """The clock runs from the touch of a piece until a pause, or until the page is out of sight."""

    changed = Signal()
    studio_wanted = Signal()
    lobby_wanted = Signal()

    def __init__(self, game: Game, art: Art) -> None:
        super().__init__()
        self.game, self.table = game, Table(game, art)
        self.clock, self.status = label(), label(role="hint")
        self.buttons: dict[str, QAction] = {}
        self._since = QElapsedTimer()
        self._ticker = timer(self, _TICK, self._tick, repeat=True)
        self.verdict = label()
        self._finish = self._finish_bar()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._top_bar())
        layout.addWidget(self.table, 1)
        layout.addWidget(self._finish)
        self._finish.hide()
        self.setFocusProxy(self.table)
        self.table.touched.connect(partial(self.run_clock, True))
        self.table.moved.connect(self._after_move)
        self._refresh()

    def _action(self, name: str, text: str, keys: str, tip: str, handler: Callable[[], object]) -> QWidget:
        action = self.buttons[name] = QAction(icon(name), text, self)
        action.setShortcut(QKeySequence(keys))
        action.setToolTip(f"{tip}  ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        action.triggered.connect(self.table.put_back)
        action.triggered.connect(lambda: handler())
        return action_button(action, with_text=True)

    def _top_bar(self) -> QWidget:
        bar = QFrame()
        bar.setObjectName("above")
        line = QHBoxLayout(bar)
        line.setContentsMargins(8, 5, 8, 6)
        line.addWidget(self._action("back", "Studio", "Ctrl+P", "The game is kept", self.studio_wanted.emit))
        line.addWidget(self._action("piece", "New game", "Ctrl+N", "Choose another puzzle", self.lobby_wanted.emit))
        line.addStretch(1)
        line.addWidget(large(self.clock, 18))
        line.addSpacing(8)
        line.addWidget(self.status)
        line.addStretch(1)
        for row in (
            ("pause", "Pause", "P", "Stop the clock until you touch a piece", partial(self.run_clock, False)),
            ("ghost", "Ghost", "G", "Show the finished puzzle faintly on the board", self._take_options),
            ("edges", "Edges first", "E", "Keep the inner pieces away until the border is closed", self._take_options),
            ("tidy", "Tidy", "T", "Spread out the single pieces again", self._tidy),
            ("fit", "Fit", "F", "Show the whole table", self.table.show_all),
        ):
            line.addWidget(self._action(*row))
        for name, chosen in (("ghost", self.game.options.ghost), ("edges", self.game.options.edges_first)):
            self.buttons[name].setCheckable(True)
            self.buttons[name].setChecked(chosen)
        return bar

    def _finish_bar(self) -> QWidget:
        bar, again, leave = QFrame(), QPushButton("Play another"), QPushButton("Back to the studio")
        bar.setObjectName("below")
        again.setProperty("primary", True)
        again.clicked.connect(self.lobby_wanted)
        leave.clicked.connect(self.studio_wanted)
        line = QHBoxLayout(bar)
        line.setContentsMargins(16, 14, 16, 14)
        line.addStretch(1)
        line.addWidget(large(self.verdict, 22))
        line.addSpacing(24)
        line.addWidget(again)
        line.addWidget(leave)
        line.addStretch(1)
        return bar

    def run_clock(self, running: bool) -> None:
        if running and not self._ticker.isActive():
            self._since.start()
            self._ticker.start()
        elif not running and self._ticker.isActive():
            self._tick()
            self._ticker.stop()
            self.changed.emit()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.run_clock(False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow():
            self.run_clock(False)

    def _tick(self) -> None:
        self.game.seconds += min(self._since.restart(), _ASLEEP) / 1000
        self.clock.setText(clock_text(self.game.seconds))

    def _refresh(self) -> None:
        game = self.game
        self.clock.setText(clock_text(game.seconds))
        self.buttons["pause"].setEnabled(self._ticker.isActive())
        if game.seconds or self._ticker.isActive():
            paused = not (self._ticker.isActive() or game.solved)
            self.status.setText(f"{int(100 * game.done)}% of {game.cut.piece_count:,} pieces{', paused' * paused}")
        else:
            self.status.setText("Drag a piece to begin" + ". A right click turns it" * game.options.rotation)

    def _take_options(self) -> None:
        ghost, edges_first = (self.buttons[name].isChecked() for name in ("ghost", "edges"))
        shown = self.game.shown
        self.game.options = msgspec.structs.replace(self.game.options, ghost=ghost, edges_first=edges_first)
        if (self.game.shown & ~shown).any():
            self.table.show_all()
        self.table.still_layer.renew()
        self.changed.emit()

    def _tidy(self) -> None:
        self.game.tidy()
        self.table.show_all()
        self.changed.emit()

    def _after_move(self) -> None:
        if self.game.solved:
            self._celebrate()
        self._refresh()
        self.changed.emit()

    def _celebrate(self) -> None:
        self.run_clock(False)
        for name in ("ghost", "edges", "tidy"):
            self.buttons[name].setEnabled(False)
        self.verdict.setText(f"Solved in {clock_text(self.game.seconds)}")
        self._finish.show()
        self.table.glide_to(rect_of(self.game.cut.bounds))
        Confetti(self)
