"""From a sheet's coordinates to a laser's, which count up from the corner of its bed that is its origin."""

import numpy as np

from jigsawstudio.cam.job import MachineJob, PartKind, Sheet
from jigsawstudio.cam.transforms import Transform


def transform_to_machine(job: MachineJob, sheet: Sheet) -> Transform:
    """Puts the page in the origin's corner, with its top towards the back of the machine, and not mirrored.

    With a jig, all pages are taken to be as large as the largest, so that their top left corners lie in one place.
    """
    pages = [page for part in job.parts for page in part.sheets] if job.sheets_of(PartKind.JIG) else [sheet]
    width, height = max(page.width for page in pages), max(page.height for page in pages)
    end, side = job.machine.origin.split("-")
    x_row = (-1, 0, width) if side == "right" else (1, 0, 0)
    y_row = (0, -1, height) if end == "front" else (0, 1, 0)
    return np.array([x_row, y_row], float)
