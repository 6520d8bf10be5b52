"""Reporting on long work, and stopping it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jigsawstudio.model.cut import Cut

Progress = Callable[[str, float], None]
"""Called between short steps with the stage's name and the share of it that is done. May raise `Cancelled`."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work."""


def silent(stage: str, done: float) -> None:
    """The progress callback that shows nothing and never cancels."""


@dataclass(frozen=True)
class ProgressWithDrafts:
    """A progress callback that also wants to see the drafts: whole cuts that are not yet checked."""

    report: Progress
    take_draft: Callable[["Cut"], None]

    def __call__(self, stage: str, done: float) -> None:
        self.report(stage, done)


def offer_draft(progress: Progress, cut: "Cut") -> None:
    if isinstance(progress, ProgressWithDrafts):
        progress.take_draft(cut)


def withhold_drafts(progress: Progress) -> Progress:
    """The callback for work on a cut that does not look like the puzzle."""
    return progress.report if isinstance(progress, ProgressWithDrafts) else progress
