"""A message that floats over the top of the canvas and never blocks the work."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.gui.widgets.controls import label, tool_button
from jigsawstudio.gui.widgets.icons import icon
from jigsawstudio.gui.widgets.wording import sentence

_NEWS_MILLISECONDS = 6000
_WIDEST = 560
_LONGEST = 600


class Banner(QFrame):
    """News goes away by itself; trouble stays until it is dismissed."""

    def __init__(self, parent: QWidget, notifier: Notifier) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self._notifier = notifier
        self.text = ""
        self.trouble = False
        self._sign, self._label = label(), label(wrap=True)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 6, 6, 6)
        layout.setSpacing(10)
        layout.addWidget(self._sign)
        layout.addWidget(self._label, 1)
        layout.addWidget(tool_button("close", "Dismiss", self.dismiss))
        self._timer = timer(self, _NEWS_MILLISECONDS, self.dismiss)
        notifier.told.connect(self._tell)
        parent.installEventFilter(self)
        self.hide()

    def _tell(self, text: str, trouble: bool) -> None:
        self.dismiss()
        self.text, self.trouble = text, trouble
        self._label.setText(sentence(text[:_LONGEST]))
        self._sign.setPixmap((icon("warning", "fault") if trouble else icon("check", "good")).pixmap(18, 18))
        self.setProperty("trouble", trouble)
        self.style().polish(self)
        self._place()
        self.show()
        self.raise_()
        if not trouble:
            self._timer.start()

    def dismiss(self) -> None:
        self._timer.stop()
        self.trouble = False
        self.hide()
        self._notifier.dismissed.emit()

    def dismiss_trouble(self) -> None:
        if self.trouble:
            self.dismiss()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        parent = self.parentWidget()
        assert parent
        room = parent.width()
        width = min(self._label.fontMetrics().horizontalAdvance(self._label.text()) + 100, _WIDEST, room - 40)
        self.setGeometry((room - width) // 2, 68, width, self.heightForWidth(width))
