"""How many pieces a design has room for."""

import math
from contextlib import suppress

from msgspec.structs import replace

from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.puzzle import FaultsRemain
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.regions.whimsies.placement import TooManyWhimsies

_LEAST_COVER_SHARE = 0.8
"""Of the cover that was asked for. A count that needs a lower one is refused."""


class TooManyPieces(FaultsRemain):
    """The pieces would be too small to be sound. `most` is a count that works, with any whimsy count that is named."""

    def __init__(self, message: str, most: int) -> None:
        super().__init__(message)
        self.most = most


def count_asked(resolved: ResolvedDesign) -> int:
    """The pieces that the job is for, whimsies included."""
    return resolved.job.count + resolved.whimsy_pieces


def count_most(resolved: ResolvedDesign) -> int:
    """How many pieces of this style the region has room for in this material, whimsies included."""
    least_pitch = resolved.style.least_pitch(resolved.job.settings, resolved.job.material)
    reserved_area, reserved_count = resolved.drawn_lines.reserved
    area = max(resolved.region.area.area - reserved_area, 0)
    return max(1, int(area / least_pitch**2 + 1e-6) + reserved_count) + resolved.whimsy_pieces


def _has_room(resolved: ResolvedDesign) -> bool:
    return count_asked(resolved) <= count_most(resolved)


def lower_cover(resolved: ResolvedDesign, pins: Chains = NO_CHAINS) -> ResolvedDesign:
    """The design, with a little less cover if the figures that it packs would leave too little room for its count."""
    design, packing = resolved.asked, resolved.asked.packing
    if not packing.cover or packing.count == 0 or _has_room(resolved):
        return resolved
    free_share = resolved.region.area.area / resolved.border.region.area.area
    crowding = resolved.job.count / (count_most(resolved) - resolved.whimsy_pieces)
    cover = math.floor(100 * (1 - crowding * free_share)) / 100
    if not _LEAST_COVER_SHARE * packing.cover <= cover < packing.cover:
        return resolved
    with suppress(InputError):
        lowered = ResolvedDesign(design.but(packing=replace(packing, cover=cover)), resolved, pins)
        if _has_room(lowered):
            return lowered
    return resolved


def _refuse_crowded_areas(resolved: ResolvedDesign) -> None:
    material = resolved.asked.material
    for area in resolved.drawn_lines.inlays:
        style, settings = resolved.find_area_style(area.id)
        if area.piece_size and area.piece_size < (least := style.least_pitch(settings, material)):
            raise InputError(
                f"the pieces of an area would be too small: {style.name} pieces need {math.ceil(least)} mm in "
                f"{material.title}, not {area.piece_size:g}",
                tuple(area.contour[0, 0].tolist()),
            )


def refuse_crowding(resolved: ResolvedDesign) -> None:
    """Raises `TooManyPieces` if more are asked for than there is room for."""
    _refuse_crowded_areas(resolved)
    if _has_room(resolved):
        return
    design, most = resolved.asked, count_most(resolved)
    # Whimsies and the edge's waves grow with the pieces, and leave them less room.
    while most > 1:
        fewer = ResolvedDesign(design.but(pieces=most, grid=None, piece_size=None), resolved)
        try:
            if _has_room(fewer):
                break
            most = min(count_most(fewer), most - 1)
        except TooManyWhimsies as refusal:
            design = design.but(packing=replace(design.packing, count=refusal.most))
    fit = "piece fits" if most == 1 else "pieces fit"
    text = f"the pieces would be too small: at most {most:,} {design.style} {fit} this size in {design.material.title}"
    if design.packing != resolved.asked.packing:
        text += f", if the count of whimsies is also lowered to {design.packing.count}"
    raise TooManyPieces(text, most)
