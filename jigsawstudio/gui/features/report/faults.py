"""The list of faults and notes, and their markers on the canvas."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QPushButton, QWidget

from jigsawstudio.gui.canvas.markers import Markers
from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Activity, Document
from jigsawstudio.gui.document.repairing import repair
from jigsawstudio.gui.services.actions import Action, Actions
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.widgets.controls import ICON_SIZE, hint, label, primary_button, row, stack, wrapped_tip
from jigsawstudio.gui.widgets.icons import icon
from jigsawstudio.gui.widgets.wording import sentence
from jigsawstudio.gui.widgets.wrapping_list import WrappingList
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault, FaultKind, Note
from jigsawstudio.model.units import number_of

Index = QModelIndex | QPersistentModelIndex
_MOST_LISTED = 200
_NO_VERDICT = {
    Activity.IDLE: "Not checked yet",
    Activity.CHECKING: "Checking…",
    Activity.UPDATING: "Working…",
    Activity.EDITING: "Working…",
}
_MEANINGS = {
    FaultKind.LOOSE_END: "A line ends in the material, so a piece is left open.",
    FaultKind.CROSSING: "Two lines cross away from a junction, which frees a sliver.",
    FaultKind.DOUBLE_CUT: "The beam passes twice here, and burns the edge.",
    FaultKind.THIN_NECK: "Part of a piece hangs on less than the material's minimum neck, and may break off.",
    FaultKind.SPIKE: "A long thin point, which chars or snaps.",
    FaultKind.SLIVER: "A piece far smaller than its neighbours.",
    FaultKind.UNLOCKED: "A straight pull takes this piece or group away.",
    FaultKind.TWISTS_OUT: "The piece can be slid and turned out of the puzzle's edge.",
    FaultKind.WEAK_ARM: "An arm is too long for its width, and would break in the hand.",
}


class _FindingsModel(QAbstractListModel):
    def __init__(self, units: Units) -> None:
        super().__init__(units)
        self._units = units
        self.rows: tuple[Fault | Note, ...] = ()

    def set_rows(self, rows: tuple[Fault | Note, ...]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        found = self.rows[index.row()]
        if role == Qt.ItemDataRole.DecorationRole:
            return icon("warning", "fault") if isinstance(found, Fault) else icon("note", "muted")
        if role == Qt.ItemDataRole.ToolTipRole:
            return wrapped_tip(_MEANINGS[found.kind] if isinstance(found, Fault) else found.text)
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        places = [f"at {self._units.place(*place, 0)}" for place in _place_of(found)]
        if isinstance(found, Note):
            return " ".join([sentence(found.text), *places])
        return f"{found.kind.capitalize()} {places[0]}\n{found.detail}".strip()


class FaultsPanel(QWidget):
    def __init__(self, document: Document, canvas: Canvas, notifier: Notifier, units: Units, actions: Actions) -> None:
        super().__init__()
        self._document, self._canvas = document, canvas
        self.markers = Markers(canvas, "fault", 8)
        self._note_markers = Markers(canvas, "muted", 6)
        self._chosen_marker = Markers(canvas, "accent", 16)
        self._refusal_marker = Markers(canvas, "fault", 18)
        self._model = _FindingsModel(units)
        self.list = WrappingList()
        self.list.setAccessibleName("Faults and notes")
        self.list.setModel(self._model)
        self.list.selectionModel().selectionChanged.connect(self._go_to_chosen)
        self.list.clicked.connect(self._go_to_chosen)
        self._sign, self.verdict, self._detail = label(), label(role="title"), hint()
        self.fix = QPushButton("Fix")
        self.fix.setToolTip("Repair the chosen fault, moving lines as little as possible")
        self.fix.clicked.connect(self._fix_chosen)
        tip = "Repair every fault, moving lines as little as possible"
        self._fix_all = actions.add(
            Action("fix-all", "puzzle", "&Fix all", self._repair, "Ctrl+Shift+F", "fix", tip, "faults")
        )
        self._next = actions.add(
            Action("next-fault", "puzzle", "Go to the ne&xt fault", self._go_to_next, "F8", group="faults")
        )
        self._buttons = row(self.fix, primary_button(self._fix_all))
        stack(self, row(self._sign, self.verdict, None), self._detail, self._buttons).addWidget(self.list, 1)
        self._document.shown_changed.connect(self._mark)
        self._document.changed.connect(self._refresh)
        self._document.shown_changed.connect(self._show_verdict)
        self._document.activity_changed.connect(self._show_verdict)
        canvas.restyled.connect(self._refresh)
        units.changed.connect(lambda: self._model.set_rows(self._model.rows))
        notifier.complained.connect(self._show_refusal)
        notifier.dismissed.connect(lambda: self._refusal_marker.mark([]))
        self._mark()
        self._refresh()

    @property
    def _chosen(self) -> Fault | Note | None:
        chosen = self.list.selectionModel().selectedIndexes()
        return self._model.rows[chosen[0].row()] if chosen else None

    def _mark(self) -> None:
        shown = self._document.shown
        self.markers.mark([(fault.x, fault.y) for fault in shown.faults])
        self._note_markers.mark([place for note in shown.notes for place in _place_of(note)])

    def _refresh(self) -> None:
        puzzle = self._document.puzzle
        # A designed puzzle's size is among the figures already. That of an imported cut may be a guess.
        notes = [note for note in puzzle.notes if note.code != "size" or self._document.style is None]
        rows: tuple[Fault | Note, ...] = (*puzzle.faults[:_MOST_LISTED], *notes[:_MOST_LISTED])
        if rows != self._model.rows:
            self._model.set_rows(rows)
        if self._chosen is None:
            self._go_to_chosen()
        self._show_verdict()

    def _show_verdict(self) -> None:
        document, count = self._document, len(self._document.puzzle.faults)
        if not document.verdict_holds:
            sign, verdict = icon("waiting", "muted"), _NO_VERDICT[document.activity]
            detail = "The verdict follows the check."
        elif count:
            sign, verdict = icon("warning", "fault"), number_of(count, "fault")
            detail = f"The first {_MOST_LISTED} are listed." if count > _MOST_LISTED else "Click one to see it."
        else:
            sign, verdict = icon("check", "good"), "Ready to cut"
            detail = f"No faults in {document.design.material.title}."
        self._sign.setPixmap(sign.pixmap(ICON_SIZE, self.devicePixelRatioF()))
        self.verdict.setText(verdict)
        self._detail.setText(detail)
        self._buttons.setVisible(bool(count))
        self._fix_all.setEnabled(bool(count) and not document.pending)
        self.fix.setEnabled(isinstance(self._chosen, Fault) and not document.pending)
        self._next.setEnabled(bool(count))

    def _go_to_chosen(self) -> None:
        chosen = self._chosen
        places = _place_of(chosen) if chosen else []
        self.fix.setEnabled(isinstance(chosen, Fault) and not self._document.pending)
        self._chosen_marker.mark(places)
        if places:
            self._canvas.zoom_to(*places[0])

    def _go_to_next(self) -> None:
        count = min(len(self._document.puzzle.faults), _MOST_LISTED)
        self.list.setCurrentIndex(
            self._model.index((self.list.currentIndex().row() + 1 if self._chosen else 0) % count)
        )

    def _fix_chosen(self) -> None:
        if isinstance(fault := self._chosen, Fault):
            self._repair(fault)

    def _repair(self, only: Fault | None = None) -> None:
        repair(self._document, f"Fix {only.kind}" if only else "Fix all faults", [only] if only else None)

    def _show_refusal(self, error: Exception) -> None:
        if isinstance(error, InputError) and error.place:
            self._refusal_marker.mark([error.place])
            self._canvas.reveal(*error.place)


def _place_of(found: Fault | Note) -> list[tuple[float, float]]:
    return [] if found.x is None or found.y is None else [(found.x, found.y)]
