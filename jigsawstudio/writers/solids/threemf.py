"""A plate as a 3MF: a zip file that holds one named object for each solid, in millimetres."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from xml.sax.saxutils import quoteattr

import numpy as np

from jigsawstudio.cam.job import MachineJob, Sheet
from jigsawstudio.cam.solids import Solid
from jigsawstudio.writers.numerals import format_numbers
from jigsawstudio.writers.solids.mesh import DECIMALS, build_mesh

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_MODEL_PATH = "3D/3dmodel.model"
_CONTENT_TYPES = (
    '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>'
    "</Types>"
)
_RELATIONSHIPS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    f'<Relationship Target="/{_MODEL_PATH}" Id="model"'
    ' Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>'
    "</Relationships>"
)
_MODEL_START = (
    '<model unit="millimeter" xml:lang="en-US" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">'
    '<metadata name="Application">Jigsaw Studio</metadata><resources>\n'
)
_COMPRESSION = 1
"""The quickest level. The usual one takes three times as long, to save a fifth."""


def threemf_bytes(sheet: Sheet, job: MachineJob) -> bytes:
    """The solids lie where they are to be printed, with the bed's front left corner at the origin."""
    buffer = io.BytesIO()
    # A member that is opened by name has a fixed date, so the same plate gives the same bytes.
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=_COMPRESSION) as archive:
        for name, markup in (("[Content_Types].xml", _CONTENT_TYPES), ("_rels/.rels", _RELATIONSHIPS)):
            with archive.open(name, "w") as member:
                member.write((_DECLARATION + markup).encode())
        with archive.open(_MODEL_PATH, "w") as model:
            model.write((_DECLARATION + _MODEL_START).encode())
            with ThreadPoolExecutor(1) as worker:  # it makes the next objects while this thread compresses
                for text in worker.map(_format_object, count(1), sheet.solids):
                    model.write(text)
            items = "".join(f'<item objectid="{number + 1}"/>' for number in range(len(sheet.solids)))
            model.write(f"</resources><build>{items}</build></model>\n".encode())
    return buffer.getvalue()


def _format_object(number: int, solid: Solid) -> bytes:
    mesh = build_mesh(solid)
    parts = (
        f'<object id="{number}" type="model" name={quoteattr(solid.name)}><mesh><vertices>'.encode(),
        _format_elements("vertex", ("x", "y", "z"), mesh.vertices, DECIMALS),
        b"</vertices><triangles>",
        _format_elements("triangle", ("v1", "v2", "v3"), mesh.triangles, 0),
        b"</triangles></mesh></object>\n",
    )
    return b"".join(parts)


def _format_elements(tag: str, attributes: tuple[str, str, str], rows: np.ndarray, decimals: int) -> bytes:
    """An empty element for each row. The text before a row's first number also closes the element before it."""
    end = '"/>'
    first, *others = attributes
    prefixes = np.array([f'{end}<{tag} {first}="', *(f'" {name}="' for name in others)], "S")
    return format_numbers(prefixes, rows, decimals)[len(end) :] + end.encode()
