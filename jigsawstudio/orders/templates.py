"""Designs to start an order from: the built-in ones and the user's own."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.settings import choose
from jigsawstudio.orders.naming import make_safe
from jigsawstudio.orders.presets import PRESETS
from jigsawstudio.storage.archive import SUFFIX, load_puzzle, save_puzzle
from jigsawstudio.storage.files import make_folder, user_folder

if TYPE_CHECKING:
    from jigsawstudio.model.cut import Cut
    from jigsawstudio.model.puzzle import Puzzle

_OWN_SUMMARY = "One of your own."


@dataclass(frozen=True)
class Template:
    """A design, and if it was saved its puzzle, whose cut an order keeps as far as it can."""

    design: Design
    saved_design: Design | None = None
    cut: "Cut | None" = None
    source: Path | None = None

    @staticmethod
    def of(puzzle: "Puzzle") -> "Template":
        return Template(puzzle.design, puzzle.design, puzzle.cut, puzzle.source)

    def with_design(self, design: Design) -> "Template":
        return replace(self, design=design)

    def for_workshop(self, open_design: Design) -> "Template":
        """A built-in template in the material and for the machine of another design. A saved one has its own."""
        if self.cut is not None:
            return self
        own = self.design.machine
        machine = structs.replace(open_design.machine, base=own.base, base_lines=own.base_lines)
        return self.with_design(self.design.but(material=open_design.material, machine=machine))


def list_templates() -> dict[str, str]:
    """The summary of each template, by its name."""
    built_in = {name: preset.summary for name, preset in PRESETS.items()}
    return built_in | dict.fromkeys(_find_own(), _OWN_SUMMARY)


def find_template(name: Path | str) -> Template:
    """The template in a .jigsaw file, or the one of this name."""
    if Path(name).suffix.lower() == SUFFIX:
        return Template.of(load_puzzle(name))
    known = choose("template", str(name), list_templates())
    return Template(PRESETS[known].design) if known in PRESETS else Template.of(load_puzzle(_find_own()[known]))


def find_own_path(name: str) -> Path:
    """Where the user's template of this name is kept. Raises `InputError` for a name that cannot be theirs."""
    key = "".join(filter(str.isalnum, name.lower()))
    if not key:
        raise InputError("a template's name needs a letter or a digit")
    for known in list_templates():
        if key == "".join(filter(str.isalnum, known.lower())):
            if known in PRESETS:
                raise InputError(f"{known} is a built-in template: choose another name")
            return _find_own()[known]
    return _own_folder() / f"{make_safe(name)}{SUFFIX}"


def save_template(puzzle: "Puzzle", name: str) -> None:
    """Keep the puzzle as a template of the user's own, in place of any of that name."""
    path = find_own_path(name)
    make_folder(path.parent)
    save_puzzle(puzzle, path)


def _own_folder() -> Path:
    return user_folder() / "templates"


def _find_own() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_own_folder().glob(f"*{SUFFIX}")) if path.stem not in PRESETS}
