"""The row formats by name. Each takes both matches and tables, and so serves every command."""

from collections.abc import Callable
from typing import Any

from ..model.matches import Matches
from ..model.table import Schema, Table
from .parquet import Parquet
from .rows import Csv, JsonLines, Tsv
from .sink import Sink

RowSink = Sink[Matches | Table, Any]
# Each is made from the columns, what rows and columns count from, and whether it is for a terminal.
ROW_FORMATS: dict[str, Callable[[Schema, int, bool], RowSink]] = {
    "tsv": Tsv,
    "csv": Csv,
    "jsonl": JsonLines,
    "parquet": Parquet,
}
