"""Boils a group's matches down, batch by batch, to what is known of each puzzle."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ..kernels.scan.tally import FIELDS, MATCHES, Tally, count_matches, cover_cells, new_tally
from ..kernels.texts import join_entries, list_leftovers
from ..model.arrays import I32, I64, U8, bounds_of, owners, text_of
from ..model.errors import InputError
from ..model.matches import Matches
from ..model.puzzles import FIRST_CLUSTER, IS_HOLE, Grids, Puzzles, letter_at
from ..model.table import Schema, Table
from ..model.texts import Texts
from .search import Search
from .solution import Picked, Solution

SUMMARY_SCHEMA: Schema = {
    "puzzle": str, "title": str | None, "rows": int, "cols": int, "words": int, "found": int,
    "matches": int, "missing": str, "leftover": str, "error": str | None,
}  # fmt: skip
# Past these sizes, a summary leaves `missing` and `leftover` empty.
MOST_WORDS = 1000
MOST_CELLS = 10_000


def tallied(tally: Tally, batch: Matches) -> U8:
    """Add a batch. Gives 1 for each match that is the first of its word in its puzzle."""
    count_matches(batch, tally, is_first := np.empty(len(batch), np.uint8))
    return is_first


def word_counts(search: Search, group: Puzzles, batches: Iterable[Matches]) -> I32:
    """How many matches each entry has."""
    tally = new_tally(len(search.words), len(group))
    for batch in batches:
        tallied(tally, batch)
    return tally.by_word[MATCHES::FIELDS]


def cover(batch: Matches, grids: Grids, covered: U8) -> None:
    """Mark the cells of these matches."""
    if batch.path is None:
        cover_cells(batch, grids, covered)
        return
    start, width = grids.bounds[batch.puzzle_index], grids.cols[batch.puzzle_index]
    rows, cols = batch.later_cells()
    covered[start + batch.row * width + batch.col] = covered[start + rows.T * width + cols.T] = 1


def failure_row(error: InputError) -> Table:
    """The summary of a puzzle that could not be read."""
    name, cause = error.name_and_cause()
    return Table.of_rows(SUMMARY_SCHEMA, [[name, *[None] * 8, cause]]).beside(error.kept)


class Findings:
    """The counts, the words found and the cells covered, with `keep` matches of each puzzle."""

    def __init__(
        self, search: Search, group: Puzzles, keep: int = 0, is_bare: bool = False
    ) -> None:
        """The group `is_bare` if its puzzles are searched for the built-in list, lacking words."""
        self._dictionary, self._group, self.is_bare = search.dictionary, group, is_bare
        self._tally = new_tally(len(search.words), len(group))
        self._covered = np.zeros(len(group.grids.cells), np.uint8)
        self._sought = np.flatnonzero(self._dictionary.sought)
        self.matches = np.zeros(len(group), np.int64)
        self.has_own_words = not search.banks.is_shared
        names_words = keep or self.has_own_words or len(self._sought) <= MOST_WORDS
        seen, kept = [np.empty(0, np.int32)], []

        def noted(batch: Matches) -> Matches:
            is_first = tallied(self._tally, batch)
            if names_words:
                seen.append(batch.word_index[is_first.view(bool)])
            return batch

        puzzles = np.arange(len(group) + 1, dtype=np.int32)
        for batch in search.reported(map(noted, search.occurrences(group)), group):
            starts = batch.puzzle_index.searchsorted(puzzles)
            if keep:
                rank = np.arange(len(batch)) + (self.matches - starts[:-1])[batch.puzzle_index]
                kept.append(batch.take(rank < keep))
            self.matches += np.diff(starts)
            cover(batch, group.grids, self._covered)
        self._seen, self._kept = np.concatenate(seen), Matches.join(kept)  # both in order of puzzle

    def solutions(self) -> Iterator[Solution]:
        dictionary, grids = self._dictionary, self._group.grids
        matches = self._kept.named(None, dictionary.words)
        kept = matches.puzzle_index.searchsorted(np.arange(len(self._group) + 1))
        seen, banks = bounds_of(self._tally.words), dictionary.banks
        for index, puzzle in enumerate(self._group.without_words()):
            first, stop = (0, len(banks.words)) if banks.is_shared else banks.bounds[index:][:2]
            words = banks.part(index, index + 1).words
            found = self._seen[seen[index] : seen[index + 1]] - first
            covered = self._covered[grids.bounds[index] : grids.bounds[index + 1]]
            yield Solution(
                puzzle,
                matches.take(slice(kept[index], kept[index + 1])),
                Picked(words, found),
                Picked(words, found, dictionary.sought[first:stop]),
                (int(self.matches[index]), covered.view(bool).reshape(puzzle.grid.shape)),
            )

    def summary(self) -> Table:
        """A row for each puzzle."""
        group, banks, tally = self._group, self._dictionary.banks, self._tally
        if banks.is_shared:
            sought = np.full(len(group), len(self._sought))
        else:
            sought = np.diff(self._sought.searchsorted(banks.bounds))
        blank = Texts.repeated("", len(group))
        names = Texts.of(group.names), Texts.of(group.titles) if group.titles else blank
        counts = group.grids.rows, group.grids.cols, sought, tally.words, self.matches
        missing = self._missing(sought) if sought.min() <= MOST_WORDS else blank
        table = Table(SUMMARY_SCHEMA, [*names, *counts, missing, self._leftovers(), blank])
        return table.beside(group.kept)

    def _missing(self, sought: I64) -> Texts:
        words, counts = self._dictionary.words, sought - self._tally.words
        if self._dictionary.banks.is_shared:
            is_absent = np.ones((len(sought), len(self._sought)), bool)
            is_absent[
                owners(bounds_of(self._tally.words)), self._sought.searchsorted(self._seen)
            ] = 0
            absent = self._sought[np.nonzero(is_absent)[1]]
        else:
            is_absent = self._tally.by_word[MATCHES::FIELDS][self._sought] == 0
            absent = self._sought[is_absent & np.repeat(sought <= MOST_WORDS, sought)]
            counts[sought > MOST_WORDS] = 0
        size = int((words.bounds[absent + 1] - words.bounds[absent]).sum())
        out = Texts(np.empty(size + len(absent) + len(sought), np.uint8), bounds_of(counts))
        size = join_entries(words, absent, bounds_of(counts), out)
        return Texts(out.data[:size], out.bounds)

    def _leftovers(self) -> Texts:
        grids, clusters = self._group.grids, self._group.clusters
        sizes = np.diff(grids.bounds)
        out = np.empty(int(sizes[sizes <= MOST_CELLS].sum()) + len(sizes), np.uint32)
        bounds = np.zeros(len(sizes) + 1, np.int64)
        highest = list_leftovers(grids, self._covered, IS_HOLE, MOST_CELLS, out, bounds)
        if highest < 128:
            return Texts(out[: bounds[-1]].astype(np.uint8), bounds)
        leftovers = (out[start : stop - 1] for start, stop in pairwise(bounds.tolist()))
        if highest < FIRST_CLUSTER:
            return Texts.of(list(map(text_of, leftovers)))
        letters = ([letter_at(point, clusters) for point in each.tolist()] for each in leftovers)
        return Texts.of(list(map("".join, letters)))
