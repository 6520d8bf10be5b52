"""Names for the kinds of array that the geometry passes around. A type checker sees the element type; the shape is
given here, with `n` for the number of things."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
"""One number for each thing, shape (n,) unless the function says otherwise."""
Singles: TypeAlias = NDArray[np.float32]
"""Numbers in single precision, for kernels that gain by it."""
Mask: TypeAlias = NDArray[np.bool_]
"""One yes or no for each thing."""
Indices: TypeAlias = NDArray[np.int64]
"""Positions in another array, counted from 0. They change when that array is made again; ids do not."""
Ids: TypeAlias = NDArray[np.int64]
"""The lasting names of seams or pieces. `Cut.seam_index` and `Cut.piece_index` turn them into indices."""
Labels: TypeAlias = NDArray[np.int64]
"""A group number for each thing; equal numbers mean the same group."""
IndexPairs: TypeAlias = NDArray[np.int64]
"""Shape (n, 2), such as the two junctions or the two sides of each seam."""
HalfEdges: TypeAlias = NDArray[np.int64]
"""Half-edge numbers; `geometry.halfedge` has the convention and the accessors."""
Starts: TypeAlias = NDArray[np.int64]
"""Shape (n + 1,): list `i` of a ragged array is `flat[starts[i]:starts[i + 1]]`."""

Points: TypeAlias = NDArray[np.float64]
"""Shape (..., 2): x and y, in mm unless the function says otherwise."""
ComplexPoints: TypeAlias = NDArray[np.complex128]
"""Points as x + iy."""
Curves: TypeAlias = NDArray[np.float64]
"""Shape (n, 4, 2): the control points of cubic Béziers."""
Parameters: TypeAlias = NDArray[np.float64]
"""Positions on a chain of cubics: the index of a curve plus its t."""
Boxes: TypeAlias = NDArray[np.float64]
"""Shape (n, 4): left, top, right and bottom."""
Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, right and bottom."""

Geometries: TypeAlias = NDArray[np.object_]
"""Shapely geometries."""
Records: TypeAlias = NDArray[np.void]
"""A structured array, with named columns."""
