"""Deciding which of a drawing's shapes are cut and which are engraved: by the user's word, by layer, or by colour."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from jigsawstudio.analysis.faults import find_unlocked
from jigsawstudio.analysis.rules import Rules, Severity
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.material import Material
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.readers.drawing import Drawing
from jigsawstudio.readers.shapes import Colour, DrawnShape, chains_of
from jigsawstudio.repair.importing.building import build_cut
from jigsawstudio.repair.importing.lines import Lines
from jigsawstudio.repair.importing.readings import Reading, ReadingJudge, Verdict

_ENGRAVED_LAYER = re.compile(r"(?<![a-z])(scor(es?|ed|ing)(?![a-z])|engrav|etch|raster|artwork)")
_CUT_LAYER = re.compile(r"(?<![a-z])(cut(s|ting|lines?)?|seams?|pieces|outline|border|holes|whims[a-z]*|tray)(?![a-z])")
_WALL_WORDS = {
    "whims": SeamKind.WHIMSY,
    "holes": SeamKind.HOLE,
    "outline": SeamKind.OUTLINE,
    "border": SeamKind.OUTLINE,
}
_MOST_COLOURS_COMBINED = 5
_MOST_COLOURS_TRIED = 12
"""Up to five colours, every combination is tried. Of more, the twelve with the longest lines are tried alone."""
_MOST_UNLOCKED = 0.35
"""The share of unlocked pieces up to which a reading still counts as a puzzle that locks."""
_MOST_NAMED = 6


class Paint(NamedTuple):
    """A colour of lines, or a colour of shapes that are only filled."""

    colour: Colour
    stroked: bool

    def __str__(self) -> str:
        return self.colour if self.stroked else f"{self.colour} fills"


@dataclass(frozen=True, eq=False)
class Operations:
    """A drawing's shapes by what the cutter does with them. `remark` says which colours were taken, if any were."""

    cuts: list[DrawnShape]
    engravings: list[DrawnShape]
    remark: str = ""


def choose_operations(
    drawing: Drawing, material: Material, cut_colours: Collection[Colour], engrave_colours: Collection[Colour]
) -> Operations:
    """Sort the shapes, leaving at least one to cut. Raises an InputError if the file can be read in two ways.

    The colours that the user names come first, then the names of layers, then the fewest colours that make a puzzle.
    """
    shapes = [shape for shape in drawing.shapes if shape.role in ("cut", "engrave")]
    _refuse_absent_colours(shapes, cut_colours, engrave_colours)
    if cut_colours:
        cuts = _find_shapes_coloured(shapes, cut_colours)
        return _split_shapes(shapes, cuts, "as asked")
    common = set.intersection(*(set(shape.layers) for shape in shapes)) if shapes else set()
    unnamed = [shape for shape in shapes if _paint_of(shape).colour not in engrave_colours]
    candidates = [shape for shape in unnamed if not _is_named_engraved(shape, common)]
    if not candidates:
        raise InputError("all its lines are engraved, and none is left to cut: name a colour with --cut-colour")
    named = _find_shapes_named_cut(candidates, common)
    groups: defaultdict[Paint, list[DrawnShape]] = defaultdict(list)
    for shape in candidates:
        if shape not in named:
            groups[_paint_of(shape)].append(shape)
    if len(groups) + bool(named) == 1:
        return _split_shapes(shapes, set(candidates), "as asked" if engrave_colours else "")
    paints = _choose_paints([shape for shape in candidates if shape in named], groups, material)
    cuts = named.union(*(groups[paint] for paint in paints))
    return _split_shapes(shapes, cuts, "since that makes the pieces; --cut-colour chooses otherwise")


def collect_lines(shapes: Sequence[DrawnShape]) -> Lines:
    """The chains of the shapes, each with the kind of wall that its layer is named for."""
    hints = []
    for shape in shapes:
        names = _layer_names(shape)
        hints.append(next((kind for word, kind in _WALL_WORDS.items() if word in names), SeamKind.INNER))
    return Lines(chains_of(shapes), np.repeat(hints, [len(shape.chains) for shape in shapes]))


def _paint_of(shape: DrawnShape) -> Paint:
    return Paint(shape.stroke or shape.fill or "", shape.stroke is not None)


def _layer_names(shape: DrawnShape) -> str:
    return " ".join(shape.layers).lower()


def _is_named_engraved(shape: DrawnShape, common: set[str]) -> bool:
    """The innermost name that says either decides. One that says both, such as "cut and score", does not.

    A layer that is `common` to the whole drawing tells no shape from another.
    """
    for name in reversed([name for name in shape.layers if name not in common]):
        engraved, cut = _ENGRAVED_LAYER.search(name.lower()), _CUT_LAYER.search(name.lower())
        if engraved:
            return not cut or not cut[0].startswith("cut")
        if cut and cut[0].startswith("cut"):
            return False
    return shape.role == "engrave"


def _find_shapes_named_cut(candidates: Sequence[DrawnShape], common: set[str]) -> set[DrawnShape]:
    """The lines on layers that are named for cutting, and are not `common` to the whole drawing."""
    return {
        shape
        for shape in candidates
        if shape.stroke and any(_CUT_LAYER.search(name.lower()) for name in shape.layers if name not in common)
    }


def _find_shapes_coloured(shapes: Sequence[DrawnShape], colours: Collection[Colour]) -> set[DrawnShape]:
    """The lines of these colours, or for a colour that no line has, the shapes filled with it."""
    present = {_paint_of(shape) for shape in shapes}
    wanted = {Paint(colour, Paint(colour, True) in present) for colour in colours}
    return {shape for shape in shapes if _paint_of(shape) in wanted}


def _refuse_absent_colours(shapes: Sequence[DrawnShape], cut: Collection[Colour], engrave: Collection[Colour]) -> None:
    present = {_paint_of(shape).colour for shape in shapes}
    for colour in (*cut, *engrave):
        if colour not in present:
            raise InputError(f"it has nothing drawn in {colour}, only in {_name_paints(shapes)}")
        if colour in cut and colour in engrave:
            raise InputError(f"{colour} cannot be both cut and engraved")


def _name_paints(shapes: Sequence[DrawnShape]) -> str:
    names = list(dict.fromkeys(str(_paint_of(shape)) for shape in shapes))
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _split_shapes(shapes: Sequence[DrawnShape], chosen: set[DrawnShape], reason: str) -> Operations:
    cuts = [shape for shape in shapes if shape in chosen]
    engravings = [shape for shape in shapes if shape not in chosen]
    if not reason:
        return Operations(cuts, engravings)
    engraved = f" and {_name_paints(engravings)} as engraving" if engravings else ""
    return Operations(cuts, engravings, f"Took {_name_paints(cuts)} as cuts{engraved}, {reason}")


def _choose_paints(named: list[DrawnShape], groups: dict[Paint, list[DrawnShape]], material: Material) -> list[Paint]:
    """The fewest paints that make a puzzle together with the `named` shapes."""
    if named and not any(paint.stroked for paint in groups):
        return []
    paints = sorted(groups, key=lambda paint: -chains_of(groups[paint]).lengths.sum())
    members = [groups[paint] for paint in paints] + [named] * bool(named)
    stroked = [paint.stroked for paint in paints] + [True] * bool(named)
    if sum(stroked) == 1:
        return [paint for paint in paints if paint.stroked]
    always = (len(paints),) * bool(named)

    def shapes_of(reading: Reading) -> list[DrawnShape]:
        return [shape for group in reading for shape in members[group]]

    judge = ReadingJudge([chains_of(shapes) for shapes in members], stroked)
    readings = [reading + always for reading in _list_readings(paints) if reading + always]
    verdicts = {reading: verdict for reading in readings if (verdict := judge.judge(reading))}
    if not verdicts and named:
        return []
    if not verdicts:
        everything = _name_paints(shapes_of(tuple(range(len(paints)))))
        raise InputError(f"no choice of its colours ({everything}) makes pieces: name the cuts with --cut-colour")
    best = _find_best_readings(verdicts, lambda reading: _makes_locking_pieces(shapes_of(reading), material))
    if len(best) > 1:
        choices = " or in ".join(_name_paints(shapes_of(reading)) for reading in best[:2])
        raise InputError(f"its cuts could be the lines in {choices}: say which with --cut-colour")
    return [paints[group] for group in best[0] if group < len(paints)]


def _list_readings(paints: Sequence[Paint]) -> Iterator[Reading]:
    """Choices of paints, the fewest first. Fills are tried only in a drawing that has no lines."""
    usable = [index for index, paint in enumerate(paints) if paint.stroked] or list(range(len(paints)))
    largest = len(usable) - 1 if len(usable) <= _MOST_COLOURS_COMBINED else 1
    for count in range(largest + 1):
        yield from combinations(usable[:_MOST_COLOURS_TRIED], count)
    yield tuple(usable)


def _find_best_readings(verdicts: dict[Reading, Verdict], locks: Callable[[Reading], bool]) -> list[Reading]:
    """The readings with the fewest colours among the likeliest: pieces that lock, are no strips, and are alike."""
    alike = [reading for reading, verdict in verdicts.items() if verdict.alike]
    compact = [reading for reading in alike if not verdicts[reading].strips]
    strips = [reading for reading in alike if verdicts[reading].strips]
    if len(alike) > 1:
        for readings in (compact, strips):
            for count in sorted({len(reading) for reading in readings}):
                if locking := [reading for reading in readings if len(reading) == count and locks(reading)]:
                    return locking
    readings = compact or strips or list(verdicts)
    fewest = [reading for reading in readings if len(reading) == len(readings[0])]
    most_area = max(verdicts[reading].area for reading in fewest)
    return [reading for reading in fewest if verdicts[reading].area >= most_area / 2]


def _makes_locking_pieces(shapes: Sequence[DrawnShape], material: Material) -> bool:
    try:
        cut = build_cut(collect_lines(shapes), material).cut
    except InputError:
        return False
    return len(find_unlocked(cut, material, Rules(turning=Severity.IGNORE))) <= _MOST_UNLOCKED * cut.piece_count
