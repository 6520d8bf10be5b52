"""A plate as a binary STL, in millimetres. The format has no objects, so a slicer must split it into its solids."""

import struct

import numpy as np

from jigsawstudio.cam.job import MachineJob, Sheet
from jigsawstudio.cam.solids import Solid
from jigsawstudio.writers.solids.mesh import build_mesh

_HEADER = b"Jigsaw Studio, in millimetres".ljust(80)
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def stl_bytes(sheet: Sheet, job: MachineJob) -> bytes:
    """The solids lie where they are to be printed, with the bed's front left corner at the origin."""
    facets = [_list_facets(solid) for solid in sheet.solids]
    return b"".join([_HEADER, struct.pack("<I", sum(map(len, facets))), *(some.tobytes() for some in facets)])


def _list_facets(solid: Solid) -> np.ndarray:
    mesh = build_mesh(solid)
    corners = mesh.vertices[mesh.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets = np.zeros(len(corners), _FACET)
    facets["corners"] = corners
    facets["normal"] = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    return facets
