"""The parquet format, through pyarrow."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import IO, Any

from ..model.errors import InputError, require
from ..model.log import Log
from ..model.matches import MATCH_SCHEMA, Matches, arrow_columns
from ..model.table import Schema, Table
from .sink import Sink

# Readers such as DuckDB do best with row groups of 100,000 rows or more.
_GROUP_ROWS = 1 << 17


class Parquet(Sink[Matches | Table, Any]):
    def __init__(self, schema: Schema, origin: int = 0, terminal: bool = False) -> None:
        if terminal:
            raise InputError("parquet is not for a terminal; give -o FILE.parquet")
        require("pyarrow", "parquet")
        self._schema, self._origin = schema, origin

    def encode(self, item: Matches | Table) -> Any:
        if isinstance(item, Table):
            return item.to_arrow()
        arrow = require("pyarrow", "parquet")
        return arrow.table(arrow_columns(item, self._origin), names=list(self._schema))

    def write(self, blocks: Iterable[Any], file: IO[bytes], total: Log) -> None:
        groups = _row_groups(blocks)
        if (first := next(groups, None)) is None:
            is_matches = self._schema == MATCH_SCHEMA
            first = self.encode(
                Matches.empty().named([], []) if is_matches else Table(self._schema)
            )
        # Without Arrow's own schema in the file, text reads back as plain strings. Statistics
        # would double the time, and every group spans nearly every value.
        writer = require("pyarrow.parquet", "parquet").ParquetWriter(
            file, first.schema, store_schema=False, write_statistics=False
        )
        try:
            for group in chain([first], groups):
                writer.write_table(group)
        except BaseException:
            with suppress(Exception):  # Left open, it would write to a closed file when collected.
                writer.close()
            raise
        writer.close()


def _row_groups(blocks: Iterable[Any]) -> Iterator[Any]:
    arrow, held = require("pyarrow", "parquet"), []
    for block in blocks:
        held.append(block)
        if sum(map(len, held)) >= _GROUP_ROWS or len(held) > 1000:
            yield arrow.concat_tables(held).unify_dictionaries()
            held = []
    if held:
        yield arrow.concat_tables(held).unify_dictionaries()
