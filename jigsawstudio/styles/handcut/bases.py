"""Giving seams of any shape and length a base: one cubic that a connector can stand on."""

import numpy as np

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arclength import arclength_table
from jigsawstudio.geometry.arrays import ComplexPoints, Indices
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.model.assembly import assemble, split
from jigsawstudio.model.cut import Cut
from jigsawstudio.styles.tabs.drawing import rebase_records

LONGEST_SEAM = 1.4
"""In pitches. A longer stretch of line becomes several seams, each with a connector of its own."""
_MOST_WINDING, _WINDING_PARTS = 1.12, 1.5
"""A seam this much longer than its chord gets so many more parts, so that its connectors keep to its course."""
_MOST_BEND = 1.0  # radians between a base and its chord


def fit_arcs(ends: ComplexPoints, headings: ComplexPoints) -> ComplexPoints:
    """Cubics, shape (n, 4), from their ends and forward headings, both (n, 2). Equal bends give a circular arc."""
    chords = np.diff(ends)
    bends = np.angle(headings * chords.conj()).clip(-_MOST_BEND, _MOST_BEND)
    handles = chords * np.exp(1j * bends) / (3 * np.cos(np.abs(bends).mean(axis=1, keepdims=True) / 2) ** 2)
    return np.column_stack([ends[:, 0], ends + handles * (1, -1), ends[:, 1]])


def give_bases(cut: Cut, seams: Indices) -> tuple[Cut, Indices]:
    """The cut with a base on each of the inner `seams`, and those seams in it. No line moves.

    A seam that had none, such as a colour edge or a drawn line, is first divided if it is long or winding.
    """
    cut, seams = _divide_long_seams(cut, seams)
    records, chains = cut.seams.records.copy(), cut.chains.take(seams)
    records[seams] = rebase_records(records[seams], chains.ends)
    first, last = chains.curves[chains.starts[:-1]], chains.curves[chains.starts[1:] - 1]
    headings = np.stack([bezier.derivative(first, 0.01), bezier.derivative(last, 0.99)], axis=1)
    fresh = ~cut.seams.has_base[seams]
    records["base"][seams[fresh]] = as_pairs(fit_arcs(as_complex(chains.ends), as_complex(headings)))[fresh]
    return cut.with_seams(cut.seams.set_fields(slice(None), base=records["base"])), seams


def _divide_long_seams(cut: Cut, seams: Indices) -> tuple[Cut, Indices]:
    fresh = seams[~cut.seams.has_base[seams]]
    chains = cut.chains.take(fresh)
    pitches = chains.lengths / np.sqrt(cut.areas[cut.sides[fresh]].min(axis=1))
    winding = chains.lengths > _MOST_WINDING * bezier.norms(np.diff(chains.ends, axis=1)[:, 0])
    parts = np.ceil(pitches / np.where(winding, LONGEST_SEAM / _WINDING_PARTS, LONGEST_SEAM)).astype(np.int64)
    parts[chains.closed] = np.maximum(parts[chains.closed], 3)
    parameters = [np.empty(0)]
    for row in np.flatnonzero(parts > 1).tolist():
        table, distances = arclength_table(chains[row])
        parameters.append(np.interp(np.arange(1, parts[row]) / parts[row] * distances[-1], distances, table))
    if len(parameters) == 1:
        return cut, seams
    which = fresh[ragged.owners(ragged.starts_of(parts - 1))]
    divided = assemble(split(cut.seams, which, np.concatenate(parameters))[0], cut)
    untouched = np.delete(cut.seams.ids, seams)
    return divided, np.flatnonzero(~np.isin(divided.seams.ids, untouched) & ~divided.chains.closed)
