"""The row formats that are text. Each is the marks around its fields, and a way to escape text."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO, Any
from weakref import WeakKeyDictionary

import numpy as np

from .. import kernels
from ..draw.escapes import visible
from ..kernels import rows as formatting
from ..model.directions import DIRECTIONS
from ..model.log import Log
from ..model.matches import Matches
from ..model.table import Schema, Table
from ..model.texts import Texts
from .escapes import json_content, need_no_escape, spreadsheet_field
from .sink import Sink

# A shared list is escaped once, and not for every batch.
_escaped_lists: WeakKeyDictionary[Texts, dict[Any, tuple[Texts, int]]] = WeakKeyDictionary()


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

    def is_plain(self, texts: Texts) -> bool:
        """Whether `escape` would change none of them, for a format that can tell that quickly."""
        return False

    def encode(self, item: Matches | Table) -> Any:
        if isinstance(item, Matches):
            return self._compiled_matches(item) if kernels.are_loaded() else self._matches(item)
        if kernels.are_loaded() and set(map(type, item.columns)) == {Texts, np.ndarray}:
            return self._compiled_table(item)
        return _interleaved(list(map(self._fields, range(len(self.schema)), item.lists())))

    def write(self, blocks: Iterable[Any], file: IO[bytes], total: Log) -> None:
        blocks = iter(blocks)
        first = next(blocks, b"")  # Before the header, so that a run that fails prints nothing.
        for block in chain([self.header().encode(), first], blocks):
            file.write(block)

    def _matches(self, matches: Matches) -> bytes:
        def coded(column: int, values: Any, index: Any) -> list[str]:
            return np.array(self._fields(column, values), object).take(index).tolist()

        def numbers(column: int, values: Any) -> list[str]:
            distinct, index = np.unique(values, return_inverse=True)
            return coded(column, (distinct + self.origin).tolist(), index)

        entries, word = np.unique(matches.word_index, return_inverse=True)
        return _interleaved([
            coded(0, list(matches.names or ()), matches.puzzle_index),
            coded(1, list(Texts.of(matches.words).take(entries)), word),
            numbers(2, matches.row),
            numbers(3, matches.col),
            coded(4, DIRECTIONS, matches.direction_index),
            numbers(5, matches.end_row),
            numbers(6, matches.end_col),
        ])  # fmt: skip

    def _fields(self, column: int, values: Sequence[Any]) -> list[str]:
        """The values as they are written, each with the mark before it, or at the end of a row."""
        marks, kind = self.marks(), list(self.schema.values())[column]
        before, after = marks[column], marks[-1] * (column == len(self.schema) - 1)
        if kind is str and None not in values and self.is_plain(Texts.of(values)):
            before, after = before + self.quote, self.quote + after
            return [before + value + after for value in values]
        written = {value: before + self._field(kind, value) + after for value in set(values)}
        return list(map(written.__getitem__, values))

    def _field(self, kind: Any, value: Any) -> str:
        if value is None or (value == "" and kind is not str):
            return self.null
        return str(value) if kind is int else self.quote + self.escape(value) + self.quote

    def _escaped(self, texts: Texts) -> Texts:
        return texts if self.is_plain(texts) else Texts.of(list(map(self.escape, texts)))

    def _compiled_matches(self, matches: Matches) -> Any:
        marks, quote = self.marks(), self.quote
        names, name_size = self._ready(
            matches.names or (), marks[0] + quote, quote + marks[1] + quote
        )
        words, word_size = self._ready(matches.words)
        around = [f"{marks[4]}{quote}{direction}{quote}{marks[5]}" for direction in DIRECTIONS]
        around += quote + marks[2], marks[3], marks[6], marks[7]
        row_size = name_size + word_size + 5 * max(map(len, around)) + 4 * formatting.MOST_DIGITS
        out = np.empty(len(matches) * row_size + formatting.SLACK, np.uint8)
        between = formatting.with_slack(Texts.of(around))
        return out[
            : formatting.format_matches(
                matches, names, words, between, formatting.numerals(), self.origin, out
            )
        ]

    def _ready(self, entries: Any, before: str = "", after: str = "") -> tuple[Texts, int]:
        """The entries as the kernel takes them, and the size of the longest."""
        texts = Texts.of(entries)
        known, key = (
            _escaped_lists.setdefault(texts, {}),
            (type(self), self.terminal, before, after),
        )
        if key not in known:
            written = self._escaped(texts)
            if before or after:
                written = Texts.of([before + text + after for text in written])
            known[key] = formatting.with_slack(written), int(np.diff(written.bounds).max(initial=0))
        return known[key]

    def _compiled_table(self, table: Table) -> Any:
        kinds = {int: formatting.NUMBER, str: formatting.TEXT}
        column_kinds = [kinds.get(kind, formatting.TEXT_OR_NULL) for kind in self.schema.values()]
        texts = Texts.join([self._escaped(c) for c in table.columns if isinstance(c, Texts)])
        numbers = np.concatenate(
            [c for c in table.columns if isinstance(c, np.ndarray)], dtype=np.int64
        )
        marks = Texts.of([*self.marks(), self.quote, self.null])
        size = len(texts.data) + 4 * len(texts) + formatting.MOST_DIGITS * len(numbers)
        out = np.empty(size + len(table) * len(marks.data) + formatting.SLACK, np.uint8)
        texts, marks = formatting.with_slack(texts), formatting.with_slack(marks)
        kinds_array = np.array(column_kinds, np.uint8)
        return out[
            : formatting.format_table(
                kinds_array, texts, numbers, len(table), marks, formatting.numerals(), out
            )
        ]


class Tsv(TextRows):
    separator = "\t"

    def header(self) -> str:
        return self.separator.join(self.schema) + "\n"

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
        first, *rest = self.schema
        return [f'{{"{first}":', *(f',"{name}":' for name in rest), "}\n"]

    def escape(self, text: str) -> str:
        return json_content(text)

    def is_plain(self, texts: Texts) -> bool:
        return need_no_escape(texts)


def _interleaved(columns: list[list[str]]) -> bytes:
    fields = [""] * sum(map(len, columns))
    for number, column in enumerate(columns):
        fields[number :: len(columns)] = column
    return "".join(fields).encode()
