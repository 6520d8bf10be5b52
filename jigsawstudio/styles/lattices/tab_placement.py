"""Deciding each seam's tab: its shape, side, position and size, or none."""

from dataclasses import dataclass

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge, ragged, rng
from jigsawstudio.geometry.arrays import Floats, IndexPairs, Indices, Mask, Records
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.model.cut import Cut
from jigsawstudio.styles.common.edges import ENDS, Cubics, chords
from jigsawstudio.styles.common.merging import corners
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.lattices.cells import cells_per_piece, shortest_tabbed_edge
from jigsawstudio.styles.tabs import library
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import rebase_records
from jigsawstudio.styles.tabs.false_edges import choose_false_edges
from jigsawstudio.styles.tabs.settings import GridSettings
from jigsawstudio.styles.tabs.shapes import straight

_HEAD = 0.16
"""In tab sizes: about the radius of a head, and the height of its centre."""
_HEAD_CLEARANCE = 1.15
"""In necks, between a head and the seam round the corner."""
_ENOUGH_TABS = 3
_NARROWEST = 0.72
"""In cells. The tabs of a narrower piece shrink no further."""
_POSITIONS = (0.33, 0.67)
_POSITION_JITTER = 0.13
_SMALL_PIECE, _LARGER_BY = 0.62, 1.25
"""A piece of under so many cells gets no blank from a neighbour that is so many times larger."""
_WALL_ROOM = 0.33
"""In cells. A head nearer than this to a wall or an obstacle goes to the other side of its seam, if that is better."""
_SWAY = 0.16
"""In radians: how far the lines of a classic cut slope through a junction."""
_HEADINGS = round(1000 * 2 * np.pi)
"""Doubled headings are told apart to a thousandth of a radian."""
_DISORDER = 1.6
"""The weight of chance against the pattern of tab, blank, tab, blank round a piece."""


@dataclass(frozen=True)
class TabHabit:
    """How a lattice wears its tabs."""

    flowing: bool = False
    """Whether its lines run on through the junctions, and so sway with classic tabs."""
    short_edge: float = 0.5
    """In cells. A shorter edge has a tab only where a piece has few others."""


STRAIGHT, FLOWING = TabHabit(), TabHabit(flowing=True)


def place_first_tabs(cut: Cut, seams: Indices, job: Job, habit: TabHabit) -> Records:
    """Records for some seams of one cubic each, with that as the base, and with a tab on each that has room."""
    records, sides = cut.seams.records[seams], cut.sides[seams]
    records["base"] = cut.chains.curves[cut.chains.starts[seams]]
    bases = as_complex(records["base"]).copy()
    pitch = _find_cell_sizes(cut, seams, job)
    tabbed = _choose_tabbed(cut, seams, np.abs(chords(bases)), pitch, job, habit)
    false = np.isin(
        seams, choose_false_edges(cut, seams[tabbed], TabContext.of_job(job).settings.false_edges, job.seed)
    )
    tabbed &= ~false

    piece_widths = 4 * cut.areas / cut.perimeters
    records["tab_size"] = _fit_tab_sizes(records, piece_widths[sides].min(axis=1).clip(_NARROWEST * pitch, pitch), job)
    records[tabbed] = _draw_at_random(records[tabbed], rng.hash_integers(job.seed, "tab", records["id"][tabbed]), job)

    first, last = _find_clear_positions(cut, seams, records, job)
    forced = tabbed * _find_forced_sides(cut, seams, records, pitch, last - first, job)
    records["tab_side"] = _choose_sides(cut, seams, tabbed, forced, job)
    first, last = (np.where(records["tab_side"] > 0, limit[:, 0], limit[:, 1]) for limit in (first, last))
    position = np.where(first < last, records["tab_position"].clip(first, last), (first + last) / 2)
    records["tab_position"][tabbed] = position.clip(*_POSITIONS)[tabbed]

    if habit.flowing and TabContext.of_job(job).settings.tab == "classic":
        records["base"] = as_pairs(_sway(bases, records["tab_side"], cut.ends[seams]))
    records["base"][false] = as_pairs(straight(bases[false, 0], bases[false, 3]))
    return records


def place_tabs_again(cut: Cut, seams: Indices, job: Job) -> Records:
    """New records for some seams that have a base, between their junctions as they now stand."""
    records = rebase_records(cut.seams.records[seams], cut.chains.ends[seams])
    pitch = job.pitch / np.sqrt(cells_per_piece(job.settings))
    widths = np.minimum(np.sqrt(cut.areas[cut.sides[seams]].min(axis=1)), pitch)
    # Remedies shrink tabs, so without a floor they would dwindle from one roll to the next.
    records["tab_size"] = np.maximum(records["tab_size"], 0.85 * _fit_tab_sizes(records, widths, job))
    records = _draw_at_random(records, rng.hash_integers(job.seed, "reroll", records["id"], records["tab_seed"]), job)
    cramped = _measure_bases(records) < shortest_tabbed_edge(0.8 * widths, job.material)
    records["tab_shape"][cramped] = b""
    records["tab_side"] = _choose_sides(cut, seams, np.ones(len(seams), bool), np.zeros(len(seams), np.int64), job)
    return records


def _measure_bases(records: Records) -> Floats:
    return np.abs(chords(as_complex(records["base"])))


def _find_cell_sizes(cut: Cut, seams: Indices, job: Job) -> Floats:
    """The size of the cells at each seam: as the lattice recorded it, or else as on the seams beside it."""
    sizes, sides = cut.seams.tab_sizes, cut.sides[seams]
    totals = cut.sum_by_piece(np.repeat(sizes, 2))[sides].sum(axis=1)
    known = cut.sum_by_piece(np.repeat(sizes > 0, 2))[sides].sum(axis=1)
    beside = np.where(known > 0, totals / np.maximum(known, 1), job.pitch)
    return np.where(sizes[seams] > 0, sizes[seams], beside)


def _choose_tabbed(cut: Cut, seams: Indices, lengths: Floats, pitch: Floats, job: Job, habit: TabHabit) -> Mask:
    has_room = lengths >= shortest_tabbed_edge(pitch, job.material)
    is_long = has_room & (lengths >= habit.short_edge * pitch)
    sure = np.concatenate([seams[is_long], np.flatnonzero(cut.seams.has_tab)])
    tabs_of_piece = np.bincount(cut.sides[sure].ravel(), minlength=len(cut.pieces))
    return is_long | (has_room & (tabs_of_piece[cut.sides[seams]].min(axis=1) < _ENOUGH_TABS))


def _draw_at_random(records: Records, seeds: Indices, job: Job) -> Records:
    """The records with a shape and a position drawn from the seeds."""
    settings, records = TabContext.of_job(job).settings, records.copy()
    names = library.names_in_use(settings, job.tab_shapes)
    records["tab_shape"] = np.char.encode(names, "utf-8")[rng.hash_integers(seeds, "tab shape") % len(names)]
    records["tab_seed"] = seeds
    # A head and a neck's width to either side of it take this much of the base; the rest is room to slide in.
    taken = (0.2 * records["tab_size"] + 2.8 * job.material.min_neck) / _measure_bases(records)
    room = np.clip(1.3 - taken, 0.3, 1)
    records["tab_position"] = 0.5 + _POSITION_JITTER * settings.jitter * room * rng.signed(seeds, "tab place")
    return records


def _fit_tab_sizes(records: Records, widths: Floats, job: Job) -> Floats:
    """The width of the pieces, but less on a short edge or where two blanks would leave a thin corner.

    The factors are fitted to the built-in tabs: the largest sizes at which few of them need a remedy.
    """
    lengths, neck = _measure_bases(records), job.material.min_neck
    span = np.minimum(widths, (widths + lengths) / 2)
    for_corners = np.maximum(1.6 * span - 4.2 * neck, 2.6 * neck) / TabContext.of_job(job).height_scale
    for_short_edges = np.minimum(0.42 * widths + 0.68 * lengths, 1.5 * lengths)
    return np.minimum.reduce([widths, for_short_edges, for_corners])


def _find_clear_positions(cut: Cut, seams: Indices, records: Records, job: Job) -> tuple[Floats, Floats]:
    """The first and the last position on each seam at which a head clears the seams round the corners.

    Each has a column for a head on the left, and one for a head on the right.
    """
    beside, to_left = corners(cut)
    to_right = np.empty_like(to_left)
    to_right[beside] = to_left
    at_start, at_end = halfedge.forward(seams), halfedge.backward(seams)
    angles = np.array([[to_left[at_start], to_right[at_start]], [to_right[at_end], to_left[at_end]]]).clip(0.5, 2.2)
    head = _HEAD * records["tab_size"] * TabContext.of_job(job).height_scale
    clearance = _HEAD_CLEARANCE * job.material.min_neck
    from_corner = (head * (1 + np.cos(angles)) + clearance) / np.sin(angles.clip(max=np.pi / 2))
    from_start, from_end = from_corner / np.maximum(_measure_bases(records), 1e-9)
    return from_start.T, 1 - from_end.T


def _find_forced_sides(cut: Cut, seams: Indices, records: Records, pitch: Floats, slack: Floats, job: Job) -> Indices:
    """The side that a tab must take to keep from small pieces, sharp corners, walls and obstacles; 0 for either."""

    def roomier_side(room: Floats) -> Floats:
        return np.sign(room[:, 0] - room[:, 1])

    cells = cut.areas[cut.sides[seams]] / pitch[:, None] ** 2
    cramped = (cells.min(axis=1) < _SMALL_PIECE) & (cells.max(axis=1) > _LARGER_BY * cells.min(axis=1))
    sides = np.where(cramped, roomier_side(cells), 0)
    pinched = (slack.min(axis=1) < 0) & (np.ptp(slack, axis=1) > 0.15)
    sides[pinched] = roomier_side(slack[pinched])

    base = records["base"]
    to_head = _HEAD * records["tab_size"][:, None] * bezier.to_left(bezier.units(base[:, 3] - base[:, 0]))
    heads = bezier.evaluate(base, 0.5)[:, None] + np.stack([to_head, -to_head], axis=1)
    beside_wall = cut.piece_mask(cut.pieces_of(np.delete(np.arange(len(cut.seams)), seams)))
    rows = np.flatnonzero(beside_wall[cut.sides[seams]].any(axis=1))
    clearances = [(rows, bezier.norms(job.region.wall_sides.project(heads[rows]) - heads[rows]))]
    if not job.obstacles.is_empty:
        rows = np.flatnonzero(shapely.dwithin(job.obstacles, shapely.points(heads[:, 0]), pitch))
        clearances.append((rows, shapely.distance(job.obstacles, shapely.points(heads[rows]))))
    for rows, clearance in clearances:
        room = clearance / pitch[rows, None]
        tight = (room.min(axis=1) < _WALL_ROOM) & (np.ptp(room, axis=1) > 0.06)
        sides[rows[tight]] = roomier_side(room[tight])
    return sides.astype(np.int64)


def _choose_sides(cut: Cut, seams: Indices, tabbed: Mask, forced: Indices, job: Job) -> Indices:
    """Going through the pieces in order, choose the free sides to give each as many tabs as blanks, and in turn."""
    has_tab, known = cut.seams.has_tab, cut.seams.tab_sides.astype(np.int64)
    has_tab[seams], known[seams] = tabbed, forced
    sides = known.tolist()
    pieces, piece_starts = np.arange(len(cut.pieces)), cut.rings.starts[cut.rings.of_piece]
    usable = has_tab[halfedge.seam_of(cut.rings.edges)]
    edges = cut.rings.edges[usable]
    seam_of, inward = halfedge.seam_of(edges).tolist(), halfedge.direction_of(edges).tolist()
    parity = (1 - 2 * (ragged.ranks(piece_starts) % 2))[usable].tolist()
    starts = ragged.starts_of(usable)[piece_starts].tolist()
    noise = rng.signed(job.seed, "side", np.arange(len(edges))).tolist()
    regular = job.settings.regular if isinstance(job.settings, GridSettings) else 1
    balanced = (rng.uniform(job.seed, "balance", pieces) < regular).tolist()
    round_up = (rng.hash_integers(job.seed, "odd side", pieces) % 2).tolist()

    for piece in np.lexsort((cut.pieces["column"], cut.pieces["row"])).tolist():
        free, blanks, pattern = [], 0, 0
        for edge in range(starts[piece], starts[piece + 1]):
            if reaches_in := sides[seam_of[edge]] * inward[edge]:
                blanks += reaches_in > 0
                pattern += reaches_in * parity[edge]
            else:
                free.append(edge)
        if balanced[piece]:
            free.sort(key=lambda edge: _DISORDER * noise[edge] - pattern * parity[edge])
        blanks_wanted = (starts[piece + 1] - starts[piece] + round_up[piece]) // 2 - blanks
        for rank, edge in enumerate(free):
            is_blank = rank < blanks_wanted if balanced[piece] else noise[edge] < 0
            sides[seam_of[edge]] = inward[edge] if is_blank else -inward[edge]
    return np.array(sides)[seams]


def _sway(bases: Cubics, sides: Indices, ends: IndexPairs) -> Cubics:
    """Let each line slope through its junctions towards the hollows of the shoulders on either side, as a die does."""
    handles = bases[:, 1:3] - bases[:, ENDS]
    wish = _SWAY * sides[:, None] * np.array([-1, 1])
    # The two handles of a line that runs through a junction point opposite ways, so their squares point the same way.
    axis = np.rint(np.angle(handles**2) * 1e3 + 0.3).astype(np.int64) % _HEADINGS
    line = np.unique((ends * _HEADINGS + axis).ravel(), return_inverse=True)[1]
    turn = (np.bincount(line, wish.ravel()) / 2)[line].reshape(-1, 2)
    return np.hstack([bases[:, :1], bases[:, ENDS] + handles * np.exp(1j * turn), bases[:, 3:]])
