"""What a Design asks of a style and of the checks."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from jigsawstudio.analysis.rules import Margins, Rules
from jigsawstudio.geometry.cells import centres_of, rasterize
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.design import Design, check_count
from jigsawstudio.model.limits import LARGEST_FOREIGN_SLIVER
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import FaultsRemain
from jigsawstudio.pictures.size_map import size_field
from jigsawstudio.pipeline.zones import keep_out
from jigsawstudio.regions.building import build_region
from jigsawstudio.styles.contract import Count, Grid, Job, PieceSize, frame_region
from jigsawstudio.styles.registry import find_style, settings_of, style_named


def job_for(design: Design, progress: Progress = silent) -> Job:
    design.validate()
    style, settings = style_named(design.style), settings_of(design)
    region, _ = build_region(design)
    piece_size = None if design.grid else design.piece_size
    if piece_size:
        count = max(1, round(region.area.area / piece_size**2))
        check_count(count)
    else:
        count = max(1, (math.prod(design.grid) if design.grid else design.pieces) - region.whimsy_count)
    field = size_field(design.guides, design.picture, region.bounds) if style.varies_size else None
    return Job(
        region,
        settings,
        Grid(*design.grid, count) if design.grid else PieceSize(piece_size, count) if piece_size else Count(count),
        design.seed,
        design.material,
        frame_region(region, count),
        size_field=field,
        tab_shapes=tuple(design.tab_shapes),
        progress=progress,
    )


def most_pieces(design: Design, job: Job) -> int:
    """How many pieces of this style the region has room for in this material."""
    least = style_named(design.style).least_pitch(job.settings, job.material)
    return max(1, int(job.region.area.area / least**2 + 1e-6)) + job.region.whimsy_count


def refuse_crowding(design: Design, job: Job) -> None:
    most = most_pieces(design, job)
    if job.count + job.region.whimsy_count > most:
        # Whimsies grow with the pieces, and leave them less room.
        while design.whimsies and (fewer := _most_beside_whimsies(design, most)) < most:
            most = fewer
        fit = "piece fits" if most == 1 else "pieces fit"
        raise FaultsRemain(
            f"the pieces would be too small: at most {most:,} {design.style} {fit} this size in {job.material.title}"
        )


def _most_beside_whimsies(design: Design, pieces: int) -> int:
    design = design.but(pieces=pieces, grid=None, piece_size=None)
    return most_pieces(design, job_for(design))


def rules_for(design: Design) -> Rules:
    if find_style(design.style) is None:
        margins = Margins(pinches=True)
        return Rules(locks=design.locks, unique=design.locks, largest_sliver=LARGEST_FOREIGN_SLIVER, margins=margins)
    style = style_named(design.style)
    varied = style.varies_size and design.guides.size_map != "even"
    return Rules(
        locks=style.locks,
        unique=style.locks and style.is_unique(settings_of(design)),
        asked_area=_asked_area(job_for(design)) if varied else None,
        keep_out=keep_out(design),
    )


def add_margin(rules: Rules) -> Rules:
    """What repair aims for, so that no rounding in a file or a cutter's program tips a piece over the line."""
    return replace(rules, sliver_share=0.23, spare_grip=0.05, spare_neck=0.015, crumbs=True)


def _asked_area(job: Job) -> Callable[[np.ndarray], np.ndarray] | None:
    if (field := job.size_field) is None:
        return None
    grid = Raster.over(job.region.bounds, math.sqrt(job.region.area.area) / 40)
    scale = job.pitch**2 * np.mean(field(centres_of(grid)[rasterize(grid, job.region.area)]) ** -2.0)
    return lambda points: scale * field(points) ** 2
