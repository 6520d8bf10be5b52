"""Adds Play to the window."""

from functools import cache
from typing import TYPE_CHECKING

from jigsawstudio.gui.services.actions import Action
from jigsawstudio.gui.shell.studio import Studio
from jigsawstudio.gui.widgets.controls import action_button

if TYPE_CHECKING:
    from jigsawstudio.gui.features.play.host import Host


def install(studio: Studio) -> None:
    @cache
    def host() -> "Host":
        from jigsawstudio.gui.features.play.host import Host

        return Host(studio.document, studio.tasks, studio.dialogs, studio.preferences, studio.workspace)

    tip = "Try this puzzle on the screen, or play any picture"
    row = Action("play", "puzzle", "&Play…", lambda: host().show_lobby(), "Ctrl+P", "piece", tip, group="play")
    studio.workspace.top_bar.addWidget(action_button(studio.actions.add(row), with_text=True))
