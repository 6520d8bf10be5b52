"""All the faces of a picture."""

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.guides import Face
from jigsawstudio.model.progress import Progress
from jigsawstudio.pictures.faces.areas import landmarks_of
from jigsawstudio.pictures.faces.people import find_people


def find_faces(asset: Asset, marked: tuple[Face, ...], progress: Progress) -> tuple[Face, ...]:
    """The faces that the user has `marked`, and those that are found besides."""
    progress("Finding faces", 0)
    return add_faces(marked, find_people(asset))


def add_faces(known: tuple[Face, ...], found: tuple[Face, ...]) -> tuple[Face, ...]:
    """The known faces, and those of the found ones that lie on none of them."""
    return *known, *(face for face in found if not any(landmarks_of(face).meets(landmarks_of(old)) for old in known))
