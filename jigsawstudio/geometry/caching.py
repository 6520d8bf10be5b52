"""A cached property that several threads can work out at once, for different objects."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class unlocked_property(Generic[Value]):
    """As `functools.cached_property`, which in Python 3.11 has one lock for all the objects of a class."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        return instance.__dict__.setdefault(self._compute.__name__, self._compute(instance))
