"""Kernels as machine code that runs without numba. This room knows nothing of puzzles.

Importing numba takes longer than most whole runs. So the kernels are compiled when the package is
built (`build`, `compiler`, `linker`), and a run only opens the result (`loader`, `calls`).
"""

from .declare import helper, kernel, kernel_with_gil, u, wide
from .primitives import (
    BLOCK,
    append_odd,
    bytes_between,
    bytes_equal,
    call_c,
    close_file,
    copy_block,
    lowest_bit,
    open_file,
    prefetch,
    rarely,
    read_into,
    record_at,
)

__all__ = [
    "BLOCK", "append_odd", "bytes_between", "bytes_equal", "call_c", "close_file", "copy_block",
    "helper", "kernel", "kernel_with_gil", "lowest_bit", "open_file", "prefetch", "rarely",
    "read_into", "record_at", "u", "wide",
]  # fmt: skip
