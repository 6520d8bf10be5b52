"""Reporting on long work, and stopping it."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called between short steps with the stage's name and the share of it that is done. May raise `Cancelled`."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work."""


def silent(stage: str, done: float) -> None:
    """The progress callback that shows nothing and never cancels."""
