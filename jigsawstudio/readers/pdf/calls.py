"""pdfium's C interface for page objects, in this package's terms."""

import ctypes
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from pypdfium2 import raw

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.readers.budget import Budget
from jigsawstudio.readers.pen import Pen

_NAME_BYTES = 512


def get_values(function: Callable[..., Any], subject: Any, kind: Any, count: int) -> list[Any]:
    """What a function writes to its `count` output arguments of one C type."""
    outputs = [kind() for _ in range(count)]
    function(subject, *outputs)
    return [output.value for output in outputs]


def get_matrix(page_object: Any) -> np.ndarray:
    """From the object's own coordinates to those of the page or form that holds it."""
    m = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(page_object, m)
    return np.array([[m.a, m.c, m.e], [m.b, m.d, m.f], [0, 0, 1]], float)


def get_layers(page_object: Any) -> tuple[str, ...]:
    """The names of the optional content groups that the object is marked with."""
    marks = (raw.FPDFPageObj_GetMark(page_object, index) for index in range(raw.FPDFPageObj_CountMarks(page_object)))
    return tuple(
        _get_text(raw.FPDFPageObjMark_GetParamStringValue, mark, b"Name")
        for mark in marks
        if _get_text(raw.FPDFPageObjMark_GetName, mark) == "OC"
    )


def _get_text(function: Callable[..., Any], *arguments: Any) -> str:
    buffer = (ctypes.c_ushort * (_NAME_BYTES // 2))()
    function(*arguments, buffer, _NAME_BYTES, ctypes.c_ulong())
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def get_path(path: Any, budget: Budget) -> Chains:
    """The lines of a path object, in its own coordinates."""
    indices = range(raw.FPDFPath_CountSegments(path))
    return _convert_segments((raw.FPDFPath_GetPathSegment(path, index) for index in indices), len(indices), budget)


def get_clip_paths(page_object: Any, budget: Budget) -> list[Chains]:
    """Each path that clips the object, in the coordinates of the page or form that holds it."""
    clip = raw.FPDFPageObj_GetClipPath(page_object)
    paths = []
    for path in range(raw.FPDFClipPath_CountPaths(clip) if clip else 0):
        indices = range(raw.FPDFClipPath_CountPathSegments(clip, path))
        segments = (raw.FPDFClipPath_GetPathSegment(clip, path, index) for index in indices)
        paths.append(_convert_segments(segments, len(indices), budget))
    return paths


def _convert_segments(segments: Iterable[Any], count: int, budget: Budget) -> Chains:
    budget.count_curves(count // 3)  # a cubic takes three segments
    pen, cubic = Pen(), []
    x, y = ctypes.c_float(), ctypes.c_float()
    for segment in segments:
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        point, kind = complex(x.value, y.value), raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO:
            pen.move_to(point)
        elif kind == raw.FPDF_SEGMENT_LINETO:
            pen.line_to(point)
        else:
            cubic.append(point)
            if len(cubic) == 3:
                pen.cubic_to(*cubic)
                cubic.clear()
        if raw.FPDFPathSegment_GetClose(segment):
            pen.close()
    budget.count_curves(max(pen.curve_count - count // 3, 0))
    return pen.chains()
