"""Proofreading puzzles before they are printed."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..inputs import ReadOptions
from ..inputs.paths import has_ending
from ..model.arrays import I64, run_bounds
from ..model.errors import InputError
from ..model.faults import FAULT_SCHEMA, Fault, Proof, fault_table
from ..model.grids import MAX_CELL_LETTERS, is_frame, puzzle_of
from ..model.letters import letters_of
from ..model.lists import entries_of, optional_list
from ..model.log import Log
from ..model.puzzles import Banks, Puzzle, Puzzles, UnreadKey
from ..model.rules import Rules
from ..model.table import Table
from ..model.texts import Texts
from ..read.formats import formats_for
from ..run.calls import new_run, table_of
from ..run.task import MergingTask, Task
from ..search.search import Search
from ..words import builtin
from .doubts import PhraseDoubt, note_if_nothing_sought
from .proofread import proofreading

if TYPE_CHECKING:
    from ..model.answers import Answers

# A shared list is copied for each puzzle, so this bounds how many are checked at once.
_MOST_WORDS = 1 << 17
# What a puzzle may lack.
_NOTHING, _CELLS, _WORDS, _SOUGHT, _KEY = range(5)
_CAUSES = {
    _SOUGHT: "none of its words is sought; change --min-length or --max-length",
    _CELLS: "the puzzle is empty, so there is nothing to check; fill it in or remove it",
    _WORDS: "no words to check; list them below the grid, or give -w. If they are there, "
    "fastsearch explain shows how the file was read",
    _KEY: "its answer key is not understood; give each word a row and a col, with a direction "
    "such as SE or with an end_row and an end_col",
}
_HAS_WORDS = "some puzzle has words"


class _Named(NamedTuple):
    """A run of puzzles, as far as a report needs them."""

    names: Sequence[str]
    kept: Table | None
    proofs: list[Proof]


class Checking(Task[Any]):
    """Its results are lists of Proofs. `origin` is what the places in them count from."""

    needs_keys = True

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
        self.needs_words, self.bend = words is None, rules.bend

    def work(self, group: Puzzles, log: Log) -> Iterator[Any]:
        if self._words is not None:
            group = replace(group, banks=Banks.shared(self._words))
        for part in _with_own_banks(group):
            with log.phase("check"):
                search, faults = self._faults(part, log)
                note_if_nothing_sought(search, log)
                self._doubt.consider(search, part, log)
            _note_skipped(search, log)
            lacks = self._lacks(part, search)
            for first, stop in pairwise(run_bounds(lacks)):
                proofs = [self._proof(part, n, faults[n]) for n in range(first, stop) if faults[n]]
                run = _Named(part.names[first:stop], part.kept and part.kept[first:stop], proofs)
                yield from self._results(lacks[first], run, log)

    def failed(self, error: InputError) -> Iterator[Any]:
        yield [_unchecked(error)]

    def _faults(self, part: Puzzles, log: Log) -> tuple[Search, list[list[Fault]]]:
        reading = proofreading(part, self._rules, self.engine, self._origin)
        log.matches += reading.matches
        return reading.search, reading.faults(self._blocks)

    def _lacks(self, part: Puzzles, search: Search) -> I64:
        sought = np.diff(search.dictionary.patterns.word.searchsorted(part.banks.bounds))
        are_unread = [isinstance(key, UnreadKey) for key in part.keys] if self.needs_keys else []
        are_lacking = {
            _CELLS: part.grids.rows == 0,
            _KEY: np.array(are_unread or False),
            _WORDS: np.diff(part.banks.bounds) == 0,
            _SOUGHT: sought == 0,
        }
        return np.select(list(are_lacking.values()), list(are_lacking), _NOTHING)

    def _proof(self, part: Puzzles, index: int, faults: list[Fault]) -> Proof:
        kept = part.kept and part.kept[index : index + 1]
        return Proof(part.names[index], faults, part[index] if self._with_grids else None, kept)

    def _results(self, lack: int, run: _Named, log: Log) -> Iterator[Any]:
        """For a run of puzzles that all lack the same."""
        if lack != _NOTHING:
            yield _refused(run, _CAUSES[lack], log)
        elif run.proofs:
            yield _counted(run.proofs, log)


class CheckingBlocks(Checking, MergingTask[Any, list[Proof]]):
    """With a block list, bare grids are checked if no puzzle of the whole run has words."""

    def _results(self, lack: int, run: _Named, log: Log) -> Iterator[Any]:
        if lack == _WORDS:
            yield run._replace(names=Texts.of(run.names))
            return
        yield from [_HAS_WORDS] if lack in (_NOTHING, _SOUGHT) else []
        yield from super()._results(lack, run, log)

    def merge(self, results: Iterable[Any], log: Log) -> Iterator[list[Proof]]:
        results, held = iter(results), []
        while (result := next(results, None)) not in (None, _HAS_WORDS):
            held.append(result)
        has_words = result is not None
        for result in chain(held, results):
            if not isinstance(result, _Named):
                yield from [] if result == _HAS_WORDS else [result]
            elif has_words:
                yield _refused(result, _CAUSES[_WORDS], log)
            else:
                text = "no puzzle has words, so the grids were checked only for blocked ones"
                log.note("bare", text + "; to check their words too, give -w FILE")
                yield from [_counted(result.proofs, log)] if result.proofs else []


class CheckingAnswers(Checking, MergingTask[Any, list[Proof]]):
    """Its results also tell which of the answers' puzzles were met, as an array."""

    needs_keys = False

    def __init__(self, answers: "Answers", *arguments: Any) -> None:
        super().__init__(*arguments)
        self._answers = answers

    def work(self, group: Puzzles, log: Log) -> Iterator[Any]:
        yield self._answers.claims(group.names, group.ids)[1]
        yield from super().work(group, log)

    def failed(self, error: InputError) -> Iterator[Any]:
        yield self._answers.claims([error.name_and_cause()[0]], [error.id])[1]
        yield from super().failed(error)

    def merge(self, results: Iterable[Any], log: Log) -> Iterator[list[Proof]]:
        times = np.zeros(len(self._answers.puzzles), np.int64)
        for result in results:
            if isinstance(result, np.ndarray):
                np.add.at(times, result, 1)
            else:
                yield result
        for name, count in zip(self._answers.puzzles, times.tolist(), strict=True):
            if count != 1:
                how_many = (
                    f"{count:,} puzzles of this run go" if count else "no puzzle of this run goes"
                )
                cause = f"{how_many} by the name or id {name!r}; give the name that solve prints"
                log.errors.append(InputError(cause, self._answers.path))

    def _faults(self, part: Puzzles, log: Log) -> tuple[Search, list[list[Fault]]]:
        from .proofread.marking import Marking

        marking = Marking(part, self._answers, self._rules, self.engine, self._origin)
        log.matches += marking.matches
        return marking.search, marking.faults()


def new_check(
    answers: "Answers | None", words: Texts | None, blocks: list[Search], *options: Any
) -> Checking:
    """Takes the arguments of `Checking`, after any answers that are to be marked."""
    if answers and blocks:
        raise InputError("--answers marks and does not proofread, so leave out --block and --rude")
    if answers:
        return CheckingAnswers(answers, words, blocks, *options)
    return (CheckingBlocks if blocks and words is None else Checking)(words, blocks, *options)


def answers_of(given: Any, options: ReadOptions, log: Log) -> "Answers | None":
    if given is None:
        return None
    from ..read.answers import read_answers

    return read_answers(given, options, log)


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


def _refused(run: _Named, cause: str, log: Log) -> list[Proof]:
    errors = [InputError(cause, name or None) for name in run.names]
    for index, error in enumerate(errors):
        error.kept = run.kept and run.kept[index : index + 1]
    log.errors += errors
    log.puzzles -= len(errors)
    return list(map(_unchecked, errors))


def _unchecked(error: InputError) -> Proof:
    name, cause = error.name_and_cause()
    return Proof(name, [Fault("unchecked", "", cause)], kept=error.kept)


def _with_own_banks(group: Puzzles) -> Iterator[Puzzles]:
    step = max(1, _MOST_WORDS // len(group.banks.words)) if group.banks.is_shared else len(group)
    for first in range(0, len(group), step):
        part = group.part(first, min(first + step, len(group)))
        yield replace(part, banks=part.banks.copied(len(part)))


def block_searches(
    block: Texts | None, rude: bool, rules: Rules, engine: str, every_path: bool = True
) -> list[Search]:
    """For a block list, and with `rude` for the built-in one, in which case never counts."""
    spelling = rules.spelling_only()._replace(every_path=every_path and rules.bend)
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
    answers: Any = None,
    **options: Any,
) -> Table:
    """The faults of a Puzzle, of a grid and its words, or of the puzzles at some paths.

    `puzzle` may also be anything else that `solve_files` takes, and so may the options. Gives the
    command's rows, none if all is well. `answers` are marked in place of proofreading: a path, a
    frame or rows, whose places count from 0.
    """
    if isinstance(puzzle, Iterator):
        head = list(islice(puzzle, 1))
        is_one, puzzle = _is_one_grid(head), chain(head, puzzle)
    else:
        is_one = _is_one_grid(puzzle)
    run, rules, engine = new_run([] if is_one else puzzle, **options)
    if is_one:
        puzzle = puzzle_of(puzzle)
        group = Puzzles.of([replace(puzzle, words=entries_of(puzzle.words))])
        group.ids = ["0"]  # A bare grid goes by its index in the answers.
        run.in_memory = lambda *_: [group]
        run.threads, run.scheduler = 1, None
    blocks = block_searches(optional_list(block), rude, rules, engine)
    marked = answers_of(answers, run.options, log := Log())
    run.add(log)
    task = new_check(marked, optional_list(words), blocks, rules, engine, words is None)
    return table_of(run, task, FAULT_SCHEMA, fault_table)


def _is_one_grid(given: Any) -> bool:
    if isinstance(given, str | os.PathLike):
        return "\n" in os.fspath(given)
    if isinstance(given, Mapping) or (is_frame(given) and _holds_records(given)):
        return False
    if not isinstance(given, list | tuple) or not given:
        return getattr(given, "ndim", 2) != 3
    first = given[0]
    if isinstance(first, str):  # Rows of letters seldom name files.
        names = [each for each in given if isinstance(each, str) and each.strip(".")]
        endings = formats_for(ReadOptions()).endings()
        is_named = any(
            os.path.isfile(name) or has_ending(name.partition(":")[0], endings) for name in names
        )
        are_folders = len(names) == len(given) and all(map(os.path.isdir, names))
        return "\n" not in first.strip() and not (is_named or are_folders)
    if isinstance(first, list | tuple) and first:
        return not isinstance(first[0], Sized) or _is_cell(first[0])
    return not isinstance(first, Puzzle | Mapping | os.PathLike) and getattr(first, "ndim", 1) != 2


def _holds_records(frame: Any) -> bool:
    """A frame of letters is one grid, and one of records is not."""
    return not hasattr(frame, "iloc") or not all(
        _is_cell(str(c)) for c in frame.iloc[:1].to_numpy().flat
    )


def _is_cell(text: Any) -> bool:
    return isinstance(text, str | bytes) and len(letters_of(os.fsdecode(text))) <= MAX_CELL_LETTERS
