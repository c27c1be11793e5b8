"""Calls machine code with Python's arguments, and with the GIL released."""

import ctypes
import struct
from typing import Any

import numpy as np

from .declare import WITH_GIL, Runner, leaves, parts

# Each kernel is a C function of one array: an int's value, or an array object's address.
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)
_ENTRY_WITH_GIL = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)


def runner_at(function: Runner, address: int) -> Runner:
    """The kernel `function`, whose machine code is at this address."""
    kinds = leaves(function)
    arrays = {name: kind for name, kind in kinds.items() if kind is not int}
    # Machine code would read anything else as if it were such an array.
    checks = [
        f"type(_ := {name}) is _ndarray and _.dtype == _dtypes[{at}] "
        f"and (_.strides == ({dtype.itemsize},) or _.shape in ((0,), (1,)))"
        for at, (name, dtype) in enumerate(arrays.items())
    ]
    slots = ", ".join(f"id({name})" if name in arrays else name for name in kinds)
    scope: dict[str, Any] = {
        "_ndarray": np.ndarray,
        "_dtypes": list(arrays.values()),
        "_entry": (_ENTRY_WITH_GIL if function in WITH_GIL else _ENTRY)(address),
        "_pack": struct.Struct(f"{len(kinds)}q").pack,
    }
    # Written out as source, a call costs a third of what a loop over its arrays would.
    lines = [f"def run({', '.join(parts(function))}):"]
    for name, check in zip(arrays, checks, strict=True):
        cause = f"{name} is not a flat array of {arrays[name]}"
        lines.append(f"  if not ({check}): raise TypeError({cause!r})")
    exec("\n".join([*lines, f"  return _entry(_pack({slots}))"]), scope)
    return scope["run"]
