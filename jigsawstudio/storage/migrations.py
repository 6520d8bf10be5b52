"""Bringing a puzzle from an earlier format of the .jigsaw file up to the present one. No line of its cut moves."""

from dataclasses import replace

from jigsawstudio.model.design import NO_STYLE
from jigsawstudio.model.puzzle import Puzzle


def migrate(puzzle: Puzzle, version: int) -> Puzzle:
    """`puzzle` was read field by field from a file of format `version`."""
    return _migrate_from_1(puzzle) if version == 1 else puzzle


def _migrate_from_1(puzzle: Puzzle) -> Puzzle:
    """Format 1 has a style named "imported", whose one setting says that the pieces lie in a tray."""
    design = puzzle.design
    if design.style == "imported":
        design = design.but(style=NO_STYLE, settings={}, locks=not design.settings.get("tray"))
    return replace(puzzle, design=design, cut=puzzle.cut.mark_as_predating_handling_checks())
