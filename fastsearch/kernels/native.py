"""Calls kernels as machine code, with the GIL released.

Importing numba and loading its own cache takes longer than most whole runs. So the kernels are
compiled once to an object file, which later runs load with llvmlite alone. If that cannot be done,
numba compiles them in memory in the ordinary way.
"""

import ctypes
import os
import sys
import threading
from collections.abc import Callable, Iterable
from typing import Any, ParamSpec

import numpy as np

from .. import cache
from .declare import dtype_of, is_tuple, parts

Arguments = ParamSpec("Arguments")
_PROTOTYPE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)
_lock = threading.Lock()
_loaded: list["Library | None"] = []


def call(
    kernel: Callable[Arguments, int], *arguments: Arguments.args, **_: Arguments.kwargs
) -> int:
    library = load()
    if library is None:
        from .compiler import jitted

        with _lock:
            compiled = jitted(kernel)
        return compiled(*arguments)
    pointers: list[int] = []
    sizes: list[int] = []
    _flatten(kernel, arguments, pointers, sizes)
    slots = len(sizes)
    return library.entry(kernel.__name__)(
        (ctypes.c_void_p * slots)(*pointers), (ctypes.c_int64 * slots)(*sizes)
    )


def _flatten(declared: Any, values: Iterable[Any], pointers: list[int], sizes: list[int]) -> None:
    for (name, kind), value in zip(parts(declared).items(), values, strict=True):
        if kind is int:
            pointers.append(0)
            sizes.append(value)
        elif is_tuple(kind):
            _flatten(kind, value, pointers, sizes)
        elif value.dtype == dtype_of(kind) and value.ndim == 1 and value.flags.c_contiguous:
            pointers.append(value.ctypes.data)
            sizes.append(len(value))
        else:  # Machine code would read it as something else.
            raise TypeError(f"{name} must be a flat, contiguous array of {dtype_of(kind)}")


class Library:
    """Object code, linked into this process."""

    def __init__(self, machine: Any, code: bytes) -> None:
        import llvmlite.binding as llvm

        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self._entries: dict[str, Callable[..., int]] = {}

    def entry(self, name: str) -> Callable[..., int]:
        if name not in self._entries:
            address = self._engine.get_function_address(f"fastsearch_{name}")
            if not address:
                raise LookupError(name)
            self._entries[name] = _PROTOTYPE(address)
        return self._entries[name]


def load() -> Library | None:
    """The kernels as object code, compiled now if need be; None to use plain numba."""
    if not _loaded:
        with _lock:
            if not _loaded:
                _loaded.append(None if _wants_plain_numba() else _load_or_compile())
    return _loaded[0]


def _wants_plain_numba() -> bool:
    switches = "FASTSEARCH_PLAIN_NUMBA", "NUMBA_BOUNDSCHECK", "NUMBA_DISABLE_JIT"
    return any(os.environ.get(name, "0") not in ("", "0") for name in switches)


def _load_or_compile() -> Library | None:
    import llvmlite
    import llvmlite.binding as llvm

    try:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        triple, cpu = llvm.get_process_triple(), llvm.get_host_cpu_name()
        features = llvm.get_host_cpu_features().flatten()
        target = llvm.Target.from_triple(triple)
        relocation = "static" if target.name.startswith("x86") else "default"
        machine = target.create_target_machine(
            cpu, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
        )
        # llvmlite's version stands for numba's, which is slow to ask; they are released in pairs.
        versions = llvmlite.__version__, np.__version__, sys.version, triple, cpu, features
        key = repr(versions).encode() + _sources()
        code = cache.load(key) or _compile(machine, key)
        library = Library(machine, code)
        library.entry("scan")
        return library
    except Exception as error:  # numba does not promise that this route works.
        _tell(f"the kernels cannot be saved here ({error!r}), so every run compiles them")
        return None


def _compile(machine: Any, key: bytes) -> bytes:
    from concurrent.futures import Future

    _tell("compiling the kernels, which takes some seconds; later runs start at once")
    result: Future[bytes] = Future()

    def work() -> None:
        try:
            from .compiler import object_code

            result.set_result(object_code(machine))
        except BaseException as error:
            result.set_exception(error)

    # Off this thread, because LLVM's callbacks into Python would swallow a Ctrl-C.
    threading.Thread(target=work, daemon=True).start()
    code = result.result()
    if not cache.store(key, code) and (folder := cache.folder()):
        _tell(f"cannot write to {folder}; set FASTSEARCH_CACHE to a folder to keep the kernels in")
    return code


def _sources() -> bytes:
    """All the source that the machine code depends on."""
    here = os.path.dirname(__file__)
    paths = [os.path.join(here, os.pardir, "errors.py")]
    for folder in here, os.path.join(here, os.pardir, "model"):
        names = sorted(name for name in os.listdir(folder) if name.endswith(".py"))
        paths += [os.path.join(folder, name) for name in names]
    sources = b""
    for path in paths:
        with open(path, "rb") as file:
            sources += file.read()
    return sources


def _tell(message: str) -> None:
    import logging

    logging.getLogger("fastsearch").warning("fastsearch: %s", message)
