"""Counts the words of several dictionaries in the same puzzles, and stores no match."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ..batch.calls import Call
from ..batch.job import Dictionary, Job
from ..batch.report import Report
from ..engines import Choice
from ..inputs import Path
from ..kernels.tally import Tally
from ..model.errors import InputError, one_of, whole_number
from ..model.lists import word_list
from ..model.log import Note, warn
from ..model.puzzles import Puzzles
from ..model.rules import Rules
from ..model.table import Schema, Table
from ..model.texts import Texts
from ..solver.answers import tally_of
from ..system.threads import Task

SCHEMAS: dict[str, Schema] = {
    "word": {"dictionary": str, "word": str, "matches": int, "puzzles": int},
    "puzzle": {"dictionary": str, "puzzle": str, "matches": int, "words": int, "longest": str},
}


class Sweep(Job):
    def __init__(
        self, lists: Mapping[str, Texts], rules: Rules, choice: Choice, by: str, top: int | None
    ) -> None:
        self.choice, self._lists = choice, lists
        self.dictionaries = [Dictionary(words, rules, choice) for words in lists.values()]
        self._by_word, self._top = one_of("by", by, SCHEMAS) == "word", top
        self.schema = SCHEMAS[by]
        # If it streams, the results are its rows as they stand, and may be encoded where made.
        self.streams = not self._by_word and top is None
        self.encode: Callable[[Table], Any] | None = None

    def work(self, group: Puzzles, report: Report) -> Task:
        tallies = []
        for dictionary in self.dictionaries:
            with report.phase("prepare"):
                search = dictionary.search()
                batches = search.batches(group)
            with report.phase("scan"):
                tallies.append(tally_of(search, group, report.scanned(batches)))
        with report.phase("format"):
            result: Any = (
                list(map(_found, tallies)) if self._by_word else self._rows(group, tallies)
            )
            result = self.encode(result) if self.encode else result
        yield result

    def tables(self, results: Iterable[Any]) -> Iterator[Table]:
        """The rows, from the results of all groups."""
        if self.streams:
            yield from results
        else:
            yield from self._word_totals(results) if self._by_word else self._top_puzzles(results)

    def _rows(self, group: Puzzles, tallies: list[Tally]) -> Table:
        each = len(tallies)
        columns: list[list[Any]] = [[None] * (len(group) * each) for _ in self.schema]
        for number, (name, words) in enumerate(self._lists.items()):
            tally = tallies[number]
            matches = tally.puzzle_matches.tolist()
            longest = [
                word * bool(count)
                for word, count in zip(words.take(tally.longest_word), matches, strict=True)
            ]
            values = [name] * len(group), group.names, matches, tally.puzzle_words.tolist(), longest
            for column, value in zip(columns, values, strict=True):
                column[number::each] = value
        return Table(self.schema, columns)

    def _word_totals(self, results: Iterable[Any]) -> Iterator[Table]:
        totals = [np.zeros((2, len(words)), np.int64) for words in self._lists.values()]
        for result in results:
            for (matches, puzzles), (word, more_matches, more_puzzles) in zip(
                totals, result, strict=True
            ):
                matches[word] += more_matches
                puzzles[word] += more_puzzles
        for (name, words), (matches, puzzles) in zip(self._lists.items(), totals, strict=True):
            order = np.argsort(-matches, kind="stable")[: np.count_nonzero(matches)][: self._top]
            counts = matches[order].tolist(), puzzles[order].tolist()
            yield Table(self.schema, [[name] * len(order), list(words.take(order)), *counts])

    def _top_puzzles(self, tables: Iterable[Table]) -> list[Table]:
        assert self._top is not None
        best = [Table(self.schema) for _ in self._lists]
        for table in tables:
            for number, kept in enumerate(best):
                kept._extend(table[number :: len(best)])
                if len(kept) > 2 * self._top:
                    best[number] = self._most_matches(kept)
        return list(map(self._most_matches, best))

    def _most_matches(self, table: Table) -> Table:
        order = np.argsort(-np.array(table._columns[2], np.int64), kind="stable")
        return table._take(order[: self._top].tolist())


def _found(tally: Tally) -> tuple[Any, ...]:
    word = np.flatnonzero(tally.word_puzzles != 0)
    return word, tally.word_matches[word], tally.word_puzzles[word]


def sweep(
    paths: Path | Iterable[Path],
    dictionaries: Mapping[str, Iterable[str]],
    *,
    by: str = "word",
    top: int | None = None,
    **options: Any,
) -> Table:
    """Count each named list's words in these puzzles, by "word" or by "puzzle".

    Gives the command's rows, with `to_pandas()` and `to_arrow()`. Takes the options of
    `solve_files`; with `on_error="skip"` each unreadable file is a warning.
    """
    if not isinstance(dictionaries, Mapping) or not dictionaries:
        raise InputError('the dictionaries must be a mapping such as {"name": words}')
    call = Call.of(paths, **options)
    lists = {str(name): Texts.of(word_list(words)) for name, words in dictionaries.items()}
    job = Sweep(
        lists, call.rules, call.choice, by, None if top is None else whole_number("top", top, 1)
    )
    run, rows = call.run(), Table(job.schema)
    for table in job.tables(run.results(job)):
        rows._extend(table)
    warn(Note("skipped", str(error)) for error in run.total.errors)
    return rows
