"""Compiles the kernels with numba, in memory or to an object file."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.extending import register_jitable

from . import automaton, fetch, intrinsics, parse, rows, scan, tally  # noqa: F401 (they register)
from .declare import HELPERS, KERNELS, dtype_of, is_tuple, parts

# Without reference counts or checked division, the code needs nothing of numba's runtime.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
# What object code may still call, all of it from the C library.
_EXTERNAL = ("memcpy", "memmove", "memset", "open", "read", "close")


class NotStandalone(Exception):
    """This version of numba made code that cannot run without it."""


@cache
def _register() -> None:
    for function in HELPERS:
        register_jitable(forceinline=True, **_OPTIONS)(function)
    for function in KERNELS:
        register_jitable(**_OPTIONS)(function)


@cache
def jitted(function: Callable[..., int]) -> Callable[..., int]:
    """A kernel compiled the ordinary way, which also honours NUMBA_BOUNDSCHECK."""
    _register()
    return numba.njit(nogil=True, **_OPTIONS)(function)


def object_code(machine: Any, names: Sequence[str]) -> bytes:
    """Each named kernel as a C function `int64 fastsearch_NAME(void **pointers, int64 *sizes)`."""
    _register()
    signature = numba.int64(
        numba.types.CPointer(numba.types.voidptr), numba.types.CPointer(numba.int64)
    )
    module = None
    for function in (function for function in KERNELS if function.__name__ in names):
        entry = numba.cfunc(signature)(_unpacker(function))
        part = llvm.parse_assembly(entry.inspect_llvm())
        for symbol in (*part.functions, *part.global_variables):
            if symbol.name == entry.native_name:
                symbol.name = f"fastsearch_{function.__name__}"
            elif not symbol.is_declaration:
                symbol.linkage = "internal"
        if module is None:
            module = part
        else:
            module.link_in(part)
    assert module is not None
    passes = llvm.create_new_module_pass_manager()
    passes.add_ipsccp_pass()  # Proves that no kernel fails, which cuts off numba's error paths.
    passes.add_simplify_cfg_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    for symbol in (*module.functions, *module.global_variables):
        if symbol.is_declaration and not (
            symbol.name.startswith("llvm.") or symbol.name in _EXTERNAL
        ):
            raise NotStandalone(symbol.name)
    return bytes(machine.emit_object(module))


def _unpacker(function: Callable[..., int]) -> Callable[..., int]:
    """A function of (pointers, sizes) that rebuilds a kernel's arguments and calls it."""
    scope = {"function": function, "carray": numba.carray, "np": np}

    def arguments(declared: Any, slots: Iterator[int]) -> Iterator[str]:
        for kind in parts(declared).values():
            if is_tuple(kind):
                scope[kind.__name__] = kind
                yield f"{kind.__name__}({', '.join(arguments(kind, slots))})"
            elif kind is int:
                yield f"sizes[{next(slots)}]"
            else:
                slot = next(slots)
                yield f"carray(pointers[{slot}], sizes[{slot}], np.{dtype_of(kind)})"

    return eval(
        f"lambda pointers, sizes: function({', '.join(arguments(function, count()))})", scope
    )
