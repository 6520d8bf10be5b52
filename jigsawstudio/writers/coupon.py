"""Writing the test coupon."""

from collections.abc import Iterable
from pathlib import Path

from jigsawstudio.cam.coupon import coupon_layout
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.material import Material
from jigsawstudio.storage.files import write_files
from jigsawstudio.writers.exporting import CUT_WRITERS, check_paths, cut_files


def coupon_files(material: Material, machine: Machine, paths: Iterable[Path | str]) -> tuple[Path, ...]:
    """Write the coupon as SVG or DXF."""
    targets, layout = check_paths(paths, CUT_WRITERS), coupon_layout(material, machine)
    contents = {name: data for path in targets for name, data in cut_files(layout, machine, path).items()}
    write_files(contents)
    return tuple(contents)
