"""The caller's arrays in the layouts that C reads, copied only where they must be."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))


def _real(name: str, value: ArrayLike) -> NDArray[Any]:
    array = np.asarray(value)
    if array.dtype in _FLOATS:
        return array
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    # Floats stay floats, since their rounding decides whether a point lies on a surface.
    short = array.dtype.kind == "f" and array.itemsize <= 4
    return array.astype(np.float32 if short else np.float64)


def vectors(name: str, value: ArrayLike) -> NDArray[Any]:
    """Rows of three adjacent floats or doubles, any distance apart."""
    array = _real(name, value)
    if array.ndim != 2 or array.shape[1] != 3:
        raise ValueError(f"{name} must have the shape (N, 3), not {array.shape}")
    row, column = array.strides
    if column == array.itemsize and row >= 3 * column and array.flags.aligned:
        return array
    return array.copy()


def doubles(name: str, value: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.float64]:
    array = _real(name, value)
    if array.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {array.shape}")
    return array.astype(np.float64, order="C")


def vector(name: str, value: ArrayLike) -> Sequence[Any]:
    """Three numbers. A tuple passes as it is, since NumPy would slow a small call."""
    if isinstance(value, tuple) and len(value) == 3:
        return value
    return tuple(doubles(name, value, (3,)).tolist())


def indices(value: ArrayLike, vertex_count: int) -> NDArray[np.uint32]:
    array = np.asarray(value)
    if array.dtype.kind not in "iu":
        raise TypeError(f"faces must hold integers, not {array.dtype}")
    if array.ndim != 2 or array.shape[1] != 3:
        raise ValueError(f"faces must be triangles, of the shape (N, 3), not {array.shape}")
    # Before they are narrowed, which could turn a wrong index into a right one.
    for index in (array.min(), array.max()) if array.size else ():
        if not 0 <= index < vertex_count:
            raise ValueError(f"faces name vertex {index}, but there are {vertex_count} vertices")
    if array.dtype == np.int32:
        array = array.view(np.uint32)
    return np.require(array, np.uint32, ["C_CONTIGUOUS", "ALIGNED"])
