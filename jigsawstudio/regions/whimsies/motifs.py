"""From a Whimsy to its figure, and to that figure in its place."""

from functools import partial

import numpy as np
import shapely
from msgspec.structs import replace

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import apply, transform_chains
from jigsawstudio.geometry.arrays import Curves
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.poses import make_pose
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.regions.whimsies.figure import Motif, read_figure
from jigsawstudio.regions.whimsies.library.catalogue import entry_named
from jigsawstudio.regions.whimsies.library.drawn import list_drawn
from jigsawstudio.regions.whimsies.reading import read_figure_file


def library_names() -> tuple[str, ...]:
    """The names of the studio's own drawn figures, in alphabetical order."""
    return tuple(sorted(entry.name for entry in list_drawn()))


def title_of(whimsy: Whimsy) -> str:
    """What messages call the whimsy."""
    return whimsy.file.name if whimsy.file else whimsy.name or whimsy.text


def name_figure(whimsy: Whimsy) -> str:
    """The name of its embedded figure, by which a figure of another text or font is known to be out of date."""
    return f"{title_of(whimsy)}@{whimsy.font}" if whimsy.text and whimsy.font else title_of(whimsy)


def settle_figure(whimsy: Whimsy, neck: float, seed: int) -> Whimsy:
    """The whimsy with its library figure embedded, to be cut with the minimum neck `neck`.

    `seed` chooses the member of a generated family. A figure that is embedded already stays.
    """
    if not whimsy.file and not _has_figure(whimsy):
        entry = entry_named(whimsy.name)
        whimsy = replace(whimsy, name=entry.name, figure=entry.draw(seed))
    return replace(whimsy, neck=neck)


def drawn_motif_of(whimsy: Whimsy) -> Motif:
    """The figure as it was drawn, read once for each file. Raises InputError for an unknown name or a bad file."""
    if whimsy.figure and _has_figure(whimsy):
        return whimsy.figure.derive(read_figure)
    if whimsy.file:
        return whimsy.file.derive(read_figure_file)
    return entry_named(whimsy.name).motif()


def motif_of(whimsy: Whimsy) -> Motif:
    """The figure as it is cut: made cuttable for the whimsy's size and neck, once it has both."""
    motif = drawn_motif_of(whimsy)
    return motif.make_cuttable(whimsy.size, whimsy.neck) if whimsy.size and whimsy.neck else motif


def pose_of(whimsy: Whimsy) -> np.ndarray:
    """The matrix that takes a motif to its place: mirrored, then turned clockwise on the screen."""
    return make_pose(whimsy.centre or (0, 0), whimsy.size or 1, whimsy.angle, whimsy.mirrored)


def polygon_of(whimsy: Whimsy) -> shapely.Polygon:
    """The figure in place, a little simplified."""
    return shapely.transform(motif_of(whimsy).polygon, partial(apply, pose_of(whimsy)))


def wall_of(whimsy: Whimsy) -> Curves:
    """The figure's loop in place, with the rest of the puzzle on its left."""
    loop = transform_chains(motif_of(whimsy).loop, pose_of(whimsy)).curves
    return loop if whimsy.mirrored else bezier.reverse(loop)


def engravings_of(whimsy: Whimsy) -> Chains:
    """The figure's inner lines in place."""
    return transform_chains(motif_of(whimsy).engravings, pose_of(whimsy))


def _has_figure(whimsy: Whimsy) -> bool:
    """A copy of a whimsy under another name must not keep the old figure."""
    return whimsy.figure is not None and whimsy.figure.name == name_figure(whimsy)
