"""What follows from a Design before any seam is drawn: worked out once, when first needed, and passed on."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import msgspec
import numpy as np
import shapely

from jigsawstudio.analysis.rules import Margins, Rules, Severity
from jigsawstudio.geometry.arrays import Floats, Points
from jigsawstudio.geometry.cells import centres_of, grid_of, rasterize
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.design import Design, check_count
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.limits import LARGEST_FOREIGN_SLIVER
from jigsawstudio.model.packing import NO_PACKING
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.region import Region
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pictures.faces.areas import KeptAreas, find_kept_areas
from jigsawstudio.pictures.size_map import size_field
from jigsawstudio.pipeline.drawn_lines import DrawnLines, resolve_lines
from jigsawstudio.pipeline.photos import clear_faces
from jigsawstudio.pipeline.plan.whimsies import make_whimsy_inlays
from jigsawstudio.pipeline.plan.zones import Inlay
from jigsawstudio.regions.building import add_whimsies, find_outline, find_pitch, make_room
from jigsawstudio.regions.outline import Border, build_border
from jigsawstudio.regions.whimsies.dividing import count_pieces
from jigsawstudio.regions.whimsies.room import Room
from jigsawstudio.styles.contract import Count, Grid, Job, LatticeFrame, PieceSize, SizeField, Style
from jigsawstudio.styles.lattices.rows import fills_bounds
from jigsawstudio.styles.registry import find_style, settings_of, style_named

Result = TypeVar("Result")

_AVERAGING_CELLS = 4_000
_MOST_RESERVED = 0.98
"""Of the material. Where areas with their own piece size cover more, no other pieces can make up the count."""
_LEAST_CROWDING = 0.1
_EXACT_SLACK = 1.15
"""A style's least pitch is on the safe side, so for an exact count it is worth trying a few more pieces."""


class ResolvedDesign:
    """A design's outline, whimsies, picture edges, job and rules.

    The slow results are taken over from an `earlier` one wherever they were made from the same inputs, so a new seed
    or setting neither reads the outline nor segments the picture again. A whimsy with no place yet keeps off `pins`
    where it can. Reading a property raises `InputError` if the design does not allow it.

    It holds prepared shapely geometries, so it and those that reuse it must be used by one thread at a time.
    """

    def __init__(self, design: Design, earlier: object = None, pins: Chains = NO_CHAINS) -> None:
        self.asked, self._pins = design, pins
        self._results: dict[str, tuple[Any, Any]] = dict(earlier._results) if isinstance(earlier, type(self)) else {}

    @staticmethod
    def of(puzzle: Puzzle) -> "ResolvedDesign":
        """That of a puzzle's design, with all that the puzzle carries of it."""
        return ResolvedDesign(puzzle.design, puzzle.resolved)

    def reuse(self, name: str, compute: Callable[..., Result], *inputs: Any) -> Result:
        """`compute(*inputs)`, or the result that is known under this name if it was made from equal inputs."""
        if name not in self._results or self._results[name][0] != inputs:
            self._results[name] = inputs, compute(*inputs)
        return self._results[name][1]

    # The material

    @cached_property
    def border(self) -> Border:
        return self.reuse("border", build_border, *find_outline(self.asked), self.asked.material.min_neck)

    @cached_property
    def pitch(self) -> float:
        """The side of the average piece, were there no whimsies."""
        return find_pitch(self.asked, self.border)

    @cached_property
    def _kept_areas(self) -> KeptAreas:
        guides = self.asked.guides
        picture = self.asked.picture if guides.keep_faces else None
        return self.reuse("kept areas", find_kept_areas, guides, picture, self.border.region.bounds, self.pitch)

    @cached_property
    def obstacles(self) -> shapely.Geometry:
        """The areas that are kept whole."""
        area = self._kept_areas.obstacles
        shapely.prepare(area)
        return area

    @cached_property
    def drawn_lines(self) -> DrawnLines:
        inputs = tuple(self.asked.lines), self.border, self.pitch, self.asked.material
        return self.reuse(
            "lines", lambda lines, border, *rest: resolve_lines(lines, border.region.area, *rest), *inputs
        )

    @cached_property
    def room(self) -> Room:
        """Where whimsies may lie."""
        kept, undivided = self._kept_areas.free_of_whimsies, self.drawn_lines.undivided_area
        taken = kept if undivided.is_empty else kept.union(undivided)
        inputs = self.border, taken, self.pitch, self.asked.material.min_neck
        return self.reuse("room", make_room, *inputs)

    @cached_property
    def _with_whimsies(self) -> tuple[Region, tuple[Whimsy, ...]]:
        packing = self.asked.packing
        if not self.asked.whimsies and packing.count == 0:
            return self.border.region, ()
        wanted = clear_faces(self.asked, self.room)
        are_placed = packing.count == 0 and all(whimsy.centre for whimsy in wanted)
        choices = (0, NO_CHAINS, NO_PACKING) if are_placed else (self.asked.seed, self._kept_off, packing)
        return self.reuse("whimsies", add_whimsies, self.border, self.room, wanted, *choices)

    @property
    def _kept_off(self) -> Chains:
        """The lines that a whimsy with no place yet keeps off where it can."""
        if not len(self.drawn_lines.chains):
            return self._pins
        return self.reuse("kept off", lambda *both: Chains.concatenate(both), self._pins, self.drawn_lines.chains)

    @property
    def region(self) -> Region:
        """The material less its whimsies."""
        return self._with_whimsies[0]

    @cached_property
    def design(self) -> Design:
        """The design that was `asked` for, with the whimsies that its packing adds, and every centre and size."""
        if not self.asked.whimsies and self.asked.packing.count == 0:
            return self.asked
        packing = msgspec.structs.replace(self.asked.packing, count=0)
        return self.asked.but(whimsies=self._with_whimsies[1], packing=packing)

    @cached_property
    def inlays(self) -> tuple[Inlay, ...]:
        return self.reuse("inlays", make_whimsy_inlays, self._with_whimsies[1], self.pitch)

    @cached_property
    def whimsy_pieces(self) -> int:
        """How many of the puzzle's pieces are whimsies or parts of them."""
        own = sum(count_pieces(whimsy, self.pitch) for whimsy in self._with_whimsies[1])
        return own + self.border.region.whimsy_count

    @property
    def all_inlays(self) -> tuple[Inlay, ...]:
        """Those of the user's loops, and then those of the whimsies."""
        return *self.drawn_lines.inlays, *self.inlays

    # The pieces

    @property
    def has_style(self) -> bool:
        return find_style(self.asked.style) is not None

    @property
    def style(self) -> Style:
        return style_named(self.asked.style)

    def find_area_style(self, zone_id: int) -> tuple[Style, Any]:
        """The style of a zone, and its settings."""
        for inlay in self.drawn_lines.inlays:
            if inlay.id == zone_id and inlay.style:
                return inlay.style, inlay.settings
        return self.style, self.job.settings

    @property
    def is_exact(self) -> bool:
        """Whether the puzzle is to have the very count that is asked for. A piece size asks for none."""
        design = self.asked
        if design.outline.whole_parts:
            return False
        return (design.exact or self.style.exact_count) and bool(design.grid or not design.piece_size)

    @cached_property
    def size_field(self) -> SizeField | None:
        guides = self.asked.guides
        if not self.style.varies_size or guides.size_map == "even":
            return None
        return self.reuse("size field", size_field, guides, self.asked.picture, self.border.region.bounds)

    @cached_property
    def job(self) -> Job:
        """The job of filling the whole region, were there no fixed seams."""
        design, region = self.asked, self.region
        amount = self._find_amount()
        bare_area = self.border.region.area.area
        frame = LatticeFrame(region.bounds, math.sqrt(bare_area / (amount.count + len(self.design.whimsies))), region)
        job = Job(region, settings_of(design), amount, design.seed, design.material, frame, self.obstacles)
        job = replace(job, size_field=self.size_field, tab_shapes=tuple(design.tab_shapes), exact=self.is_exact)
        if self.obstacles.is_empty:
            return job
        # Where much is kept whole, the other pieces shrink to make up the count, but only as far as they stay sound.
        free_area = self._measure_free_area(region)
        least = self.style.least_pitch(job.settings, design.material)
        slack = _EXACT_SLACK if self.is_exact else 1.0
        most = int(slack * free_area / least**2) + shapely.get_num_geometries(self.obstacles)
        is_crowded_anyway = amount.count > region.area.area / least**2
        return job if amount.count <= most or is_crowded_anyway else replace(job, amount=replace(amount, count=most))

    def scale_amount(self, count: int) -> Count | Grid | PieceSize:
        """The design's own kind of amount, for a part of the region that holds `count` pieces."""
        return replace(self._find_amount(), count=count)

    def _find_amount(self) -> Count | Grid | PieceSize:
        design, region = self.asked, self.region
        if design.outline.whole_parts:
            return Count(max(1, len(region.area.geoms)))
        is_broken_up = design.lines or not self.obstacles.is_empty or any(each.meets_walls for each in design.whimsies)
        if design.grid and (not design.exact or (fills_bounds(region, region.bounds) and not is_broken_up)):
            return Grid(*design.grid, max(1, math.prod(design.grid) - self.whimsy_pieces))
        if design.grid:
            return Count(max(1, math.prod(design.grid) - self.whimsy_pieces))
        if design.piece_size:
            count = max(1, round(region.area.area / design.piece_size**2))
            check_count(count)
            return PieceSize(design.piece_size, count)
        return Count(max(1, design.pieces - self.whimsy_pieces))

    def piece_area(self, points: Points) -> Floats:
        """The area that a piece is meant to have at each of some points."""
        areas = np.full(len(points), self.pitch**2 / self._crowding)
        if self.size_field:
            areas *= self._usual_density * self.size_field(points) ** 2
        return self.drawn_lines.apply_piece_sizes(points, areas)

    def measure_count(self, part: Region) -> float:
        """How many pieces belong in a part of the region that has no piece size of its own."""
        return self.job.count * self._crowding * self._measure_share(part)

    @cached_property
    def _crowding(self) -> float:
        """How many times as dense the usual pieces are, to make up the count beside the user's holes and areas."""
        design, (area, count) = self.asked, self.drawn_lines.reserved
        whole_area = self.border.region.area.area
        if not area or design.grid or design.piece_size or area > _MOST_RESERVED * whole_area:
            return 1.0
        crowding = (1 - count / design.pieces) / (1 - area / whole_area)
        if crowding < _LEAST_CROWDING:
            raise InputError(
                f"your areas and loops take {count:,} pieces, which leaves too few of the {design.pieces:,} for the "
                "rest: ask for more pieces, or give the areas larger ones"
            )
        return crowding

    def _measure_free_area(self, part: Region) -> float:
        return part.area.area if self.obstacles.is_empty else part.derive(_measure_area_outside, self.obstacles)

    def _measure_share(self, part: Region) -> float:
        share = self._measure_free_area(part) / max(self._measure_free_area(self.region), 1e-9)
        return share if self.size_field is None else share * self._average_density(part) / self._usual_density

    @cached_property
    def _usual_density(self) -> float:
        return self._average_density(self.border.region)

    def _average_density(self, region: Region) -> float:
        assert self.size_field
        grid = grid_of(region.bounds, _AVERAGING_CELLS)
        inside = shapely.get_coordinates(region.area.point_on_surface())
        samples = np.concatenate([centres_of(grid)[rasterize(grid, region.area)], inside])
        return float(np.mean(self.size_field(samples) ** -2.0))

    @cached_property
    def rules(self) -> Rules:
        """What the checks ask. A design whose style is not at hand has rules too."""
        design = self.asked
        style = find_style(design.style)
        if style is None:
            return Rules(
                design.locks,
                turning=Severity.NOTE,
                strength=Severity.NOTE,
                unique=design.locks,
                largest_sliver=LARGEST_FOREIGN_SLIVER,
                margins=Margins(pinches=True),
            )
        return Rules(
            locks=style.locks and all(inlay.style.locks for inlay in self.drawn_lines.inlays if inlay.style),
            unique=style.locks and style.is_unique(settings_of(design)),
            asked_area=self.piece_area if self.size_field or design.lines else None,
            keep_out=None if self.obstacles.is_empty else self.obstacles,
            margins=Margins(pinches=True),
        )

    # The picture

    @property
    def follows_picture(self) -> bool:
        return self.asked.picture is not None and self.asked.guides.follow > 0 and not self.asked.outline.whole_parts

    @cached_property
    def colour_edges(self) -> Chains:
        """The lines along the picture's strong edges, over the bounds of the outline."""
        from jigsawstudio.pictures.segmentation.edges import find_colour_edges
        from jigsawstudio.pictures.segmentation.superpixels import segment_picture

        design, region = self.asked, self.border.region
        segments = self.reuse("segments", segment_picture, design.picture, region.bounds, design.material.min_neck)

        def find(*inputs: object) -> Chains:
            return find_colour_edges(segments, design.guides.follow, region.area, self.obstacles, self.piece_area)

        inputs = segments, self.border, design.guides, self.pitch, self.size_field, self.drawn_lines
        return self.reuse("colour edges", find, *inputs)


def _measure_area_outside(region: Region, obstacles: shapely.Geometry) -> float:
    return region.area.difference(obstacles).area
