"""The two switches at the end of the Picture section."""

from PySide6.QtWidgets import QCheckBox, QWidget

from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.photo.cut_out import Cutter
from jigsawstudio.gui.features.photo.faces import FaceKeeper
from jigsawstudio.gui.services.actions import Actions
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.widgets.controls import action_button, heading, hint, row, stack, wrapped_tip
from jigsawstudio.model.units import number_of
from jigsawstudio.pipeline.photos import drop_replaced_cut_out


class PhotoPanel(QWidget):
    def __init__(
        self,
        document: Document,
        canvas: Canvas,
        actions: Actions,
        workspace: Workspace,
        keeper: FaceKeeper,
        cutter: Cutter,
    ) -> None:
        super().__init__()
        self._document, self._canvas, self._keeper, self._cutter = document, canvas, keeper, cutter
        self._mark, self._correct = actions["tool-faces"], actions["tool-subject"]
        self.keep_faces, self.cut_out = QCheckBox("Keep faces whole"), QCheckBox("Cut around the subject")
        self.keep_faces.setToolTip(wrapped_tip("Keeps seams off eyes and mouths, and whimsies off faces."))
        self.cut_out.setToolTip(wrapped_tip("Gives the puzzle the shape of what the picture shows."))
        self.keep_faces.clicked.connect(keeper.keep)
        self.cut_out.clicked.connect(lambda wanted: cutter.cut() if wanted else cutter.uncut())
        self._mark.setIconText("Mark")
        self._correct.setIconText("Correct")
        self.face_count = hint()
        stack(
            self,
            heading("Photo"),
            row(self.cut_out, None, action_button(self._correct, with_text=True)),
            row(self.keep_faces, None, action_button(self._mark, with_text=True)),
            self.face_count,
        )
        workspace.add_section("picture", "Picture", self)
        for signal in (document.design_changed, document.activity_changed, cutter.busy_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        design = drop_replaced_cut_out(self._document.design)
        has_photo = design.picture is not None and self._document.style is not None
        is_cut_out = has_photo and design.cut_out is not None
        self.setVisible(has_photo)
        self.keep_faces.setChecked(design.guides.keep_faces)
        if not self._cutter.busy:
            self.cut_out.setChecked(is_cut_out)
        for action, is_usable in ((self._mark, has_photo), (self._correct, is_cut_out)):
            action.setEnabled(is_usable)
            if action.isChecked() and not is_usable:
                self._canvas.set_tool(None)
        count = len(self._keeper.faces)
        self.face_count.setVisible(design.guides.keep_faces and (count > 0 or not self._document.pending))
        self.face_count.setText(
            f"Keeping {number_of(count, 'face')}."
            if count
            else "No face was found. Mark an animal's, or one in profile, yourself."
        )
