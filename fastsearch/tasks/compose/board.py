"""One puzzle while it is being made."""

from collections import Counter
from collections.abc import Sequence
from math import lcm
from random import Random
from typing import NamedTuple

from ...model.directions import STEPS
from ...model.faults import Fault
from ...model.puzzles import Puzzle, grid_of
from .pool import Word

_QUICK_TRIES = 12


class Placing(NamedTuple):
    """The rows and columns where a word may start in one direction."""

    rows: range
    cols: range
    direction: int


def longest_line(rows: int, cols: int, direction: int, wrap: bool) -> int:
    sides = [side for side, step in zip((rows, cols), STEPS[direction], strict=True) if step]
    return lcm(*sides) if wrap else min(sides)


class Board:
    def __init__(self, rows: int, cols: int, wrap: bool, random: Random) -> None:
        self._rows, self._cols, self._wrap, self._random = rows, cols, wrap, random
        self._cells = [""] * (rows * cols)
        self._fixed: set[int] = set()
        self._uses: Counter[int] = Counter()  # of each direction
        self.words: list[Word] = []
        self.effort = 0  # the lines tried, as a measure of time that is the same on every machine

    def lay(self, words: list[Word], directions: Sequence[int], tight: bool) -> bool:
        """Lay all the words, or fail. If `tight`, each crosses as many letters as it can."""
        self.words, laid = words, set()
        reach = {
            each: longest_line(self._rows, self._cols, each, self._wrap) for each in directions
        }
        for word in sorted(words, key=lambda word: -len(word.cells)):
            if word.folded in laid or word.folded[::-1] in laid:
                continue  # It is there already, and a second would be a duplicate.
            laid.add(word.folded)
            length = len(word.cells)
            ways = [self._way(length, each) for each in directions if length <= reach[each]]
            place = (None if tight else self._any_place(word, ways)) or self._best_place(word, ways)
            if not place:
                return False
            for cell, letter in zip(line := self._line(*place, length), word.cells, strict=True):
                self._cells[cell] = letter
            self._fixed.update(line)
            self._uses[place[2]] += 1
        return True

    def fill(self, letters: Sequence[str]) -> None:
        filler = self._random.choices(letters, k=len(self._cells))
        self._cells = [cell or letter for cell, letter in zip(self._cells, filler, strict=True)]

    def mend(self, faults: list[Fault], letters: Sequence[str]) -> bool:
        """Draw a filler letter of each stray match again. False if no filler is to blame."""
        mended = set()
        for fault in faults:
            if fault.place and fault.kind in ("duplicate", "blocked"):
                line = [row * self._cols + col for row, col in fault.place.cells]
                if free := [cell for cell in line if cell not in self._fixed]:
                    self._cells[self._random.choice(free)] = self._random.choice(letters)
                    mended.add((fault.kind, fault.word))
        return all((fault.kind, fault.word) in mended for fault in faults)

    def puzzle(self) -> Puzzle:
        rows = [self._cells[at : at + self._cols] for at in range(0, len(self._cells), self._cols)]
        joined = list(map("".join, rows))
        grid = grid_of(joined if all(len(row) == self._cols for row in joined) else rows)
        entries = (word.entry for word in self.words)
        return Puzzle("", grid, sorted(entries, key=lambda word: (word.casefold(), word)))

    def _way(self, length: int, direction: int) -> Placing:
        (down, across), last = STEPS[direction], 0 if self._wrap else length - 1
        rows = range(last * (down < 0), self._rows - last * (down > 0))
        cols = range(last * (across < 0), self._cols - last * (across > 0))
        return Placing(rows, cols, direction)

    def _line(self, row: int, col: int, direction: int, length: int) -> Sequence[int]:
        (down, across), rows, cols = STEPS[direction], self._rows, self._cols
        if self._wrap:
            return [
                (row + i * down) % rows * cols + (col + i * across) % cols for i in range(length)
            ]
        start, stride = row * cols + col, down * cols + across or 1
        return range(start, start + stride * length, stride)

    def _any_place(self, word: Word, ways: list[Placing]) -> tuple[int, int, int] | None:
        """The least used direction is tried first, or the words would mostly lie side by side."""
        self._random.shuffle(ways)
        for rows, cols, direction in sorted(ways, key=lambda way: self._uses[way.direction]):
            for _ in range(_QUICK_TRIES):
                place = self._random.choice(rows), self._random.choice(cols), direction
                if self._crossings(word, self._line(*place, len(word.cells))) >= 0:
                    return place
        return None

    def _best_place(self, word: Word, ways: list[Placing]) -> tuple[int, int, int] | None:
        places = [(row, col, way.direction) for way in ways for row in way.rows for col in way.cols]
        scores = [self._crossings(word, self._line(*place, len(word.cells))) for place in places]
        if (most := max(scores)) < 0:
            return None
        return self._random.choice(
            [p for p, score in zip(places, scores, strict=True) if score == most]
        )

    def _crossings(self, word: Word, line: Sequence[int]) -> int:
        """The letters that are there already; -1 on a clash, or if it would hide in other words."""
        count, self.effort = 0, self.effort + 1
        for cell, letter in zip(line, word.cells, strict=True):
            if there := self._cells[cell]:
                if there != letter:
                    return -1
                count += 1
        return count if count < len(line) else -1
