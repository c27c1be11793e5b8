"""Boils a group's matches down, batch by batch, to counts or to answers fit to be shown."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ..kernels.tally import Tally, count_matches, new_tally
from ..model.answers import Answer, Summary
from ..model.arrays import Bools, owners_of
from ..model.directions import COL_STEPS, ROW_STEPS
from ..model.matches import Matches
from ..model.patterns import Columns
from ..model.puzzles import Puzzles
from ..model.texts import Picked
from .search import Search


def tally_of(search: Search, group: Puzzles, batches: Iterable[Columns]) -> Tally:
    tally = new_tally(len(search.words), len(group))
    for batch in batches:
        if search.choice.compiled:
            count_matches(batch, tally)
        else:  # The same loop, interpreted: the job is small, or the engine slower still.
            count_matches(batch, tally)
    return tally


def summaries(search: Search, group: Puzzles, batches: Iterable[Columns]) -> list[Summary]:
    tally, lexicon = tally_of(search, group, batches), search.lexicon
    missing: list[list[str]] = [[] for _ in range(len(group))]
    if lexicon.banks is None:
        sought = [int(lexicon.sought.sum())] * len(group)
    else:
        absent = np.flatnonzero(lexicon.sought & (tally.word_matches == 0))
        owners = owners_of(lexicon.banks, absent)
        for owner, word in zip(owners.tolist(), search.words.take(absent), strict=True):
            missing[owner].append(word)
        sought = (tally.puzzle_words + [len(words) for words in missing]).tolist()
    counts = tally.puzzle_matches.tolist(), tally.puzzle_words.tolist()
    return list(map(Summary, group.names, *counts, sought, missing))


def answers(
    search: Search, group: Puzzles, batches: Iterable[Columns], keep: int | None = None
) -> Iterator[Answer]:
    """An answer for each puzzle, with no more than `keep` of its matches."""
    runs = _by_puzzle(batches)
    run = next(runs, None)
    for index, puzzle in enumerate(group):
        banks = search.lexicon.banks
        first, stop = (0, len(search.words)) if banks is None else banks[index : index + 2]
        seen, covered = np.zeros(stop - first, bool), np.zeros(puzzle.grid.shape, bool)
        kept, total = [], 0
        while run is not None and run.puzzle[0] == index:
            seen[run.word - first] = True
            _cover(covered, run)
            if keep is None or total < keep:
                kept.append(run if keep is None else run.take(slice(keep - total)))
            total += run.size
            run = next(runs, None)
        matches = Matches(Columns.join(kept), group.names, search.words)
        absent = search.lexicon.sought[first:stop] & ~seen
        found, missing = (Picked(search.words, which, first) for which in (seen, absent))
        yield Answer(puzzle, matches, total, covered, found, missing)


def _by_puzzle(batches: Iterable[Columns]) -> Iterator[Columns]:
    for batch in batches:
        cuts = np.flatnonzero(np.diff(batch.puzzle, prepend=-1, append=-1))
        for first, stop in pairwise(cuts.tolist()):
            yield batch.take(slice(first, stop))


def _cover(covered: Bools, run: Columns) -> None:
    cols, flat = covered.shape[1], covered.reshape(-1)
    cell = run.row.astype(np.int64) * cols + run.col
    # Of the matches that share a start and a direction, the last is the longest.
    longest = np.flatnonzero(np.diff(8 * cell + run.direction, append=-1))
    cell, left = cell[longest], run.length[longest]
    stride = (ROW_STEPS * cols + COL_STEPS)[run.direction[longest]]
    while len(cell):
        flat[cell] = True
        more = left > 1
        cell, stride, left = (cell + stride)[more], stride[more], left[more] - 1
