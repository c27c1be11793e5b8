"""One match as an object, and many as arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import I8, I32
from .directions import COL_STEPS, DIRECTIONS, ROW_STEPS, Direction
from .errors import counted, require
from .patterns import Columns
from .texts import Texts, as_unicode

MATCH_SCHEMA = {
    "puzzle": str, "word": str, "row": int, "col": int, "direction": str,
    "end_row": int, "end_col": int,
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Match:
    """One occurrence of a word. Rows and columns count from 0, and the end is inclusive."""

    word: str
    row: int
    col: int
    direction: Direction
    end_row: int
    end_col: int

    @property
    def cells(self) -> list[tuple[int, int]]:
        """The (row, col) of each letter, in the word's order."""
        down, across = self.end_row - self.row, self.end_col - self.col
        last = max(abs(down), abs(across))
        step = last or 1
        return [
            (self.row + i * down // step, self.col + i * across // step) for i in range(last + 1)
        ]


class Matches:
    """Matches as integer arrays, in order of puzzle, row, column, direction and length.

    `puzzle_index` points into `names` (None for bare grids) and `word_index` into `words`.
    """

    def __init__(self, columns: Columns, names: Sequence[str] | None, words: Sequence[str]) -> None:
        self._columns, self.names, self.words = columns, names, words
        self.puzzle_index: I32 = columns.puzzle
        self.word_index: I32 = columns.word
        self.row: I32 = columns.row
        self.col: I32 = columns.col
        self.direction_index: I8 = columns.direction

    @property
    def end_row(self) -> I32:
        return self.row + ROW_STEPS.take(self.direction_index) * (self._columns.length - 1)

    @property
    def end_col(self) -> I32:
        return self.col + COL_STEPS.take(self.direction_index) * (self._columns.length - 1)

    def __len__(self) -> int:
        return self._columns.size

    def __iter__(self) -> Iterator[Match]:
        if isinstance(self.words, Texts):
            words: Iterable[str] = self.words.take(self.word_index)
        else:
            words = map(self.words.__getitem__, self.word_index.tolist())
        directions = map(DIRECTIONS.__getitem__, self.direction_index.tolist())
        rows, cols, *ends = (a.tolist() for a in (self.row, self.col, self.end_row, self.end_col))
        return map(Match, words, rows, cols, directions, *ends)

    def _head(self, count: int) -> "Matches":
        return Matches(self._columns.take(slice(count)), self.names, self.words)

    def __repr__(self) -> str:
        return f"<Matches: {counted(len(self), 'match', 'matches')}>"

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with the columns of the tsv format."""
        arrow = require("pyarrow", "parquet")
        columns = [
            column.dictionary_decode() if isinstance(column, arrow.DictionaryArray) else column
            for column in arrow_columns(self)
        ]
        return arrow.table(columns, names=list(MATCH_SCHEMA))

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame` with the columns of the tsv format."""
        require("pandas", "pandas")
        return self.to_arrow().to_pandas()


def arrow_columns(matches: Matches, origin: int = 0) -> list[Any]:
    """The columns as Arrow arrays, those of text dictionary-encoded."""
    arrow = require("pyarrow", "parquet")

    # Built from buffers because pyarrow.array imports pandas, which takes longer than most runs.
    def numbers(values: Any) -> Any:
        buffer = arrow.py_buffer(np.ascontiguousarray(values, np.int32))
        return arrow.Array.from_buffers(arrow.int32(), len(values), [None, buffer])

    def texts(index: Any, entries: Sequence[str]) -> Any:
        index = index.astype(np.intp)
        used = np.zeros(len(entries), bool)
        used[index] = True
        picked = np.flatnonzero(used)
        if isinstance(entries, Texts):
            chosen = entries.take(picked)
        else:
            chosen = Texts.of([entries[i] for i in picked.tolist()])
        if 0xED in chosen.data:  # It may start a surrogate.
            chosen = Texts.of(list(map(as_unicode, chosen)))
        offsets = (chosen.bounds - np.arange(len(chosen) + 1)).astype(np.int32)
        data = np.delete(chosen.data, chosen.bounds[1:] - 1)
        buffers = [None, arrow.py_buffer(offsets), arrow.py_buffer(data)]
        values = arrow.Array.from_buffers(arrow.string(), len(chosen), buffers)
        ranks = np.empty(len(entries), np.int32)
        ranks[picked] = np.arange(len(picked))
        return arrow.DictionaryArray.from_arrays(numbers(ranks.take(index)), values, safe=False)

    names, puzzle = matches.names, matches.puzzle_index
    return [
        numbers(puzzle) if names is None else texts(puzzle, names),
        texts(matches.word_index, matches.words),
        numbers(matches.row + origin),
        numbers(matches.col + origin),
        texts(matches.direction_index, DIRECTIONS),
        numbers(matches.end_row + origin),
        numbers(matches.end_col + origin),
    ]
