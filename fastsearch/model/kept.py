"""The values of kept fields, which may be of any type, as text and as Arrow columns."""

from collections.abc import Iterable
from contextlib import suppress
from math import isfinite
from typing import Any, NamedTuple

from .errors import require
from .texts import as_unicode


class Kept(NamedTuple):
    """The kind of a kept column. It has an Arrow type if it came from a typed table."""

    arrow_type: Any = None

    @classmethod
    def common(cls, kinds: Iterable["Kept"]) -> "Kept":
        types = {kind.arrow_type for kind in kinds} - {None}
        return cls(types.pop()) if len(types) == 1 else cls()


def as_json(value: Any) -> Any:
    """In the types that JSON has. Others, such as dates, become text."""
    if type(value).__module__ == "numpy":
        value = value.tolist()
    if isinstance(value, float):
        return value if isfinite(value) else None
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    if isinstance(value, dict):
        return {str(name): as_json(each) for name, each in value.items()}
    return value if value is None or isinstance(value, str | int) else str(value)


def as_text(value: Any) -> str | None:
    """Text as it is, and other values as JSON."""
    if (plain := as_json(value)) is None or isinstance(plain, str):
        return plain and as_unicode(plain)
    import json

    return as_unicode(json.dumps(plain, ensure_ascii=False))


def arrow_array(values: list[Any], kind: Kept) -> Any:
    """Of its own type, else of the type that fits the values, else of text."""
    arrow = require("pyarrow", "parquet")
    for arrow_type in dict.fromkeys([kind.arrow_type, None]):
        with suppress(arrow.ArrowException, TypeError, ValueError, OverflowError):
            array = arrow.array(values, arrow_type)
            if "struct<>" not in str(array.type):  # Parquet cannot hold an empty object.
                return array
    return arrow.array(list(map(as_text, values)), arrow.string())


def common_schema(schemas: Iterable[Any]) -> Any:
    """For Arrow tables whose kept columns differ: the wider of two types, or else text."""
    arrow, fields = require("pyarrow", "parquet"), []
    for column in zip(*dict.fromkeys(schemas), strict=True):
        try:
            alone = [arrow.schema([field]) for field in column]
            fields += arrow.unify_schemas(alone, promote_options="permissive")
        except arrow.ArrowException:
            fields.append(column[0].with_type(arrow.string()))
    return arrow.schema(fields)


def in_schema(table: Any, schema: Any) -> Any:
    """An Arrow table, with the types of a `common_schema`."""
    arrow, columns = require("pyarrow", "parquet"), []
    for column, field in zip(table.columns, schema, strict=True):
        if column.type == field.type:
            columns.append(column)
        elif field.type == arrow.string():
            columns.append(arrow.array(map(as_text, column.to_pylist()), field.type))
        else:
            columns.append(column.cast(field.type, safe=False))
    return arrow.table(columns, schema=schema)
