"""Lowering a design's counts to what a new outline or style can hold, so that choosing one always shows it."""

from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.whimsy import unplace
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.styles.registry import find_style, settings_of, style_named

_PITCH_MARGIN = 1.05
"""Pieces this near to a style's least size are already too small for an outline with narrow parts."""
_OUTLINE_FILL, _STYLE_FILL = 0.8, 0.9
"""A lowered count is this share of the most that fit. A new outline gets more slack, as its shape is not tried yet."""


def fit_to_outline(design: Design, progress: Progress = silent) -> tuple[Design, list[str]]:
    """The design with no more pieces and whimsies than its outline holds, and a remark on each thing that gave way."""
    style = find_style(design.style)
    if style is None:
        return design, []
    remarks = []
    least_pitch = style.least_pitch(settings_of(design), design.material)
    resolved = ResolvedDesign(design)
    if resolved.pitch < _PITCH_MARGIN * least_pitch:
        most = resolved.border.region.area.area / least_pitch**2
        design = design.but(pieces=max(1, int(_OUTLINE_FILL * most)), grid=None, piece_size=None)
        remarks.append(f"The piece count is now {design.pieces}, to suit this outline at this size")
    wanted = unplace(design.whimsies)
    for count in range(len(wanted), 0, -1):
        progress("Placing whimsies", 1 - count / len(wanted))
        try:
            design = ResolvedDesign(design.but(whimsies=wanted[:count]), resolved).design
            break
        except InputError:
            design = design.but(whimsies=())
    if len(design.whimsies) < len(wanted):
        remarks.append(f"There is room for {len(design.whimsies)} of the {len(wanted)} whimsies")
    return design, remarks


def fit_to_style(design: Design, cut: Cut) -> Design:
    """The design with no more pieces than its style can make in the area that `cut` has outside its whimsies."""
    style = style_named(design.style)
    least_pitch = style.least_pitch(settings_of(design), design.material)
    most = int(cut.areas[cut.is_plain].sum() / least_pitch**2) + len(design.whimsies)
    asked = cut.piece_count if design.grid or design.piece_size else design.pieces
    if not 1 <= most < asked:
        return design
    return design.but(pieces=max(1, int(_STYLE_FILL * most)), grid=None, piece_size=None)
