"""Adds pictures and the views to the window."""

from functools import cache

from jigsawstudio.gui.features.picture.choosing import PictureChooser
from jigsawstudio.gui.features.picture.moving import MovePictureTool
from jigsawstudio.gui.features.picture.panel import PicturePanel
from jigsawstudio.gui.features.picture.sprite_dialog import SpriteDialog
from jigsawstudio.gui.features.picture.views import Views
from jigsawstudio.gui.services.actions import Action
from jigsawstudio.gui.shell.studio import Studio
from jigsawstudio.pictures.loading import SUFFIXES


def install(studio: Studio) -> None:
    views = Views(studio.document, studio.canvas, studio.tasks, studio.notifier, studio.actions, studio.workspace)
    chooser = PictureChooser(studio.document, studio.tasks, studio.dialogs, studio.workspace, views)
    dialog = cache(lambda: SpriteDialog(studio.document, studio.tasks, studio.notifier, studio.dialogs))
    rows = (
        Action(
            "load-picture",
            "file",
            "Load &picture…",
            chooser.ask_for_file,
            "Ctrl+Shift+P",
            "view-picture",
            "Put a photo or a drawing on the puzzle",
            "import",
        ),
        Action(
            "remove-picture",
            "file",
            "Remove picture",
            chooser.remove,
            "",
            "close",
            "Take the picture off the puzzle",
            "import",
        ),
        Action(
            "export-sprites",
            "file",
            "Export piece ima&ges…",
            lambda: dialog().open(),
            "",
            "piece",
            "Write each piece as a PNG, for a game",
            "export",
        ),
    )
    for action in rows:
        studio.actions.add(action)
    studio.actions["export-sprites"].setIconText("Piece images…")
    studio.actions["remove-picture"].setIconText("Remove")
    studio.openers.add(SUFFIXES, chooser.load)
    studio.workspace.add_tool(MovePictureTool(studio.document, studio.canvas, studio.tasks, views, chooser))
    PicturePanel(studio.document, studio.tasks, studio.forms, studio.actions, studio.workspace, chooser)
