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


class Guides(Settings, frozen=True):
    follow: Annotated[float, about("Follow the picture", "Draws seams onto strong colour edges.", 0, 1)] = 0.0
    size_map: Annotated[
        Literal["even", "radial", "linear", "detail", "painted"],
        about("Size map", "Where pieces are small: in the centre, at one side, on detail, or where you paint."),
    ] = "even"
    size_ratio: Annotated[float, about("Size range", "How many times wider the largest pieces are.", 1, 4)] = 2.0
    size_angle: Annotated[float, about("Size direction", "The way a linear map's pieces grow.", 0, 360, "°")] = 0.0
    size_strokes: tuple[Stroke, ...] = ()
    keep_whole: tuple[Stroke, ...] = ()
