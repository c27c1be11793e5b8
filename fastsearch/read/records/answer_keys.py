"""The answer key of a record. One that is not understood is marked, so that it is never passed."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any

from ...kernels.read.values import IN_WORD
from ...model.directions import STEPS, direction_named
from ...model.errors import InputError
from ...model.puzzles import KeyEntry, UnreadKey
from .literals import unwritten
from .roles import Record, Roles, first_of

# Names are compared in small letters, and without their underscores.
_ROWS, _COLS = ("row", "y"), ("col", "column", "x")
_DIRECTIONS = ("direction", "dir")
_ROW_STEPS, _COL_STEPS = ("drow", "dr", "dy", "v"), ("dcol", "dc", "dx", "h")
_CELLS = ("cells", "path", "positions", "coordinates", "coords")  # those of all its letters
# A word object that has one of these means to give a place.
_PLACE = r"row|col(umn)?$|^[xy]$|^start|^end|^dir|^pos|^orient|^loc|^cells|^path|^coord"
_WORD_AND_PLACE = r"[^\W\d][\s:,(@]+\d+[\s,]+\d"


def key_of(record: Record, roles: Roles, words: Any, is_table: bool) -> Sequence[KeyEntry]:
    """Its `key` or `answers`, or else the places in its word objects or in another field."""
    for name in roles.key:
        try:
            value = unwritten(record.get(name))
        except InputError:
            return UnreadKey(record[name])
        is_text = isinstance(value, str) or (type(value) is list and set(map(type, value)) == {str})
        if is_text and re.search(_WORD_AND_PLACE, str(value)):
            return UnreadKey(value)
        is_bank = name == "answers" and is_text
        if value and isinstance(value, list | Mapping) and not is_bank:
            return _entries(value)
        if value and name not in Roles().key:  # --field says that it is a key.
            return UnreadKey(value)
    others = (
        () if is_table else (record[name] for name in key_field(record, roles._replace(words=())))
    )
    for value in words, *others:
        if placed := _placed(value):
            return _entries(placed)
    return ()


def key_field(record: Record, roles: Roles) -> tuple[str, ...]:
    """The name of a field of no role that lists words with their places, if there is one."""
    for name, value in record.items():
        with suppress(InputError):
            if name not in chain(*roles) and _placed(unwritten(value)):
                return (name,)
    return ()


def _placed(value: Any) -> list[Any]:
    """The objects of a list, or those under their words, that mean to give a word's place."""
    if isinstance(value, Mapping):
        value = [{**place, "word": word} for word, place in value.items() if type(place) is dict]
    objects = [each for each in value if isinstance(each, Mapping)] if type(value) is list else []
    return [
        each
        for each, names in zip(objects, map(_bare, objects), strict=True)
        if first_of(names, IN_WORD) and any(re.search(_PLACE, name) for name in names)
    ]


def _entries(key: list[Any] | Mapping[Any, Any]) -> Sequence[KeyEntry]:
    """A word with no place is one that was left out of the grid."""
    entries = []
    for item in key.items() if isinstance(key, Mapping) else key:
        is_pair = isinstance(item, tuple) and len(item) == 2
        word, places = item if is_pair else (first_of(_bare(item), IN_WORD), item)
        if places is None:
            continue
        for place in places if isinstance(places, list) else [places]:
            if not isinstance(word, str) or not (entry := _entry(word, _bare(place))):
                return UnreadKey(key)
            entries.append(entry)
    return entries


def _entry(word: str, place: dict[str, Any]) -> KeyEntry | None:
    start = _cell(place, "start") or _cell(place, "") or _cell(place, "position")
    end, direction = _cell(place, "end"), _direction(place)
    if not start and isinstance(cells := first_of(place, _CELLS), list) and cells:
        path = list(filter(None, map(_pair, cells)))
        if (
            len(path) == len(cells)
            and len({(c - a, d - b) for (a, b), (c, d) in pairwise(path)}) < 2
        ):
            start, end = path[0], path[-1]
    return (
        KeyEntry(word, *start, direction, end) if start and (end or direction is not None) else None
    )


def _direction(place: dict[str, Any]) -> int | None:
    """By its name, or by its step where the names of the fields say which is which."""
    if isinstance(named := first_of(place, _DIRECTIONS), str):
        return direction_named(named)
    step = _pair([first_of(_bare(named) or place, names) for names in (_ROW_STEPS, _COL_STEPS)])
    return STEPS.index(step) if step in STEPS else None


def _cell(place: dict[str, Any], prefix: str) -> tuple[int, int] | None:
    """From `start`, or from `start_row` and `start_col`."""
    if prefix in place:
        return _pair(place[prefix])
    return _pair(
        [first_of(place, tuple(prefix + name for name in names)) for names in (_ROWS, _COLS)]
    )


def _pair(cell: Any) -> tuple[int, int] | None:
    if isinstance(cell, Mapping):
        return _cell(_bare(cell), "")
    is_pair = isinstance(cell, list | tuple) and len(cell) == 2
    numbers = (
        [re.fullmatch(r"(-?\d{1,9})(?:\.0)?", str(each)) for each in cell] if is_pair else [None]
    )
    return (int(numbers[0][1]), int(numbers[1][1])) if numbers[0] and numbers[1] else None


def _bare(place: Any) -> dict[str, Any]:
    named = place.items() if isinstance(place, Mapping) else ()
    return {str(name).lower().replace("_", ""): value for name, value in named if value is not None}
