"""Someone's answers, as rows: from a file in a row format, or from Python."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from ..inputs import ReadOptions
from ..inputs.own import PARQUET
from ..inputs.raw import blaming, read_file
from ..inputs.streams import HEAD_BYTES
from ..kernels.read.csv_cells import cut_cells
from ..kernels.texts import gathered
from ..model.answers import UNREAD, Answers
from ..model.arrays import bounds_of
from ..model.directions import direction_named
from ..model.errors import MAX_LETTERS, InputError
from ..model.grids import is_frame
from ..model.log import Log
from ..model.texts import Texts
from .formats import is_json, is_workbook
from .records.csv import SEPARATORS, CsvRows, header_at, rows_in
from .records.frames import records_of
from .records.json import JsonLines
from .records.lines import Lines
from .records.literals import parse_json
from .records.source import Objects, Records
from .records.tables import names_of
from .text.decode import decode

COLUMNS = ("puzzle", "word", "row", "col", "direction")
_NO_COLUMNS = f"answers need the columns {' '.join(COLUMNS)}, as solve writes them; add a header"


def read_answers(given: Any, options: ReadOptions, log: Log) -> Answers:
    """From a path, a frame, or rows such as dicts and named tuples."""
    if not isinstance(given, str | os.PathLike):
        return _answers(_in_memory(given), None)
    with blaming(path := os.fspath(given)):
        return _answers(_in_file(read_file(path), path, options, log), path)


def _answers(batches: Iterable[Records], path: str | None) -> Answers:
    puzzles: dict[str, int] = {}
    words, numbers = [Texts.of([])], [np.empty((4, 0), np.int64)]
    for records in batches:
        names, entries, rows, cols, directions = (_texts(records, name) for name in COLUMNS)
        if "" in names:
            cause = "this answer names no puzzle; " + _NO_COLUMNS.partition(";")[0]
            raise InputError(cause, line=records.line(names.index("")))
        owners = [puzzles.setdefault(name, len(puzzles)) for name in names]
        words.append(Texts.of([entry[:MAX_LETTERS] for entry in entries]))
        places = [list(map(_number, rows)), list(map(_number, cols)), list(map(_index, directions))]
        numbers.append(np.array([owners, *places], np.int64))
    owner, *columns = np.concatenate(numbers, axis=1)
    order = np.argsort(owner, kind="stable")
    bounds = bounds_of(np.bincount(owner, minlength=len(puzzles)))
    return Answers(
        path, puzzles, bounds, gathered(Texts.join(words), order), *(c[order] for c in columns)
    )


def _texts(records: Records, name: str) -> list[str]:
    values = records.values(name) if records.have(name).any() else [None] * len(records)
    for index in np.flatnonzero(~records.are_sound()).tolist():
        try:
            values[index] = records.record(index).get(name)
        except InputError as error:
            raise InputError(error.cause, line=records.line(index)) from None
    return ["" if value is None else str(value).strip() for value in values]


@lru_cache(1 << 12)
def _number(text: str) -> int:
    whole = re.fullmatch(r"(-?[0-9]{1,9})(?:\.0*)?", text)
    return int(whole[1]) if whole else UNREAD


@lru_cache(1 << 8)
def _index(direction: str) -> int:
    index = direction_named(direction)
    return UNREAD if index is None else index


def _in_memory(given: Any) -> Iterator[Records]:
    if hasattr(given, "to_arrow") and not is_frame(given):  # Matches
        given = given.to_arrow()
    elif not is_frame(given):
        if not isinstance(given, Iterable):
            raise InputError(f"answers are a path, a frame or rows, not {type(given).__name__}")
        given = map(_as_mapping, given)
    return _with_columns(records_of(given))


def _as_mapping(row: Any) -> Any:
    if hasattr(row, "_asdict"):
        return row._asdict()
    return dict(zip(COLUMNS, row, strict=False)) if isinstance(row, tuple | list) else row


def _with_columns(batches: Iterable[Records]) -> Iterator[Records]:
    for number, records in enumerate(batches):
        if not number and len(records) and not set(COLUMNS) <= records.record(0).keys():
            raise InputError(_NO_COLUMNS)
        yield records


def _in_file(data: bytes, path: str, options: ReadOptions, log: Log) -> Iterator[Records]:
    if data.startswith(PARQUET):
        from .records.arrow import Columns, blaming_damage, open_parquet

        with blaming_damage():
            yield from _with_columns(map(Columns, open_parquet(io.BytesIO(data)).iter_batches()))
    elif is_workbook(data, path):
        raise InputError("answers are read as tsv, csv, jsonl or parquet; save the sheet as CSV")
    elif data.strip():  # JSON Lines of no rows is empty.
        text = decode(data, path, options.encoding, log)
        data, options = text.encode(errors="replace"), options._replace(encoding=None)
        if not is_json(data):
            yield _csv_rows(data, path, options, log)
        elif text.lstrip().startswith("["):
            yield from _with_columns([Objects(parse_json(text))])
        else:
            lines = Lines.cut(data, 1)
            yield from _with_columns([JsonLines(*lines, path, options, log, names=list(COLUMNS))])


def _csv_rows(data: bytes, path: str, options: ReadOptions, log: Log) -> Records:
    for separator in SEPARATORS:
        cells, rows = rows_in(data[:HEAD_BYTES], separator, len(data) < HEAD_BYTES, None)
        for top, row in enumerate(rows):
            if set(COLUMNS) <= set(names_of(row)):
                header = header_at(cells, rows, top, separator)
                cells = cut_cells(data[header.start :], separator, len(row), True)
                return CsvRows(cells, header, header.line, path, options, log)
    raise InputError(_NO_COLUMNS)
