"""What a kernel's machine code depends on, as text: its bytecode, and every constant and kernel that it names."""

from collections.abc import Iterator
from enum import EnumType
from types import CodeType, FunctionType, ModuleType
from typing import Any

_OWN_PACKAGE = __name__.partition(".")[0]


def spell_out(value: Any) -> str:
    """The same in every process and every installed copy, for a kernel, a signature or a constant."""
    if isinstance(function := getattr(value, "__wrapped__", None), FunctionType) and hasattr(
        type(value), "_numba_type_"
    ):
        named = tuple(_find_named(function.__globals__, _list_names(function.__code__)))
        return spell_out((function.__code__, function.__defaults__, named))
    if isinstance(value, CodeType):
        return spell_out((value.co_argcount, value.co_code, value.co_consts, value.co_names))
    if isinstance(value, tuple):
        return f"{spell_out(type(value))}({', '.join(map(spell_out, value))})"
    if isinstance(value, EnumType):
        return repr(value.__members__)
    if isinstance(value, ModuleType) or callable(value):
        return f"{value.__name__}{getattr(value, '_fields', '')}"
    if hasattr(value, "tobytes"):
        return repr((value.dtype, value.shape, value.tobytes()))
    return repr(value)


def _list_names(code: CodeType) -> list[str]:
    """The globals and attributes that the code uses, with those of its inner functions."""
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for each in inner for name in _list_names(each))]


def _find_named(namespace: dict[str, Any], names: list[str]) -> Iterator[Any]:
    for name in names:
        if name in namespace:
            yield (value := namespace[name])
            if isinstance(value, ModuleType) and value.__name__.startswith(_OWN_PACKAGE):
                yield from _find_named(vars(value), [other for other in names if other != name])
