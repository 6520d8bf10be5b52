"""What drawing a tab needs to know of its puzzle."""

from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry.arrays import Floats
from jigsawstudio.model.limits import Limits
from jigsawstudio.model.material import Material
from jigsawstudio.model.tab_shape import TabShape
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.tabs.settings import USUAL_TAB_SIZE, HandCutSettings, TabSettings
from jigsawstudio.styles.tabs.shapes import KINDS

_NECK_MARGIN = 1.1  # so that flattening and rounding never take a neck under the material's minimum
_FORCE_MARGIN = 1.2  # a head that leans reaches farther from its neck than it is tall
_UNDERCUT_KERFS, _UNDERCUT_SPARE = 1.4, 0.1  # the beam takes a kerf off the overhang; the rest (in mm) is the grip


@dataclass(frozen=True, eq=False)
class TabContext:
    """With a seam's record, this fixes the curves of its tab. `tab_shapes` are those that the design carries."""

    settings: TabSettings
    material: Material
    tab_shapes: tuple[TabShape, ...] = ()

    @staticmethod
    def of(settings: object, material: Material, tab_shapes: tuple[TabShape, ...] = ()) -> "TabContext":
        """From the settings of any style, or None. Tabs put on the cut of a style without any get the usual ones."""
        return TabContext(settings if isinstance(settings, TabSettings) else TabSettings(), material, tuple(tab_shapes))

    @staticmethod
    def of_job(job: Job) -> "TabContext":
        return TabContext.of(job.settings, job.material, job.tab_shapes)

    @property
    def least_neck(self) -> float:
        """The width in mm to which a thinner neck is widened."""
        return _NECK_MARGIN * self.material.min_neck

    def find_least_necks(self, heights: Floats) -> Floats:
        """`least_neck`, or more for a tab so tall in mm that it would break off."""
        limits = Limits.of(self.material)
        return np.maximum(self.least_neck, limits.find_least_width(heights, _FORCE_MARGIN * limits.breaking_force))

    @property
    def least_undercut(self) -> float:
        """How far in mm a head must overhang its neck to grip."""
        return _UNDERCUT_KERFS * self.material.kerf + _UNDERCUT_SPARE

    @property
    def height_scale(self) -> float:
        """How much taller than usual the `tab_size` setting makes every tab."""
        return self.settings.tab_size / USUAL_TAB_SIZE

    def width_scale(self, shape: str) -> float:
        """How much wider than usual the `tab_size` setting makes a tab of the named shape."""
        return 1.0 if shape in KINDS and KINDS[shape].fixed_width else self.height_scale

    def flows(self, shape: str) -> bool:
        """Whether the shoulders of such a tab sweep from its head to the junctions, rather than keep their own form."""
        return isinstance(self.settings, HandCutSettings) or (shape in KINDS and KINDS[shape].flowing)
