"""Names and dates as whimsies: the letters on a plinth as one piece, or a piece for each letter."""

import numpy as np
import shapely
from msgspec.structs import replace
from shapely import affinity

from jigsawstudio.geometry.affine import apply
from jigsawstudio.geometry.arrays import Geometries
from jigsawstudio.geometry.chains import NO_CHAINS
from jigsawstudio.geometry.polygons import polygons_in, shells_of
from jigsawstudio.model.errors import InputError, requiring_qt
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.regions.tracing import CurvedArea
from jigsawstudio.regions.whimsies.figure import Motif, make_motif
from jigsawstudio.regions.whimsies.motifs import drawn_motif_of, name_figure, pose_of
from jigsawstudio.regions.whimsies.reading import trace_figure
from jigsawstudio.regions.whimsies.room import Room

MOST_LETTERS = 30
_WEIGHT = 0.1
_JOINED_SPACING, _PARTED_SPACING = 0.1, 0.55
"""As for a text outline. Parted letters leave room for a sound strip of the board between them."""
_JOINED_PITCHES, _JOINED_NECKS = 1.1, 11.0
_PARTED_PITCHES, _PARTED_NECKS = 1.7, 15.0
"""The height that text gets if it has room: the larger of these two."""
_LEAST_NECKS = 6.0
"""The least height at which it can be read once it is made cuttable."""
_MOST_WIDTH, _MOST_HEIGHT = 0.86, 0.6
"""Of the room's box."""
_SHRINKING = 0.85
_PLINTH_HEIGHTS, _PLINTH_LENGTHS = 0.22, 1 / 20
"""The plinth's thickness: the larger of these shares of the text's height and length. A longer name needs more."""
_LEAST_DESCENDER, _RAISED_SHARE = 0.1, 0.7
"""Of the text's height, which a round letter's overshoot stays under; and of a descender, by which its top rises."""
_POST_WIDTH = 0.13
"""Of the text's height: a little narrower than a stem, so that a dot still shows as one."""
_PLINTH_OVERLAP = 0.04
"""Of the text's height: how far the letters are sunk into the plinth."""


def settle_text(whimsy: Whimsy, room: Room) -> Whimsy:
    """A text whimsy with its figure and size. For separate letters, the figure is only the box that they will lie in.

    Raises InputError for text that is empty, too long, or too large for the room.
    """
    text = " ".join(whimsy.text.split())
    whimsy = replace(whimsy, name=text, text=text, file=None)
    if whimsy.figure is None or whimsy.figure.name != name_figure(whimsy) or whimsy.letters:
        letters = _set_letters(text, whimsy)
        motif = make_motif(shapely.box(*shapely.total_bounds(letters.parts))) if whimsy.letters else _join(letters)
        whimsy = replace(whimsy, figure=motif.to_asset(name_figure(whimsy)))
    return whimsy if whimsy.size else replace(whimsy, size=_choose_size(whimsy, room))


def split_letters(whimsy: Whimsy) -> list[Whimsy]:
    """A locked whimsy for each letter of a placed text that asks for that; any other whimsy as it is."""
    if not (whimsy.text and whimsy.letters and whimsy.size):
        return [whimsy]
    letters = _set_letters(whimsy.text, whimsy)
    low, high = np.reshape(shapely.total_bounds(letters.parts), (2, 2))
    length = (high - low).max()
    groups = _group_parts(letters.parts)
    names = whimsy.text.replace(" ", "")
    whimsies = []
    for index, parts in enumerate(groups):
        name = names[index] if len(names) == len(groups) else f"{whimsy.text} {index + 1}"
        own_low, own_high = np.reshape(shapely.total_bounds(parts), (2, 2))
        x, y = apply(pose_of(whimsy), (own_low + own_high - low - high) / 2 / length).round(2).tolist()
        figure = _join(letters.with_parts(parts)).to_asset(name)
        size = round(float(whimsy.size * (own_high - own_low).max() / length), 2)
        letter = replace(whimsy, name=name, figure=figure, centre=(x, y), size=size)
        whimsies.append(replace(letter, text="", font="", letters=False, locked=True))
    return whimsies


def _set_letters(text: str, whimsy: Whimsy) -> CurvedArea:
    if not 1 <= len(text) <= MOST_LETTERS:
        raise InputError(f"a whimsy's text takes from 1 to {MOST_LETTERS} letters, not {len(text)}")
    with requiring_qt("a name"):
        from jigsawstudio.regions.text import set_text
    if whimsy.letters:
        return set_text(text, whimsy.font, _WEIGHT, _PARTED_SPACING)
    return _raise_descenders(set_text(text, whimsy.font, _WEIGHT, _JOINED_SPACING))


def _raise_descenders(letters: CurvedArea) -> CurvedArea:
    """Stand each letter that hangs below the baseline on it. With its tail in the plinth, a y would read as a v."""
    groups = _group_parts(letters.parts)
    baseline, highest = _find_baseline(groups), shapely.total_bounds(letters.parts)[1]
    for parts in groups:
        _, top, _, bottom = shapely.total_bounds(parts)
        if (depth := bottom - baseline) > _LEAST_DESCENDER * (baseline - highest):
            squash = (baseline - max(top - _RAISED_SHARE * depth, highest)) / (bottom - top)
            parts[:] = [
                affinity.affine_transform(part, (1, 0, 0, squash, 0, baseline - squash * bottom)) for part in parts
            ]
    return letters.with_parts(np.concatenate(groups))


def _find_baseline(groups: list[Geometries]) -> float:
    """Where most letters end below. Some hang lower, and a hyphen floats."""
    return float(np.quantile([shapely.total_bounds(parts)[3] for parts in groups], 0.35, method="lower"))


def _group_parts(parts: Geometries) -> list[Geometries]:
    """The parts of each letter, from the left. A dot or an accent goes with the stem that it stands over."""
    groups: list[list[shapely.Polygon]] = []
    right = -np.inf
    for part in parts[np.argsort(shapely.bounds(parts)[:, 0], kind="stable")]:
        if part.bounds[0] > right:
            groups.append([])
        groups[-1].append(part)
        right = max(right, part.bounds[2])
    return [np.array(group, object) for group in groups]


def _join(letters: CurvedArea) -> Motif:
    """One letter, or several standing on a plinth. Their counters and hidden contours are engraved."""
    groups = _group_parts(letters.parts)
    if len(letters.parts) == 1:
        return trace_figure(letters)
    left, top, right, bottom = shapely.total_bounds(letters.parts)
    height = bottom - top
    if len(groups) == 1:
        body = max(shells_of(letters.parts), key=lambda part: part.area)
    else:
        radius = max(_PLINTH_HEIGHTS * height, _PLINTH_LENGTHS * (right - left)) / 2
        middle = _find_baseline(groups) - _PLINTH_OVERLAP * height + radius
        body = shapely.LineString([(left, middle), (right, middle)]).buffer(radius)
    # A part that floats, such as a dot or a hyphen, gets a post down to what is below it.
    for part in sorted(shells_of(letters.parts), key=lambda part: -part.bounds[3]):
        post = _draw_post(part, body, _POST_WIDTH * height) if part.disjoint(body) else part
        body = shapely.union_all([body, part, post])
    scale = 100 / (right - left)
    solid = shapely.transform(shells_of(polygons_in(body))[0], lambda points: scale * points)
    return make_motif(solid, letters.trace_loops(scale) if len(letters.parts) else NO_CHAINS)


def _draw_post(part: shapely.Polygon, body: shapely.Geometry, width: float) -> shapely.Polygon:
    """From the part's middle straight down to the body; or, for a part below it, the shortest way."""
    x, y = part.point_on_surface().coords[0]
    below = shapely.LineString([(x, y), (x, max(y, body.bounds[3]))]).intersection(body)
    return shapely.shortest_line(shapely.Point(x, y), body if below.is_empty else below).buffer(width / 2)


def _choose_size(whimsy: Whimsy, room: Room) -> float:
    """The length at which the text has its usual height, or the most under that for which there is a place."""
    left, top, right, bottom = drawn_motif_of(whimsy).polygon.bounds
    width, height = right - left, bottom - top
    pitches, necks = (_PARTED_PITCHES, _PARTED_NECKS) if whimsy.letters else (_JOINED_PITCHES, _JOINED_NECKS)
    room_width, room_height = np.ptp(np.reshape(room.material.bounds, (2, 2)), axis=0)
    usual = max(pitches * room.pitch, necks * room.neck) / height
    size = float(min(usual, _MOST_WIDTH * room_width / width, _MOST_HEIGHT * room_height / height))
    while size * height >= _LEAST_NECKS * room.neck:
        trial = replace(whimsy, size=round(size, 1), centre=whimsy.centre or room.middle, neck=None)
        if whimsy.touches or room.nearest(trial, [], 2.5 * room.neck, np.inf):
            return round(size, 1)
        size *= _SHRINKING
    raise InputError(
        f"there is no room for {whimsy.text!r} in letters that can be read: shorten it, or make the puzzle larger"
    )
