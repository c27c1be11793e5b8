"""The short way for one small grid and a few plain words: `str.find`, with nothing prepared.

To prepare a dictionary takes several times as long as this whole search. Whatever is not plain is
declined, and takes the general way.
"""

from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from ..model.arrays import I64, text_of
from ..model.directions import DIRECTIONS, STEPS, Direction, longest_line
from ..model.errors import MAX_LETTERS
from ..model.grids import puzzle_of
from ..model.letters import are_plain
from ..model.matches import Match, new_matches, on_course
from ..model.rules import Rules
from ..words.folding import fold, fold_letters
from ..words.palindromes import direction_masks
from .engines.lines import lines_of
from .solution import Solution

_MOST_WORDS = 100
_MOST_CELLS = 900
_MOST_COMPARED = 100  # matches, each with all the others
_NARROWEST_WRAPPED = 3  # Across fewer cells, two directions lead the same way.
_AGAIN = -1  # the place of a cell that a wrapped line has passed already

Hit = tuple[int, int, str]  # its place, its letters after the first, and its word


class _Lines(NamedTuple):
    """As `lines_of` gives them."""

    cells: I64
    places: list[int]
    starts: list[tuple[int, int, Direction, int, int]]  # by place: row, column, direction, steps


def solve_short(grid: Any, words: list[str], rules: Rules) -> Solution | None:
    if len(words) > _MOST_WORDS or rules.bend or rules.qu:
        return None
    if not (spellings := _spellings(words, rules)) or not (plain := _plain(grid)):
        return None
    grid, letters, rows, cols = plain
    if len(letters := _folded_cells(letters, rules)) != rows * cols:
        return None
    if rules.wrap and min(rows, cols) < _NARROWEST_WRAPPED:
        return None
    lines, lengths = _lines(rows, cols, rules.wrap), rules.lengths
    sought = {w: each for w, each in zip(words, spellings, strict=True) if len(each) in lengths}
    hits = _hits(_along(letters, lines.cells), lines.places, sought, rules)
    if rules.wrap:
        periods = _periods(rows, cols)
        hits = [hit for hit in hits if hit[0] != _AGAIN and hit[1] < periods[hit[0] & 7]]
    if rules.longest and len(hits) > _MOST_COMPARED:
        return None
    matches, seen = _matches(hits, lines, rows, cols, rules.wrap), {hit[2] for hit in hits}
    found = [word for word in sought if word in seen]
    missing = [word for word in sought if word not in seen]
    return Solution(grid, _outermost(matches) if rules.longest else matches, found, missing)


def _along(letters: str, cells: I64) -> str:
    coding, kind = ("ascii", "u1") if letters.isascii() else ("utf-32-le", "<u4")
    return np.frombuffer((letters + "\0").encode(coding), kind).take(cells).tobytes().decode(coding)


def _hits(text: str, places: list[int], sought: dict[str, str], rules: Rules) -> list[Hit]:
    """In order."""
    find, hits, (ordinary, palindrome, single) = text.find, [], _masks(rules)
    for word, spelling in sought.items():
        if (at := find(spelling)) >= 0:
            last = len(spelling) - 1
            mask = ordinary if spelling != spelling[::-1] else palindrome if last else single
            while at >= 0:
                if mask >> (places[at] & 7) & 1:
                    hits.append((places[at], last, word))
                at = find(spelling, at + 1)
    return sorted(hits)


def _matches(hits: list[Hit], lines: _Lines, rows: int, cols: int, wrap: bool) -> list[Match]:
    fields = []
    for place, last, word in hits:
        row, col, direction, down, across = lines.starts[place]
        end_row, end_col = (row + down * last) % rows, (col + across * last) % cols
        fields.append((word, row, col, direction, end_row, end_col))
    matches = new_matches(*zip(*fields, strict=True)) if hits else []
    courses = ((last + 1, rows, cols) for _, last, _ in hits)
    return list(map(on_course, matches, courses)) if wrap else matches


def _outermost(matches: list[Match]) -> list[Match]:
    cells = [set(match.cells) for match in matches]
    return [m for m, own in zip(matches, cells, strict=True) if not any(map(own.__lt__, cells))]


def _spellings(words: list[str], rules: Rules) -> list[str] | None:
    """The words folded, if they are plain and no two alike."""
    text = "\n".join(words) if set(map(type, words)) == {str} else "\0"
    if "\0" in text or not are_plain(text) or not are_plain(folded := fold(text, rules)):
        return None
    spellings = folded.split("\n")
    are_distinct = len(spellings) == len(words) == len(set(spellings))
    if not are_distinct or "" in spellings or any(map(str.isspace, words)):
        return None
    return spellings if max(map(len, spellings)) <= MAX_LETTERS else None


def _plain(grid: Any) -> tuple[Any, str, int, int] | None:
    """(a copy of the grid, its letters, rows, columns), if it is small and plain."""
    if type(grid) is list and set(map(type, grid)) == {str} and len(set(map(len, grid))) == 1:
        letters = "".join(grid)
        if len(letters) <= _MOST_CELLS and letters.isalnum() and are_plain(letters):
            return grid.copy(), letters, len(grid), len(grid[0])
    if not hasattr(grid, "grid") or getattr(grid, "_wraps", False):
        return None
    puzzle = puzzle_of(grid)
    if puzzle.grid.itemsize != 4 or not 0 < puzzle.grid.size <= _MOST_CELLS:
        return None
    letters = text_of(puzzle.grid.view(np.uint32))
    rows, cols = puzzle.grid.shape
    return (puzzle, letters, rows, cols) if are_plain(letters) else None


def _folded_cells(letters: str, rules: Rules) -> str:
    """A cell that folds to several letters, as ß does, makes it longer."""
    if letters.isascii():
        return letters if rules.exact else letters.lower()
    distinct = set(letters)
    folded = map(_folded_cell, distinct, repeat(rules))
    return letters.translate(dict(zip(map(ord, distinct), folded, strict=True)))


@lru_cache(maxsize=1 << 12)
def _folded_cell(letter: str, rules: Rules) -> str:
    return fold_letters(letter, rules) or "\0"


@lru_cache(maxsize=32)
def _lines(rows: int, cols: int, wrap: bool) -> _Lines:
    cells, places = _wrapped_lines(rows, cols) if wrap else lines_of(rows, cols)
    starts = [
        (row, col, direction, *step)
        for row in range(rows)
        for col in range(cols)
        for direction, step in zip(DIRECTIONS, STEPS, strict=True)
    ]
    return _Lines(cells, places.tolist(), starts)


@lru_cache(maxsize=32)
def _periods(rows: int, cols: int) -> list[int]:
    """The cells of a wrapped line, by direction."""
    return [longest_line(rows, cols, direction, wrap=True) for direction in range(len(STEPS))]


def _wrapped_lines(rows: int, cols: int) -> tuple[I64, I64]:
    """Each goes round twice."""
    cells: list[int] = []
    places: list[int] = []
    for direction, period in enumerate(_periods(rows, cols)):
        (down, across), left = STEPS[direction], set(range(rows * cols))
        while left:
            row, col = divmod(min(left), cols)
            line = [
                (row + down * n) % rows * cols + (col + across * n) % cols for n in range(period)
            ]
            left.difference_update(line)
            cells += *line, *line[:-1], rows * cols
            places += *(8 * cell + direction for cell in line), *[_AGAIN] * period
    return np.array(cells), np.array(places)


@lru_cache(maxsize=32)
def _masks(rules: Rules) -> list[int]:
    """The directions of an ordinary word, of a palindrome, and of a single letter."""
    return direction_masks(np.array([2, 2, 1], np.int16), np.array([1, 2]), rules).tolist()
