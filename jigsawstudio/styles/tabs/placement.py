"""Deciding each seam's tab: its shape, side, place and size, or none."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, ragged, rng
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.model.cut import Cut
from jigsawstudio.styles.common.merging import corners, perimeters
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.lattices.cells import cells_per_piece, shortest_tabbed_edge
from jigsawstudio.styles.lattices.lattice import Lattice, chords
from jigsawstudio.styles.tabs import library
from jigsawstudio.styles.tabs.drawing import rebase_records, tab_settings
from jigsawstudio.styles.tabs.settings import USUAL_TAB_SIZE, GridSettings
from jigsawstudio.styles.tabs.shapes import straight

_SWAY = 0.16  # radians
_HEAD = 0.16  # in tab sizes: about the radius of a head, and the height of its centre


def _rolled(records: np.ndarray, seeds: np.ndarray, job: Job) -> np.ndarray:
    """The records with a shape and a place drawn from the seeds."""
    settings, records = tab_settings(job), records.copy()
    names = (
        library.ticked_names(settings.library, job.tab_shapes) if settings.tab == library.LIBRARY else [settings.tab]
    )
    records["tab_shape"] = np.char.encode(names, "utf-8")[rng.hash_integers(seeds, "tab shape") % len(names)]
    records["tab_seed"] = seeds
    lengths = np.abs(chords(as_complex(records["base"])))
    room = np.clip(1.3 - (0.2 * records["tab_size"] + 2.8 * job.material.min_neck) / lengths, 0.3, 1)
    records["tab_position"] = 0.5 + 0.13 * settings.jitter * room * rng.signed(seeds, "tab place")
    return records


def _tab_sizes(records: np.ndarray, widths: np.ndarray, job: Job) -> np.ndarray:
    """The width of the pieces, but less on a short edge or where two blanks would leave a thin corner."""
    lengths, neck = np.abs(chords(as_complex(records["base"]))), job.material.min_neck
    span = np.minimum(widths, (widths + lengths) / 2)
    fitting = np.maximum(1.6 * span - 4.2 * neck, 2.6 * neck) * USUAL_TAB_SIZE / tab_settings(job).tab_size
    return np.minimum.reduce([widths, 0.42 * widths + 0.68 * lengths, 1.5 * lengths, fitting])


def place_tabs(cut: Cut, lattice: Lattice, job: Job) -> np.ndarray:
    """The seam records of a plain cut, with a tab on each inner seam that has room."""
    records, inner = cut.seams.records.copy(), cut.seams.inner
    records["base"][inner] = cut.chains.curves[cut.chains.starts[:-1][inner]]
    bases = as_complex(records["base"])
    pitch = lattice.pitch_at(bases.mean(axis=1))
    tabbed = inner & (np.abs(chords(bases)) >= shortest_tabbed_edge(pitch, job.material))
    long = tabbed & (np.abs(chords(bases)) >= lattice.short * pitch)
    tabbed &= long | (np.bincount(cut.sides[long].ravel(), minlength=len(cut.pieces))[cut.sides].min(axis=1) < 3)
    false = _false_edges(cut, tabbed, job)
    tabbed &= ~false

    widths = (4 * cut.areas / perimeters(cut))[cut.sides].min(axis=1).clip(0.72 * pitch, pitch)
    records["tab_size"][inner] = _tab_sizes(records[inner], widths[inner], job)
    records[tabbed] = _rolled(records[tabbed], rng.hash_integers(job.seed, "tab", records["id"][tabbed]), job)
    low, high = _clear_of_corners(cut, records, job)
    records["tab_side"] = _sides(cut, tabbed, tabbed * _roomy_sides(cut, records, pitch, high - low, job), job)
    low, high = (np.where(records["tab_side"] > 0, *limit.T) for limit in (low, high))
    place = np.where(low < high, records["tab_position"].clip(low, high), (low + high) / 2)
    records["tab_position"][tabbed] = place.clip(0.33, 0.67)[tabbed]
    if lattice.flowing and job.settings.tab == "classic":
        records["base"][inner] = as_pairs(_swayed(bases[inner], records["tab_side"][inner], cut.ends[inner]))
    records["base"][false] = as_pairs(straight(bases[false, 0], bases[false, 3]))
    return records


def place_new_tabs(cut: Cut, seams: np.ndarray, job: Job) -> np.ndarray:
    """New records for some seams of a finished cut."""
    records = rebase_records(cut.seams.records[seams], cut.chains.ends[seams])
    pitch = job.pitch / np.sqrt(cells_per_piece(tab_settings(job)))
    widths = np.minimum(np.sqrt(cut.areas[cut.sides[seams]].min(axis=1)), pitch)
    records["tab_size"] = np.maximum(records["tab_size"], 0.85 * _tab_sizes(records, widths, job))
    records = _rolled(records, rng.hash_integers(job.seed, "reroll", records["id"], records["tab_seed"]), job)
    cramped = np.abs(chords(as_complex(records["base"]))) < shortest_tabbed_edge(0.8 * widths, job.material)
    records["tab_shape"][cramped] = b""

    tabbed, given = cut.seams.records["tab_shape"] != b"", cut.seams.records["tab_side"].copy()
    tabbed[seams], given[seams] = True, 0
    records["tab_side"] = _sides(cut, tabbed, given, job)[seams]
    return records


def _clear_of_corners(cut: Cut, records: np.ndarray, job: Job) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last place on each seam at which a head clears the edges beside it, to the left and right."""
    beside, left = corners(cut)
    right = np.empty_like(left)
    right[beside] = left
    angles = np.array([[left[::2], right[::2]], [right[1::2], left[1::2]]]).clip(0.5, 2.2)
    size = records["tab_size"] * tab_settings(job).tab_size / USUAL_TAB_SIZE
    reach = (_HEAD * size * (1 + np.cos(angles)) + 1.15 * job.material.min_neck) / np.sin(angles.clip(max=np.pi / 2))
    first, last = reach / np.maximum(np.abs(chords(as_complex(records["base"]))), 1e-9)
    return first.T, 1 - last.T


def _roomy_sides(cut: Cut, records: np.ndarray, pitch: np.ndarray, slack: np.ndarray, job: Job) -> np.ndarray:
    """The side that a tab must take to keep from sharp corners, small pieces and walls; 0 where either will do."""
    cells = cut.areas[cut.sides] / pitch[:, None] ** 2
    cramped = (cells.min(axis=1) < 0.62) & (cells.max(axis=1) > 1.25 * cells.min(axis=1))
    sides = np.where(cramped, np.sign(cells[:, 0] - cells[:, 1]), 0)
    pinched = (slack.min(axis=1) < 0) & (np.ptp(slack, axis=1) > 0.15)
    sides[pinched] = np.sign(slack[pinched, 0] - slack[pinched, 1])

    seams = cut.seams_of(cut.pieces_of(np.flatnonzero(~cut.seams.inner)))
    seams = seams[cut.seams.inner[seams]]
    base, size = records["base"][seams], records["tab_size"][seams]
    reach = _HEAD * size[:, None] * bezier.to_left(bezier.units(base[:, 3] - base[:, 0]))
    heads = bezier.evaluate(base, 0.5)[:, None] + np.stack([reach, -reach], axis=1)
    walls = job.region.area.boundary
    shapely.prepare(walls)
    room = shapely.length(shapely.shortest_line(walls, shapely.points(heads))) / pitch[seams, None]
    tight = (room.min(axis=1) < 0.33) & (np.ptp(room, axis=1) > 0.06)
    sides[seams[tight]] = np.sign(room[tight, 0] - room[tight, 1])
    return sides.astype(np.int64)


def _sides(cut: Cut, tabbed: np.ndarray, given: np.ndarray, job: Job) -> np.ndarray:
    """Going through the pieces in order, choose the free sides to give each as many tabs as blanks, and in turn."""
    sides = given.tolist()
    rings, pieces = cut.rings, np.arange(len(cut.pieces))
    starts = rings.starts[rings.of_piece]
    usable = tabbed[rings.edges >> 1]
    turn = (1 - 2 * (ragged.ranks(starts) % 2))[usable].tolist()
    seams, facing = (rings.edges[usable] >> 1).tolist(), (1 - 2 * (rings.edges[usable] & 1)).tolist()
    first = ragged.starts_of(usable)[starts].tolist()
    noise = rng.signed(job.seed, "side", np.arange(len(seams))).tolist()
    regular = job.settings.regular if isinstance(job.settings, GridSettings) else 1
    balanced = (rng.uniform(job.seed, "balance", pieces) < regular).tolist()
    odd = (rng.hash_integers(job.seed, "odd side", pieces) % 2).tolist()

    for piece in np.lexsort((cut.pieces["column"], cut.pieces["row"])).tolist():
        free, blanks, pattern = [], 0, 0
        for edge in range(first[piece], first[piece + 1]):
            if blank := sides[seams[edge]] * facing[edge]:
                blanks += blank > 0
                pattern += blank * turn[edge]
            else:
                free.append(edge)
        if balanced[piece]:
            free.sort(key=lambda edge: 1.6 * noise[edge] - pattern * turn[edge])
            wanted = (first[piece + 1] - first[piece] + odd[piece]) // 2 - blanks
        for rank, edge in enumerate(free):
            blank = rank < wanted if balanced[piece] else noise[edge] < 0
            sides[seams[edge]] = facing[edge] if blank else -facing[edge]
    return np.array(sides)


def _swayed(bases: np.ndarray, sides: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Let each line slope through its junctions towards the hollows of the shoulders on either side, as a die does."""
    handles = bases[:, 1:3] - bases[:, ::3]
    wish = _SWAY * sides[:, None] * np.array([-1, 1])
    axis = np.rint(np.angle(handles**2) * 1e3 + 0.3).astype(np.int64) % 6283
    line = np.unique((ends * 6283 + axis).ravel(), return_inverse=True)[1]
    turn = (np.bincount(line, wish.ravel()) / 2)[line].reshape(-1, 2)
    return np.hstack([bases[:, :1], bases[:, ::3] + handles * np.exp(1j * turn), bases[:, 3:]])


def _false_edges(cut: Cut, tabbed: np.ndarray, job: Job) -> np.ndarray:
    """Seams to leave straight. A tree of tabs still joins all the pieces, and each keeps two tabs."""
    false = np.zeros(len(tabbed), bool)
    wanted = round(tab_settings(job).false_edges * tabbed.sum())
    if not wanted:
        return false
    seams = np.flatnonzero(tabbed)
    bends = bezier.lengths(cut.chains.curves[cut.chains.starts[seams]]) / bezier.norms(
        np.diff(cut.chains.ends[seams], axis=1)[:, 0]
    )
    seams = seams[np.argsort(rng.uniform(job.seed, "false edge", seams) - 20 * bends)]
    leader, spare = list(range(len(cut.pieces))), []

    def leader_of(piece: int) -> int:
        while leader[piece] != piece:
            leader[piece] = piece = leader[leader[piece]]
        return piece

    for seam, (left, right) in zip(seams.tolist(), cut.sides[seams].tolist(), strict=True):
        if leader_of(left) == leader_of(right):
            spare.append(seam)
        leader[leader_of(left)] = leader_of(right)
    tabs = np.bincount(cut.sides[seams].ravel())
    for seam in spare[::-1]:
        if wanted and tabs[cut.sides[seam]].min() > 2:
            tabs[cut.sides[seam]] -= 1
            false[seam], wanted = True, wanted - 1
    return false
