"""Writing the test coupon."""

from collections.abc import Iterable
from pathlib import Path

from jigsawstudio.cam.coupon import coupon_layout
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.material import Material
from jigsawstudio.writers.exporting import export_job


def coupon_files(material: Material, machine: Machine, paths: Iterable[Path | str]) -> tuple[Path, ...]:
    """Write the coupon in any format for cutting."""
    return export_job(coupon_layout(material, machine), machine, paths).paths
