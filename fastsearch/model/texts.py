"""Many strings in one buffer, so that words and names need no Python object each."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, NoReturn, overload

import numpy as np

from .arrays import I32, I64, U8, Bools, bounds_of, ranges


class Texts(Sequence[str]):
    """Strings as UTF-8, each followed by a line feed. Entry i is `bounds[i]:bounds[i + 1]`."""

    data: U8
    bounds: I64

    def __init__(self, data: U8, bounds: I64) -> None:
        self.data, self.bounds = data, bounds

    @classmethod
    def from_lines(cls, lines: bytes) -> "Texts":
        data = np.frombuffer(lines, np.uint8)
        return cls(data, np.concatenate([[0], np.flatnonzero(data == 10) + 1]))

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Texts":
        if isinstance(strings, Texts):
            return strings
        texts = cls.from_lines(_encode("\n".join([*strings, ""])))
        if len(texts) != len(strings):  # Some string holds a line feed of its own.
            texts.bounds = bounds_of([len(_encode(string)) + 1 for string in strings])
        return texts

    @classmethod
    def repeated(cls, string: str, times: int) -> "Texts":
        line = _encode(string + "\n")
        return cls(np.frombuffer(line * times, np.uint8), np.arange(times + 1) * len(line))

    @classmethod
    def join(cls, parts: Sequence["Texts"]) -> "Texts":
        starts = accumulate((len(part.data) for part in parts), initial=0)
        stops = (part.bounds[1:] + start for part, start in zip(parts, starts, strict=False))
        return cls(np.concatenate([part.data for part in parts]), np.concatenate([[0], *stops]))

    def part(self, first: int, stop: int) -> "Texts":
        bounds = self.bounds[first : stop + 1]
        return Texts(self.data[bounds[0] : bounds[-1]], bounds - bounds[0])

    def take(self, index: I32 | I64) -> "Texts":
        sizes = self.bounds[index + 1] - self.bounds[index]
        return Texts(self.data[ranges(self.bounds[index], sizes)], bounds_of(sizes))

    def lines(self) -> str:
        """All entries as one string, a line each. An entry's own line feeds become spaces."""
        if self.one_line_each:
            return _decode(self.data)
        return "".join(entry.replace("\n", " ") + "\n" for entry in self)

    @cached_property
    def one_line_each(self) -> bool:
        return bool(np.count_nonzero(self.data == 10) == len(self))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: Any) -> str | list[str]:
        if isinstance(index, slice):
            return list(self.take(np.arange(len(self))[index]))
        index = range(len(self))[index]
        return _decode(self.data[self.bounds[index] : self.bounds[index + 1] - 1])

    def __iter__(self) -> Iterator[str]:
        if self.one_line_each:
            return iter(self.lines().split("\n")[:-1])
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<{len(self):,} entries: {self[:5]}{'...' * (len(self) > 5)}>"


class Spans(NamedTuple):
    """Strings where they lie in some other text. String i is `data[starts[i]:stops[i]]`."""

    data: U8
    starts: I64
    stops: I64

    @classmethod
    def of(cls, data: U8, bounds: I64) -> "Spans":
        """Of strings that lie end to end, each followed by one byte."""
        return cls(data, bounds[:-1], bounds[1:] - 1)

    def only(self, are_kept: Bools) -> "Spans":
        """With the others made empty."""
        return self._replace(stops=np.where(are_kept, self.stops, self.starts))

    def bytes_of(self, index: int) -> bytes:
        return self.data[self.starts[index] : self.stops[index]].tobytes()

    def are_utf8(self) -> Bools:
        if self.data.max(initial=0) < 128 or _is_utf8(self.data.data):
            return np.ones(len(self.starts), bool)
        return np.array([_is_utf8(self.bytes_of(n)) for n in range(len(self.starts))], bool)


def _is_utf8(data: bytes | memoryview) -> bool:
    try:
        str(data, "utf-8")
    except UnicodeError:
        return False
    return True


class Numbered(Sequence[str]):
    """Names that are a number after one text. Of millions, few may ever be looked at."""

    def __init__(self, start: str, numbers: range) -> None:
        self._start, self._numbers = start, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Numbered(self._start, self._numbers[index])
        return f"{self._start}{self._numbers[index]}"

    def __iter__(self) -> Iterator[str]:
        return iter([f"{self._start}{number}" for number in self._numbers])


class FixedList(list[str]):
    """A list that refuses to change, since results point into it."""

    def take(self, index: I32) -> list[str]:
        """In one call, so that the processor waits for many of the scattered strings at once."""
        return self._array.take(index).tolist()

    @cached_property
    def _array(self) -> Any:
        return np.array(self, object)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a Solver's words cannot be changed; make a copy with list(solver.words)")

    append = extend = insert = remove = pop = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FixedList, (list(self),)


# A file name that is not UTF-8 reaches us with lone surrogates, which must survive the trip.
def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _decode(data: U8) -> str:
    return str(data.data, "utf-8", "surrogatepass")


def as_unicode(text: str) -> str:
    r"""Text fit for any output: the stray bytes of a file name that is not UTF-8 become `\xff`."""
    if text.isascii():
        return text
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    except UnicodeEncodeError:
        return text.encode("utf-8", "backslashreplace").decode()
