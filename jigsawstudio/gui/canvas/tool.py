"""What the pointer does on the canvas."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu


@dataclass(frozen=True)
class Pointer:
    """In mm. `reach` is how far away something may be and still count as under the pointer."""

    x: float
    y: float
    reach: float
    shift: bool = False
    control: bool = False
    alt: bool = False

    @property
    def point(self) -> np.ndarray:
        return np.array([self.x, self.y])


class Tool(QObject):
    """The canvas hands its input to one tool at a time. This one takes none of it, so the canvas pans."""

    name = "pan"
    title = "Pan"
    icon = "hand"
    shortcut = "H"
    hint = "Drag to pan, scroll to zoom."
    cursor = Qt.CursorShape.OpenHandCursor
    has_button = True
    """False for a tool that its own section or menu offers. The tool bar then shows it only while it is in use."""
    survives_changes = False
    """Whether a drag goes on when the document gets another cut."""

    def activate(self) -> None: ...

    def deactivate(self) -> None: ...

    def hover(self, pointer: Pointer) -> None: ...

    def leave(self) -> None: ...

    def press(self, pointer: Pointer) -> bool:
        """Return whether a drag begins. It ends in either `release` or `abort`."""
        return False

    def drag(self, pointer: Pointer) -> None: ...

    def release(self, pointer: Pointer) -> None: ...

    def abort(self) -> None:
        """The drag ends with no result: Escape, another tool, lost focus, or another cut."""

    def double_click(self, pointer: Pointer) -> None: ...

    def key(self, event: QKeyEvent) -> bool:
        """Return whether the key was used. If Escape is not, the canvas goes back to its default tool."""
        return False

    def context_menu(self, menu: QMenu, pointer: Pointer) -> None: ...
