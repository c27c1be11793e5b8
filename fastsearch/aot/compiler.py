"""Compiles kernels with numba: to object code, or in memory where bounds are to be checked."""

import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.extending import register_jitable

from .declare import HELPERS, KERNELS, WITH_GIL, Runner, as_tuple, parts, rebuilt, slots_of
from .intrinsics import array_at
from .linker import target_machine

# Without reference counts or checked division, the code needs nothing of numba's runtime.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# What object code may still call, all of it from the C library.
_EXTERNAL = ("memcpy", "memmove", "memset", "memcmp", "bcmp", "open", "read", "close")


class NotStandalone(Exception):
    """This version of numba made code that cannot run without it."""


@cache
def kernels_in(package: str) -> list[str]:
    """The names of a package's kernels. Their helpers become known to numba."""
    for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)
    for function in HELPERS:
        register_jitable(forceinline=True, **_OPTIONS)(function)
    return list(KERNELS)


@cache
def jitted(package: str, function: Runner) -> Runner:
    """A kernel compiled the ordinary way, which also honours NUMBA_BOUNDSCHECK."""
    kernels_in(package)
    compiled = numba.njit(nogil=function not in WITH_GIL, **_OPTIONS)(function)
    return lambda *arguments: compiled(*rebuilt(function, arguments, lambda array: array))


def object_code(package: str, for_library: bool, name: str) -> bytes:
    """A kernel as the C function `int64 NAME(int64 *slots)`."""
    kernels_in(package)
    signature = numba.int64(numba.types.CPointer(numba.int64))
    entry = numba.cfunc(signature, error_model="numpy", _nrt=False)(_unpacker(KERNELS[name]))
    module, machine = llvm.parse_assembly(entry.inspect_llvm()), target_machine(for_library)
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name == entry.native_name:
            symbol.name = name
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = True
    builder = llvm.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager()
    passes.add_ipsccp_pass()  # Proves that the kernel cannot fail, which cuts numba's error paths.
    passes.add_simplify_cfg_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, builder)
    for symbol in (*module.functions, *module.global_variables):
        if symbol.is_declaration and not symbol.name.startswith(("llvm.", *_EXTERNAL)):
            raise NotStandalone(f"{name} needs {symbol.name}")
    return bytes(machine.emit_object(module))


def _unpacker(function: Runner) -> Runner:
    """A function of the slots that rebuilds a kernel's arguments and calls it."""
    register_jitable(forceinline=True, **_OPTIONS)(function)
    scope = {"function": function, "array_at": array_at, "np": np}
    slots = {name: f"slots[{at}]" for at, name in enumerate(slots_of(function))}

    def arguments(declared: Any, prefix: str) -> Iterator[str]:
        for name, kind in parts(declared).items():
            if kind is int:
                yield slots[prefix + name]
            elif isinstance(kind, np.dtype):
                yield f"array_at({slots[prefix + name]}, np.{kind.type.__name__})"
            else:
                scope[record := f"record{id(kind)}"] = as_tuple(kind)
                yield f"{record}({', '.join(arguments(kind, f'{prefix}{name}.'))})"

    unpacker = eval(f"lambda slots: function({', '.join(arguments(function, ''))})", scope)
    unpacker.__qualname__ = function.__name__  # as a profiler shows it
    return unpacker
