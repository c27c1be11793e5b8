"""Solving puzzles for the words found, or for what is known of each puzzle."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from ..model.errors import InputError
from ..model.log import Log
from ..model.puzzles import Puzzles
from ..model.table import Table
from ..run.task import scanned
from ..search.findings import Findings, failure_row, word_counts
from ..search.search import Search
from .solve import Solving


class FindWords(Solving[list[str]]):
    def work(self, group: Puzzles, log: Log) -> Iterator[list[str]]:
        for search, run in self.searches(group, log):
            counts = word_counts(search, run, scanned(search.batches(run), log))
            yield list(search.words.take(np.flatnonzero(counts)))


class Summarize(Solving[Table]):
    def work(self, group: Puzzles, log: Log) -> Iterator[Table]:
        for search, run in self.searches(group, log):
            yield _findings(self, search, run, log).summary()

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
            yield _findings(self, search, run, log, keep)

    def failed(self, error: InputError) -> Iterator[InputError]:
        yield error


def _findings(
    task: Solving[Any], search: Search, run: Puzzles, log: Log, keep: int = 0
) -> Findings:
    with log.phase("scan"):
        findings = Findings(search, run, keep, task.needs_words and not len(run.banks.words))
    log.matches += int(findings.matches.sum())
    return findings
