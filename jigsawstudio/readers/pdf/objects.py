"""The walk over a PDF page's objects that finds the shapes it paints, with their forms, clips and layers."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import shapely
from pypdfium2 import raw

from jigsawstudio.geometry import primitives
from jigsawstudio.geometry.affine import transform_chains
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.units import INCH
from jigsawstudio.readers.budget import Budget
from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.pdf import calls
from jigsawstudio.readers.pdf.probing import Probe
from jigsawstudio.readers.shapes import BITMAP, BLEND, WHITE, Clip, Colour, DrawnShape, FileContents, format_colour

_POINTS_PER_INCH = 72
_UNIT_SQUARE = Chains.of([primitives.rectangle(1, 1)])
_PATTERN_GREY = "#bfbfbf"
"""What pdfium gives as the colour of a tiling pattern. That of a gradient is WHITE."""
_MOST_PROBES = 200
"""Each takes a pass over the whole page."""


@dataclass(frozen=True, eq=False)
class _Item:
    """An object that is no form. `matrix` leads from the coordinates of the form or page that holds it to ours."""

    handle: Any
    forms: tuple[Any, ...]
    matrix: np.ndarray
    layers: tuple[str, ...]
    clips: tuple[Clip, ...]
    opacity: float


def read_first_page(data: bytes, budget: Budget) -> FileContents:
    """The shapes of the first page as a viewer shows it: cropped, rotated, and without its hidden layers."""
    try:
        document = pdfium.PdfDocument(data)
        page = document[0]
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InputError("it is locked with a password: save it without one") from None
        raise InputError("it is cut short or damaged: save it again") from None
    # Without PDF compatibility, Illustrator saves a page that says so in the user's language.
    is_placeholder = b"AIPrivateData" in data and "PDF" in page.get_textpage().get_text_bounded()
    reader = _PageReader(page, budget)
    shapes = reader.read_shapes()
    if not shapes and is_placeholder:
        raise InputError("it was saved without PDF content: save it again with Create PDF Compatible File ticked")
    if len(document) > 1:
        reader.omissions.add(Omission.LATER_PAGES)
    unit = INCH / _POINTS_PER_INCH * _find_user_unit(data)
    width, height = page.get_size()
    return FileContents(shapes, unit, "as the file states", None, (0, 0, width, height), frozenset(reader.omissions))


def _find_user_unit(data: bytes) -> float:
    """The points in one unit of a very large page. pdfium ignores it, so it is sought in the plain text of the file."""
    found = re.search(rb"/UserUnit\s+(\d*\.?\d+)", data)
    return float(found[1]) if found else 1.0


def _view_matrix(page: pdfium.PdfPage) -> np.ndarray:
    """From the page's coordinates, with y up, to those of its rotated crop box, with y down."""
    left, bottom, right, top = page.get_bbox()
    rows = {
        0: [[1, 0, -left], [0, -1, top]],
        90: [[0, 1, -bottom], [1, 0, -left]],
        180: [[-1, 0, right], [0, 1, -bottom]],
        270: [[0, -1, top], [-1, 0, right]],
    }
    return np.array([*rows[page.get_rotation()], [0, 0, 1]], float)


class _PageReader:
    def __init__(self, page: pdfium.PdfPage, budget: Budget) -> None:
        self.page, self.budget = page, budget
        self.omissions: set[Omission] = set()
        self._clips: dict[bytes, Clip] = {}  # pdfium repeats a clip on every object under it
        self._probes_left = _MOST_PROBES

    def read_shapes(self) -> list[DrawnShape]:
        count = raw.FPDFPage_CountObjects(self.page)
        self.budget.foresee_elements(count)
        handles = (raw.FPDFPage_GetObject(self.page, index) for index in range(count))
        items = list(self._walk(handles, _Item(None, (), _view_matrix(self.page), (), (), 1.0)))
        probe = Probe(self.page, _handles_of(items))
        shapes = {item: shape for item in _drop_hidden_layers(items, probe) if (shape := self._read_item(item))}
        for colour in (WHITE, _PATTERN_GREY):
            suspects = [item for item, shape in shapes.items() if shape.fill == colour]
            for item in self._find_blends(suspects, shapes, probe):
                shapes[item] = replace(shapes[item], fill=BLEND)
                if colour == _PATTERN_GREY:
                    self.omissions.add(Omission.PATTERN)
        return list(shapes.values())

    def _walk(self, handles: Iterator[Any], outer: _Item) -> Iterator[_Item]:
        for handle in handles:
            self.budget.count_elements(depth=len(outer.forms))
            clips = (self._make_clip(path, outer.matrix) for path in calls.get_clip_paths(handle, self.budget))
            item = replace(
                outer, handle=handle, layers=(*outer.layers, *calls.get_layers(handle)), clips=(*clips, *outer.clips)
            )
            if raw.FPDFPageObj_GetType(handle) != raw.FPDF_PAGEOBJ_FORM:
                yield item
                continue
            _, opacity = _get_paint(raw.FPDFPageObj_GetFillColor, handle)
            matrix = outer.matrix @ calls.get_matrix(handle)
            inside = replace(item, forms=(*outer.forms, handle), matrix=matrix, opacity=outer.opacity * opacity)
            count = raw.FPDFFormObj_CountObjects(handle)
            yield from self._walk((raw.FPDFFormObj_GetObject(handle, index) for index in range(count)), inside)

    def _make_clip(self, path: Chains, matrix: np.ndarray) -> Clip:
        chains = transform_chains(path, matrix)
        key = chains.curves.tobytes()
        if key not in self._clips:
            # pdfium does not give a clip's fill rule. The two differ only where loops that turn the same way overlap.
            if len(chains) > 1 and _may_wind_twice(chains):
                self.omissions.add(Omission.CLIP_RULE)
            self._clips[key] = Clip((DrawnShape(chains, fill=WHITE, even_odd=True),) if len(chains) else ())
        return self._clips[key]

    def _read_item(self, item: _Item) -> DrawnShape | None:
        kind = raw.FPDFPageObj_GetType(item.handle)
        if not item.opacity or not all(clip.shapes for clip in item.clips):
            return None
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            self.omissions.add(Omission.TEXT)
            return None
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            frame = transform_chains(_UNIT_SQUARE, item.matrix @ calls.get_matrix(item.handle))
            return DrawnShape(frame, item.layers, BITMAP, clips=item.clips)
        if _has_unread_transparency(item):
            self.omissions.add(Omission.TRANSPARENCY)
        if kind == raw.FPDF_PAGEOBJ_SHADING:  # it fills all of its clip, or of the page
            page = DrawnShape(Chains.of([primitives.rectangle(*self.page.get_size())]))
            smallest = min((clip.shapes[0] for clip in item.clips), key=_box_area, default=page)
            return replace(smallest, layers=item.layers, fill=BLEND, clips=item.clips)
        return self._read_path(item)

    def _read_path(self, item: _Item) -> DrawnShape | None:
        path = item.handle
        fill_mode, is_stroked = calls.get_values(raw.FPDFPath_GetDrawMode, path, ctypes.c_int, 2)
        fill, fill_opacity = _get_paint(raw.FPDFPageObj_GetFillColor, path) if fill_mode else (None, 0.0)
        stroke, _ = _get_paint(raw.FPDFPageObj_GetStrokeColor, path) if is_stroked else (None, 0.0)
        chains = calls.get_path(path, self.budget)
        if not len(chains) or not (fill or stroke):
            return None
        if stroke and raw.FPDFPageObj_GetDashCount(path) > 0:
            self.omissions.add(Omission.DASHES)
        matrix = item.matrix @ calls.get_matrix(path)
        (width,) = calls.get_values(raw.FPDFPageObj_GetStrokeWidth, path, ctypes.c_float, 1)
        return DrawnShape(
            transform_chains(chains, matrix),
            item.layers,
            fill,
            stroke,
            even_odd=fill_mode == raw.FPDF_FILLMODE_ALTERNATE,
            clips=item.clips,
            fill_opacity=fill_opacity * item.opacity,
            stroke_width=width * math.sqrt(abs(np.linalg.det(matrix))) if stroke else 0.0,
        )

    def _find_blends(self, suspects: list[_Item], shapes: dict[_Item, DrawnShape], probe: Probe) -> list[_Item]:
        """Those that do not paint the plain fill that pdfium gives for them, found by halves (group testing)."""
        if not suspects:
            return []
        if not self._probes_left:
            self.omissions.add(Omission.MANY_GRADIENTS)
            return []
        self._probes_left -= 1
        # Only the fills are in question, so the strokes are switched off. They have been read already.
        for item in suspects:
            fill_mode = raw.FPDF_FILLMODE_ALTERNATE if shapes[item].even_odd else raw.FPDF_FILLMODE_WINDING
            raw.FPDFPath_SetDrawMode(item.handle, fill_mode, False)
        colour = shapes[suspects[0]].fill or WHITE
        if probe.paints_only(_handles_of(suspects), colour):
            return []
        if len(suspects) == 1:
            return suspects
        half = len(suspects) // 2
        return self._find_blends(suspects[:half], shapes, probe) + self._find_blends(suspects[half:], shapes, probe)


def _handles_of(items: list[_Item]) -> list[Any]:
    return [handle for item in items for handle in (*item.forms, item.handle)]


def _drop_hidden_layers(items: list[_Item], probe: Probe) -> list[_Item]:
    by_layers = defaultdict(list)
    for item in items:
        by_layers[item.layers].append(item)
    hidden = {layers for layers, members in by_layers.items() if layers and not probe.shows(_handles_of(members))}
    return [item for item in items if item.layers not in hidden]


def _get_paint(function: Any, handle: Any) -> tuple[Colour | None, float]:
    """A fill's or a stroke's colour, or None if it does not show, and its opacity."""
    *channels, alpha = calls.get_values(function, handle, ctypes.c_uint, 4)
    return format_colour(*channels) if alpha else None, alpha / 255


def _has_unread_transparency(item: _Item) -> bool:
    """pdfium tells only that there is some. If plain opacity does not explain it, it may be a mask or a blend mode."""
    return any(raw.FPDFPageObj_HasTransparency(handle) and _is_opaque(handle) for handle in (*item.forms, item.handle))


def _is_opaque(handle: Any) -> bool:
    return all(
        _get_paint(get, handle)[1] == 1 for get in (raw.FPDFPageObj_GetFillColor, raw.FPDFPageObj_GetStrokeColor)
    )


def _box_area(shape: DrawnShape) -> float:
    return float(np.ptp(shape.chains.curves, axis=(0, 1)).prod())


def _may_wind_twice(chains: Chains) -> bool:
    boxes, turns = shapely.box(*chains.boxes.T), np.sign(chains.swept_areas)
    first, second = shapely.STRtree(boxes).query(boxes, "intersects")
    return bool(((first != second) & (turns[first] == turns[second])).any())
