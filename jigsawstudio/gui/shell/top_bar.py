"""The bar under the menus."""

from PySide6.QtWidgets import QHBoxLayout, QToolBar, QWidget


class TopBar(QToolBar):
    """Features add to `line`, from the left. The primary button stays in the right corner."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("Top bar")
        self.setMovable(False)
        holder = QWidget()
        self.line, self.corner = QHBoxLayout(), QHBoxLayout(holder)
        self.line.setSpacing(3)
        self.corner.setContentsMargins(0, 0, 0, 0)
        self.corner.addLayout(self.line, 1)
        self.addWidget(holder)
