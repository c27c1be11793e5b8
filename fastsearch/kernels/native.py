"""Calls kernels as machine code, with the GIL released."""

import ctypes
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, ParamSpec

from . import library
from .declare import dtype_of, is_tuple, parts

Arguments = ParamSpec("Arguments")
_lock = threading.Lock()
_loaded: list[library.Library | None] = []


def load() -> library.Library | None:
    """The kernels as object code, compiled now if need be; None to use plain numba."""
    if not _loaded:
        with _lock:
            if not _loaded:
                _loaded.append(library.load())
    return _loaded[0]


def call(
    kernel: Callable[Arguments, int], *arguments: Arguments.args, **_: Arguments.kwargs
) -> int:
    code = load()
    if code is None and os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        return kernel(*map(_viewed, arguments))  # type: ignore[call-arg]
    if code is None:
        from .compiler import jitted

        with _lock:
            compiled = jitted(kernel)
        return compiled(*arguments)
    pointers, sizes = [], []
    for (name, dtype), value in zip(_slots(kernel), _flat(arguments), strict=True):
        if dtype is None:
            pointers.append(0)
            sizes.append(value)
        elif value.dtype == dtype and value.ndim == 1 and value.flags.c_contiguous:
            pointers.append(value.ctypes.data)
            sizes.append(len(value))
        else:  # Machine code would read it as something else.
            raise TypeError(f"{name} must be a flat, contiguous array of {dtype}")
    slots = len(sizes)
    return code.entry(kernel.__name__)(
        (ctypes.c_void_p * slots)(*pointers), (ctypes.c_int64 * slots)(*sizes)
    )


@cache
def _slots(declared: Any) -> list[tuple[str, Any]]:
    """The name and dtype (None for an int) of each argument, with named tuples spread out."""
    slots: list[tuple[str, Any]] = []
    for name, kind in parts(declared).items():
        slots += (
            _slots(kind) if is_tuple(kind) else [(name, None if kind is int else dtype_of(kind))]
        )
    return slots


def _viewed(value: Any) -> Any:
    """For a kernel run as Python. A memoryview gives ints, which unlike numpy's never wrap."""
    if isinstance(value, tuple):
        return type(value)(*map(_viewed, value))
    return value if isinstance(value, int) else memoryview(value)


def _flat(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, tuple):
            yield from _flat(value)
        else:
            yield value
