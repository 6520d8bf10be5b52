"""Finding everything that would spoil a cut, from its lines alone: each measure is held against its limit."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import shapely
from numpy.typing import ArrayLike

from jigsawstudio.analysis.boundaries import FlatSeams
from jigsawstudio.analysis.junctions import find_grazing_corners, find_near_pinches
from jigsawstudio.analysis.locking import LOCKED, BlockingGraphs
from jigsawstudio.analysis.lookalikes import find_lookalike_seams
from jigsawstudio.analysis.necks import WeakSpot, falls_apart_at, find_weak_spots
from jigsawstudio.analysis.rules import ANY_CUT, Rules, Severity
from jigsawstudio.analysis.screening import STEP, Screening, screen
from jigsawstudio.analysis.throats import measure_throats
from jigsawstudio.analysis.turning import measure_play
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Indices
from jigsawstudio.geometry.kernel import map_in_parallel
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Fault, FaultKind, Note
from jigsawstudio.model.limits import COARSE_FLATNESS, LARGEST_FOREIGN_SLIVER, SLIVER_SHARE, Limits
from jigsawstudio.model.material import Material
from jigsawstudio.model.packing import FIRST_WHIMSY_ZONE
from jigsawstudio.model.seams import NOTHING

Finding = Fault | Note

_TAPER = 2 * COARSE_FLATNESS / STEP
"""The slope that the quick pass's errors, one on each side of a piece, can give to sides that run level."""
_PINCH_SLACK = 0.05
"""In necks. An offset this much wider than a pinch is sure to part the piece there."""
_HAIRLINE = 0.01
"""In mm. Rounding can make lines cross that come so near, however slender the scrap behind them."""
_LEAST_FIGURE_PART = 100.0
"""In mm². A part of a divided figure, such as a window, is meant to be smaller than the other pieces."""
_MOST_NOTES = 5
"""Of one kind, for one piece."""


def find_faults(
    cut: Cut, material: Material, rules: Rules = ANY_CUT, pieces: ArrayLike | None = None, *, worst_only: bool = False
) -> tuple[Fault, ...]:
    """The faults of the whole cut, or of some pieces only, which is much quicker.

    With `worst_only`, a piece that is plainly weak gets one thin neck at its worst place, and is not examined further.
    Nor is one that is narrow only between walls.
    """
    findings = _Inspection(cut, Limits.of(material), rules, worst_only).run(pieces)
    return tuple(finding for finding in findings if isinstance(finding, Fault))


def inspect(
    cut: Cut, material: Material, rules: Rules = ANY_CUT, pieces: ArrayLike | None = None
) -> tuple[tuple[Fault, ...], tuple[Note, ...]]:
    """The faults, as `find_faults` gives them, and the notes: on weak places that are the user's own drawing, on
    lookalike seams, and on whatever the rules only note."""
    findings = _Inspection(cut, Limits.of(material), rules).run(pieces)
    return tuple(f for f in findings if isinstance(f, Fault)), tuple(n for n in findings if isinstance(n, Note))


def find_unlocked(cut: Cut, material: Material, rules: Rules) -> tuple[Fault, ...]:
    """Only the faults of locking, for the whole cut."""
    limits = Limits.of(material)
    flat = FlatSeams.of(cut, limits.coarse_flatness)
    findings = _Inspection(cut, limits, rules).check_locking(flat, np.arange(len(cut.pieces)), None)
    return tuple(finding for finding in findings if isinstance(finding, Fault))


@dataclass(eq=False)
class _Inspection:
    cut: Cut
    limits: Limits
    rules: Rules
    worst_only: bool = False
    _crossed: list[int] = field(default_factory=list)
    _thin_as_drawn: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.cut.predates_handling_checks:
            self.rules = self.rules.with_handling_noted()

    def run(self, some_pieces: ArrayLike | None) -> list[Finding]:
        cut, rules, whole = self.cut, self.rules, some_pieces is None
        pieces = np.arange(len(cut.pieces)) if whole else np.unique(np.asarray(some_pieces, np.int64))
        if not len(pieces):
            return []
        # A piece may be locked only by way of its neighbours.
        judged = None if whole else cut.pieces_of(cut.seams_of(pieces)) if rules.locks else pieces
        flat = FlatSeams.of(cut, self.limits.coarse_flatness, judged)

        untested = pieces[~np.isin(cut.piece_ids[pieces], rules.sound_ids)]
        findings: list[Finding] = [*self.check_ends(pieces), *self.check_widths(flat, untested)]
        if rules.margins.junctions:
            findings += self.check_junctions(untested)
        if rules.slivers:
            findings += self.check_areas(pieces)
        if whole:
            findings += self.check_outline()
        if rules.locks:
            findings += self.check_locking(flat, pieces, judged)
        if rules.strength != Severity.IGNORE:
            findings += self.check_strength(flat, untested, findings)
        if rules.unique and whole:
            findings += self.check_lookalikes(flat)
        return findings

    def fault(
        self, kind: FaultKind, piece: int, point: ArrayLike, detail: str = "", measure: float | None = None
    ) -> Fault:
        x, y = np.asarray(point).tolist()
        return Fault(kind, x, y, int(self.cut.piece_ids[piece]), detail, None if measure is None else float(measure))

    def check_outline(self) -> list[Fault]:
        """An inner seam with nothing beside it has passed through the outline."""
        outside = np.flatnonzero(self.cut.seams.inner & (self.cut.sides == NOTHING).any(axis=1))
        starts = self.cut.chains.ends[outside[:1], 0]
        return [Fault(FaultKind.CROSSING, x, y, detail="of the outline") for x, y in starts.tolist()]

    def check_ends(self, pieces: Indices) -> list[Fault]:
        cut = self.cut
        seams, ends = np.nonzero(np.bincount(cut.origins)[cut.ends] == 1)
        return [
            self.fault(FaultKind.LOOSE_END, piece, point)
            for piece, point in zip(cut.sides[seams, 0], cut.junctions[cut.ends[seams, ends]], strict=True)
            if piece in pieces
        ]

    def check_junctions(self, pieces: Indices) -> list[Fault]:
        cut = self.cut
        edges = np.concatenate([find_grazing_corners(cut, pieces), find_near_pinches(cut, pieces)])
        return [self.fault(FaultKind.CROSSING, cut.faces[edge], cut.junctions[cut.origins[edge]]) for edge in edges]

    def check_widths(self, coarse: FlatSeams, pieces: Indices) -> list[Finding]:
        """Crossings, thin necks and spikes: a screening of coarse lines, one of fine lines, and then the disc test."""
        neck = self.limits.neck
        asked = neck * (1 + self.rules.margins.neck)
        widest = asked + 2 * self.limits.coarse_flatness
        pieces = pieces[screen(coarse, pieces, neck, widest, _TAPER).suspect]
        if not len(pieces):
            return []
        fine = FlatSeams.of(self.cut, self.limits.fine_flatness, pieces)
        screening = screen(fine, pieces, neck, asked)

        crossed = np.isfinite(screening.crossings[:, 0])
        self._crossed += pieces[crossed].tolist()
        # The pieces on both sides of a crossing find it.
        distinct = np.unique(screening.crossings[crossed].round(2), axis=0, return_index=True)[1]
        findings: list[Finding] = [
            self.fault(FaultKind.CROSSING, pieces[row], screening.crossings[row])
            for row in np.flatnonzero(crossed)[distinct]
        ]
        stalks = screening.stalks
        plainly_weak = self.worst_only & np.isfinite(stalks.widths) & ~crossed
        findings += [
            self.fault(FaultKind.THIN_NECK, pieces[row], stalks.middles[row], measure=stalks.widths[row])
            for row in np.flatnonzero(plainly_weak)
        ]
        is_doubtful = screening.suspect & (screening.at_seam if self.worst_only else True)
        rows = np.flatnonzero(is_doubtful & ~crossed & ~plainly_weak)
        return findings + self._test_with_discs(fine, pieces, screening, rows) if len(rows) else findings

    def _test_with_discs(self, fine: FlatSeams, pieces: Indices, screening: Screening, rows: Indices) -> list[Finding]:
        strings, inner = fine.lines.linestrings(), self.cut.seams.inner[fine.seams]
        left, right = self.cut.sides[fine.seams].T
        polygons = self.cut.polygons(pieces[rows], self.limits.fine_flatness)

        def test(index: int) -> list[Finding]:
            row, piece = rows[index], pieces[rows[index]]
            inner_seams = shapely.multilinestrings(strings[inner & ((left == piece) | (right == piece))])
            spots = self._find_spots(polygons[index], inner_seams, screening, row)
            drawn = [spot for spot in spots if spot.drawn]
            if drawn:
                self._thin_as_drawn.append(piece)
            faults = [self._report_spot(spot, piece, screening.necks[row]) for spot in spots if not spot.drawn]
            return [*faults, *_note_drawn_spots(drawn)]

        return [finding for found in map_in_parallel(test, range(len(rows))) for finding in found]

    def _find_spots(
        self, polygon: shapely.Polygon, inner_seams: shapely.Geometry, screening: Screening, row: int
    ) -> list[WeakSpot]:
        neck, margins = self.limits.neck, self.rules.margins
        spots = list(find_weak_spots(polygon, inner_seams, neck))
        # A larger disc can hide a neck by no longer fitting behind it, and allows a longer spike,
        # so a margin has to work both ways.
        for share in (1 + margins.neck, 1 - margins.neck) if margins.neck and screening.at_seam[row] else ():
            if all(spot.drawn for spot in spots):
                spots += [spot for spot in find_weak_spots(polygon, inner_seams, share * neck) if not spot.drawn]

        if margins.neck and np.isfinite(screening.levels.widths[row]) and all(spot.drawn for spot in spots):
            spots.append(WeakSpot(FaultKind.THIN_NECK, shapely.Point(screening.levels.middles[row]), False))

        for pinches in (screening.pinches, screening.short_pinches) if margins.neck else (screening.pinches,):
            width, middle = pinches.widths[row], pinches.middles[row]
            if all(spot.drawn for spot in spots) and self._is_pinched(polygon, width):
                kind = FaultKind.CROSSING if width < self.limits.touching else FaultKind.THIN_NECK
                spots.append(WeakSpot(kind, shapely.Point(middle), False))
        return spots

    def _is_pinched(self, polygon: shapely.Polygon, width: float) -> bool:
        """Behind a pinch lies a scrap too small for the disc test."""
        neck, margins = self.limits.neck, self.rules.margins
        if width >= (np.inf if margins.pinches else self.limits.touching):
            return False
        offsets = {width + _PINCH_SLACK * neck, width + (_PINCH_SLACK - margins.neck) * neck}
        return (margins.pinches and width < _HAIRLINE) or any(falls_apart_at(polygon, each) for each in offsets)

    def _report_spot(self, spot: WeakSpot, piece: int, least_neck: float) -> Fault:
        if spot.kind == FaultKind.THIN_NECK and np.isfinite(least_neck):
            detail = f"down to {_round_down(least_neck)} mm"
            return self.fault(spot.kind, piece, spot.point.coords[0], detail, least_neck)
        return self.fault(spot.kind, piece, spot.point.coords[0])

    def check_areas(self, pieces: Indices) -> list[Finding]:
        cut, asked_area = self.cut, self.rules.asked_area
        pieces = pieces[~cut.is_frame[pieces]]
        if asked_area:
            edges = np.flatnonzero(cut.faces != NOTHING)
            corners = np.empty((len(cut.pieces), 2))
            corners[cut.faces[edges]] = cut.junctions[cut.origins[edges]]  # any one corner of each piece
        areas = cut.areas[pieces]
        shares = areas / (asked_area(corners[pieces]) if asked_area else cut.usual_area)
        # A file does not tell that small pieces were asked for, so the smallest must also pass beside the usual one.
        is_tiny = areas < LARGEST_FOREIGN_SLIVER * self.rules.margins.sliver_share / SLIVER_SHARE
        shares[is_tiny] = np.minimum(shares[is_tiny], areas[is_tiny] / cut.usual_area)
        small = shares < self.rules.margins.sliver_share

        findings: list[Finding] = []
        for piece, share, point in zip(pieces[small], shares[small], cut.inner_points(pieces[small]), strict=True):
            area, (x, y) = float(cut.areas[piece]), point.tolist()
            has_seams = cut.seams.inner[cut.seams_of([piece])].any()
            is_part_of_figure = cut.piece_zones[piece] >= FIRST_WHIMSY_ZONE and area > _LEAST_FIGURE_PART
            if has_seams and area < self.rules.largest_sliver and not is_part_of_figure:
                findings.append(self.fault(FaultKind.SLIVER, piece, point, f"{area:.0f} mm²", area))
            elif share < SLIVER_SHARE:
                text = f"A small {'piece' if has_seams else 'part'} ({area:.0f} mm²) stays as drawn"
                findings.append(Note(text, x, y, FaultKind.SLIVER.value, area))
        return findings

    def check_locking(self, flat: FlatSeams, pieces: Indices, judged: Indices | None) -> list[Finding]:
        graphs = BlockingGraphs(flat, judged)
        groups = graphs.find_loose_groups(self.limits.grip + self.rules.margins.grip)
        loose = pieces[groups[pieces] != LOCKED]
        findings: list[Finding] = []
        if len(loose):
            grips = graphs.measure_loose_grips(groups)
            for piece, point in zip(loose, self.cut.inner_points(loose), strict=True):
                findings.append(self.fault(FaultKind.UNLOCKED, piece, point, measure=grips[piece]))
        if self.rules.turning != Severity.IGNORE:
            # Whatever locks a loose piece may well cage its neighbours too.
            beside_loose = self.cut.pieces_of(self.cut.seams_of(loose)) if len(loose) else loose
            findings += self._check_turning(flat, np.setdiff1d(pieces, beside_loose))
        return findings

    def _check_turning(self, flat: FlatSeams, pieces: Indices) -> list[Finding]:
        is_fault = self.rules.turning == Severity.FAULT
        gap = self.limits.grip + (self.rules.margins.grip if is_fault else 0.0)
        pieces = pieces[~np.isin(self.cut.piece_ids[pieces], self.rules.caged_ids)]
        free = pieces[np.isinf(measure_play(flat, pieces, gap, self.limits.neck))]
        findings: list[Finding] = []
        for piece, (x, y) in zip(free, self.cut.inner_points(free).tolist(), strict=True):
            if self.cut.is_whimsy[piece] or not self.cut.seams.inner[self.cut.seams_of([piece])].any():
                text = "A piece of your drawing can be twisted out, and stays as drawn"
                findings.append(Note(text, x, y, FaultKind.TWISTS_OUT.value))
            elif is_fault:
                findings.append(self.fault(FaultKind.TWISTS_OUT, piece, (x, y)))
            else:
                findings.append(Note("A piece can be twisted out", x, y, FaultKind.TWISTS_OUT.value))
        return findings

    def check_strength(self, flat: FlatSeams, pieces: Indices, known: list[Finding]) -> list[Finding]:
        """A piece that is `known` to be too narrow somewhere is passed over, since that says it already."""
        narrow_kinds = FaultKind.THIN_NECK, FaultKind.SPIKE
        narrow = [found.piece for found in known if isinstance(found, Fault) and found.kind in narrow_kinds]
        passed_over = self.cut.is_frame | self.cut.piece_mask([*self.cut.piece_index(narrow), *self._crossed])
        pieces = pieces[~passed_over[pieces]]
        is_fault, least = self.rules.strength == Severity.FAULT, self.limits.breaking_force
        asked = least * (1 + self.rules.margins.force) if is_fault else least
        throats = measure_throats(flat, pieces, self.limits, below=asked)

        def note(text: str, force: float, point: ArrayLike) -> Note:
            x, y = np.asarray(point).tolist()
            return Note(text.format(_round_down(force)), x, y, FaultKind.WEAK_ARM.value, float(force))

        findings: list[Finding] = []
        as_drawn = "A weak arm ({} N) in your drawing stays as drawn"
        forces, points = throats.at_seams
        for row in np.flatnonzero(forces < asked):
            if self.cut.is_whimsy[pieces[row]]:
                findings += [note(as_drawn, forces[row], points[row])] if forces[row] < least else []
            elif is_fault:
                detail = f"breaks at {_round_down(forces[row])} N"
                findings.append(self.fault(FaultKind.WEAK_ARM, pieces[row], points[row], detail, forces[row]))
            else:
                findings.append(note("A weak arm would break with {} N", forces[row], points[row]))
        forces, points = throats.drawn
        for row in np.flatnonzero((forces < least) & ~np.isin(pieces, self._thin_as_drawn)):
            findings.append(note(as_drawn, forces[row], points[row]))
        return findings

    def check_lookalikes(self, flat: FlatSeams) -> list[Note]:
        seams = np.unique(find_lookalike_seams(self.cut, self.limits.kerf, flat.lines))
        if not len(seams):
            return []
        chain = self.cut.chains[seams[0]]
        x, y = bezier.point_at(chain, len(chain) / 2).tolist()
        text = f"{len(seams)} seams have a lookalike, so a piece can fit in a wrong place; the first is"
        return [Note(text, x, y, "lookalikes", len(seams))]


def _note_drawn_spots(spots: list[WeakSpot]) -> list[Note]:
    """A note for each weak spot of one piece, or one note with a count where it has many of a kind."""
    counts, notes = Counter(spot.kind for spot in spots), []
    for spot in spots:
        count, where = counts[spot.kind], (spot.point.x, spot.point.y)
        if count > _MOST_NOTES:
            text = f"{count:,} {spot.kind}s in one part of your drawing stay as drawn; the first is"
            notes.append(Note(text, *where, spot.kind.value, count))
            del counts[spot.kind]
        elif count:
            notes.append(Note(f"A {spot.kind} in your drawing stays as drawn", *where, spot.kind.value))
    return notes


def _round_down(measure: float) -> str:
    """To one decimal, so that a measure just under its limit never reads as the limit."""
    return f"{np.floor(10 * measure + 0.01) / 10:.1f}"
