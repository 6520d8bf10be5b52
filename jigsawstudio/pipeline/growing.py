"""Running a style over a job."""

from functools import partial

import numpy as np

from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design, Phase
from jigsawstudio.model.settings import change_settings
from jigsawstudio.pipeline.zones import fill_zones, is_zoned
from jigsawstudio.styles.contract import Growth, Job
from jigsawstudio.styles.registry import style_named


def divide(design: Design, job: Job) -> Cut:
    """The style's own cut of the job's region, not yet checked."""
    return fill_zones(design, job, partial(_fill, design)) if is_zoned(design) else _fill(design, job)


def _fill(design: Design, job: Job) -> Cut:
    style = style_named(design.style)
    if style.fill:
        cut = style.fill(job)
        return style.add_tabs(cut, np.flatnonzero(cut.seams.inner), job) if style.add_tabs else cut
    assert style.grow
    growth = style.grow(job)
    replay(growth, design, design.growth or (Phase(growth.usual_steps(job.settings), design.settings),), job)
    return growth.cut(job.settings)


def replay(growth: Growth, design: Design, phases: tuple[Phase, ...], job: Job) -> None:
    defaults, total, done = style_named(design.style).defaults, sum(phase.steps for phase in phases), 0
    for phase in phases:
        settings = change_settings(defaults, phase.settings)
        for _ in range(phase.steps):
            job.progress("Growing", done / total)
            growth.step(settings)
            done += 1
