"""Finding everything that would spoil a cut, from its lines alone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike

from jigsawstudio.checks.locking import loose_groups
from jigsawstudio.checks.lookalikes import lookalike_seams
from jigsawstudio.checks.screening import screen
from jigsawstudio.checks.weakness import weak_spots
from jigsawstudio.geometry import curves as bezier
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.fault import Fault, FaultKind, Note
from jigsawstudio.model.material import Material

_COARSE = 0.02
_FINE = 0.002
"""How closely curves are followed, in necks: in the quick pass over every piece, and in the close look at a few."""


@dataclass(frozen=True, eq=False)
class Rules:
    """What is asked of a cut besides strength.

    `asked_area` gives the piece area asked for at some points; without it the median piece is the measure.
    `spare_grip` (mm) is asked for on top of the kerf, and `spare_neck` (a share) on top of the minimum neck.
    `unique` notes lookalike seams. Repair draws no seam through `keep_out`.
    """

    locks: bool = True
    unique: bool = False
    asked_area: Callable[[np.ndarray], np.ndarray] | None = None
    sliver_share: float = 0.2
    spare_grip: float = 0.0
    spare_neck: float = 0.0
    keep_out: shapely.Geometry | None = None


ANY_CUT = Rules()


def find_faults(
    cut: Cut, material: Material, rules: Rules = ANY_CUT, pieces: ArrayLike | None = None
) -> tuple[Fault, ...]:
    """The faults of the whole cut, or of some pieces only, which is much quicker."""
    return inspect(cut, material, rules, pieces)[0]


def inspect(
    cut: Cut, material: Material, rules: Rules = ANY_CUT, pieces: ArrayLike | None = None
) -> tuple[tuple[Fault, ...], tuple[Note, ...]]:
    """The faults, and notes on weak places that are the user's own drawing."""
    chosen = np.arange(len(cut.pieces)) if pieces is None else np.unique(np.asarray(pieces, np.int64))
    if not len(chosen):
        return (), ()
    around = chosen if pieces is None else cut.pieces_of(cut.seams_of(chosen))
    seams = cut.seams_of(around)
    neck = material.min_neck * (1 + rules.spare_neck)
    coarse = _COARSE * neck
    lines = (cut.chains if len(seams) == len(cut.seams) else cut.chains.take(seams)).flatten(coarse)
    suspects = chosen[screen(cut, chosen, seams, lines, neck + 2 * coarse).suspect]

    found = [*_loose_ends(cut, chosen), *_weaknesses(cut, suspects, neck), *_slivers(cut, chosen, rules)]
    if rules.locks:
        loose = chosen[loose_groups(cut, around, seams, lines, material.kerf + rules.spare_grip)[chosen] >= 0]
        found += [_fault(FaultKind.UNLOCKED, cut, *spot) for spot in zip(loose, _middles(cut, loose), strict=True)]
    if rules.unique and pieces is None:
        found += _lookalikes(cut, lines, material.kerf)
    return tuple(f for f in found if isinstance(f, Fault)), tuple(n for n in found if isinstance(n, Note))


def _fault(kind: FaultKind, cut: Cut, piece: int, place: ArrayLike, detail: str = "") -> Fault:
    x, y = np.asarray(place).tolist()
    return Fault(kind, x, y, int(cut.pieces["id"][piece]), detail)


def _middles(cut: Cut, pieces: np.ndarray) -> np.ndarray:
    if not len(pieces):
        return np.empty((0, 2))
    return shapely.get_coordinates(shapely.point_on_surface(cut.polygons(pieces, 0.05)))


def _loose_ends(cut: Cut, pieces: np.ndarray) -> list[Fault]:
    seams, ends = np.nonzero(np.bincount(cut.ends.ravel())[cut.ends] == 1)
    return [
        _fault(FaultKind.LOOSE_END, cut, cut.sides[seam, 0], cut.junctions[cut.ends[seam, end]])
        for seam, end in zip(seams, ends, strict=True)
        if cut.sides[seam, 0] in pieces
    ]


def _weaknesses(cut: Cut, pieces: np.ndarray, neck: float) -> list[Fault | Note]:
    if not len(pieces):
        return []
    seams = cut.seams_of(pieces)
    lines = cut.chains.take(seams).flatten(_FINE * neck)
    closer = screen(cut, pieces, seams, lines, neck)
    inner = np.where(cut.seams.inner[seams], lines.linestrings(), None)
    sides = cut.sides[seams]
    found: list[Fault | Note] = []
    crossings = set()
    for row in np.flatnonzero(closer.suspect):
        piece, crossing = pieces[row], closer.crossing[row]
        if np.isfinite(crossing[0]):
            if (place := tuple(crossing.round(2))) not in crossings:
                found.append(_fault(FaultKind.CROSSING, cut, piece, crossing))
            crossings.add(place)
            continue
        own = shapely.multilinestrings(inner[(sides[:, 0] == piece) | (sides[:, 1] == piece)])
        for spot in weak_spots(cut.polygons([piece], _FINE * neck)[0], own, neck):
            measured = spot.kind == FaultKind.THIN_NECK and np.isfinite(closer.waist[row])
            detail = f"down to {np.floor(10 * closer.waist[row] + 0.01) / 10:.1f} mm" if measured else ""
            if spot.drawn:
                found.append(Note(f"A {spot.kind} in your drawing stays as drawn", spot.place.x, spot.place.y))
            else:
                found.append(_fault(spot.kind, cut, piece, spot.place.coords[0], detail))
    return found


def _slivers(cut: Cut, pieces: np.ndarray, rules: Rules) -> list[Fault | Note]:
    pieces = pieces[cut.pieces["kind"][pieces] != PieceKind.FRAME]
    asked = np.median(cut.areas[cut.counted])
    if rules.asked_area:
        places = np.empty((len(cut.pieces) + 1, 2))
        places[cut.sides] = cut.junctions[cut.ends]
        asked = rules.asked_area(places[pieces])
    small = pieces[cut.areas[pieces] < rules.sliver_share * asked]
    found: list[Fault | Note] = []
    for piece, place in zip(small, _middles(cut, small), strict=True):
        if cut.seams.inner[cut.seams_of([piece])].any():
            found.append(_fault(FaultKind.SLIVER, cut, piece, place, f"{cut.areas[piece]:.0f} mm²"))
        else:
            found.append(Note(f"A small part ({cut.areas[piece]:.0f} mm²) stays as drawn", *place.tolist()))
    return found


def _lookalikes(cut: Cut, lines: Polylines, kerf: float) -> list[Note]:
    seams = np.unique(lookalike_seams(cut, kerf, lines))
    if not len(seams):
        return []
    chain = cut.chains[seams[0]]
    text = f"{len(seams)} seams have a lookalike, so a piece can fit in a wrong place; the first is"
    return [Note(text, *bezier.point_at(chain, len(chain) / 2).tolist())]
