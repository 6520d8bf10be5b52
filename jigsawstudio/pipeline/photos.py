"""Finding what a design asks to have found in its picture: the subject's outline, and the faces.

What is found goes into the design, with the picture's fingerprint. So it is found once, and anew for another picture.
The finders are imported late, since they load OpenCV.
"""

from msgspec.structs import replace

from jigsawstudio.model.cut_out import CutOut, Subject
from jigsawstudio.model.design import Design, Stage
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.pictures.loading import fingerprint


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


def _find_faces(design: Design, picture: Picture, progress: Progress) -> Design:
    guides, mark = design.guides, fingerprint(picture.file)
    if guides.faces_of == mark:
        return design
    from jigsawstudio.pictures.faces.finding import find_faces

    faces = find_faces(picture.file, () if guides.faces_of else guides.faces, progress)
    return design.but(guides=replace(guides, faces=faces, faces_of=mark))


def _cut_out(design: Design, picture: Picture, cut_out: CutOut, progress: Progress) -> Design:
    found, mark = cut_out.found, fingerprint(picture.file)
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
    )


def _register(picture: Picture, found: Subject) -> Picture:
    """The picture placed so that its subject lies exactly on the outline."""
    return replace(picture, fit="traced", subject=found.box, zoom=1.0, offset=(0.0, 0.0))
