"""Small parts that every panel uses."""

from collections.abc import Callable
from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel, QLineEdit, QPushButton, QToolButton, QVBoxLayout, QWidget

from jigsawstudio.gui.icons import icon
from jigsawstudio.model.errors import InputError

if TYPE_CHECKING:
    from jigsawstudio.gui.window import MainWindow

LABEL_WIDTH = 114
ICON_SIZE = QSize(18, 18)


def _box(layout: QBoxLayout, widgets: tuple[QWidget | None, ...]) -> QWidget:
    box = QWidget()
    box.setLayout(layout)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for widget in widgets:
        if widget is None:
            layout.addStretch(1)
        else:
            layout.addWidget(widget)
    return box


def row(*widgets: QWidget | None) -> QWidget:
    """None stands for a stretch."""
    return _box(QHBoxLayout(), widgets)


def column(*widgets: QWidget | None) -> QWidget:
    return _box(QVBoxLayout(), widgets)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Shows text as text, whatever it holds. The roles are in the style sheet."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


def heading(text: str) -> QLabel:
    widget = label(text.upper(), "heading")
    widget.setContentsMargins(0, 6, 0, 0)
    widget.setIndent(0)
    return widget


def hint(text: str = "") -> QLabel:
    return label(text, "hint", wrap=True)


def labelled(title: str, widget: QWidget) -> QWidget:
    name = label(title, wrap=True)
    name.setFixedWidth(LABEL_WIDTH)
    name.setBuddy(widget)
    widget.setAccessibleName(title)
    return row(name, widget)


def sentence(text: str) -> str:
    """With a capital, unless it starts with something like a file's name."""
    return text[:1].upper() + text[1:] if text.split(" ")[0].isalpha() else text


def wrapped_tip(text: str) -> str:
    """Qt breaks a tooltip into lines only if it is rich text."""
    return f"<p>{escape(text)}</p>"


def tool_button(icon_name: str, tip: str, handler: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon(icon_name))
    button.setIconSize(ICON_SIZE)
    button.setToolTip(tip)
    button.setAccessibleName(tip)
    button.clicked.connect(lambda: handler())
    return button


def action_button(action: QAction, with_text: bool = False) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setIconSize(ICON_SIZE)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if with_text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def primary_button(action: QAction, icon_name: str = "") -> QPushButton:
    button = QPushButton(action.iconText().removesuffix("…"))
    if icon_name:
        button.setIcon(icon(icon_name, "on_accent"))
    button.setProperty("primary", True)
    button.setToolTip(action.toolTip())
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(action.trigger)
    action.enabledChanged.connect(button.setEnabled)
    return button


class Entry(QLineEdit):
    """A typed value. What `read` refuses is explained in the window, and the old text comes back."""

    entered = Signal(object)

    def __init__(self, window: "MainWindow", read: Callable[[str], object]) -> None:
        super().__init__()
        self._window, self._read, self._shown = window, read, ""
        self.editingFinished.connect(self._commit)

    def show_text(self, text: str) -> None:
        """Leaves alone what the user is typing."""
        self._shown = text
        if not (self.hasFocus() and self.isModified()):
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        """Undo and redo belong to the document, unless something is being typed."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and not self.isModified():
            with_control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            return (with_control and event.key() in (Qt.Key.Key_Z, Qt.Key.Key_Y)) or super().event(event)
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self.setText(self._shown)
        else:
            super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.selectAll()
            event.accept()

    def _commit(self) -> None:
        typed = self.text()
        self.setText(self._shown)
        if typed != self._shown:
            try:
                self.entered.emit(self._read(typed))
            except InputError as error:
                self._window.complain(error)
