"""The faces that the open puzzle keeps, in mm, and the undo steps that change them."""

from collections.abc import Sequence

from msgspec.structs import replace

from jigsawstudio.gui.document.document import Document
from jigsawstudio.model.guides import Face
from jigsawstudio.pictures.faces.areas import Landmarks, lift_face, list_kept_faces, place_face
from jigsawstudio.pictures.loading import fingerprint
from jigsawstudio.pictures.placement import picture_bounds


class FaceKeeper:
    def __init__(self, document: Document) -> None:
        self._document = document

    @property
    def faces(self) -> tuple[Face, ...]:
        design = self._document.design
        return list_kept_faces(design.guides, design.picture)

    def list_landmarks(self) -> list[Landmarks]:
        """Those of `faces`, in the same order."""
        picture = self._document.design.picture
        if not (picture and (faces := self.faces)):
            return []
        bounds = picture_bounds(self._document.puzzle.cut)
        return [place_face(face, picture, bounds) for face in faces]

    def keep(self, wanted: bool) -> None:
        """The faces that were marked by hand are remembered while this is off."""
        design = self._document.design
        step = "Keep faces whole" if wanted else "Stop keeping faces whole"
        self._document.change_design(step, design.but(guides=replace(design.guides, keep_faces=wanted)))

    def add(self, landmarks: Landmarks) -> None:
        design = self._document.design
        earlier = list_kept_faces(replace(design.guides, keep_faces=True), design.picture)
        self._change("Mark a face", [*earlier, self._lift(landmarks)])

    def move(self, index: int, landmarks: Landmarks) -> None:
        self._change("Move a face", [*self.faces[:index], self._lift(landmarks), *self.faces[index + 1 :]])

    def remove(self, index: int) -> None:
        self._change("Remove a face", [*self.faces[:index], *self.faces[index + 1 :]])

    def _lift(self, landmarks: Landmarks) -> Face:
        picture = self._document.design.picture
        assert picture
        return lift_face(landmarks, picture, picture_bounds(self._document.puzzle.cut))

    def _change(self, step: str, faces: Sequence[Face]) -> None:
        design = self._document.design
        is_searched = design.picture and design.guides.faces_of == fingerprint(design.picture.file)
        faces_of = design.guides.faces_of if is_searched else ""
        guides = replace(design.guides, keep_faces=True, faces=tuple(faces), faces_of=faces_of)
        self._document.change_design(step, design.but(guides=guides))
