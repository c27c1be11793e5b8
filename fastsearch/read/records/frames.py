"""Records in memory: dicts, and the tables of pandas, polars and pyarrow."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from ...inputs import ReadOptions
from ...model.errors import InputError, MissingExtra, require
from ...model.grids import is_frame
from ...model.log import Log
from ...model.puzzles import Puzzles
from .arrow import SAMPLE_ROWS, Columns, rows_at_once
from .reader import read_records
from .roles import Roles
from .source import Objects, Records
from .tables import roles_in

_AT_ONCE = 2048  # dicts, or rows of a frame


def read_objects(given: Any, options: ReadOptions, log: Log) -> Iterator[Puzzles | InputError]:
    """Of a table or of dicts. A puzzle's name is its id, if it has one."""
    roles, number = None if is_frame(given) else Roles.of(options), 0
    for records in records_of(given, not options.needs_keys):
        if not roles:
            sample = list(map(records.record, range(min(len(records), SAMPLE_ROWS))))
            roles = roles_in(list(sample[0]), sample, options)
        yield from read_records(records, roles, "", number, options, log)
        number += len(records)


def records_of(given: Any, takes_objects: bool = False) -> Iterator[Records]:
    """Some at a time, and never none."""
    if hasattr(given, "iloc"):
        for first in range(0, len(given), _AT_ONCE):
            yield _of_frame(given.iloc[first : first + _AT_ONCE], takes_objects)
    elif is_frame(given):
        for batch in filter(
            len, require("pyarrow", "parquet").RecordBatchReader.from_stream(given)
        ):
            step = rows_at_once(batch[:SAMPLE_ROWS])
            yield from (
                Columns(batch[at : at + step], takes_objects) for at in range(0, len(batch), step)
            )
    else:
        waiting: Iterable[Any] = iter([given] if isinstance(given, Mapping) else given)
        while some := list(islice(waiting, _AT_ONCE)):
            yield Objects(some)


def _of_frame(frame: Any, takes_objects: bool) -> Records:
    """Arrow takes no column of mixed types, and one bad row can make it so."""
    if frame.index.name and frame.index.name not in frame.columns:
        frame = frame.reset_index()
    with suppress(MissingExtra, TypeError, ValueError, NotImplementedError, OverflowError):
        table = require("pyarrow", "parquet").Table.from_pandas(frame, nthreads=1)
        return Columns(table.combine_chunks().to_batches()[0], takes_objects)
    return Objects(
        frame.astype(object).where(frame.notna(), None).to_dict("records"), is_table=True
    )
