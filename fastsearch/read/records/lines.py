"""A record on each line that is not blank. With --layout lines, all of it is a grid."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ...inputs import ReadOptions
from ...inputs.chunks import Stream, Stretch
from ...model.arrays import I64, Bools
from ...model.errors import InputError
from ...model.log import Log
from ...model.puzzles import Found
from ...model.texts import Spans
from ..formats import is_wide
from ..text.decode import decode, is_utf8_named
from .reader import ALONE, read_records
from .roles import Record, Roles
from .source import Records

_ROLES = Roles(("grid",), (), (), (), ())
_BLANKS = b" \t\r"


class Lines(Records):
    """Each is decoded by itself, so that a bad byte cannot change how the others are read."""

    is_table = True

    def __init__(
        self, spans: Spans, numbers: I64 | None, path: str, options: ReadOptions, log: Log
    ) -> None:
        self.spans, self._numbers = spans, numbers
        self._path, self._encoding, self._log = path, options.encoding, log
        self._sound = spans.are_utf8() & is_utf8_named(options.encoding)

    @staticmethod
    def cut(data: bytes, line: int) -> tuple[Spans, I64]:
        """(the lines that are not blank, their numbers from that of the first)."""
        array = np.frombuffer(b"".join([b"\n", data.removeprefix(BOM_UTF8), b"\n"]), np.uint8)
        spans = Spans.of(array, np.flatnonzero(array == ord("\n")) + 1)
        are_filled = array[spans.starts] > ord(" ")
        for index in np.flatnonzero(~are_filled & (spans.stops > spans.starts)).tolist():
            are_filled[index] = bool(spans.bytes_of(index).strip(_BLANKS))
        filled = np.flatnonzero(are_filled)
        return Spans(array, spans.starts[filled], spans.stops[filled]), filled + line

    def __len__(self) -> int:
        return len(self.spans.starts)

    def text(self, index: int) -> str:
        place = f"{self._path}:{self.line(index)}"
        return decode(self.spans.bytes_of(index), place, self._encoding, self._log)

    def record(self, index: int) -> Record:
        return {"grid": self.text(index)}

    def have(self, name: str) -> Bools:
        return np.full(len(self), name == "grid")

    def values(self, name: str) -> list[Any]:
        return [self.spans.bytes_of(n).decode(errors="replace").strip() for n in range(len(self))]

    def column(self, names: tuple[str, ...], are_rows: bool) -> Spans:
        return self.spans.only(np.full(len(self), are_rows))

    def are_sound(self) -> Bools:
        return self._sound

    def line(self, index: int) -> int | None:
        return None if self._numbers is None else int(self._numbers[index])


def line_stretches(stream: Stream, read: Callable[..., Iterable[Found]]) -> Iterator[Stretch]:
    """`read` is given the numbers of a stretch's first record and first line, before the rest."""
    number = line = 1
    while data := stream.read_lines():
        if records := len(Lines.cut(data, line)[1]):
            yield Stretch(stream.span(data), partial(read, number, line))
        number, line = (
            number + records,
            line + int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))),
        )


def cut_lines(stream: Stream, options: ReadOptions) -> Iterator[Stretch]:
    data = stream.read_lines()
    is_long = bool(stream.peek(1))
    stream.put_back(data)
    if is_long and not is_wide(data):
        yield from line_stretches(stream, partial(_read_some, stream.path))


def read_lines(data: bytes, path: str, options: ReadOptions, log: Log) -> Iterable[Found]:
    if is_wide(data):
        data, options = (
            decode(data, path, options.encoding, log).encode(),
            options._replace(encoding=None),
        )
    if not data.strip():
        raise InputError("the file has no lines, and so no puzzles; fill it in or remove it")
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    return _read_some(path, 1 if b"\n" in data.strip() else ALONE, 1, data, options, log)


def _read_some(
    path: str, number: int, line: int, data: bytes, options: ReadOptions, log: Log
) -> Iterable[Found]:
    records = Lines(*Lines.cut(data, line), path, options, log)
    return read_records(records, _ROLES, path, number, options, log)
