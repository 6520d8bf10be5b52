"""Adds pictures and the views to the window."""

from functools import cache

from jigsawstudio.gui.features.picture.choosing import PictureChooser
from jigsawstudio.gui.features.picture.moving import MovePictureTool
from jigsawstudio.gui.features.picture.panel import PicturePanel
from jigsawstudio.gui.features.picture.sprite_dialog import SpriteDialog
from jigsawstudio.gui.features.picture.views import Views
from jigsawstudio.gui.shell.actions import Action
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.pictures.loading import SUFFIXES


def install(window: MainWindow) -> None:
    views = Views(window)
    chooser = PictureChooser(window, views)
    dialog = cache(lambda: SpriteDialog(window))
    rows = (
        Action(
            "load-picture",
            "File",
            "Load &picture…",
            chooser.ask_for_file,
            "Ctrl+Shift+P",
            "view-picture",
            "Put a JPEG, PNG, WebP or TIFF on the puzzle",
            "import",
        ),
        Action(
            "remove-picture",
            "File",
            "Remove picture",
            chooser.remove,
            "",
            "close",
            "Take the picture off the puzzle",
            "import",
        ),
        Action(
            "export-sprites",
            "File",
            "Export piece ima&ges…",
            lambda: dialog().open(),
            "",
            "piece",
            "Write each piece as a PNG, for a game",
            "export",
        ),
    )
    for action in rows:
        window.add_action(action)
    window.action("export-sprites").setIconText("Piece images…")
    window.action("remove-picture").setIconText("Remove")
    window.add_opener(SUFFIXES, chooser.load)
    window.add_tool(MovePictureTool(window, views, chooser))
    PicturePanel(window, chooser)
