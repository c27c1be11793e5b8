"""The rows that `sweep` and `check` report."""

from collections import namedtuple
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from .errors import counted, require
from .texts import as_unicode

# Each column's name and type, `str` or `int`.
Schema = Mapping[str, type]


class Table(Sequence[Any]):
    """A sequence of named tuples, stored by column. A value may be None."""

    def __init__(self, schema: Schema, columns: Iterable[list[Any]] | None = None) -> None:
        self._schema = schema
        self._columns = [[] for _ in schema] if columns is None else list(columns)

    def _extend(self, other: "Table") -> None:
        for column, more in zip(self._columns, other._columns, strict=True):
            column.extend(more)

    def _take(self, rows: Sequence[int]) -> "Table":
        return Table(self._schema, ([column[i] for i in rows] for column in self._columns))

    def __len__(self) -> int:
        return len(self._columns[0])

    def __iter__(self) -> Iterator[Any]:
        return map(_row_type(tuple(self._schema))._make, zip(*self._columns, strict=True))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self._take(range(len(self))[index])
        return _row_type(tuple(self._schema))._make(column[index] for column in self._columns)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table | list) and list(self) == list(other)

    def __repr__(self) -> str:
        shown = "".join(f"\n  {row}" for row in self[:10]) + "\n  ..." * (len(self) > 10)
        return f"<{counted(len(self), 'row')}{shown}>"

    def to_arrow(self) -> Any:
        """The rows as a `pyarrow.Table`."""
        arrow = require("pyarrow", "parquet")
        arrays = [
            arrow.array([text and as_unicode(text) for text in column], arrow.string())
            if kind is str
            else arrow.array(column, arrow.int64())
            for kind, column in zip(self._schema.values(), self._columns, strict=True)
        ]
        return arrow.table(arrays, names=list(self._schema))

    def to_pandas(self) -> Any:
        """The rows as a `pandas.DataFrame`."""
        require("pandas", "pandas")
        return self.to_arrow().to_pandas()


@cache
def _row_type(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", names)
