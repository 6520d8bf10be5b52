"""The commands that change the chosen whimsy's kind, for its bar and its context menu."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QMenu

from jigsawstudio.model.whimsy import ALONG_LINES, Whimsy
from jigsawstudio.styles.registry import STYLES


def add_kind_commands(menu: QMenu, whimsy: Whimsy, change: Callable[[str, Whimsy], None]) -> None:
    """`change` takes the name of the undo step and the new whimsy."""

    def add(menu: QMenu, title: str, is_on: bool, step: str, new: Whimsy) -> None:
        action = menu.addAction(title)
        action.setCheckable(True)
        action.setChecked(is_on)
        action.triggered.connect(lambda: change(step, new))

    menu.addAction("Centre in the puzzle").triggered.connect(
        lambda: change("Centre whimsy", replace(whimsy, centre=None, centred=True, on_edge=False))
    )
    add(menu, "May touch others", whimsy.touches, "Let whimsy touch", replace(whimsy, touches=not whimsy.touches))
    add(menu, "On the edge", whimsy.on_edge, "Put whimsy on the edge", replace(whimsy, on_edge=not whimsy.on_edge))

    if whimsy.text:
        fonts = menu.addMenu("Font")
        fonts.setStyleSheet("QMenu { menu-scrollable: 1; }")
        for family in ("", *QFontDatabase.families(QFontDatabase.WritingSystem.Latin)):
            reset = replace(whimsy, font=family, figure=None)
            add(fonts, family.replace("&", "&&") or "Standard", whimsy.font == family, "Change font", reset)

    divisions = menu.addMenu("Divide")
    add(divisions, "One piece", not whimsy.is_divided, "Join whimsy", replace(whimsy, divide="", pieces=0))
    # One piece is too small to divide, so it takes the size of several.
    size = whimsy.size if whimsy.is_divided or whimsy.text or whimsy.locked else None
    ways = {ALONG_LINES: "Along its inner lines"} | {name: style.title for name, style in STYLES.items()}
    for way, title in ways.items():
        add(divisions, title, whimsy.divide == way, "Divide whimsy", replace(whimsy, divide=way, size=size))
