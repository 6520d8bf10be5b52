"""Bringing a puzzle in line with a changed design, redoing no more than the change calls for."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design, Stage
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.limits import Limits
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.units import number_of
from jigsawstudio.model.whimsy import unplace
from jigsawstudio.pipeline.normalising import normalise
from jigsawstudio.pipeline.photos import find_picture_stage, study_photo
from jigsawstudio.pipeline.resizing import bare_size, carry_cut, carry_design, keeps_shape, stretches
from jigsawstudio.styles.registry import find_style


class Effect(Enum):
    """What a change of design does to the cut."""

    NONE = auto()
    CHECK = auto()
    """The lines stay, and their findings are made again."""
    MOVE_WHIMSIES = auto()
    """Only the pieces around the whimsies that came, went or moved are made again."""
    CARRY = auto()
    """The edited cut is scaled and shifted onto the same outline at another size, or in another frame."""
    REGENERATE = auto()
    """Pinned seams stay, and the rest is made again."""
    START_OVER = auto()
    """Pinned seams cannot stay."""


@dataclass(frozen=True)
class Change:
    """A normalised design and its effect. `drops_pins` is the moment to ask the user."""

    design: Design
    effect: Effect
    drops_pins: bool


def plan_change(puzzle: Puzzle, design: Design) -> Change:
    """Decide what `update` will do, without doing it. Raises `InputError` for a design that the puzzle cannot take."""
    return _plan_normalised_change(puzzle, normalise(design))


def _plan_normalised_change(puzzle: Puzzle, design: Design) -> Change:
    if design.whimsies == puzzle.design.whimsies and design.packing != puzzle.design.packing:
        design = design.but(whimsies=unplace(design.whimsies))  # more figures or another cover need them packed again
    if _is_pinned(puzzle) and _takes_picture_proportions(puzzle.design, design):
        design = design.but(size=bare_size(puzzle.cut))  # a picture's proportions are not worth the hand edits
    effect = _find_effect(puzzle, design)
    return Change(design, effect, effect is Effect.START_OVER and _is_pinned(puzzle))


def update(puzzle: Puzzle, design: Design, progress: Progress = silent) -> Puzzle:
    """The checked puzzle of `design`, keeping all of `puzzle` that the change leaves valid.

    Whimsies, brush strokes and the picture that `design` leaves unchanged keep their place on a resized or framed
    outline. Faults that remain do not refuse the design: they are in the result, and export refuses them.
    """
    # These load the kernels, which planning a change does not need.
    from jigsawstudio.pipeline.checking import check_and_repair, checked, ensure_checked
    from jigsawstudio.pipeline.generation import generate_anyway
    from jigsawstudio.pipeline.patches import move_whimsies, restore_count

    change = _plan_normalised_change(puzzle, study_photo(normalise(design), progress))
    design, effect = change.design, change.effect
    if effect is Effect.NONE:
        return ensure_checked(puzzle.with_design(design))
    if effect is Effect.CHECK:
        return checked(design, puzzle.cut, puzzle.resolved)
    if effect is Effect.MOVE_WHIMSIES:
        return _note_changed_count(move_whimsies(puzzle, design, progress), puzzle.cut)

    resized = _is_resized(puzzle, design) and keeps_shape(puzzle, design)
    if _is_resized(puzzle, design):
        design = carry_design(puzzle, design)
    if effect is Effect.CARRY:
        carried = carry_cut(puzzle, design)
        if not np.isin(puzzle.cut.piece_zones[puzzle.cut.is_whimsy], carried.cut.piece_zones).all():
            # A whimsy had to move for the new size, and now lies across a seam.
            return generate_anyway(design, progress, carried.cut, carried.resolved)
        is_scaled = not np.allclose(bare_size(carried.cut), bare_size(puzzle.cut))
        if not is_scaled and not (framed := checked(carried.design, carried.cut, carried.resolved)).faults:
            return framed  # repair, which asks for a margin, could only undo hand edits
        repaired = check_and_repair(carried.design, carried.cut, progress, carried.resolved)
        return _note_changed_count(restore_count(repaired, carried, progress), puzzle.cut)
    if effect is Effect.REGENERATE and _is_pinned(puzzle):
        source = carry_cut(puzzle, design) if resized else puzzle
        return generate_anyway(design, progress, source.cut, source.resolved)
    result = generate_anyway(design, progress, None, puzzle.resolved)
    return _note_dropped_pins(result, puzzle.cut) if change.drops_pins else result


def _find_effect(puzzle: Puzzle, design: Design) -> Effect:
    differences = _find_differences(puzzle, design)
    stages = set(differences.values())
    if find_style(puzzle.design.style) is None:
        return _find_effect_without_style(puzzle.design, design)

    resized = bool(differences.keys() & {"size", "outline"})
    reshaped = resized and not (_is_pinned(puzzle) and keeps_shape(puzzle, design))
    if reshaped or Stage.REGION in {differences[name] for name in differences.keys() - {"size", "outline"}}:
        return Effect.START_OVER
    if resized:
        same_pieces = stages.isdisjoint({Stage.FILL, Stage.WHIMSIES}) and not design.piece_size
        same_pieces &= not any(whimsy.meets_walls for whimsy in design.whimsies)
        return Effect.CARRY if same_pieces else Effect.REGENERATE
    effects = {Stage.FILL: Effect.REGENERATE, Stage.WHIMSIES: Effect.MOVE_WHIMSIES, Stage.CHECK: Effect.CHECK}
    return effects.get(min(stages, default=Stage.OUTPUT), Effect.NONE)


def _find_differences(puzzle: Puzzle, design: Design) -> dict[str, Stage]:
    """The fields that changed, each with its declared stage or, where that depends on other fields, its true one."""
    old = puzzle.design
    differences = old.differences(design)
    if design.size == bare_size(puzzle.cut) and "outline" not in differences:
        differences.pop("size", None)  # the size that the puzzle has, now written out
    if "picture" in differences:
        if _takes_picture_proportions(old, design):
            differences["picture"] = Stage.REGION
        elif design.guides.follow > 0 or design.guides.size_map == "detail":
            differences["picture"] = Stage.FILL
        differences["picture"] = min(differences["picture"], find_picture_stage(old, design))
    if "tab_shapes" in differences and not ((style := find_style(design.style)) and style.draws_tabs):
        del differences["tab_shapes"]
    # Styles size their tabs and arms by the material's limits. An edited cut is only checked, so that no work is lost.
    other_limits = Limits.of(old.material) != Limits.of(design.material)
    if other_limits and not _is_pinned(puzzle):
        differences["material"] = Stage.FILL
    return differences


def _find_effect_without_style(old: Design, design: Design) -> Effect:
    differences = old.differences(design)
    differences.pop("tab_shapes", None)  # hand edits may use them
    if min(differences.values(), default=Stage.OUTPUT) < Stage.CHECK:
        origin = f"was made in the style {old.style}, which this release lacks" if old.style else "was imported"
        raise InputError(f"this cut {origin}, and is kept as it was drawn: start a new design to change that")
    return Effect.CHECK if Stage.CHECK in differences.values() else Effect.NONE


def _is_pinned(puzzle: Puzzle) -> bool:
    return bool(puzzle.cut.seams.pinned.any())


def _is_resized(puzzle: Puzzle, design: Design) -> bool:
    return bool(_find_differences(puzzle, design).keys() & {"size", "outline"})


def _takes_picture_proportions(old: Design, new: Design) -> bool:
    other_file = (old.picture and old.picture.file) != (new.picture and new.picture.file)
    return other_file and stretches(new) and not isinstance(new.size, tuple)


def _note_dropped_pins(puzzle: Puzzle, old: Cut) -> Puzzle:
    count = number_of(int(old.seams.pinned.sum()), "pinned seam")
    note = Note(f"{count} could not stay, since the style, the piece count or the outline's shape changed")
    return replace(puzzle, notes=(*puzzle.notes, note))


def _note_changed_count(puzzle: Puzzle, old: Cut) -> Puzzle:
    """Hand edits were kept at the cost of an exact count."""
    made, design = puzzle.cut.piece_count, puzzle.design
    style = find_style(design.style)
    is_exact = design.exact or (style and style.exact_count)
    if not is_exact or made in (old.piece_count, design.pieces) or any(note.code == "count" for note in puzzle.notes):
        return puzzle
    note = Note(f"The piece count has gone from {old.piece_count:,} to {made:,}", code="count", measure=made)
    return replace(puzzle, notes=(*puzzle.notes, note))
