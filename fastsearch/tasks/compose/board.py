"""One puzzle while it is being made."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from ...model.answers import Fault
from ...model.directions import STEPS
from ...model.puzzles import Draft
from .pool import Word

_QUICK_TRIES = 12
# The rows and columns where a word may start in some direction, and that direction's stride.
Way = tuple[range, range, int]


class Board:
    def __init__(self, rows: int, cols: int, random: Random) -> None:
        self._rows, self._cols, self._random = rows, cols, random
        self._cells = [""] * (rows * cols)
        self._fixed: set[int] = set()
        self._uses: Counter[int] = Counter()
        self.words: list[Word] = []
        self.effort = 0  # the lines tried, as a measure of time that is the same on every machine

    def lay(self, words: list[Word], directions: Sequence[int], tight: bool) -> bool:
        """Lay all the words, or fail. If `tight`, each crosses as many letters as it can."""
        self.words, laid = words, set()
        for word in sorted(words, key=lambda word: -len(word.cells)):
            if word.key in laid or word.key[::-1] in laid:
                continue  # It is there already, and a second would be a duplicate.
            laid.add(word.key)
            ways = [
                way
                for way in (self._way(len(word.cells), d) for d in directions)
                if way[0] and way[1]
            ]
            line = None if tight else self._any_line(word, ways)
            line = line or self._best_line(word, ways)
            if not line:
                return False
            for cell, letter in zip(line, word.cells, strict=True):
                self._cells[cell] = letter
            self._fixed.update(line)
            self._uses[line.step] += 1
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

    def draft(self) -> Draft:
        rows = [self._cells[at : at + self._cols] for at in range(0, len(self._cells), self._cols)]
        joined = list(map("".join, rows))
        plain = all(len(row) == self._cols for row in joined)
        words = sorted(
            (word.entry for word in self.words), key=lambda word: (word.casefold(), word)
        )
        return Draft.of(joined if plain else rows)._replace(words=words)

    def _way(self, length: int, direction: int) -> Way:
        (down, across), last = STEPS[direction], length - 1
        rows = range(last * (down < 0), self._rows - last * (down > 0))
        cols = range(last * (across < 0), self._cols - last * (across > 0))
        return rows, cols, down * self._cols + across or 1

    def _any_line(self, word: Word, ways: list[Way]) -> range | None:
        """The least used direction is tried first, or the words would mostly lie side by side."""
        self._random.shuffle(ways)
        for rows, cols, stride in sorted(ways, key=lambda way: self._uses[way[2]]):
            for _ in range(_QUICK_TRIES):
                start = self._random.choice(rows) * self._cols + self._random.choice(cols)
                line = range(start, start + stride * len(word.cells), stride)
                if self._crossings(word, line) >= 0:
                    return line
        return None

    def _best_line(self, word: Word, ways: list[Way]) -> range | None:
        scored = [
            (self._crossings(word, line), line) for line in self._lines(len(word.cells), ways)
        ]
        most = max(score for score, _ in scored)
        return (
            self._random.choice([line for score, line in scored if score == most])
            if most >= 0
            else None
        )

    def _lines(self, length: int, ways: list[Way]) -> Iterator[range]:
        for rows, cols, stride in ways:
            for start in (row * self._cols + col for row in rows for col in cols):
                yield range(start, start + stride * length, stride)

    def _crossings(self, word: Word, line: range) -> int:
        """The letters that are there already; -1 on a clash, or if it would hide in other words."""
        count, self.effort = 0, self.effort + 1
        for cell, letter in zip(line, word.cells, strict=True):
            if there := self._cells[cell]:
                if there != letter:
                    return -1
                count += 1
        return count if count < len(line) else -1
