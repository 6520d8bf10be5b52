"""Small SVG and DXF files, and the regions that they make."""

import io

import ezdxf
import numpy as np
import shapely

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.pipeline.resolving import ResolvedDesign

PAGE = 'width="200mm" height="200mm" viewBox="0 0 200 200"'
LINE = 'fill="none" stroke="red"'


def svg(body, page=PAGE, before=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return Asset("art.svg", f"{before}<svg {spaces} {page}>{body}</svg>".encode())


def dxf(draw, units=4, binary=False):
    """`draw(model_space)` adds the entities."""
    document = ezdxf.new(units=units)
    draw(document.modelspace())
    stream = io.BytesIO() if binary else io.StringIO()
    document.write(stream, "bin" if binary else "asc")
    return Asset("art.dxf", stream.getvalue() if binary else stream.getvalue().encode())


def region_of(asset, size=None, **outline):
    region = build_region(Design(size=size, outline=Outline(file=asset, **outline)))[0]
    assert_sound(region)
    return region


def assert_sound(region):
    """Walls are exactly closed, neither cross nor touch, and have the material on their left."""
    chains = region.walls.chains
    for chain in chains:
        assert (chain[:, 3] == np.roll(chain[:, 0], -1, axis=0)).all()
    assert shapely.multilinestrings(chains.flatten(0.01).linestrings()).is_simple
    assert region.area.is_valid
    assert abs(chains.swept_areas.sum() - region.area.area) < 0.01 * chains.lengths.sum()


def size_of(region):
    left, top, right, bottom = region.bounds
    return right - left, bottom - top


def area_of(region):
    return region.walls.chains.swept_areas.sum()


def counts_of(region):
    """Parts and holes."""
    kinds = region.walls.records["kind"].tolist()
    return kinds.count(SeamKind.OUTLINE), kinds.count(SeamKind.HOLE)


def notes_of(region):
    return " | ".join(map(str, region.notes))


def build_region(design):
    """The region, and the design with its whimsies placed."""
    resolved = ResolvedDesign(design)
    return resolved.region, resolved.design
