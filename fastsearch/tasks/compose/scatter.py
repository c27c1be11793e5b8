"""Grids of random letters, in which no word is hidden."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...model.arrays import I64, U32
from ...model.errors import InputError
from ...model.matches import Matches
from ...model.puzzles import Banks, Clusters, Grids, Puzzles
from ...model.rules import Rules
from ...model.texts import Texts
from ...search.search import Search
from ...search.tiles import TILE_CELLS
from .pool import filler_of

_MOST_ROUNDS = 600


class Scatterer:
    def __init__(
        self, size: tuple[int, int], words: Texts, rules: Rules, blocks: list[Search]
    ) -> None:
        """Letters are as common as in the `words`. No grid holds a word of the `blocks`."""
        self.size, self._blocks, self._clusters = size, blocks, Clusters()
        self._points = filler_of(words, rules, self._clusters)
        most_points = max(map(len, self._clusters.letters), default=1)
        self.dtype = np.dtype("S1" if self._points.max() < 128 else f"U{most_points}")

    def groups(self, count: int, seed: int) -> Iterator[Puzzles]:
        """Each is drawn whole, so that a larger count starts with the same grids."""
        step = max(1, TILE_CELLS // (self.size[0] * self.size[1] + 1))
        rows, cols = (np.full(step, side) for side in self.size)
        for first in range(0, count, step):
            # Unlike a Generator's methods, the raw bits are the same in every version of numpy.
            bits = np.random.PCG64([first, abs(seed), seed < 0])
            grids = Grids.of(self._drawn(bits, int(rows @ cols)), rows, cols)
            group = Puzzles([""] * step, grids, Banks.none(step), clusters=self._clusters.letters)
            self._mend(group, bits)
            yield group.part(0, min(step, count - first))

    def _drawn(self, bits: np.random.PCG64, count: int) -> U32:
        return self._points.take(_below(bits, np.array(len(self._points)), count))

    def _mend(self, group: Puzzles, bits: np.random.PCG64) -> None:
        """Draw a letter of each blocked word again, until there is none."""
        cells, waiting = group.grids.cells.reshape(len(group), -1), np.arange(len(group))
        for _ in range(_MOST_ROUNDS):
            first = group.part(0, len(waiting))
            grids = first.grids._replace(cells=cells[waiting].ravel())
            part = replace(first, grids=grids)
            found = Matches.join(batch for block in self._blocks for batch in block.batches(part))
            if not len(found):
                return
            row, col = found.cell(_below(bits, found.length, len(found)))
            place = waiting[found.puzzle_index], row * self.size[1] + col
            cells[place] = self._drawn(bits, len(found))
            waiting = np.unique(place[0])
        raise InputError(
            "blocked words keep coming up in these grids; give a list with other letters, "
            "a shorter block list, or --allow-rude"
        )


def _below(bits: np.random.PCG64, limits: np.ndarray, count: int) -> I64:
    return bits.random_raw((count + 1) // 2).view(np.uint32)[:count] * limits.astype(np.int64) >> 32
