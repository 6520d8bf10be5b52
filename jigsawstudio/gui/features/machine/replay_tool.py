"""Watch the head cut the puzzle."""

from functools import cached_property
from typing import TYPE_CHECKING

from jigsawstudio.gui.canvas.tool import Tool

if TYPE_CHECKING:
    from jigsawstudio.gui.features.machine.replay import Replay


class ReplayTool(Tool):
    name = "replay"
    title = "Replay the tool path"
    icon = "tool-path"
    shortcut = "Ctrl+R"
    hint = "Straight coloured lines are travel, with the beam off. Escape goes back to the puzzle."

    @cached_property
    def replay(self) -> "Replay":
        from jigsawstudio.gui.features.machine.replay import Replay

        return Replay(self.window)

    def activate(self) -> None:
        self.replay.begin()

    def deactivate(self) -> None:
        self.replay.end()
