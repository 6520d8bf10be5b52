"""Play, pause, step and restart, under the canvas."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QWidget

from jigsawstudio.gui.features.style.growth import USUAL_PACE, VIEWS, GrowthPlayer
from jigsawstudio.gui.shell.actions import Action
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.widgets.controls import action_button, label
from jigsawstudio.gui.widgets.icons import icon
from jigsawstudio.styles.registry import STYLES

_PACES = {"Slow": 3, "Normal": USUAL_PACE, "Fast": 60}


class GrowthBar(QWidget):
    def __init__(self, window: MainWindow, player: GrowthPlayer) -> None:
        super().__init__()
        self._document, self._player = window.document, player
        growth = partial(Action, menu="Puzzle", group="growth")
        rows = (
            growth(
                "growth-restart",
                text="&Restart growth",
                handler=partial(player.play, True),
                shortcut="Shift+G",
                icon="restart",
            ),
            growth("growth-play", text="Play or pause &growth", handler=self._toggle, shortcut="G", icon="play"),
            growth("growth-step", text="Grow one &step", handler=player.step, shortcut=".", icon="step"),
        )
        self._actions = [window.add_action(row) for row in rows]
        self._status = label(role="hint")
        self._status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.pace = _combo("How fast growth plays", *_PACES)
        self.pace.setCurrentText("Normal")
        self.pace.currentTextChanged.connect(lambda text: player.set_pace(_PACES[text]))
        self.view = _combo("What is shown while it grows", *VIEWS)
        self.view.currentTextChanged.connect(player.set_view)
        layout = QHBoxLayout(self)
        layout.setSpacing(4)
        for action in self._actions:
            layout.addWidget(action_button(action))
        layout.addSpacing(6)
        layout.addWidget(self._status, 1)
        layout.addWidget(self.pace)
        layout.addWidget(self.view)
        window.add_bar(self)
        player.changed.connect(self._refresh)
        self._document.design_changed.connect(self._refresh)
        self._refresh()

    def _toggle(self) -> None:
        self._player.pause() if self._player.playing else self._player.play()

    def _refresh(self) -> None:
        player = self._player
        grows = not self._document.imported and STYLES[self._document.design.style].grow is not None
        self.setVisible(grows)
        for action in self._actions:
            action.setEnabled(grows)
        self._actions[1].setIcon(icon("pause" if player.playing else "play"))
        if player.playing:
            self._status.setText(f"Step {player.steps}. Change a setting to steer it.")
        elif player.midway:
            self._status.setText(f"Paused at step {player.steps}. Growth settings apply from here.")
        else:
            self._status.setText(f"Settled after {player.steps} steps." if player.steps else "Play to watch it grow.")


def _combo(tip: str, *choices: str) -> QComboBox:
    combo = QComboBox()
    combo.addItems(choices)
    combo.setToolTip(tip)
    combo.setAccessibleName(tip)
    return combo
