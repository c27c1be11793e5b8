"""Links object code into this process, and calls it with the GIL released."""

import ctypes
import struct
from collections.abc import Sequence
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from .declare import WITH_GIL, Runner, leaves, name_of, parts

# Each kernel is a C function of one array: an int's value, or an array object's address.
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)
_ENTRY_WITH_GIL = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)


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
