"""Marks functions for the compiler, without importing numba."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, get_args

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])
KERNELS: list[Callable[..., int]] = []
HELPERS: list[Callable[..., Any]] = []

# Index with u(i) in a hot loop: numba then leaves out its test for a negative index.
u = np.uint64


def kernel(function: Function) -> Function:
    """An entry point. It returns an int, and takes ints, flat arrays and named tuples of those."""
    KERNELS.append(function)
    return function


def helper(function: Function) -> Function:
    """A function that only kernels call."""
    HELPERS.append(function)
    return function


def prefetch(array: Any, index: int) -> None:
    """Ask the processor to fetch `array[index]` early. Only a hint: any index is harmless."""


def rarely(condition: Any) -> bool:
    """The condition, with a hint to lay out code and registers for its being false."""
    return bool(condition)


def append_odd(values: Any, start: int, out: Any, size: int) -> int:
    """Append to `out[:size]` the indexes of the odd ones of eight values. Returns the new size.

    Compiled, it is a few vector instructions with no branch, and always writes eight entries.
    """
    for index in range(start, start + 8):
        out[size] = index
        size += int(values[index] & 1)
    return size


def open_file(paths: Any, start: int) -> int:
    """POSIX `open`, to read, of the path that runs from `start` to a zero; -1 on failure."""
    try:
        return os.open(paths[start:].tobytes().partition(b"\0")[0], os.O_RDONLY)
    except OSError:
        return -1


def read_into(descriptor: int, data: Any, at: int, size: int) -> int:
    """POSIX `read`."""
    try:
        return os.readv(descriptor, [data[at : at + size]])
    except (OSError, AttributeError):
        return -1


def close_file(descriptor: int) -> int:
    os.close(descriptor)
    return 0


@cache
def parts(declared: Any) -> dict[str, Any]:
    """The annotations of a kernel's parameters, or of a named tuple's fields."""
    return {name: kind for name, kind in declared.__annotations__.items() if name != "return"}


def is_tuple(kind: Any) -> bool:
    return hasattr(kind, "_fields")


@cache
def dtype_of(kind: Any) -> np.dtype[Any]:
    """The element type of an annotation such as U32."""
    while arguments := get_args(kind):
        kind = arguments[-1]
    return np.dtype(kind)
