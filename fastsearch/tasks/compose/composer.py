"""Makes puzzles that pass `check`, by checking them and mending or remaking those that do not."""

from collections.abc import Iterator
from random import Random

from ...model.errors import InputError, counted
from ...model.puzzles import Puzzle, Puzzles
from ...model.rules import Rules
from ...model.texts import Texts
from ...search.engines import DEFAULT_ENGINE
from ...search.tiles import TILE_CELLS
from ...words.builtin import rude
from ..check import block_searches
from ..proofread import proofreading
from .board import Board, longest_line
from .pool import Pool

# What one puzzle may take before the request is called impossible. Counts and not seconds, so
# that a seed does the same everywhere.
_MOST_CHECKS = 600
_MOST_LAYOUTS = 3000
_MOST_EFFORT = 4_000_000
_MENDS_OF_A_LAYOUT = 100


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
        letters = sum(len(word.cells) for word in self.pool.shortest)
        # A cell lies on one line of each axis, so it can serve little more than that many words.
        if letters > 2 * len({direction & 3 for direction in rules.directions}) * size[0] * size[1]:
            raise self.impossible(f"they have {letters:,} letters or more")

    def groups(self, count: int, seed: int) -> Iterator[Puzzles]:
        """They start small, so that an impossible request fails soon."""
        most, first = max(1, TILE_CELLS // (self.size[0] * self.size[1] + 1)), 0
        while first < count:
            stop = min(count, first + min(most, 7 * first + 1))
            yield Puzzles.of(self._compose([f"{seed}/{number}" for number in range(first, stop)]))
            first = stop

    def _compose(self, seeds: list[str]) -> list[Puzzle]:
        """A puzzle for each seed, which alone decides it."""
        attempts = [_Attempt(self, Random(seed)) for seed in seeds]
        waiting = attempts
        for _ in range(_MOST_CHECKS):
            group = Puzzles.of([attempt.board.puzzle() for attempt in waiting])
            faults = proofreading(group, self.rules, DEFAULT_ENGINE).faults(self._blocks)
            faulty = [
                (attempt, found) for attempt, found in zip(waiting, faults, strict=True) if found
            ]
            if not faulty:
                return [attempt.board.puzzle() for attempt in attempts]
            for attempt, found in faulty:
                attempt.mends += 1
                if attempt.mends > _MENDS_OF_A_LAYOUT or not attempt.board.mend(
                    found, self.pool.letters
                ):
                    attempt.lay_out()
            waiting = [attempt for attempt, _ in faulty]
        fault = faulty[0][1][0]
        remedy = "give --allow-rude" if fault.word in rude() else "remove that word"
        raise InputError(
            f"no puzzle could be made that passes check: the fault '{fault.kind}' keeps coming up "
            f"for {fault.word!r}; {remedy}, or give longer words or another --size"
        )

    def impossible(self, why: str) -> InputError:
        return InputError(
            f"{counted(self.pool.count, 'word')} cannot fit in {self.size[0]}x{self.size[1]}: "
            f"{why}; give a larger --size, more --directions, or a lower --per-puzzle"
        )


class _Attempt:
    def __init__(self, composer: Composer, random: Random) -> None:
        self._composer, self._random = composer, random
        self._failures = self._effort = 0
        self.lay_out()

    def lay_out(self) -> None:
        composer, (rows, cols) = self._composer, self._composer.size
        while self._failures < _MOST_LAYOUTS and self._effort < _MOST_EFFORT:
            self.board, self.mends = Board(rows, cols, composer.rules.wrap, self._random), 0
            words = composer.pool.choose(self._random, rows * cols, self._failures)
            if self.board.lay(words, composer.rules.directions, tight=self._failures > 2):
                self.board.fill(composer.pool.letters)
                return
            self._failures += 1
            self._effort += self.board.effort
        raise composer.impossible(f"none of {self._failures:,} attempts found room for all")
