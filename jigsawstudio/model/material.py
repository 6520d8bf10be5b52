"""What the puzzle is cut from."""

from typing import Annotated

from jigsawstudio.model.settings import Settings, about

_FILAMENTS = ("pla", "petg")


class Material(Settings, frozen=True):
    name: str = "plywood-3mm"
    title: str = "3 mm plywood"
    thickness: Annotated[float, about("Thickness", "How thick the sheet is.", 0.05, 50, "mm")] = 3.0
    kerf: Annotated[float, about("Kerf", "The width that the beam burns away.", 0, 5, "mm")] = 0.2
    min_neck: Annotated[float, about("Minimum neck", "No part of a piece hangs on less.", 0.2, 50, "mm")] = 2.0
    speed: Annotated[
        float, about("Cutting speed", "How fast it is cut. A preset's serves only to estimate.", 0.1, 2000, "mm/s")
    ] = 15.0

    @property
    def is_filament(self) -> bool:
        """Whether it is printed and not cut. Its kerf is then the gap that is left between neighbours."""
        return self.name.split("-")[0] in _FILAMENTS
