"""What a change does to the cut."""

from enum import Enum, auto

from jigsawstudio.model.design import Design
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import FaultsRemain, Puzzle
from jigsawstudio.pipeline.resizing import bare_size, stretches
from jigsawstudio.styles.registry import find_style, settings_of
from jigsawstudio.styles.tabs.settings import TabSettings


class Effect(Enum):
    NONE = auto()
    EDIT = auto()
    """The cut changes by hand, and the design does not."""
    CHECK = auto()
    MOVE_WHIMSIES = auto()
    REGENERATE = auto()
    """Pinned seams stay."""
    START_OVER = auto()
    """Pinned seams cannot stay."""


def is_pinned(puzzle: Puzzle) -> bool:
    return bool(puzzle.cut.seams.records["pinned"].any())


def effect_of(puzzle: Puzzle, new: Design) -> Effect:
    old = puzzle.design

    def differs(*names: str) -> bool:
        return any(getattr(old, name) != getattr(new, name) for name in names)

    other_limits = (old.material.kerf, old.material.min_neck) != (new.material.kerf, new.material.min_neck)
    if find_style(old.style) is None:
        return Effect.CHECK if other_limits else Effect.NONE
    other_size = differs("size") and new.size != bare_size(puzzle.cut)
    if other_size or differs("style", "outline", "pieces", "grid", "piece_size") or reshaped_by_picture(old, new):
        return Effect.START_OVER
    steered = differs("picture") and (new.guides.follow > 0 or new.guides.size_map == "detail")
    other_tabs = differs("tab_shapes") and isinstance(settings_of(new), TabSettings)
    if steered or other_tabs or differs("settings", "seed", "growth", "guides"):
        return Effect.REGENERATE
    if other_limits and not is_pinned(puzzle):
        return Effect.REGENERATE
    if differs("whimsies"):
        return Effect.MOVE_WHIMSIES
    return Effect.CHECK if other_limits else Effect.NONE


def reshaped_by_picture(old: Design, new: Design) -> bool:
    """Whether the puzzle takes the proportions of a new picture."""
    other_file = (old.picture and old.picture.file) != (new.picture and new.picture.file)
    return other_file and stretches(new) and not isinstance(new.size, tuple)


def apply_effect(effect: Effect, puzzle: Puzzle, design: Design, progress: Progress) -> Puzzle:
    """Faults that remain do not refuse a design here: the window lists them, and export asks."""
    from jigsawstudio.pipeline.checking import checked
    from jigsawstudio.pipeline.generation import generate

    if effect is Effect.CHECK:
        return checked(design, puzzle.cut)
    if effect is Effect.MOVE_WHIMSIES:
        from jigsawstudio.pipeline.patches import move_whimsies

        return move_whimsies(puzzle, design, progress)
    keep = puzzle.cut if effect is Effect.REGENERATE and is_pinned(puzzle) else None
    try:
        return generate(design, progress, keep=keep)
    except FaultsRemain as error:
        if error.puzzle is None:
            raise
        return error.puzzle
