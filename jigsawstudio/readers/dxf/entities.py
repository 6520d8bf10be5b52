"""The visible lines of a DXF file's model space, with its blocks put in place."""

import io
import logging
from itertools import pairwise
from typing import Any

import ezdxf
import numpy as np
from ezdxf import path as dxf_path
from ezdxf import recover, units
from ezdxf.document import Drawing
from ezdxf.lldxf.tagger import binary_tags_loader

from jigsawstudio.geometry.affine import transform_chains
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.units import INCH
from jigsawstudio.readers.dxf.runs import take_runs
from jigsawstudio.readers.figures import Budget, Figure, Sketch, from_complex, quadratic, straight

_LINES = ("LINE", "ARC", "CIRCLE", "ELLIPSE", "LWPOLYLINE", "POLYLINE")
_DRAWN = " ".join((*_LINES, "SPLINE", "INSERT", "POINT"))
_LINELESS = {"TEXT": "text", "MTEXT": "text", "IMAGE": "image", "HATCH": "hatch"}
_MM = {1: INCH, 2: 12 * INCH, 4: 1.0, 5: 10.0, 6: 1000.0, 9: INCH / 1000, 10: 36 * INCH, 13: 0.001, 14: 100.0}
_ENTITY_MARKS = (b"\nLINE", b"\nARC", b"\nCIRCLE", b"\nPOLYLINE", b"\nLWPOLYLINE", b"\nSPLINE", b"\nINSERT")
_Y_DOWN = np.diag([1.0, -1.0, 1.0])
# From a cubic's points at t = 0, 1/3, 2/3 and 1 to its control points.
_THROUGH = np.array([[6, 0, 0, 0], [-5, 18, -9, 2], [2, -9, 18, -5], [0, 0, 0, 6]]) / 6

# ezdxf remarks on each oddity of a file, which would bury our one line.
logging.getLogger("ezdxf").addHandler(logging.NullHandler())


def read_dxf(data: bytes, budget: Budget) -> Sketch:
    runs: list[Chains] = []
    try:
        if data.startswith(b"AutoCAD Binary DXF"):
            document = Drawing.load(binary_tags_loader(data))
        elif b"EOF" not in data[-256:]:
            raise InputError("it is cut short or is not DXF: save it again")
        else:
            budget.foresee(sum(data.count(mark) for mark in _ENTITY_MARKS))
            rest, runs = take_runs(data)
            budget.foresee(rest.count(b"\nVERTEX"))
            document = recover.read(io.BytesIO(rest))[0]
        reader = _Reader(document, runs, budget)
        figures = reader.figures(document.modelspace(), _Y_DOWN, "0", 0)
    except ezdxf.DXFError as error:
        raise InputError(f"it is damaged ({' '.join(str(error).split())[:80]}): save it again") from None
    # A hatch repeats the lines around it, so it is worth a word only where it is all there is.
    skipped = reader.skipped - {"hatch"} if figures else reader.skipped
    if not figures and any(layout.query(_DRAWN) for layout in document.layouts if layout.is_any_paperspace):
        skipped.add("paper")
    code = document.header.get("$INSUNITS", 0) if b"$INSUNITS" in data else 0
    reason = f"as the file states, in {units.unit_name(code).lower()}" if code in _MM else ""
    return Sketch(figures, _MM.get(code), reason, skipped=frozenset(skipped))


class _Reader:
    def __init__(self, document: Drawing, runs: list[Chains], budget: Budget) -> None:
        self.runs, self.budget = runs, budget
        hidden = (layer.dxf.name.lower() for layer in document.layers if layer.is_off() or layer.is_frozen())
        self.hidden = {"defpoints", *hidden}
        self.skipped: set[str] = set()
        self.drawn: dict[Any, Chains] = {}

    def figures(self, entities: Any, matrix: np.ndarray, block_layer: str, depth: int) -> list[Figure]:
        figures = []
        for entity in entities:
            self.budget.enter(depth)
            kind = entity.dxftype()
            is_run = kind == "POINT" and bool(self.runs)
            if not is_run and kind not in (*_LINES, *_LINELESS, "SPLINE", "INSERT"):
                continue
            layer = block_layer if entity.dxf.layer == "0" else entity.dxf.layer
            if layer.lower() in self.hidden or entity.dxf.invisible:
                continue
            if kind in _LINELESS:
                self.skipped.add(_LINELESS[kind])
            elif kind == "INSERT":
                self.budget.enter(depth, entity.mcount)
                for copy in entity.multi_insert() if entity.mcount > 1 else [entity]:
                    placed = np.array(list(copy.matrix44().rows())).T[np.ix_((0, 1, 3), (0, 1, 3))]
                    figures += self.figures(entity.block() or (), matrix @ placed, layer, depth + 1)
            else:
                if entity not in self.drawn:
                    self.drawn[entity] = self.runs[int(entity.dxf.location.x)] if is_run else _lines(entity)
                if len(chains := self.drawn[entity]):
                    self.budget.enter(depth, len(chains) - 1)
                    self.budget.draw(len(chains.curves))
                    figures.append(Figure(transform_chains(chains, matrix), (layer,)))
        return figures


def _lines(entity: Any) -> Chains:
    kind = entity.dxftype()
    if kind == "SPLINE":
        return _spline(entity.construction_tool())
    if kind == "POLYLINE" and not (entity.is_2d_polyline or entity.is_3d_polyline):
        return NO_CHAINS
    # A polyline's `segments` counts three for each cubic of a bulge.
    path = dxf_path.make_path(entity, segments=24 if "POLYLINE" in kind else 8)
    points: list[complex] = []
    starts, here = [0], complex(path.start.x, path.start.y)
    for command in path:
        end, *handles = (complex(point.x, point.y) for point in command)
        if command.type == dxf_path.Command.MOVE_TO:
            starts.append(len(points) // 4)
        elif handles:
            points += (here, *handles, end) if len(handles) == 2 else quadratic(here, handles[0], end)
        elif end != here:
            points += straight(here, end)
        here = end
    if points and abs(here - points[4 * starts[-1] % len(points)]) < 1e-12 * (1 + abs(here)):
        points[-1] = points[4 * starts[-1] % len(points)]
    return from_complex(points, [*starts, len(points) // 4])


def _spline(spline: Any) -> Chains:
    """Exact up to degree 3. A rational or higher spline takes 12 cubics for each span between knots."""
    knots = np.unique(spline.knots()[spline.degree : spline.count + 1])
    steps = 3 * (12 if spline.is_rational or spline.degree > 3 else 1)
    places = [place for span in pairwise(knots) for place in np.linspace(*span, steps, endpoint=False)]
    points = np.array([(point.x, point.y) for point in spline.points([*places, knots[-1]])])
    if not places:
        return NO_CHAINS
    through = points[np.arange(0, len(places), 3)[:, None] + np.arange(4)]
    curves = _THROUGH @ through
    curves[:, ::3] = through[:, ::3]
    return Chains.of([curves])
