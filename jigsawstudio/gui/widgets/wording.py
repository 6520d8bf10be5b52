"""Numbers and messages as the window words them."""

from collections.abc import Sized


def sentence(text: str) -> str:
    """With a capital, unless it starts with something like a file's name."""
    return text[:1].upper() + text[1:] if text.split(" ")[0].isalpha() else text


def plain_number(number: float, decimals: int) -> str:
    """Without trailing zeros."""
    return f"{round(number, decimals) + 0.0:.10g}"


def name_some(noun: str, things: Sized) -> str:
    """For the name of an action: "3 tabs", but just "tab" for one or none."""
    return f"{len(things):,} {noun}s" if len(things) > 1 else noun


def duration(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min" if seconds >= 90 else f"{seconds:.0f} s"


def clock_text(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes}:{second:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{second:02}"
