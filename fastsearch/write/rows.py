"""The row formats. Workers encode blocks of rows, and one writer lays them end to end."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import IO, Any, Protocol
from weakref import WeakKeyDictionary

import numpy as np

from ..kernels.rows import SLACK, Fragments, format_rows, row_room
from ..model.directions import DIRECTIONS
from ..model.matches import Matches
from ..model.table import Schema, Table
from ..model.texts import Texts
from .escapes import FORMULA_STARTS, json_content, spreadsheet_field, visible

Write = Callable[[Any], object]
# Bytes that no format escapes. Those left out start surrogates and invisible characters.
_PLAIN = bytes(set(range(32, 256)) - set(b'",\\\x7f\xc2\xe2\xed')) + b"\n"


class Rows(Protocol):
    def of_matches(self, matches: Matches, compiled: bool) -> Any:
        """A block of rows. `compiled` says that the kernels are loaded anyway."""

    def of_table(self, table: Table) -> Any:
        """A block of rows."""

    def writer(self, file: IO[bytes]) -> AbstractContextManager[Write]:
        """A function that writes blocks to the file."""


def row_format(name: str, schema: Schema, origin: int = 0, terminal: bool = False) -> Rows:
    """`origin` applies to matches; a table's numbers are written as they are."""
    if name == "parquet":
        from .parquet import Parquet

        return Parquet(schema, origin)
    return TextRows(name, schema, origin, terminal)


# A shared list is quoted once, not for every block.
_quoted: WeakKeyDictionary[Texts, dict[tuple[str, str, bool], Fragments]] = WeakKeyDictionary()


class TextRows:
    """tsv, csv and jsonl: each is the punctuation around the fields, and a way to escape text."""

    def __init__(self, name: str, schema: Schema, origin: int, terminal: bool) -> None:
        self._schema, self._origin, self._terminal = schema, origin, terminal
        self._separator = {"tsv": "\t", "csv": ",", "jsonl": ""}[name]
        if self._separator:
            self._header, self._null = self._separator.join(schema) + "\n", ""
            self._around = ["", *[self._separator] * (len(schema) - 1), "\n"]
        else:
            self._header, self._null = "", "null"
            self._around = [f'{"," if n else "{"}"{key}":' for n, key in enumerate(schema)] + [
                "}\n"
            ]
        self._quote = "" if self._separator else '"'

    @contextmanager
    def writer(self, file: IO[bytes]) -> Iterator[Write]:
        header = [
            self._header.encode()
        ]  # It waits, so that a run that fails at once prints nothing.

        def write(block: Any) -> None:
            if header:
                file.write(header.pop())
            file.write(block)

        yield write
        write(b"")

    def of_table(self, table: Table) -> bytes:
        return self._of_columns(table._columns)

    def of_matches(self, matches: Matches, compiled: bool) -> Any:
        names, words, origin = Texts.of(matches.names or ()), Texts.of(matches.words), self._origin
        if not compiled:
            texts = [list(names.take(matches.puzzle_index)), list(words.take(matches.word_index))]
            start = [(array + origin).tolist() for array in (matches.row, matches.col)]
            end = [(array + origin).tolist() for array in (matches.end_row, matches.end_col)]
            directions = [DIRECTIONS[index].value for index in matches.direction_index.tolist()]
            return self._of_columns([*texts, *start, directions, *end])

        around, quote = self._around, self._quote
        marks = [f"{around[4]}{quote}{direction}{quote}{around[5]}" for direction in DIRECTIONS]
        fragments = (
            self._fragments(names, around[0] + quote, quote + around[1] + quote),
            self._fragments(words, "", quote + around[2]),
            _as_fragments(Texts.of([*marks, around[3], around[6], around[7]])),
        )
        out = np.empty(len(matches) * row_room(*fragments), np.uint8)
        return out[: format_rows(matches._columns, *fragments, origin, out)]

    def _of_columns(self, columns: list[list[Any]]) -> bytes:
        fields = []
        for kind, column in zip(self._schema.values(), columns, strict=True):
            written = {value: self._field(value, kind) for value in set(column)}
            fields.append(map(written.__getitem__, column))
        row = "%s".join(self._around)
        return "".join(map(row.__mod__, zip(*fields, strict=True))).encode()

    def _field(self, value: Any, kind: type) -> str:
        if value is None:
            return self._null
        return self._quote + self._escape(value) + self._quote if kind is str else str(value)

    def _escape(self, text: str) -> str:
        if not self._separator:
            return json_content(text)
        return spreadsheet_field(visible(text) if self._terminal else text, self._separator)

    def _fragments(self, texts: Texts, before: str, after: str) -> Fragments:
        known, key = _quoted.setdefault(texts, {}), (before, after, self._terminal)
        if key not in known:
            if _need_no_escape(texts):
                opening, closing = before.encode(), after.encode()
                data = opening + texts.data.tobytes().replace(b"\n", closing + b"\n" + opening)
                bounds = texts.bounds + np.arange(len(texts) + 1) * len(opening + closing)
                written = Texts(np.frombuffer(data, np.uint8), bounds)
            else:
                written = Texts.of([before + self._escape(text) + after for text in texts])
            known[key] = _as_fragments(written)
        return known[key]


def _need_no_escape(texts: Texts) -> bool:
    data, starts = texts.data.tobytes(), texts.data[texts.bounds[:-1]].tobytes()
    formulas = any(start in starts for start in FORMULA_STARTS.encode())
    return texts.one_line_each and not formulas and not data.translate(None, _PLAIN)


def _as_fragments(texts: Texts) -> Fragments:
    data = np.concatenate([texts.data, np.zeros(SLACK, np.uint8)])
    return Fragments(data, texts.bounds, int(np.diff(texts.bounds).max(initial=0)))
