"""Seams and heads as the rows of samples that `fitting` works on."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arrays import Floats, Indices, Records
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.geometry.halfedge import seam_of
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.limits import BENDING_STRENGTH, Limits, section_modulus
from jigsawstudio.styles.handcut.fitting import (
    MOST_SAMPLES,
    SAMPLES_PER_GAP,
    Heads,
    Surroundings,
)
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import draw_heads

_GAP_NECKS = 1.15  # the least gap, with room for the error of measuring between samples
_GAP_OF_PIECE = 0.12  # in piece widths: a narrower gap looks frail, however strong it is
_LEVER_SHARE = 0.62  # of a piece's diagonal: the longest lever on a throat that parts it near the middle
_FORCE_MARGIN = 1.1
_SAMPLES_PER_SIZE, _SAMPLES_PER_NECK = 20, 2.5  # on a head; either measures a gap to within 4%


def _sample_chains(chains: Chains, spacings: Floats) -> tuple[Polylines, Floats]:
    """Points about a spacing apart on each chain, with every joint among them, and their distances along it."""
    controls = as_complex(chains.curves)
    lengths = (np.abs(np.diff(controls)).sum(axis=1) + np.abs(controls[:, 3] - controls[:, 0])) / 2
    steps = np.maximum(np.ceil(lengths / spacings[ragged.owners(chains.starts)]), 1).astype(np.int64)
    counts = steps.copy()
    counts[chains.starts[1:] - 1] += 1
    starts = ragged.starts_of(counts)
    curve = ragged.owners(starts)
    points = bezier.evaluate(chains.curves.take(curve, axis=0), ragged.ranks(starts) / steps[curve])
    lines = Polylines(points, starts[chains.starts])
    along = lines.distances()
    return lines, along - np.repeat(along[lines.starts[:-1]], np.diff(lines.starts))


def sample_heads(wanted: Records, context: TabContext) -> Heads:
    """The heads of records that are sorted by shape."""
    runs = np.split(wanted, np.flatnonzero(wanted["tab_shape"][1:] != wanted["tab_shape"][:-1]) + 1)
    drawn = [draw_heads(run["tab_shape"][0].decode(), run, context) for run in runs]
    curves = np.concatenate([heads.reshape(-1, 4) for heads in drawn])
    starts = ragged.starts_of(np.concatenate([np.full(len(heads), heads.shape[1]) for heads in drawn]))
    reaches = np.maximum.reduceat(np.abs(curves).max(axis=1), starts[:-1])
    spacings = np.maximum(wanted["tab_size"] / _SAMPLES_PER_SIZE, context.least_neck / _SAMPLES_PER_NECK)
    lines, along = _sample_chains(Chains(as_pairs(curves), starts), spacings)
    first, last = curves[starts[:-1]], curves[starts[1:] - 1]
    headings = np.exp(1j * np.angle(np.stack([first[:, 1] - first[:, 0], last[:, 3] - last[:, 2]], axis=1)))
    return Heads(as_complex(lines.points), along, lines.starts, headings, reaches)


def _find_gaps(cut: Cut, context: TabContext) -> Floats:
    """How far apart the lines of each piece stay: a long piece needs a wider throat, as it has a longer lever."""
    limits = Limits.of(context.material)
    levers = _LEVER_SHARE * bezier.norms(cut.piece_boxes[:, 1] - cut.piece_boxes[:, 0])
    throats = limits.neck * np.geomspace(1, 100, 60)
    moments = [
        BENDING_STRENGTH * section_modulus(throat - limits.kerf, limits.thickness) for throat in throats.tolist()
    ]
    strong = np.interp(_FORCE_MARGIN * limits.breaking_force * levers, moments, throats)
    fair = _GAP_OF_PIECE * np.sqrt(np.abs(cut.areas))
    return np.maximum(np.maximum(strong, fair), _GAP_NECKS * limits.neck)


def sample_surroundings(
    cut: Cut, seams: Indices, context: TabContext, obstacles: list[shapely.Polygon]
) -> Surroundings:
    """Samples of every seam of the pieces beside `seams`, with room for those to grow."""
    gaps = _find_gaps(cut, context)
    around = cut.seams_of(cut.pieces_of(seams))
    spacings = cut.on_sides(gaps, np.inf).min(axis=1)[around] / SAMPLES_PER_GAP
    lines, along = _sample_chains(cut.chains.take(around), spacings)
    counts = np.zeros(len(cut.seams), np.int64)
    counts[around] = np.diff(lines.starts)
    room = counts.copy()
    room[seams] = np.maximum(room[seams], MOST_SAMPLES)
    starts = ragged.starts_of(room)
    owner = ragged.owners(lines.starts)
    from_end = np.minimum(along, along[lines.starts[1:] - 1][owner] - along)
    samples = np.zeros((3, starts[-1]), np.float32)
    samples[:, starts[around][owner] + ragged.ranks(lines.starts)] = *lines.points.T, from_end

    spacing = float(spacings.min())
    points = shapely.get_coordinates(shapely.segmentize(obstacles, spacing))
    far, gap = np.full(len(points), np.inf), np.full(len(points), spacings.max() + spacing)
    obstacle_samples = np.array([*points.T, far, gap], np.float32)
    piece_seams, piece_starts = seam_of(cut.rings.edges), cut.rings.starts[cut.rings.of_piece]
    most_near = 2 * int(ragged.sums(room[piece_seams], piece_starts).max()) + len(points)
    return Surroundings(
        samples, starts, counts, cut.sides, piece_seams, piece_starts, gaps, obstacle_samples, most_near
    )
