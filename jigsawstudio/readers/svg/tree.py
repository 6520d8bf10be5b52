"""The XML of an SVG file. References reach only into the file itself."""

import gzip
import io
import re
import zlib
from functools import cached_property
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from jigsawstudio.model.asset import MEGABYTE
from jigsawstudio.model.errors import InputError
from jigsawstudio.readers.budget import Budget

INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"
_SVG = "{http://www.w3.org/2000/svg}"
_XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_GZIP_MARK = b"\x1f\x8b"
_CHUNK = re.compile(rb"(?s).{1,500000}[^>]*>?")
"""The parser holds up the window while it works, so it gets whole tags by the half megabyte."""


def unpack(data: bytes, most_bytes: int) -> bytes:
    """The XML of a plain or a compressed (.svgz) file."""
    if not data.startswith(_GZIP_MARK):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(most_bytes + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError("it is cut short or damaged: save it again") from None
    if len(data) > most_bytes:
        raise InputError(f"unpacked, it is larger than the limit of {most_bytes // MEGABYTE} MB: simplify it")
    return data


def tag_of(element: Element) -> str:
    """Such as "path". An element of another namespace keeps its prefix, and so matches no SVG tag."""
    return element.tag.removeprefix(_SVG)


def link_of(element: Element) -> str:
    return (element.get("href") or element.get(_XLINK_HREF, "")).strip()


class Tree:
    """A parsed file. One that is not SVG, or would expand past the budget, raises InputError."""

    def __init__(self, data: bytes, budget: Budget) -> None:
        budget.foresee_elements(data.count(b"<") // 2)
        try:
            self.root = ElementTree.fromstringlist(_CHUNK.findall(data.lstrip(b" \t\r\n")))
        except ElementTree.ParseError as error:
            raise InputError(f"it is cut short or is not SVG ({error}): save it again") from None
        except (ValueError, LookupError):
            raise InputError("its text encoding is not read: save it as UTF-8") from None
        if tag_of(self.root) != "svg":
            raise InputError("it is not SVG: save it as plain SVG or DXF")
        self._by_id = {element.get("id"): element for element in reversed(list(self.root.iter()))}
        if self.root.find(".//{*}use") is not None:
            budget.foresee_elements(self._count_expanded(self.root, {}, budget, 0))

    def find(self, address: str | None) -> Element | None:
        """The element that an address such as `#wing` names."""
        return self._by_id.get(address[1:]) if address and address.startswith("#") else None

    def ancestors_of(self, element: Element) -> list[Element]:
        """From the root down to the element's parent."""
        ancestors = []
        while element in self._parents:
            element = self._parents[element]
            ancestors.append(element)
        return ancestors[::-1]

    @cached_property
    def _parents(self) -> dict[Element, Element]:
        return {child: parent for parent in self.root.iter() for child in parent}

    def _count_expanded(self, element: Element, counts: dict[Element, int], budget: Budget, depth: int) -> int:
        """The elements drawn for this one once every `use` is replaced by its copy, counted without making any."""
        if element not in counts:
            budget.count_elements(0, depth)
            counts[element] = 1  # what a circular link finds
            target = self.find(link_of(element)) if tag_of(element) == "use" else None
            parts = [child for child in element if tag_of(child) not in ("defs", "symbol")]
            parts += [] if target is None else [target]
            counts[element] += sum(self._count_expanded(part, counts, budget, depth + 1) for part in parts)
        return counts[element]
