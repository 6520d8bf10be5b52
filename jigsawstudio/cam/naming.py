"""Which files a job takes in a format that holds one sheet to a file."""

from jigsawstudio.cam.job import MachineJob, PartKind, Sheet

_PART_NAMES = "|".join(kind for kind in PartKind if kind != PartKind.PUZZLE)
ENDING = rf"(-({_PART_NAMES}))?(-\d+)?"
"""A regular expression for every ending that `name_sheets` can give."""


def name_sheets(job: MachineJob) -> dict[str, Sheet]:
    """The sheet for each file, by what is added to the name that the user gave: "", "-1", "-jig", "-marks-1"."""
    named = {}
    for part in job.parts:
        part_ending = "" if part.kind == PartKind.PUZZLE else f"-{part.kind}"
        digits = len(str(len(part.sheets)))
        for number, sheet in enumerate(part.sheets, 1):
            if sheet.operations:
                named[f"{part_ending}-{number:0{digits}}" if len(part.sheets) > 1 else part_ending] = sheet
    return named
