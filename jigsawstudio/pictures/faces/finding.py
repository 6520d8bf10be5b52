"""All the faces of a picture."""

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.guides import Face
from jigsawstudio.model.progress import Progress
from jigsawstudio.pictures.faces.areas import landmarks_of
from jigsawstudio.pictures.faces.people import find_people


def find_faces(asset: Asset, marked: tuple[Face, ...], progress: Progress) -> tuple[Face, ...]:
    """The faces that the user has `marked`, and those that are found besides."""
    progress("Finding faces", 0)
    known = [landmarks_of(face) for face in marked]
    return *marked, *(face for face in find_people(asset) if not any(map(landmarks_of(face).meets, known)))
