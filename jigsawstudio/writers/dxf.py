"""A Sheet as DXF: mm, y up, a layer and colour for each operation, and one polyline of straight sides for each path.

ezdxf writes the header and the tables. The polylines are formatted here and put in its empty ENTITIES section,
because ezdxf formats one coordinate at a time, which takes many times as long.
"""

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
_MILLIMETRES, _METRIC = 4, 1
_DECIMALS = 4


def dxf_bytes(sheet: Sheet, profile: Profile) -> bytes:
    """The same sheet always gives the same bytes."""
    import ezdxf

    # ezdxf has no other way to leave the time and fresh identifiers out of a file.
    before, ezdxf.options.write_fixed_meta_data_for_testing = ezdxf.options.write_fixed_meta_data_for_testing, True
    try:
        document = ezdxf.document.Drawing.new(profile.dxf.upper())
        _set_up_document(document, sheet, profile)
        batches = (batch for operation in sheet.operations for batch in operation.batches())
        entities = ["".join(_format_polylines(document, batch, sheet.height, profile)).encode() for batch in batches]
        document.write(stream := io.StringIO())
    finally:
        ezdxf.options.write_fixed_meta_data_for_testing = before
    head, section, tail = stream.getvalue().encode().partition(_ENTITIES)
    return b"".join([head, section, *entities, tail])


def _set_up_document(document: "Drawing", sheet: Sheet, profile: Profile) -> None:
    """Units, the page's extent, a view of the whole page, and the layers."""
    width, height = round(sheet.width, 4), round(sheet.height, 4)
    if profile.dxf == "r12":
        document.header["$HANDLING"] = 0  # R12 then needs no handles, and the entities are written without
    else:
        document.header["$INSUNITS"], document.header["$MEASUREMENT"] = _MILLIMETRES, _METRIC
    document.modelspace().reset_extents((0, 0, 0), (width, height, 0))
    document.modelspace().reset_limits((0, 0), (width, height))
    # Readers look in the header, which ezdxf leaves alone when an extent is at the origin.
    document.header["$EXTMIN"], document.header["$EXTMAX"] = (0, 0, 0), (width, height, 0)
    document.set_modelspace_vport(1.1 * max(width, height), (width / 2, height / 2))
    for operation in sheet.operations:
        document.layers.add(operation.role.value, color=profile.indices[pen_of(operation)])


def _format_polylines(document: "Drawing", operation: Operation, height: float, profile: Profile) -> Iterator[str]:
    """R12's POLYLINE with a VERTEX for each point, or R2000's LWPOLYLINE."""
    layer = f"  8\n{operation.role}\n"
    # The colour is repeated on each entity for the programs that ignore layers.
    colour = f" 62\n{profile.indices[pen_of(operation)]}\n"
    closed_flags = operation.paths.closed.astype(int).tolist()
    if profile.dxf == "r12":
        runs = _format_vertices(operation, height, profile, f"\n  0\nVERTEX\n{layer} 10\n")
        for (_, vertices), closed in zip(runs, closed_flags, strict=True):
            header = f"  0\nPOLYLINE\n{layer}{colour} 66\n1\n 10\n0\n 20\n0\n 30\n0\n 70\n{closed}"
            yield f"{header}{vertices}\n  0\nSEQEND\n{layer}"
        return
    if true_colour := profile.true_colours.get(pen_of(operation)):
        colour += f"420\n{int(true_colour.removeprefix('#'), 16)}\n"
    owner = document.modelspace().layout_key
    runs = _format_vertices(operation, height, profile, "\n 10\n")
    for (count, vertices), closed in zip(runs, closed_flags, strict=True):
        header = f"  0\nLWPOLYLINE\n  5\n{document.entitydb.next_handle()}\n330\n{owner}\n100\nAcDbEntity\n"
        yield f"{header}{layer}{colour}100\nAcDbPolyline\n 90\n{count}\n 70\n{closed}{vertices}\n"


def _format_vertices(operation: Operation, height: float, profile: Profile, before_x: str) -> list[tuple[int, str]]:
    """For each path, how many vertices it has, and their text."""
    lines = operation.paths.flatten(operation.flatness)
    drops_last = operation.paths.closed & (not profile.repeat_point)
    points = np.delete(lines.points, lines.starts[1:][drops_last] - 1, axis=0) * (1, -1) + (0, height)
    counts = np.diff(lines.starts) - drops_last

    prefixes = np.tile(np.array([before_x, "\n 20\n"], "S"), (len(points), 1))
    prefixes[np.cumsum(counts) - counts, 0] = b"|"  # to split the text at each path's first point
    runs = format_numbers(prefixes, points, _DECIMALS).decode().split("|")[1:]
    return [(count, before_x + run) for count, run in zip(counts.tolist(), runs, strict=True)]
