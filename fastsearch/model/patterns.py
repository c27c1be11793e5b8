"""What an engine is given: patterns to seek, and tiles to seek them in."""

from typing import NamedTuple

import numpy as np

from .arrays import I16, I32, I64, U8, U32, owners
from .puzzles import Grids

# The cells that stand for several letters, such as QU and ß: by point, the codes of those letters.
Ligatures = dict[int, list[int]]


class Patterns(NamedTuple):
    """Words as runs of an alphabet's codes, in list order. No pattern is empty or holds code 0."""

    letters: U32
    start: I64  # pattern i is letters[start[i]:start[i] + length[i]]
    length: I16
    word: I32  # the entry of the list that it spells
    directions: U8  # a bit for each direction in which it is reported
    banks: I64  # grid i is searched for patterns banks[i]:banks[i + 1]; if empty, for all
    width: int  # every code is below this


def longest_in_banks(patterns: Patterns) -> I64:
    """The letters of each bank's longest pattern, or one number for a shared list."""
    if not len(patterns.banks):
        return np.array([patterns.length.max(initial=0)], np.int64)
    longest = np.zeros(len(patterns.banks) - 1, np.int64)
    np.maximum.at(longest, owners(patterns.banks), patterns.length)
    return longest


class Tile(NamedTuple):
    """Grids to scan: several small ones, or a part of a large one.

    Matches may run on into the margins, but only those that start inside them are reported.
    """

    grids: Grids
    codes: U32  # the alphabet's code for every point in the grids; 0 for one that no word holds
    puzzle: int = 0  # the index of the first grid's puzzle
    row: int = 0  # the place in its puzzle of the first cell inside the margins
    col: int = 0
    top: int = 0
    bottom: int = 0
    left: int = 0
    right: int = 0
