"""The loops of a built-in shape, some letters or a file, at the size that the design asks for."""

from dataclasses import dataclass, field, replace

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, primitives
from jigsawstudio.geometry.affine import scale_chains
from jigsawstudio.geometry.arrays import Boxes
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.polygons import holes_of
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError, requiring_qt
from jigsawstudio.model.fault import Note
from jigsawstudio.model.outline import Outline
from jigsawstudio.readers.drawing import USUAL_SIDE, guess_unit
from jigsawstudio.readers.shapes import corner_and_size
from jigsawstudio.regions.shapes import STRETCHING, draw_shape
from jigsawstudio.regions.silhouette import load_silhouette
from jigsawstudio.regions.sizing import USUAL_SIZE, Sizing, check_size
from jigsawstudio.regions.specks import note_specks, remove_specks
from jigsawstudio.regions.tracing import CurvedArea

TEXT_SIDE = 480.0
"""Letters are mostly air, so they start out as long as the common beds allow."""
_NOTICEABLE = 0.01
"""A change of size in mm."""


@dataclass(frozen=True, eq=False)
class Contours:
    """Closed `loops` in mm, with the material on their left, that neither cross nor touch."""

    loops: Chains
    size_reason: str
    engravings: Chains = NO_CHAINS
    notes: tuple[Note, ...] = ()
    hole_boxes: Boxes = field(default_factory=lambda: np.empty((0, 4)))
    """The holes of the source in reading order, kept or not, so that a hole has one number at every size."""

    def number_holes(self) -> dict[int, int]:
        """The loop of each numbered hole: the one with the nearest box."""
        holes = np.flatnonzero(self.loops.swept_areas <= 0).tolist() if len(self.hole_boxes) else []
        return {int(np.abs(self.hole_boxes - bezier.bounds(self.loops[h])).sum(axis=1).argmin()): h for h in holes}


def draw_contours(outline: Outline, sizing: Sizing, min_neck: float) -> Contours:
    """Parts and holes narrower than `min_neck` are left out, with a note."""
    if outline.file:
        return _read_file(outline.file, sizing, min_neck)
    if outline.shape == "text":
        return _trace(_set_letters(outline), sizing, min_neck, TEXT_SIDE, "the usual size for text")
    if outline.shape in STRETCHING:
        size, reason = sizing.stretch()
        is_ellipse = outline.shape == "ellipse"
        loop = primitives.ellipse(*size) if is_ellipse else primitives.rectangle(*size, outline.corner_radius)
        return Contours(Chains.of([loop]), reason)
    loops = Chains.of([draw_shape(outline.shape)])
    own_size = corner_and_size(loops)[1]
    factor, reason = sizing.factor(own_size, USUAL_SIDE / own_size.max(), USUAL_SIZE)
    return Contours(scale_chains(loops, factor), reason)


def _set_letters(outline: Outline) -> CurvedArea:
    with requiring_qt("a text outline"):
        from jigsawstudio.regions.text import set_text
    return set_text(outline.text, outline.font, outline.weight, outline.spacing, outline.whole_parts)


def _read_file(file: Asset, sizing: Sizing, min_neck: float) -> Contours:
    silhouette = load_silhouette(file)
    if silhouette.gap:
        raise InputError(str(silhouette.gap), silhouette.gap.place)
    drawing, material = silhouette.drawing, silhouette.material
    usual_side, reason = None, drawing.size_reason
    if drawing.guessed:  # guess again from the material alone, without open lines and what is painted out
        side_in_units = float(material.size.max()) / drawing.unit
        unit, reason = guess_unit(side_in_units)
        if unit != 1:
            usual_side = USUAL_SIDE
        elif drawing.unit != 1:
            usual_side = side_in_units
    contours = _trace(material, sizing, min_neck, usual_side, reason, drawing.engravings)
    return replace(contours, notes=(*silhouette.notes, *contours.notes))


def _trace(
    material: CurvedArea,
    sizing: Sizing,
    min_neck: float,
    usual_side: float | None,
    usual_reason: str,
    engravings: Chains = NO_CHAINS,
) -> Contours:
    """With no `usual_side`, the material is already at its own size."""

    def scale_for(size: np.ndarray) -> tuple[float, str]:
        return sizing.factor(size, usual_side / size.max() if usual_side else 1.0, usual_reason)

    rough_scale, reason = scale_for(material.size)
    check_size(material.size * rough_scale, reason)
    parts, specks = remove_specks(material.parts, min_neck / rough_scale)
    if not len(parts):
        raise InputError(f"the outline is nowhere {min_neck:g} mm wide, the minimum neck: make it larger")
    kept = material.with_parts(parts)
    loops = kept.trace_loops(rough_scale)
    # Only now are the true curves known, and the specks gone, so only now can the size be met exactly.
    scale, reason = scale_for(corner_and_size(loops)[1] / rough_scale)

    changed_size = ((material.size - kept.size) * scale).max() > _NOTICEABLE
    notes = (note_specks(specks, scale, min_neck, changed_size),) if len(specks) else ()
    boxes = shapely.bounds(holes_of(material.parts)[0]).reshape(-1, 4)
    reading_order = np.lexsort(boxes[:, :2].round(6).T)
    loops, engravings = scale_chains(loops, scale / rough_scale), scale_chains(engravings, scale)
    return Contours(loops, reason, engravings, notes, boxes[reading_order] * scale)
