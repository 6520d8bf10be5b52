"""Play, pause, step and restart, under the canvas."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.style.growth import USUAL_PACE, Display, GrowthPlayer
from jigsawstudio.gui.services.actions import Action, Actions
from jigsawstudio.gui.widgets.controls import action_button, label
from jigsawstudio.gui.widgets.icons import icon

_PACES = {3: "Slow", USUAL_PACE: "Normal", 60: "Fast"}
_DISPLAYS = {Display.BOTH: "Colonies and cut", Display.COLONIES: "Colonies", Display.CUT: "Cut"}


class GrowthBar(QWidget):
    def __init__(self, document: Document, actions: Actions, player: GrowthPlayer) -> None:
        super().__init__()
        self._document = document
        self._player = player
        growth = partial(Action, menu="puzzle", group="growth")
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
        self._controls = [actions.add(row) for row in rows]
        self._status = label(role="hint")
        self._status.setToolTip("Growth settings that you change apply from the next step")
        self._status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.pace = _make_combo("How fast growth plays", _PACES)
        self.pace.setCurrentIndex(self.pace.findData(USUAL_PACE))
        self.pace.activated.connect(lambda: player.set_pace(self.pace.currentData()))
        self.display = _make_combo("What is shown while it grows", _DISPLAYS)
        self.display.activated.connect(lambda: player.set_display(self.display.currentData()))
        layout = QHBoxLayout(self)
        layout.setSpacing(4)
        for action in self._controls:
            layout.addWidget(action_button(action))
        layout.addSpacing(6)
        layout.addWidget(self._status, 1)
        layout.addWidget(self.pace)
        layout.addWidget(self.display)
        player.changed.connect(self._refresh)
        self._document.design_changed.connect(self._refresh)
        self._refresh()

    def _toggle(self) -> None:
        self._player.pause() if self._player.playing else self._player.play()

    def _refresh(self) -> None:
        player = self._player
        style = self._document.style
        grows = style is not None and style.grow is not None
        self.display.setCurrentIndex(self.display.findData(player.display))
        self.setVisible(grows)
        for action in self._controls:
            action.setEnabled(grows)
        self._controls[1].setIcon(icon("pause" if player.playing else "play"))
        if player.playing:
            self._status.setText(f"Step {player.steps}")
        elif player.midway:
            self._status.setText(f"Paused at step {player.steps}")
        else:
            self._status.setText(f"Settled at step {player.steps}" if player.steps else "Play to watch it grow")


def _make_combo(tip: str, titles: dict[Any, str]) -> QComboBox:
    combo = QComboBox()
    for value, title in titles.items():
        combo.addItem(title, value)
    combo.setToolTip(tip)
    combo.setAccessibleName(tip)
    return combo
