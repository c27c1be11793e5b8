"""Links object code: into a library with the system's linker, or else in memory with llvmlite."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm


def target_machine(for_library: bool) -> Any:
    """The oldest processor of this architecture, so that a wheel runs wherever numpy does."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    if for_library:
        return target.create_target_machine("generic", opt=3, reloc="pic", codemodel="default")
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine("generic", opt=3, reloc=relocation, jit=True)


def library_of(objects: Sequence[bytes]) -> bytes:
    """A shared library. Raises OSError or CalledProcessError if the system cannot make one."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.o") for number in range(len(objects))]
        for path, code in zip(paths, objects, strict=True):
            path.write_bytes(code)
        library = Path(folder, "kernels")
        subprocess.run(["cc", "-shared", "-o", library, *paths], check=True, capture_output=True)
        return library.read_bytes()


def can_make_library() -> bool:
    """Known by trying, since a machine may have `cc` and lack the files that it links with."""
    machine, nothing = target_machine(for_library=True), llvm.parse_assembly("")
    try:
        return os.name == "posix" and bool(library_of([machine.emit_object(nothing)]))
    except (OSError, subprocess.CalledProcessError):
        return False


def link_in_memory(objects: Sequence[bytes]) -> Callable[[str], int]:
    """Gives the address of a function by its name. The code lives as long as that is kept."""
    machine = target_machine(for_library=False)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    for code in objects:
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine.get_function_address
