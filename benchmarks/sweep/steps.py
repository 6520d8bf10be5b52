"""What a user does to a puzzle once it is made: hand edits, and changes of its design."""

import cmath
import math
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from jigsawstudio import Design, Engraving, Line, Picture, Puzzle, Whimsy, edit, material_named

from .cases import Step
from .inputs import picture_named


def _find_point(puzzle: Puzzle, step: Step) -> tuple[float, float]:
    corner, far = np.reshape(puzzle.cut.bounds, (2, 2))
    x, y = (corner + step.at * (far - corner)).round(2).tolist()
    return x, y


def _find_pair(puzzle: Puzzle, step: Step) -> tuple[int, int]:
    """The numbers of the pieces beside one inner seam, or of the first piece twice if there is none."""
    pairs = puzzle.cut.sides[puzzle.cut.seams.inner] + 1
    first, second = pairs[int(step.at[0] * (len(pairs) - 1))].tolist() if len(pairs) else (1, 1)
    return first, second


def _find_pull(puzzle: Puzzle, step: Step, pitches: float) -> tuple[float, float]:
    pull = cmath.rect(pitches * math.sqrt(puzzle.cut.usual_area), step.amount * math.tau)
    return pull.real, pull.imag


def _find_line(puzzle: Puzzle, step: Step) -> list[tuple[float, float]]:
    """Four points of a bent line some pieces long."""
    middle, way = complex(*_find_point(puzzle, step)), complex(*_find_pull(puzzle, step, 1.5))
    return [(point.real, point.imag) for point in (middle + way * np.array([-1, -0.3 + 0.1j, 0.3, 1])).tolist()]


def _draw_seed(step: Step) -> int:
    return round(1000 * step.amount)


EDITS: dict[str, Callable[[Puzzle, Step], Puzzle]] = {
    "merge": lambda puzzle, step: edit.merge_pieces(puzzle, *_find_pair(puzzle, step)),
    "split": lambda puzzle, step: edit.split_pieces(puzzle, _find_line(puzzle, step)),
    "pin": lambda puzzle, step: edit.pin_pieces(puzzle, *_find_pair(puzzle, step)),
    "redo": lambda puzzle, step: edit.redo_pieces(puzzle, *_find_pair(puzzle, step), seed=_draw_seed(step)),
    "pull": lambda puzzle, step: edit.pull_seam(puzzle, _find_point(puzzle, step), _find_pull(puzzle, step, 0.1)),
    "move junction": lambda puzzle, step: edit.move_junction(
        puzzle, _find_point(puzzle, step), _find_pull(puzzle, step, 0.15)
    ),
    "flip tab": lambda puzzle, step: edit.flip_tab(puzzle, *_find_pair(puzzle, step)),
    "slide tab": lambda puzzle, step: edit.slide_tab(puzzle, *_find_pair(puzzle, step), 6 * step.amount - 3),
    "resize tab": lambda puzzle, step: edit.resize_tab(puzzle, *_find_pair(puzzle, step), 0.7 + 0.7 * step.amount),
    "swap tab": lambda puzzle, step: edit.swap_tab(puzzle, *_find_pair(puzzle, step), step.name),
    "reroll tab": lambda puzzle, step: edit.reroll_tab(puzzle, *_find_pair(puzzle, step)),
}


def _scale_size(puzzle: Puzzle, factor: float) -> Design:
    return puzzle.design.but(size=tuple((factor * np.array(puzzle.design.size)).round(1).tolist()))


def _scale_count(puzzle: Puzzle, factor: float) -> Design:
    return puzzle.design.but(pieces=math.ceil(factor * puzzle.design.pieces), grid=None, piece_size=None)


def _change_outline(puzzle: Puzzle, **changes: object) -> Design:
    return puzzle.design.but(outline=replace(puzzle.design.outline, **changes))


def _toggle_frame(puzzle: Puzzle, step: Step) -> Design:
    outline = puzzle.design.outline
    takes_frame = outline.edge != "wrap" and (outline.whole_parts or not outline.frame)
    return _change_outline(puzzle, frame=round(8 + 12 * step.amount) if takes_frame else 0)


def _move_whimsy(puzzle: Puzzle, step: Step) -> Design:
    whimsies = puzzle.design.whimsies
    moved = (replace(last, centre=_find_point(puzzle, step), angle=360 * step.amount) for last in whimsies[-1:])
    return puzzle.design.but(whimsies=(*whimsies[:-1], *moved))


def _add_whimsy(puzzle: Puzzle, step: Step) -> Design:
    whimsy = Whimsy(name=step.name, centre=_find_point(puzzle, step) if step.amount < 0.5 else None)
    return puzzle.design.but(whimsies=(*puzzle.design.whimsies, whimsy))


def _add_line(puzzle: Puzzle, step: Step) -> Design:
    line = Line(tuple(_find_line(puzzle, step)), tabs=step.amount < 0.6)
    return puzzle.design.but(lines=(*puzzle.design.lines, line))


CHANGES: dict[str, Callable[[Puzzle, Step], Design]] = {
    "seed": lambda puzzle, step: puzzle.design.but(seed=_draw_seed(step)),
    "style": lambda puzzle, step: puzzle.design.but(style=step.name, settings={}),
    "enlarge": lambda puzzle, step: _scale_size(puzzle, 1 + 0.3 * step.amount),
    "shrink": lambda puzzle, step: _scale_size(puzzle, 1 - 0.3 * step.amount),
    "fewer pieces": lambda puzzle, step: _scale_count(puzzle, 1 - 0.2 * step.amount),
    "more pieces": lambda puzzle, step: _scale_count(puzzle, 1 + 0.5 * step.amount),
    "material": lambda puzzle, step: puzzle.design.but(material=material_named(step.name)),
    "frame": _toggle_frame,
    "edge": lambda puzzle, step: _change_outline(puzzle, edge=step.name),
    "picture": lambda puzzle, step: puzzle.design.but(picture=Picture(picture_named(step.name))),
    "engrave": lambda puzzle, step: puzzle.design.but(engravings=(Engraving(text="For Ada"),)),
    "add line": _add_line,
    "remove line": lambda puzzle, step: puzzle.design.but(lines=puzzle.design.lines[1:]),
    "add whimsy": _add_whimsy,
    "move whimsy": _move_whimsy,
    "remove whimsy": lambda puzzle, step: puzzle.design.but(whimsies=puzzle.design.whimsies[1:]),
    "pack": lambda puzzle, step: puzzle.design.but(packing=replace(puzzle.design.packing, count=2)),
}
DEMANDING_CHANGES = ("shrink", "more pieces", "material", "add line", "add whimsy", "pack")
"""These may ask for more than there is room for, so a true refusal of one, or of any later change, is no failure."""
