"""Small parts that every panel uses."""

from collections.abc import Callable, Iterable
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import (
    QBoxLayout,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from jigsawstudio.gui.widgets.icons import icon

_LABEL_WIDTH = 114
ICON_SIZE = QSize(18, 18)
_SPACING = 6


def _fill_box(box: QWidget, layout: QBoxLayout, widgets: Iterable[QWidget | None], spacing: int = _SPACING) -> QWidget:
    box.setLayout(layout)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for widget in widgets:
        if widget is None:
            layout.addStretch(1)
        else:
            layout.addWidget(widget)
    return box


def row(*widgets: QWidget | None) -> QWidget:
    """None stands for a stretch."""
    return _fill_box(QWidget(), QHBoxLayout(), widgets)


def column(*widgets: QWidget | None) -> QWidget:
    return _fill_box(QWidget(), QVBoxLayout(), widgets)


def stack(panel: QWidget, *widgets: QWidget | None, spacing: int = _SPACING) -> QVBoxLayout:
    """Make `panel` a column of the widgets."""
    _fill_box(panel, layout := QVBoxLayout(), widgets, spacing)
    return layout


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


def large(widget: QWidget, pixels: int) -> QWidget:
    widget.setStyleSheet(f"font-size: {pixels}px; font-weight: 600;")
    return widget


def labelled(title: str, widget: QWidget) -> QWidget:
    name = label(title, wrap=True)
    name.setFixedWidth(_LABEL_WIDTH)
    name.setBuddy(widget)
    widget.setAccessibleName(title)
    return row(name, widget)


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


def push_button(text: str, tip: str, handler: Callable[[], object]) -> QPushButton:
    button = QPushButton(text)
    button.setToolTip(wrapped_tip(tip))
    button.clicked.connect(lambda: handler())
    return button


def tile(text: str, picture: QIcon, size: QSize, tip: str, handler: Callable[[], object]) -> QToolButton:
    """A picture over its name, to choose among others."""
    button = QToolButton()
    button.setObjectName("thumbnail")
    button.setText(text)
    button.setIcon(picture)
    button.setIconSize(size)
    button.setToolTip(tip and wrapped_tip(tip))
    button.setCheckable(True)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    button.clicked.connect(lambda: handler())
    return button


def tile_grid(tiles: Iterable[QToolButton], columns: int) -> QWidget:
    box = QWidget()
    grid = QGridLayout(box)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(1)
    for index, button in enumerate(tiles):
        grid.addWidget(button, *divmod(index, columns))
    return box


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
