"""Solving puzzles: for every match, for the words found, or for what is known of each puzzle."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, Self

import numpy as np

from ..model.arrays import run_bounds
from ..model.errors import InputError, require
from ..model.kept import common_schema, in_schema
from ..model.lists import optional_list
from ..model.log import Log
from ..model.matches import Matches, no_matches
from ..model.puzzles import Banks, Puzzles
from ..model.rules import Rules
from ..model.table import Table
from ..model.texts import Texts
from ..run.calls import new_run, table_of
from ..run.run import Run
from ..run.task import Result, Task, scanned
from ..search import tiles
from ..search.findings import SUMMARY_SCHEMA, Findings, failure_row, word_counts
from ..search.search import Search
from ..words.builtin import english
from .doubts import PhraseDoubt, note_if_nothing_sought


class Solving(Task[Result]):
    """Seeks `words`; else each puzzle's own; else the built-in list.

    `doubt_phrases` is for words that were read from a file, in which a phrase is only a guess.
    """

    def __init__(self, words: Texts | None, rules: Rules, engine: str, doubt_phrases: bool) -> None:
        self.engine, self._rules, self._doubt = engine, rules, PhraseDoubt(doubt_phrases)
        self._given = None if words is None else Search(Banks.shared(words), rules, engine)
        self.needs_words, self.bend = words is None, rules.bend
        self._recent: list[Search] = []  # of lists that puzzles share

    def prepare(self) -> None:
        if self._given:
            self._given.prepare()

    def searches(self, group: Puzzles, log: Log) -> Iterator[tuple[Search, Puzzles]]:
        """The group in runs of puzzles that one search serves."""
        with log.phase("waiting"):  # for the thread that prepares
            self.prepare()
        for run in [group] if self._given or group.banks.is_shared else _alike(group):
            with log.phase("prepare"):
                search = self._given or self._search_for(run, log)
                search.prepare()
                note_if_nothing_sought(search, log)
                self._doubt.consider(search, run, log)
            yield search, run

    def findings(self, search: Search, run: Puzzles, log: Log, keep: int = 0) -> Findings:
        with log.phase("scan"):
            findings = Findings(search, run, keep, not self._given and not len(run.banks.words))
        log.matches += int(findings.matches.sum())
        return findings

    def _search_for(self, run: Puzzles, log: Log) -> Search:
        banks = run.banks
        if not len(banks.words) and len(run.grids.cells):
            banks = Banks.shared(english(self._rules.min_length))
            text = "this puzzle has no words of its own, so the built-in English list was used"
            log.note("english", text + "; -w FILE gives another list", run.names[0])
        if not banks.is_shared:
            return Search(banks, self._rules, self.engine)
        search = next((each for each in self._recent if each.banks.words is banks.words), None)
        if search is None:
            self._recent = [search := Search(banks, self._rules, self.engine), *self._recent[:2]]
        return search


def _alike(group: Puzzles) -> list[Puzzles]:
    """Runs of puzzles that all have words of their own (or no cells), or that all have none."""
    own = (np.diff(group.banks.bounds) > 0) | (group.grids.rows == 0)
    cuts = run_bounds(own)
    return [group.part(first, stop) for first, stop in pairwise(cuts)]


class FindMatches(Solving[Matches]):
    def work(self, group: Puzzles, log: Log) -> Iterator[Matches]:
        for search, run in self.searches(group, log):
            yield from _named(search.batches(run), run, search, log)

    def split(self, group: Puzzles) -> Iterable[Callable[[Log], Iterator[Matches]]]:
        """The bands of a large grid spread over the threads."""
        if len(group) > 1 or len(group.grids.cells) <= tiles.TILE_CELLS:
            return super().split(group)
        [(search, run)] = self.searches(group, early := Log())
        bands = [partial(_named, band, run, search) for band in search.bands(run)]
        return [partial(_passing_on, early), *bands]


def _named(batches: Iterable[Matches], run: Puzzles, search: Search, log: Log) -> Iterator[Matches]:
    names = Texts.of(run.names)
    return (batch.named(names, search.words, run.kept) for batch in scanned(batches, log))


def _passing_on(early: Log, log: Log) -> Iterator[Matches]:
    log.add(early)
    return iter(())


class FindWords(Solving[list[str]]):
    def work(self, group: Puzzles, log: Log) -> Iterator[list[str]]:
        for search, run in self.searches(group, log):
            counts = word_counts(search, run, scanned(search.batches(run), log))
            yield list(search.words.take(np.flatnonzero(counts)))


class Summarize(Solving[Table]):
    def work(self, group: Puzzles, log: Log) -> Iterator[Table]:
        for search, run in self.searches(group, log):
            yield self.findings(search, run, log).summary()

    def failed(self, error: InputError) -> Iterator[Table]:
        yield failure_row(error)


class Describe(Solving[Findings | InputError]):
    """For the formats that draw puzzles."""

    def keeping(self, matches: int, only_alone: bool = False) -> Self:
        """Keep this many matches of each puzzle to draw, or only of a puzzle that comes alone."""
        self._keep, self._only_alone = matches, only_alone
        return self

    def work(self, group: Puzzles, log: Log) -> Iterator[Findings]:
        for search, run in self.searches(group, log):
            keep = 0 if self._only_alone and len(run) > 1 else self._keep
            yield self.findings(search, run, log, keep)

    def failed(self, error: InputError) -> Iterator[InputError]:
        yield error


class Batch:
    """The matches of some files, a chunk at a time. Each loop over it is a new run."""

    def __init__(self, run: Run, task: FindMatches) -> None:
        self._run, self._task = run, task

    def __iter__(self) -> Iterator[Matches]:
        self._run = replace(self._run)
        return self._run.output(self._task)

    def to_pandas(self) -> Any:
        """All the matches as one `pandas.DataFrame`, with the columns of the tsv format."""
        require("pandas", "pandas")
        nothing = no_matches(self._run.options.keep, self._task.bend)
        tables = [each.to_arrow() for each in self] or [nothing.to_arrow()]
        schema = common_schema(each.schema for each in tables)
        tables = [in_schema(each, schema) for each in tables]
        return require("pyarrow", "pandas").concat_tables(tables).to_pandas()

    @property
    def errors(self) -> list[InputError]:
        """What could not be read so far."""
        return self._run.total.errors

    @property
    def timings(self) -> dict[str, Any]:
        """What `--timings` writes."""
        return self._run.timings


def solve_files(
    paths: Any, words: Iterable[str] | None = None, *, on_error: str = "raise", **options: Any
) -> Batch:
    """Solve files and folders as the command does. With `on_error="skip"`, see `errors` after.

    In place of paths it takes Puzzles, dicts, a table of records, or an array shaped (puzzles,
    rows, columns). Takes the options of `Solver` and of `load_puzzles`, `keep` and `scheduler`.
    """
    run, rules, engine = new_run(paths, on_error=on_error, **options)
    return Batch(run, FindMatches(optional_list(words), rules, engine, words is None))


def summarize(
    paths: Any, words: Iterable[str] | None = None, *, on_error: str = "skip", **options: Any
) -> Table:
    """The rows of `solve --by puzzle`: what was found in each puzzle, and what was not.

    `paths` may also be anything else that `solve_files` takes, and so may the options.
    What cannot be read gets a row with its error, unless `on_error="raise"`.
    """
    run, rules, engine = new_run(paths, on_error=on_error, **options)
    return table_of(
        run, Summarize(optional_list(words), rules, engine, words is None), SUMMARY_SCHEMA
    )
