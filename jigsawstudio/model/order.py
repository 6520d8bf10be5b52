"""What one customer asks for."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Order:
    """`name` names the order's files. What is left as None stays as the template has it.

    An order that could not be read has a `problem`. A batch reports it and goes on.
    """

    name: str
    picture: Path | None = None
    text: str | None = None
    seed: int | None = None
    pieces: int | None = None
    size: tuple[float, float] | float | None = None
    problem: str = ""
