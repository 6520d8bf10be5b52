"""Growth one step at a time, for a user who watches it and changes the settings on the way."""

from collections.abc import Mapping

from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import MOST_STEPS, Design, Phase
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.settings import Value
from jigsawstudio.pipeline.capacity import refuse_crowding
from jigsawstudio.pipeline.plan.filling import Filling
from jigsawstudio.pipeline.plan.planning import plan_puzzle
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.styles.contract import Colonies
from jigsawstudio.styles.registry import settings_of


class GrowthRun:
    """Starts where `design.growth` leaves off. Generating `self.design` gives the draft, checked and repaired.

    `keep` and `earlier` are as for `generation.generate`.
    """

    def __init__(
        self, design: Design, progress: Progress = silent, keep: Cut | None = None, earlier: object = None
    ) -> None:
        self.resolved = ResolvedDesign(design, earlier)
        if not self.resolved.style.grow:
            raise InputError(f"the style {design.style} does not grow")
        refuse_crowding(self.resolved)
        self.design = self.resolved.design.but(growth=design.growth or (Phase(0, design.settings),))
        self._filling = Filling(plan_puzzle(self.resolved, keep=keep))
        if self._filling.growth is None:
            raise InputError("every seam is pinned, so there is nothing to grow: unpin some first")
        self._growth = self._filling.growth
        self._filling.grow(self.design.growth, progress)

    @property
    def steps(self) -> int:
        return sum(phase.steps for phase in self.design.growth)

    @property
    def settled(self) -> bool:
        """Whether the latest settings have had their usual number of steps."""
        usual = self._growth.usual_steps(settings_of(self.design))
        return self.design.growth[-1].steps >= usual or self.steps >= MOST_STEPS

    def step(self, values: Mapping[str, Value]) -> None:
        """Take one step with these style settings, and record it in `self.design`."""
        if self.steps >= MOST_STEPS:
            return
        *earlier, last = self.design.growth
        latest = [Phase(last.steps + 1, last.settings)] if last.settings == values else [last, Phase(1, dict(values))]
        design = self.design.but(settings=dict(values), growth=tuple(p for p in earlier + latest if p.steps))
        self._growth.step(settings_of(design))
        self.design = design

    def colonies(self) -> Colonies:
        return self._growth.colonies()

    def draft(self) -> Cut:
        """The cut as it stands, not checked."""
        return self._filling.cut(settings_of(self.design))
