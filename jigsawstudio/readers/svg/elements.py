"""The walk over an SVG's elements that finds the shapes it paints, with their transforms, clip paths and masks."""

import math
import re
from dataclasses import dataclass, replace
from itertools import accumulate
from xml.etree.ElementTree import Element

import numpy as np

from jigsawstudio.geometry.affine import transform_chains
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.readers.budget import Budget
from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.shapes import BITMAP, WHITE, Clip, DrawnShape, chains_of, corner_and_size
from jigsawstudio.readers.svg.geometry import SHAPE_TAGS, draw_rectangle, read_geometry
from jigsawstudio.readers.svg.masks import convert_mask, mask_region
from jigsawstudio.readers.svg.paints import Palette
from jigsawstudio.readers.svg.styles import INITIAL_STYLE, Cascade, Style
from jigsawstudio.readers.svg.tree import INKSCAPE, Tree, link_of, tag_of
from jigsawstudio.readers.svg.values import translation
from jigsawstudio.readers.svg.viewports import Rectangle, Ruler, Size, fit_view_box, view_box_of

_OMITTED_TAGS = {"text": Omission.TEXT, "flowRoot": Omission.TEXT, "foreignObject": Omission.FOREIGN_OBJECT}
_DRAWN_TAGS = {*SHAPE_TAGS, *_OMITTED_TAGS, "image", "use", "g", "a", "switch", "svg"}
_CLIP_PATH_TAGS = {*SHAPE_TAGS, "text", "use"}
_NAME_ATTRIBUTES = (f"{INKSCAPE}label", "data-name", "id")
_MARKER_PROPERTIES = ("marker", "marker-start", "marker-mid", "marker-end")
_BY_BOUNDING_BOX = "objectBoundingBox"


@dataclass(frozen=True)
class _Context:
    """What an element takes from those around it."""

    matrix: np.ndarray
    """From its user units to the file's."""
    view: Size
    style: Style
    layers: tuple[str, ...] = ()
    opacity: float = 1.0
    open_elements: tuple[Element, ...] = ()
    """All that are being read, so that a link back to one of them is found out."""
    use_styles: tuple[Style, ...] = ()
    in_clip_path: bool = False


class ElementReader:
    """Reads one file. What it leaves out is added to `omissions`."""

    def __init__(self, tree: Tree, dpi: float, budget: Budget, omissions: set[Omission]) -> None:
        self._tree, self._dpi, self._budget, self._omissions = tree, dpi, budget, omissions
        self._cascade = Cascade(tree, dpi, omissions)
        self._palette = Palette(tree, self._cascade, omissions)
        self._clips: dict[tuple[object, ...], list[Clip]] = {}  # one clip path often serves thousands of shapes

    def read_shapes(self, matrix: np.ndarray, view: Size) -> list[DrawnShape]:
        """The visible shapes, bottom first. `matrix` and `view` are those of the root's view box."""
        return _visible(self._read(self._tree.root, _Context(matrix, view, INITIAL_STYLE)))

    def _read(self, element: Element, outer: _Context, use: Element | None = None) -> list[DrawnShape]:
        """Shapes with no paint are included, since they count towards a bounding box. `use` asks for this copy."""
        self._budget.count_elements(depth=len(outer.open_elements))
        tag = tag_of(element)
        is_drawn = tag in _DRAWN_TAGS or (tag == "symbol" and use is not None)
        if not is_drawn or not _meets_conditions(element) or (outer.in_clip_path and tag not in _CLIP_PATH_TAGS):
            return []
        style = self._cascade.style_of(element, outer.style)
        if style["display"] == "none":
            return []
        context = self._enter(element, style, outer, use)
        if context is None:
            return []
        shapes = self._read_content(element, context, use)
        if context.opacity and not context.in_clip_path:
            self._note_effects(element, style)
        if shapes and (style["clip-path"] or style["mask"]):
            return _add_clips(shapes, self._read_clips(context, _bounding_box(shapes, context.matrix)), self._budget)
        return shapes

    def _enter(self, element: Element, style: Style, outer: _Context, use: Element | None) -> _Context | None:
        """The context inside the element, or None if its transform squashes it flat."""
        names = () if element is self._tree.root else filter(None, map(element.get, _NAME_ATTRIBUTES))
        context = _Context(
            outer.matrix,
            outer.view,
            style,
            (*outer.layers, *names),
            outer.opacity * style["opacity"],
            (*outer.open_elements, element),
            outer.use_styles,
            outer.in_clip_path,
        )
        if style["transform"] is None or tag_of(element) == "symbol":
            return context
        reference_box = (0.0, 0.0, *context.view)
        if style["transform-box"] != "view-box":
            reference_box = _bounding_box(self._read_content(element, context, use), context.matrix)
        matrix = context.matrix @ self._own_transform(context, reference_box)
        return replace(context, matrix=matrix) if _area_scale(matrix) else None

    def _own_transform(self, context: _Context, reference_box: Rectangle) -> np.ndarray:
        transform, origin = context.style["transform"], context.style["transform-origin"]
        if transform is None:
            return np.eye(3)
        x, y = reference_box[:2]
        if origin:
            ruler = replace(self._ruler(context), view=reference_box[2:])
            x, y = x + ruler.to_pixels(origin[0], "x"), y + ruler.to_pixels(origin[1], "y")
        return translation(x, y) @ transform @ translation(-x, -y) if x or y else transform

    def _ruler(self, context: _Context) -> Ruler:
        return Ruler(context.view, context.style["font-size"].number, self._dpi, self._omissions)

    def _read_content(self, element: Element, context: _Context, use: Element | None) -> list[DrawnShape]:
        tag = tag_of(element)
        is_shown = context.style["visibility"] == "visible" and bool(context.opacity or context.in_clip_path)
        if tag in SHAPE_TAGS:
            return self._read_shape(element, context, is_shown)
        if tag == "image":
            return self._read_image(element, context) if is_shown else []
        if tag in _OMITTED_TAGS:
            if is_shown and "".join(element.itertext()).strip():
                self._omissions.add(_OMITTED_TAGS[tag])
            return []
        if tag == "use":
            return self._read_use(element, context)
        if tag in ("svg", "symbol") and element is not self._tree.root:
            return self._read_viewport(element, context, use)
        if tag == "switch":
            choices = (child for child in element if tag_of(child) in _DRAWN_TAGS and _meets_conditions(child))
            return next((self._read(child, context) for child in choices), [])
        return self._read_children(element, context)

    def _read_children(self, element: Element, context: _Context) -> list[DrawnShape]:
        return [shape for child in element for shape in self._read(child, context)]

    def _read_shape(self, element: Element, context: _Context, is_shown: bool) -> list[DrawnShape]:
        style, ruler = context.style, self._ruler(context)
        chains = read_geometry(element, ruler, self._budget.most_curves)
        if not len(chains):
            if is_shown and style["stroke"].colour and style["stroke-linecap"] != "butt":
                self._omissions.add(Omission.DOT)
            return []
        self._budget.count_curves(len(chains.curves))
        chains = transform_chains(chains, context.matrix)
        if not is_shown:
            return [DrawnShape(chains)]
        if context.in_clip_path:
            return [DrawnShape(chains, fill=WHITE, even_odd=style["clip-rule"] == "evenodd")]
        fill = self._palette.resolve("fill", style, context.use_styles)
        width = ruler.to_pixels(style["stroke-width"], "stroke-width")
        stroke = self._palette.resolve("stroke", style, context.use_styles).colour if width > 0 else None
        if style["vector-effect"] != "non-scaling-stroke":
            width *= math.sqrt(_area_scale(context.matrix))
        if stroke and style["stroke-dasharray"]:
            self._omissions.add(Omission.DASHES)
        shape = DrawnShape(
            chains,
            context.layers,
            fill=None if tag_of(element) == "line" else fill.colour,
            stroke=stroke,
            even_odd=style["fill-rule"] == "evenodd",
            fill_opacity=fill.alpha * context.opacity,
            stroke_width=width if stroke else 0.0,
        )
        return _split_layers(shape, element.get("data-layers", ""))

    def _read_image(self, element: Element, context: _Context) -> list[DrawnShape]:
        """Its frame. The bitmap is never opened, so a side that is not stated is taken to be that of the viewport."""
        ruler = self._ruler(context)
        size = ruler.measure(element, "width", context.view[0]), ruler.measure(element, "height", context.view[1])
        frame = draw_rectangle((*ruler.measure_pair(element, "x", "y"), *size))
        if not len(frame):
            self._omissions.add(Omission.IMAGE)
            return []
        return [DrawnShape(transform_chains(frame, context.matrix), context.layers, BITMAP)]

    def _read_use(self, use: Element, context: _Context) -> list[DrawnShape]:
        target = self._follow(link_of(use), context)
        if target is None:
            return []
        matrix = context.matrix @ translation(*self._ruler(context).measure_pair(use, "x", "y"))
        return self._read(target, replace(context, matrix=matrix, use_styles=(*context.use_styles, context.style)), use)

    def _follow(self, address: str, context: _Context) -> Element | None:
        target = self._tree.find(address)
        if target is None or target in context.open_elements:
            self._omissions.add(Omission.LINK if address and address[0] != "#" else Omission.BROKEN_LINK)
            return None
        return target

    def _read_viewport(self, element: Element, context: _Context, use: Element | None) -> list[DrawnShape]:
        """A nested `svg` or a `symbol`, which shows only what lies in its viewport."""
        ruler = self._ruler(context)
        width, height = context.view
        for source in (element,) if use is None else (element, use):
            width, height = ruler.measure(source, "width", width), ruler.measure(source, "height", height)
        viewport = (*ruler.measure_pair(element, "x", "y"), width, height)
        has_size = min(width, height) > 0
        if not has_size and min(context.view) > 0:
            return []
        if not has_size:  # nor has the page, so nothing bounds it
            return self._read_children(element, replace(context, matrix=context.matrix @ translation(*viewport[:2])))
        view = (view_box_of(element) or viewport)[2:]
        inside = replace(context, matrix=context.matrix @ fit_view_box(element, viewport), view=view)
        shapes = self._read_children(element, inside)
        if context.style["overflow"] in ("visible", "auto"):
            return shapes
        return _add_clips(shapes, [_clip_to(draw_rectangle(viewport), context.matrix)], self._budget)

    def _note_effects(self, element: Element, style: Style) -> None:
        if style["filter"]:
            self._omissions.add(Omission.FILTER)
        if style["mix-blend-mode"]:
            self._omissions.add(Omission.BLEND_MODE)
        if tag_of(element) in SHAPE_TAGS and any(style[name] for name in _MARKER_PROPERTIES):
            self._omissions.add(Omission.MARKER)

    def _read_clips(self, context: _Context, box: Rectangle) -> list[Clip]:
        """The clip path and the mask that the context's style names, for an element with this bounding box."""
        clips = []
        for name, tag in (("clip-path", "clipPath"), ("mask", "mask")):
            if not context.style[name] or (name == "mask" and context.in_clip_path):
                continue
            definition = self._follow(context.style[name], context)
            if definition is not None and tag_of(definition) == tag:
                style = self._cascade.style_in_place(definition)
                inside = _Context(context.matrix, context.view, style, (), 1.0, (*context.open_elements, definition))
                clips += (self._read_mask if name == "mask" else self._read_clip_path)(definition, inside, box)
            elif definition is not None:
                self._omissions.add(Omission.BROKEN_LINK)
        return clips

    def _read_clip_path(self, clip_path: Element, context: _Context, box: Rectangle) -> list[Clip]:
        context = replace(context, in_clip_path=True)
        matrix = context.matrix @ self._own_transform(context, (0, 0, *context.view))
        if clip_path.get("clipPathUnits") == _BY_BOUNDING_BOX:
            matrix = matrix @ _from_unit_square(box)
        key = (clip_path, matrix.tobytes(), context.view)
        if key not in self._clips:
            shapes = self._read_children(clip_path, replace(context, matrix=matrix)) if _area_scale(matrix) else []
            self._clips[key] = [Clip(tuple(_visible(shapes)))]
        return self._clips[key] + self._read_clips(context, box)

    def _read_mask(self, mask: Element, context: _Context, box: Rectangle) -> list[Clip]:
        region = _clip_to(draw_rectangle(mask_region(mask, self._ruler(context), box)), context.matrix)
        matrix = context.matrix
        if mask.get("maskContentUnits") == _BY_BOUNDING_BOX:
            matrix = matrix @ _from_unit_square(box)
        shapes = _visible(self._read_children(mask, replace(context, matrix=matrix))) if _area_scale(matrix) else []
        content = convert_mask(shapes, context.style["mask-type"] == "alpha", self._omissions)
        return [region, content, *self._read_clips(context, box)]


def _meets_conditions(element: Element) -> bool:
    """As a viewer in English with no extensions would judge them."""
    languages = element.get("systemLanguage")
    in_english = languages is None or any(name.strip().partition("-")[0] == "en" for name in languages.split(","))
    return in_english and element.get("requiredExtensions") is None


def _split_layers(shape: DrawnShape, listing: str) -> list[DrawnShape]:
    """Our own files hold several layers in one path, and list their subpaths like `holes:2 seams:13`."""
    entries = re.findall(r"(\S+):(\d{1,9})(?!\S)", listing)
    counts = [int(count) for _, count in entries]
    if len(entries) != len(listing.split()) or sum(counts) != len(shape.chains) or shape.fill:
        return [shape]  # it has no list, or was edited since
    return [
        replace(shape, chains=shape.chains.take(np.arange(stop - count, stop)), layers=(*shape.layers, name))
        for (name, _), count, stop in zip(entries, counts, accumulate(counts), strict=True)
        if count
    ]


def _visible(shapes: list[DrawnShape]) -> list[DrawnShape]:
    return [shape for shape in shapes if shape.fill or shape.stroke]


def _area_scale(matrix: np.ndarray) -> float:
    return abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0])


def _bounding_box(shapes: list[DrawnShape], matrix: np.ndarray) -> Rectangle:
    """In the user units that `matrix` starts from."""
    if not shapes:
        return 0.0, 0.0, 0.0, 0.0
    (left, top), (width, height) = corner_and_size(transform_chains(chains_of(shapes), np.linalg.inv(matrix)))
    return left, top, width, height


def _from_unit_square(box: Rectangle) -> np.ndarray:
    return translation(*box[:2]) @ np.diag([*box[2:], 1.0])


def _clip_to(chains: Chains, matrix: np.ndarray) -> Clip:
    return Clip((DrawnShape(transform_chains(chains, matrix), fill=WHITE),) if len(chains) else ())


def _add_clips(shapes: list[DrawnShape], clips: list[Clip], budget: Budget) -> list[DrawnShape]:
    if not all(clip.shapes for clip in clips):
        return []
    budget.count_clipping(len(shapes), sum(len(part.chains.curves) for clip in clips for part in clip.shapes))
    return [replace(shape, clips=(*shape.clips, *clips)) for shape in shapes]
