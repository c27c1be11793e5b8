"""Puzzles as .npy files: one grid, or a stack of them."""

import io
from collections.abc import Iterator
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from ..inputs import ReadOptions, stacks
from ..model.arrays import Bools, NDArray
from ..model.errors import InputError
from ..model.grids import is_letter_array, puzzle_of, stack_of
from ..model.log import Log
from .decode import CONTROL
from .runs import Found

# Zero is a hole, or fills out a string.
_IS_CONTROL = np.array([point > 0 and bool(CONTROL.match(chr(point))) for point in range(0xA1)])


def read_array(data: bytes, path: str, options: ReadOptions, log: Log) -> Iterator[Found]:
    file = io.BytesIO(data)
    stack = stacks.read_header(file)
    body = memoryview(data)[file.tell() :][: stack.puzzles * stack.puzzle_bytes]
    whole = len(body) == stack.puzzles * stack.puzzle_bytes
    if whole or not stack.by_column:
        yield from read_slice(stack, body, path, 1)
    if not whole:
        raise stacks.cut_short(stack)


def read_slice(
    stack: stacks.Stack, data: bytes | memoryview, path: str, number: int
) -> Iterator[Found]:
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
