"""The Material section: presets, their values, the user's own, and the test coupon."""

from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QPushButton, QSizePolicy, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.forms.form import Forms, step_name
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import heading, hint, labelled, row, stack, tool_button, wrapped_tip
from jigsawstudio.model.material import Material
from jigsawstudio.model.settings import Value
from jigsawstudio.storage.materials import own_materials, preset_materials, remove_material, save_material


class MaterialPanel(QWidget):
    def __init__(
        self, document: Document, tasks: Tasks, notifier: Notifier, dialogs: Dialogs, forms: Forms, workspace: Workspace
    ) -> None:
        super().__init__()
        self._document, self._tasks, self._notifier = document, tasks, notifier
        self._dialogs = dialogs
        self._own: tuple[Material, ...] = ()
        self._listed: list[Material] = []

        self.presets = QComboBox()
        self.presets.setAccessibleName("Material")
        self.presets.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.presets.setMaxVisibleItems(24)
        self.presets.activated.connect(lambda index: self._use(self._listed[index]))
        self.remove = tool_button(
            "close", "Remove this material from your list", lambda: notifier.attempt(self._remove)
        )
        self.form = forms.make_form(Material)
        self.form.edited.connect(self._adjust)
        self.name = forms.make_entry(self._save)
        self.name.setPlaceholderText("Name, then Enter")
        self.name.setToolTip(wrapped_tip("Adds these values to the list, for every design and the command line."))
        self.name.entered.connect(self._use)
        self.coupon = QPushButton("Export a test coupon…")
        self.coupon.clicked.connect(lambda: self.export_coupon())

        advice = hint("Cut five tab pairs from scrap. The number on the pair that fits best is your kerf.")
        parts = (row(self.presets, self.remove), self.form, labelled("Save as my own", self.name))
        stack(self, *parts, heading("Find your kerf"), advice, self.coupon)
        self._section = workspace.add_section("material", "Material", self)
        self._document.design_changed.connect(self._refresh)
        notifier.attempt(self._read_own)
        self._refresh()

    def export_coupon(self) -> None:
        from jigsawstudio.cam.coupon import coupon_layout
        from jigsawstudio.writers.exporting import export_job, list_sources
        from jigsawstudio.writers.registry import SHEET_WRITERS

        material, machine = self._document.design.material, self._document.design.machine
        suffixes = [writer.suffix for writer in SHEET_WRITERS]
        path = self._dialogs.ask_save_path("Export a test coupon", f"coupon-{material.name}{suffixes[0]}", suffixes)
        if path is None:
            return
        inputs = [*list_sources(self._document.puzzle), *self._document.inputs]
        self._tasks.files.submit(
            lambda _: export_job(coupon_layout(material, machine), machine, [path], inputs),
            lambda _: self._notifier.say(f"Exported {path.name}"),
        )

    def _read_own(self) -> None:
        self._own = own_materials()

    def _use(self, material: Material) -> None:
        self._change("Change material", material)

    def _adjust(self, name: str, value: Value, gesture: object) -> None:
        material = replace(self._document.design.material, **{name: value})
        self._change(step_name(self.form.fields[name]), material, gesture)

    def _change(self, step: str, material: Material, gesture: object = None) -> None:
        design = self._document.design
        machine = design.machine.for_material(design.material, material)
        self._document.change_design(step, design.but(material=material, machine=machine), gesture)
        self._refresh()

    def _save(self, title: str) -> Material:
        material = save_material(title, self._document.design.material)
        self._read_own()
        self._notifier.say(f"Saved {material.title} among your materials")
        return material

    def _remove(self) -> None:
        material = self._document.design.material
        if self._dialogs.confirm(f"Remove {material.title}?", "Designs that use it keep its values.", "Remove"):
            remove_material(material.name)
            self._read_own()
            self._refresh()

    def _refresh(self) -> None:
        """A material that is in no list, because it was adjusted or came with the design, is listed first."""
        material = self._document.design.material
        known = [*self._own, *sorted(preset_materials(), key=lambda m: (m.name.split("-")[0], m.thickness))]
        adjusted = material not in known and any(material.name == other.name for other in known)
        title = f"{material.title}, adjusted" if adjusted else material.title
        listed = known if material in known else [material, *known]
        if listed != self._listed:
            self._listed = listed
            self.presets.clear()
            self.presets.addItems([title if other == material else other.title for other in listed])
        self.presets.setCurrentIndex(listed.index(material))
        self.form.show_values(material)
        self.form.set_row_visible("speed", not material.is_filament)
        self.remove.setVisible(material in self._own)
        self._section.set_summary(title)
