"""Settings as frozen structs whose fields carry range, unit and help.

Forms, `--set`, validation and the reference page all derive from `describe`.
"""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_type_hints

import msgspec
from msgspec import inspect

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.units import parse_count, parse_length, parse_number, parse_speed

Value = bool | int | float | str
Kind = Literal["switch", "whole", "number", "choice", "text"]

AUTO = "auto"
_SWITCH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Declare each field as `name: Annotated[float, about(...)] = default`."""


AnySettings = TypeVar("AnySettings", bound=msgspec.Struct)


def about(
    title: str,
    help: str,
    low: float | None = None,
    high: float | None = None,
    unit: str = "",
    live: bool = False,
    auto: bool = False,
    advanced: bool = False,
) -> msgspec.Meta:
    """`help` says what the setting does to the puzzle. A `live` setting may change in mid-growth.

    With `auto`, 0 leaves the value to the studio, and can be typed as "auto". Forms fold `advanced` ones away.
    """
    return msgspec.Meta(
        title=title,
        description=help,
        ge=low,
        le=high,
        extra={"unit": unit, "live": live, "auto": auto, "advanced": advanced},
    )


@dataclass(frozen=True)
class Field:
    name: str
    title: str
    help: str
    kind: Kind
    default: Any
    low: float | None
    high: float | None
    choices: tuple[str, ...]
    unit: str
    live: bool
    auto: bool
    advanced: bool

    def read(self, value: Value) -> Value:
        """Convert a plain value, or text as typed, and check its range."""
        text = str(value).strip()
        if self.auto and text.lower() == AUTO:
            return 0.0
        if self.kind == "text":
            return str(value)
        if self.kind == "choice":
            return choose(self.name.replace("_", " "), text, self.choices)
        if self.kind == "switch":
            if text.lower() not in _SWITCH:
                raise InputError(f"{self.name} must be on or off, not {value!r}")
            return _SWITCH[text.lower()]
        try:
            number = self._number(text)
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None
        if self.low is not None and self.high is not None and not self.low <= number <= self.high:
            span = f"{self.low:g} to {self.high:g} {self.unit}".strip()
            raise InputError(f"{self.name} must be from {span}, not {number:g}")
        return number

    def _number(self, text: str) -> float:
        if self.kind == "whole":
            return parse_count(text.removesuffix(".0"))
        if self.unit == "mm":
            return parse_length(text)
        if self.unit == "mm/s":
            return parse_speed(text)
        if text.endswith("%") and self.unit != "%":
            return parse_number(text[:-1]) / 100
        return parse_number(text.removesuffix(self.unit))


_KINDS: dict[type, Kind] = {
    inspect.BoolType: "switch",
    inspect.IntType: "whole",
    inspect.FloatType: "number",
    inspect.LiteralType: "choice",
    inspect.StrType: "text",
}


@cache
def describe(struct: type) -> tuple[Field, ...]:
    """The fields of `struct` that are declared with `about`."""
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    hints = get_type_hints(struct)  # these have the choices in their declared order
    return tuple(
        Field(
            name=field.name,
            title=meta.extra_json_schema["title"],
            help=meta.extra_json_schema["description"],
            kind=_KINDS[type(meta.type)],
            default=field.default,
            low=getattr(meta.type, "ge", None),
            high=getattr(meta.type, "le", None),
            choices=get_args(hints[field.name]) if isinstance(meta.type, inspect.LiteralType) else (),
            **meta.extra,
        )
        for field in info.fields
        if isinstance(meta := field.type, inspect.Metadata) and meta.extra and meta.extra_json_schema
    )


def choose(what: str, name: str, known: Iterable[str]) -> str:
    """The known name that `name` spells, whatever its case and separators."""

    def plain(word: str) -> str:
        return "".join(filter(str.isalnum, word.lower()))

    known = list(known)
    if name in known:
        return name
    names = {plain(word): word for word in known}
    if plain(name) in names:
        return names[plain(name)]
    close = difflib.get_close_matches(plain(name), names, 1, 0.7)
    hint = f"did you mean {names[close[0]]}?" if close else f"choose from {', '.join(names.values())}"
    raise InputError(f"unknown {what} {name!r}: {hint}")


def change_settings(settings: AnySettings, values: Mapping[str, Value]) -> AnySettings:
    """`settings` with the given values read and checked."""
    fields = {field.name: field for field in describe(type(settings))}
    named = {choose("setting", name, fields): value for name, value in values.items()}
    return msgspec.structs.replace(settings, **{name: fields[name].read(value) for name, value in named.items()})


def check_ranges(settings: msgspec.Struct) -> None:
    for field in describe(type(settings)):
        field.read(getattr(settings, field.name))


def normalise_part(value: Any) -> Any:
    """A part of a design written by hand, with lists as tuples and each setting read and checked as if typed."""
    if isinstance(value, list | tuple):
        return tuple(map(normalise_part, value))
    if not isinstance(value, msgspec.Struct):
        return value
    fields = {name: normalise_part(field) for name, field in msgspec.structs.asdict(value).items()}
    settings = {field.name: fields[field.name] for field in describe(type(value))}
    return change_settings(msgspec.structs.replace(value, **fields), settings)
