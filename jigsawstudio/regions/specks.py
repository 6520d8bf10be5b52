"""Parts and holes of an outline that are too small to cut."""

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Geometries, Mask
from jigsawstudio.geometry.discs import holds_disc
from jigsawstudio.geometry.polygons import holes_of
from jigsawstudio.model.fault import Note

# These are in minimum necks.
_SLOT_SIDE = 2
"""A narrow hole with the area of a square of this side is a slot, and is meant."""
_CRACK = 1 / 25
"""A hole this thin on average is no slot, however long."""
_DUST_SIDE = 1 / 20
"""Rounding leaves scraps this small where shapes are united. Nobody drew them, and nobody need hear of them."""


def remove_specks(parts: Geometries, neck: float) -> tuple[Geometries, Geometries]:
    """The parts that can hold a disc of one neck, with their pinholes filled; and the parts and holes that went."""
    holes, owner = holes_of(parts)
    is_pinhole = _find_pinholes(holes, neck)
    parts = parts.copy()
    for part in np.unique(owner[is_pinhole]):
        kept_holes = shapely.get_exterior_ring(holes[(owner == part) & ~is_pinhole])
        parts[part] = shapely.Polygon(parts[part].exterior, kept_holes.tolist())
    is_solid = holds_disc(parts, neck)
    specks = np.concatenate([parts[~is_solid], holes[is_pinhole]])
    return parts[is_solid], specks[shapely.area(specks) > (_DUST_SIDE * neck) ** 2]


def _find_pinholes(holes: Geometries, neck: float) -> Mask:
    areas = shapely.area(holes)
    is_pinhole = areas < (_SLOT_SIDE * neck) ** 2
    is_pinhole[is_pinhole] = ~holds_disc(holes[is_pinhole], neck)
    mean_widths = 2 * areas / shapely.length(holes)
    return is_pinhole | (mean_widths < _CRACK * neck)


def note_specks(specks: Geometries, scale: float, neck: float, changed_size: bool) -> Note:
    """A note at the largest of the specks, which are to be made `scale` times as large."""
    what, verb, which = (
        ("A speck", "is", "it") if len(specks) == 1 else (f"{len(specks):,} specks", "are", "the largest")
    )
    text = f"{what} narrower than {neck:g} mm {verb} left out"
    if changed_size:
        text += ", and the size is that of what remains"
    x, y = shapely.get_coordinates(specks[shapely.area(specks).argmax()].point_on_surface())[0] * scale
    return Note(f"{text}; {which} was", x, y, "specks")
