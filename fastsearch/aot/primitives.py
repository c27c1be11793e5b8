"""What kernels may call besides helpers, as Python. `intrinsics` has the compiled forms."""

import ctypes
import os
from collections.abc import Callable
from typing import Any, TypeVar

Record = TypeVar("Record")
BLOCK = 16  # the bytes that any processor takes in one instruction


def prefetch(array: Any, index: int) -> None:
    """Ask the processor to fetch `array[index]` early. Only a hint: any index is harmless."""


def rarely(condition: Any) -> bool:
    """The condition, with a hint to lay out code and registers for its being false."""
    return bool(condition)


def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set. There is one."""
    return (bits & -bits).bit_length() - 1


def append_odd(values: Any, start: int, out: Any, size: int) -> int:
    """Append to `out[:size]` the indexes of the odd ones of eight values. Returns the new size.

    Compiled, it is a few vector instructions with no branch, and always writes eight entries.
    """
    for index in range(start, start + 8):
        out[size] = index
        size += int(values[index] & 1)
    return size


def copy_block(source: Any, start: int, target: Any, at: int) -> None:
    """Copy BLOCK bytes, whatever the elements. Compiled, it is one load and one store."""
    for i, value in enumerate([source[start + i] for i in range(BLOCK // source.itemsize)]):
        target[at + i] = value


def bytes_between(data: Any, at: int, low: int, high: int) -> int:
    """A bit for each of BLOCK bytes, from the lowest: whether it lies in a closed range."""
    return sum((low <= data[at + i] <= high) << i for i in range(BLOCK))


def bytes_equal(data: Any, at: int, other: int) -> int:
    """The same, for whether each equals its like in another block."""
    return sum((data[at + i] == data[other + i]) << i for i in range(BLOCK))


def record_at(record: Callable[..., Record], values: Any, at: int) -> Record:
    """A named tuple of ints, from as many values as it has fields."""
    return record(*values[at:][: len(record.__annotations__)])


def call_c(address: int, first: int, second: int, third: int) -> int:
    """Call a C function of up to three numbers or pointers. It ignores any that it lacks."""
    return ctypes.PYFUNCTYPE(*[ctypes.c_int64] * 4)(address)(first, second, third)


def open_file(paths: Any, start: int) -> int:
    """POSIX `open`, to read, of the path that runs from `start` to a zero; -1 on failure."""
    try:
        return os.open(bytes(paths[start : start + 4097]).partition(b"\0")[0], os.O_RDONLY)
    except OSError:
        return -1


def read_into(descriptor: int, data: Any, at: int, size: int) -> int:
    """POSIX `read`."""
    try:
        return os.readv(descriptor, [data[at : at + size]])
    except (OSError, AttributeError):
        return -1


def close_file(descriptor: int) -> int:
    os.close(descriptor)
    return 0
