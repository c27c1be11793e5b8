"""Marks functions as kernels, and calls them, without importing numba.

A kernel takes ints, flat arrays and records, and returns an int. A record is any class with
annotated fields; the kernel sees those that are ints, arrays or records in their turn.
"""

from collections import namedtuple
from collections.abc import Callable
from functools import cache, partial, wraps
from typing import Any, TypeVar, cast, get_args, get_origin

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])
Runner = Callable[..., int]
KERNELS: dict[str, Runner] = {}  # by name: the plain function, which is what gets compiled
WITH_GIL: set[Runner] = set()
HELPERS: list[Callable[..., Any]] = []

# Index with u(i) in a hot loop: numba then leaves out its test for a negative index.
u = np.uint64


def interpreted(function: Runner) -> Runner:
    """A kernel run as Python. A memoryview gives ints, which unlike numpy's never wrap."""
    return lambda *arguments: function(*rebuilt(function, arguments, memoryview))


# How kernels run. Their package sets it once, when it is imported.
runner_of: Callable[[Runner], Runner] = interpreted


def kernel(function: Function) -> Function:
    """An entry point, which Python calls."""
    KERNELS[name_of(function)] = function

    @wraps(function)
    def call(*arguments: Any) -> int:
        return runner_of(function)(*arguments)

    return cast(Function, call)


def prepared(call: Runner, *arguments: Any) -> Callable[[], int]:
    """A kernel with its arguments, for many short calls. They are checked once; the GIL stays."""
    runner = runner_of(vars(call)["__wrapped__"])
    return getattr(runner, "prepare", partial(partial, runner))(*arguments)


def kernel_with_gil(function: Function) -> Function:
    """A kernel that calls Python's C interface. All others release the GIL."""
    WITH_GIL.add(function)
    return kernel(function)


def helper(function: Function) -> Function:
    """A function that only kernels and other helpers call."""
    HELPERS.append(function)
    return function


@helper
def wide(number: int) -> int:
    """An element of a narrow array in 64 bits. To numba, `int` leaves it narrow."""
    return 0 + number


def name_of(function: Runner) -> str:
    return f"{function.__module__}.{function.__name__}".replace(".", "_")


@cache
def parts(declared: Any) -> dict[str, Any]:
    """A kernel's parameters or a record's fields, each as `int`, a dtype or a record's class."""
    found: dict[str, Any] = {}
    for name, kind in getattr(declared, "__annotations__", {}).items():
        while hasattr(kind, "__value__") or get_origin(kind) in (np.ndarray, np.dtype):
            kind = get_args(kind)[-1] if get_args(kind) else kind.__value__
        if not isinstance(kind, type) or name == "return":
            continue
        if np.generic in kind.__mro__:
            found[name] = np.dtype(kind)
        elif kind is int or parts(cast(Any, kind)):
            found[name] = kind
    return found


@cache
def as_tuple(record: Any) -> Any:
    """The named tuple that stands for a record inside a kernel."""
    if getattr(record, "_fields", None) == tuple(parts(record)):
        return record
    return namedtuple(record.__name__, parts(record))


def rebuilt(declared: Any, values: Any, view: Callable[[Any], Any]) -> list[Any]:
    """The arguments with each record as its named tuple, and each array through `view`."""
    result = []
    for kind, value in zip(parts(declared).values(), values, strict=True):
        if kind is int:
            result.append(int(value))
        elif isinstance(kind, np.dtype):
            result.append(view(value))
        else:
            fields = [getattr(value, name) for name in parts(kind)]
            result.append(as_tuple(kind)(*rebuilt(kind, fields, view)))
    return result


def slots_of(function: Runner) -> dict[str, Any]:
    """What machine code is passed, by expressions such as `matches.row`: arrays, and then ints."""
    return dict(sorted(_leaves(function, "").items(), key=lambda leaf: leaf[1] is int))


def _leaves(declared: Any, prefix: str) -> dict[str, Any]:
    found = {}
    for name, kind in parts(declared).items():
        if kind is int or isinstance(kind, np.dtype):
            found[prefix + name] = kind
        else:
            found.update(_leaves(kind, f"{prefix}{name}."))
    return found
