"""The row formats that are text. Each is the marks around its fields, and a way to escape text."""

from abc import abstractmethod
from collections.abc import Iterable
from itertools import chain
from numbers import Number
from typing import IO, Any
from weakref import WeakKeyDictionary

import numpy as np

from ..draw.escapes import visible
from ..kernels.texts import gathered
from ..kernels.write import rows as formatting
from ..kernels.write.slots import SLACK, Slots, numerals, slots_of
from ..model.arrays import I64
from ..model.directions import DIRECTIONS
from ..model.errors import MAX_LETTERS
from ..model.kept import Kept, as_text
from ..model.log import Log
from ..model.matches import MATCH_SCHEMA, Matches
from ..model.table import Column, Schema, Table
from ..model.texts import Texts
from .escapes import json_content, need_no_escape, spreadsheet_field, without_invisible
from .sink import Sink

_NUMBERS = sum(kind is int for kind in MATCH_SCHEMA.values())
# A shared list is escaped once, and not for every batch.
_escaped_lists: WeakKeyDictionary[Texts, dict[Any, tuple[Slots, int]]] = WeakKeyDictionary()


class TextRows(Sink[Matches | Table, Any]):
    """`origin` is added to the places of matches. A table's numbers are written as they are."""

    quote = ""  # around text
    null = ""

    def __init__(self, schema: Schema, origin: int = 0, terminal: bool = False) -> None:
        self.schema, self.origin, self.terminal = schema, origin, terminal

    @abstractmethod
    def header(self) -> str: ...

    @abstractmethod
    def marks(self) -> list[str]:
        """What stands before each field, and last what ends the row."""

    @abstractmethod
    def escape(self, text: str) -> str: ...

    def any_value(self, value: Any) -> str:
        """A kept field, which may be of any type."""
        if (text := as_text(value)) is None:
            return self.null
        return text if isinstance(value, Number) else self.quote + self.escape(text) + self.quote

    def is_plain(self, texts: Texts) -> bool:
        """Whether `escape` would change none of them, for a format that can tell that quickly."""
        return False

    def encode(self, item: Matches | Table) -> Any:
        if isinstance(item, Table):
            return self._table(item)
        return self._matches(item) if item.path is None else self._paths(item)

    def write(self, blocks: Iterable[Any], file: IO[bytes], total: Log) -> None:
        blocks = iter(blocks)
        first = next(blocks, b"")  # Before the header, so that a run that fails prints nothing.
        for block in chain([self.header().encode(), first], blocks):
            file.write(block)

    def _escaped(self, texts: Texts) -> Texts:
        return texts if self.is_plain(texts) else Texts.of(list(map(self.escape, texts)))

    def _matches(self, matches: Matches) -> Any:
        marks, quote = self.marks(), self.quote
        names, name_size = self._ready(
            matches.names or (), marks[0] + quote, quote + marks[1] + quote
        )
        words, word_size = self._ready(matches.words)
        kept = self._kept_fields(matches.kept, marks[len(MATCH_SCHEMA) :])
        ends, kept_size = _sized(Texts.of(kept))
        after_word, after_size = _sized(Texts.of([quote + marks[2]]))
        after_col = [f"{marks[4]}{quote}{direction}{quote}{marks[5]}" for direction in DIRECTIONS]
        after_others = marks[3], marks[6], "" if kept else marks[7]
        places = matches.row, matches.col, matches.wrap_rows, matches.wrap_cols
        largest = max(int(each.max(initial=0)) for each in places) + self.origin
        small = numerals((*after_col, *after_others), largest)
        # The longest of each part of a row. Room that is never used would still be cleared.
        marks_size = len("".join([max(after_col, key=len), *after_others]))
        numbers_size = _NUMBERS * len(str(largest + MAX_LETTERS))
        row_size = name_size + word_size + marks_size + numbers_size + after_size + kept_size
        out = np.empty(len(matches) * row_size + SLACK, np.uint8)
        parts = formatting.Parts(names, words, after_word, small, ends)
        return out[: formatting.format_matches(matches, parts, self.origin, out)]

    def _paths(self, matches: Matches) -> Any:
        names, words = (self._ready(each)[0].texts for each in (matches.names or (), matches.words))
        places = matches.row, matches.col, *matches.ends()
        row, col, end_row, end_col = ((formatting.NUMBER, each + self.origin) for each in places)
        name, word, direction = (
            (formatting.TEXT, gathered(texts, index.astype(np.int32, copy=False)))
            for texts, index in (
                (names, matches.puzzle_index),
                (words, matches.word_index),
                (Texts.of(DIRECTIONS), matches.direction_index),
            )
        )
        path = formatting.TEXT, matches.path_texts()
        kept = [
            (formatting.WRITTEN, gathered(Texts.of(self._kept(column)), matches.puzzle_index))
            for column in (matches.kept.lists() if matches.kept else ())
        ]
        columns = [name, word, row, col, direction, end_row, end_col, path, *kept]
        return self._rows(columns, len(matches))

    def _kept_fields(self, kept: Table | None, marks: list[str]) -> list[str]:
        """What follows a match's own fields, for each puzzle. It is empty if none are kept."""
        *before, end = marks
        columns = zip(before, kept.lists(), strict=True) if kept else ()
        fields = [[mark + field for field in self._kept(column)] for mark, column in columns]
        return ["".join(row) + end for row in zip(*fields, strict=True)]

    def _kept(self, values: list[Any]) -> list[str]:
        if set(map(type, values)) - {type(None)} not in ({str}, {int}):
            return list(map(self.any_value, values))
        fields = {value: self.any_value(value) for value in set(values)}
        return list(map(fields.__getitem__, values))

    def _ready(self, entries: Any, before: str = "", after: str = "") -> tuple[Slots, int]:
        """The entries as the kernel takes them, and the size of the longest."""
        texts = Texts.of(entries)
        known, key = (
            _escaped_lists.setdefault(texts, {}),
            (type(self), self.terminal, before, after),
        )
        if key not in known:
            written = self._escaped(texts)
            known[key] = _sized(_between(written, before, after) if before or after else written)
        return known[key]

    def _table(self, table: Table) -> Any:
        return self._rows(list(map(self._column, self.schema.values(), table.columns)), len(table))

    def _rows(self, columns: list[tuple[int, Any]], count: int) -> Any:
        kinds = np.array([kind for kind, _ in columns], np.uint8)
        texts = Texts.join([Texts.of([]), *(c for _, c in columns if isinstance(c, Texts))])
        numbers = np.array([c for _, c in columns if not isinstance(c, Texts)], np.int64).ravel()
        marks = Texts.of([*self.marks(), self.quote, self.null])
        size = len(texts.data) + 4 * len(texts) + formatting.MOST_DIGITS * len(numbers)
        out = np.empty(size + count * len(marks.data) + SLACK, np.uint8)
        small = numerals(("",), int(numbers.max(initial=0)))
        fields, between = slots_of(texts), slots_of(marks)
        return out[: formatting.format_table(kinds, fields, numbers, count, between, small, out)]

    def _column(self, kind: Any, column: Column) -> tuple[int, Texts | I64]:
        """A column as the kernel takes it, and the kind that it is there."""
        if isinstance(column, np.ndarray):
            if column.min(initial=0) >= 0:
                return formatting.NUMBER, column
            column = column.tolist()
        if isinstance(column, Texts):
            text = formatting.TEXT if kind is str else formatting.TEXT_OR_NULL
            return text, self._escaped(column)
        if isinstance(kind, Kept):
            return formatting.WRITTEN, Texts.of(self._kept(column))
        fields = {value: self._field(kind, value) for value in set(column)}
        return formatting.WRITTEN, Texts.of(list(map(fields.__getitem__, column)))

    def _field(self, kind: Any, value: Any) -> str:
        if value is None or (value == "" and kind is not str):
            return self.null
        return str(value) if kind in (int, float) else self.quote + self.escape(value) + self.quote


def _sized(texts: Texts) -> tuple[Slots, int]:
    """With the size of the longest. The slots do not keep the `texts` object alive."""
    return slots_of(Texts(texts.data, texts.bounds)), int(np.diff(texts.bounds).max(initial=0))


def _between(texts: Texts, before: str, after: str) -> Texts:
    if not texts.one_line_each:
        return Texts.of([before + text + after for text in texts])
    data = before.encode() + texts.data.tobytes().replace(b"\n", f"{after}\n{before}".encode())
    shifts = np.arange(len(texts) + 1) * len((before + after).encode())
    return Texts(np.frombuffer(data, np.uint8), texts.bounds + shifts)


class Tsv(TextRows):
    separator = "\t"

    def header(self) -> str:
        return self.separator.join(map(self.escape, self.schema)) + "\n"

    def marks(self) -> list[str]:
        return ["", *[self.separator] * (len(self.schema) - 1), "\n"]

    def escape(self, text: str) -> str:
        return spreadsheet_field(visible(text) if self.terminal else text, self.separator)

    def is_plain(self, texts: Texts) -> bool:
        return need_no_escape(texts)


class Csv(Tsv):
    separator = ","


class JsonLines(TextRows):
    quote, null = '"', "null"

    def header(self) -> str:
        return ""

    def marks(self) -> list[str]:
        first, *rest = map(self.escape, self.schema)
        return [f'{{"{first}":', *(f',"{name}":' for name in rest), "}\n"]

    def escape(self, text: str) -> str:
        return json_content(text)

    def any_value(self, value: Any) -> str:
        if isinstance(value, list | tuple | dict):
            return without_invisible(as_text(value) or "")
        return super().any_value(value)

    def is_plain(self, texts: Texts) -> bool:
        return need_no_escape(texts)
