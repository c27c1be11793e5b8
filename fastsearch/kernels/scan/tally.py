"""Counts matches, a batch at a time, so that none need be kept."""

from typing import NamedTuple

import numpy as np

from ...aot import helper, kernel, prefetch, u, wide
from ...model.arrays import I32, I64, U8, cleared
from ...model.matches import Matches
from ...model.puzzles import Grids
from ..steps import step_round, steps_of

# The fields of a word's counts. LAST is 1 + the last puzzle in which it was seen.
MATCHES, PUZZLES, LAST, FIELDS = range(4)
AHEAD = 32


class Tally(NamedTuple):
    by_word: I32  # FIELDS for each, side by side, so that a match costs one line of the cache
    matches: I64  # for each puzzle
    words: I64  # for each puzzle, the distinct words found
    found: I32  # how many words have a match, and then those words, with room for one more


def new_tally(words: int, puzzles: int, drained: Tally | None = None) -> Tally:
    """For a long list, a tally that was drained is far quicker to use again than a new one."""
    matches, distinct = np.zeros((2, puzzles), np.int64)
    if drained:
        return Tally(drained.by_word, matches, distinct, drained.found)
    return Tally(cleared(FIELDS * words), matches, distinct, np.zeros(words + 2, np.int32))


@kernel
def drain(tally: Tally, words: I64, matches: I64, puzzles: I64) -> int:
    """Move out the counts of the `tally.found[0]` words that have any."""
    for i in range(len(words)):
        prefetch(tally.by_word, FIELDS * tally.found[u(min(i + AHEAD, len(words)))])
        words[i] = tally.found[i + 1]
        word = FIELDS * words[i]
        matches[i], puzzles[i] = tally.by_word[u(word + MATCHES)], tally.by_word[u(word + PUZZLES)]
        for field in range(FIELDS):
            tally.by_word[u(word + field)] = 0
    tally.found[0] = 0
    return 0


@kernel
def add_matches(words: I32, counts: I64) -> int:
    for i in range(len(words)):
        prefetch(counts, words[u(min(i + AHEAD, len(words) - 1))])
        counts[u(words[i])] += 1
    return 0


@kernel
def count_matches(matches: Matches, tally: Tally, is_first: U8) -> int:
    """Add matches, and mark those that are the first of their word in their puzzle."""
    count, found, i = len(matches.word_index), wide(tally.found[0]), 0
    while i < count:
        puzzle, start, words = matches.puzzle_index[u(i)], i, 0
        while i < count and matches.puzzle_index[u(i)] == puzzle:
            prefetch(tally.by_word, FIELDS * matches.word_index[u(min(i + AHEAD, count - 1))])
            index = matches.word_index[u(i)]
            word = FIELDS * index
            before, first = (
                tally.by_word[u(word + MATCHES)],
                tally.by_word[u(word + LAST)] != puzzle + 1,
            )
            tally.by_word[u(word + MATCHES)], tally.by_word[u(word + LAST)] = before + 1, puzzle + 1
            tally.by_word[u(word + PUZZLES)] += first
            is_first[u(i)], tally.found[u(found + 1)] = first, index
            i, words, found = i + 1, words + first, found + (before == 0)
        tally.matches[u(puzzle)] += i - start
        tally.words[u(puzzle)] += words
    tally.found[0] = found
    return 0


class Holders(NamedTuple):
    """The lists that hold each word of a union: `lists[bounds[word]:bounds[word + 1]]`."""

    bounds: I32
    lists: I32
    points: I64  # what the word scores in each of those lists; empty if none are scored


class ListTally(NamedTuple):
    """Counts for each of several lists. The first five are at `puzzle * lists + list`."""

    matches: I64
    words: I64
    scores: I64
    longest_word: I64  # of the first longest match
    longest_length: I64
    by_direction: I64  # at `direction * lists + list`
    lists: int


def new_list_tally(lists: int, puzzles: int) -> ListTally:
    matches, words, scores, word, length = np.zeros((5, puzzles * lists), np.int64)
    return ListTally(matches, words, scores, word, length, np.zeros(8 * lists, np.int64), lists)


@helper
def add_to_lists(word: int, puzzle: int, is_first: int, holders: Holders, tally: ListTally) -> None:
    for holder in range(holders.bounds[u(word)], holders.bounds[u(word + 1)]):
        at = u(puzzle * tally.lists + holders.lists[u(holder)])
        tally.matches[at] += 1
        tally.words[at] += is_first
        if len(holders.points):
            tally.scores[at] += is_first * holders.points[u(holder)]


@kernel
def count_for_lists(matches: Matches, is_first: U8, holders: Holders, tally: ListTally) -> int:
    """Add each match to every list that holds its word."""
    count = len(matches.word_index)
    for i in range(count):
        if i + 2 * AHEAD < count:
            prefetch(holders.bounds, matches.word_index[u(i + 2 * AHEAD)])
            prefetch(holders.lists, holders.bounds[u(matches.word_index[u(i + AHEAD)])])
        word, length = matches.word_index[i], matches.length[i]
        add_to_lists(word, matches.puzzle_index[i], is_first[i], holders, tally)
        puzzle = matches.puzzle_index[i] * tally.lists
        direction = matches.direction_index[i] * tally.lists
        for holder in range(holders.bounds[u(word)], holders.bounds[u(word + 1)]):
            at = u(puzzle + holders.lists[u(holder)])
            tally.by_direction[u(direction + holders.lists[u(holder)])] += 1
            if length > tally.longest_length[at]:
                tally.longest_word[at], tally.longest_length[at] = word, length
    return 0


@kernel
def cover_cells(matches: Matches, grids: Grids, covered: U8) -> int:
    """Mark the cells of these matches. `covered` is as long as the grids' cells."""
    for i in range(len(matches.word_index)):
        puzzle, row, col = u(matches.puzzle_index[i]), matches.row[i], matches.col[i]
        start, rows, cols = grids.bounds[puzzle], grids.rows[puzzle], grids.cols[puzzle]
        down, across = steps_of(matches.direction_index[i])
        for _ in range(matches.length[i]):
            covered[u(start + row * cols + col)] = 1
            row, col = step_round(row, down, rows), step_round(col, across, cols)
    return 0
