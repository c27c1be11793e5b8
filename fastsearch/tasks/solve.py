"""Solving puzzles: the choice of the words to seek, and the task that finds every match."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from ..model.arrays import run_bounds
from ..model.log import Log
from ..model.matches import Matches
from ..model.puzzles import Banks, Puzzles
from ..model.rules import Rules
from ..model.texts import Texts
from ..run.task import Result, Task, scanned
from ..search import tiles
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
