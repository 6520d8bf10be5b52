"""The recipe for how the picture and the user's brush steer the cut."""

from typing import Annotated, Literal

from msgspec import Meta

from jigsawstudio.model.settings import Settings, about

_FARTHEST = 1e6
_Place = Annotated[float, Meta(ge=-_FARTHEST, le=_FARTHEST)]


class Stroke(Settings, frozen=True):
    """A brush stroke in mm.

    On the size map, `value` runs from -1 (smallest pieces) to 1 (largest). In a keep-whole area, -1 rubs out.
    `painted_on` holds the bounds that the pieces had at the time, so that the stroke can follow a change of size.
    """

    points: Annotated[tuple[tuple[_Place, _Place], ...], Meta(min_length=1)]
    radius: Annotated[float, Meta(gt=0, le=_FARTHEST)]
    value: Annotated[float, Meta(ge=-1, le=1)] = 1.0
    painted_on: tuple[_Place, _Place, _Place, _Place] | None = None


class Face(Settings, frozen=True):
    """A person's or an animal's face, by three points in pixels of the upright picture. So it moves with the picture.

    In a profile, the two eyes may be one point.
    """

    eyes: tuple[tuple[_Place, _Place], tuple[_Place, _Place]]
    mouth: tuple[_Place, _Place]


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
