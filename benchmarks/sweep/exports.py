"""Whether the files of an export agree with the puzzle and with each other.

The job says only where each piece is meant to lie. Its cut lines, its engraving and its print must then all be there.
Points are complex numbers.
"""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pypdfium2
import shapely
from PIL import Image

import jigsawstudio as studio
from jigsawstudio import STYLES, Puzzle
from jigsawstudio.cam.job import MachineJob, PartKind, Sheet
from jigsawstudio.cam.lettering.placing import place_engravings
from jigsawstudio.cam.sides import details_side, numbers_side
from jigsawstudio.cam.tray.notches import add_notches
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.pictures.placement import picture_bounds, picture_box
from jigsawstudio.storage.beds import parse_bed

from .findings import require
from .puzzles import FLATNESS
from .reading import Layers, read_layers, read_triangles

_TOLERANCE = 0.05
"""mm; a format without curves strays up to 0.02 mm, and so does the sweep's own flattening of both lines."""
_CHORD_LOSS = 0.005
"""The share by which a polyline may be shorter than its curves."""
_MOST_SAMPLES = 400
_CUTS = ("holes", "whimsies", "seams", "tray", "outline")
_PRINT_PIXELS = 700
_EVEN_COLOUR, _SAME_COLOUR = 20, 30
"""In levels of 255: how much a patch of the picture may vary to be sampled, and how far its print may differ."""


@dataclass(frozen=True, eq=False)
class Export:
    """`job` is the export's own account of it. `piece` is the number of the only piece that was asked for."""

    puzzle: Puzzle
    job: MachineJob
    paths: Sequence[Path]
    origin: str
    piece: int | None

    def inspect(self, target: Path) -> None:
        """Raises `Failure` for the first disagreement in the files that were written for `target`."""
        if not target.suffix:
            self._inspect_piece_images(target)
        elif target.suffix == ".png":
            require(np.ptp(Image.open(target).reduce(8)) > _SAME_COLOUR, "the shop picture is blank")
        elif target.suffix in (".3mf", ".stl"):
            self._inspect_solids([path for path in self.paths if path.suffix == target.suffix])
        elif target.suffix == ".pdf":
            self._inspect_pdf(target)
        else:
            self._inspect_cut_files(target)

    @cached_property
    def _cut(self) -> studio.Cut:
        return add_notches(self.puzzle)[0].cut

    @cached_property
    def _polygons(self) -> np.ndarray:
        return self._cut.polygons(tolerance=FLATNESS)

    @property
    def _pieces(self) -> list[int]:
        return [self.piece - 1] if self.piece else list(range(len(self._cut.pieces)))

    # Cut files

    def _inspect_cut_files(self, target: Path) -> None:
        machine, sheets = self.puzzle.design.machine, self.job.sheets
        placed = np.concatenate([sheet.pieces for sheet in sheets])
        require(sorted(placed.tolist()) == self._pieces, "a piece is on no sheet, or on two")
        for number, sheet in enumerate(sheets, 1):
            ending = f"-{number:0{len(str(len(sheets)))}}" if len(sheets) > 1 else ""
            upper = self._read(target, ending, sheet, machine.mirror)
            lower = self._read(target, ("-front" if machine.mirror else "-back") + ending, sheet, not machine.mirror)
            self._inspect_cut_lines(sheet, upper, target.suffix)
            for side, layers in zip(
                ("back", "front") if machine.mirror else ("front", "back"), (upper, lower), strict=True
            ):
                self._inspect_engraving(sheet, layers, side, target.suffix)
            marks = upper.get("regmarks") or self._read(target, f"-marks{ending}", sheet, machine.mirror).get(
                "regmarks"
            )
            if len(sheet.marks) and target.suffix != ".gcode":
                require(_lie_on(_list_lines(sheet.marks), marks or [], _TOLERANCE), "the marks are not the print's")
        if machine.base and self._cut.is_frame.any() and not self.piece:
            self._inspect_base(target)
        is_whole = len(sheets) == 1 and not (machine.layout == "spaced" or machine.bridges or self.piece)
        if is_whole and target.suffix in (".svg", ".dxf"):
            self._inspect_imported(target)

    def _read(self, target: Path, ending: str, sheet: Sheet, is_face_down: bool) -> Layers:
        """The lines of one of the target's files as seen from the front; none if there is no such file."""
        path = target.with_stem(target.stem + ending)
        if path not in self.paths:
            return {}
        pages = [page for part in self.job.parts for page in part.sheets]
        pages = pages if self.puzzle.design.machine.jig and path.suffix != ".dxf" else [sheet]
        layers = read_layers(path, complex(max(p.width for p in pages), max(p.height for p in pages)), self.origin)
        points = _as_pairs(np.concatenate([line for lines in layers.values() for line in lines]))
        is_on_page = (points > -_TOLERANCE).all() and (points < np.add((sheet.width, sheet.height), _TOLERANCE)).all()
        require(is_on_page, "a line is off its page", path.name)
        if bed := parse_bed(self.puzzle.design.machine.bed):
            require(sheet.width <= bed[0] + 0.001 and sheet.height <= bed[1] + 0.001, "a page is larger than the bed")
        if not is_face_down:
            return layers
        return {name: [sheet.width - line.conjugate() for line in lines] for name, lines in layers.items()}

    def _place_pieces(self, sheet: Sheet) -> np.ndarray:
        pairs = zip(self._polygons[sheet.pieces], sheet.transforms, strict=True)
        return np.array([shapely.transform(each, lambda xy, m=move: xy @ m[:, :2].T + m[:, 2]) for each, move in pairs])

    def _inspect_cut_lines(self, sheet: Sheet, layers: Layers, suffix: str) -> None:
        design, machine = self.puzzle.design, self.puzzle.design.machine
        lines = [line for name in _CUTS for line in layers.get(name, [])]
        require(lines, "a sheet has no cut file")
        repeats = machine.passes if suffix == ".gcode" else 1
        pieces = self._place_pieces(sheet)
        edges = [shapely.get_coordinates(ring) @ (1, 1j) for ring in shapely.get_rings(pieces)]
        gap = machine.bridges and (machine.bridges + (machine.tool or design.material.kerf)) / 2
        # An offset moves a sharp corner further than a side, and a bit rounds it off.
        offset = sheet.spaced * (design.material.kerf / 2 + machine.clearance / 2 + machine.tool)
        require(_lie_on(lines, edges, _TOLERANCE + 2 * offset), "a cut line is on no piece's edge", suffix)
        if not offset:
            require(_lie_on(edges, lines, _TOLERANCE + gap), "a piece's edge is not cut", suffix)
        if sheet.spaced:
            overlaps = shapely.STRtree(pieces).query(shapely.point_on_surface(pieces), "within")
            require(overlaps.shape[1] == len(pieces), "spaced pieces lie on each other")
            if not gap:
                loops = [shapely.linestrings(_as_pairs(line)) for line in lines[::repeats]]
                least = min(machine.spacing + design.material.kerf, design.material.min_neck / 2) - _TOLERANCE
                require(
                    shapely.STRtree(loops).query(loops, "dwithin", least).shape[1] == len(loops), "cuts are too near"
                )
            wanted = shapely.length(pieces).sum()
        else:
            wanted = _measure(_list_lines(self._cut.chains.take(self._cut.seams_of(sheet.pieces))))
        share = _measure(lines) / repeats / wanted
        slack = 0.002 + 0.05 * sheet.spaced + 0.2 * bool(machine.tool)
        least = 1 - slack - _CHORD_LOSS - 0.2 * bool(gap)
        require(least < share < 1 + slack, "the cut length is wrong", f"{share:.3f} × in {suffix}")

    def _inspect_base(self, target: Path) -> None:
        (sheet,) = self.job.sheets_of(PartKind.BASE)
        rings = self._read(target, "-base", sheet, False).get("outline")
        require(rings, "the tray has no base")
        size = np.sort(np.ptp(_as_pairs(np.concatenate(rings)), axis=0))
        machine = self.puzzle.design.machine
        offset = self.puzzle.design.material.kerf + machine.clearance + machine.bridges + machine.tool
        is_same = np.abs(size - np.sort(self._cut.size)).max() < _TOLERANCE + offset
        require(is_same or machine.rotate, "the base is not the size of the frame")

    def _inspect_imported(self, path: Path) -> None:
        """The studio's own reader finds the same pieces, and no fault that lines alone can show."""
        design = self.puzzle.design
        # Lines alone do not tell which pieces the user has parted with a plain line, or put in a style with no locks.
        locks = design.locks and all(line.tabs and STYLES[line.style or design.style].locks for line in design.lines)
        again = studio.check(path, design.material, tray=not locks or design.outline.whole_parts)
        faults, counts = again.faults, (len(again.cut.pieces), len(self._cut.pieces))
        if _has_walls_that_meet(self.puzzle.cut):  # those are cut among the seams, so a hole reads as a piece
            counts = _count_faces(again.cut), _count_faces(self._cut)
        if _has_walls_that_meet(self.puzzle.cut) or not all(line.tabs for line in design.lines):
            # Nor do lines alone tell that a thin place is the user's own drawing, which the puzzle has a note on.
            faults = [fault for fault in faults if fault.kind not in {note.code for note in self.puzzle.notes}]
        require(not faults, f"read back, it has a fault: {faults and faults[0].kind}", faults[:1])
        require(counts[0] == counts[1], "read back, it has another count", "{} for {}".format(*counts))

    # Engraving

    @cached_property
    def _inscriptions(self) -> list:
        return place_engravings(self.puzzle.design, self._cut)[0]

    def _inspect_engraving(self, sheet: Sheet, layers: Layers, side: str, suffix: str) -> None:
        design, cut = self.puzzle.design, self._cut
        text = Chains.concatenate([NO_CHAINS, *(each.paths for each in self._inscriptions if each.side == side)])
        self._compare_scores(sheet, layers.get("score-text", []), text, "text")
        # A user's drawing is reflected for the back, so that it reads the right way.
        if side == "front" or not (design.outline.file or any(whimsy.file for whimsy in design.whimsies)):
            details = cut.engravings if details_side(design) == side else NO_CHAINS
            self._compare_scores(sheet, layers.get("score", []), details, "details")
        else:
            self._lift(sheet, _sample(layers.get("score", [])), "details")
        numbers = layers.get("score-numbers", [])
        owners = self._lift(sheet, np.array([line[0] for line in numbers], complex), "numbers")[0]
        wanted = sheet.pieces[~cut.is_frame[sheet.pieces]] if numbers_side(design) == side else []
        require(set(owners) == set(wanted), "the numbers are not one to a piece", f"{side} of {suffix}")

    def _compare_scores(self, sheet: Sheet, found: list[np.ndarray], wanted: Chains, what: str) -> None:
        """Each scored point, taken back with its piece, is on the design's lines; and each of those is scored."""
        lines = _list_lines(wanted)
        if not found and not lines:
            return
        lifted = self._lift(sheet, _sample(found, middles=True), what)[1]
        require(_are_near(lifted, lines, _TOLERANCE), f"engraved {what} are out of place")
        points = _sample(lines, middles=True)
        point, own = shapely.STRtree(self._polygons[sheet.pieces]).query(shapely.points(_as_pairs(points)), "within")
        is_inside = ~shapely.dwithin(
            shapely.boundary(self._polygons[sheet.pieces])[own], shapely.points(_as_pairs(points[point])), _TOLERANCE
        )
        moved = _move(sheet.transforms[own[is_inside]], points[point[is_inside]])
        require(_are_near(moved, found, _TOLERANCE), f"engraved {what} are missing")

    def _lift(self, sheet: Sheet, points: np.ndarray, what: str) -> tuple[np.ndarray, np.ndarray]:
        """The piece under each point of a sheet, and where the point is on the assembled puzzle."""
        if not len(points):
            return np.empty(0, int), points
        tree = shapely.STRtree(self._place_pieces(sheet))
        point, own = tree.query_nearest(shapely.points(_as_pairs(points)), _TOLERANCE, all_matches=False)
        require(len(point) == len(points), f"engraved {what} are on no piece")
        turns, shifts = sheet.transforms[own, :, :2], sheet.transforms[own, :, 2]
        return sheet.pieces[own], np.linalg.solve(turns, (_as_pairs(points) - shifts)[..., None])[..., 0] @ (1, 1j)

    # Pictures

    def _inspect_pdf(self, path: Path) -> None:
        with pypdfium2.PdfDocument(path) as document:
            require(len(document) > len(self.job.sheets), "the PDF lacks a page")
            for page, sheet in zip(document, self.job.sheets, strict=False):
                size = np.array(page.get_size()) * 25.4 / 72
                require(np.abs(size - (sheet.width, sheet.height)).max() < 0.01, "a page of the PDF has the wrong size")
                image = page.render(_PRINT_PIXELS / max(page.get_size())).to_pil().convert("RGB")
                self._inspect_page(sheet, np.asarray(image, int), image.width / sheet.width)

    def _inspect_page(self, sheet: Sheet, pixels: np.ndarray, scale: float) -> None:
        picture = self.puzzle.design.picture
        lines = (
            _list_lines(sheet.marks)
            if picture
            else [line for each in sheet.operations for line in _list_lines(each.paths)]
        )
        darkest = [_find_patch(pixels, point * scale, 2).min() for point in _sample(lines)[:50]]
        require(max(darkest, default=0) < 250, "a line is missing from the PDF")
        if not picture or picture.blend:
            return
        source = np.asarray(Image.open(io.BytesIO(picture.file.data)).convert("RGBA"), int)
        bounds = picture_bounds(self._cut)
        left, top, right, _ = picture_box(picture, bounds)
        resolution = source.shape[1] / (right - left)
        printed = np.flatnonzero(~self._cut.is_frame[sheet.pieces])[:_MOST_SAMPLES]
        discs = shapely.maximum_inscribed_circle(self._polygons[sheet.pieces[printed]], 1.0)
        for disc, transform in zip(discs, sheet.transforms[printed], strict=True):
            point, reach = complex(*disc.coords[0]), 2 / scale
            in_bounds = shapely.box(*bounds).contains(shapely.get_point(disc, 0).buffer(reach))
            patch = _find_patch(
                source, (point - complex(left, top)) * resolution, int(reach * resolution) + 2, whole=True
            )
            patch, is_opaque = patch[:, :3], len(patch) and patch[:, 3].min() == 255  # the bleed fills what is clear
            if in_bounds and disc.length > reach and is_opaque and np.ptp(patch, axis=0).max() < _EVEN_COLOUR:
                (colour,) = _find_patch(pixels, _move(transform[None], np.array([point]))[0] * scale, 0)
                require(np.abs(colour - patch.mean(axis=0)).max() < _SAME_COLOUR, "a piece has the wrong print", point)

    def _inspect_piece_images(self, folder: Path) -> None:
        pieces = json.loads((folder / "pieces.json").read_text())["pieces"]
        require(len(pieces) == len(self._cut.pieces), "a piece has no image")
        for piece in pieces:
            with Image.open(folder / piece["file"]) as image:
                require(image.size == (piece["width"], piece["height"]), "a piece's image has the wrong size")

    # Solids

    def _inspect_solids(self, paths: Sequence[Path]) -> None:
        """Each plate is watertight, and together they hold the pieces less their clearance and grooves."""
        design, volume = self.puzzle.design, 0.0
        for path in paths:
            corners = read_triangles(path)
            volume += np.linalg.det(corners).sum() / 6
            microns = np.rint(corners * 1000).astype(np.int64) @ (1 << 42, 1 << 21, 1)
            tails = np.unique(microns, return_inverse=True)[1].reshape(-1, 3)
            heads = np.roll(tails, 1, axis=1)
            is_closed = np.array_equal(np.sort(tails << 32 | heads, axis=None), np.sort(heads << 32 | tails, axis=None))
            require(is_closed, "a solid is not watertight")
        if not self._cut.is_frame[self._pieces].any():
            clearance = design.machine.clearance or max(design.material.kerf, 0.15)
            area = (self._cut.areas - clearance / 2 * self._cut.perimeters)[self._pieces].sum()
            share = volume / (area * design.material.thickness)
            require(0.85 < share < 1.01, "the solids have the wrong volume", f"{share:.3f} ×")


def _has_walls_that_meet(cut: studio.Cut) -> bool:
    return bool(np.bincount(cut.ends[~cut.seams.inner].ravel()).max() > 2)


def _count_faces(cut: studio.Cut) -> int:
    """Pieces and holes together."""
    lines = cut.chains.take(cut.seams_of(np.arange(len(cut.pieces)))).flatten(FLATNESS).linestrings()
    return len(shapely.polygonize(lines).geoms)


def _as_pairs(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points.real, points.imag])


def _move(transforms: np.ndarray, points: np.ndarray) -> np.ndarray:
    return (np.einsum("nij,nj->ni", transforms[:, :, :2], _as_pairs(points)) + transforms[:, :, 2]) @ (1, 1j)


def _list_lines(chains: Chains) -> list[np.ndarray]:
    return [line @ (1, 1j) for line in chains.flatten(FLATNESS)] if len(chains) else []


def _measure(lines: list[np.ndarray]) -> float:
    return sum(np.abs(np.diff(line)).sum() for line in lines)


def _sample(lines: list[np.ndarray], middles: bool = False) -> np.ndarray:
    """Some of the lines' points, or of the middles of their sides, from all along them."""
    points = np.concatenate(
        [np.empty(0, complex), *((line[1:] + line[:-1]) / 2 if middles else line for line in lines)]
    )
    return points[:: len(points) // _MOST_SAMPLES + 1]


def _are_near(points: np.ndarray, lines: list[np.ndarray], distance: float) -> bool:
    if not len(points) or not lines:
        return not len(points)
    indices = np.repeat(np.arange(len(lines)), list(map(len, lines)))
    whole = shapely.multilinestrings(shapely.linestrings(_as_pairs(np.concatenate(lines)), indices=indices))
    shapely.prepare(whole)
    return bool(shapely.dwithin(whole, shapely.points(_as_pairs(points)), distance).all())


def _lie_on(lines: list[np.ndarray], others: list[np.ndarray], distance: float) -> bool:
    return _are_near(_sample(lines), others, distance)


def _find_patch(pixels: np.ndarray, at: complex, reach: int, whole: bool = False) -> np.ndarray:
    """The colours within `reach` of a pixel. If they must be `whole`, there are none near the image's edge."""
    x, y = int(np.floor(at.real)), int(np.floor(at.imag))
    patch = pixels[max(y - reach, 0) : max(y + reach + 1, 0), max(x - reach, 0) : max(x + reach + 1, 0)]
    patch = patch.reshape(-1, pixels.shape[2])
    return patch[:0] if whole and len(patch) < (2 * reach + 1) ** 2 else patch
