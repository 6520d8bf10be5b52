"""The light and the dark look."""

from dataclasses import dataclass, fields
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from jigsawstudio.model.files import resource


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
    "border": ("Mid", "Dark", "Shadow"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText", "BrightText"),
    "muted": ("PlaceholderText",),
    "accent": ("Highlight", "Accent", "Link", "LinkVisited"),
    "on_accent": ("HighlightedText",),
}


def colors() -> Colors:
    return DARK if QApplication.palette().window().color() == DARK.panel else LIGHT


def apply_theme(shades: Colors) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    names = {field.name: getattr(shades, field.name).name() for field in fields(shades)}
    icons = resource("icons").as_posix()
    sheet = Template(resource("window.qss").read_text("utf-8")).substitute(names, icons=icons)
    if sheet == application.styleSheet():
        return
    palette = QPalette(shades.field, shades.panel)
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(getattr(QPalette.ColorRole, role), getattr(shades, name))
            if name == "text":
                palette.setColor(QPalette.ColorGroup.Disabled, getattr(QPalette.ColorRole, role), shades.muted)
    if not application.styleSheet():
        application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(sheet)


def tinted(color: QColor, opacity: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(opacity)
    return result
