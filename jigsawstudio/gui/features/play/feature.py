"""Adds Play to the window."""

from functools import cache
from typing import TYPE_CHECKING

from jigsawstudio.gui.shell.actions import Action
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.widgets.controls import action_button

if TYPE_CHECKING:
    from jigsawstudio.gui.features.play.host import Host


def install(window: MainWindow) -> None:
    @cache
    def host() -> "Host":
        from jigsawstudio.gui.features.play.host import Host

        return Host(window)

    tip = "Try this puzzle on the screen, or play any picture"
    row = Action("play", "Puzzle", "&Play…", lambda: host().show_lobby(), "Ctrl+P", "piece", tip, group="play")
    window.top_bar.addWidget(action_button(window.add_action(row), with_text=True))
