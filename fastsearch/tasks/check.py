"""Proofreading puzzles before they are printed."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, Self

import numpy as np

from ..model.errors import InputError
from ..model.faults import FAULT_SCHEMA, Proof, fault_table
from ..model.grids import puzzle_of
from ..model.lists import entries_of, optional_list
from ..model.log import Log
from ..model.puzzles import Banks, Puzzles
from ..model.rules import Rules
from ..model.table import Table
from ..model.texts import Texts
from ..run.calls import new_run, table_of
from ..run.task import Result, Task
from ..search.search import Search
from ..words import builtin
from .doubts import PhraseDoubt, note_if_nothing_sought
from .proofread.faults import Proofreading

# A shared list is copied for each puzzle, so this bounds how many are checked at once.
_MOST_WORDS = 1 << 17


class Checking(Task[Result]):
    """`origin` is what the rows and columns of its results count from."""

    def __init__(
        self,
        words: Texts | None,
        blocks: list[Search],
        rules: Rules,
        engine: str,
        doubt_phrases: bool,
        origin: int = 0,
    ) -> None:
        self.engine, self._words, self._rules, self._origin = engine, words, rules, origin
        self._blocks, self._doubt = blocks, PhraseDoubt(doubt_phrases)

    def proofs(self, group: Puzzles, log: Log, with_grids: bool) -> Iterator[list[Proof]]:
        """The faults of each puzzle that has any."""
        if self._words is not None:
            group = replace(group, banks=Banks.shared(self._words))
        if not self._blocks:
            for index in np.flatnonzero(np.diff(group.banks.bounds) == 0).tolist():
                log.puzzles -= 1
                cause = "no words to check; list them below the grid, or give -w, --block or --rude"
                log.errors.append(InputError(cause, group.names[index] or None))
        for part in _with_own_banks(group):
            with log.phase("check"):
                reading = Proofreading(part, self._rules, self.engine, self._origin)
                faults = reading.faults(self._blocks)
                note_if_nothing_sought(reading.search, log)
                self._doubt.consider(reading.search, part, log)
            proofs = [
                Proof(part.names[index], found, part[index] if with_grids else None)
                for index, found in enumerate(faults)
                if found
            ]
            log.matches += reading.matches
            log.faults += sum(map(len, faults))
            log.faulty += len(proofs)
            if proofs:
                yield proofs


class FindFaults(Checking[Table]):
    def work(self, group: Puzzles, log: Log) -> Iterator[Table]:
        return (fault_table(proofs, self._origin) for proofs in self.proofs(group, log, False))


class DescribeFaults(Checking[list[Proof]]):
    _with_grids = False

    def with_grids(self) -> Self:
        self._with_grids = True
        return self

    def work(self, group: Puzzles, log: Log) -> Iterator[list[Proof]]:
        return self.proofs(group, log, self._with_grids)


def _with_own_banks(group: Puzzles) -> Iterator[Puzzles]:
    step = max(1, _MOST_WORDS // len(group.banks.words)) if group.banks.is_shared else len(group)
    for first in range(0, len(group), step):
        part = group.part(first, min(first + step, len(group)))
        yield replace(part, banks=part.banks.copied(len(part)))


def block_searches(block: Texts | None, rude: bool, rules: Rules, engine: str) -> list[Search]:
    """For a block list, and with `rude` for the built-in one, in which case never counts."""
    spelling = rules.spelling_only()
    lists = {spelling: [block]} if block else {}
    if rude:
        lists.setdefault(spelling._replace(exact=False), []).append(builtin.rude())
    return [Search(Banks.shared(Texts.join(some)), each, engine) for each, some in lists.items()]


def check(
    puzzle: Any,
    words: Iterable[str] | None = None,
    *,
    block: Iterable[str] | None = None,
    rude: bool = False,
    **options: Any,
) -> Table:
    """The faults of a Puzzle, of a grid and its words, or of the puzzles at a path.

    Gives the command's rows, none if all is well. Takes the options of `solve_files`.
    """
    is_path = isinstance(puzzle, os.PathLike) or (isinstance(puzzle, str) and "\n" not in puzzle)
    run, rules, engine = new_run(puzzle if is_path else [], **options)
    if not is_path:
        puzzle = puzzle_of(puzzle)
        run.in_memory = [Puzzles.of([replace(puzzle, words=entries_of(puzzle.words))])]
        run.threads, run.scheduler = 1, None
    blocks = block_searches(optional_list(block), rude, rules, engine)
    task = FindFaults(optional_list(words), blocks, rules, engine, words is None)
    return table_of(run, task, FAULT_SCHEMA)
