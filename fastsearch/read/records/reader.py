"""The one reader of records: named fields in, Puzzles out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ...inputs import ReadOptions
from ...model.arrays import Bools, run_bounds
from ...model.errors import InputError
from ...model.log import Log
from ...model.puzzles import Found, Puzzles
from ...model.table import Table
from ...model.texts import Numbered
from ..runs import runs
from .roles import RULE_NAMES, VAGUE_NAMES, Record, Roles, first_of
from .source import Records
from .values import plain_banks, plain_grids

ALONE = 0  # in place of the number of a file's only record


def read_records(
    records: Records, roles: Roles, path: str, number: int, options: ReadOptions, log: Log
) -> Iterator[Puzzles | InputError]:
    """`number` is that of the first record in its file, from 1. Records in memory have no path."""
    puzzles, are_plain = plain_puzzles(records, roles, options, log)
    others = {index: _record(records, index) for index in np.flatnonzero(~are_plain).tolist()}
    ids: Sequence[str] = ids_of(records, roles, others)
    if path and number != ALONE and not any(ids):
        numbers = range(number, number + len(ids))
        ids, puzzles.names = Numbered("", numbers), Numbered(path + ":", numbers)
    elif path:
        if not all(ids):
            ids = [label or str(count) for count, label in enumerate(ids, number or 1)]
        start = path + ":"
        puzzles.names = [path] if number == ALONE else [start + label for label in ids]
    else:
        puzzles.names = ids
    kept = kept_fields(records, roles, others, options)
    at = 0
    for item in runs(_in_order(puzzles, others, roles, records.is_table, options, log)):
        stop = at + (1 if isinstance(item, InputError) else len(item))
        its_own = kept and kept[at:stop]
        if isinstance(item, InputError):
            line = records.line(at)
            which = f"puzzle {number + at}: " * (line is None and (number != ALONE or not path))
            item = InputError(which + item.cause, path or None, line, puzzles.names[at])
            item.id, item.kept = ids[at], its_own
        else:
            item = replace(item, ids=ids[at:stop], kept=its_own)
        yield item
        at = stop


def plain_puzzles(
    records: Records, roles: Roles, options: ReadOptions, log: Log
) -> tuple[Puzzles, Bools]:
    """(a puzzle with no name for each record, which of them the kernels could read)."""

    def count(names: tuple[str, ...]) -> Any:
        return sum((records.have(name) for name in names), np.zeros(len(records), np.int64))

    may_fold = records.is_table or count(VAGUE_NAMES) == 0
    grids, have_grids = plain_grids(records.column(roles.grid, True), options, may_fold)
    words = records.column(roles.words, False)
    banks, have_banks = plain_banks(words, options, takes_objects=not options.needs_keys)
    are_plain = records.are_sound() & have_grids & have_banks
    are_plain &= (count(roles.grid) == 1) | records.have(roles.grid[0])
    have_other_lists = records.have_other_lists({*roles.grid, *roles.words})
    are_plain &= (count(roles.words) > 0) | ~have_other_lists
    if options.needs_keys:
        are_plain &= (count(roles.key) == 0) & (count(roles.words) < 2) & ~have_other_lists
    for name in RULE_NAMES:
        if not records.is_table and records.have(name).any():
            are_plain &= [
                each is not True and type(each) is not list for each in records.values(name)
            ]
    titles = _field(records, roles.title, {}) if count(roles.title).any() else []
    titles = [each.strip() if type(each) is str else "" for each in titles] if any(titles) else []
    for name in *options.keep, *(name for _, name in options.fields):
        log.fields.update([name] * bool(count(_names_of(name, roles)).any()))
    return Puzzles([""] * len(records), grids, banks, titles), are_plain


def kept_fields(
    records: Records, roles: Roles, others: dict[int, Record | InputError], options: ReadOptions
) -> Table | None:
    """`others` are records that were read one by one."""
    if not options.keep:
        return None
    names = [_names_of(name, roles) for name in options.keep]
    kinds = (
        records.kind(next(filter(lambda n: records.have(n).any(), each), each[0])) for each in names
    )
    columns = (_field(records, each, others) for each in names)
    return Table(dict(zip(options.keep, kinds, strict=True)), columns)


def _names_of(kept: str, roles: Roles) -> tuple[str, ...]:
    """`id` also keeps the field that --field gives that role."""
    return ("id", *roles.id) if kept.lower() == "id" else (kept.lower(),)


def _record(records: Records, index: int) -> Record | InputError:
    try:
        return records.record(index)
    except InputError as error:
        return error


def _field(
    records: Records, names: tuple[str, ...], others: dict[int, Record | InputError]
) -> list[Any]:
    """Each record's first value of these fields."""
    values: list[Any] = [None] * len(records)
    for name in names:
        if records.have(name).any():
            values = records.values(name)
            break
    if others:
        are_sound = records.are_sound()
        for index, record in others.items():
            if not are_sound[index]:
                values[index] = None if isinstance(record, InputError) else first_of(record, names)
    return values


def ids_of(records: Records, roles: Roles, others: dict[int, Record | InputError]) -> list[str]:
    """With "" for a record that has none."""
    if not others and not any(records.have(name).any() for name in roles.id):
        return [""] * len(records)
    labels = _field(records, roles.id, others)
    if (kinds := set(map(type, labels))) <= {str, int}:
        return labels if kinds == {str} else list(map(str, labels))
    if kinds == {type(None)}:
        return [""] * len(labels)
    are_none = (isinstance(x, bool | list | dict | None) or x != x for x in labels)  # NaN too
    # One missing number turns the others of a frame into floats.
    labels = [int(x) if isinstance(x, float) and x.is_integer() else x for x in labels]
    return ["" if is_none else str(x) for x, is_none in zip(labels, are_none, strict=True)]


def _in_order(
    puzzles: Puzzles,
    others: dict[int, Record | InputError],
    roles: Roles,
    is_table: bool,
    options: ReadOptions,
    log: Log,
) -> Iterator[Found]:
    """The plain puzzles, and between them those that are read one by one."""
    are_others = np.zeros(len(puzzles), bool)
    are_others[list(others)] = True
    for first, stop in pairwise(run_bounds(are_others)):
        if not are_others[first]:
            yield puzzles.part(first, stop)
            continue
        from .fields import puzzles_of

        named = [(puzzles.names[index], others[index]) for index in range(first, stop)]
        yield from puzzles_of(named, roles, is_table, options, log)
