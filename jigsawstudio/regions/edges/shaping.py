"""Giving an outline the edge that its design asks for, at the size that it asks for."""

import math
from dataclasses import replace

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Floats, Mask
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.design import Design
from jigsawstudio.model.fault import Note
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.region import FLATNESS
from jigsawstudio.readers.shapes import corner_and_size
from jigsawstudio.regions.contours import Contours
from jigsawstudio.regions.edges.profiles import PROFILES
from jigsawstudio.regions.edges.waves import carve_loops, choose_wavelength
from jigsawstudio.regions.shapes import STRETCHING
from jigsawstudio.regions.sizing import Sizing


def add_piece_scale(sizing: Sizing, design: Design) -> Sizing:
    """The sizing with the scale of the pieces, but only if the edge goes by it, so that no other is built again."""
    if design.outline.edge not in PROFILES:
        return sizing
    if design.piece_size and not design.grid:
        return replace(sizing, pitch=design.piece_size)
    return replace(sizing, count=design.stated_count)


def shape_edge(contours: Contours, outline: Outline, sizing: Sizing, min_neck: float) -> tuple[Chains, Contours]:
    """The loops with the outline's edge, in the same order, and the plain contours that they lie in.

    Rounding a point shortens the outline, so both are enlarged until the loops have the size that the contours had.
    """
    loops = contours.loops
    if outline.edge == "wrap":
        reason = f"{contours.size_reason}; it repeats at that size, and the pieces along its sides reach past it"
        return loops, replace(contours, size_reason=reason)
    if outline.edge not in PROFILES:
        return loops, contours
    profile, area = PROFILES[outline.edge], float(loops.swept_areas.sum())
    wavelength = choose_wavelength(profile, area, sizing.pitch or math.sqrt(area / sizing.count), min_neck)
    whimsies = [loop for number, loop in contours.number_holes().items() if number in outline.whimsy_holes]
    carved = carve_loops(loops, _find_loops_within(loops, whimsies), profile, wavelength, min_neck)
    if carved is loops:
        note = Note(f"The outline is too small or too fine for a {outline.edge} edge, and stays plain", code="edge")
        return loops, replace(contours, notes=(*contours.notes, note))

    scales = corner_and_size(loops)[1] / corner_and_size(carved)[1]
    if outline.file or outline.shape not in STRETCHING:
        scales[:] = sizing.factor(corner_and_size(carved)[1], 1, "")[0] if sizing.size else scales.min()
    return _stretch(carved, scales), replace(
        contours,
        loops=_stretch(loops, scales),
        engravings=_stretch(contours.engravings, scales),
        hole_boxes=contours.hole_boxes * np.tile(scales, 2),
    )


def _find_loops_within(loops: Chains, outer: list[int]) -> Mask:
    """Which loops are among the `outer` ones, or inside one."""
    insides = shapely.polygons(loops.flatten(FLATNESS).rings())
    return shapely.covers(insides[outer][:, None], insides).any(axis=0)


def _stretch(chains: Chains, scales: Floats) -> Chains:
    return Chains(chains.curves * scales, chains.starts)
