"""Records as JSON, JSON Lines and ipuz."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ...inputs import ReadOptions
from ...inputs.chunks import Stream, Stretch
from ...inputs.paths import has_ending
from ...kernels.read.json_fields import OPEN_LIST, READ, find_fields, new_fields
from ...kernels.texts import copied
from ...model.arrays import Bools
from ...model.errors import InputError
from ...model.log import Log
from ...model.puzzles import Found
from ...model.texts import Spans, Texts
from ..formats import CALLBACK, LINES_ENDINGS, is_wide
from ..text.contents import Contents, Reading
from ..text.decode import decode
from .lines import Lines, line_stretches
from .literals import parse_json
from .reader import ALONE, ids_of, kept_fields, plain_puzzles, read_records
from .roles import RULE_NAMES, VAGUE_NAMES, Record, Roles, first_of, lowered
from .source import Objects

_CALL = rb"(?s)(\s*+)%b(.*)\)\s*+;?\s*+" % CALLBACK.encode()
_AT_ONCE = 4096  # records of one large value


class JsonLines(Lines):
    """An object on each line, or in each of some files."""

    is_table = False

    def __init__(self, *lines: Any, names: list[str]) -> None:
        super().__init__(*lines)
        self._names = list(dict.fromkeys([*names, *VAGUE_NAMES, *RULE_NAMES]))
        self._fields = fields = new_fields(len(self), len(self._names))
        find_fields(self.spans, Texts.of(self._names), fields)
        # A name outside ASCII may be escaped, or in another case.
        self._sound &= (fields.states == READ) & "".join(names).isascii()
        fields.stops.reshape(len(self), -1)[~self._sound] = 0
        self._starts, self._stops = (each.reshape(len(self), -1).T for each in fields[:2])

    def record(self, index: int) -> Record:
        return lowered(parse_json(self.text(index)))

    def have(self, name: str) -> Bools:
        return self._stops[self._names.index(name)] > 0

    def values(self, name: str) -> list[Any]:
        texts = copied(self._spans_of((name,)).only(have := self.have(name)))
        texts.data[texts.bounds[1:] - 1] = np.where(have, ord(","), ord(" "))
        values = json.loads(b"[%b0]" % texts.data.tobytes())[:-1]
        found = iter(values)
        return values if have.all() else [next(found) if has else None for has in have.tolist()]

    def column(self, names: tuple[str, ...], are_rows: bool) -> Spans:
        spans = self._spans_of(names)
        if ((spans.data[spans.starts] == OPEN_LIST) | (spans.stops == spans.starts)).all():
            return spans
        texts = Texts.of(list(map(_as_text, copied(spans))))
        return Spans.of(texts.data, texts.bounds)

    def have_other_lists(self, names: set[str]) -> Bools:
        rows = list(map(self._names.index, names))
        are_lists = (self.spans.data[self._starts[rows]] == OPEN_LIST) & (self._stops[rows] > 0)
        return self._fields.lists > are_lists.sum(axis=0)

    def _spans_of(self, names: tuple[str, ...]) -> Spans:
        starts, stops = np.zeros((2, len(self)), np.int64)
        for name in reversed(names):
            have, row = self.have(name), self._names.index(name)
            np.copyto(starts, self._starts[row], where=have)
            np.copyto(stops, self._stops[row], where=have)
        return Spans(self.spans.data, starts, stops)


def read_json(data: bytes, path: str, options: ReadOptions, log: Log) -> Iterable[Found]:
    """A whole file, of one JSON value or of JSON Lines."""
    if is_wide(data):
        # To cut UTF-16 into lines it must be decoded. A bad escape spoils just the damaged line.
        data = decode(data, path, options.encoding, log, "backslashreplace").encode()
        options = options._replace(encoding="utf-8")
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    if call := re.fullmatch(_CALL, data.removeprefix(BOM_UTF8)):
        data = call[1] + call[2]
    elif _is_json_lines(data, path) and b"\n" in data.strip():
        return _read_lines(path, 1, 1, data, options, log)
    return _read_value(decode(data, path, options.encoding, log), path, options, log)


def cut_json(stream: Stream, options: ReadOptions) -> Iterator[Stretch]:
    data = stream.read_lines()
    is_long = bool(stream.peek(1))
    stream.put_back(data)
    if is_long and _is_json_lines(data, stream.path):
        yield from line_stretches(stream, partial(_read_lines, stream.path))


def read_json_files(contents: Contents, options: ReadOptions, log: Log) -> Reading:
    """Those that are one plain record."""
    roles, spans = Roles.of(options), Spans.of(contents.data, contents.bounds)
    records = JsonLines(spans, None, "", options, log, names=roles.wanted(options))
    puzzles, are_plain = plain_puzzles(records, roles, options, log)
    puzzles.names, puzzles.kept = contents.paths, kept_fields(records, roles, {}, options)
    puzzles.ids = ids_of(records, roles, {})
    return Reading(
        puzzles, np.arange(len(records)), dict.fromkeys(np.flatnonzero(~are_plain).tolist())
    )


def read_word_list(text: str, path: str, options: ReadOptions, log: Log) -> list[str]:
    from .fields import words_of_value

    value = parse_json(text)
    value = first_of(lowered(value), Roles().words) if isinstance(value, dict) else value
    return words_of_value(value, path, options, log)


def _read_lines(
    path: str, number: int, line: int, data: bytes, options: ReadOptions, log: Log
) -> Iterable[Found]:
    """Whole lines of a file of several records. They start at this record's number and line."""
    roles = Roles.of(options)
    records = JsonLines(*Lines.cut(data, line), path, options, log, names=roles.wanted(options))
    return read_records(records, roles, path, number, options, log)


def _read_value(text: str, path: str, options: ReadOptions, log: Log) -> Iterator[Found]:
    value, roles = parse_json(text, several=True), Roles.of(options)
    if not isinstance(value, list):
        value = [value]
    elif not value:
        raise InputError("the list holds no puzzles")
    elif not any(isinstance(item, dict) for item in value):
        value = [{roles.grid[0]: value}]
    value = [record for item in value for record in _records_in(item, roles)]
    for first in range(0, len(value), _AT_ONCE):
        number = first + 1 if len(value) > 1 else ALONE
        yield from read_records(
            Objects(value[first:][:_AT_ONCE]), roles, path, number, options, log
        )


def _records_in(value: Any, roles: Roles) -> list[Any]:
    """The value itself, unless it is no puzzle and has lists of them under its keys."""
    is_puzzle = partial(_is_puzzle, roles)
    if type(value) is not dict or is_puzzle(value):
        return [value]
    inner = (each if type(each) is list else [each] for each in value.values())
    records = [record for each in inner if any(map(is_puzzle, each)) for record in each]
    if words := first_of(lowered(value), roles.words):  # They are for each puzzle that has none.
        for record in filter(is_puzzle, records):
            if first_of(lowered(record), roles.words) is None:
                record[roles.words[0]] = words
    return records or [value]


def _is_puzzle(roles: Roles, value: Any) -> bool:
    rows = first_of(lowered(value), roles.grid)
    return rows is not None and not _is_puzzle(
        roles, rows[0] if type(rows) is list and rows else rows
    )


def _is_json_lines(data: bytes, path: str) -> bool:
    """Whether each line is a record, and ends at the byte of a line feed.

    It is so if the first line is a whole object. That one may be damaged, so the second line or
    the file's ending will do, unless the file opens as a list or as indented JSON.
    """
    if is_wide(data):
        return False
    first, _, rest = data.removeprefix(BOM_UTF8).lstrip().partition(b"\n")
    if _is_record(first):
        return True
    if first.startswith(b"[") or first.rstrip() == b"{" or rest.startswith((b" ", b"\t", b'"')):
        return False
    if first.rstrip().endswith((b"[", b",", b":")) and not has_ending(path, LINES_ENDINGS):
        return False
    return has_ending(path, LINES_ENDINGS) or _is_record(rest.partition(b"\n")[0])


def _as_text(value: str) -> str:
    """A string without its quotes. `true` or `1234` is no text, so it becomes what is no word."""
    return json.loads(value) if value[:1] == '"' else value if value[:1] in "[" else "?"


def _is_record(line: bytes) -> bool:
    with suppress(InputError):
        return line.startswith(b"{") and isinstance(parse_json(line.decode("latin-1")), dict)
    return False
