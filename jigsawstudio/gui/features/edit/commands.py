"""The edits that menus and keys apply to the selection."""

from collections.abc import Callable
from functools import partial
from itertools import count

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from jigsawstudio.editing import tabs
from jigsawstudio.editing.pieces import merge_pieces, seams_between
from jigsawstudio.editing.pins import pin_seams
from jigsawstudio.editing.points import add_point, anchor_of, remove_point
from jigsawstudio.editing.tab_finding import find_tab
from jigsawstudio.geometry import bezier, rng
from jigsawstudio.gui.canvas.paths import rect_of
from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.repairing import repair, run_or_explain
from jigsawstudio.gui.features.edit.reshaping import Reshaping, rebuild
from jigsawstudio.gui.features.edit.selection import NONE, Selection
from jigsawstudio.gui.features.edit.targets import Target, TargetKind
from jigsawstudio.gui.features.tab_designer.thumbnails import shape_icon, shape_title
from jigsawstudio.gui.services.actions import Action, Actions
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.widgets.wording import name_some
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.fault import Fault
from jigsawstudio.pipeline.resizing import pitch_of
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.library import all_shapes
from jigsawstudio.styles.tabs.shapes import KINDS

_AT_ONCE = 4
"""The tabs of more seams than this are edited on the worker."""
_SIZE_STEP = 1.08
_SLIDE_STEP = 0.03
_TAB_STEPS = ("tab-larger", "tab-smaller", "tab-back", "tab-forward")

_TIPS = {
    "flip": "Turns the tab into the other piece",
    "roll": "Draws or grows only the selection again",
    "delete": "Removes the selected points, or the seams so that their pieces become one",
    "pin": "A new variation keeps what is pinned",
    "fix-selection": "Repairs the faults of the selected pieces",
    "unpin-all": "Lets a new variation change every seam",
}


class Commands(QObject):
    def __init__(
        self, document: Document, canvas: Canvas, notifier: Notifier, actions: Actions, selection: Selection
    ) -> None:
        super().__init__(document)
        self._document, self._canvas, self._notifier = document, canvas, notifier
        self._actions = actions
        self._selection = selection
        self._rolls = count()
        rows = (
            ("select-all", "edit", "Select &all pieces", self._select_all, "Ctrl+A", "selection"),
            ("flip", "edit", "&Flip tab", partial(self._on_tabs, "Flip", tabs.flip_tab), "F", "tabs"),
            ("roll", "edit", "Roll a&gain", self._roll, "R", "tabs"),
            ("tab-larger", "adjust-tab", "&Larger", partial(self._resize, _SIZE_STEP), "+; =", "tabs"),
            ("tab-smaller", "adjust-tab", "&Smaller", partial(self._resize, 1 / _SIZE_STEP), "-", "tabs"),
            ("tab-back", "adjust-tab", "Slide left or &up", partial(self._slide, -_SLIDE_STEP), "<", "tabs"),
            ("tab-forward", "adjust-tab", "Slide right or &down", partial(self._slide, _SLIDE_STEP), ">", "tabs"),
            ("delete", "edit", "&Delete seam", self._delete, "Del; Backspace", "pieces"),
            ("pin", "edit", "&Pin", self._pin, "P", "pieces"),
            ("fix-selection", "edit", "Fi&x", self._fix, "X", "pieces"),
            ("unpin-all", "edit", "U&npin everything", self._unpin_all, "", "pieces"),
            ("zoom-selection", "view", "Zoom to &selection", self._zoom, "Z", "zoom"),
        )
        self._adjust = actions.add_submenu("adjust-tab", "edit", "Adjust tab", "tabs")
        self.shapes = actions.add_submenu("tab-shape", "edit", "Tab shape", "tabs")
        for id, menu, text, handler, shortcut, group in rows:
            actions.add(
                Action(
                    id, menu, text, partial(self._in_turn, id, handler), shortcut, tip=_TIPS.get(id, ""), group=group
                )
            )
        self.shapes.aboutToShow.connect(lambda: notifier.attempt(self._list_shapes))
        selection.changed.connect(self._refresh)
        self._document.changed.connect(self._refresh)
        self._refresh()

    def offer(self, menu: QMenu, target: Target | None) -> None:
        """Fill a context menu with what applies to the selection."""
        groups = (
            (self._actions["fix-selection"],),
            (self._actions["flip"], self._actions["roll"], self.shapes.menuAction(), self._adjust.menuAction()),
            (self._actions["pin"], self._actions["delete"]),
            (self._actions["zoom-selection"], self._actions["select-all"]),
        )
        if target and target.kind is TargetKind.SEAM and self._selection.seam is not None:
            menu.addAction("Add point here", lambda: self._notifier.attempt(self.add_point, target))
        for group in groups:
            menu.addActions([entry for entry in group if entry.isEnabled()])
            menu.addSeparator()

    def add_point(self, target: Target) -> None:
        self._document.edit("Add point", add_point(self._cut, target.index, target.place))
        self._selection.select(target.index, points=[3 * int(target.place) + 3])

    def _in_turn(self, id: str, handler: Callable[[], None]) -> None:
        """A command waits for a step that is on its way, which it would otherwise cancel."""
        if self._document.pending:
            self._document.when_ready(self._actions[id].trigger)
        else:
            handler()

    @property
    def _cut(self) -> Cut:
        return self._document.puzzle.cut

    @property
    def _tab_seams(self) -> np.ndarray:
        """The seams that tab edits go to: those selected, or those with a tab around the selected pieces."""
        lines = self._selection.lines
        return lines[self._cut.seams.has_tab[lines]] if len(self._selection.pieces) else lines

    @property
    def _seams_to_delete(self) -> np.ndarray:
        pieces = self._selection.pieces
        return seams_between(self._cut, pieces) if len(pieces) else self._selection.seams

    @property
    def _anchors(self) -> list[int]:
        """The selected points that can be removed."""
        seam = self._selection.seam
        last = 0 if seam is None else 3 * len(self._cut.chains[seam])
        return sorted({anchor_of(point) for point in self._selection.points} - {0, last}, reverse=True)

    @property
    def _pieces_to_roll(self) -> np.ndarray:
        """The pieces that rolling makes again. A seam without a tab to roll stands for its two pieces."""
        cut, selection = self._cut, self._selection
        if self._document.style is None or (cut.seams.has_tab[selection.seams]).any():
            return NONE
        pieces = np.union1d(selection.pieces, cut.pieces_of(selection.seams))
        return pieces[cut.is_plain[pieces]]

    @property
    def _faults(self) -> list[Fault]:
        pieces = np.union1d(self._selection.pieces, self._cut.pieces_of(self._selection.seams))
        ids = set(self._cut.piece_ids[pieces].tolist())
        return [fault for fault in self._document.puzzle.faults if fault.piece in ids]

    def _refresh(self) -> None:
        cut, selection = self._cut, self._selection
        lines, tabbed, to_roll, faults = selection.lines, self._tab_seams, self._pieces_to_roll, self._faults
        recorded = (cut.seams.has_tab[lines]).any()
        has_tab = bool(recorded or any(find_tab(cut, seam) for seam in tabbed[:_AT_ONCE]))
        noun = name_some("piece", selection.pieces) if len(selection.pieces) else name_some("seam", lines)
        removal = "&Delete point" if selection.points else "&Merge pieces" if len(selection.pieces) else ""
        states = {
            "flip": (len(tabbed), f"&Flip {name_some('tab' if has_tab else 'seam', tabbed)}"),
            "roll": (
                len(to_roll) or recorded,
                f"Roll {name_some('piece', to_roll) if len(to_roll) else name_some('tab', tabbed)} a&gain",
            ),
            "delete": (self._anchors if selection.points else len(self._seams_to_delete), removal or f"&Delete {noun}"),
            "pin": (len(lines), f"{'&Pin' if cut.seams.free[lines].any() or not len(lines) else 'Un&pin'} {noun}"),
            "fix-selection": (faults, f"Fi&x {faults[0].kind if len(faults) == 1 else 'faults here'}"),
            "unpin-all": (cut.seams.pinned.any(), ""),
            "zoom-selection": (not selection.is_empty, ""),
        } | dict.fromkeys(_TAB_STEPS, (has_tab, ""))
        for id, (enabled, text) in states.items():
            self._actions[id].setEnabled(bool(enabled))
            if text:
                self._actions[id].setText(text)
        self._adjust.setEnabled(has_tab)
        self.shapes.setEnabled(bool(len(lines)))

    def _select_all(self) -> None:
        self._canvas.set_tool(None)
        self._selection.select(pieces=np.flatnonzero(self._cut.piece_kinds != PieceKind.FRAME))

    def _zoom(self) -> None:
        seams = np.union1d(self._selection.seams, self._cut.seams_of(self._selection.pieces))
        margin = pitch_of(self._cut) / 2
        box = rect_of(bezier.bounds(self._cut.chains.take(seams).curves))
        self._canvas.fit(box.adjusted(-margin, -margin, margin, margin))

    def _on_tabs(self, verb: str, edit: tabs.TabEdit, seams: np.ndarray | None = None) -> None:
        chosen = self._tab_seams if seams is None else seams
        name, context = f"{verb} {name_some('tab', chosen)}", tabs.tab_context(self._document.puzzle.design)
        if len(chosen) > _AT_ONCE:
            self._document.edit_on_worker(
                name, lambda cut, progress: tabs.edit_each(cut, chosen, edit, context, progress)
            )
        else:
            reshaping = Reshaping(self._document, name, chosen)
            reshaping.attempt(lambda cut, seams: tabs.edit_each(cut, seams, edit, context))
            reshaping.commit()

    def _resize(self, factor: float) -> None:
        self._on_tabs("Resize", lambda cut, seam, context: tabs.resize_tab(cut, seam, factor, context))

    def _slide(self, share: float) -> None:
        def slide(cut: Cut, seam: int, context: TabContext) -> Cut:
            chord = np.diff(cut.junctions[cut.ends[seam]], axis=0)[0]
            return tabs.slide_tab(
                cut, seam, share * bezier.norms(chord) * np.sign(chord[np.abs(chord).argmax()]), context
            )

        self._on_tabs("Slide", slide)

    def _list_shapes(self) -> None:
        self.shapes.clear()
        carried = self._document.puzzle.design.tab_shapes
        for name in (*KINDS, *all_shapes(carried)):
            title = shape_title(name).replace("&", "&&")
            self.shapes.addAction(shape_icon(name, carried), title, partial(self._notifier.attempt, self._swap, name))
        self.shapes.addSeparator()
        self.shapes.addAction("No tab", partial(self._notifier.attempt, self._swap, ""))

    def _swap(self, shape: str) -> None:
        verb = "Swap" if shape else "Remove"
        self._on_tabs(verb, lambda cut, seam, context: tabs.swap_tab(cut, seam, shape, context), self._selection.lines)

    def _roll(self) -> None:
        from jigsawstudio.pipeline.patches import redo_pieces

        pieces = self._pieces_to_roll
        if not len(pieces):
            self._on_tabs("Roll", tabs.reroll_tab)
            return
        seed = rng.subseed(self._document.design.seed, "roll again", next(self._rolls))
        self._selection.select(pieces=pieces)
        self._selection.keep_area()
        name = f"Roll {name_some('piece', pieces)} again"
        excuse = "nothing here can change: unpin it, or select more pieces"
        run_or_explain(
            self._document, name, lambda puzzle, progress: redo_pieces(puzzle, pieces, seed, progress), excuse
        )

    def _delete(self) -> None:
        cut, seam = self._cut, self._selection.seam
        if seam is not None and self._selection.points:
            for point in self._anchors:
                cut = remove_point(cut, seam, point)
            self._document.edit("Delete point", cut)
            return
        seams = self._seams_to_delete
        self._selection.select(pieces=cut.pieces_of(seams))
        rebuild(self._document, "Merge pieces", lambda cut: merge_pieces(cut, seams))

    def _pin(self) -> None:
        lines = self._selection.lines
        name = self._actions["pin"].iconText()
        self._document.edit(name, pin_seams(self._cut, lines, bool(self._cut.seams.free[lines].any())))

    def _unpin_all(self) -> None:
        self._document.edit("Unpin everything", pin_seams(self._cut, np.arange(len(self._cut.seams)), False))

    def _fix(self) -> None:
        repair(self._document, self._actions["fix-selection"].iconText(), self._faults)
