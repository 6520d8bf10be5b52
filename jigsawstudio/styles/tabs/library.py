"""Named tab shapes: the built-in ones, the user's own, and those that a design carries."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote

import msgspec
import numpy as np

from jigsawstudio.geometry.arrays import Curves
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.model.asset import read_file
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.seams import SEAM
from jigsawstudio.model.settings import choose
from jigsawstudio.model.tab_shape import TabShape
from jigsawstudio.storage.files import make_folder, resource, user_folder, write_files
from jigsawstudio.styles.tabs.settings import TabSettings
from jigsawstudio.styles.tabs.shapes import KINDS, measure

LIBRARY = "library"
MOST_CUBICS = 200
_LEAST_LOCK = 0.005  # of the edge: a neck or an undercut under this is none
_LEAST_SPAN = 0.25  # ends nearer than this share of a drawing's reach are those of a loop, not of an edge
_LONGEST_NAME = SEAM["tab_shape"].itemsize


def _read_folder(folder: Path) -> tuple[TabShape, ...]:
    shapes = []
    for path in sorted(folder.glob("*.json")):
        try:
            shapes.append(msgspec.json.decode(read_file(path, 1), type=TabShape))
        except msgspec.DecodeError:
            raise InputError(f"the tab shape {path} is damaged: delete it") from None
    return tuple(shapes)


@cache
def built_in_shapes() -> tuple[TabShape, ...]:
    return _read_folder(resource("tabs"))


def user_shapes() -> tuple[TabShape, ...]:
    return _read_folder(user_folder() / "tabs")


def all_shapes(carried: Sequence[TabShape] = ()) -> dict[str, TabShape]:
    """By name. What a design carries wins, so that it is cut the same on any computer."""
    return {shape.name: shape for shape in (*built_in_shapes(), *user_shapes(), *carried) if shape.name not in KINDS}


def shape_named(name: str, carried: Sequence[TabShape] = ()) -> TabShape:
    """The user's folder is read only for a name that is neither carried nor built in."""
    for shape in (*carried, *built_in_shapes()):
        if shape.name == name:
            return shape
    shapes = all_shapes(carried)
    return shapes[choose("tab shape", name, shapes)]


def ticked_names(ticked: str, carried: Sequence[TabShape] = ()) -> list[str]:
    """The names in the `library` setting. The kinds may be among them."""
    names = [name.strip() for name in ticked.split(",") if name.strip()]
    if not names:
        raise InputError("no tab shape is ticked: name at least one, such as library=heart")
    at_hand = {*KINDS, *(shape.name for shape in (*carried, *built_in_shapes()))}
    return [name if name in at_hand else choose("tab shape", name, [*KINDS, *all_shapes(carried)]) for name in names]


def names_in_use(settings: TabSettings, carried: Sequence[TabShape] = ()) -> list[str]:
    """The shapes that a style with these settings draws its tabs from."""
    return ticked_names(settings.library, carried) if settings.tab == LIBRARY else [settings.tab]


def use_library_shapes(design: Design, names: Sequence[str]) -> Design:
    """The design of a tabbed style, drawing its tabs from the named shapes and carrying the user's among them."""
    shapes = [shape_named(name, design.tab_shapes) for name in names if name not in KINDS]
    added = [shape for shape in shapes if shape not in (*built_in_shapes(), *design.tab_shapes)]
    settings = design.settings | {"tab": LIBRARY, LIBRARY: ", ".join(names)}
    return design.but(settings=settings, tab_shapes=(*design.tab_shapes, *added))


def chain_of(shape: TabShape) -> Curves:
    """A shape's cubics, in pairs."""
    points = np.array(shape.points, float)
    if len(points) % 3 != 1 or not 2 <= len(points) // 3 <= MOST_CUBICS or not (np.abs(points) < 10).all():
        raise InputError(f"the tab shape {shape.name!r} is damaged: draw or load it again")
    return points[np.arange(0, len(points) - 1, 3)[:, None] + np.arange(4)]


def shape_from(name: str, chain: Curves) -> TabShape:
    """A shape from an open chain of any size, place and direction that runs from one corner to the next."""
    name = " ".join(name.split())
    if not name or "," in name or len(name.encode()) > _LONGEST_NAME:
        raise InputError(f"a tab shape needs a name of 1 to {_LONGEST_NAME} letters, without commas")
    if len(chain) > MOST_CUBICS:
        raise InputError(f"a tab takes at most {MOST_CUBICS} curves, not {len(chain):,}: simplify the path")
    points = as_complex(np.concatenate([chain[:1, 0], chain[:, 1:].reshape(-1, 2)]))
    points -= points[0]
    if abs(points[-1]) <= np.abs(points).max() * _LEAST_SPAN:
        raise InputError("a tab is an open line from one corner of a piece to the next: draw its shoulders too")
    points /= points[-1]
    points = points if points.imag.max() >= -points.imag.min() else points.conj()
    shape = TabShape(name=name, points=tuple(map(tuple, (as_pairs(points).round(5) + 0.0).tolist())))
    if len(chain) < 2 or min(measure(chain_of(shape))) < _LEAST_LOCK:
        raise InputError("this tab would not lock: give it a head that is wider than its neck")
    return shape


def _path_of(name: str) -> Path:
    return user_folder() / "tabs" / f"{quote(name, safe=' ')}.json"


def save_shape(shape: TabShape) -> None:
    """Add a shape to the user's library, in place of any of the same name."""
    if shape.name in (*KINDS, LIBRARY, *(known.name for known in built_in_shapes())):
        raise InputError(f"{shape.name!r} is a built-in tab: choose another name")
    path = _path_of(shape.name)
    make_folder(path.parent)
    write_files({path: msgspec.json.encode(shape)})


def delete_shape(name: str) -> None:
    _path_of(name).unlink(missing_ok=True)
