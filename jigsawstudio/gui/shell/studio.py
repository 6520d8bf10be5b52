"""What a feature is given when it is installed."""

from dataclasses import dataclass

from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.layouts import Layouts
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.services.actions import Actions
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.openers import Openers
from jigsawstudio.gui.services.preferences import Preferences
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks


@dataclass(frozen=True)
class Studio:
    """Only a feature's `install` takes this. It hands each of its classes the collaborators which that class uses."""

    document: Document
    canvas: Canvas
    tasks: Tasks
    layouts: Layouts
    notifier: Notifier
    dialogs: Dialogs
    units: Units
    preferences: Preferences
    forms: Forms
    actions: Actions
    openers: Openers
    workspace: Workspace
