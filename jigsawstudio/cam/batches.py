"""Long geometry work in short calls, so that it can be cancelled and never holds up the window."""

from collections.abc import Callable, Iterator

import numpy as np

from jigsawstudio.model.progress import Progress

_BATCH = 32


def split_batches(items: np.ndarray, stage: str, progress: Progress) -> Iterator[np.ndarray]:
    """Views of `items`, a few at a time, with the progress reported before each."""
    for start in range(0, len(items), _BATCH):
        progress(stage, start / len(items))
        yield items[start : start + _BATCH]


def map_batches(
    work: Callable[[np.ndarray], np.ndarray], items: np.ndarray, stage: str, progress: Progress
) -> np.ndarray:
    """The same as `work(items)`, for work that treats each item by itself."""
    return np.concatenate([work(batch) for batch in split_batches(items, stage, progress)])
