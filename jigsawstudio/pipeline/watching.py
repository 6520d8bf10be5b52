"""Growth one step at a time, for a user who watches it and changes the settings on the way."""

from collections.abc import Mapping
from dataclasses import replace

from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import MOST_STEPS, Design, Phase
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.settings import Value
from jigsawstudio.pipeline.growing import replay
from jigsawstudio.pipeline.jobs import job_for, refuse_crowding
from jigsawstudio.pipeline.zones import grow_zones, is_zoned
from jigsawstudio.regions.building import build_region
from jigsawstudio.styles.contract import Colonies
from jigsawstudio.styles.registry import settings_of, style_named


class GrowthRun:
    """Starts where `design.growth` leaves off. Generating `self.design` gives the draft, checked and repaired."""

    def __init__(self, design: Design, progress: Progress = silent) -> None:
        grow = style_named(design.style).grow
        if not grow:
            raise InputError(f"the style {design.style} does not grow")
        job = job_for(design)
        refuse_crowding(design, job)
        self.design = build_region(design)[1].but(growth=design.growth or (Phase(0, design.settings),))
        self._growth = grow_zones(design, job, grow) if is_zoned(design) else grow(job)
        replay(self._growth, design, design.growth, replace(job, progress=progress))

    @property
    def steps(self) -> int:
        return sum(phase.steps for phase in self.design.growth)

    @property
    def settled(self) -> bool:
        """Whether the latest settings have had their usual number of steps."""
        usual = self._growth.usual_steps(settings_of(self.design))
        return self.design.growth[-1].steps >= usual or self.steps >= MOST_STEPS

    def step(self, values: Mapping[str, Value]) -> None:
        if self.steps >= MOST_STEPS:
            return
        *earlier, last = self.design.growth
        same = last.settings == values
        phases = [Phase(last.steps + 1, last.settings)] if same else [last, Phase(1, dict(values))]
        design = self.design.but(settings=dict(values), growth=tuple(p for p in earlier + phases if p.steps))
        self._growth.step(settings_of(design))
        self.design = design

    def colonies(self) -> Colonies:
        return self._growth.colonies()

    def draft(self) -> Cut:
        """The cut as it stands, not checked."""
        return self._growth.cut(settings_of(self.design))
