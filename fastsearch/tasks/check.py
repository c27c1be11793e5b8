"""Proofreading puzzles before they are printed."""

import os
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..inputs.paths import has_ending
from ..model.arrays import run_bounds
from ..model.errors import InputError
from ..model.faults import FAULT_SCHEMA, Fault, Proof, fault_table
from ..model.grids import MAX_CELL_LETTERS, puzzle_of
from ..model.letters import letters_of
from ..model.lists import entries_of, optional_list
from ..model.log import Log
from ..model.puzzles import Banks, Puzzle, Puzzles
from ..model.rules import Rules
from ..model.table import Table
from ..model.texts import Texts
from ..run.calls import new_run, table_of
from ..run.task import MergingTask, Task
from ..search.search import Search
from ..words import builtin
from .doubts import PhraseDoubt, note_if_nothing_sought
from .proofread.faults import Proofreading

# A shared list is copied for each puzzle, so this bounds how many are checked at once.
_MOST_WORDS = 1 << 17
# What a puzzle may lack.
_NOTHING, _CELLS, _WORDS, _SOUGHT = range(4)
_CAUSES = {
    _SOUGHT: "none of its words is sought; change --min-length or --max-length",
    _CELLS: "the puzzle is empty, so there is nothing to check; fill it in or remove it",
    _WORDS: "no words to check; list them below the grid, or give -w. If they are there, "
    "fastsearch explain shows how the file was read",
}
_FILE_ENDINGS = ".txt", ".csv", ".tsv", ".json", ".jsonl", ".pdf", ".docx", ".xlsx"
_HAS_WORDS = "some puzzle has words"


class _Bare(NamedTuple):
    """A run of grids without words, and what a block list finds in them."""

    names: Texts
    proofs: list[Proof]


class Checking(Task[Any]):
    """Its results are lists of Proofs. `origin` is what the places in them count from."""

    def __init__(
        self,
        words: Texts | None,
        blocks: list[Search],
        rules: Rules,
        engine: str,
        doubt_phrases: bool,
        origin: int = 0,
        with_grids: bool = False,
    ) -> None:
        self.engine, self._words, self._rules, self._origin = engine, words, rules, origin
        self._blocks, self._doubt, self._with_grids = blocks, PhraseDoubt(doubt_phrases), with_grids

    def work(self, group: Puzzles, log: Log) -> Iterator[Any]:
        if self._words is not None:
            group = replace(group, banks=Banks.shared(self._words))
        for part in _with_own_banks(group):
            with log.phase("check"):
                reading = Proofreading(part, self._rules, self.engine, self._origin)
                faults = reading.faults(self._blocks)
                note_if_nothing_sought(reading.search, log)
                self._doubt.consider(reading.search, part, log)
            log.matches += reading.matches
            sought = np.diff(
                reading.search.dictionary.patterns.word.searchsorted(part.banks.bounds)
            )
            are_lacking = part.grids.rows == 0, np.diff(part.banks.bounds) == 0, sought == 0
            lacks = np.select(are_lacking, [_CELLS, _WORDS, _SOUGHT], _NOTHING)
            _note_skipped(reading.search, log)
            for first, stop in pairwise(run_bounds(lacks)):
                proofs = [
                    Proof(
                        part.names[index], faults[index], part[index] if self._with_grids else None
                    )
                    for index in range(first, stop)
                    if faults[index]
                ]
                yield from self._results(lacks[first], part.names[first:stop], proofs, log)

    def failed(self, error: InputError) -> Iterator[list[Proof]]:
        yield [_unchecked(error)]

    def _results(
        self, lack: int, names: Sequence[str], proofs: list[Proof], log: Log
    ) -> Iterator[Any]:
        """For a run of puzzles that all lack the same."""
        if lack != _NOTHING:
            yield _refused(names, _CAUSES[lack], log)
        elif proofs:
            yield _counted(proofs, log)


class CheckingBlocks(Checking, MergingTask[Any, list[Proof]]):
    """With a block list, bare grids are checked if no puzzle of the whole run has words."""

    def _results(
        self, lack: int, names: Sequence[str], proofs: list[Proof], log: Log
    ) -> Iterator[Any]:
        if lack == _WORDS:
            yield _Bare(Texts.of(names), proofs)
            return
        yield from [_HAS_WORDS] if lack in (_NOTHING, _SOUGHT) else []
        yield from super()._results(lack, names, proofs, log)

    def merge(self, results: Iterable[Any], log: Log) -> Iterator[list[Proof]]:
        results, held = iter(results), []
        while (result := next(results, None)) not in (None, _HAS_WORDS):
            held.append(result)
        has_words = result is not None
        for result in chain(held, results):
            if not isinstance(result, _Bare):
                yield from [] if result == _HAS_WORDS else [result]
            elif has_words:
                yield _refused(result.names, _CAUSES[_WORDS], log)
            else:
                text = "no puzzle has words, so the grids were checked only for blocked ones"
                log.note("bare", text + "; to check their words too, give -w FILE")
                yield from [_counted(result.proofs, log)] if result.proofs else []


def new_check(words: Texts | None, blocks: list[Search], *options: Any) -> Checking:
    """Takes the arguments of `Checking`."""
    return (CheckingBlocks if blocks and words is None else Checking)(words, blocks, *options)


def _note_skipped(search: Search, log: Log) -> None:
    lengths, allowed = search.dictionary.lengths, search.rules.lengths
    for entry in np.flatnonzero(
        (lengths > 0) & (lengths < allowed.start) | (lengths >= allowed.stop)
    )[:1]:
        text = f"words such as {search.words[entry]!r} were not checked, for their length"
        log.note("skipped", text + "; to check all, leave out --min-length and --max-length")


def _counted(proofs: list[Proof], log: Log) -> list[Proof]:
    log.faults += sum(len(proof.faults) for proof in proofs)
    log.faulty += len(proofs)
    return proofs


def _refused(names: Sequence[str], cause: str, log: Log) -> list[Proof]:
    errors = [InputError(cause, name or None) for name in names]
    log.errors += errors
    log.puzzles -= len(errors)
    return list(map(_unchecked, errors))


def _unchecked(error: InputError) -> Proof:
    name, cause = error.name_and_cause()
    return Proof(name, [Fault("unchecked", "", cause)])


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
    """The faults of a Puzzle, of a grid and its words, or of the puzzles at some paths.

    `puzzle` may also be many Puzzles, or an array shaped (puzzles, rows, columns).
    Gives the command's rows, none if all is well. Takes the options of `solve_files`.
    """
    if isinstance(puzzle, Iterator):
        head = list(islice(puzzle, 1))
        is_one, puzzle = _is_one_grid(head), chain(head, puzzle)
    else:
        is_one = _is_one_grid(puzzle)
    run, rules, engine = new_run([] if is_one else puzzle, **options)
    if is_one:
        puzzle = puzzle_of(puzzle)
        run.in_memory = [Puzzles.of([replace(puzzle, words=entries_of(puzzle.words))])]
        run.threads, run.scheduler = 1, None
    blocks = block_searches(optional_list(block), rude, rules, engine)
    task = new_check(optional_list(words), blocks, rules, engine, words is None)
    return table_of(run, task, FAULT_SCHEMA, fault_table)


def _is_one_grid(given: Any) -> bool:
    if isinstance(given, str | os.PathLike):
        return "\n" in os.fspath(given)
    if not isinstance(given, list | tuple) or not given:
        return getattr(given, "ndim", 2) != 3
    first = given[0]
    if isinstance(first, str):  # Rows of letters seldom name files.
        names = [each for each in given if isinstance(each, str) and each.strip(".")]
        is_named = any(os.path.isfile(name) or has_ending(name, _FILE_ENDINGS) for name in names)
        are_folders = len(names) == len(given) and all(map(os.path.isdir, names))
        return "\n" not in first.strip() and not (is_named or are_folders)
    if isinstance(first, list | tuple) and first:
        return not isinstance(first[0], Sized) or _is_cell(first[0])
    return not isinstance(first, Puzzle | os.PathLike) and getattr(first, "ndim", 1) != 2


def _is_cell(text: Any) -> bool:
    return isinstance(text, str | bytes) and len(letters_of(os.fsdecode(text))) <= MAX_CELL_LETTERS
