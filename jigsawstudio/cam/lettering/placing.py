"""Where each of a design's engravings lies on a cut. It is worked out from the cut, so it suits any seed and size."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from msgspec.structs import replace

from jigsawstudio.cam.lettering.artwork import Artwork, break_name, clean_line, read_line_art, set_lines, stack_lines
from jigsawstudio.cam.lettering.band import Band
from jigsawstudio.cam.lettering.fitting import Pose, Room
from jigsawstudio.cam.lettering.names import fit_names
from jigsawstudio.cam.sides import Side, details_side, engraving_side
from jigsawstudio.cam.transforms import reflection_matrix
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import transform_chains
from jigsawstudio.geometry.arrays import Geometries, Indices
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.engraving import Engraving
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.seams import NOTHING, SeamKind
from jigsawstudio.pictures.placement import picture_bounds

_FLATNESS = 0.1
_MARGIN_SHARE, _LEAST_MARGIN, _MOST_MARGIN = 0.045, 0.6, 8.0
"""What stays clear along an edge: a share of the side of the piece or the board, within these bounds in mm."""
_USUAL_TEXT, _USUAL_DRAWING = 0.09, 0.5
"""The height across pieces if none is asked for, as a share of the puzzle's shorter side."""
_USUAL_ON_PIECE = 0.25
"""The most that letters take of a piece's side, if no height is asked for."""
_CROWDED = 0.7
"""A piece with less than this share of its area free gets a name only if the others do not suffice."""
_LEGIBLE = 1.5
"""mm; the beam's own width closes up smaller letters."""
_PIECES_TRIED = 9


@dataclass(frozen=True, eq=False)
class Inscription:
    """Engraving number `source` of the design, or one name of it, in place and as seen from the front.

    On the back its `paths` are therefore in mirror image. `hull` is the room that they take.
    """

    source: int
    side: Side
    paths: Chains
    pose: Pose

    @cached_property
    def hull(self) -> shapely.Geometry:
        lines = self.paths.flatten(_FLATNESS)
        return shapely.linestrings(lines.points).convex_hull.buffer(_LEAST_MARGIN, quad_segs=2)

    @property
    def readable(self) -> Chains:
        """The paths in the same room, but the right way round even if they are on the back."""
        if self.side == "front":
            return self.paths
        along = np.array([np.cos(angle := np.radians(self.pose.angle)), np.sin(angle)])
        return transform_chains(self.paths, reflection_matrix(along, along @ self.pose.point))


def place_engravings(design: Design, cut: Cut, progress: Progress = silent) -> tuple[list[Inscription], list[Note]]:
    """Every engraving that has a side, wholly on the material. Those left to the studio keep clear of the others.

    Raises `InputError` for one that cannot be set or has no room, since none may go missing.
    """
    placer = _Placer(design, cut, progress)
    engravings = [engraving.follow_size(picture_bounds(cut)) for engraving in design.engravings]
    # What the user has placed comes first, and lists last, since they take whatever pieces are left.
    for source in sorted(range(len(engravings)), key=lambda i: (engravings[i].on == "each", not engravings[i].centre)):
        placer.place(source, engravings[source])
    return placer.placed, list(dict.fromkeys(placer.notes))


class _Placer:
    def __init__(self, design: Design, cut: Cut, progress: Progress) -> None:
        self._design, self._cut, self._progress = design, cut, progress
        self.placed: list[Inscription] = []
        self.notes: list[Note] = []

    def place(self, source: int, engraving: Engraving) -> None:
        side = engraving_side(engraving, self._design)
        if side == "none" or not (engraving.file or clean_line(engraving.text)):
            return
        if side == "back":  # a turn that is clockwise from behind is the other way from the front
            engraving = replace(engraving, angle=-engraving.angle)
        if engraving.on == "each":
            results = [(_pose_artwork(art, pose, side), pose) for art, pose in self._fit_names(engraving, side)]
        elif engraving.on == "frame":
            art, taken = self._draw(engraving), self._find_taken(side)
            results = [self._band.lay(art, engraving.height, _centre_of(engraving), taken, side == "back")]
        else:
            fit = self._fit_across if engraving.on == "across" else self._fit_on_piece
            art = self._draw(engraving)
            pose = fit(art, engraving, side)
            results = [(_pose_artwork(art, pose, side), pose)]
        self._review_heights(engraving, [pose for _, pose in results])
        self.placed += [Inscription(source, side, paths, pose) for paths, pose in results]

    def _draw(self, engraving: Engraving) -> Artwork:
        if engraving.file:
            art, notes = engraving.file.derive(read_line_art)
        else:
            lines = [clean_line(line) for line in engraving.text.splitlines()]
            drawn, notes = set_lines(lines, engraving.font)
            art = stack_lines(lines, drawn)
        self.notes += notes
        return art

    def _review_heights(self, engraving: Engraving, poses: list[Pose]) -> None:
        least = min(poses, key=lambda pose: pose.height)
        if least.height <= 0:
            raise InputError("an engraving has no room: move it, or make the pieces larger")
        if least.height < _LEGIBLE and not engraving.file:
            text = f"Engraved letters only {least.height:.1f} mm tall may be too small to read"
            self.notes.append(Note(text, least.centre.real, least.centre.imag, "small letters", least.height))

    # Across the pieces

    def _fit_across(self, art: Artwork, engraving: Engraving, side: Side) -> Pose:
        left, top, right, bottom = picture_bounds(self._cut)
        usual = (_USUAL_DRAWING if engraving.file else _USUAL_TEXT) * min(right - left, bottom - top)
        height, centre = engraving.height or usual, _centre_of(engraving)
        if centre is None:
            pieces = self._board.difference(self._frame or shapely.Polygon())
            room = _make_room(pieces.buffer(-2 * _FLATNESS))  # the two flattenings leave slivers along the outline
            free = room - self._find_taken(side).buffer(height / 4)
            middle = complex(left + right, top + bottom) / 2
            return Room(room if free.is_empty else free).fit(art.size, engraving.angle, height, middle)

        board, asked = self._board, Pose(centre, height, engraving.angle)
        if board.covers(shapely.multilinestrings(_pose_artwork(art, asked, side).flatten(_FLATNESS).linestrings())):
            return asked
        # It is moved back onto the board, and made smaller only if it fits nowhere.
        board_room = Room(board.buffer(-_LEAST_MARGIN))
        return _slide_towards(board_room, board_room.fit(art.size, engraving.angle, height, centre), art, centre)

    @cached_property
    def _board(self) -> shapely.Geometry:
        """All the material, with the frame and without the holes."""
        walls = self._cut.chains.take(self._cut.seams.on_boundary).flatten(_FLATNESS)
        return shapely.build_area(shapely.multilinestrings(walls.linestrings()))

    @cached_property
    def _frame(self) -> shapely.Polygon | None:
        frames = np.flatnonzero(self._cut.is_frame)
        return self._cut.polygons(frames[:1], _FLATNESS / 10)[0] if len(frames) else None

    @cached_property
    def _band(self) -> Band:
        if (frame := self._frame) is None:
            raise InputError("an engraving is on the frame, and there is none: add a frame, or place it elsewhere")
        inner_edge = self._cut.chains.take(self._cut.seams.kinds == SeamKind.FRAME).flatten(_FLATNESS).linestrings()
        return Band(frame, float(shapely.distance(frame.exterior, inner_edge).min()))

    # Inside pieces

    def _fit_on_piece(self, art: Artwork, engraving: Engraving, side: Side) -> Pose:
        """On the piece under its centre; with none, on the roomiest of those near the middle."""
        cut, centre = self._cut, _centre_of(engraving)
        under = NOTHING if centre is None else cut.piece_at(centre.real, centre.imag)
        if under != NOTHING and not cut.is_frame[under]:
            pieces = np.array([under])
        else:
            near = np.reshape(cut.bounds, (2, 2)).mean(axis=0) if centre is None else np.array(engraving.centre)
            order = np.lexsort((bezier.norms(cut.centroids - near), ~cut.is_plain))
            pieces = order[~cut.is_frame[order]][: _PIECES_TRIED if centre is None else 1]
        tallest = engraving.height or (np.inf if engraving.file else _USUAL_ON_PIECE * np.sqrt(cut.usual_area))
        poses = [Room(room).fit(art.size, engraving.angle, tallest) for room in self._find_rooms(pieces, side)]
        return max(poses, key=lambda pose: pose.height)

    def _fit_names(self, engraving: Engraving, side: Side) -> list[tuple[Artwork, Pose]]:
        names = [name for name in map(clean_line, engraving.names) if name]
        ways = [break_name(name) for name in names]
        drawn, notes = set_lines((line for name in ways for lines in name for line in lines), engraving.font)
        self.notes += notes
        arts = [[stack_lines(lines, drawn) for lines in name] for name in ways]
        tallest = engraving.height or _USUAL_ON_PIECE * np.sqrt(self._cut.usual_area)
        rooms = self._choose_rooms(len(names), side)
        return fit_names(arts, rooms, engraving.angle, tallest, bool(engraving.height), self._progress)

    def _choose_rooms(self, count: int, side: Side) -> Geometries:
        """The room on `count` pieces in the order of their numbers. Whimsies and crowded pieces are used last."""
        cut = self._cut
        pieces = np.flatnonzero(cut.counted)
        if count > len(pieces):
            raise InputError(f"there are {count:,} names and only {len(pieces):,} pieces: ask for exactly {count:,}")
        covered = np.zeros(len(pieces))
        if not (taken := self._find_taken(side)).is_empty:
            covered = shapely.area(shapely.intersection(self._trace(pieces), taken)) / cut.areas[pieces]
        centres = [inscription.pose.centre for inscription in self.placed if inscription.side == side]
        has_own = np.isin(pieces, [cut.piece_at(centre.real, centre.imag) for centre in centres])
        crowding = np.where(has_own | (covered > 1 - _CROWDED), covered + has_own, 0)
        return self._find_rooms(np.sort(pieces[np.lexsort((cut.is_whimsy[pieces], crowding))[:count]]), side)

    def _trace(self, pieces: Indices) -> Geometries:
        return shapely.make_valid(self._cut.polygons(pieces, _FLATNESS), method="structure", keep_collapsed=False)

    def _find_rooms(self, pieces: Indices, side: Side) -> Geometries:
        """What is free of each piece, inside a margin; or all of that, if other engravings leave nothing."""
        rooms = np.array([_make_room(piece) for piece in self._trace(pieces)], object)
        obstacles = [self._find_taken(side)]
        if details_side(self._design) == side and len(details := self._cut.engravings):
            lines = details.flatten(_FLATNESS).linestrings()
            near = np.unique(shapely.STRtree(lines).query(rooms, "intersects")[1])
            obstacles += list(shapely.buffer(lines[near], _LEAST_MARGIN, quad_segs=2))
        free = shapely.difference(rooms, shapely.union_all(obstacles))
        return np.where(shapely.area(free) < _LEGIBLE**2, rooms, free)

    def _find_taken(self, side: Side) -> shapely.Geometry:
        hulls = [inscription.hull for inscription in self.placed if inscription.side == side]
        return shapely.union_all(hulls) if hulls else shapely.Polygon()


def _make_room(area: shapely.Geometry) -> shapely.Geometry:
    room = area.buffer(-np.clip(_MARGIN_SHARE * np.sqrt(area.area), _LEAST_MARGIN, _MOST_MARGIN), quad_segs=3)
    return area if room.is_empty else room


def _slide_towards(room: Room, pose: Pose, art: Artwork, goal: complex) -> Pose:
    """The pose moved in a straight line, as near to `goal` as it still fits."""
    for share in np.linspace(1, 0, 24, endpoint=False):
        centre = pose.centre + share * (goal - pose.centre)
        if room.fit_at(centre, art.size, pose.angle, pose.height).height >= pose.height:
            return Pose(centre, pose.height, pose.angle)
    return pose


def _centre_of(engraving: Engraving) -> complex | None:
    return complex(*engraving.centre) if engraving.centre else None


def _pose_artwork(art: Artwork, pose: Pose, side: Side) -> Chains:
    """On the back the artwork is reflected about its own centre, so that it reads the right way from behind."""
    across = pose.height * np.exp(1j * np.radians(pose.angle))
    columns = np.array([-across if side == "back" else across, 1j * across, pose.centre])
    return transform_chains(art.paths, np.stack([columns.real, columns.imag]))
