"""Regions and jobs for the tests of the tabbed styles and the fractal."""

import numpy as np
import shapely
from plain_regions import region_from

from jigsawstudio.analysis.faults import Rules, find_faults
from jigsawstudio.geometry import bezier
from jigsawstudio.model.material import Material
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.model.settings import change_settings
from jigsawstudio.styles.contract import Count, Job, LatticeFrame
from jigsawstudio.styles.registry import STYLES
from jigsawstudio.styles.tabs.settings import LatticeSettings, ShatterSettings

TABBED = [name for name, style in STYLES.items() if isinstance(style.defaults, LatticeSettings | ShatterSettings)]
PLYWOOD, ACRYLIC = Material(), Material(min_neck=3)


def rectangle(width=300, height=200):
    return region_from(shapely.box(0, 0, width, height))


def circle(radius=120):
    return Region(Seams.of([bezier.arc((radius, radius), radius, 0, 2 * np.pi)], kind=SeamKind.OUTLINE))


def islands():
    """A disc with a hole and a whimsy, and a separate triangle."""
    loops = [
        bezier.arc((120, 120), 120, 0, 2 * np.pi),
        bezier.arc((70, 100), 22, 0, -2 * np.pi),
        bezier.polyline([(140, 130), (150, 175), (165, 155), (190, 160), (175, 120), (140, 130)]),
        bezier.polyline([(260, 20), (400, 60), (270, 190), (260, 20)]),
    ]
    return Region(Seams.of(loops, kind=[SeamKind.OUTLINE, SeamKind.HOLE, SeamKind.WHIMSY, SeamKind.OUTLINE]))


def job_for(style="classic", region=None, count=60, seed=1, material=PLYWOOD, settings=None, amount=None, **others):
    region, amount = region or rectangle(), amount or Count(count)
    settings = change_settings(STYLES[style].defaults, settings or {})
    return Job(region, settings, amount, seed, material, frame_region(region, amount.count), **others)


def cut_of(style, job):
    cut = STYLES[style].fill(job)
    return STYLES[style].add_tabs(cut, np.flatnonzero(cut.seams.inner), job) if STYLES[style].add_tabs else cut


def filled(style="classic", *arguments, **options):
    return cut_of(style, job_for(style, *arguments, **options))


def faults_in(cut, material=PLYWOOD, locks=True):
    """A style leaves the rare piece that twists out, or has a weak arm, to repair."""
    return [str(fault) for fault in find_faults(cut, material, Rules(locks=locks).with_handling_noted())]


def tabbed(cut):
    return cut.seams.records["tab_shape"] != b""


def frame_region(region, count):
    return LatticeFrame(region.bounds, (region.area.area / count) ** 0.5, region)
