"""Runs as Python callers start them: options as keywords, errors raised, notes as warnings."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from typing import Any

import numpy as np

from ..inputs.options import READ_OPTIONS, ReadOptions
from ..inputs.paths import paths_of
from ..model.errors import InputError, one_of
from ..model.grids import is_frame
from ..model.log import Log, Note, warn
from ..model.puzzles import Puzzle, Puzzles
from ..model.rules import Rules
from ..model.table import Schema, Table, extended
from ..search.engines import engine_named
from ..search.groups import groups_or_errors
from ..system.threads import thread_count
from .run import Run, as_is
from .task import Task


def new_run(
    paths: Any,
    *,
    on_error: str = "raise",
    engine: str = "auto",
    threads: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> tuple[Run, Rules, str]:
    """`paths` is one path or several, or else puzzles in memory."""
    reading = ReadOptions.of(
        **{name: options.pop(name) for name in READ_OPTIONS if name in options}
    )
    tell = partial(_tell, one_of("on_error", on_error, ("raise", "skip")) == "skip")
    run = Run([], reading, thread_count(threads), tell, scheduler)
    paths, is_in_memory = _sorted_out(paths)
    if is_in_memory:
        run.in_memory = _Numbered(paths)
    else:
        run.paths = paths_of(paths)
    rules = Rules.of(**options)
    return run, rules, engine_named(engine, rules)


def table_of(
    run: Run, task: Task[Any], schema: Schema, as_table: Callable[[Any], Table] = as_is
) -> Table:
    """All the rows of a task. What was skipped is a warning, and bare grids go by their index."""
    table = Table.join(extended(schema, run.options.keep), run.output(task, as_table))
    warn(Note("skipped", str(error)) for error in run.total.errors)
    if isinstance(run.in_memory, _Numbered) and run.in_memory.are_bare and "puzzle" in schema:
        column = list(schema).index("puzzle")
        table.columns[column] = list(map(int, table.columns[column]))
        table.schema = {**table.schema, "puzzle": int}
    return table


def _tell(skip: bool, news: InputError | Note) -> None:
    if isinstance(news, Note):
        warn([news])
    elif not skip:
        raise news


def _sorted_out(given: Any) -> tuple[Any, bool]:
    """What was given, and whether it is grids and not paths."""
    if isinstance(given, Puzzle | Mapping):
        return [given], True
    if is_frame(given) or (isinstance(given, np.ndarray) and given.ndim > 1):
        return given, True
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        return given, False
    first = next(rest := iter(given), None)
    if first is None:
        return [], False
    is_grid = isinstance(first, Puzzle | Mapping | list | tuple | np.ndarray) or (
        isinstance(first, str) and "\n" in first
    )
    return given if rest is not given else chain([first], rest), is_grid


class _Numbered:
    """Grids or records in groups. One with no name is named by its index."""

    def __init__(self, grids: Any) -> None:
        self._grids, self.are_bare = grids, True

    def __call__(self, options: ReadOptions, log: Log) -> Iterator[Puzzles | InputError]:
        first = 0
        for group in _groups(self._grids, options, log):
            if isinstance(group, InputError):
                group.puzzle = group.puzzle or str(first)
                self.are_bare &= group.puzzle == str(first)
                yield group
                first += 1
                continue
            self.are_bare &= not any(group.names)
            names = [name or str(number) for number, name in enumerate(group.names, first)]
            yield replace(group, names=names)
            first += len(group)


def _groups(given: Any, options: ReadOptions, log: Log) -> Iterator[Puzzles | InputError]:
    if isinstance(given, np.ndarray):
        yield from groups_or_errors(given, with_words=True)
        return
    runs = [(True, given)] if is_frame(given) else groupby(given, lambda x: isinstance(x, Mapping))
    for are_records, some in runs:
        if are_records:
            from ..read.records.frames import read_objects

            yield from read_objects(some, options, log)
        else:
            yield from groups_or_errors(some, with_words=True)
