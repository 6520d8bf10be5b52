"""How many pieces a design has room for."""

import math

from msgspec.structs import replace

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.puzzle import FaultsRemain
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.regions.whimsies.placement import TooManyWhimsies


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
    design, most = resolved.asked, count_most(resolved)
    if count_asked(resolved) <= most:
        return
    # Whimsies and the edge's waves grow with the pieces, and leave them less room.
    while most > 1:
        fewer = ResolvedDesign(design.but(pieces=most, grid=None, piece_size=None), resolved)
        try:
            if count_asked(fewer) <= count_most(fewer):
                break
            most = min(count_most(fewer), most - 1)
        except TooManyWhimsies as refusal:
            design = design.but(packing=replace(design.packing, count=refusal.most))
    fit = "piece fits" if most == 1 else "pieces fit"
    text = f"the pieces would be too small: at most {most:,} {design.style} {fit} this size in {design.material.title}"
    if design.packing != resolved.asked.packing:
        text += f", if the count of whimsies is also lowered to {design.packing.count}"
    raise TooManyPieces(text, most)
