"""Records as the rows of CSV, with commas, semicolons, tabs or bars between their cells."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ...inputs import ReadOptions
from ...inputs.chunks import Stream, Stretch
from ...inputs.paths import has_ending
from ...inputs.streams import HEAD_BYTES
from ...kernels.read.csv_cells import Cells, cut_cells
from ...kernels.texts import copied
from ...model.arrays import Bools
from ...model.errors import InputError, counted
from ...model.kept import Kept
from ...model.log import Log
from ...model.puzzles import Found
from ...model.texts import Spans
from ..formats import TABLE_ENDINGS, is_wide
from ..text.decode import decode, is_utf8_named
from .reader import ALONE, read_records
from .roles import Record, Roles
from .source import Records
from .tables import SAMPLE_ROWS, NoGridColumn, header_of, names_of, roles_in

SEPARATORS = b"\t;,|"


class Header(NamedTuple):
    separator: int
    names: list[str]  # as they are written
    start: int  # of the rows below it, in bytes
    line: int  # the same, from 1


class CsvRows(Records):
    is_table = True

    def __init__(
        self, cells: Cells, header: Header, line: int, path: str, options: ReadOptions, log: Log
    ) -> None:
        self._cells, self._names, self._line = cells, names_of(header.names), line
        self._path, self._encoding, self._log = path, options.encoding, log
        self._padding = " " * any(name.startswith(" ") for name in header.names)

    def __len__(self) -> int:
        return len(self._cells.is_broken)

    def record(self, index: int) -> Record:
        if self._cells.is_broken[index]:
            raise InputError("a quote in this row is never closed; correct it")
        place = f"{self._path}:{self.line(index)}"
        cells = [
            decode(cell, place, self._encoding, self._log) for cell in _row(self._cells, index)
        ]
        if (width := len(names_of(cells))) > len(self._names):
            raise InputError(
                f"this row has {counted(width, 'cell')} and the header {len(self._names)}; "
                "put quotes round any cell that holds the separator"
            )
        named = zip(
            reversed(self._names[: len(cells)]), reversed(cells[: len(self._names)]), strict=True
        )
        return {name: cell for name, cell in named if cell}

    def have(self, name: str) -> Bools:
        spans = self.column((name,), False)
        return spans.stops > spans.starts

    def values(self, name: str) -> list[Any]:
        texts = copied(self.column((name,), False).only(self._are_utf8))
        return [text.lstrip(self._padding) or None for text in texts]

    def column(self, names: tuple[str, ...], are_rows: bool) -> Spans:
        texts, bounds = self._cells[:2]
        if not names or names[0] not in self._names:
            return Spans(texts.data, *np.zeros((2, len(self)), np.int64))
        cells = bounds[:-1] + self._names.index(names[0])
        starts, stops = (texts.bounds.take(cells + n, mode="clip") for n in (0, 1))
        return Spans(texts.data, starts, stops - 1).only(cells < bounds[1:])

    def are_sound(self) -> Bools:
        texts, bounds = self._cells[:2]
        extra = np.minimum(
            bounds[:-1] + len(self._names), bounds[1:]
        )  # the first cell with no name
        are_narrow = texts.bounds[bounds[1:]] - texts.bounds[extra] == bounds[1:] - extra
        is_default = is_utf8_named(self._encoding) or texts.data.max(initial=0) < 128
        return are_narrow & self._are_utf8 & (self._cells.is_broken == 0) & is_default

    def kind(self, name: str) -> Kept:
        return Kept("string")

    def line(self, index: int) -> int:
        return self._line + int(self._cells.lines[index])

    @cached_property
    def _are_utf8(self) -> Bools:
        texts, bounds = self._cells[:2]
        return Spans.of(texts.data, texts.bounds[bounds]).are_utf8()


def is_table(data: bytes, path: str, options: ReadOptions) -> bool:
    """Whether text is a table of records, understood or not."""
    head = data[:HEAD_BYTES]
    if is_wide(head):
        head = decode(head[: len(head) & ~3], path, options.encoding, Log(), "replace").encode()
        options = options._replace(encoding=None)
    with suppress(NoGridColumn):
        return _header(head, len(data) < HEAD_BYTES, path, options) is not None
    return True


def read_csv(data: bytes, path: str, options: ReadOptions, log: Log) -> Iterator[Found]:
    if is_wide(data):
        data, options = (
            decode(data, path, options.encoding, log).encode(),
            options._replace(encoding=None),
        )
    for stretch in cut_csv(Stream.of(data, path), options):
        yield from stretch.read(stretch.records.read(""), options, log)


def cut_csv(stream: Stream, options: ReadOptions) -> Iterator[Stretch]:
    head, path = stream.peek(HEAD_BYTES), stream.path
    if is_wide(head) or not (header := _header(head, len(head) < HEAD_BYTES, path, options)):
        return
    stream.read(header.start)
    number, line, roles, least = 1, header.line, None, 0
    while not roles or stream.peek(1):
        data = stream.read_lines(least)
        is_last = not stream.peek(1)
        cells = cut_cells(data, header.separator, len(header.names), is_last)
        stream.put_back(data[cells.starts[-1] :])
        count, least = len(cells.is_broken), 0 if cells.starts[-1] else 2 * len(data)
        if count or (is_last and not roles):
            roles = roles or _roles(
                CsvRows(cells, header, line, path, options, Log()), header, options
            )
            first = ALONE if number == count == 1 and is_last else number
            read = partial(_read_rows, path, header, roles, first, line)
            yield Stretch(stream.span(data[: cells.starts[-1]]), read)
        number, line = number + count, line + int(cells.lines[-1])


def rows_in(
    data: bytes, separator: int, is_whole: bool, encoding: str | None
) -> tuple[Cells, list[list[str]]]:
    """(all the rows, the first of them as text). One with an open quote ends in a line break."""
    cells = cut_cells(data, separator, 0, is_whole)
    if not is_whole and len(cells.is_broken) < 3:  # The rows may be longer than the data.
        return rows_in(data, separator, True, encoding)
    count = min(len(cells.is_broken) - (not is_whole), SAMPLE_ROWS)
    rows = [
        [cell.decode(encoding or "utf-8", "replace") for cell in _row(cells, n)]
        for n in range(count)
    ]
    for row in np.flatnonzero(cells.is_broken[:count]).tolist():
        rows[row][-1] += "\n"
    return cells, rows


def header_at(cells: Cells, rows: list[list[str]], top: int, separator: int) -> Header:
    return Header(separator, rows[top], int(cells.starts[top + 1]), int(cells.lines[top + 1]) + 1)


def _header(head: bytes, is_whole: bool, path: str, options: ReadOptions) -> Header | None:
    """Raises NoGridColumn if some separator makes a table, and none makes one of puzzles."""
    skipped, refusal = len(BOM_UTF8) * head.startswith(BOM_UTF8), None
    for separator in [each for each in SEPARATORS if each in head] or SEPARATORS[:1]:
        cells, rows = rows_in(head[skipped:], separator, is_whole, options.encoding)
        try:
            top = header_of(rows, options, has_ending(path, TABLE_ENDINGS))
        except NoGridColumn as error:
            top, refusal = None, refusal or error
        if top is not None:
            header = header_at(cells, rows, top, separator)
            return header._replace(start=header.start + skipped)
    if refusal:
        raise refusal
    return None


def _row(cells: Cells, index: int) -> list[bytes]:
    spans = Spans.of(
        cells.texts.data, cells.texts.bounds[cells.bounds[index] : cells.bounds[index + 1] + 1]
    )
    return list(map(spans.bytes_of, range(len(spans.starts))))


def _roles(rows: CsvRows, header: Header, options: ReadOptions) -> Roles:
    sample = []
    for index in range(min(len(rows), SAMPLE_ROWS)):
        try:
            sample.append(rows.record(index))
        except InputError:
            sample.append({})
    return roles_in(header.names, sample, options)


def _read_rows(
    path: str,
    header: Header,
    roles: Roles,
    number: int,
    line: int,
    data: bytes,
    options: ReadOptions,
    log: Log,
) -> Iterable[Found]:
    cells = cut_cells(data, header.separator, len(header.names), True)
    return read_records(
        CsvRows(cells, header, line, path, options, log), roles, path, number, options, log
    )
