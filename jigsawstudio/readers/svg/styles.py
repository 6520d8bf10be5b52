"""The CSS cascade: each element's properties, from its attributes, the style sheets and its parent.

tinycss2 parses, and cssselect2 matches selectors.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.shapes import BLACK, BLEND
from jigsawstudio.readers.svg import values
from jigsawstudio.readers.svg.tree import Tree, tag_of
from jigsawstudio.readers.svg.values import Length, NotUnderstood, Paint, Tokens

Style: TypeAlias = dict[str, Any]
"""The parsed value of every one of _PROPERTIES, and the tokens of each custom property. Shared: never change one."""


class _Property(NamedTuple):
    parse: Callable[[Tokens], Any]
    initial: Any
    inherited: bool = False


_PROPERTIES = {
    "color": _Property(values.parse_paint, Paint(BLACK), inherited=True),
    "fill": _Property(values.parse_paint, Paint(BLACK), inherited=True),
    "fill-opacity": _Property(values.parse_opacity, 1.0, inherited=True),
    "fill-rule": _Property(values.parse_keyword, "nonzero", inherited=True),
    "clip-rule": _Property(values.parse_keyword, "nonzero", inherited=True),
    "stroke": _Property(values.parse_paint, Paint(None), inherited=True),
    "stroke-opacity": _Property(values.parse_opacity, 1.0, inherited=True),
    "stroke-width": _Property(values.parse_length, Length(1), inherited=True),
    "stroke-linecap": _Property(values.parse_keyword, "butt", inherited=True),
    "stroke-dasharray": _Property(values.parse_is_set, False, inherited=True),
    "marker": _Property(values.parse_is_set, False, inherited=True),
    "marker-start": _Property(values.parse_is_set, False, inherited=True),
    "marker-mid": _Property(values.parse_is_set, False, inherited=True),
    "marker-end": _Property(values.parse_is_set, False, inherited=True),
    "visibility": _Property(values.parse_keyword, "visible", inherited=True),
    "font-size": _Property(values.parse_font_size, Length(16), inherited=True),
    "display": _Property(values.parse_keyword, "inline"),
    "opacity": _Property(values.parse_opacity, 1.0),
    "overflow": _Property(values.parse_keyword, "hidden"),
    "clip-path": _Property(values.parse_reference, None),
    "mask": _Property(values.parse_reference, None),
    "mask-type": _Property(values.parse_keyword, "luminance"),
    "filter": _Property(values.parse_is_set, False),
    "mix-blend-mode": _Property(values.parse_is_set, False),
    "stop-color": _Property(values.parse_paint, Paint(BLACK)),
    "stop-opacity": _Property(values.parse_opacity, 1.0),
    "transform": _Property(values.parse_transform, None),
    "transform-origin": _Property(values.parse_origin, None),
    "transform-box": _Property(values.parse_keyword, "view-box"),
    "vector-effect": _Property(values.parse_keyword, "none"),
}
INITIAL_STYLE: Style = {name: known.initial for name, known in _PROPERTIES.items()}
_NOT_INHERITED = {name: known.initial for name, known in _PROPERTIES.items() if not known.inherited}
_UNREAD_PROPERTIES = ("x", "y", "cx", "cy", "r", "rx", "ry", "d", "rotate", "scale", "translate", "mask-image")
"""As CSS, these change a shape in a browser and in no drawing program."""
_MOST_KEPT_STYLES = 5000
"""Bounds the memory for a file in which every shape has its own transform."""
_MOST_VARIABLE_STEPS = 20
"""Custom properties may refer to each other in a circle."""


class _Declaration(NamedTuple):
    name: str
    tokens: Tokens
    important: bool = False


class Cascade:
    """Works out styles. What it does not understand it ignores, as a viewer does, and adds to `omissions`."""

    def __init__(self, tree: Tree, dpi: float, omissions: set[Omission]) -> None:
        self._tree, self._dpi, self._omissions = tree, dpi, omissions
        self._rules: list[list[_Declaration]] = []
        self._rules_by_element = self._match_rules()
        # A cut file repeats a few styles on thousands of paths. The parent is kept so that its id stays its own.
        self._styles: dict[tuple[Any, ...], tuple[Style, Style]] = {}

    def style_of(self, element: Element, parent: Style) -> Style:
        """The style of an element that is drawn as a child, or a copy, of one with the style `parent`."""
        attributes = tuple(item for item in element.items() if item[0] in _PROPERTIES)
        rules, inline = self._rules_by_element.get(element, ()), element.get("style", "")
        key = (id(parent), attributes, rules, inline)
        if key not in self._styles:
            if len(self._styles) > _MOST_KEPT_STYLES:
                self._styles.clear()
            declarations = [_Declaration(name, values.tokenize(text)) for name, text in attributes]
            declarations += [declaration for rule in rules for declaration in self._rules[rule]]
            declarations += self._parse_declarations(inline)
            self._styles[key] = self._compute(declarations, parent), parent
        return self._styles[key][0]

    def style_in_place(self, element: Element) -> Style:
        """The style of a definition, such as a clip path, which inherits from where it stands in the file."""
        style = INITIAL_STYLE
        for ancestor in (*self._tree.ancestors_of(element), element):
            style = self.style_of(ancestor, style)
        return style

    def _compute(self, declarations: list[_Declaration], parent: Style) -> Style:
        style = parent | _NOT_INHERITED
        weakest_first = sorted(declarations, key=lambda declaration: declaration.important)
        style |= {name: tokens for name, tokens, _ in weakest_first if name.startswith("--")}
        for name, tokens, _ in weakest_first:
            if name in _PROPERTIES and tokens:
                try:
                    style[name] = self._parse_value(name, _substitute_variables(tokens, style), parent)
                except NotUnderstood:
                    self._omissions.add(Omission.STYLE_VALUE)
        if style["font-size"].unit:
            parent_size = parent["font-size"].number
            style["font-size"] = Length(style["font-size"].to_pixels(parent_size, parent_size, self._dpi))
        if style["color"].colour == values.CURRENT_COLOUR:
            style["color"] = parent["color"]
        return style

    def _parse_value(self, name: str, tokens: Tokens, parent: Style) -> Any:
        known = _PROPERTIES[name]
        if values.is_keyword(tokens, "inherit") or (known.inherited and values.is_keyword(tokens, "unset")):
            return parent[name]
        if values.is_keyword(tokens, "initial", "unset"):
            return known.initial
        value = known.parse(tokens)
        if isinstance(value, Paint) and value.colour == BLEND:
            self._omissions.add(Omission.COLOUR_SPACE)
        return value

    def _match_rules(self) -> dict[Element, tuple[int, ...]]:
        """For each element, the numbers of the rules that apply to it, weakest first."""
        matcher = cssselect2.Matcher()
        for element in self._tree.root.iterfind(".//{*}style"):
            if tag_of(element) == "style" and element.get("type", "") in ("", "text/css"):
                for rule in self._screen_rules(tinycss2.parse_stylesheet("".join(element.itertext()), True, True)):
                    self._add_rule(rule, matcher)
        if not self._rules:
            return {}
        return {
            wrapper.etree_element: tuple(rule for _, _, pseudo, rule in matcher.match(wrapper) if not pseudo)
            for wrapper in cssselect2.ElementWrapper.from_xml_root(self._tree.root).iter_subtree()
        }

    def _screen_rules(self, rules: list[Any]) -> Iterator[Any]:
        """The rules that hold on any screen."""
        for rule in rules:
            if rule.type == "qualified-rule":
                yield rule
            elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "import", "supports", "layer"):
                medium = values.drop_spaces(rule.prelude)
                if rule.content and values.is_keyword(medium, "all", "screen"):
                    yield from self._screen_rules(tinycss2.parse_rule_list(rule.content, True, True))
                elif not values.is_keyword(medium, "print"):
                    self._omissions.add(Omission.STYLE_SHEET)

    def _add_rule(self, rule: Any, matcher: cssselect2.Matcher) -> None:
        try:
            selectors = cssselect2.compile_selector_list(rule.prelude)
        except cssselect2.SelectorError:
            self._omissions.add(Omission.STYLE_SHEET)
            return
        for selector in selectors:
            matcher.add_selector(selector, len(self._rules))
        self._rules.append(self._parse_declarations(rule.content))

    def _parse_declarations(self, block: str | Tokens) -> list[_Declaration]:
        found = [item for item in tinycss2.parse_blocks_contents(block, True, True) if item.type == "declaration"]
        if any(item.lower_name in _UNREAD_PROPERTIES for item in found):
            self._omissions.add(Omission.STYLE_VALUE)
        return [_Declaration(item.lower_name, values.drop_spaces(item.value), item.important) for item in found]


def _substitute_variables(tokens: Tokens, style: Style) -> Tokens:
    """The value of `var(--name, fallback)`, where that is the whole of `tokens`."""
    for _ in range(_MOST_VARIABLE_STEPS):
        if len(tokens) != 1 or tokens[0].type != "function" or tokens[0].lower_name != "var":
            return tokens
        arguments = values.drop_spaces(tokens[0].arguments)
        tokens = style.get(values.parse_keyword(arguments[:1]), arguments[2:])
    raise NotUnderstood
