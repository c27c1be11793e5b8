"""What the reader of records asks of a format, and the simplest format: Python's own objects."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...kernels.read.values import LISTED, Lists
from ...model.arrays import Bools, bounds_of
from ...model.kept import Kept
from ...model.texts import Spans, Texts
from .roles import Record, first_of, lowered


class Records(ABC):
    """Some records of one file, by column and one by one. Names are in small letters."""

    is_table = False  # Its columns were given their roles once, for all of its rows.

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def record(self, index: int) -> Record:
        """Raises InputError if it is damaged."""

    @abstractmethod
    def have(self, name: str) -> Bools:
        """For each record, whether it has a value for this field."""

    @abstractmethod
    def values(self, name: str) -> list[Any]:
        """With None where there is none. Those of records that are not sound may be anything."""

    @abstractmethod
    def column(self, names: tuple[str, ...], are_rows: bool) -> Spans | Lists:
        """Each record's first value of these fields: as text, or as a list of rows or of words."""

    def are_sound(self) -> Bools:
        """For each record, whether its columns can be trusted."""
        return np.ones(len(self), bool)

    def have_other_lists(self, names: set[str]) -> Bools:
        """For each record, whether a list under none of these names may be its words or key."""
        return np.zeros(len(self), bool)

    def kind(self, name: str) -> Kept:
        return Kept()

    def line(self, index: int) -> int | None:
        """Where the record starts, if its file has lines."""
        return None


class Objects(Records):
    """Dicts, such as JSON gives."""

    def __init__(
        self, objects: Sequence[Any], is_table: bool = False, lines: Sequence[int] | None = None
    ) -> None:
        self._records, self.is_table, self._lines = list(map(lowered, objects)), is_table, lines

    def __len__(self) -> int:
        return len(self._records)

    def record(self, index: int) -> Record:
        return self._records[index]

    def have(self, name: str) -> Bools:
        if name not in self._names:
            return np.zeros(len(self), bool)
        return np.array([value is not None for value in self.values(name)], bool)

    def values(self, name: str) -> list[Any]:
        return [record.get(name) for record in self._records]

    def column(self, names: tuple[str, ...], are_rows: bool) -> Spans | Lists:
        names = tuple(filter(self._names.__contains__, names))
        values = [first_of(record, names) for record in self._records]
        if set(map(type, values)) <= {str, type(None)}:
            texts = Texts.of([value or "" for value in values])
            return Spans.of(texts.data, texts.bounds)
        are_plain = [type(value) is list and set(map(type, value)) == {str} for value in values]
        lists = [
            value if is_plain else () for value, is_plain in zip(values, are_plain, strict=True)
        ]
        items = Texts.of([item for each in lists for item in each])
        return Lists(
            items, bounds_of(list(map(len, lists))), np.array(are_plain, np.uint8) * LISTED
        )

    def have_other_lists(self, names: set[str]) -> Bools:
        others = () if self.is_table else self._names - names
        columns = ([type(value) is list for value in self.values(name)] for name in others)
        return np.any([[False] * len(self), *columns], axis=0)

    def line(self, index: int) -> int | None:
        return None if self._lines is None else self._lines[index]

    @cached_property
    def _names(self) -> set[str]:
        return set().union(*self._records)
