"""Counts matches by word and by puzzle, a batch at a time, so that none need be kept."""

from typing import NamedTuple

import numpy as np

from ..aot import kernel, u
from ..model.arrays import I32, I64
from ..model.patterns import Columns


class Tally(NamedTuple):
    word_matches: I64
    word_puzzles: I32
    last_puzzle: I32  # 1 + the last puzzle in which each word was seen
    puzzle_matches: I64
    puzzle_words: I32
    longest_word: I32  # of each puzzle's first longest match
    longest_length: I32


def new_tally(words: int, puzzles: int) -> Tally:
    def zeros(size: int) -> I32:
        return np.zeros(size, np.int32)

    return Tally(
        np.zeros(words, np.int64), zeros(words), zeros(words),
        np.zeros(puzzles, np.int64), zeros(puzzles), zeros(puzzles), zeros(puzzles),
    )  # fmt: skip


@kernel
def count_matches(matches: Columns, tally: Tally) -> int:
    """Add matches, which come in order of puzzle."""
    for i in range(len(matches.word)):
        word, puzzle = u(matches.word[i]), u(matches.puzzle[i])
        is_new = tally.last_puzzle[word] != matches.puzzle[i] + 1
        tally.last_puzzle[word] = matches.puzzle[i] + 1
        tally.word_matches[word] += 1
        tally.word_puzzles[word] += is_new
        tally.puzzle_matches[puzzle] += 1
        tally.puzzle_words[puzzle] += is_new
        if matches.length[i] > tally.longest_length[puzzle]:
            tally.longest_length[puzzle] = matches.length[i]
            tally.longest_word[puzzle] = matches.word[i]
    return 0
