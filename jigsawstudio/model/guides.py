"""The recipe for how the picture and the user's brush steer the cut."""

from typing import Annotated, Literal

from jigsawstudio.model.settings import Settings, about


class Stroke(Settings, frozen=True):
    """A brush stroke in mm. On the size map, `value` runs from -1 (smallest pieces) to 1 (largest)."""

    points: tuple[tuple[float, float], ...]
    radius: float
    value: float = 1.0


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
