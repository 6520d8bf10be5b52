"""Cutting around the picture's subject, and marking faces that the search misses."""

from pathlib import Path

import click
from msgspec.structs import replace

from jigsawstudio.cli.options import Given, Option, Typed
from jigsawstudio.cli.waiting import progress_bar
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.cut_out import KEEP, REMOVE, CutOut
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.guides import Stroke
from jigsawstudio.model.units import parse_count

Circle = tuple[int, int, int]
"""The centre and the radius, in pixels of the upright picture."""

_CIRCLES = ("face", "cut_out_keep", "cut_out_remove")
_FOR_CUT_OUT = ("cut_out_keep", "cut_out_remove", "model_folder", "no_model")
_OTHER_OUTLINES = ("border", "outline_text", "outline_font", "outline_corner_radius")
_PLACINGS = ("picture_fit", "picture_zoom", "picture_offset")


def list_options() -> list[Option]:
    def make_circle_option(name: str, help: str) -> Option:
        return Option("Photo", name, type=Typed("X,Y,R", _read_circle), multiple=True, help=help)

    folder_help = "Read the model for real scenes from this folder from now on, and fetch nothing."
    return [
        Option("Photo", "--cut-out", is_flag=True, help="Cut the puzzle in the shape of the picture's subject."),
        make_circle_option("--cut-out-keep", "A circle, in the picture's pixels, that belongs to the subject."),
        make_circle_option("--cut-out-remove", "A circle, in the picture's pixels, that belongs to the background."),
        Option("Photo", "--model-folder", type=click.Path(path_type=Path), metavar="DIR", help=folder_help),
        Option("Photo", "--no-model", is_flag=True, help="Tell the subject of a real scene by its colours alone."),
        make_circle_option("--face", "A face to keep besides those found, such as an animal's, in pixels."),
    ]


def apply(design: Design, given: Given) -> Design:
    if not given["cut_out"]:
        _refuse_any(given, _FOR_CUT_OUT, "is for a cut-out: add --cut-out")
    if design.picture is None:
        _refuse_any(given, ("cut_out", "face", "guides_keep_faces"), "is for a picture: add --picture FILE")
        return design
    file = design.picture.file
    _check_circles(file, given)
    if given["cut_out"]:
        design = _cut_out(design, file, given)
    if given["face"]:
        design = _mark_faces(design, given)
    elif given["guides_keep_faces"]:
        _warn_of_no_face(file)
    return design


def _cut_out(design: Design, file: Asset, given: Given) -> Design:
    """The subject is found here, since the options after these are checked against the outline."""
    from jigsawstudio.pictures.network import weights
    from jigsawstudio.pictures.subjects.finding import needs_download
    from jigsawstudio.pipeline.photos import study_photo

    _refuse_any(given, _OTHER_OUTLINES, "makes an outline, and so does --cut-out: leave out one")
    if design.outline.edge != "plain":
        raise InputError("--edge would take the outline off the subject: leave it out with --cut-out")
    _refuse_any(given, _PLACINGS, "would move the picture off its cut-out: leave it out")
    if given["model_folder"]:
        weights.choose_model_folder(given["model_folder"])
    if not given["no_model"] and needs_download(file):
        click.echo(f"Fetching the model {weights.REPOSITORY} ({weights.SIZE}). This happens only once.", err=True)
    strokes = tuple(
        Stroke(points=((x, y),), radius=radius, value=value)
        for name, value in (("cut_out_keep", KEEP), ("cut_out_remove", REMOVE))
        for x, y, radius in given[name]
    )
    try:
        with progress_bar() as progress:
            return study_photo(design.but(cut_out=CutOut(strokes=strokes, use_model=not given["no_model"])), progress)
    except weights.ModelMissing as error:
        raise InputError(f"{error} with --model-folder, or do without it with --no-model") from None


def _mark_faces(design: Design, given: Given) -> Design:
    from jigsawstudio.pictures.faces.areas import face_of, guess_landmarks

    if given["guides_keep_faces"] is False:
        raise InputError("--face marks a face to keep: leave out --no-keep-faces")
    faces = tuple(face_of(*guess_landmarks(complex(x, y), radius)) for x, y, radius in given["face"])
    return design.but(guides=replace(design.guides, keep_faces=True, faces=faces))


def _warn_of_no_face(file: Asset) -> None:
    from jigsawstudio.pictures.faces.people import find_people

    if not find_people(file):
        click.echo(f"No face was found in {file.name}. Mark an animal's, or one in profile, with --face.", err=True)


def _read_circle(text: str) -> Circle:
    if text.count(",") != 2:
        raise InputError(f"{text!r} is not X,Y,R: write three whole numbers of pixels with commas between them")
    x, y, radius = map(parse_count, text.split(","))
    return x, y, radius


def _check_circles(file: Asset, given: Given) -> None:
    from jigsawstudio.pictures.loading import pixel_size

    for name in _CIRCLES:
        for x, y, radius in given[name]:
            width, height = pixel_size(file)
            if not (0 <= x <= width and 0 <= y <= height and 0 < radius <= max(width, height)):
                raise InputError(
                    f"--{name.replace('_', '-')} {x},{y},{radius} is no circle on the picture, "
                    f"which is {width} × {height} pixels"
                )


def _refuse_any(given: Given, names: tuple[str, ...], why: str) -> None:
    for option in click.get_current_context().command.params:
        if option.name in names and given[option.name]:
            raise InputError(f"{option.opts[0]} {why}")
