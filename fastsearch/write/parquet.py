"""The parquet format, through pyarrow."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from ..model.errors import require
from ..model.matches import MATCH_SCHEMA, Matches, arrow_columns
from ..model.patterns import Columns
from ..model.table import Schema, Table
from .rows import Write

# Readers such as DuckDB do best with row groups of 100,000 rows or more.
_GROUP_ROWS = 1 << 17


class Parquet:
    def __init__(self, schema: Schema, origin: int) -> None:
        require("pyarrow", "parquet")
        self._schema, self._origin = schema, origin

    def of_matches(self, matches: Matches, compiled: bool) -> Any:
        arrow = require("pyarrow", "parquet")
        return arrow.table(arrow_columns(matches, self._origin), names=list(self._schema))

    def of_table(self, table: Table) -> Any:
        return table.to_arrow()

    @contextmanager
    def writer(self, file: IO[bytes]) -> Iterator[Write]:
        arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
        blocks: list[Any] = []
        writers: list[Any] = []

        def flush() -> None:
            group = arrow.concat_tables(blocks).unify_dictionaries()
            if not writers:
                # Without Arrow's own schema in the file, text reads back as plain strings.
                # Statistics would double the time, and every group spans nearly every value.
                options = {"store_schema": False, "write_statistics": False}
                writers.append(parquet.ParquetWriter(file, group.schema, **options))
            writers[0].write_table(group)
            blocks.clear()

        def write(block: Any) -> None:
            blocks.append(block)
            if sum(map(len, blocks)) >= _GROUP_ROWS or len(blocks) > 1000:
                flush()

        try:
            yield write
            if not blocks and not writers:
                blocks.append(self._empty())
            if blocks:
                flush()
        except BaseException:
            with suppress(Exception):  # Left open, it would write to a closed file when collected.
                writers[0].close()
            raise
        writers[0].close()

    def _empty(self) -> Any:
        if self._schema == MATCH_SCHEMA:
            return self.of_matches(Matches(Columns.empty(), [], []), False)
        return self.of_table(Table(self._schema))
