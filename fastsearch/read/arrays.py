"""Puzzles as .npy files: one grid, or a stack of them."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..inputs import ReadOptions
from ..inputs.chunks import Stream, Stretch, stretch_bytes
from ..model.arrays import Bools, NDArray
from ..model.errors import MAX_BYTES, InputError, check_cells, counted
from ..model.grids import is_letter_array, puzzle_of, stack_of
from ..model.log import Log
from ..model.puzzles import Found
from .text.decode import CONTROL

_REMEDY = "save an array of dtype U1 or S1, shaped (rows, columns) or (puzzles, rows, columns)"
# Zero is a hole, or fills out a string.
_IS_CONTROL = np.array([point > 0 and bool(CONTROL.match(chr(point))) for point in range(0xA1)])


class _Stack(NamedTuple):
    """What the header says."""

    dtype: str
    puzzles: int
    shape: tuple[int, ...]  # of one puzzle
    by_column: bool  # Fortran order, in which no puzzle lies in one piece

    @property
    def puzzle_bytes(self) -> int:
        return prod(self.shape) * np.dtype(self.dtype).itemsize


def read_array(data: bytes, path: str, options: ReadOptions, log: Log) -> Iterator[Found]:
    for stretch in cut_array(Stream.of(data, path), options):
        yield from stretch.read(stretch.records.read(""), options, log)


def cut_array(stream: Stream, options: ReadOptions) -> Iterator[Stretch]:
    stack = _read_header(stream)
    each = stack.puzzle_bytes
    step = stack.puzzles if stack.by_column else max(1, stretch_bytes() // each)
    for first in range(0, stack.puzzles, step):
        size = min(step, stack.puzzles - first) * each
        data = stream.read(size)
        if len(data) == size or (len(data) >= each and not stack.by_column):
            yield Stretch(stream.span(data), partial(_read_slice, stack, stream.path, first + 1))
        if len(data) < size:
            whole = counted(stack.puzzles, "puzzle")
            raise InputError(f"the array is cut short of its {whole}; save it again")


def _read_header(file: Any) -> _Stack:
    formats = np.lib.format
    try:
        with warnings.catch_warnings(action="ignore"):
            first = formats.read_magic(file) == (1, 0)
            read = formats.read_array_header_1_0 if first else formats.read_array_header_2_0
            shape, by_column, dtype = read(file)
    except OSError:
        raise
    except Exception:  # The header is a Python literal, and its parsers raise many things.
        raise InputError(f"the header of the array is damaged; {_REMEDY}") from None
    if dtype.hasobject:
        raise InputError(f"the array holds pickled objects, which are never loaded; {_REMEDY}")
    as_rows = len(shape) == 1 and dtype.kind in "SU" and dtype.str[2:] != "1"
    if dtype.kind not in "SUiu" or not (as_rows or len(shape) in (2, 3)) or min(shape) < 0:
        raise InputError(f"the array is of dtype {dtype} and shape {shape}; {_REMEDY}")
    stack = _Stack(
        dtype.str, *((shape[0], shape[1:]) if len(shape) == 3 else (1, shape)), by_column
    )
    check_cells(prod(stack.shape))
    if not stack.puzzles or not stack.puzzle_bytes:
        raise InputError(f"the array of shape {shape} is empty; {_REMEDY}")
    if stack.puzzle_bytes * (stack.puzzles if by_column else 1) > MAX_BYTES:
        raise InputError("the array is over the limit of 1 GiB; save it as dtype S1, in C order")
    return stack


def _read_slice(stack: _Stack, path: str, number: int, data: bytes, *_: object) -> Iterator[Found]:
    """The whole grids of these bytes, of which the first is the file's `number`th."""
    count, several = len(data) // stack.puzzle_bytes, stack.puzzles > 1
    flat = np.frombuffer(data, stack.dtype, count * prod(stack.shape))
    grids = flat.reshape((count, *stack.shape), order="F" if stack.by_column else "C")
    names = [f"{path}:{n}" for n in range(number, number + count)] if several else [path]
    bad = _are_bad(grids)
    apart = np.flatnonzero(bad).tolist() if is_letter_array(grids) else range(count)
    first = 0
    for index in (*apart, count):
        if first < index:
            yield stack_of(grids[first:index], names[first:index])
        first = index + 1
        if index == count:
            return
        try:
            if bad[index]:
                raise InputError(
                    "a cell holds a control character, or a value that is no letter; "
                    "correct it, and use dtype U1 for letters outside ASCII"
                )
            yield replace(puzzle_of(grids[index]), name=names[index])
        except InputError as error:
            which = f"puzzle {number + index}: " * several
            yield InputError(which + error.cause, path, puzzle=names[index])


def _are_bad(grids: NDArray[Any]) -> Bools:
    """For each grid, whether it holds something that cannot be text."""
    kind = grids.dtype.kind
    if kind not in "SU" or not len(grids):
        return np.zeros(len(grids), bool)
    unit = "u1" if kind == "S" else grids.dtype.str[0] + "u4"
    points = np.ascontiguousarray(grids).view(unit).reshape(len(grids), -1)
    if points.min() >= ord(" ") and points.max() < 0x7F:
        return np.zeros(len(grids), bool)
    bad = _IS_CONTROL[np.minimum(points, len(_IS_CONTROL) - 1)]
    bad |= points > 0x7F if kind == "S" else (points > 0x10FFFF) | (points >> 11 == 0xD800 >> 11)
    return bad.any(axis=1)
