"""A list whose rows are as tall as their text."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from jigsawstudio.gui.widgets.theme import colors

Index = QModelIndex | QPersistentModelIndex
_PADDING, _ICON_SIDE = 4, 15
_TEXT_LEFT = _ICON_SIDE + 3 * _PADDING


class WrappingList(QListView):
    """Qt measures a wrapped row without the style sheet's padding, and so cuts off its last line. This does not."""

    text_inset = _TEXT_LEFT + _PADDING
    """The pixels of a row's width that its text does not get."""

    def __init__(self) -> None:
        super().__init__()
        self.setItemDelegate(_Rows(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.scheduleDelayedItemsLayout()


class _Rows(QStyledItemDelegate):
    def __init__(self, view: QListView) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        height = max(self._lay_out_text(index).boundingRect().toAlignedRect().height(), _ICON_SIDE)
        return QSize(self._view.viewport().width(), height + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box, view = self._view.visualRect(index), self._view
        view.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, view)
        sign = QRect(box.left() + _PADDING, box.top() + _PADDING, _ICON_SIDE, _ICON_SIDE)
        painter.drawPixmap(
            sign, index.data(Qt.ItemDataRole.DecorationRole).pixmap(sign.size(), view.devicePixelRatioF())
        )
        painter.setPen(colors().text)
        self._lay_out_text(index).draw(painter, box.translated(_TEXT_LEFT, _PADDING).topLeft())

    def _lay_out_text(self, index: Index) -> QTextLayout:
        layout, wrapping = (
            QTextLayout(index.data().replace("\n", "\N{LINE SEPARATOR}"), self._view.font()),
            QTextOption(),
        )
        wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(wrapping)
        layout.beginLayout()
        top = 0.0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self._view.viewport().width() - WrappingList.text_inset)
            line.setPosition(QPointF(0, top))
            top += line.height()
        layout.endLayout()
        return layout
