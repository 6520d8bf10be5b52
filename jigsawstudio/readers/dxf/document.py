"""The visible shapes of a DXF file's model space, with its blocks put in place."""

import io
import logging
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import ezdxf
import numpy as np
from ezdxf import colors, const, recover, units
from ezdxf.document import Drawing as Document
from ezdxf.lldxf.tagger import binary_tags_loader

from jigsawstudio.geometry.affine import transform_chains
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.units import INCH
from jigsawstudio.readers.budget import Budget
from jigsawstudio.readers.dxf.curves import FILLED_KINDS, LINE_KINDS, read_chains
from jigsawstudio.readers.dxf.runs import take_runs
from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.shapes import BLACK, Colour, DrawnShape, FileContents, format_colour

_OMITTED_KINDS = {
    **dict.fromkeys(("TEXT", "MTEXT"), Omission.TEXT),
    **dict.fromkeys(("IMAGE", "PDFUNDERLAY"), Omission.IMAGE),
    **dict.fromkeys(("REGION", "3DSOLID", "BODY", "MESH", "3DFACE"), Omission.SOLID_MODEL),
}
_SHAPE_KINDS = (*LINE_KINDS, *FILLED_KINDS)
_MM_BY_INSUNITS = {1: INCH, 2: 12 * INCH, 4: 1, 5: 10, 6: 1000, 9: INCH / 1000, 10: 36 * INCH, 13: 0.001, 14: 100}
_SIDES_MEANT_AS_INCHES = (150.0, 1500.0)
"""In mm. Many programs write `$MEASUREMENT 0` whatever their unit, so it counts only if it gives a puzzle's size."""
_ENTITY_MARKS = (b"\nLINE", b"\nARC", b"\nCIRCLE", b"\nPOLYLINE", b"\nLWPOLYLINE", b"\nSPLINE", b"\nINSERT")
_Y_DOWN = np.diag([1.0, -1.0, 1.0])
_FOREGROUND = 7
"""The colour index that is black on paper and white on a dark screen."""

# ezdxf remarks on each oddity of a file, which would bury our one line.
logging.getLogger("ezdxf").addHandler(logging.NullHandler())


def read_contents(data: bytes, budget: Budget) -> FileContents:
    """The shapes of a text or binary DXF. Lines have a stroke colour; hatches and solids have a fill colour."""
    try:
        document, runs = _load(data, budget)
        reader = _EntityReader(document, runs, budget)
        shapes = reader.read_entities(document.modelspace(), _Placement(_Y_DOWN))
    except ezdxf.DXFError as error:
        raise InputError(f"it is damaged ({' '.join(str(error).split())[:80]}): save it again") from None
    if not shapes and _has_paper_space_shapes(document):
        reader.omissions.add(Omission.PAPER_SPACE)
    unit, reason, likely_sides = _find_unit(document, data)
    return FileContents(shapes, unit, reason, likely_sides, omissions=frozenset(reader.omissions), painted=False)


def _load(data: bytes, budget: Budget) -> tuple[Document, list[Chains]]:
    if data.startswith(b"AutoCAD Binary DXF"):
        return Document.load(binary_tags_loader(data)), []
    if b"EOF" not in data[-256:]:
        raise InputError("it is cut short or is not DXF: save it again")
    budget.foresee_elements(sum(data.count(mark) for mark in _ENTITY_MARKS))
    rest, runs = take_runs(data)
    budget.foresee_elements(rest.count(b"\nVERTEX"))
    return recover.read(io.BytesIO(rest))[0], runs


def _has_paper_space_shapes(document: Document) -> bool:
    kinds = " ".join((*_SHAPE_KINDS, "INSERT", "POINT"))
    return any(layout.query(kinds) for layout in document.layouts if layout.is_any_paperspace)


def _find_unit(document: Document, data: bytes) -> tuple[float | None, str, tuple[float, float] | None]:
    """The mm in one unit, the reason, and the sizes for which it holds if it is only likely."""

    def stated(variable: str) -> Any:  # ezdxf fills in a header that the file lacks
        return document.header.get(variable) if variable.encode() in data else None

    code = stated("$INSUNITS")
    if code in _MM_BY_INSUNITS:
        return _MM_BY_INSUNITS[code], f"as the file states, in {units.unit_name(code).lower()}", None
    if stated("$MEASUREMENT") == 0:
        return INCH, "in inches, since the file states imperial measurement", _SIDES_MEANT_AS_INCHES
    # R12 has no variable for the unit. Our own writer is known by its header, whose extents are the sheet's limits.
    far_corner, limits = stated("$EXTMAX"), stated("$LIMMAX")
    is_sheet = stated("$EXTMIN") == (0, 0, 0) and far_corner and limits and far_corner[:2] == limits[:2]
    if is_sheet and stated("$HANDLING") == 0 and b"EZDXF" in data:
        return 1.0, "in mm, as Jigsaw Studio writes it", None
    return None, "", None


@dataclass(frozen=True)
class _Placement:
    """What the entities of a block take from the INSERT that places it."""

    matrix: np.ndarray
    layer: str = "0"
    colour: Colour = BLACK
    depth: int = 0


class _EntityReader:
    def __init__(self, document: Document, runs: list[Chains], budget: Budget) -> None:
        self.runs, self.budget = runs, budget
        layers = {layer.dxf.name.lower(): layer for layer in document.layers}
        self.frozen = {name for name, layer in layers.items() if layer.is_frozen()}
        self.hidden = {"defpoints", *self.frozen, *(name for name, layer in layers.items() if layer.is_off())}
        self.layer_colours = {name: _own_colour(layer) or BLACK for name, layer in layers.items()}
        self.omissions: set[Omission] = set()
        self.chains_by_entity: dict[Any, Chains] = {}  # a block is read once, however often it is placed

    def read_entities(self, entities: Iterable[Any], placement: _Placement) -> list[DrawnShape]:
        shapes = []
        for entity in entities:
            self.budget.count_elements(depth=placement.depth)
            kind = entity.dxftype()
            is_run = kind == "POINT" and bool(self.runs)
            if not (is_run or kind == "INSERT" or kind in _SHAPE_KINDS or kind in _OMITTED_KINDS):
                continue
            layer = placement.layer if entity.dxf.layer == "0" else entity.dxf.layer
            # A frozen layer hides a whole block. One that is off hides only what the block has on layer 0.
            if entity.dxf.invisible or layer.lower() in (self.frozen if kind == "INSERT" else self.hidden):
                continue
            if kind in _OMITTED_KINDS:
                self.omissions.add(_OMITTED_KINDS[kind])
                continue
            colour = self._colour_of(entity, layer, placement)
            if kind == "INSERT":
                shapes += self._read_insert(entity, _Placement(placement.matrix, layer, colour, placement.depth + 1))
            elif len(chains := self._chains_of(entity, is_run)):
                fill, stroke = (colour, None) if kind in FILLED_KINDS else (None, colour)
                shapes.append(DrawnShape(transform_chains(chains, placement.matrix), (layer,), fill, stroke, True))
        return shapes

    def _read_insert(self, insert: Any, placement: _Placement) -> list[DrawnShape]:
        self.budget.count_elements(insert.mcount)
        shapes = []
        for copy in insert.multi_insert() if insert.mcount > 1 else [insert]:
            in_space = np.array(list(copy.matrix44().rows())).T
            in_plane = np.delete(np.delete(in_space, 2, axis=0), 2, axis=1)
            inside = _Placement(placement.matrix @ in_plane, placement.layer, placement.colour, placement.depth)
            shapes += self.read_entities(insert.block() or (), inside)
        return shapes

    def _chains_of(self, entity: Any, is_run: bool) -> Chains:
        if entity not in self.chains_by_entity:
            self.chains_by_entity[entity] = self.runs[int(entity.dxf.location.x)] if is_run else read_chains(entity)
        chains = self.chains_by_entity[entity]
        self.budget.count_elements(max(len(chains) - 1, 0))
        self.budget.count_curves(len(chains.curves))
        return chains

    def _colour_of(self, entity: Any, layer: str, placement: _Placement) -> Colour:
        if own := _own_colour(entity):
            return own
        return placement.colour if entity.dxf.color == const.BYBLOCK else self.layer_colours.get(layer.lower(), BLACK)


def _own_colour(entity: Any) -> Colour | None:
    """The true or indexed colour of an entity or a layer, or None if it takes that of its layer or block."""
    if entity.rgb is not None:
        return format_colour(*entity.rgb)
    index = abs(entity.dxf.color)  # negative on a layer that is off
    if not const.BYBLOCK < index < const.BYLAYER:
        return None
    return BLACK if index == _FOREGROUND else format_colour(*colors.aci2rgb(index))
