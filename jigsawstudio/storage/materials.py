"""The materials on offer: the built-in presets and the user's own."""

import json
import re
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path

import msgspec

from jigsawstudio.model.asset import read_file
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.material import Material
from jigsawstudio.model.settings import change_settings, check_ranges, choose
from jigsawstudio.model.units import parse_length
from jigsawstudio.storage.files import make_folder, resource, user_folder, write_files

_THICKNESS = re.compile(r"(\.?\d[\d.,/]*|[¼-¾⅐-⅞])\s*(mm|cm|inch|in|\")?")
_MOST_MEGABYTES = 1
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
    if not _own_file().exists():
        return ()
    data = read_file(_own_file(), _MOST_MEGABYTES)
    if not data.strip():
        return ()
    try:
        # Unlike msgspec, this reads the byte order marks and UTF-16 that Windows programs write.
        entries = msgspec.convert(json.loads(data, object_pairs_hook=_refuse_repeated_keys), list[dict[str, object]])
        return tuple(map(_read_material, entries))
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{_own_file()} is damaged ({error}): mend or delete it") from None


def _refuse_repeated_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError(f"a material has {key!r} twice")
    return dict(pairs)


def _read_material(entry: dict[str, object]) -> Material:
    """A key is read however it is joined, as `min-neck` or `Min neck`, and a length as it is typed."""
    fields = Material.__struct_fields__
    values = _refuse_repeated_keys([(choose("key", key, fields), value) for key, value in entry.items()])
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
    _store([*_others(saved.name), saved])
    return saved


def remove_material(name: str) -> None:
    """Delete one of the user's own, if there is one of this name."""
    _store(_others(name))


def _others(name: str) -> list[Material]:
    return [material for material in own_materials() if material.name != name]


def _store(materials: list[Material]) -> None:
    make_folder(user_folder())
    write_files({_own_file(): msgspec.json.format(msgspec.json.encode(materials))})


def _names(materials: tuple[Material, ...]) -> list[str]:
    return [material.name for material in materials]


def _words(text: str) -> list[str]:
    return re.findall(r"\d+(?:[./]\d+)?|[^\W\d_]+", text.casefold())
