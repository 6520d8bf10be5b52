"""The user's own machines, kept in machines.json, which may have been edited by hand."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.own_machine import (
    BEAM_FIELDS,
    BEAM_USES,
    Beam,
    MachineKind,
    MaterialBeam,
    OwnMachine,
    read_beam,
)
from jigsawstudio.model.settings import change_settings, choose, describe
from jigsawstudio.storage.beds import parse_bed
from jigsawstudio.storage.files import user_folder
from jigsawstudio.storage.json_lists import Entry, read_keys, read_list, refuse_repeats, write_list
from jigsawstudio.storage.materials import material_named, preset_materials

NO_MACHINE = "none"
"""In place of a name, for a job that is for none of the user's machines."""

_LONGEST_NAME = 80
_BEAM_KEYS = ("material", "custom", "thickness", "operation", *BEAM_FIELDS)


def machines_file() -> Path:
    return user_folder() / "machines.json"


def own_machines() -> tuple[OwnMachine, ...]:
    """The machines that the user has described. Raises `InputError` if their file cannot be understood."""
    return read_list(machines_file(), _read_machines)


def find_machine(name: str) -> OwnMachine | None:
    """The user's machine of this name, whatever its case and separators."""
    return next((machine for machine in own_machines() if _plain(machine.name) == _plain(name)), None)


def machine_named(name: str) -> OwnMachine:
    """Like `find_machine`, but raises `InputError`, with the names that there are."""
    machines = {machine.name: machine for machine in own_machines()}
    if not machines:
        raise InputError(f"unknown machine {name!r}: describe it first, with `jigsawstudio machines set`")
    return machines[choose("machine", name, machines)]


def read_machine_name(text: str) -> str:
    """The exact name for `Machine.name`, from one as typed."""
    return NO_MACHINE if _plain(text) == NO_MACHINE else machine_named(text).name


def list_candidates(machine: Machine, kind: MachineKind) -> list[OwnMachine]:
    """The user's machines that a job could be meant for: the one that it names, or else all of that kind."""
    if _plain(machine.name) == NO_MACHINE or (kind == "laser" and machine.tool):
        return []
    named = find_machine(machine.name) if machine.name else None
    if machine.name and (named is None or named.kind == kind):
        return [named] if named else []
    return [own for own in own_machines() if own.kind == kind]


def choose_machine(machine: Machine, kind: MachineKind = "laser") -> OwnMachine:
    """The only candidate for a job. With none, or several, it is a machine with no name and the usual values."""
    candidates = list_candidates(machine, kind)
    return candidates[0] if len(candidates) == 1 else OwnMachine(kind=kind)


def save_machine(machine: OwnMachine) -> OwnMachine:
    """Keep the machine, in place of any with the same name. Returns it with its values read and checked."""
    saved = _check_machine(machine)
    _store({_plain(other.name): other for other in (*own_machines(), saved)}.values())
    return saved


def remove_machine(name: str) -> None:
    """Delete a machine with all its speeds and powers. Raises `InputError` if there is none of this name."""
    removed = machine_named(name)
    _store(machine for machine in own_machines() if machine != removed)


def to_entry(machine: OwnMachine) -> Entry:
    """The machine as it is in the file, with each beam as one flat row."""
    return asdict(machine) | {"beams": list(map(_to_row, machine.beams))}


def _to_row(row: MaterialBeam) -> Entry:
    """`custom` marks a name that is to be taken as it stands: a material from someone's design may be called `wood`."""
    is_preset = any(row.material == preset.name for preset in preset_materials())
    stock = {"material": row.material, **({} if is_preset else {"custom": True}), "thickness": row.thickness}
    return stock | {"operation": row.operation, **asdict(row.beam)}


def _store(machines: Iterable[OwnMachine]) -> None:
    write_list(machines_file(), map(to_entry, machines))


def _check_machine(machine: OwnMachine) -> OwnMachine:
    name = " ".join(machine.name.split())
    if _plain(name) in ("", NO_MACHINE) or len(name) > _LONGEST_NAME or not name.isprintable():
        raise InputError(f"a machine needs a name of up to {_LONGEST_NAME} letters and digits, other than {NO_MACHINE}")
    machine = change_settings(machine, {field.name: getattr(machine, field.name) for field in describe(OwnMachine)})
    if parse_bed(machine.bed) is None:
        raise InputError(f"{name} needs a bed: a size such as 400x400, or a name from `jigsawstudio beds`")
    return replace(machine, name=name, beams=tuple(replace(row, beam=read_beam(row.beam)) for row in machine.beams))


def _read_machines(entries: list[Entry]) -> tuple[OwnMachine, ...]:
    machines = tuple(map(_read_machine, entries))
    refuse_repeats((_plain(machine.name), machine) for machine in machines)
    return machines


def _read_machine(entry: Entry) -> OwnMachine:
    values = read_keys(entry, OwnMachine.__struct_fields__)
    name, rows = values.pop("name", None) or "", msgspec.convert(values.pop("beams", []), list[Entry])
    machine = change_settings(OwnMachine(name=str(name)), values)
    for row in rows:
        machine = _add_beam(machine, read_keys(row, _BEAM_KEYS))
    return _check_machine(machine)


def _add_beam(machine: OwnMachine, row: Entry) -> OwnMachine:
    if missing := [key for key in ("material", "operation", "speed", "power") if key not in row]:
        raise InputError(f"a beam of {machine.name} has no {missing[0]}")
    material = _read_material(row)
    operation = next(use for use in BEAM_USES if use == choose("operation", str(row["operation"]), BEAM_USES))
    if machine.beam_for(material, operation).is_complete:
        raise InputError(f"{machine.name} has two beams to {operation} {material.name}")
    return machine.with_beam(material, operation, Beam(**{key: row[key] for key in BEAM_FIELDS if key in row}))


def _read_material(row: Entry) -> Material:
    name = str(row["material"])
    material = Material(name=name) if row.get("custom") else material_named(name)
    return change_settings(material, {"thickness": row.get("thickness", material.thickness)})


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
