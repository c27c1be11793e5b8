"""The short way for one small grid and a few plain words: `str.find`, with nothing prepared.

To prepare a dictionary takes several times as long as this whole search. Whatever is not plain is
declined, and takes the general way.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from ..model.arrays import I64, text_of
from ..model.directions import DIRECTIONS, STEPS, Direction
from ..model.errors import MAX_LETTERS
from ..model.grids import puzzle_of
from ..model.matches import new_matches
from ..model.rules import Rules
from ..words.folding import fold
from ..words.palindromes import direction_masks
from .engines.lines import lines_of
from .solution import Solution

_MOST_WORDS = 100
_MOST_CELLS = 900


def solve_short(grid: Any, words: list[str], rules: Rules) -> Solution | None:
    if len(words) > _MOST_WORDS or rules.wrap or rules.longest or rules.bend or rules.qu:
        return None
    if not (spellings := _keys(words, rules)) or not (plain := _plain(grid)):
        return None
    grid, letters, rows, cols = plain
    cells, places, starts = _lines(rows, cols)
    letters = letters if rules.exact else letters.lower()
    find = np.frombuffer(letters.encode() + b"\0", np.uint8).take(cells).tobytes().decode().find
    lengths, (ordinary, palindrome, single) = rules.lengths, _masks(rules)
    hits: list[tuple[int, int, str]] = []
    found: list[str] = []
    missing: list[str] = []
    for word, spelling in zip(words, spellings, strict=True):
        if len(spelling) not in lengths:
            continue
        at, before = find(spelling), len(hits)
        if at >= 0:
            mask = (
                ordinary
                if spelling != spelling[::-1]
                else palindrome
                if len(spelling) > 1
                else single
            )
            while at >= 0:
                if mask >> (places[at] & 7) & 1:
                    hits.append((places[at], len(spelling) - 1, word))
                at = find(spelling, at + 1)
        (found if len(hits) > before else missing).append(word)
    hits.sort()
    fields = []
    for place, last, word in hits:
        row, col, direction, down, across = starts[place]
        fields.append((word, row, col, direction, row + down * last, col + across * last))
    return Solution(grid, new_matches(*zip(*fields, strict=True)) if hits else [], found, missing)


def _keys(words: list[str], rules: Rules) -> list[str] | None:
    """The words folded, if they are ASCII and no two alike."""
    text = "\n".join(words) if set(map(type, words)) == {str} else "\0"
    if not text.isascii() or "\0" in text:
        return None
    spellings = fold(text, rules).split("\n")
    is_plain = (
        len(spellings) == len(words) == len(set(spellings))
        and "" not in spellings
        and not text.isspace()
    )
    return spellings if is_plain and max(map(len, spellings)) <= MAX_LETTERS else None


def _plain(grid: Any) -> tuple[Any, str, int, int] | None:
    """(a copy of the grid, its letters, rows, columns), if it is small and ASCII."""
    if type(grid) is list and set(map(type, grid)) == {str} and len(set(map(len, grid))) == 1:
        letters = "".join(grid)
        if len(letters) <= _MOST_CELLS and letters.isascii() and letters.encode().isalnum():
            return grid.copy(), letters, len(grid), len(grid[0])
    if not hasattr(grid, "grid") or getattr(grid, "_wraps", False):
        return None
    puzzle = puzzle_of(grid)
    if puzzle.grid.itemsize != 4 or not 0 < puzzle.grid.size <= _MOST_CELLS:
        return None
    letters = text_of(puzzle.grid.view(np.uint32))
    rows, cols = puzzle.grid.shape
    return (puzzle, letters, rows, cols) if letters.isascii() else None


@lru_cache(maxsize=32)
def _lines(
    rows: int, cols: int
) -> tuple[I64, list[int], list[tuple[int, int, Direction, int, int]]]:
    """As `lines_of`, and for each place its row, column, direction and steps."""
    cells, places = lines_of(rows, cols)
    starts = [
        (row, col, direction, *step)
        for row in range(rows)
        for col in range(cols)
        for direction, step in zip(DIRECTIONS, STEPS, strict=True)
    ]
    return cells, places.tolist(), starts


@lru_cache(maxsize=32)
def _masks(rules: Rules) -> list[int]:
    """The directions of an ordinary word, of a palindrome, and of a single letter."""
    return direction_masks(np.array([2, 2, 1], np.int16), np.array([1, 2]), rules).tolist()
