"""Counts the words of several dictionaries in the same puzzles, and stores no match."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import mul
from os import PathLike
from typing import Any

import numpy as np

from ..draw.sweep import SweepChart
from ..inputs import OwnFiles
from ..model.arrays import I64
from ..model.directions import DIRECTIONS
from ..model.errors import InputError, one_of, whole_number
from ..model.lists import word_list
from ..model.log import Log
from ..model.puzzles import Puzzles
from ..model.table import Schema, Table
from ..model.texts import Texts
from ..run.calls import new_run, table_of
from ..run.task import MergingTask, Result, Task
from ..search.census import Census, Counts, Listed
from ..words import builtin
from ..words.builtin import SHORTEST_SOUGHT
from ..words.scores import score_of
from ..write.charts import ChartFile

SCHEMAS: dict[str, Schema] = {
    "word": {"dictionary": str, "word": str, "matches": int, "puzzles": int},
    "puzzle": {"dictionary": str, "puzzle": str, "matches": int, "words": int, "longest": str},
    "length": {"dictionary": str, "length": int, "listed": int, "words": int, "matches": int},
    "direction": {"dictionary": str, "direction": str, "matches": int},
    "dictionary": {"dictionary": str, "listed": int, "words": int, "matches": int, "puzzles": int},
}


# To count a puzzle again by itself costs about as much as this many rows.
_FEW_AMONG = 30


def check_keep(keep: Sequence[str], by: str) -> None:
    if keep and by != "puzzle":
        raise InputError("--keep is for rows that name a puzzle; give --by puzzle, or leave it out")


def add_rude(lists: dict[str, Texts]) -> None:
    if "rude" in lists:
        raise InputError("--rude is the dictionary rude, and so is one of yours; rename yours")
    lists["rude"] = builtin.rude()


def new_sweep(
    census: Census, by: str, top: int | None, zeros: bool, has_cut_list: bool = False
) -> "Sweeping[Any]":
    """Its output is tables with the columns of its `schema`.

    `has_cut_list` is whether one of the lists is the built-in one, less its shortest words.
    """
    if one_of("by", by, SCHEMAS) != "word" and zeros:
        raise InputError(f"--zeros is for --by word; the rows by {by} have their zeros already")
    if census.score and by not in ("puzzle", "dictionary"):
        raise InputError("--score scores puzzles; give --by puzzle, or --by dictionary for the sum")
    if census.rules.bend and by == "direction":
        raise InputError("a word that bends has no one direction; give another --by with --bend")
    if by != "puzzle":
        task: Sweeping[Any] = SweepTotals(census, by, top, zeros)
    else:
        task = SweepPuzzles(census) if top is None else SweepTopPuzzles(census, top)
    task.has_cut_list = has_cut_list
    task.schema = {**SCHEMAS[by], "score": census.score.kind} if census.score else SCHEMAS[by]
    return task


class Sweeping(Task[Result]):
    needs_words = has_cut_list = has_rows_for_matches = False
    schema: Schema

    def __init__(self, census: Census) -> None:
        self.engine, self.bend, self._census = census.engine, census.rules.bend, census

    def prepare(self) -> None:
        self._census.prepare()

    def counts(self, group: Puzzles, log: Log, by_list: bool, longest: bool = False) -> Counts:
        with log.phase("waiting"):  # for the thread that prepares
            self._census.share_out()
            self._census.prepare()
        with log.phase("scan"):
            counts = self._census.count(group, by_list, longest)
        log.matches = counts.total
        if self.has_cut_list and self._census.shortest < SHORTEST_SOUGHT:
            text = f"the built-in list is cut at {SHORTEST_SOUGHT} letters, and another is not; "
            log.note(
                "cut", text + f"to compare like with like, give --min-length {SHORTEST_SOUGHT}"
            )
        return counts


class SweepPuzzles(Sweeping[Table]):
    """A row for each puzzle and dictionary."""

    def work(self, group: Puzzles, log: Log) -> Iterator[Table]:
        yield self._rows(group, self.counts(group, log, by_list=True, longest=True))

    def _rows(self, group: Puzzles, counts: Counts) -> Table:
        census = self._census
        dictionary = np.tile(np.arange(len(census.names)), len(group))
        puzzle = np.repeat(np.arange(len(group)), len(census.names))
        names = Texts.of(census.names).take(dictionary), Texts.of(group.names).take(puzzle)
        numbers = counts.matches.ravel(), counts.words.ravel()
        scores = [census.score.shown(counts.scores.ravel())] if census.score else []
        table = Table(self.schema, [*names, *numbers, census.longest_words(counts), *scores])
        return table.beside(group.kept and group.kept.take(puzzle))


class SweepTopPuzzles(SweepPuzzles, MergingTask[Table, Table]):
    def __init__(self, census: Census, top: int) -> None:
        super().__init__(census)
        self._top = top

    def work(self, group: Puzzles, log: Log) -> Iterator[Table]:
        """Where few puzzles can be among the best, rows are made only for those."""
        census = self._census
        if self._top * len(census.names) * _FEW_AMONG > len(group):
            yield from super().work(group, log)
            return
        counts = self.counts(group, log, by_list=True)
        ranked = counts.scores if census.score else counts.matches
        best = np.unique([_most_first(column)[: self._top] for column in ranked.T]).tolist()
        bare = group.without_words()
        group = Puzzles.join([bare.part(index, index + 1) for index in best])
        with log.phase("scan"):
            counts = census.count(group, by_list=True, longest=True)
        yield self._rows(group, counts)

    def _best(self, table: Table) -> Table:
        return _best_rows(table, "score" if self._census.score else "matches", self._top)

    def merge(self, results: Iterable[Table], log: Log) -> Iterator[Table]:
        best: list[list[Table]] = [[] for _ in self._census.names]
        for table in results:
            for number, kept in enumerate(best):
                kept.append(self._best(table[number :: len(best)]))
                if sum(map(len, kept)) > 2 * self._top:
                    kept[:] = [self._best(Table.join(table.schema, kept))]
        return (self._best(Table.join({}, kept)) for kept in best if kept)


class SweepTotals(Sweeping[Counts], MergingTask[Counts, Table]):
    """Rows that sum up all the puzzles: a table for each dictionary."""

    def __init__(self, census: Census, by: str, top: int | None, zeros: bool) -> None:
        super().__init__(census)
        self._by, self._top, self._zeros = by, top, zeros

    def work(self, group: Puzzles, log: Log) -> Iterator[Counts]:
        are_several = len(self._census.names) > 1
        by_list = self._by == "direction" or (self._by == "dictionary" and are_several)
        yield self.counts(group, log, by_list)

    def merge(self, results: Iterable[Counts], log: Log) -> Iterator[Table]:
        census, lists = self._census, len(self._census.names)
        results = iter(results)
        first = list(islice(results, 1))  # It starts the run, which prepares beside the reading.
        by_word = np.zeros((2, census.size), np.int64)
        by_direction, puzzles = np.zeros((8, lists), np.int64), np.zeros(lists, np.int64)
        for counts in chain(first, results):
            np.add.at(by_word[0], counts.found, counts.word_matches)
            np.add.at(by_word[1], counts.found, counts.word_puzzles)
            by_direction += counts.by_direction
            puzzles += counts.puzzles
        census.let_go()
        for number, listed in enumerate(census.lists()):
            columns = self._columns(listed, by_word, by_direction[:, number], puzzles[number])
            names = Texts.repeated(census.names[number], len(columns[0]))
            table = Table(self.schema, [names, *columns])
            yield (
                table
                if self._top is None or self._by == "word"
                else _best_rows(table, "matches", self._top)
            )

    def _columns(self, listed: Listed, by_word: I64, by_direction: I64, puzzles: int) -> list[Any]:
        matches, found_in = by_word[0].take(listed.places), by_word[1].take(listed.places)
        if self._by == "word":
            rows = np.arange(len(matches)) if self._zeros else np.flatnonzero(found_in)
            rows = rows[_most_first(matches[rows])[: self._top]]
            words = listed.words.take(listed.entries[rows])
            return [words, matches[rows], found_in[rows]]
        if self._by == "length":
            lengths = np.flatnonzero(listed_counts := np.bincount(listed.lengths))
            sums = (np.bincount(listed.lengths, each)[lengths] for each in (found_in > 0, matches))
            return [lengths, listed_counts[lengths], *(each.astype(np.int64) for each in sums)]
        if self._by == "direction":
            allowed = list(self._census.rules.directions)
            return [Texts.of([DIRECTIONS[each] for each in allowed]), by_direction[allowed]]
        totals = len(matches), np.count_nonzero(found_in), matches.sum(), puzzles
        columns = list(np.array(totals, np.int64)[:, None])
        if score := self._census.score:
            found = np.flatnonzero(found_in)  # As Python's ints, which cannot overflow.
            total = sum(map(mul, found_in[found].tolist(), listed.points[found].tolist()))
            columns.append(score.shown(np.array([total], object)))
        return columns


def _most_first(counts: I64) -> I64:
    """The order of falling counts, and of equal ones as they stand."""
    below = counts.max(initial=0) - counts
    return np.argsort(below.astype(np.min_scalar_type(below.max(initial=0))), kind="stable")


def _best_rows(table: Table, name: str, top: int) -> Table:
    values = np.asarray(table.columns[list(table.schema).index(name)])
    return table.take(np.argsort(-values, kind="stable")[:top])


def sweep(
    paths: Any,
    dictionaries: Mapping[str, Iterable[str]] | None = None,
    *,
    by: str = "word",
    top: int | None = None,
    zeros: bool = False,
    score: str | Mapping[str, float] | None = None,
    rude: bool = False,
    plot: str | PathLike[str] | None = None,
    **options: Any,
) -> Table:
    """Count each named list's words, by "word", "puzzle", "length", "direction" or "dictionary".

    Gives the command's rows. Takes the input and the options of `solve_files`;
    with `on_error="skip"` a bad file is a warning.
    `score` is "words", "letters", "boggle" or "scrabble", or maps words to points. `rude` adds the
    built-in list of slurs and obscenities.
    `plot` names a .png, .svg or .pdf file in which to draw the rows.
    """
    dictionaries = {} if dictionaries is None else dictionaries
    if not isinstance(dictionaries, Mapping) or not (dictionaries or rude):
        raise InputError('the dictionaries must be a mapping such as {"name": words}')
    run, rules, engine = new_run(paths, **options)
    check_keep(run.options.keep, by)
    lists = {str(name): Texts.of(word_list(words)) for name, words in dictionaries.items()}
    if rude:
        add_rude(lists)
    most = None if top is None else whole_number("top", top, 1)
    picture = None if plot is None else ChartFile(plot)
    if picture:
        run.own = OwnFiles(outputs=[picture.path])
    census = Census(lists, rules, engine, score_of(score, len(lists), rules))
    task = new_sweep(census, by, most, zeros)
    table = table_of(run, task, task.schema)
    if picture:
        chart = SweepChart(by, list(lists))
        chart.add(chart.excerpt(table))
        picture.write(chart.draw)
    return table
