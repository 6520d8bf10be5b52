"""Finding what a design asks to have found in its picture: the subject's outline, and the faces.

What is found goes into the design, with the picture's fingerprint. So it is found once, and anew for another picture.
The finders are imported late, since they load OpenCV.
"""

import shapely
from msgspec.structs import replace

from jigsawstudio.model.cut_out import CutOut, Subject
from jigsawstudio.model.design import Design, Stage
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.whimsy import Whimsy, unplace
from jigsawstudio.pictures.loading import fingerprint
from jigsawstudio.regions.whimsies.motifs import polygon_of
from jigsawstudio.regions.whimsies.room import LEAST_GAP, Room


def study_photo(design: Design, progress: Progress = silent) -> Design:
    """The design with the subject and the faces of its picture, as far as it asks for them.

    It is quick when there is nothing new to find. Raises `InputError` for a picture with no subject.
    """
    design = drop_replaced_cut_out(design)
    if design.picture and design.cut_out:
        design = _cut_out(design, design.picture, design.cut_out, progress)
    if design.picture and design.guides.keep_faces:
        design = _find_faces(design, design.picture, progress)
    return design


def drop_replaced_cut_out(design: Design) -> Design:
    """A design that has been given another outline since it was cut out no longer asks for that."""
    found, file = design.cut_out and design.cut_out.found, design.outline.file
    if not found or (file and file.digest == found.outline):
        return design
    picture = design.picture
    if picture and picture.subject:
        picture = replace(picture, fit="fill" if picture.fit == "traced" else picture.fit, subject=None)
    return design.but(cut_out=None, picture=picture)


def find_picture_stage(old: Design, new: Design) -> Stage:
    """The stage that a change of the picture, or of its placing, reaches through the subject and the faces."""
    is_other_file = (old.picture and old.picture.file) != (new.picture and new.picture.file)
    if new.cut_out and new.picture and is_other_file:
        return Stage.REGION
    if new.guides.keep_faces and (new.guides.faces or is_other_file):
        return Stage.FILL
    return Stage.CHECK


def clear_faces(design: Design, room: Room) -> tuple[Whimsy, ...]:
    """The design's whimsies, with those that have come to lie on a face left to be packed again.

    A set cover leaves no room for them elsewhere, so then all of the packer's own figures are. One that the user
    chose keeps its place here, and is later moved to the nearest one that fits.
    """
    whimsies = tuple(design.whimsies)
    if not (design.guides.keep_faces and design.guides.faces):
        return whimsies
    packed = [each for each in whimsies if each.is_packed and each.centre and each.size]
    gap = LEAST_GAP * room.neck
    within_reach = [
        each for each in packed if room.kept_whole.dwithin(shapely.Point(each.centre), (each.size or 0) + gap)
    ]
    near = [each for each in within_reach if polygon_of(each).dwithin(room.kept_whole, gap)]
    in_the_way = [each for each in near if not room.fits(each, ())]
    freed = packed if in_the_way and design.packing.cover else in_the_way
    return tuple(unplace((each,))[0] if each in freed else each for each in whimsies)


def _find_faces(design: Design, picture: Picture, progress: Progress) -> Design:
    guides, mark = design.guides, fingerprint(picture.file)
    if guides.faces_of == mark:
        return design
    from jigsawstudio.pictures.faces.finding import find_faces

    faces = find_faces(picture.file, () if guides.faces_of else guides.faces, progress)
    return design.but(guides=replace(guides, faces=faces, faces_of=mark))


def _cut_out(design: Design, picture: Picture, cut_out: CutOut, progress: Progress) -> Design:
    found, mark = cut_out.found, fingerprint(picture.file)
    whimsies = unplace(design.whimsies) if found else design.whimsies  # their places were on the earlier outline
    if found and found.picture != mark:
        found, cut_out = None, replace(cut_out, strokes=())
    if found and found.strokes == cut_out.strokes:
        return design if picture.subject == found.box else design.but(picture=_register(picture, found))
    from jigsawstudio.pictures.subjects.finding import find_subject, outline_subject

    mask = found.mask if found else find_subject(picture.file, cut_out.use_model, progress)
    progress("Drawing the outline", 0)
    file, box = outline_subject(picture.file, mask, cut_out.strokes)
    found = Subject(picture=mark, mask=mask, strokes=cut_out.strokes, outline=file.digest, box=box)
    return design.but(
        cut_out=replace(cut_out, found=found),
        outline=replace(design.outline, file=file, whimsy_holes=()),
        picture=_register(picture, found),
        whimsies=whimsies,
    )


def _register(picture: Picture, found: Subject) -> Picture:
    """The picture placed so that its subject lies exactly on the outline."""
    return replace(picture, fit="traced", subject=found.box, zoom=1.0, offset=(0.0, 0.0))
