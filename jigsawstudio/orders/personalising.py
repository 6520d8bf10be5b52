"""Putting one order's picture, text, size and count into a template."""

import dataclasses
import math

from msgspec.structs import replace

from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.order import Order
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.whimsy import Whimsy, unplace
from jigsawstudio.orders.templates import Template
from jigsawstudio.pictures.loading import pixel_size, read_picture
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.pipeline.resizing import bare_size, stretches
from jigsawstudio.pipeline.updating import update
from jigsawstudio.styles.registry import find_style

_GROWTH, _MOST_GROWTH_STEPS = 1.06, 12


def make_order(template: Template, order: Order, progress: Progress = silent) -> Puzzle:
    """The checked puzzle of one order. A saved template keeps as much of its cut and its hand edits as can stay.

    Raises `InputError` or `FaultsRemain` if the order cannot be made. Faults that are found only in a kept cut are in
    the result.
    """
    design = personalise(template, order)
    if template.cut is None or template.saved_design is None:
        puzzle = generate(design, progress)
    else:
        puzzle = update(Puzzle(template.saved_design, template.cut), design, progress)
    if design.outline.whole_parts and order.size is None:
        puzzle = _outgrow_small_parts(puzzle, progress)
    _refuse_small_parts(puzzle)
    return dataclasses.replace(puzzle, source=template.source)


def _outgrow_small_parts(puzzle: Puzzle, progress: Progress) -> Puzzle:
    """Accents and descenders take room from a name's small letters, so the board grows until they are large enough."""
    for _ in range(_MOST_GROWTH_STEPS):
        if not any(note.code == "small parts" and note.measure for note in puzzle.notes):
            break
        puzzle = update(puzzle, puzzle.design.but(size=round(_GROWTH * max(bare_size(puzzle.cut)))), progress)
    return puzzle


def _refuse_small_parts(puzzle: Puzzle) -> None:
    """A template that has its pieces measured is for a small child, whatever size and count the order asks for."""
    for note in puzzle.notes:
        if note.code == "small parts" and note.measure:
            raise InputError(f"{note}. Make the puzzle larger, or its pieces fewer")


def personalise(template: Template, order: Order) -> Design:
    """The template's design with the order's values in it."""
    design = template.design
    if order.picture:
        design = _put_picture(design, order, template)
    if design.cut_out and not design.picture:
        raise InputError("this template cuts around the subject of a photo: give the order a picture")
    if order.text:
        design = _put_text(design, order.text)
    design = design.but(engravings=tuple(each for each in design.engravings if each.text or each.file))
    if order.pieces is not None:
        design = design.but(pieces=order.pieces, grid=None, piece_size=None)
    if order.size is not None:
        design = design.but(size=order.size)
    if order.seed is not None:
        design = design.but(seed=order.seed)
    return design.but(whimsies=unplace(design.whimsies)) if _moves_whimsies(template.design, design) else design


def _put_picture(design: Design, order: Order, template: Template) -> Design:
    """The new picture starts out centred. An upright photo turns a rectangle upright, unless it has hand edits."""
    assert order.picture
    picture = Picture(file=read_picture(order.picture))
    if design.picture:
        picture = replace(picture, bleed=design.picture.bleed, blend=design.picture.blend)
    design = design.but(picture=picture)
    if not stretches(design) or design.cut_out or find_style(design.style) is None:
        return design
    if template.cut is not None:
        design = design.but(size=design.size if isinstance(design.size, tuple) else bare_size(template.cut))
        if template.cut.seams.pinned.any() or design.lines or any(whimsy.locked for whimsy in design.whimsies):
            return design
    photo_width, photo_height = pixel_size(picture.file)
    if isinstance(design.size, tuple) and (photo_width - photo_height) * (design.size[0] - design.size[1]) < 0:
        return design.but(size=design.size[::-1], grid=design.grid and design.grid[::-1])
    return design


def _put_text(design: Design, text: str) -> Design:
    """The text takes the place of the first that the template has. With none, it becomes a piece."""
    if design.outline.shape == "text" and not design.outline.file:
        return design.but(outline=replace(design.outline, text=text))
    for index, whimsy in enumerate(design.whimsies):
        if whimsy.text:
            renamed = replace(whimsy, text=text, size=None, figure=None)
            return design.but(whimsies=(*design.whimsies[:index], renamed, *design.whimsies[index + 1 :]))
    for index, engraving in enumerate(design.engravings):
        if not engraving.file:
            reworded = replace(engraving, text=text)
            design = design.but(engravings=(*design.engravings[:index], reworded, *design.engravings[index + 1 :]))
            return _match_count_to_names(design, len(reworded.names)) if engraving.on == "each" else design
    return design.but(whimsies=(Whimsy(text=text), *design.whimsies))


def _match_count_to_names(design: Design, count: int) -> Design:
    """A piece for each name, at the template's piece size."""
    if design.grid or design.piece_size or not design.size or count == design.pieces:
        return design
    scale = math.sqrt(count / design.pieces)
    if isinstance(design.size, tuple):
        return design.but(pieces=count, size=(round(design.size[0] * scale), round(design.size[1] * scale)))
    return design.but(pieces=count, size=round(design.size * scale))


def _moves_whimsies(old: Design, new: Design) -> bool:
    """Whether the whimsies that the template has placed may no longer fit, or may now lie on a face."""
    differences = old.differences(new)
    follows_photo = new.guides.keep_faces or new.cut_out is not None
    return bool(differences.keys() & {"size", "pieces", "grid", "outline", "whimsies"}) or (
        follows_photo and "picture" in differences
    )
