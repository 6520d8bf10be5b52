"""Adds faces and the cut-out to the Picture section, with a tool for each."""

from jigsawstudio.gui.features.photo.cut_out import Cutter
from jigsawstudio.gui.features.photo.face_tool import FaceTool
from jigsawstudio.gui.features.photo.faces import FaceKeeper
from jigsawstudio.gui.features.photo.offer import FaceOffer
from jigsawstudio.gui.features.photo.panel import PhotoPanel
from jigsawstudio.gui.features.photo.subject_brush import SubjectBrush
from jigsawstudio.gui.shell.studio import Studio


def install(studio: Studio) -> None:
    document, canvas, workspace = studio.document, studio.canvas, studio.workspace
    keeper, cutter = FaceKeeper(document), Cutter(document, studio.tasks, studio.notifier, studio.dialogs)
    show_picture = studio.actions["view-picture"].trigger
    face_tool = FaceTool(document, canvas, workspace, keeper, show_picture)
    brush = SubjectBrush(document, canvas, studio.forms, workspace, studio.tasks, show_picture)
    for tool in (face_tool, brush):
        workspace.add_tool(tool)
    FaceOffer(document, studio.tasks, workspace, keeper)
    PhotoPanel(document, canvas, studio.actions, workspace, keeper, cutter)
