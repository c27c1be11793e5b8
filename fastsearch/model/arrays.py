"""Names for the flat arrays that everything is made of, and helpers for ranges within them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# As in numpy.typing, which is slow to import.
Element = TypeVar("Element", bound=np.generic)
NDArray = np.ndarray[Any, np.dtype[Element]]

Bools = NDArray[np.bool_]
U8 = NDArray[np.uint8]
U32 = NDArray[np.uint32]
I8 = NDArray[np.int8]
I16 = NDArray[np.int16]
I32 = NDArray[np.int32]
I64 = NDArray[np.int64]
F32 = NDArray[np.float32]
F64 = NDArray[np.float64]


def bounds_of(sizes: "ArrayLike") -> I64:
    """Bounds for items of these sizes laid end to end: item i is `bounds[i]:bounds[i + 1]`."""
    sizes = np.asarray(sizes, np.int64)
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def cleared(size: int) -> I32:
    """Zeros, for a table that is read before it is written.

    Each page of `np.zeros` would then be faulted in twice, and the second time stops every thread.
    """
    return np.full(size, 0, np.int32)


def run_bounds(values: NDArray[Any]) -> list[int]:
    """Bounds for the runs of equal values."""
    return [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]


def owners(bounds: I64) -> I64:
    """For each element, the item that it belongs to."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def owners_of(bounds: I64, elements: "ArrayLike") -> I64:
    """`owners`, for just these elements."""
    return np.searchsorted(bounds, np.asarray(elements), "right") - 1


def text_of(points: U32) -> str:
    return points.astype("<u4", copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def ranges(start: "ArrayLike", sizes: "ArrayLike") -> I64:
    """`start[i]:start[i] + sizes[i]` for every i, laid end to end."""
    bounds = bounds_of(sizes)
    return np.repeat(np.asarray(start) - bounds[:-1], np.diff(bounds)) + np.arange(bounds[-1])


def spans(bounds: I64, budget: int) -> Iterator[tuple[int, int]]:
    """Group neighbouring items up to a total size of `budget`. A larger item stands alone."""
    first, count = 0, len(bounds) - 1
    while first < count:
        stop = max(first + 1, int(np.searchsorted(bounds, bounds[first] + budget, "right")) - 1)
        yield first, stop
        first = stop


def distinct(points: U32) -> list[int]:
    """The values that occur, in order. They are code points, so a table beats a sort."""
    if not len(points):
        return []
    seen = np.zeros(int(points.max()) + 1, bool)
    seen[points] = True
    return np.flatnonzero(seen).tolist()
