"""Old names, until their last user has moved to `shapes`."""

from jigsawstudio.readers.shapes import DrawnShape as Figure
from jigsawstudio.readers.shapes import chains_of, corner_and_size

__all__ = ["Figure", "chains_of", "corner_and_size"]
