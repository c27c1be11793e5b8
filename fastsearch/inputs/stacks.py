"""The header of a .npy file, which says where its grids lie."""

import warnings
from math import prod
from typing import IO, NamedTuple

import numpy as np

from ..model.errors import MAX_BYTES, InputError, check_cells, counted

MAGIC = b"\x93NUMPY"
REMEDY = "save an array of dtype U1 or S1, shaped (rows, columns) or (puzzles, rows, columns)"


class Stack(NamedTuple):
    """What the header says."""

    dtype: str
    puzzles: int
    shape: tuple[int, ...]  # of one puzzle
    by_column: bool  # Fortran order, in which no puzzle lies in one piece

    @property
    def puzzle_bytes(self) -> int:
        return prod(self.shape) * np.dtype(self.dtype).itemsize


def read_header(file: IO[bytes]) -> Stack:
    formats = np.lib.format
    try:
        with warnings.catch_warnings(action="ignore"):
            first = formats.read_magic(file) == (1, 0)
            read = formats.read_array_header_1_0 if first else formats.read_array_header_2_0
            shape, by_column, dtype = read(file)
    except OSError:
        raise
    except Exception:  # The header is a Python literal, and its parsers raise many things.
        raise InputError(f"the header of the array is damaged; {REMEDY}") from None
    if dtype.hasobject:
        raise InputError(f"the array holds pickled objects, which are never loaded; {REMEDY}")
    as_rows = len(shape) == 1 and dtype.kind in "SU" and dtype.str[2:] != "1"
    if dtype.kind not in "SUiu" or not (as_rows or len(shape) in (2, 3)) or min(shape) < 0:
        raise InputError(f"the array is of dtype {dtype} and shape {shape}; {REMEDY}")
    stack = Stack(dtype.str, *((shape[0], shape[1:]) if len(shape) == 3 else (1, shape)), by_column)
    check_cells(prod(stack.shape))
    if not stack.puzzles or not stack.puzzle_bytes:
        raise InputError(f"the array of shape {shape} is empty; {REMEDY}")
    if stack.puzzle_bytes * (stack.puzzles if by_column else 1) > MAX_BYTES:
        raise InputError("the array is over the limit of 1 GiB; save it as dtype S1, in C order")
    return stack


def cut_short(stack: Stack) -> InputError:
    return InputError(
        f"the array is cut short of its {counted(stack.puzzles, 'puzzle')}; save it again"
    )
