"""The parquet format, through pyarrow."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import IO, Any

from ..model.errors import InputError, require
from ..model.kept import Kept, common_schema, in_schema
from ..model.log import Log
from ..model.matches import MATCH_SCHEMA, Matches, arrow_table, no_matches
from ..model.table import Schema, Table
from .sink import Sink

# Readers such as DuckDB do best with row groups of 100,000 rows or more.
_GROUP_ROWS = 1 << 17
_IN_MEMORY = 1 << 24  # bytes


class Parquet(Sink[Matches | Table, Any]):
    def __init__(self, schema: Schema, origin: int = 0, terminal: bool = False) -> None:
        if terminal:
            raise InputError("parquet is not for a terminal; give -o FILE.parquet")
        require("pyarrow", "parquet")
        self._schema, self._origin = schema, origin
        self._kept = [name for name, kind in schema.items() if isinstance(kind, Kept)]

    def encode(self, item: Matches | Table) -> Any:
        if isinstance(item, Table):
            return item.to_arrow()
        return arrow_table(item, self._origin, are_encoded=not self._kept)

    def write(self, blocks: Iterable[Any], file: IO[bytes], total: Log) -> None:
        groups = _row_groups(_of_one_schema(blocks) if self._kept else blocks)
        if (first := next(groups, None)) is None:
            is_matches = list(self._schema)[: len(MATCH_SCHEMA)] == list(MATCH_SCHEMA)
            nothing = no_matches(self._kept, self._schema.get("path") is str)
            first = self.encode(nothing if is_matches else Table(self._schema))
        # Without Arrow's own schema in the file, encoded text reads back as plain strings; kept
        # fields need it for their types. Statistics would double the time, and tell little.
        writer = require("pyarrow.parquet", "parquet").ParquetWriter(
            file, first.schema, store_schema=bool(self._kept), write_statistics=False
        )
        try:
            for group in chain([first], groups):
                writer.write_table(group)
        except BaseException:
            with suppress(Exception):  # Left open, it would write to a closed file when collected.
                writer.close()
            raise
        writer.close()


def _of_one_schema(blocks: Iterable[Any]) -> Iterator[Any]:
    """The type of a kept field is known only once all are seen, so the blocks wait on disk."""
    import pickle
    from tempfile import SpooledTemporaryFile

    with SpooledTemporaryFile(_IN_MEMORY) as spool:
        schemas = Counter[Any]()
        for block in blocks:
            schemas[block.schema] += 1
            pickle.dump(block, spool)
        spool.seek(0)
        schema = common_schema(schemas)
        for _ in range(schemas.total()):
            yield in_schema(pickle.load(spool), schema)


def _row_groups(blocks: Iterable[Any]) -> Iterator[Any]:
    arrow, held = require("pyarrow", "parquet"), []
    for block in blocks:
        held.append(block)
        if sum(map(len, held)) >= _GROUP_ROWS or len(held) > 1000:
            yield arrow.concat_tables(held).unify_dictionaries()
            held = []
    if held:
        yield arrow.concat_tables(held).unify_dictionaries()
