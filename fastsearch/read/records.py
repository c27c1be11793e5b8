"""Puzzles as JSON, JSON Lines and ipuz."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..inputs import ReadOptions
from ..inputs.streams import is_json_lines, is_wide
from ..model.directions import DIRECTIONS
from ..model.errors import InputError
from ..model.grids import puzzle_of
from ..model.lists import entries_of
from ..model.log import Log
from ..model.puzzles import Grid, KeyEntry, Puzzle
from .decode import CONTROL, decode
from .formats import CALLBACK
from .runs import Found

# `puzzle` may be a title beside one of those before it.
_GRID = ("grid", "matrix", "puzzle", "board", "data")
_WORDS = ("words", "wordstosearchfor", "solution")
_IN_WORD = ("word", "answer", "value", "text")  # of a word that is an object
_CALL = re.compile(rb"(\s*+)%b(.*)\)\s*+;?\s*+" % CALLBACK.encode(), re.DOTALL)
_NEXT_VALUE = re.compile(r"\S")


def read_json(data: bytes, path: str, options: ReadOptions, log: Log) -> Iterator[Found]:
    """A whole file, of one JSON value or of JSON Lines."""
    if is_wide(data):
        # To cut UTF-16 into lines it must be decoded. A bad escape spoils just the damaged line.
        data = decode(data, path, options.encoding, log, "backslashreplace").encode()
        options = options._replace(encoding="utf-8")
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    if call := _CALL.fullmatch(data.removeprefix(BOM_UTF8)):
        data = call[1] + call[2]
    elif is_json_lines(data, path) and b"\n" in data.strip():
        return read_lines(data, path, options, log)
    return _read_value(decode(data, path, options.encoding, log), path, log)


def read_lines(
    data: bytes, path: str, options: ReadOptions, log: Log, number: int = 1, line: int = 1
) -> Iterator[Found]:
    """Whole lines of a file of several records. They start at this record's number and line."""

    def read_line(text: bytes, number: int, index: int) -> Puzzle | InputError:
        try:
            place = f"{path}:{line + index}"
            record = _parse(decode(text, place, options.encoding, log))
        except InputError as error:
            return InputError(error.cause, path, line + index, f"{path}:{number}")
        found = _read_record(record, path, number, log)
        return found.at(path, line + index) if isinstance(found, InputError) else found

    if options.encoding in (None, "utf-8", "utf8"):
        from .plain_records import read_plain_lines

        return read_plain_lines(data, path, number, read_line)
    filled = ((index, text) for index, text in enumerate(data.split(b"\n")) if text.strip(b" \t\r"))
    return (read_line(text, count, index) for count, (index, text) in enumerate(filled, number))


def read_word_list(text: str) -> list[str]:
    value = _parse(text)
    return _words(_first(_lowered(value), _WORDS) if isinstance(value, dict) else value)


def _read_value(text: str, path: str, log: Log) -> Iterator[Found]:
    value = _parse(text, several=True)
    if not isinstance(value, list):
        value = [value]
    elif not value:
        raise InputError("the list holds no puzzles")
    elif not any(isinstance(item, dict) for item in value):
        value = [{"grid": value}]
    value = [record for item in value for record in _records_in(item)]
    several = len(value) > 1
    for number, record in enumerate(value, 1):
        found = _read_record(record, path, number * several, log)
        if several and isinstance(found, InputError):
            found = InputError(f"puzzle {number}: {found.cause}", path, puzzle=found.puzzle)
        yield found


def _records_in(value: Any) -> list[Any]:
    """The value itself, unless it is no puzzle and has lists of them under its keys."""
    if type(value) is not dict or _is_puzzle(value):
        return [value]
    inner = (each if type(each) is list else [each] for each in value.values())
    records = [record for each in inner if any(map(_is_puzzle, each)) for record in each]
    if words := _first(_lowered(value), _WORDS):  # They are for each puzzle that has none.
        for record in filter(_is_puzzle, records):
            if _first(_lowered(record), _WORDS) is None:
                record["words"] = words
    return records or [value]


def _is_puzzle(value: Any) -> bool:
    rows = _first(_lowered(value), _GRID)
    return rows is not None and not _is_puzzle(rows[0] if type(rows) is list and rows else rows)


def _parse(text: str, several: bool = False) -> Any:
    """With `several`, objects that follow one another, as jq prints them, are taken as a list."""
    try:
        if not (several and text.lstrip().startswith("{")):
            return json.loads(text)
        objects, at = [], 0
        while start := _NEXT_VALUE.search(text, at):
            value, at = json.JSONDecoder().raw_decode(text, start.start())
            objects.append(value)
        return objects
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at column {error.colno} ({error.msg}); correct it"
        raise InputError(cause, line=error.lineno) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply to be a puzzle") from None
    except ValueError:
        raise InputError("the JSON holds a number too long to read; make it a string") from None


def _read_record(record: Any, path: str, number: int, log: Log) -> Puzzle | InputError:
    """`number` is 0 for a file's only record."""
    fields = _lowered(record)
    label = fields.get("id")
    name = f"{path}:{label if _is_id(label) else number}" if number else path
    words, key, title = _first(fields, _WORDS), fields.get("key"), fields.get("title")
    if words and type(words) is list and type(words[0]) is list and words is fields.get("solution"):
        words = None  # The solved grid.
    if fields.get("zigzag") is True:
        log.note(
            "zigzag", "this puzzle's words may bend, but only straight lines are searched", name
        )
    try:
        grid = _grid(fields)
        return Puzzle(
            name,
            grid,
            _words(_words_by_any_name(fields, grid) if words is None else words),
            (title.strip() or None) if type(title) is str else None,
            _key(key) if key else (),
        )
    except InputError as error:
        return InputError(error.cause, path, puzzle=name)


def _grid(fields: dict[str, Any]) -> Grid:
    rows = _first(fields, _GRID)
    if rows is None:
        raise InputError('no grid found; a puzzle is an object such as {"grid": ["CAT", "DOG"]}')
    if type(fields.get("kind")) is list:
        rows = _ipuz_grid(fields, rows)
    if type(rows) is str and "\n" not in rows:
        raise InputError("the grid is one string; make it a list of rows")
    if type(rows) is list and rows and all(map(_is_wrapped, rows)):
        rows = [row for [row] in rows]
    grid = puzzle_of(rows).grid
    letters = grid.tobytes().decode("utf-32", "replace").replace("\0", "")
    if not letters.isprintable() and (control := CONTROL.search(letters)):
        raise InputError(f"a cell holds the control character U+{ord(control[0]):04X}; correct it")
    return grid


def _words_by_any_name(fields: dict[str, Any], grid: Grid) -> Any:
    """A list under another key is the bank if the grid holds most of its words."""
    for value in fields.values():
        if type(value) is list and value and value is not _first(fields, _GRID):
            from .layout.evidence import SAMPLE, words_in_grid

            with suppress(InputError):
                sample = [word for word in _words(value[:SAMPLE]) if len(word) > 2]
                if 2 * len(words_in_grid(sample, grid)) > len(value[:SAMPLE]):
                    return value
    return None


def _is_wrapped(row: Any) -> bool:
    """Whether a row is one string in a list, as in [["CAT"], ["DOG"]]."""
    return type(row) is list and len(row) == 1 and type(row[0]) is str and len(row[0].strip()) > 1


def _lowered(record: Any) -> dict[str, Any]:
    return {name.lower(): value for name, value in record.items()} if type(record) is dict else {}


def _first(fields: dict[str, Any], names: tuple[str, ...]) -> Any:
    for name in names:
        if (value := fields.get(name)) is not None:
            return value
    return None


def _ipuz_grid(record: dict[str, Any], grid: Any) -> Any:
    kind = str(record.get("kind"))
    if "ipuz.org" in kind and "wordsearch" not in kind:
        raise InputError("this ipuz file is not a word search")
    holes = record.get("block", "#"), record.get("empty", 0)

    def letter(cell: Any) -> Any:
        cell = cell.get("cell", cell.get("value")) if isinstance(cell, dict) else cell
        return None if cell in holes else cell

    if not isinstance(grid, list):
        return grid
    return [list(map(letter, row)) if isinstance(row, list) else row for row in grid]


def _words(words: Any) -> list[str]:
    if isinstance(words, str):
        words = re.split("[,;\n]" if re.search("[,;\n]", words) else " ", words)
        words = [word.strip() for word in words if word.strip()]
    elif isinstance(words, list) and set(map(type, words)) - {str}:
        words = [_first(_lowered(word), _IN_WORD) or word for word in words]
        words = [str(word) if type(word) is int else word for word in words]
    return [word for word in entries_of(words or ()) if word.strip()]


def _key(key: Any) -> list[KeyEntry]:
    """The answer key that word-search-generator writes, or a list of its places with their words.

    Others may mean anything by `key`.
    """
    if isinstance(key, list):
        named = [each for each in key if type(each) is dict and type(each.get("word")) is str]
        return [entry for place in named for entry in _key({place["word"]: place})]
    entries = []
    for word, place in key.items() if isinstance(key, dict) else ():
        match place:
            case {"start_row": int(row), "start_col": int(col), "direction": str(direction)}:
                if direction not in DIRECTIONS:
                    raise InputError(f"the key gives {word!r} the unknown direction {direction!r}")
                entries.append(KeyEntry(word, row, col, DIRECTIONS.index(direction)))
    return entries


def _is_id(label: Any) -> bool:
    return type(label) in (str, int, float) and label != ""
