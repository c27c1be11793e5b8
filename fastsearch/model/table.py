"""The rows that `sweep`, `summarize` and `check` report."""

from collections import namedtuple
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from .arrays import I64
from .errors import counted, require
from .kept import Kept, arrow_array
from .texts import Texts, as_unicode

# Each column's name and type: `int`, `float`, `str`, `str | None` for text that is None when
# empty, or Kept.
Schema = Mapping[str, Any]
# Only a list can hold None. The other two need no Python object for each row.
Column = list[Any] | Texts | I64


class Table(Sequence[Any]):
    """A sequence of named tuples, stored by column."""

    def __init__(self, schema: Schema, columns: Iterable[Column] | None = None) -> None:
        self.schema = schema
        self.columns: list[Column] = [[] for _ in schema] if columns is None else list(columns)

    @classmethod
    def of_rows(cls, schema: Schema, rows: Sequence[Sequence[Any]]) -> "Table":
        return cls(schema, map(list, zip(*rows, strict=True)) if rows else None)

    @classmethod
    def join(cls, schema: Schema, tables: Iterable["Table"]) -> "Table":
        """`schema` is for the case that there are none."""
        if not (tables := list(tables)):
            return cls(schema)
        schema = {
            name: Kept.common(t.schema[name] for t in tables) if isinstance(kind, Kept) else kind
            for name, kind in tables[0].schema.items()
        }
        columns = zip(*(table.lists() for table in tables), strict=True)
        return cls(schema, [list(chain(*parts)) for parts in columns])

    @classmethod
    def blank(cls, names: Iterable[str], rows: int) -> "Table":
        """Kept fields that are all empty."""
        schema = dict.fromkeys(names, Kept())
        return cls(schema, [[None] * rows for _ in schema])

    def beside(self, kept: "Table | None") -> "Table":
        """With kept fields as its last columns."""
        if kept is None:
            return self
        return Table(extended(self.schema, kept.schema), [*self.columns, *kept.columns])

    def lists(self) -> list[list[Any]]:
        """The columns as lists of Python values."""
        lists = [c.tolist() if isinstance(c, np.ndarray) else list(c) for c in self.columns]
        return [
            [value or None for value in values] if kind == str | None else values
            for kind, values in zip(self.schema.values(), lists, strict=True)
        ]

    def take(self, rows: I64) -> "Table":
        picked = rows.tolist()
        return Table(
            self.schema,
            (
                [c[row] for row in picked] if isinstance(c, list) else c.take(rows)
                for c in self.columns
            ),
        )

    def __len__(self) -> int:
        return len(self.columns[0])

    def __iter__(self) -> Iterator[Any]:
        return map(_row_type(tuple(self.schema))._make, zip(*self.lists(), strict=True))

    def __getitem__(self, index: Any) -> Any:
        rows = range(len(self))[index]
        if isinstance(rows, range):
            return self.take(np.array(rows, np.int64))
        return next(iter(self.take(np.array([rows]))))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table | list) and list(self) == list(other)

    def __repr__(self) -> str:
        shown = "".join(f"\n  {row}" for row in self[:10]) + "\n  ..." * (len(self) > 10)
        return f"<{counted(len(self), 'row')}{shown}>"

    def to_arrow(self) -> Any:
        """The rows as a `pyarrow.Table`."""
        arrow = require("pyarrow", "parquet")
        arrays = [
            arrow_array(values, kind)
            if isinstance(kind, Kept)
            else arrow.array(values, arrow.int64() if kind is int else arrow.float64())
            if kind in (int, float)
            else arrow.array([text and as_unicode(text) for text in values], arrow.string())
            for kind, values in zip(self.schema.values(), self.lists(), strict=True)
        ]
        return arrow.table(arrays, names=list(self.schema))

    def to_pandas(self) -> Any:
        """The rows as a `pandas.DataFrame`."""
        require("pandas", "pandas")
        return self.to_arrow().to_pandas()


def extended(schema: Schema, kept: Schema | Iterable[str]) -> Schema:
    """With columns for kept fields. One whose name is taken becomes `kept_NAME`."""
    whole = dict(schema)
    for name in kept:
        label = name
        while label in whole:
            label = "kept_" + label
        whole[label] = kept[name] if isinstance(kept, Mapping) else Kept()
    return whole


@cache
def _row_type(names: tuple[str, ...]) -> Any:
    def reduce(row: tuple[Any, ...]) -> tuple[Any, ...]:
        return _row, (names, tuple(row))  # The class has no name by which pickle could find it.

    row = namedtuple("Row", names, rename=True)  # type: ignore[misc]
    return type("Row", (row,), {"__slots__": (), "__reduce__": reduce})


def _row(names: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    return _row_type(names)._make(values)
