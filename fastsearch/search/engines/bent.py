"""The `numba` engine for words that bend: a trie, walked from each cell with the GIL released."""

from collections.abc import Iterator
from queue import SimpleQueue

import numpy as np

from ...kernels.scan import paths
from ...kernels.scan.boards import AT_ONCE, Board, count_boards, new_board
from ...kernels.scan.paths import Trail, Walk
from ...kernels.scan.tally import Holders, ListTally, Tally
from ...kernels.words.trie import Lettering, lettering_of, new_trie
from ...model.arrays import I64, U8
from ...model.directions import mask_of
from ...model.errors import MAX_LETTERS, too_many_paths
from ...model.matches import Matches
from ...model.puzzles import Grids, Puzzles
from ...system.threads import reused
from ...words.dictionary import Dictionary
from . import BATCH

# The most paths of one grid that are kept, where every path is asked for.
_MOST_PATHS = 1 << 20


class Walker:
    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary, self._patterns = dictionary, dictionary.patterns
        self._rules, self._trie = dictionary.rules, new_trie(dictionary.patterns)
        self._batch = min(BATCH, 16 * BATCH // (dictionary.longest + 1))
        self._trails: SimpleQueue[Trail] = SimpleQueue()
        self._boards: SimpleQueue[Board] = SimpleQueue()

    def walk(self, group: Puzzles, is_wanted: U8 | None = None) -> Iterator[Matches]:
        rules, grids = self._rules, group.grids
        is_wanted = np.ones(len(group), np.uint8) if is_wanted is None else is_wanted
        ways = paths.ways_of(rules.directions), rules.directions[0]
        walk = Walk(grids, self._lettering(group), is_wanted, *ways, rules.every_path, self._batch)
        frame = np.empty(((grids.rows + 2) * (grids.cols + 1)).max(initial=0) + 1, np.uint32)
        trail, state = reused(self._trails) or self._new_trail(), paths.PAUSED
        while state != paths.DONE:
            state = paths.find_paths(self._trie, len(self._patterns.banks) > 0, walk, frame, trail)
            if state == paths.TOO_MANY:
                raise too_many_paths(group.names[trail.cursor[paths.GRID]])
            if state != paths.PAUSED:
                yield from self._batches(trail, grids)
                trail.cursor[[paths.SIZE, paths.WHOLE, paths.DIGITS]] = 0
        trail.cursor[:] = 0
        self._trails.put(trail)

    def count(
        self, group: Puzzles, tally: Tally, holders: Holders, lists: ListTally
    ) -> Iterator[Matches]:
        is_left, allowed = np.empty(len(group), np.uint8), mask_of(self._rules.directions)
        job = self._trie, self._lettering(group), group.grids, allowed, self._patterns.word
        board = reused(self._boards) or new_board(self._trie)
        found = 0
        for first in range(0, len(group), AT_ONCE):
            found = count_boards(*job, board, tally, holders, lists, is_left, first, found)
        self._boards.put(board)
        return self.walk(group, is_left) if is_left.any() else iter(())

    def _lettering(self, group: Puzzles) -> Lettering:
        return lettering_of(self._trie, *self._dictionary.codes(group))

    def _new_trail(self) -> Trail:
        spare = self._batch * (_MOST_PATHS // BATCH if self._rules.every_path else 1)
        return paths.new_trail(self._trie, self._patterns, spare)

    def _batches(self, trail: Trail, grids: Grids) -> Iterator[Matches]:
        order = self._order(trail, grids)
        for first in range(0, len(order), self._batch):
            some = order[first : first + self._batch]
            grid, length = trail.grid.take(some), trail.length.take(some)
            row, col = np.divmod(trail.cell.take(some), grids.cols.take(grid).astype(np.int32))
            width = max(1, int(length.max()) - 1)
            paths.copy_paths(trail, some, width, steps := np.zeros(len(some) * width, np.uint8))
            word = self._patterns.word.take(trail.pattern.take(some))
            direction = trail.direction.take(some).view(np.int8)
            yield Matches(grid, word, row, col, direction, length, path=steps.view(f"S{width}"))

    def _order(self, trail: Trail, grids: Grids) -> I64:
        """By cell, direction, letters and word. They were found in order of cell already."""
        found = slice(trail.cursor[paths.SIZE])
        pattern, cell = (
            trail.pattern[found],
            grids.bounds.take(trail.grid[found]) + trail.cell[found],
        )
        key = np.cumsum(np.diff(cell, prepend=0) != 0) * 8 + trail.direction[found]
        key = key * (MAX_LETTERS + 1) + self._patterns.length.take(pattern)
        return np.argsort(key * len(self._patterns.word) + pattern, kind="stable")
