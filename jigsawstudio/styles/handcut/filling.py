"""The two steps of a hand-cut style: sawing the plain lines, and putting connectors on seams."""

import numpy as np
import shapely

from jigsawstudio.analysis.lookalikes import FLATNESS, Likeness, sample_forms
from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arrays import Indices
from jigsawstudio.model.cut import Cut
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.handcut.bases import give_bases
from jigsawstudio.styles.handcut.connecting import add_connectors, vary_connectors
from jigsawstudio.styles.handcut.density import map_density
from jigsawstudio.styles.handcut.proposals import Taste
from jigsawstudio.styles.handcut.sawing import saw_region
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import redraw_tabs
from jigsawstudio.styles.tabs.false_edges import choose_false_edges
from jigsawstudio.styles.tabs.variety import KERF_SPARE

_CONNECTOR_NECKS = 5  # the shortest seam that takes a connector
_SURE_CONNECTOR = 0.65  # in piece widths: a seam this long nearly always has room for one
_LOOKALIKE_ROUNDS = 6


def fill(job: Job) -> Cut:
    """The plain cut of `job.region` in exactly `job.count` pieces, wherever there is room for so many."""
    job.progress("Sawing", 0.1)
    settings, obstacles = job.settings, _obstacles_of(job)
    density = map_density(job.region.area, job.count, job.size_field, obstacles)
    taste = Taste(
        float(settings.flow), float(settings.size_variety), _CONNECTOR_NECKS * TabContext.of_job(job).least_neck
    )
    return saw_region(job.region, job.count, density, obstacles, taste, job.seed)


def add_tabs(cut: Cut, seams: Indices, job: Job) -> Cut:
    """The cut with a new connector on each of the inner `seams` that has room. The others stay as they are."""
    job.progress("Fitting connectors", 0.5)
    context, obstacles = TabContext.of_job(job), _obstacles_of(job)
    cut, seams = give_bases(cut, np.unique(seams).astype(np.int64))
    if context.settings.false_edges and len(seams) > 1:
        cut, seams = _keep_false_edges(cut, seams, context, job.seed, obstacles)
    cut = add_connectors(cut, seams, context, job.seed, obstacles, job.progress)
    return _tell_apart(cut, seams, context, job.seed, obstacles) if context.settings.unique else cut


def _tell_apart(cut: Cut, seams: Indices, context: TabContext, seed: int, obstacles: list[shapely.Polygon]) -> Cut:
    """Vary the connectors on `seams` until none is like any other seam."""
    seams = seams[cut.seams.has_tab[seams]]
    likeness = Likeness(sample_forms(cut.chains.flatten(FLATNESS), cut.seams.inner), context.material.kerf + KERF_SPARE)
    alike = seams
    for turn in range(_LOOKALIKE_ROUNDS):
        pairs = likeness.pairs(alike)
        alike = np.unique(np.where(np.isin(pairs[:, 1], seams), pairs[:, 1], pairs[:, 0]))
        if not len(alike):
            break
        cut = vary_connectors(cut, alike, context, rng.subseed(seed, "lookalike", turn), obstacles)
        likeness.change(alike, sample_forms(cut.chains.take(alike).flatten(FLATNESS)))
    return cut


def _keep_false_edges(
    cut: Cut, seams: Indices, context: TabContext, seed: int, obstacles: list[shapely.Polygon]
) -> tuple[Cut, Indices]:
    """Straighten the false edges, or leave them be in a cut that has its connectors. Returns the seams left to tab."""
    if cut.seams.has_tab[seams].any():
        return cut, seams[cut.seams.has_tab[seams]]
    roomy = cut.chains.lengths[seams] > _SURE_CONNECTOR * np.sqrt(cut.areas[cut.sides[seams]].mean(axis=1))
    false = choose_false_edges(cut, seams[roomy], context.settings.false_edges, seed)
    false = false[~shapely.intersects(shapely.linestrings(cut.chains.ends[false]), shapely.MultiPolygon(obstacles))]
    records = cut.seams.records[false]
    records["base"] = bezier.lines(*cut.chains.ends[false].transpose(1, 0, 2))
    return redraw_tabs(cut, false, records, context), np.setdiff1d(seams, false)


def _obstacles_of(job: Job) -> list[shapely.Polygon]:
    return [part for part in shapely.get_parts(job.obstacles) if not part.is_empty]
