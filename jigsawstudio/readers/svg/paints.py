"""The colour that a fill or a stroke comes to, once keywords, gradients and patterns are looked up."""

from xml.etree.ElementTree import Element

from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.shapes import BLEND
from jigsawstudio.readers.svg.styles import Cascade, Style
from jigsawstudio.readers.svg.tree import Tree, link_of, tag_of
from jigsawstudio.readers.svg.values import CONTEXT_FILL, CONTEXT_STROKE, CURRENT_COLOUR, Paint

_NO_PAINT = Paint(None, 0.0)


class Palette:
    def __init__(self, tree: Tree, cascade: Cascade, omissions: set[Omission]) -> None:
        self._tree, self._cascade, self._omissions = tree, cascade, omissions
        self._gradients: dict[Element, Paint | None] = {}

    def resolve(self, name: str, style: Style, use_styles: tuple[Style, ...]) -> Paint:
        """The "fill" or "stroke" as a plain colour, BLEND, or None if it does not show, with its opacity.

        `use_styles` are those of the `use` elements around the shape, to which `context-fill` refers.
        """
        paint = self._look_up(style[name], style, use_styles)
        alpha = paint.alpha * style[f"{name}-opacity"]
        return Paint(paint.colour, alpha) if paint.colour and alpha else _NO_PAINT

    def _look_up(self, paint: Paint, style: Style, use_styles: tuple[Style, ...]) -> Paint:
        server = self._tree.find(paint.server)
        if server is not None and tag_of(server) == "pattern":
            self._omissions.add(Omission.PATTERN)
            return Paint(BLEND)
        if server is not None and tag_of(server) in ("linearGradient", "radialGradient"):
            if server not in self._gradients:
                self._gradients[server] = self._read_gradient(server)
            if gradient := self._gradients[server]:
                return gradient
        if paint.server and server is None and not paint.colour:
            self._omissions.add(Omission.BROKEN_LINK if paint.server.startswith("#") else Omission.LINK)
        if paint.colour in (CONTEXT_FILL, CONTEXT_STROKE):
            if not use_styles:
                return _NO_PAINT
            *outer, nearest = use_styles
            return self._look_up(nearest[paint.colour.removeprefix("context-")], nearest, tuple(outer))
        return style["color"] if paint.colour == CURRENT_COLOUR else paint

    def _read_gradient(self, gradient: Element) -> Paint | None:
        """Inkscape's swatches are gradients of one colour, and count as that colour. One with no stops is None."""
        styles = [self._cascade.style_in_place(stop) for stop in self._find_stops(gradient)]
        if not styles:
            return None
        stops = [style["color" if style["stop-color"].colour == CURRENT_COLOUR else "stop-color"] for style in styles]
        alphas = [stop.alpha * style["stop-opacity"] for stop, style in zip(stops, styles, strict=True)]
        if not any(alphas):
            return _NO_PAINT
        is_plain = len({stop.colour for stop in stops}) == len(set(alphas)) == 1
        return Paint(stops[0].colour if is_plain else BLEND, sum(alphas) / len(alphas))

    def _find_stops(self, gradient: Element | None) -> list[Element]:
        """A gradient with no stops takes those of the one that it links to."""
        seen = set()
        while gradient is not None and gradient not in seen:
            if stops := [child for child in gradient if tag_of(child) == "stop"]:
                return stops
            seen.add(gradient)
            gradient = self._tree.find(link_of(gradient))
        return []
