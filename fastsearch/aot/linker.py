"""Links object code into this process, and calls it with the GIL released."""

import ctypes
import struct
from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from .declare import Runner, leaves, name_of, parts

# Each kernel is a C function of one array: an int's value, or an array object's address.
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)


@cache
def processor() -> tuple[str, str, str]:
    """Its architecture, model and features."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    triple, model, features = processor()
    target = llvm.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(
        model, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


class Linked:
    def __init__(self, objects: Sequence[bytes]) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        for code in objects:
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self.runner_of = cache(self._runner_of)

    def _runner_of(self, function: Runner) -> Runner:
        if not (address := self._engine.get_function_address(name_of(function))):
            raise LookupError(f"{function.__name__} was not compiled")
        entry, names, kinds = _ENTRY(address), list(parts(function)), leaves(function)
        spread, pack = attrgetter(*kinds, "__class__"), struct.Struct(f"{len(kinds)}q").pack
        arrays = [(at, kind) for at, kind in enumerate(kinds.values()) if kind is not int]

        def run(*arguments: Any) -> int:
            values = spread(SimpleNamespace(**dict(zip(names, arguments, strict=True))))
            slots = list(values[:-1])
            for at, dtype in arrays:
                array = slots[at]
                # Machine code would read anything else as if it were such an array.
                if not (
                    type(array) is np.ndarray
                    and array.dtype == dtype
                    and array.ndim == 1
                    and array.flags.c_contiguous
                ):
                    raise TypeError(f"{list(kinds)[at]} must be a flat array of {dtype}")
                slots[at] = id(array)
            return entry(pack(*slots))

        return run
