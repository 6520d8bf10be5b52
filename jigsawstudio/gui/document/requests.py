"""Changes of design that are asked for faster than they can be made."""

from collections.abc import Sequence
from dataclasses import dataclass

from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import FaultsRemain, Puzzle
from jigsawstudio.model.units import number_of
from jigsawstudio.pipeline.updating import Change, Effect, update


@dataclass(frozen=True)
class Request:
    """Its design includes those of the requests before it. `name` is for the undo step."""

    name: str
    change: Change
    gesture: object

    @property
    def design(self) -> Design:
        return self.change.design

    @property
    def is_local(self) -> bool:
        return self.change.effect is Effect.MOVE_WHIMSIES


@dataclass(frozen=True)
class Outcome:
    """The puzzle of the newest request that could be met, and why those after it could not."""

    request: Request
    puzzle: Puzzle
    refusal: InputError | FaultsRemain | None = None


def meet_requests(puzzle: Puzzle, requests: Sequence[Request], progress: Progress) -> Outcome:
    """Meet the last request. If that is refused, find by bisection the last that is not; raise if there is none."""
    try:
        return Outcome(requests[-1], update(puzzle, requests[-1].design, progress))
    except (InputError, FaultsRemain) as error:
        refusal = error
    result, last_met, first_refused = puzzle, -1, len(requests) - 1
    while first_refused - last_met > 1:
        middle = (last_met + first_refused) // 2
        try:
            result, last_met = update(puzzle, requests[middle].design, progress), middle
        except (InputError, FaultsRemain) as error:
            refusal, first_refused = error, middle
    if (dropped := len(requests) - first_refused) > 1:
        place = refusal.place if isinstance(refusal, InputError) else None
        refusal = InputError(f"the last {number_of(dropped, 'change')} could not be made: {refusal}", place)
    if last_met < 0:
        raise refusal
    return Outcome(requests[last_met], result, refusal)
