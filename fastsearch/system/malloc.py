"""How the process takes memory from the system."""

import ctypes
import sys
from contextlib import suppress

# glibc's names for the size from which a block gets pages of its own, and for how much is kept.
_M_MMAP_THRESHOLD, _M_TRIM_THRESHOLD, _M_TOP_PAD = -3, -1, -2
_LARGEST_KEPT, _MOST_KEPT, _TAKEN_AT_ONCE = 32 << 20, 64 << 20, 1 << 20


def keep_freed_memory() -> None:
    """Reuse buffers. By default each goes back to the system, and the next is faulted in afresh."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # It is another C library.
            set_option = ctypes.CDLL(None).mallopt
            set_option(_M_MMAP_THRESHOLD, _LARGEST_KEPT)
            set_option(_M_TRIM_THRESHOLD, _MOST_KEPT)
            set_option(_M_TOP_PAD, _TAKEN_AT_ONCE)
