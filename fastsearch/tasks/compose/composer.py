"""Makes puzzles that pass `check`, by checking them and mending or remaking those that do not."""

from collections.abc import Iterator
from itertools import chain, compress

import numpy as np

from ...kernels.texts import gathered
from ...kernels.words.compose import FAILURES, STATE, Boards, Design, lay_out, new_boards, redraw
from ...model.arrays import I64, bounds_of
from ...model.directions import longest_line
from ...model.errors import InputError, counted
from ...model.faults import Fault
from ...model.puzzles import Banks, Grids, Puzzles
from ...model.rules import Rules
from ...model.texts import Texts
from ...search.engines import DEFAULT_ENGINE
from ...search.tiles import TILE_CELLS
from ...words.builtin import rude
from ..check import block_searches
from ..proofread import proofreading
from .pool import Pool

# Counts and not seconds, so that a seed does the same everywhere.
_MOST_CHECKS = 600
_MENDS_OF_A_LAYOUT = 100
_TILES_AT_ONCE = 4  # as each round of checks has a cost of its own


class Composer:
    def __init__(
        self,
        size: tuple[int, int],
        words: Texts,
        block: Texts | None,
        rules: Rules,
        per_puzzle: int | None,
        allow_rude: bool,
    ) -> None:
        self.size, self.rules = size, rules
        longest = max(longest_line(*size, direction, rules.wrap) for direction in rules.directions)
        self.pool = Pool(words, block, None if allow_rude else rude(), rules, longest, per_puzzle)
        self._blocks = block_searches(block, not allow_rude, rules, DEFAULT_ENGINE)
        self._design = Design(*size, np.array(rules.directions), rules.wrap, self.pool.count)
        letters = self.pool.stock.bounds[self.pool.count]
        # A cell lies on one line of each axis, so it can serve little more than that many words.
        if letters > 2 * len({direction & 3 for direction in rules.directions}) * size[0] * size[1]:
            raise self.impossible(f"they have {letters:,} letters or more")

    def groups(self, count: int, seed: int) -> Iterator[Puzzles]:
        """They start small, so that an impossible request fails soon."""
        most, first = max(1, _TILES_AT_ONCE * TILE_CELLS // (self.size[0] * self.size[1] + 1)), 0
        while first < count:
            stop = min(count, first + min(most, 30 * first + 1))
            bits = np.random.PCG64([abs(seed), seed < 0]).advance(first)
            yield self._compose(bits.random_raw(stop - first).view(np.int64))
            first = stop

    def _compose(self, seeds: I64) -> Puzzles:
        """A puzzle for each seed, which alone decides it."""
        boards, mends = new_boards(self._design, seeds), np.zeros(len(seeds), np.int64)
        waiting = anew = np.arange(len(seeds))
        for _ in range(_MOST_CHECKS):
            if (failed := lay_out(self.pool.stock, self._design, boards, anew)) >= 0:
                attempts = boards.states[STATE * failed + FAILURES]
                raise self.impossible(f"none of {attempts:,} attempts found room for all")
            group = self._puzzles(boards, waiting)
            faults = proofreading(group, self.rules, DEFAULT_ENGINE).faults(self._blocks)
            waiting, faults = waiting[list(map(bool, faults))], list(filter(None, faults))
            if not faults:
                return self._puzzles(boards, np.arange(len(seeds)))
            mends[waiting] += 1
            are_mended = np.array(self._mend(boards, waiting, faults))
            anew = waiting[~are_mended | (mends[waiting] > _MENDS_OF_A_LAYOUT)]
            mends[anew] = 0
        fault = faults[0][0]
        remedy = "give --allow-rude" if fault.word in rude() else "remove that word"
        raise InputError(
            f"no puzzle could be made that passes check: the fault '{fault.kind}' keeps coming up "
            f"for {fault.word!r}; {remedy}, or give longer words or another --size"
        )

    def _puzzles(self, boards: Boards, which: I64) -> Puzzles:
        (rows, cols), pool = self.size, self.pool
        cells, chosen = (
            boards.cells.reshape(-1, rows * cols)[which],
            boards.chosen.reshape(-1, pool.count)[which],
        )
        chosen = np.take_along_axis(chosen, pool.ranks[chosen].argsort(), axis=1)
        banks = Banks(gathered(pool.words, chosen.ravel()), np.arange(len(which) + 1) * pool.count)
        grids = Grids.of(cells.ravel(), np.full(len(which), rows), np.full(len(which), cols))
        return Puzzles([""] * len(which), grids, banks, clusters=pool.clusters.letters)

    def _mend(self, boards: Boards, which: I64, faults: list[list[Fault]]) -> list[bool]:
        """Draw a filler letter of each stray match again. False where no filler is to blame."""
        (rows, cols), strays, lines = self.size, [], []
        for board, found in zip(which.tolist(), faults, strict=True):
            for fault in found:
                is_stray = fault.place and fault.kind in ("duplicate", "blocked")
                cells = fault.place.cells if fault.place and is_stray else ()
                strays.append((board, fault.kind, fault.word))
                lines.append([(board * rows + row) * cols + col for row, col in cells])
        are_redrawn = np.empty(len(lines), np.uint8)
        bounds = bounds_of(list(map(len, lines)))
        redraw(
            self.pool.stock,
            boards,
            rows * cols,
            np.fromiter(chain(*lines), np.int64),
            bounds,
            are_redrawn,
        )
        unmended = {board for board, *_ in set(strays).difference(compress(strays, are_redrawn))}
        return [board not in unmended for board in which.tolist()]

    def impossible(self, why: str) -> InputError:
        return InputError(
            f"{counted(self.pool.count, 'word')} cannot fit in {self.size[0]}x{self.size[1]}: "
            f"{why}; give a larger --size, more --directions, or a lower --per-puzzle"
        )
