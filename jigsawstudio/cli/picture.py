"""The options that choose and place a picture."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from jigsawstudio.cli.options import Given, apply_options, is_path, names_of, refuse_idle
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.picture import Picture

if TYPE_CHECKING:
    from jigsawstudio.model.puzzle import Puzzle

_CHECKING_PIXELS = 2048


def load_named_picture(word: str) -> Asset:
    """A file, or a picture of the gallery."""
    from jigsawstudio.pictures import gallery, loading

    asset = Asset.read(word) if is_path(word) else gallery.gallery_asset(word)
    # A damaged picture is refused now, and not on the day that the design is printed.
    loading.load_image(asset, _CHECKING_PIXELS)
    return asset


def change_picture(puzzle: "Puzzle", given: Given) -> Design:
    """The design of a saved cut with the picture and placing that were given. A new picture starts out centred."""
    from jigsawstudio.pipeline.resizing import bare_size, stretches

    design, picture = puzzle.design, puzzle.design.picture
    if given["picture"] is not None:
        fresh = Picture(file=load_named_picture(given["picture"]))
        picture = replace(fresh, bleed=picture.bleed, blend=picture.blend) if picture else fresh
        if stretches(design) and not isinstance(design.size, tuple):
            design = design.but(size=bare_size(puzzle.cut))  # the design would otherwise take the new proportions
    if picture is None:
        refuse_idle(given, names_of(given, Picture), "is for a picture: add --picture FILE")
        return design
    picture = apply_options(replace(picture, offset=given["picture_offset"] or picture.offset), given)
    return design.but(picture=picture)
