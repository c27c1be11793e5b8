"""What an engine is given, and what it gives back."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from .arrays import I8, I16, I32, I64, U8, U32
from .errors import MAX_CELLS
from .puzzles import Grids


class Patterns(NamedTuple):
    """Words as runs of an alphabet's codes, in list order. No pattern is empty or holds code 0."""

    letters: U32
    start: I64  # pattern i is letters[start[i]:start[i] + length[i]]
    length: I16
    word: I32  # the entry of the list that it spells
    directions: U8  # a bit for each direction in which it is reported
    banks: I64  # grid i is searched for patterns banks[i]:banks[i + 1]; if empty, for all
    width: int  # every code is below this


class Piece(NamedTuple):
    """Grids to scan for the matches that start in cells `first_cell:stop_cell` of each."""

    grids: Grids
    codes: U32  # the alphabet's code for every point in the grids; 0 for one that no word holds
    first_cell: int = 0
    stop_cell: int = MAX_CELLS


class Columns(NamedTuple):
    """Matches as one array for each field."""

    puzzle: I32
    word: I32
    row: I32
    col: I32
    direction: I8
    length: I16

    @classmethod
    def empty(cls, size: int = 0) -> "Columns":
        types = np.int32, np.int32, np.int32, np.int32, np.int8, np.int16
        return cls._make(np.empty(size, dtype) for dtype in types)

    @classmethod
    def join(cls, batches: Iterable["Columns"]) -> "Columns":
        return Store().filled(batches)

    @property
    def size(self) -> int:
        return len(self.word)

    @property
    def arrays(self) -> tuple[Any, ...]:
        return tuple(self)

    def take(self, index: Any) -> "Columns":
        return Columns._make(column[index] for column in self)


# Gives an engine empty columns of a size to write a batch to.
Room = Callable[[int], Columns]


class Store:
    """Batches laid end to end as they come. One that was written to `room` needs no copying."""

    def __init__(self, guess: int = 0) -> None:
        self._whole, self._size = Columns.empty(guess), 0

    def room(self, size: int) -> Columns:
        stop = self._size + size
        if stop > self._whole.size:
            filled, self._whole = self._whole.take(slice(self._size)), Columns.empty(2 * stop)
            _copy(filled, self._whole.take(slice(self._size)))
        return self._whole.take(slice(self._size, stop))

    def filled(self, batches: Iterable[Columns]) -> Columns:
        for batch in batches:
            _copy(batch, self.room(batch.size))
            self._size += batch.size
        used = self._whole.take(slice(self._size))
        if 4 * used.size < self._whole.size:
            return Columns._make(column.copy() for column in used.arrays)
        return used


def _copy(source: Columns, target: Columns) -> None:
    for values, column in zip(source.arrays, target.arrays, strict=True):
        column[:] = values  # numpy sees if they are the same memory.
