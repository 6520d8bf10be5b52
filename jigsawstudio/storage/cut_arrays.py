"""A Cut as named plain arrays, and back again with a check that they make a sound graph."""

from collections.abc import Mapping

import numpy as np

from jigsawstudio.geometry import halfedge
from jigsawstudio.geometry.arrays import Box
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import PIECE, Cut, PieceKind
from jigsawstudio.model.design import LONGEST_SIDE
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.seams import NOTHING, SEAM, SeamKind, Seams

_FARTHEST = 3 * LONGEST_SIDE  # handles may lie outside the largest puzzle
_WIDEST_JOINT = 0.01  # mm between the end of one curve and the start of the next


def cut_to_arrays(cut: Cut) -> dict[str, np.ndarray]:
    """Every array of the cut, little-endian, under the names that docs/reference/file-formats.md lists."""
    arrays = {
        "seams.curves": cut.chains.curves,
        "seams.starts": cut.chains.starts,
        **{f"seams.{name}": cut.seams.records[name] for name in SEAM.names or ()},
        **{f"pieces.{name}": cut.pieces[name] for name in PIECE.names or ()},
        "engravings.curves": cut.engravings.curves,
        "engravings.starts": cut.engravings.starts,
        "repeat": np.array(cut.repeat or (), np.float64),
        "predates_handling_checks": np.array([cut.predates_handling_checks]),
    }
    return {name: array.astype(array.dtype.newbyteorder("<"), copy=False) for name, array in arrays.items()}


def cut_from_arrays(arrays: Mapping[str, np.ndarray]) -> Cut:
    """Unknown arrays are passed over and absent columns are zero, so that releases can add columns."""
    chains = _read_chains(arrays, "seams")
    seams = Seams(chains, _read_table(arrays, "seams", SEAM))
    pieces = _read_table(arrays, "pieces", PIECE)
    _require(len(chains) == len(seams), "its seams and their curves differ in number")
    _require(np.isin(seams.kinds, list(SeamKind)).all(), "a seam is of an unknown kind")
    _require(np.isin(pieces["kind"], list(PieceKind)).all(), "a piece is of an unknown kind")
    _require(seams.on_boundary.any() and (pieces["kind"] != PieceKind.FRAME).any(), "it has no outline or no piece")
    for name in np.unique(seams.tab_shapes):
        _require(name.decode(errors="ignore").encode() == name, "a tab's name is not text")
    cut = Cut(seams, pieces, _read_chains(arrays, "engravings"), _read_repeat(arrays))
    _check_partition(cut)
    is_old = np.array_equal(arrays.get("predates_handling_checks", ()), [True])
    return cut.mark_as_predating_handling_checks() if is_old else cut


def _require(holds: bool | np.bool_, otherwise: str) -> None:
    if not holds:
        raise InputError(otherwise)


def _read_column(arrays: Mapping[str, np.ndarray], name: str, kind: np.dtype) -> np.ndarray:
    array = arrays[name]
    fits = array.dtype.kind == kind.base.kind and np.can_cast(array.dtype, kind.base)
    _require(fits and array.ndim > 0 and array.shape[1:] == kind.shape, f"{name} has the wrong type or shape")
    if array.dtype.kind == "f":
        _require((np.abs(array) <= _FARTHEST).all(), f"{name} holds a number out of range")
    return array.astype(kind.base, copy=False)


def _read_table(arrays: Mapping[str, np.ndarray], table: str, record: np.dtype) -> np.ndarray:
    ids = _read_column(arrays, f"{table}.id", record["id"])
    _require(((ids >= 0) & (ids < 2**62)).all() and (np.diff(ids) > 0).all(), f"its {table} are out of order")
    records = np.zeros(len(ids), record)
    for name in record.names or ():
        if f"{table}.{name}" in arrays:
            column = _read_column(arrays, f"{table}.{name}", record[name])
            _require(len(column) == len(ids), f"{table}.{name} has the wrong length")
            records[name] = column
    return records


def _read_chains(arrays: Mapping[str, np.ndarray], table: str) -> Chains:
    curves = _read_column(arrays, f"{table}.curves", np.dtype((np.float64, (4, 2))))
    starts = _read_column(arrays, f"{table}.starts", np.dtype(np.int64))
    whole = len(starts) > 0 and starts[0] == 0 and starts[-1] == len(curves)
    _require(whole and (starts[1:] > starts[:-1]).all(), f"its {table} do not match their curves")
    jumps = np.abs(curves[1:, 0] - curves[:-1, 3])
    jumps[starts[1:-1] - 1] = 0
    _require((jumps <= _WIDEST_JOINT).all(), f"one of its {table} is broken")
    return Chains(curves, starts)


def _read_repeat(arrays: Mapping[str, np.ndarray]) -> Box | None:
    if "repeat" not in arrays or not arrays["repeat"].size:
        return None
    box = _read_column(arrays, "repeat", np.dtype(np.float64))
    _require(len(box) == 4 and (box[2:] - box[:2] >= 1).all(), "its repeat is not a rectangle")
    return tuple(box.tolist())


def _check_partition(cut: Cut) -> None:
    named = cut.seams.side_ids
    _require(((cut.sides == NOTHING) == (named == NOTHING)).all(), "a seam borders a piece that is not there")
    # A piece's boundary is closed if it leaves each junction as often as it arrives there.
    key_of_face = (cut.faces + 1) * len(cut.junctions)
    destinations = cut.origins[halfedge.twin(np.arange(len(cut.origins)))]
    closed = np.array_equal(np.sort(key_of_face + cut.origins), np.sort(key_of_face + destinations))
    _require(
        closed and (cut.areas > 0).all() and np.diff(cut.rings.of_piece).all(), "its seams do not close its pieces"
    )
