"""One match as an object, and many as arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, repeat, starmap
from typing import Any

import numpy as np

from .arrays import I8, I16, I32, U8, NDArray
from .directions import COL_STEPS, DIRECTIONS, ROW_STEPS, STEPS, Direction
from .errors import counted, require
from .table import Schema, Table, extended
from .texts import FixedList, Texts, as_unicode

MATCH_SCHEMA: Schema = {
    "puzzle": str, "word": str, "row": int, "col": int, "direction": str,
    "end_row": int, "end_col": int,
}  # fmt: skip
PATH_SCHEMA: Schema = {**MATCH_SCHEMA, "path": str}
# A path is bytes, one for each step: this, plus the index of its direction.
FIRST_STEP = 1
_DOWN, _ACROSS = (np.array([0, *steps], np.int8) for steps in (ROW_STEPS, COL_STEPS))
# The text of each step in four bytes, with a space before it and without.
_STEP_TEXTS = [
    np.array(["", *(gap + each for each in DIRECTIONS)], "S4").view(np.uint32) for gap in (" ", "")
]
_NO_WRAP = np.empty(0, np.int32)
_OBJECTS_AT_ONCE = 4096
_DIRECTION_OBJECTS = np.array(DIRECTIONS, object)


class _Course:
    """A slot that is no field, for a match whose ends do not tell its cells.

    It has the path of one that bends, or (length, rows, columns) of one that may run over an edge.
    """

    __slots__ = ("_course",)


@dataclass(frozen=True, slots=True)
class Match(_Course):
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
        down, across = STEPS[DIRECTIONS.index(self.direction)]
        if isinstance(course := getattr(self, "_course", None), bytes):
            steps = [(self.row, self.col), *(STEPS[step - FIRST_STEP] for step in course)]
            return list(zip(*map(accumulate, zip(*steps, strict=True)), strict=True))
        if course:
            length, rows, cols = course
            return [
                ((self.row + i * down) % rows, (self.col + i * across) % cols)
                for i in range(length)
            ]
        length = max(abs(self.end_row - self.row), abs(self.end_col - self.col)) + 1
        return [(self.row + i * down, self.col + i * across) for i in range(length)]

    def __reduce__(self) -> tuple[Any, ...]:
        fields = self.word, self.row, self.col, self.direction, self.end_row, self.end_col
        course = getattr(self, "_course", None)
        return (Match, fields) if course is None else (on_course, (Match(*fields), course))


def path_of(match: Match) -> list[Direction] | None:
    """The steps of a match that may bend."""
    course = getattr(match, "_course", None)
    return [DIRECTIONS[step - FIRST_STEP] for step in course] if isinstance(course, bytes) else None


class _Unfrozen(_Course):
    __slots__ = Match.__slots__


def new_matches(*fields: Sequence[Any]) -> list[Match]:
    """From a list for each field.

    A frozen dataclass is slow to fill, so each is filled as an unfrozen twin, and then frozen.
    """
    matches: list[Any] = list(starmap(_Unfrozen, repeat((), len(fields[0]))))
    for m, m.word, m.row, m.col, m.direction, m.end_row, m.end_col in zip(
        matches, *fields, strict=True
    ):
        m.__class__ = Match
    return matches


def on_course(match: Match, course: bytes | tuple[int, int, int]) -> Match:
    object.__setattr__(match, "_course", course)
    return match


@dataclass(eq=False, repr=False)
class Matches:
    """Matches as integer arrays, in order of puzzle, row, column, direction and length.

    `puzzle_index` points into `names` (None for bare grids) and `word_index` into `words`.
    `kept` has a row for each name.
    """

    puzzle_index: I32
    word_index: I32
    row: I32
    col: I32
    direction_index: I8
    length: I16  # in cells
    # Where lines wrap, the shape of each match's grid. Otherwise these are empty.
    wrap_rows: I32 = field(default_factory=lambda: _NO_WRAP)
    wrap_cols: I32 = field(default_factory=lambda: _NO_WRAP)
    names: Sequence[str] | None = None
    words: Sequence[str] = ()
    kept: Table | None = None
    path: NDArray[np.bytes_] | None = None  # where words bend

    @classmethod
    def empty(cls, size: int = 0) -> "Matches":
        """Room for this many, not yet filled in."""
        numbers = np.empty((4, size), np.int32)
        small = np.empty(size, np.int8), np.empty(size, np.int16)
        return cls(numbers[0], numbers[1], numbers[2], numbers[3], *small, _NO_WRAP, _NO_WRAP)

    @classmethod
    def join(cls, batches: Iterable["Matches"]) -> "Matches":
        first, *rest = [*batches] or [cls.empty()]
        if not rest:
            return first
        batches = [first, *rest]
        if any(len(batch.wrap_rows) for batch in batches):
            batches = [
                batch if len(batch.wrap_rows) else batch._in_endless_grids() for batch in batches
            ]
        columns = zip(*(batch.arrays for batch in batches), strict=True)
        paths = [batch.path for batch in batches if batch.path is not None]
        return first._with(map(np.concatenate, columns), np.concatenate(paths) if paths else None)

    @property
    def arrays(self) -> tuple[Any, ...]:
        places = self.row, self.col, self.direction_index, self.length
        return self.puzzle_index, self.word_index, *places, self.wrap_rows, self.wrap_cols

    def take(self, index: Any) -> "Matches":
        arrays = [array[index] if len(array) else array for array in self.arrays]
        return self._with(arrays, None if self.path is None else self.path[index])

    def compacted(self) -> "Matches":
        """A copy, without the spare room that its arrays may have."""
        return self._with([array.copy() for array in self.arrays], self.path)

    def named(
        self, names: Sequence[str] | None, words: Sequence[str], kept: Table | None = None
    ) -> "Matches":
        return replace(self, names=names, words=words, kept=kept)

    def _in_endless_grids(self) -> "Matches":
        sides = np.full(len(self), np.iinfo(np.int32).max, np.int32)
        return replace(self, wrap_rows=sides, wrap_cols=sides)

    def _with(self, arrays: Iterable[Any], path: Any) -> "Matches":
        return Matches(*arrays, names=self.names, words=self.words, kept=self.kept, path=path)  # type: ignore[misc]

    def _steps(self) -> U8:
        """A row for each path, filled up with zeros."""
        path = np.ascontiguousarray(self.path)
        return path.view(np.uint8).reshape(len(path), path.itemsize)

    def cell(self, steps: Any) -> tuple[I32, I32]:
        """The row and column of each match after so many steps."""
        if self.path is not None:
            taken = self._steps()
            taken = taken * (np.arange(taken.shape[1]) < np.reshape(steps, (-1, 1)))
            down, across = (
                np.einsum("ij->i", each.take(taken), dtype=np.int32) for each in (_DOWN, _ACROSS)
            )
            return self.row + down, self.col + across
        row = self.row + ROW_STEPS.take(self.direction_index) * steps
        col = self.col + COL_STEPS.take(self.direction_index) * steps
        return (row % self.wrap_rows, col % self.wrap_cols) if len(self.wrap_rows) else (row, col)

    def later_cells(self) -> tuple[I32, I32]:
        """The rows and columns of each path after its first cell. A short one repeats its last."""
        rows, cols = (each.take(self._steps()).cumsum(1, np.int32) for each in (_DOWN, _ACROSS))
        return self.row[:, None] + rows, self.col[:, None] + cols

    def path_texts(self) -> Texts:
        """Such as `E SE S`."""
        steps = self._steps()
        texts = np.full((len(steps), steps.shape[1] + 1), ord("\n"), np.uint32)
        texts[:, :-1], texts[:, 0] = _STEP_TEXTS[0].take(steps), _STEP_TEXTS[1].take(steps[:, 0])
        return Texts.from_lines(texts.tobytes().translate(None, b"\0"))

    def ends(self) -> tuple[I32, I32]:
        return self.cell(self.length - 1)

    @property
    def end_row(self) -> I32:
        return self.ends()[0]

    @property
    def end_col(self) -> I32:
        return self.ends()[1]

    def __len__(self) -> int:
        return len(self.word_index)

    def __iter__(self) -> Iterator[Match]:
        if len(self) > _OBJECTS_AT_ONCE:
            starts = range(0, len(self), _OBJECTS_AT_ONCE)
            return chain.from_iterable(self.take(slice(at, at + starts.step)) for at in starts)
        if isinstance(self.words, Texts | FixedList):
            words = list(self.words.take(self.word_index))
        else:
            words = list(map(self.words.__getitem__, self.word_index.tolist()))
        directions = _DIRECTION_OBJECTS.take(self.direction_index).tolist()
        start = self.row.tolist(), self.col.tolist()
        matches = new_matches(words, *start, directions, *(each.tolist() for each in self.ends()))
        if self.path is not None:
            return map(on_course, matches, self.path.tolist())
        if not len(self.wrap_rows):
            return iter(matches)
        wraps = self.length.tolist(), self.wrap_rows.tolist(), self.wrap_cols.tolist()
        return map(on_course, matches, zip(*wraps, strict=True))

    def __repr__(self) -> str:
        return f"<Matches: {counted(len(self), 'match', 'matches')}>"

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with the columns of the tsv format."""
        return arrow_table(self, 0, are_encoded=False)

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame` with the columns of the tsv format."""
        require("pandas", "pandas")
        return self.to_arrow().to_pandas()


def no_matches(kept: Sequence[str], bend: bool) -> Matches:
    """For the columns of an output that has no rows."""
    empty = replace(Matches.empty(), path=np.empty(0, "S1") if bend else None)
    return empty.named([], [], Table.blank(kept, 0) if kept else None)


def arrow_table(matches: Matches, origin: int, are_encoded: bool) -> Any:
    """Names, words and directions may be left dictionary-encoded, which is quicker."""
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
        codes = arrow.DictionaryArray.from_arrays(numbers(ranks.take(index)), values, safe=False)
        return codes if are_encoded else codes.dictionary_decode()

    names, puzzle = matches.names, matches.puzzle_index
    columns = [
        numbers(puzzle) if names is None else texts(puzzle, names),
        texts(matches.word_index, matches.words),
        numbers(matches.row + origin),
        numbers(matches.col + origin),
        texts(matches.direction_index, DIRECTIONS),
        *(numbers(each + origin) for each in matches.ends()),
    ]
    schema = MATCH_SCHEMA if matches.path is None else PATH_SCHEMA
    if matches.path is not None:
        columns.append(texts(np.arange(len(matches)), matches.path_texts()))
    if matches.kept is None:
        return arrow.table(columns, names=list(schema))
    columns += matches.kept.to_arrow().take(numbers(puzzle)).columns
    return arrow.table(columns, names=list(extended(schema, matches.kept.schema)))
