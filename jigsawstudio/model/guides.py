"""The recipe for how the picture and the user's brush steer the cut."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.places import FARTHEST, Place, are_places
from jigsawstudio.model.settings import Settings, about


class Stroke(Settings, frozen=True):
    """A brush stroke in mm.

    On the size map, `value` runs from -1 (smallest pieces) to 1 (largest). In a keep-whole area, -1 rubs out.
    `painted_on` holds the bounds that the pieces had at the time, so that the stroke can follow a change of size.
    """

    points: Annotated[tuple[tuple[Place, Place], ...], Meta(min_length=1)]
    radius: Annotated[float, Meta(gt=0, le=FARTHEST)]
    value: Annotated[float, Meta(ge=-1, le=1)] = 1.0
    painted_on: tuple[Place, Place, Place, Place] | None = None


class Face(Settings, frozen=True):
    """A person's or an animal's face, by three points in pixels of the upright picture. So it moves with the picture.

    In a profile, the two eyes may be one point.
    """

    eyes: tuple[tuple[Place, Place], tuple[Place, Place]]
    mouth: tuple[Place, Place]


class Guides(Settings, frozen=True):
    """`faces_of` is the fingerprint of the picture that `faces` were found in. While it is empty, the search is still
    to come, and adds to the `faces` that are given.
    """

    follow: Annotated[float, about("Follow the picture", "Draws seams onto strong colour edges.", 0, 1)] = 0.0
    size_map: Annotated[
        Literal["even", "radial", "linear", "detail", "painted"],
        about("Size map", "Where pieces are small: in the centre, at one side, on detail, or where you paint."),
    ] = "even"
    size_ratio: Annotated[float, about("Size range", "How many times wider the largest pieces are.", 1, 4)] = 2.0
    size_angle: Annotated[float, about("Size direction", "The way a linear map's pieces grow.", 0, 360, "°")] = 0.0
    size_strokes: tuple[Stroke, ...] = ()
    keep_whole: tuple[Stroke, ...] = ()
    keep_faces: Annotated[
        bool, about("Keep faces whole", "Keeps seams off the eyes and mouths in the picture, and whimsies off faces.")
    ] = False
    faces: tuple[Face, ...] = ()
    faces_of: str = ""


def check_marks(strokes: Iterable[Stroke], faces: Iterable[Face]) -> None:
    """Raises `InputError` for a stroke or a face that could not be drawn or saved."""
    for stroke in strokes:
        if not (len(stroke.points) and are_places(*stroke.points, stroke.painted_on)):
            raise InputError("a stroke needs at least one point, and ordinary numbers for each")
        if not (0 < stroke.radius <= FARTHEST and -1 <= stroke.value <= 1):
            raise InputError("a stroke needs a radius above 0, and a value from -1 to 1")
    if not all(are_places(*face.eyes, face.mouth) for face in faces):
        raise InputError("a face's eyes and mouth must be at ordinary numbers")
