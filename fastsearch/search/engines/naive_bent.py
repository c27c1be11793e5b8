"""The `naive` engine for words that bend: a plain search for each word, from each cell."""

from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from ...kernels.scan.tally import Holders, ListTally, Tally
from ...model.directions import STEPS
from ...model.errors import MAX_STEPS, STEPS_PER_CELL, too_many_paths
from ...model.matches import FIRST_STEP, Matches
from ...model.puzzles import Puzzles
from ...words.dictionary import Dictionary

Cell = tuple[int, int]
Spelling = tuple[int, ...]
# A step in Python takes about as long as this many of the compiled walk, and counts as that.
_COST = 30


class Walker:
    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary, self._rules, patterns = dictionary, dictionary.rules, dictionary.patterns
        letters, sizes = patterns.letters.tolist(), patterns.length.tolist()
        self._spellings = [
            tuple(letters[start : start + size])
            for start, size in zip(patterns.start.tolist(), sizes, strict=True)
        ]

    def walk(self, group: Puzzles) -> Iterator[Matches]:
        (table, ligatures), banks = self._dictionary.codes(group), self._dictionary.patterns.banks
        codes, steps = table.tolist(), sorted(STEPS[each] for each in self._rules.directions)
        for index, name in enumerate(group.names):
            cells = {
                (row, col): tuple(ligatures.get(point, [codes[point]]))
                for row, points in enumerate(group.grids.grid(index).tolist())
                for col, point in enumerate(points)
            }
            grid = _Grid(name, cells, steps)
            own = range(*banks[index : index + 2]) if len(banks) else range(len(self._spellings))
            found = [
                self._row(pattern, path)
                for pattern in own
                for path in islice(
                    grid.paths(self._spellings[pattern]), None if self._rules.every_path else 1
                )
            ]
            if found:
                yield self._matches(index, sorted(found, key=lambda row: row[:5]))

    def count(
        self, group: Puzzles, tally: Tally, holders: Holders, lists: ListTally
    ) -> Iterator[Matches]:
        return self.walk(group)

    def _row(self, pattern: int, path: list[Cell]) -> tuple[int, int, int, int, int, bytes]:
        steps = [STEPS.index((y - row, x - col)) for (row, col), (y, x) in pairwise(path)]
        direction, letters = (steps or self._rules.directions)[0], len(self._spellings[pattern])
        return *path[0], direction, letters, pattern, bytes(FIRST_STEP + step for step in steps)

    def _matches(self, index: int, found: list[tuple[int, int, int, int, int, bytes]]) -> Matches:
        row, col, direction, _, pattern, steps = zip(*found, strict=True)
        matches, word = Matches.empty(len(found)), self._dictionary.patterns.word.take(pattern)
        values = index, word, row, col, direction, [len(each) + 1 for each in steps]
        for array, value in zip(matches.arrays, values, strict=False):
            array[:] = value
        matches.path = np.array(steps, "S")
        return matches


class _Grid:
    def __init__(self, name: str, cells: dict[Cell, Spelling], steps: list[Cell]) -> None:
        self._name, self._cells, self._steps, self._credit = name, cells, steps, MAX_STEPS
        self._starts: dict[int, list[Cell]] = {}
        for cell, letters in cells.items():
            self._starts.setdefault(letters[0], []).append(cell)

    def paths(self, word: Spelling) -> Iterator[list[Cell]]:
        """In reading order."""
        for start in self._starts.get(word[0], ()):
            self._credit = min(self._credit + STEPS_PER_CELL, MAX_STEPS)
            waiting: list[tuple[list[Cell], Cell, int]] = [([], start, 0)]
            while waiting:
                path, cell, done = waiting.pop()
                self._credit -= _COST
                if self._credit < 0:
                    raise too_many_paths(self._name)
                letters = self._cells[cell]
                if cell in path or word[done : done + len(letters)] != letters:
                    continue
                path, done = [*path, cell], done + len(letters)
                if done == len(word):
                    yield path
                    continue
                for down, across in reversed(self._steps):
                    near = cell[0] + down, cell[1] + across
                    if self._cells.get(near, (0,))[0] == word[done]:
                        waiting.append((path, near, done))
