"""The Material section: presets, their values, the user's own, and the test coupon."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QPushButton, QSizePolicy, QWidget

from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.widgets.controls import Entry, heading, hint, labelled, row, stack, tool_button, wrapped_tip
from jigsawstudio.gui.widgets.form import DesignForm
from jigsawstudio.model.material import Material
from jigsawstudio.model.progress import Progress
from jigsawstudio.storage.materials import own_materials, preset_materials, remove_material, save_material


class MaterialPanel(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._document = window, window.document
        self._own: tuple[Material, ...] = ()
        self._listed: list[Material] = []

        self.presets = QComboBox()
        self.presets.setAccessibleName("Material")
        self.presets.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.presets.setMaxVisibleItems(24)
        self.presets.activated.connect(lambda index: self._use(self._listed[index]))
        self.remove = tool_button("close", "Remove this material from your list", lambda: window.attempt(self._remove))
        self.form = DesignForm(window, "material")
        self.name = Entry(window, self._save)
        self.name.setPlaceholderText("Name, then Enter")
        self.name.setToolTip(wrapped_tip("Adds these values to the list, for every design and the command line."))
        self.name.entered.connect(self._use)
        self.coupon = QPushButton("Export a test coupon…")
        self.coupon.clicked.connect(lambda: self.export_coupon())

        advice = hint("Cut five tab pairs from scrap. The number on the pair that fits best is your kerf.")
        parts = (row(self.presets, self.remove), self.form, labelled("Save as my own", self.name))
        stack(self, *parts, heading("Find your kerf"), advice, self.coupon)
        self._section = window.add_section("Material", self)
        self._document.design_changed.connect(self._refresh)
        window.attempt(self._read_own)
        self._refresh()

    def export_coupon(self) -> None:
        design = self._document.design
        path = self._window.ask_save_path(
            "Export a test coupon", f"coupon-{design.material.name}.svg", (".svg", ".dxf")
        )
        if path is None:
            return

        def work(progress: Progress) -> tuple[Path, ...]:
            from jigsawstudio.writers.coupon import coupon_files

            return coupon_files(design.material, design.machine, [path])

        self._window.files.submit(work, lambda _: self._window.say(f"Exported {path.name}"))

    def _read_own(self) -> None:
        self._own = own_materials()

    def _use(self, material: Material) -> None:
        self._document.change_design("Change material", self._document.design.but(material=material))
        self._refresh()

    def _save(self, title: str) -> Material:
        material = save_material(title, self._document.design.material)
        self._read_own()
        self._window.say(f"Saved {material.title} among your materials")
        return material

    def _remove(self) -> None:
        material = self._document.design.material
        if self._window.ask(f"Remove {material.title}?", "Designs that use it keep its values.", "Remove"):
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
        self.remove.setVisible(material in self._own)
        self._section.set_summary(title)
