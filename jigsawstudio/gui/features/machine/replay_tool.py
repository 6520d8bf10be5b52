"""Watch the head cut the puzzle."""

from functools import cached_property
from typing import TYPE_CHECKING

from jigsawstudio.gui.canvas.tool import Tool
from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.layouts import Layouts
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks

if TYPE_CHECKING:
    from jigsawstudio.gui.features.machine.replay import Replay


class ReplayTool(Tool):
    name = "replay"
    title = "Replay the tool path"
    icon = "tool-path"
    shortcut = "Ctrl+R"
    hint = "Straight coloured lines are travel, with the beam off. Escape goes back to the puzzle."

    def __init__(
        self,
        document: Document,
        canvas: Canvas,
        tasks: Tasks,
        layouts: Layouts,
        notifier: Notifier,
        workspace: Workspace,
    ) -> None:
        super().__init__(document)
        self._document, self._canvas, self._tasks = document, canvas, tasks
        self._layouts, self._notifier, self._workspace = layouts, notifier, workspace

    @cached_property
    def replay(self) -> "Replay":
        from jigsawstudio.gui.features.machine.replay import Replay

        return Replay(self._document, self._canvas, self._tasks, self._layouts, self._notifier, self._workspace)

    def activate(self) -> None:
        self.replay.begin()

    def deactivate(self) -> None:
        self.replay.end()
