"""The properties of SVG elements, from attributes, style sheets and parents."""

import re
from collections import defaultdict
from functools import lru_cache
from xml.etree.ElementTree import Element

import svgelements

from jigsawstudio.readers.shapes import BLEND
from jigsawstudio.readers.svg.paths import NUMBER

Style = dict[str, str]

_INHERITED = ("fill", "fill-opacity", "fill-rule", "clip-rule", "stroke", "stroke-opacity", "color", "visibility")
_OWN = ("display", "opacity", "clip-path", "mask", "transform")
_SIMPLE = re.compile(r"[.#]?[\w-]+|\*")


def tag_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


class StyleSheet:
    """The rules whose selector is a tag, classes, an id, or those together. Drawing programs write no others."""

    def __init__(self, root: Element) -> None:
        text = "".join(element.text or "" for element in root.iter() if tag_of(element) == "style")
        self.rules: dict[str, list[tuple[tuple[int, ...], set[str], Style]]] = defaultdict(list)
        for order, rule in enumerate(re.sub(r"(?s)/\*.*?(?:\*/|$)", "", text).split("}")):
            selectors, _, body = rule.rpartition("{")
            for selector in map(str.strip, selectors.rpartition(";")[2].split(",")):
                parts = _SIMPLE.findall(selector)
                if parts and "".join(parts) == selector:
                    rank = (selector.count("#"), selector.count("."), selector[0].isalpha(), order)
                    self.rules[parts[-1]].append((rank, set(parts), _declared(body)))

    def style_of(self, element: Element, parent: Style) -> Style:
        own = {name: value.strip() for name, value in element.items() if name in _INHERITED or name in _OWN}
        if self.rules:
            classes = (f".{name}" for name in element.get("class", "").split())
            names = {"*", tag_of(element), f"#{element.get('id')}", *classes}
            matches = [rule for name in names for rule in self.rules.get(name, ()) if rule[1] <= names]
            for _, _, declared in sorted(matches, key=lambda rule: rule[0]):
                own |= declared
        own |= _declared(element.get("style", ""))
        inherited = {name: parent[name] for name in _INHERITED if name in parent}
        return inherited | {name: value for name, value in own.items() if value not in ("inherit", "")}


def _declared(body: str) -> Style:
    pairs = (declaration.partition(":") for declaration in body.split(";"))
    return {name.strip().lower(): value.replace("!important", "").strip() for name, _, value in pairs}


def is_zero(opacity: str | None) -> bool:
    number = NUMBER.match(opacity) if opacity else None
    return number is not None and float(number[0]) <= 0


def paint(style: Style, name: str) -> str | None:
    """The colour of the "fill" or the "stroke", if it shows."""
    value = style.get(name, "black" if name == "fill" else "none").lower()
    if is_zero(style.get(f"{name}-opacity")):
        return None
    return _colour(style.get("color", "black") if value == "currentcolor" else value)


@lru_cache(256)
def _colour(value: str) -> str | None:
    if value.startswith("url("):
        return BLEND
    colour = svgelements.Color(value)
    return colour.hexrgb if colour.value is not None and colour.alpha else None
