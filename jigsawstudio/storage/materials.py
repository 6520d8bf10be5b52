"""The materials on offer: the built-in presets and the user's own."""

import re
import tomllib
from functools import cache
from pathlib import Path

import msgspec

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.material import Material
from jigsawstudio.model.settings import change_settings, check_ranges, choose
from jigsawstudio.model.units import parse_length
from jigsawstudio.storage.files import resource, user_folder
from jigsawstudio.storage.json_lists import Entry, read_keys, read_list, write_list

_THICKNESS = re.compile(r"(\.?\d[\d.,/]*|[¼-¾⅐-⅞])\s*(mm|cm|inch|in|\")?")
_NOMINAL = 0.07
"""Sheets sold as 1/8 in are 3 mm: a thickness within this share of a preset's finds it."""


class _Presets(msgspec.Struct):
    materials: tuple[Material, ...]
    synonyms: dict[str, str]


@cache
def _presets() -> _Presets:
    return msgspec.convert(tomllib.loads(resource("materials.toml").read_text("utf-8")), _Presets)


def _own_file() -> Path:
    return user_folder() / "materials.json"


def own_materials() -> tuple[Material, ...]:
    """The materials in the user's materials.json, which may have been edited by hand."""
    return read_list(_own_file(), lambda entries: tuple(map(_read_material, entries)))


def _read_material(entry: Entry) -> Material:
    """A length is read as it is typed."""
    values = read_keys(entry, Material.__struct_fields__)
    name = values.pop("name", None) or values.get("title")
    title = values.pop("title", None) or name
    if not isinstance(name, str) or not isinstance(title, str):
        raise InputError("a material has no name")
    return change_settings(Material(name=name, title=title), msgspec.convert(values, dict[str, float | str]))


def preset_materials() -> tuple[Material, ...]:
    return _presets().materials


def all_materials() -> tuple[Material, ...]:
    """The presets, then the user's own."""
    return preset_materials() + own_materials()


def material_named(name: str) -> Material:
    """Find a material by name or title, or by family and thickness in any order: `acrylic`, `1/8in ply`."""
    materials = all_materials()
    for material in materials:
        if _words(name) in (_words(material.name), _words(material.title)):
            return material
    stated = _THICKNESS.search(name.lower())
    word = "".join(_words(_THICKNESS.sub("", name.lower())))
    families = [material.name.split("-")[0] for material in preset_materials()]
    family = choose("material", _presets().synonyms.get(word, word or name), families + _names(own_materials()))
    sheets = [material for material in materials if material.name == family or material.name.startswith(f"{family}-")]
    if not stated:
        return sheets[0]
    thickness = parse_length(stated[0])
    nearest = min(sheets, key=lambda material: abs(material.thickness - thickness))
    if abs(nearest.thickness - thickness) > _NOMINAL * thickness:
        raise InputError(f"there is no {thickness:g} mm {family}: choose from {', '.join(_names(tuple(sheets)))}")
    return nearest


def save_material(title: str, material: Material) -> Material:
    """Keep the values of `material` as the user's own, in place of any of theirs with the same title."""
    if not _words(title):
        raise InputError("a material needs a name with a letter or digit in it")
    if any(_words(title) in (_words(preset.name), _words(preset.title)) for preset in preset_materials()):
        raise InputError(f"{title!r} is built in: give yours another name")
    saved = msgspec.structs.replace(material, name="-".join(_words(title)), title=title.strip())
    check_ranges(saved)
    write_list(_own_file(), [*_others(saved.name), saved])
    return saved


def remove_material(name: str) -> None:
    """Delete one of the user's own, if there is one of this name."""
    write_list(_own_file(), _others(name))


def _others(name: str) -> list[Material]:
    return [material for material in own_materials() if material.name != name]


def _names(materials: tuple[Material, ...]) -> list[str]:
    return [material.name for material in materials]


def _words(text: str) -> list[str]:
    return re.findall(r"\d+(?:[./]\d+)?|[^\W\d_]+", text.casefold())
