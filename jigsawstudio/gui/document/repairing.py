"""Local changes on the worker that may turn out to change nothing."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from jigsawstudio.editing.changes import CutChange
from jigsawstudio.gui.document.document import Document
from jigsawstudio.model.design import NO_STYLE
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault, Note
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle

_NO_REPAIR = "that cannot be repaired automatically: move the seams by hand, merge pieces, or use fewer pieces"


def run_or_explain(document: Document, name: str, work: Callable[[Puzzle, Progress], Puzzle], excuse: str) -> None:
    """Work that changes nothing gives its `excuse`, and leaves no undo step."""

    def effective(puzzle: Puzzle, progress: Progress) -> Puzzle:
        result = work(puzzle, progress)
        if result.faults == puzzle.faults and CutChange.between(puzzle.cut, result.cut).is_empty:
            raise InputError(excuse)
        return result

    document.run(name, effective)


def repair(document: Document, name: str, only: Sequence[Fault] | None = None) -> None:
    def work(puzzle: Puzzle, progress: Progress) -> Puzzle:
        from jigsawstudio.pipeline.repairing import explain_remaining_faults, repair_puzzle

        progress("Repairing", 0)
        repaired = repair_puzzle(puzzle, only, progress)
        if repaired.faults and not repaired.changes and not only and puzzle.design.style == NO_STYLE:
            raise InputError(explain_remaining_faults(repaired))
        # As notes, the changes are listed below the faults, where a click zooms to each.
        changes = tuple(Note(f"Changed: {change.kind}", change.x, change.y, "change") for change in repaired.changes)
        return replace(repaired, notes=changes + tuple(note for note in repaired.notes if note.code != "change"))

    run_or_explain(document, name, work, _NO_REPAIR)
