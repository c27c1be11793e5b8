"""What an engine is given, and what it gives back."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ..errors import MAX_CELLS
from .arrays import I8, I16, I32, I64, U8, U32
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
    def join(cls, batches: Iterable["Columns"], guess: int = 0) -> "Columns":
        """Concatenate as the batches come, so that their memory is used again while it is warm."""
        whole, size = cls.empty(guess), 0
        for batch in batches:
            stop = size + batch.size
            if stop > whole.size:
                filled, whole = whole.take(slice(size)), cls.empty(2 * stop)
                whole._put(0, filled)
            whole._put(size, batch)
            size = stop
        if 4 * size < whole.size:
            return cls._make(column[:size].copy() for column in whole)
        return whole.take(slice(size))

    @property
    def size(self) -> int:
        return len(self.word)

    @property
    def arrays(self) -> tuple[Any, ...]:
        return tuple(self)

    def take(self, index: Any) -> "Columns":
        return Columns._make(column[index] for column in self)

    def _put(self, at: int, batch: "Columns") -> None:
        for column, values in zip(self.arrays, batch.arrays, strict=True):
            column[at : at + batch.size] = values
