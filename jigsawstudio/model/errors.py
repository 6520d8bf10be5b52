"""What can go wrong in a way that the user can mend."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and, where it can, the fix."""

    def __init__(self, message: str, place: tuple[float, float] | None = None) -> None:
        super().__init__(message)
        self.place = place


@contextmanager
def requiring_qt(what: str) -> Iterator[None]:
    """For importing the typesetter, which loads Qt."""
    try:
        yield
    except ImportError as error:
        raise InputError(f"{what} needs Qt's system libraries ({error}): install them") from None
