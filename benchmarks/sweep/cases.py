"""A case is all that one user does, as data: a design, the steps that follow, and the files to write."""

from typing import Any

import msgspec

from jigsawstudio import Asset, Design

from .inputs import picture_named


class Step(msgspec.Struct, frozen=True, omit_defaults=True):
    """`kind` is a key of `steps.EDITS` or `steps.CHANGES`, or "reopen". Numbers are from 0 to 1, to suit any cut."""

    kind: str
    at: tuple[float, float] = (0.5, 0.5)
    amount: float = 0.5
    name: str = ""


class Case(msgspec.Struct, frozen=True, omit_defaults=True):
    """`demands` says what takes the design past default settings and sensible sizes. With none, it may not be refused.

    `formats` are suffixes, or "images". `origin` is that of the user's laser. `lost_piece` asks for one piece alone,
    as a share of the count.
    """

    design: Design
    demands: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    formats: tuple[str, ...] = (".svg",)
    origin: str = "front-left"
    lost_piece: float | None = None


def write_case(case: Case) -> str:
    """One line of JSON, without the values that are defaults. A picture is given by its name."""
    return msgspec.json.encode(_to_data(case)).decode()


def read_case(line: str) -> Case:
    def read_asset(_: type, file: list[str]) -> Asset:
        return Asset(file[0], file[1].encode()) if len(file) > 1 else picture_named(file[0])

    return msgspec.json.decode(line, type=Case, dec_hook=read_asset)


def _to_data(value: Any) -> Any:
    if isinstance(value, Asset):
        return [value.name, value.data.decode()] if value.name.endswith(".svg") else [value.name]
    if isinstance(value, msgspec.Struct):
        fields = ((field, getattr(value, field.name)) for field in msgspec.structs.fields(value))
        return {field.name: _to_data(own) for field, own in fields if own != field.default and own != {}}
    return [_to_data(item) for item in value] if isinstance(value, tuple) else value
