"""Finding everything that would spoil a cut, from its lines alone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike

from jigsawstudio.analysis.locking import find_all_loose_groups, find_loose_groups
from jigsawstudio.analysis.lookalikes import find_lookalike_seams
from jigsawstudio.analysis.necks import WeakSpot, falls_apart_at, find_weak_spots
from jigsawstudio.analysis.screening import STEP, screen
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.kernel import in_parallel
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.fault import Fault, FaultKind, Note
from jigsawstudio.model.material import Material
from jigsawstudio.model.seams import NOTHING

_SLIVER = 0.2
_COARSE = 0.02
_FINE = 0.002
"""How closely curves are followed, in necks: in the quick pass over every piece, and in the close look at a few."""
_TAPER = 2 * _COARSE / STEP
"""The slope that the quick pass's errors, one on each side of a piece, can give to sides that run level."""


@dataclass(frozen=True, eq=False)
class Rules:
    """What is asked of a cut besides strength.

    `asked_area` gives the piece area asked for at some points; without it the median piece is the measure.
    `spare_grip` (mm) is asked for on top of the kerf, and `spare_neck` (a share) on top of the minimum neck.
    With `crumbs`, even a scrap that would not be missed must hang on half a neck.
    Such margins only add faults: they hide none, and leave the notes as they are.
    `hasty` names only the worst place of a piece that is plainly weak, which saves measuring it.
    `unique` notes lookalike seams. Repair draws no seam through `keep_out`.
    """

    locks: bool = True
    unique: bool = False
    asked_area: Callable[[np.ndarray], np.ndarray | float] | None = None
    sliver_share: float = _SLIVER
    spare_grip: float = 0.0
    spare_neck: float = 0.0
    crumbs: bool = False
    hasty: bool = False
    keep_out: shapely.Geometry | None = None

    def neck_of(self, material: Material) -> float:
        return material.min_neck * (1 + self.spare_neck)

    def lock_measures(self, material: Material) -> tuple[float, float]:
        """The grip that holds, and how closely curves are followed to measure it."""
        return material.kerf + self.spare_grip, _COARSE * material.min_neck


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
    around = chosen if pieces is None or not rules.locks else cut.pieces_of(cut.seams_of(chosen))
    seams = np.arange(len(cut.seams)) if pieces is None else cut.seams_of(around)
    grip, coarse = rules.lock_measures(material)
    lines = (cut.chains if len(seams) == len(cut.seams) else cut.chains.take(seams)).flatten(coarse)
    width = rules.neck_of(material) + 2 * coarse
    suspects = chosen[screen(cut, chosen, seams, lines, material.min_neck, width, _TAPER).suspect]

    found = [*_loose_ends(cut, chosen), *_weaknesses(cut, suspects, material, rules), *_slivers(cut, chosen, rules)]
    if pieces is None:
        found += _off_the_material(cut)
    if rules.locks:
        found += _unlocked(cut, chosen[find_loose_groups(cut, around, seams, lines, grip)[chosen] >= 0])
    if rules.unique and pieces is None:
        found += _lookalikes(cut, lines, material.kerf)
    return tuple(f for f in found if isinstance(f, Fault)), tuple(n for n in found if isinstance(n, Note))


def find_unlocked(cut: Cut, material: Material, rules: Rules) -> tuple[Fault, ...]:
    return _unlocked(cut, np.flatnonzero(find_all_loose_groups(cut, *rules.lock_measures(material)) >= 0))


def _unlocked(cut: Cut, pieces: np.ndarray) -> tuple[Fault, ...]:
    return tuple(_fault(FaultKind.UNLOCKED, cut, *spot) for spot in zip(pieces, _middles(cut, pieces), strict=True))


def _fault(kind: FaultKind, cut: Cut, piece: int, place: ArrayLike, detail: str = "") -> Fault:
    x, y = np.asarray(place).tolist()
    return Fault(kind, x, y, int(cut.pieces["id"][piece]), detail)


def _middles(cut: Cut, pieces: np.ndarray) -> np.ndarray:
    if not len(pieces):
        return np.empty((0, 2))
    return shapely.get_coordinates(shapely.point_on_surface(cut.polygons(pieces, 0.05)))


def _off_the_material(cut: Cut) -> list[Fault]:
    """An inner seam with nothing beside it has passed through the outline."""
    seams = np.flatnonzero(cut.seams.inner & (cut.sides.min(axis=1) == NOTHING))
    return [Fault(FaultKind.CROSSING, x, y, detail="of the outline") for x, y in cut.chains.ends[seams[:1], 0].tolist()]


def _loose_ends(cut: Cut, pieces: np.ndarray) -> list[Fault]:
    seams, ends = np.nonzero(np.bincount(cut.ends.ravel())[cut.ends] == 1)
    return [
        _fault(FaultKind.LOOSE_END, cut, cut.sides[seam, 0], cut.junctions[cut.ends[seam, end]])
        for seam, end in zip(seams, ends, strict=True)
        if cut.sides[seam, 0] in pieces
    ]


def _weaknesses(cut: Cut, pieces: np.ndarray, material: Material, rules: Rules) -> list[Fault | Note]:
    if not len(pieces):
        return []
    neck = material.min_neck
    seams = cut.seams_of(pieces)
    lines = cut.chains.take(seams).flatten(_FINE * neck)
    closer = screen(cut, pieces, seams, lines, neck, rules.neck_of(material))
    crossed = np.isfinite(closer.crossing[:, 0])
    distinct = np.flatnonzero(crossed)[np.unique(closer.crossing[crossed].round(2), axis=0, return_index=True)[1]]
    found: list[Fault | Note] = [_fault(FaultKind.CROSSING, cut, pieces[row], closer.crossing[row]) for row in distinct]
    condemned = rules.hasty & np.isfinite(closer.stalk[:, 0]) & ~crossed
    found += [_fault(FaultKind.THIN_NECK, cut, pieces[row], closer.stalk[row, 1:]) for row in np.flatnonzero(condemned)]
    rows = np.flatnonzero(closer.suspect & ~crossed & ~condemned)
    if not len(rows):
        return found
    strings, inner, sides = lines.linestrings(), cut.seams.inner[seams], cut.sides[seams]
    polygons = cut.polygons(pieces[rows], _FINE * neck)

    def look(first: int, last: int) -> list[Fault | Note]:
        seen: list[Fault | Note] = []
        for row, polygon in zip(rows[first:last], polygons[first:last], strict=True):
            piece, waist = pieces[row], closer.waist[row]
            own = shapely.multilinestrings(strings[inner & ((sides[:, 0] == piece) | (sides[:, 1] == piece))])
            for spot in _spots(polygon, own, closer.at_seam[row], closer.pinch[row], material, rules):
                measured = spot.kind == FaultKind.THIN_NECK and np.isfinite(waist)
                detail = f"down to {np.floor(10 * waist + 0.01) / 10:.1f} mm" if measured else ""
                if spot.drawn:
                    seen.append(Note(f"A {spot.kind} in your drawing stays as drawn", spot.place.x, spot.place.y))
                else:
                    seen.append(_fault(spot.kind, cut, piece, spot.place.coords[0], detail))
        return seen

    return found + [finding for share in in_parallel(look, len(rows), 8) for finding in share]


def _spots(
    piece: shapely.Polygon, seams: shapely.Geometry, at_seam: bool, pinch: np.ndarray, material: Material, rules: Rules
) -> list[WeakSpot]:
    spots = list(find_weak_spots(piece, seams, material.min_neck))
    # A larger disc can hide a neck by no longer fitting behind it, and allows a longer spike,
    # so a margin has to work both ways.
    for share in (1 + rules.spare_neck, 1 - rules.spare_neck) if rules.spare_neck and at_seam else ():
        if all(spot.drawn for spot in spots):
            spots += [spot for spot in find_weak_spots(piece, seams, share * material.min_neck) if not spot.drawn]
    # Behind a pinch lies a crumb too small for the disc test. Lines that the beam joins have as good as crossed.
    width, touching = pinch[0], pinch[0] < material.kerf / 2
    pinched = touching or (rules.crumbs and np.isfinite(width))
    if pinched and all(spot.drawn for spot in spots) and falls_apart_at(piece, width + 0.05 * material.min_neck):
        spots.append(WeakSpot(FaultKind.CROSSING if touching else FaultKind.THIN_NECK, shapely.Point(pinch[1:]), False))
    return spots


def _slivers(cut: Cut, pieces: np.ndarray, rules: Rules) -> list[Fault | Note]:
    if not rules.sliver_share:
        return []
    pieces = pieces[cut.pieces["kind"][pieces] != PieceKind.FRAME]
    asked: np.ndarray | float = cut.usual_area
    if rules.asked_area:
        places = np.empty((len(cut.pieces) + 1, 2))
        places[cut.sides] = cut.junctions[cut.ends]
        asked = rules.asked_area(places[pieces])
    shares = cut.areas[pieces] / asked
    small, shares = pieces[shares < rules.sliver_share], shares[shares < rules.sliver_share]
    found: list[Fault | Note] = []
    for piece, share, place in zip(small, shares, _middles(cut, small), strict=True):
        if cut.seams.inner[cut.seams_of([piece])].any():
            found.append(_fault(FaultKind.SLIVER, cut, piece, place, f"{cut.areas[piece]:.0f} mm²"))
        elif share < _SLIVER:
            found.append(Note(f"A small part ({cut.areas[piece]:.0f} mm²) stays as drawn", *place.tolist()))
    return found


def _lookalikes(cut: Cut, lines: Polylines, kerf: float) -> list[Note]:
    seams = np.unique(find_lookalike_seams(cut, kerf, lines))
    if not len(seams):
        return []
    chain = cut.chains[seams[0]]
    text = f"{len(seams)} seams have a lookalike, so a piece can fit in a wrong place; the first is"
    return [Note(text, *bezier.point_at(chain, len(chain) / 2).tolist())]
