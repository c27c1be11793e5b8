"""Kernels as cached object code. This room knows nothing of puzzles.

Importing numba takes longer than most whole runs. So a child process compiles the kernels once
(`compiler`), the code is kept (`cache`), and later runs only link it (`loader`).
"""

from .declare import helper, kernel, kernel_with_gil, u
from .primitives import (
    append_odd,
    call_c,
    close_file,
    copy_eight,
    open_file,
    prefetch,
    rarely,
    read_into,
)

__all__ = [
    "append_odd", "call_c", "close_file", "copy_eight", "helper", "kernel", "kernel_with_gil",
    "open_file", "prefetch", "rarely", "read_into", "u",
]  # fmt: skip
