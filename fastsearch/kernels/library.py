"""The kernels as object code: compiled once, cached, and linked into each later run.

Importing numba and loading its own cache takes longer than most whole runs, whereas linking
needs only llvmlite. numba does not promise that its code can be used so. If it cannot, `load`
says so, and the kernels are compiled in memory in the ordinary way.
"""

import ctypes
import logging
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from .. import cache
from ..children import start_child

# Each of these is compiled by a process of its own, at the same time.
OBJECTS = ("build,scan", "fetch,parse,format_rows,count_matches")
_PROTOTYPE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)
_PLAIN_SWITCHES = ("FASTSEARCH_PLAIN_NUMBA", "NUMBA_BOUNDSCHECK", "NUMBA_DISABLE_JIT")


class Library:
    def __init__(self, machine: Any, objects: list[bytes]) -> None:
        import llvmlite.binding as llvm

        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        for code in objects:
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self._entries = {}
        for name in ",".join(OBJECTS).split(","):
            if not (address := self._engine.get_function_address(f"fastsearch_{name}")):
                raise LookupError(name)
            self._entries[name] = _PROTOTYPE(address)

    def entry(self, name: str) -> Callable[..., int]:
        return self._entries[name]


def load() -> Library | None:
    if any(os.environ.get(name, "0") not in ("", "0") for name in _PLAIN_SWITCHES):
        return None
    try:
        machine, host = _machine()
        keys = [repr((names, host)).encode() + _sources() for names in OBJECTS]
        objects = [code for code in map(cache.load, keys) if code]
        if len(objects) < len(keys):
            news = "compiling the kernels, which takes some seconds; later runs start at once"
            _tell(news, progress=True)
            objects = _compile()
            if not all(map(cache.store, keys, objects)) and (folder := cache.folder()):
                _tell(f"cannot write to {folder}; set FASTSEARCH_CACHE to a folder to keep them in")
        return Library(machine, objects)
    except Exception as error:
        _tell(f"the kernels cannot be saved here ({error}), so every run compiles them")
        return None


def _machine() -> tuple[Any, tuple[str, ...]]:
    """LLVM's model of this processor, and all but our source that the code depends on."""
    import llvmlite.binding as llvm
    import numpy
    from llvmlite import __version__  # It stands for numba's, which is slow to ask for.

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu = llvm.get_process_triple(), llvm.get_host_cpu_name()
    features = llvm.get_host_cpu_features().flatten()
    target = llvm.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "default"
    machine = target.create_target_machine(
        cpu, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )
    return machine, (__version__, numpy.__version__, sys.version, triple, cpu, features)


def _compile() -> list[bytes]:
    """In other processes: they use two cores, and take numba's memory with them when they end."""
    with ExitStack() as stack:
        children = [stack.enter_context(start_child(_serve, names)) for names in OBJECTS]
        objects = [child.stdout.read() if child.stdout else b"" for child in children]
        for child, output in zip(children, objects, strict=True):
            if child.wait() or not output:
                raise RuntimeError(output.decode(errors="replace")[-200:] or "the compiler stopped")
    return objects


def _serve(names: str) -> None:
    """A compiler process: it writes object code or an error, and does not outlive its parent."""
    import gc
    import threading

    def end_with_parent() -> None:
        os.read(0, 1)
        os._exit(1)

    gc.disable()
    threading.Thread(target=end_with_parent, daemon=True).start()
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Nothing that numba prints may get into the code.
    try:
        from .compiler import object_code

        output, status = object_code(_machine()[0], names.split(",")), 0
    except Exception as error:
        output, status = repr(error).encode(), 1
    with results:
        results.write(output)
    os._exit(status)


def _sources() -> bytes:
    """All the source that the machine code depends on."""
    here = os.path.dirname(__file__)
    paths = []
    for folder in here, os.path.join(here, os.pardir, "model"):
        names = sorted(name for name in os.listdir(folder) if name.endswith(".py"))
        paths += [os.path.join(folder, name) for name in names]
    sources = b""
    for path in paths:
        with open(path, "rb") as file:
            sources += file.read()
    return sources


def _tell(message: str, progress: bool = False) -> None:
    logging.getLogger("fastsearch").warning("fastsearch: %s", message, extra={"progress": progress})
