"""How large a job's bed is."""

from jigsawstudio.model.machine import Machine
from jigsawstudio.storage.beds import Size, beds, parse_bed
from jigsawstudio.storage.machines import choose_machine

_PAPERS = ("A4", "A3", "Letter", "Tabloid")
_PAPER_TOLERANCE = 1.0
"""mm; people type Letter as 279x216."""


def bed_of(machine: Machine) -> Size | None:
    """The bed that the job gives, or else that of the user's laser. None is no limit."""
    return parse_bed(machine.bed.strip() or choose_machine(machine).bed)


def is_paper_size(bed: Size) -> bool:
    """Whether the bed, either way round, is a paper for desktop printers."""
    return any(
        abs(max(bed) - max(paper)) <= _PAPER_TOLERANCE and abs(min(bed) - min(paper)) <= _PAPER_TOLERANCE
        for paper in map(beds().__getitem__, _PAPERS)
    )
