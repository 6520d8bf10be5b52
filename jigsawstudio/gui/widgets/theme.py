"""The light and the dark look."""

import re
from dataclasses import dataclass
from functools import partial
from string import Template

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from jigsawstudio.storage.files import resource


@dataclass(frozen=True)
class Colors:
    panel: QColor
    field: QColor
    hover: QColor
    border: QColor
    text: QColor
    muted: QColor
    accent: QColor
    on_accent: QColor
    chosen: QColor
    canvas: QColor
    board: QColor
    ink: QColor
    fault: QColor
    good: QColor
    pin: QColor


_SHADES = {
    "panel": ("#fbfbfa", "#24262a"),
    "field": ("#f0f0ee", "#31343a"),
    "hover": ("#e5e5e2", "#3c4047"),
    "border": ("#dcdcd8", "#3a3d44"),
    "text": ("#22252a", "#e6e7e9"),
    "muted": ("#6b7078", "#9ba0a8"),
    "accent": ("#0b7a85", "#3cc0c9"),
    "on_accent": ("#ffffff", "#08282b"),
    "chosen": ("#d9edee", "#22474c"),
    "canvas": ("#e7e7e4", "#17181b"),
    "board": ("#fcf6e9", "#2e2c29"),
    "ink": ("#3d2f22", "#efdfc0"),
    "fault": ("#d12f2f", "#ff6f66"),
    "good": ("#23853f", "#5fcf80"),
    "pin": ("#c2610a", "#ffab4a"),
}
LIGHT, DARK = (Colors(**{name: QColor(pair[dark]) for name, pair in _SHADES.items()}) for dark in (0, 1))

_ROLES = {
    "panel": ("Window", "ToolTipBase", "AlternateBase"),
    "field": ("Base", "Button"),
    "hover": ("Light", "Midlight"),
    "border": ("Mid", "Dark"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText"),
    "muted": ("Shadow", "PlaceholderText"),
    "accent": ("Highlight", "Accent", "Link"),
    "on_accent": ("HighlightedText",),
    "chosen": ("LinkVisited",),
    "fault": ("BrightText",),
}
"""The style sheet takes each colour from the first of its roles in the palette, so one sheet serves both looks."""
_BATCH = 30


def colors() -> Colors:
    return DARK if QApplication.palette().window().color() == DARK.panel else LIGHT


def apply_theme(shades: Colors) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if not application.styleSheet():
        application.setStyle("Fusion")
        application.setPalette(_palette(shades))
        application.setStyleSheet(_style_sheet())
    elif shades is not colors():
        application.setPalette(_palette(shades))
        # A new sheet would restyle every widget at once and stall the window; most are hidden, and can wait.
        widgets = sorted(application.allWidgets(), key=QWidget.isVisible, reverse=True)
        _restyle(widgets, sum(map(QWidget.isVisible, widgets)))
        for window in filter(QWidget.isVisible, application.topLevelWidgets()):
            window.setUpdatesEnabled(False)  # painting takes as long again, so it gets a turn of its own
            QTimer.singleShot(1, window, partial(window.setUpdatesEnabled, True))


def _palette(shades: Colors) -> QPalette:
    palette = QPalette(shades.field, shades.panel)
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(getattr(QPalette.ColorRole, role), getattr(shades, name))
            if name == "text":
                palette.setColor(QPalette.ColorGroup.Disabled, getattr(QPalette.ColorRole, role), shades.muted)
    return palette


def _style_sheet() -> str:
    names = {name: "palette(" + re.sub(r"\B(?=[A-Z])", "-", roles[0]).lower() + ")" for name, roles in _ROLES.items()}
    return Template(resource("window.qss").read_text("utf-8")).substitute(names, icons=resource("icons").as_posix())


def _restyle(widgets: list[QWidget], now: int = _BATCH) -> None:
    for widget in filter(isValid, widgets[:now]):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    if later := widgets[now:]:
        QTimer.singleShot(1, lambda: _restyle(later))


def tinted(color: QColor, opacity: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(opacity)
    return result
