"""The picture and where it lies."""

from pathlib import Path

from jigsawstudio.cli.options import (
    Given,
    Option,
    apply_options,
    is_path,
    make_lengths_type,
    make_options,
    names_of,
    refuse_idle,
)
from jigsawstudio.cli.picture import load_named_picture
from jigsawstudio.model.design import Design
from jigsawstudio.model.picture import Picture
from jigsawstudio.storage.photos.opening import TITLES


def list_options() -> list[Option]:
    return [
        Option(
            "Picture",
            "--picture",
            metavar="FILE|NAME",
            help=f"A {TITLES}, or one of `jigsawstudio pictures`.",
        ),
        *make_options("Picture", Picture, "picture-"),
        Option("Picture", "--picture-offset", type=make_lengths_type("X,Y"), help="Moves the picture right and down."),
    ]


def apply(design: Design, given: Given) -> Design:
    if given["outline_edge"] != "wrap" and given["picture_blend"]:
        refuse_idle(given, ["picture_blend"], "is for a puzzle that wraps: add --edge wrap")
    return design.but(picture=_read_picture(given))


def _read_picture(given: Given) -> Picture | None:
    word = given["picture"]
    if word is None:
        refuse_idle(given, names_of(given, Picture), "is for a picture: add --picture FILE")
        return None
    asset = load_named_picture(word)
    traced = is_path(word) and Path(word) == Path(given["border"] or "")
    return apply_options(
        Picture(file=asset, fit="traced" if traced else "fill", offset=given["picture_offset"] or (0, 0)), given
    )
