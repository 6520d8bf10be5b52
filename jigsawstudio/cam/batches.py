"""Long geometry work in short calls, so that it can be cancelled and never holds up the window."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from jigsawstudio.geometry.kernel import CORES, in_parallel
from jigsawstudio.model.progress import Progress

_BATCH = 32

Result = TypeVar("Result")


def run_on_every_core(
    work: Callable[[np.ndarray], Result], items: np.ndarray, stage: str, progress: Progress
) -> list[Result]:
    """The results of `work` on views of `items`, in order. It must share no shapely geometry between batches."""

    def share_out(batch: np.ndarray) -> list[Result]:
        return in_parallel(lambda start, stop: work(batch[start:stop]), len(batch), _BATCH)

    return [result for batch in _split(items, CORES * _BATCH, stage, progress) for result in share_out(batch)]


def map_batches(
    work: Callable[[np.ndarray], np.ndarray], items: np.ndarray, stage: str, progress: Progress
) -> np.ndarray:
    """The same as `work(items)`, for work that treats each item by itself."""
    return np.concatenate([work(batch) for batch in _split(items, _BATCH, stage, progress)])


def _split(items: np.ndarray, size: int, stage: str, progress: Progress) -> Iterator[np.ndarray]:
    for start in range(0, len(items), size):
        progress(stage, start / len(items))
        yield items[start : start + size]
