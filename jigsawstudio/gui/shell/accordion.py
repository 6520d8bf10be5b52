"""The sections on the left, in the order of the work. One is open, and the others' headers stay in view."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from jigsawstudio.gui.widgets.controls import ICON_SIZE, label
from jigsawstudio.gui.widgets.icons import icon

_ORDER = ("outline", "whimsies", "style", "lines", "material", "picture")
"""Ids. Other sections follow these, in the order in which they are added."""
_WIDTH = 328


class Section:
    def __init__(self, title: str) -> None:
        self.title = title
        self.header = QPushButton()
        self.header.setObjectName("section")
        self.header.setAccessibleName(title)
        self.header.setFixedHeight(32)
        self.header.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._arrow = QPushButton()
        self._arrow.setStyleSheet("border: none; background: none; padding: 0")
        self._arrow.setIconSize(ICON_SIZE * 0.8)
        self._arrow.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._arrow.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._summary = label(role="hint")
        line = QHBoxLayout(self.header)
        line.setContentsMargins(10, 0, 14, 0)
        line.addWidget(self._arrow)
        line.addWidget(label(title, "title"))
        line.addStretch()
        line.addWidget(self._summary)
        content = QWidget()
        content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._stack = QVBoxLayout(content)
        self._stack.setContentsMargins(14, 4, 12, 12)
        self._stack.setSpacing(8)
        self._stack.addStretch(1)
        self.body = QScrollArea()
        self.body.setWidgetResizable(True)
        self.body.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.body.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.body.setWidget(content)
        self.set_open(False)

    def add(self, widget: QWidget) -> None:
        self._stack.insertWidget(self._stack.count() - 1, widget)

    def set_summary(self, text: str) -> None:
        """A few words in the header, to be read while the section is closed."""
        self._summary.setText(self._summary.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, 190))

    def set_open(self, is_open: bool) -> None:
        self.body.setVisible(is_open)
        self._arrow.setIcon(icon("chevron-down" if is_open else "chevron-right", "muted"))


class Accordion(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sections: dict[str, Section] = {}
        self.current = ""
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        self._layout.addStretch()
        self.setMinimumWidth(_WIDTH)

    def sizeHint(self) -> QSize:
        return QSize(_WIDTH, 400)

    @property
    def ids(self) -> list[str]:
        """From the top down."""
        return sorted(self.sections, key=lambda id: _ORDER.index(id) if id in _ORDER else len(_ORDER))

    def add(self, id: str, title: str) -> Section:
        section = self.sections[id] = Section(title)
        section.header.clicked.connect(lambda: self.open("" if self.current == id else id))
        place = 2 * self.ids.index(id)
        self._layout.insertWidget(place, section.header)
        self._layout.insertWidget(place + 1, section.body, 1)
        return section

    def open(self, id: str) -> None:
        """An empty id closes them all."""
        self.current = id
        for other, section in self.sections.items():
            section.set_open(other == id)
