"""Puzzles as JSON, JSON Lines and ipuz."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..model.directions import DIRECTIONS
from ..model.errors import InputError
from ..model.grids import draft_of
from ..model.lists import entries_of
from ..model.log import Log
from ..model.puzzles import Draft, KeyEntry

ENDINGS = (".json", ".ipuz")
LINES_ENDINGS = (".jsonl", ".ndjson")
_START = re.compile(r'\s*+(ipuz\(|\{\s*+["}]|\[\s*+([{"]|\[\s*+["\d\]n]|\[\[|\]\s*+$))')
_GRID = ("grid", "matrix", "puzzle")  # The last may be a title beside one of the others.
_WORDS = ("words", "wordstosearchfor", "solution")


def looks_like_json(text: str) -> bool:
    return bool(_START.match(text))


def is_record(line: str | bytes) -> bool:
    """Whether a line is a whole JSON object, as every line of JSON Lines is."""
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def read_json(text: str, path: str, log: Log) -> Iterator[Draft]:
    """The puzzles of a JSON document. A bad one of several is logged, and costs only itself."""
    if (stripped := text.strip()).startswith("ipuz(") and stripped.endswith(")"):
        text = text.replace("ipuz(", "", 1).rstrip()[:-1]
    value = parse(text)
    if not isinstance(value, list):
        value = [value]
    elif not value:
        raise InputError("the list holds no puzzles")
    elif not any(isinstance(item, dict) for item in value):
        value = [{"grid": value}]
    for number, record in enumerate(value, 1):
        try:
            yield _draft(record, path, number if len(value) > 1 else 0)
        except InputError as error:
            cause = f"puzzle {number}: {error.cause}" if len(value) > 1 else error.cause
            log.errors.append(InputError(cause, path))


def read_lines(text: str, path: str, log: Log, number: int = 0, line: int = 1) -> Iterator[Draft]:
    """The puzzles of JSON Lines. `number` is that of the first, if this is not the whole file."""
    records = [(at, each) for at, each in enumerate(text.split("\n"), line) if each.strip(" \t\r")]
    several = number or len(records) > 1
    for count, (at, record) in enumerate(records, number or 1):
        try:
            yield _draft(parse(record), path, count if several else 0)
        except InputError as error:
            log.errors.append(InputError(error.cause, path, at))


def read_word_list(text: str) -> list[str]:
    value = parse(text)
    return _words(_first(_lowered(value), _WORDS) if isinstance(value, dict) else value)


def parse(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at column {error.colno} ({error.msg}); correct it"
        raise InputError(cause, line=error.lineno) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply to be a puzzle") from None
    except ValueError:
        raise InputError("the JSON holds a number too long to read; make it a string") from None


def _draft(record: Any, path: str, number: int) -> Draft:
    fields = _lowered(record)
    grid = _first(fields, _GRID)
    if grid is None:
        raise InputError('no grid found; a puzzle is an object such as {"grid": ["CAT", "DOG"]}')
    if type(fields.get("kind")) is list:
        grid = _ipuz_grid(fields, grid)
    if type(grid) is str and "\n" not in grid:
        raise InputError("the grid is one string; make it a list of rows")
    _, cells, rows, cols, _, _ = draft_of(grid)
    if number:
        name = fields.get("id")
        path = f"{path}:{name if type(name) in (str, int, float) else number}"
    words, key = _first(fields, _WORDS), fields.get("key")
    if words and type(words) is list and type(words[0]) is list and words is fields.get("solution"):
        words = None  # The solved grid.
    return Draft(path, cells, rows, cols, _words(words) if words else (), _key(key) if key else ())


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
        words = [word.get("word", word) if isinstance(word, dict) else word for word in words]
        words = [str(word) if type(word) is int else word for word in words]
    return [word for word in entries_of(() if words is None else words) if word.strip()]


def _key(key: Any) -> list[KeyEntry]:
    """The answer key that word-search-generator writes. Others may mean anything by `key`."""
    entries = []
    for word, place in key.items() if isinstance(key, dict) else ():
        match place:
            case {"start_row": int(row), "start_col": int(col), "direction": str(direction)}:
                if direction not in DIRECTIONS:
                    raise InputError(f"the key gives {word!r} the unknown direction {direction!r}")
                entries.append(KeyEntry(word, row, col, DIRECTIONS.index(direction)))
    return entries
