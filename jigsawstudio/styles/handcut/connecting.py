"""Putting connectors on seams, in an order that leaves the puzzle locked."""

import numpy as np
import shapely

from jigsawstudio.analysis.locking import LOCKED, find_all_loose_groups
from jigsawstudio.analysis.rules import Rules
from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arrays import Indices, Labels
from jigsawstudio.geometry.bezier import as_complex
from jigsawstudio.geometry.components import label_components
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.progress import Progress, offer_draft
from jigsawstudio.styles.handcut.choosing import HANDSOME, MODEST, Effort, list_choices, list_positions, prefer_sides
from jigsawstudio.styles.handcut.fitting import NO_HEAD, fit_connectors
from jigsawstudio.styles.handcut.sampling import sample_heads, sample_surroundings
from jigsawstudio.styles.tabs import library
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import redraw_tabs

_SHORTEST_NECKS = 2.5  # a shorter seam is not even tried
_LOCKING_ROUNDS = 4
_LAST_RESORT = "teardrop"
"""The most compact connector, for a piece that has room for too few others."""
_LEAST_CONNECTORS = 2  # a piece can pivot on one


def add_connectors(
    cut: Cut, seams: Indices, context: TabContext, seed: int, obstacles: list[shapely.Polygon], progress: Progress
) -> Cut:
    """The cut with a new connector on each of the inner `seams` that has room for one. Each must have a base.

    A connector keeps its distance from every other seam and stays out of the obstacles. If some pieces come out
    loose, all is fitted again, starting with the seams that would lock them.
    """
    if not len(seams):
        return cut
    at_boundary = np.isin(cut.ends, cut.ends[cut.seams.on_boundary]).sum(axis=1)[seams] > 0
    order = np.lexsort((-cut.chains.lengths[seams], ~at_boundary))  # the border has first call on the room
    seams, at_boundary = seams[order], at_boundary[order]
    names = library.names_in_use(context.settings, context.tab_shapes)
    urgent, best, fewest_loose = np.zeros(len(seams), bool), cut, np.inf
    for _ in range(_LOCKING_ROUNDS):
        fitter = _Fitter(cut, seams, context, seed, obstacles)
        fitter.fit(seams[urgent], names, MODEST)
        fitter.fit(seams[urgent], [_LAST_RESORT], MODEST)
        fitter.fit(seams, names, HANDSOME)
        has_tab = fitter.records["tab_shape"] != b""
        held = np.bincount(cut.sides[has_tab].ravel(), minlength=len(cut.pieces))
        needy = at_boundary | (held[cut.sides[seams]].min(axis=1) < _LEAST_CONNECTORS)
        fitter.fit(seams[needy & ~has_tab[seams]], [_LAST_RESORT], MODEST)
        connected = fitter.draw()
        offer_draft(progress, connected)

        groups = _find_loose_groups(connected, context)
        if (loose := int(np.count_nonzero(groups != LOCKED))) < fewest_loose:
            best, fewest_loose = connected, loose
        left, right = groups[cut.sides[seams]].T
        if not ((left != right) & ~urgent).any():
            break
        urgent |= left != right
    return best


def _find_loose_groups(cut: Cut, context: TabContext) -> Labels:
    """As `analysis.locking` finds them, which is not needed if connectors alone join all the pieces of each part."""
    joined = label_components(len(cut.pieces), cut.sides[cut.seams.has_tab])
    if len(np.unique(joined[cut.is_plain])) == len(np.unique(cut.parts[cut.is_plain])):
        return np.full(len(cut.pieces), LOCKED)
    return find_all_loose_groups(cut, *Rules().with_margins().lock_measures(context.material))


def vary_connectors(cut: Cut, seams: Indices, context: TabContext, seed: int, obstacles: list[shapely.Polygon]) -> Cut:
    """The cut with the connectors on `seams` drawn and placed anew, each in the shape that it has."""
    fitter = _Fitter(cut, seams, context, seed, obstacles)
    shapes = cut.seams.tab_shapes[seams]
    for shape in np.unique(shapes):
        fitter.fit(seams[shapes == shape], [shape.decode()], HANDSOME)
        fitter.fit(seams[shapes == shape], [shape.decode()], MODEST)
    return fitter.draw()


class _Fitter:
    """The seams' records as connectors are fitted, and the samples that later ones must keep clear of."""

    def __init__(
        self, cut: Cut, seams: Indices, context: TabContext, seed: int, obstacles: list[shapely.Polygon]
    ) -> None:
        self._cut, self._context, self._seed = cut, context, seed
        self.records, self._fitted = cut.seams.records.copy(), np.zeros(len(cut.seams), bool)
        self._lengths = bezier.lengths(cut.seams.bases)
        self._seeds = rng.hash_integers(seed, "connector", cut.seams.ids, cut.seams.tab_seeds)
        self._surroundings = sample_surroundings(cut, seams, context, obstacles)

    def fit(self, seams: Indices, names: list[str], effort: Effort) -> None:
        """Give each seam that is not yet fitted, in order, the first of its trials that has room."""
        seams = seams[~self._fitted[seams] & (self._lengths[seams] > _SHORTEST_NECKS * self._context.least_neck)]
        if not len(seams):
            return
        cut, context, seeds = self._cut, self._context, self._seeds[seams]
        choices, wanted = list_choices(cut, seams, self._lengths[seams], seeds, names, effort, context, self._seed)
        fits = fit_connectors(
            seams,
            as_complex(cut.seams.bases[seams]),
            choices,
            list_positions(seeds, context),
            prefer_sides(cut, seams, seeds),
            sample_heads(wanted, context),
            self._surroundings,
            context.least_neck,
            effort.least_radius,
            effort.corner_necks * context.least_neck,
        )
        seams, fits = seams[fits["head"] != NO_HEAD], fits[fits["head"] != NO_HEAD]
        self._fitted[seams] = True
        for field in ("tab_shape", "tab_size", "tab_seed"):
            self.records[field][seams] = wanted[field][fits["head"]]
        self.records["tab_position"][seams], self.records["tab_side"][seams] = fits["position"], fits["side"]

    def draw(self) -> Cut:
        return redraw_tabs(self._cut, np.flatnonzero(self._fitted), self.records[self._fitted], self._context)
