"""Calls machine code with Python's arguments, and with the GIL released."""

import ctypes
import struct
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

import numpy as np

from .declare import WITH_GIL, Runner, parts, slots_of

# Each kernel is a C function of one array: an int's value, or an array object's address.
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)
_ENTRY_WITH_GIL = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)

# Machine code would read anything else as if it were a flat array of the declared type.
_traits_of = attrgetter("__class__", "dtype", "ndim", "flags.c_contiguous")


def runner_at(function: Runner, address: int) -> Runner:
    """The kernel `function`, whose machine code is at this address."""
    with_gil = _ENTRY_WITH_GIL(address)
    entry = with_gil if function in WITH_GIL else _ENTRY(address)
    parameters, kinds = list(parts(function)), slots_of(function)
    traits = [(np.ndarray, kind, 1, True) for kind in kinds.values() if kind is not int]
    values_of, pack = attrgetter(*kinds), struct.Struct(f"{len(kinds)}q").pack

    def slots(arguments: tuple[Any, ...]) -> bytes:
        values = values_of(SimpleNamespace(**dict(zip(parameters, arguments, strict=True))))
        values = values if len(kinds) > 1 else (values,)
        arrays, numbers = values[: len(traits)], values[len(traits) :]
        if (found := list(map(_traits_of, arrays))) != traits:
            name = next(name for name, a, b in zip(kinds, found, traits, strict=False) if a != b)
            raise TypeError(f"{name} is not a flat array of {kinds[name]}")
        return pack(*map(id, arrays), *numbers)

    def run(*arguments: Any) -> int:
        return entry(slots(arguments))

    def prepare(*arguments: Any) -> Callable[[], int]:
        call = partial(with_gil, slots(arguments))
        vars(call)["arguments"] = arguments  # The slots hold only their addresses.
        return call

    vars(run)["prepare"] = prepare
    return run
