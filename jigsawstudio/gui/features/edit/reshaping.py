"""One gesture that reshapes seams, checked live on a small patch of the cut."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.analysis.faults import find_faults
from jigsawstudio.editing.patch import Crossing, extract_patch_around, graft_patch, inner_pieces
from jigsawstudio.gui.document.document import Document
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Fault, FaultKind

Edit = Callable[[Cut, np.ndarray], Cut]
"""Takes a cut, and the indices in it of the seams that the gesture is on."""

_MOST_REBUILT = 5000
_MOST_CHECKED = 40
"""The faults of more pieces than this wait for the end of the gesture."""


def rebuild(document: Document, name: str, edit: Callable[[Cut], Cut]) -> None:
    """Make an edit that finds the pieces anew: at once, or on the worker if that would stall the window."""
    if len(document.puzzle.cut.seams) <= _MOST_REBUILT:
        document.edit(name, edit(document.puzzle.cut))
    else:
        document.edit_on_worker(name, lambda cut, _: edit(cut))


class Reshaping:
    """Each attempt starts from the cut as it was, so that no error builds up in a long drag."""

    def __init__(self, document: Document, name: str, seams: ArrayLike) -> None:
        from jigsawstudio.pipeline.resolving import ResolvedDesign

        self._document, self._name = document, name
        self._puzzle = document.puzzle
        cut = self._cut = self._puzzle.cut
        self._faults = self._puzzle.faults
        # Resolved afresh: the puzzle's own prepared geometry belongs to the document's thread.
        rules, usual = ResolvedDesign(self._puzzle.design).rules, cut.usual_area
        # A sliver is measured against the whole puzzle's pieces, not the patch's.
        self._rules = replace(rules, asked_area=rules.asked_area or (lambda _: usual))
        self._patch = extract_patch_around(cut, seams)
        _ = cut.rings, self._patch.rings, self._patch.parts  # traced once here, they serve every attempt
        self._seams = self._patch.seam_index(cut.seams.ids[np.asarray(seams, np.int64)])

    def attempt(self, edit: Edit) -> None:
        """Raises `Crossing`, and keeps the last result, if lines would cross."""
        edited = edit(self._patch, self._seams)
        changed = _find_redrawn(self._patch, edited)
        pieces, material = inner_pieces(edited, changed), self._puzzle.design.material
        found = find_faults(edited, material, self._rules, pieces) if len(pieces) <= _MOST_CHECKED else ()
        touched = set(edited.piece_ids[pieces].tolist())
        before = [fault for fault in self._puzzle.faults if fault.piece in touched]
        if _any_crossing(found) and not _any_crossing(before):
            raise Crossing
        self._faults = (*(fault for fault in self._puzzle.faults if fault.piece not in touched), *found)
        self._cut = graft_patch(self._puzzle.cut, edited, changed) if len(changed) else self._puzzle.cut

    def preview(self) -> None:
        self._document.preview(self._cut, self._faults)

    def commit(self, gesture: object = None) -> None:
        cut = self._cut
        if cut is not self._puzzle.cut:
            # Traced afresh, its junctions are numbered as they will be after a redo or in the saved file.
            cut = Cut(cut.seams, cut.pieces, cut.engravings, cut.repeat)
        self._document.edit(self._name, cut, self._faults, gesture)


def _find_redrawn(old: Cut, new: Cut) -> np.ndarray:
    """The seams that differ between two cuts of one graph."""
    moved = [a.tobytes() != b.tobytes() for a, b in zip(old.chains, new.chains, strict=True)]
    return np.flatnonzero((old.seams.records != new.seams.records) | moved)


def _any_crossing(faults: Sequence[Fault]) -> bool:
    return any(fault.kind == FaultKind.CROSSING for fault in faults)
