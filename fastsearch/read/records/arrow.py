"""Records as Arrow's columns: Parquet files, and the tables of pandas, polars and pyarrow."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from ...inputs import ReadOptions
from ...inputs.chunks import Span, Stream, Stretch, stretch_bytes
from ...kernels.read.values import IN_WORD, LISTED, Lists
from ...kernels.texts import copied
from ...model.arrays import Bools, owners_of
from ...model.errors import InputError, MissingExtra, require
from ...model.kept import Kept
from ...model.log import Log
from ...model.puzzles import Found
from ...model.texts import Spans, Texts
from .reader import ALONE, read_records
from .roles import Record, Roles
from .source import Records
from .tables import names_of, roles_in

SAMPLE_ROWS = 20  # from which the roles of the columns, and the size of a row, are judged
_MOST_ROWS = 1 << 14
_READ_BUFFER = 1 << 16  # bytes. Without one, a column of a row group is read whole.


class Columns(Records):
    is_table = True

    def __init__(self, batch: Any, takes_objects: bool = False) -> None:
        self._count, self._takes_objects = len(batch), takes_objects
        named = zip(names_of(batch.schema.names), map(_without_views, batch.columns), strict=False)
        self._columns = dict(reversed(list(named)))  # Of two with one name, the first counts.

    def __len__(self) -> int:
        return self._count

    def record(self, index: int) -> Record:
        with blaming_damage():
            return {name: column[index].as_py() for name, column in self._columns.items()}

    def have(self, name: str) -> Bools:
        column = self._columns.get(name)
        return np.zeros(len(self), bool) if column is None else _are_valid(column)

    def values(self, name: str) -> list[Any]:
        with blaming_damage():
            return self._columns[name].to_pylist()

    def column(self, names: tuple[str, ...], are_rows: bool) -> Spans | Lists:
        arrow, states = _arrow(), np.full(len(self), LISTED, np.uint8)
        if not names or not self.have(names[0]).any():
            return Lists(Texts.of([]), np.zeros(len(self) + 1, np.int64), states)
        if _is_text(column := _decoded(self._columns[names[0]])):
            return _spans(column)
        states *= _are_valid(column)
        if _is_list(column):
            items, bounds = _items(column)
            if are_rows and _is_list(items):
                items = _joined_cells(items)
            elif not are_rows and self._takes_objects and arrow.types.is_struct(items.type):
                fields = dict(
                    zip(names_of([f.name for f in items.type]), items.flatten(), strict=False)
                )
                items = next((fields[name] for name in IN_WORD if name in fields), items)
            if _is_text(items):
                spans = _spans(items)
                states[
                    owners_of(bounds, np.flatnonzero(~(_are_valid(items) & spans.are_utf8())))
                ] = 0
                return Lists(copied(spans), bounds, states)
        return Lists(Texts.of([]), np.zeros(len(self) + 1, np.int64), np.zeros_like(states))

    def kind(self, name: str) -> Kept:
        return Kept(self._columns[name].type if name in self._columns else None)


def read_parquet(data: bytes, path: str, options: ReadOptions, log: Log) -> Iterator[Found]:
    for batch, roles, number in _batches(io.BytesIO(data), options):
        yield from read_batch(batch, roles, path, number, options, log)


def cut_parquet(stream: Stream, options: ReadOptions) -> Iterator[Stretch]:
    """Its footer comes last, so one in a pipe or an archive is read whole."""
    for batch, roles, number in _batches(stream.file, options) if stream.on_disk else ():
        with _arrow().ipc.new_stream(packed := io.BytesIO(), batch.schema) as writer:
            writer.write_batch(batch)
        read = partial(_read_packed, roles, stream.path, number)
        yield Stretch(Span(stream.path, packed.getvalue()), read)


def read_batch(
    batch: Any, roles: Roles, path: str, number: int, options: ReadOptions, log: Log
) -> Iterator[Found]:
    return read_records(Columns(batch, not options.needs_keys), roles, path, number, options, log)


def roles_of(sample: Any, options: ReadOptions) -> Roles:
    """Given a batch of the first rows."""
    columns = Columns(sample)
    return roles_in(sample.schema.names, list(map(columns.record, range(len(columns)))), options)


def rows_at_once(sample: Any) -> int:
    return max(1, min(_MOST_ROWS, 2 * stretch_bytes() * len(sample) // (sample.nbytes + 1)))


def open_parquet(file: Any) -> Any:
    parquet = require("pyarrow.parquet", "parquet")
    return parquet.ParquetFile(file, buffer_size=_READ_BUFFER, pre_buffer=False)


@contextmanager
def blaming_damage() -> Iterator[None]:
    try:
        yield
    except MissingExtra as error:
        raise InputError(str(error)) from None
    except (InputError, MemoryError):
        raise
    except (_arrow().ArrowException, OSError, ValueError, OverflowError) as error:
        reason = str(error).partition("\n")[0][:80]
        raise InputError(
            f"the table is damaged or is not Parquet ({reason}); save it again"
        ) from None


def _batches(file: Any, options: ReadOptions) -> Iterator[tuple[Any, Roles, int]]:
    """(the columns that are needed of some rows, their roles, the number of the first)."""
    with blaming_damage():
        table = open_parquet(file)
        schema, count = table.schema_arrow, table.metadata.num_rows
        if not count:
            roles_in(schema.names, [], options)  # It raises.
        sample = _with_range(next(table.iter_batches(SAMPLE_ROWS, use_threads=False)), schema, 0)
        roles, number = roles_of(sample, options), 1
        wanted = [name for name in schema.names if name.strip().lower() in roles.wanted(options)]
        size = rows_at_once(sample.select(wanted))
        for batch in table.iter_batches(size, columns=wanted, use_threads=False):
            yield _with_range(batch, schema, number - 1), roles, number if count > 1 else ALONE
            number += len(batch)


def _with_range(batch: Any, schema: Any, first: int) -> Any:
    """pandas saves an index of evenly spaced numbers as a remark, and not as a column."""
    for index in (schema.pandas_metadata or {}).get("index_columns", ()):
        if isinstance(index, dict) and index.get("name"):
            numbers = range(index["start"], index["stop"], index["step"])[first:][: len(batch)]
            if len(numbers) == len(batch):
                batch = batch.append_column(str(index["name"]), _arrow().array(numbers))
    return batch


def _read_packed(
    roles: Roles, path: str, number: int, data: bytes, options: ReadOptions, log: Log
) -> Iterable[Found]:
    return read_batch(
        _arrow().ipc.open_stream(data).read_next_batch(), roles, path, number, options, log
    )


def _arrow() -> Any:
    return require("pyarrow", "parquet")


def _without_views(array: Any) -> Any:
    """Much of Arrow cannot take the kind of text that polars uses."""
    arrow = _arrow()

    def plain(kind: Any) -> Any:
        if arrow.types.is_dictionary(kind):
            return arrow.dictionary(kind.index_type, plain(kind.value_type))
        if arrow.types.is_struct(kind):
            return arrow.struct([field.with_type(plain(field.type)) for field in kind])
        if hasattr(kind, "value_field"):
            return arrow.large_list(plain(kind.value_type))
        return arrow.large_string() if str(kind) == "string_view" else kind

    return array.cast(plain(array.type)) if "string_view" in str(array.type) else array


def _decoded(array: Any) -> Any:
    return array.dictionary_decode() if _arrow().types.is_dictionary(array.type) else array


def _is_text(array: Any) -> bool:
    return str(array.type) in ("string", "large_string")


def _is_list(array: Any) -> bool:
    return str(array.type).startswith(("list<", "large_list<"))


# These go by the buffers, since Arrow's own conversions to numpy import pandas.


def _are_valid(array: Any) -> Bools:
    if not array.null_count or array.null_count == len(array):
        return np.full(len(array), not array.null_count)
    bits = np.unpackbits(np.frombuffer(array.buffers()[0], np.uint8), bitorder="little")
    return bits[array.offset :][: len(array)].view(bool)


def _offsets(array: Any) -> Any:
    kind = np.int64 if str(array.type).startswith("large") else np.int32
    offsets = np.frombuffer(
        array.buffers()[1], kind, len(array) + 1, array.offset * kind().itemsize
    )
    return offsets.astype(np.int64)


def _items(lists: Any) -> tuple[Any, Any]:
    """(the items of the lists, their bounds)."""
    bounds = _offsets(lists)
    return _decoded(lists.values[bounds[0] : bounds[-1]]), bounds - bounds[0]


def _spans(texts: Any) -> Spans:
    if not len(texts):
        return Spans.of(np.zeros(1, np.uint8), np.zeros(1, np.int64))
    bounds = _offsets(texts)
    data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)[bounds[0] : bounds[-1]]
    bounds -= bounds[0]
    return Spans(data if len(data) else np.zeros(1, np.uint8), bounds[:-1], bounds[1:]).only(
        _are_valid(texts)
    )


def _joined_cells(rows: Any) -> Any:
    """Rows of cells as packed text. One is null unless each of its cells is one letter."""
    cells, bounds = _items(rows)
    if not _is_text(cells):
        return rows
    arrow, (data, starts, stops) = _arrow(), _spans(cells)
    characters = np.concatenate([[0], np.cumsum(data >> 6 != 2)])
    are_odd = (characters[stops] - characters[starts] != 1) | (
        data.take(starts, mode="clip") <= ord(",")
    )
    are_whole = _are_valid(rows).copy()
    are_whole[owners_of(bounds, np.flatnonzero(are_odd))] = False
    offsets = np.append(starts, stops[-1:] if len(stops) else 0)[bounds]
    buffers = np.packbits(are_whole, bitorder="little"), offsets, data
    return arrow.Array.from_buffers(
        arrow.large_string(), len(rows), list(map(arrow.py_buffer, buffers))
    )
