"""The only module that imports numba: compiles the kernels, in memory or to an object file."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba.extending import lower_builtin, register_jitable, type_callable

from . import automaton, parse, rows, scan, tally  # noqa: F401 (they declare the kernels)
from .declare import HELPERS, KERNELS, dtype_of, is_tuple, parts, prefetch, rarely

# Without reference counts or checked division, the code needs nothing of numba's runtime.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
# What object code may still call, all of it from the C library.
_EXTERNAL = ("llvm.", "memcpy", "memmove", "memset")


class NotStandalone(Exception):
    """This version of numba made code that cannot run without it."""


@type_callable(prefetch)
def _type_prefetch(_: Any) -> Any:
    return lambda array, index: numba.void


@lower_builtin(prefetch, numba.types.Array, numba.types.Integer)
def _lower_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    pointer, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
    address = builder.bitcast(builder.gep(data, [arguments[1]]), pointer)
    kind = ir.FunctionType(ir.VoidType(), [pointer, int32, int32, int32])
    hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
    builder.call(hint, [address, int32(0), int32(3), int32(1)])  # to read, kept near, as data
    return context.get_dummy_value()


@type_callable(rarely)
def _type_rarely(_: Any) -> Any:
    return lambda condition: numba.boolean


@lower_builtin(rarely, numba.boolean)
def _lower_rarely(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bit = ir.IntType(1)
    hint = builder.module.declare_intrinsic("llvm.expect", [bit], ir.FunctionType(bit, [bit, bit]))
    return builder.call(hint, [arguments[0], bit(0)])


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


def object_code(machine: Any) -> bytes:
    """Every kernel as a C function `int64 fastsearch_NAME(void **pointers, int64 *sizes)`."""
    _register()
    signature = numba.int64(
        numba.types.CPointer(numba.types.voidptr), numba.types.CPointer(numba.int64)
    )
    module = None
    for function in KERNELS:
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
        if symbol.is_declaration and not symbol.name.startswith(_EXTERNAL):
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
