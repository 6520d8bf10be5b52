"""The areas of the puzzle that faces keep clear. Points are complex numbers, with y down."""

from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Box
from jigsawstudio.model.guides import Face, Guides
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.loading import fingerprint
from jigsawstudio.pictures.placement import picture_box, pixels_per_mm
from jigsawstudio.pictures.segmentation.sampling import brushed_area

# Lengths on a face are in spans. A span is the distance between the eyes of a face seen from the front.
_EYES_TO_MOUTH = 1.05
_FACE_RADII = 1.15, 1.5
_FACE_CENTRE = 0.25
"""The share of the way from the eyes to the mouth."""
_EYE_RADII = 0.38, 0.25
_MOUTH_RADII = 0.52, 0.29

_MOST_PIECES_IN_ONE = 2.0
"""A face with the area of at most this many pieces lies in one."""
_LEAST_PASSAGE = 0.45
"""In pitches. A narrower gap between two features leaves no room for a seam with a tab, so they go in one piece."""
_OVAL_POINTS = 32


class Landmarks(NamedTuple):
    """A face's three points, in any unit."""

    first_eye: complex
    second_eye: complex
    mouth: complex

    @property
    def between_eyes(self) -> complex:
        return (self.first_eye + self.second_eye) / 2

    @property
    def centre(self) -> complex:
        return self.between_eyes + _FACE_CENTRE * (self.mouth - self.between_eyes)

    @property
    def across(self) -> complex:
        """One span, square to the line from the eyes to the mouth."""
        down = self.mouth - self.between_eyes or 1e-6j
        span = max(abs(self.second_eye - self.first_eye), abs(down) / _EYES_TO_MOUTH)
        return span * down / abs(down) / 1j

    def meets(self, other: "Landmarks") -> bool:
        """Whether the centre of one face lies on the other."""
        return abs(self.centre - other.centre) < _FACE_RADII[0] * max(abs(self.across), abs(other.across))

    def draw_face(self) -> shapely.Polygon:
        return self._draw_oval(self.centre, _FACE_RADII)

    def draw_features(self) -> list[shapely.Polygon]:
        """The two eyes and the mouth."""
        return list(map(self._draw_oval, self, (_EYE_RADII, _EYE_RADII, _MOUTH_RADII)))

    def _draw_oval(self, centre: complex, radii: tuple[float, float]) -> shapely.Polygon:
        angles = np.linspace(0, 2 * np.pi, _OVAL_POINTS, endpoint=False)
        points = centre + self.across * (radii[0] * np.cos(angles) + 1j * radii[1] * np.sin(angles))
        return shapely.Polygon(np.column_stack([points.real, points.imag]))


class KeptAreas(NamedTuple):
    """In mm. The first includes the second."""

    free_of_whimsies: shapely.Geometry
    obstacles: shapely.Geometry
    """No seam enters these."""


def face_of(first_eye: complex, second_eye: complex, mouth: complex) -> Face:
    """The face with these points, in pixels."""
    first, second, third = ((round(point.real, 1), round(point.imag, 1)) for point in (first_eye, second_eye, mouth))
    return Face(eyes=(first, second), mouth=third)


def landmarks_of(face: Face) -> Landmarks:
    """The face's points, in pixels."""
    return Landmarks(*(complex(*point) for point in (*face.eyes, face.mouth)))


def guess_landmarks(centre: complex, radius: float) -> Landmarks:
    """Those of an upright face, seen from the front, that is twice `radius` wide."""
    span = radius / _FACE_RADII[0]
    between_eyes = centre - 1j * span * _EYES_TO_MOUTH * _FACE_CENTRE
    return Landmarks(between_eyes - span / 2, between_eyes + span / 2, between_eyes + 1j * span * _EYES_TO_MOUTH)


def span_landmarks(between_eyes: complex, mouth: complex) -> Landmarks:
    """Those of a face, seen from the front, that reaches from one of these points to the other."""
    across = Landmarks(between_eyes, between_eyes, mouth).across
    return Landmarks(between_eyes - across / 2, between_eyes + across / 2, mouth)


def place_face(face: Face, picture: Picture, bounds: Box) -> Landmarks:
    """The face's points in mm, on pieces with the given bounds."""
    corner, resolution = complex(*picture_box(picture, bounds)[:2]), pixels_per_mm(picture, bounds)
    return Landmarks(*(corner + point / resolution for point in landmarks_of(face)))


def lift_face(landmarks: Landmarks, picture: Picture, bounds: Box) -> Face:
    """The reverse of `place_face`."""
    corner, resolution = complex(*picture_box(picture, bounds)[:2]), pixels_per_mm(picture, bounds)
    return face_of(*((point - corner) * resolution for point in landmarks))


def list_kept_faces(guides: Guides, picture: Picture | None) -> tuple[Face, ...]:
    """The faces that steer the cut. Those of an earlier picture do not."""
    if not (guides.keep_faces and guides.faces and picture):
        return ()
    return guides.faces if guides.faces_of in ("", fingerprint(picture.file)) else ()


def find_kept_areas(guides: Guides, picture: Picture | None, bounds: Box, pitch: float) -> KeptAreas:
    """What the faces and the keep-whole brush keep clear, on pieces with the given bounds and pitch."""
    brushed, faces = brushed_area(guides.keep_whole, bounds), find_face_areas(guides, picture, bounds, pitch)
    if faces.obstacles.is_empty:
        return KeptAreas(brushed, brushed)
    return KeptAreas(brushed.union(faces.free_of_whimsies), brushed.union(faces.obstacles))


def find_face_areas(guides: Guides, picture: Picture | None, bounds: Box, pitch: float) -> KeptAreas:
    """A small face is an obstacle as a whole. Of a larger one, only the eyes and the mouth are."""
    placed = [place_face(face, picture, bounds) for face in list_kept_faces(guides, picture) if picture]
    placed = [landmarks for landmarks in placed if landmarks.draw_face().intersects(shapely.box(*bounds))]
    if not placed:
        return KeptAreas(shapely.Polygon(), shapely.Polygon())
    obstacles = [obstacle for landmarks in placed for obstacle in _list_obstacles(landmarks, pitch)]
    ovals = [landmarks.draw_face() for landmarks in placed]
    return KeptAreas(shapely.union_all(ovals + obstacles), shapely.union_all(obstacles))


def _list_obstacles(landmarks: Landmarks, pitch: float) -> list[shapely.Geometry]:
    oval = landmarks.draw_face()
    if oval.area <= _MOST_PIECES_IN_ONE * pitch**2:
        return [oval]
    first_eye, second_eye, mouth = landmarks.draw_features()
    eyes = _join_if_close([first_eye], second_eye, pitch)
    return _join_if_close(eyes, mouth, pitch)


def _join_if_close(areas: list[shapely.Geometry], other: shapely.Geometry, pitch: float) -> list[shapely.Geometry]:
    if shapely.dwithin(areas, other, _LEAST_PASSAGE * pitch).any():
        return [shapely.union_all([*areas, other]).convex_hull]
    return [*areas, other]
