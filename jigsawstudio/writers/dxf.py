"""A Sheet as DXF: mm, y up, a layer and colour per operation, and one polyline of straight sides per stroke."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from jigsawstudio.cam.job import Sheet
from jigsawstudio.cam.operations import Operation
from jigsawstudio.cam.profiles import pen_of
from jigsawstudio.model.profiles import Profile
from jigsawstudio.writers.numerals import format_numbers

if TYPE_CHECKING:
    from ezdxf.document import Drawing

_ENTITIES = b"  2\nENTITIES\n"
_MILLIMETRES = 4


def dxf_bytes(sheet: Sheet, profile: Profile) -> bytes:
    """ezdxf writes the document around the polylines, which it would take ten times as long to spell."""
    import ezdxf

    # Otherwise every file carries the time and fresh identifiers.
    before, ezdxf.options.write_fixed_meta_data_for_testing = ezdxf.options.write_fixed_meta_data_for_testing, True
    try:
        document = ezdxf.document.Drawing.new(profile.dxf.upper())
        _describe(document, sheet, profile)
        batches = (batch for operation in sheet.operations for batch in operation.batches())
        entities = ["".join(_polylines(document, batch, sheet, profile)).encode() for batch in batches]
        document.write(stream := io.StringIO())
    finally:
        ezdxf.options.write_fixed_meta_data_for_testing = before
    head, mark, tail = stream.getvalue().encode().partition(_ENTITIES)
    return b"".join([head, mark, *entities, tail])


def _describe(document: "Drawing", sheet: Sheet, profile: Profile) -> None:
    width, height = round(sheet.width, 4), round(sheet.height, 4)
    if profile.dxf == "r12":
        document.header["$HANDLING"] = 0
    else:
        document.header["$INSUNITS"], document.header["$MEASUREMENT"] = _MILLIMETRES, 1
    document.modelspace().reset_extents((0, 0, 0), (width, height, 0))
    document.modelspace().reset_limits((0, 0), (width, height))
    document.header["$EXTMIN"], document.header["$EXTMAX"] = (0, 0, 0), (width, height, 0)
    document.set_modelspace_vport(1.1 * max(width, height), (width / 2, height / 2))
    for operation in sheet.operations:
        document.layers.add(operation.role.value, color=profile.indices[pen_of(operation)])


def _polylines(document: "Drawing", operation: Operation, sheet: Sheet, profile: Profile) -> Iterator[str]:
    old = profile.dxf == "r12"
    flat = operation.paths.flatten(operation.flatness)
    closed = operation.paths.closed
    repeats = closed & (not profile.repeat_point)
    points = np.delete(flat.points, flat.starts[1:][repeats] - 1, axis=0) * (1, -1) + (0, sheet.height)
    counts = np.diff(flat.starts) - repeats

    vertex = f"\n  0\nVERTEX\n  8\n{operation.role}\n 10\n" if old else "\n 10\n"
    leads = np.tile(np.array([vertex, "\n 20\n"], "S"), (len(points), 1))
    leads[np.cumsum(counts) - counts, 0] = b"|"
    runs = format_numbers(leads, points, 4).decode().split("|")[1:]

    # The colour is repeated on each entity for the programs that ignore layers.
    common = f"  8\n{operation.role}\n 62\n{profile.indices[pen_of(operation)]}\n"
    owner = document.modelspace().layout_key
    for run, count, flag in zip(runs, counts.tolist(), closed.astype(int).tolist(), strict=True):
        if old:
            head = f"  0\nPOLYLINE\n{common} 66\n1\n 10\n0\n 20\n0\n 30\n0\n 70\n{flag}"
            yield f"{head}{vertex}{run}\n  0\nSEQEND\n  8\n{operation.role}\n"
        else:
            head = f"  0\nLWPOLYLINE\n  5\n{document.entitydb.next_handle()}\n330\n{owner}\n100\nAcDbEntity\n{common}"
            yield f"{head}100\nAcDbPolyline\n 90\n{count}\n 70\n{flag}{vertex}{run}\n"
